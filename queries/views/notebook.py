"""An answer as an HTML table, which Jupyter shows in place of its repr."""

from jinja2 import Environment

from kg.amounts import amount_phrase
from kg.text.wording import counted
from queries.exports.selection import web_link
from queries.exports.wording import movement
from queries.records import Answer
from queries.views.reading import reading_sentences

# The class names keep MathJax from reading dollar signs in an abstract as TeX.
_TEMPLATE = """
{% macro cited(paper) %}
{% set link = web_link(paper) %}
<td style="text-align: left">{% if link %}<a href="{{ link }}">{% endif %}{{ paper.title or paper.id }}
{%- if link %}</a>{% endif %}{% if paper.year %} ({{ paper.year }}){% endif %}</td>
{% endmacro %}
<div class="tex2jax_ignore mathjax_ignore">
{% if reading %}<p>{{ reading }}</p>{% endif %}
{% for note in answer.notes %}<p><em>{{ note }}</em></p>{% endfor %}
{% for each in answer.suggestions %}<p>Try asking: {{ each }}</p>{% endfor %}
{% if answer.hits %}
<p>The best {{ answer.hits | length }} of {{ counted(answer.papers, "paper") }}.
These are the authors' claims, as a model read them.</p>
{% if answer.intent == "harms" %}
{% set counts = answer.outcomes %}
<p>Papers by outcome:
better {{ counts.better }}, preserved {{ counts.preserved }}, worse {{ counts.worse }}.</p>
{% endif %}
<table><tr><th>Method</th><th>Result</th><th>Evidence</th><th>Paper</th></tr>
{% for hit in answer.hits %}
{% set claim = hit.mechanism %}
<tr><td style="text-align: left"><b>{{ claim.operation.text }}</b>
{%- if hit.definition %}: {{ hit.definition }}{% endif %}</td>
<td style="text-align: left">{{ movement(claim) }} {{ claim.metric }}
{{ amount_phrase(hit.paper.abstract, claim) or "" }}
{% for cost in hit.costs %}<br>{{ cost.metric }}: {{ cost.verdict | replace("_", " ") }}{% endfor %}</td>
<td style="text-align: left">{{ hit.evidence }}</td>{{ cited(hit.paper) }}</tr>
{% endfor %}
</table>
{% endif %}
{% if answer.families %}
<p>Families: {% for each in answer.families %}{{ each.name }} ({{ each.papers }})
{{- ", " if not loop.last }}{% endfor %}</p>
{% endif %}
{% if answer.related %}
<table><tr><th>Related paper, with no fitting claim</th><th>Its result</th></tr>
{% for each in answer.related %}
<tr>{{ cited(each.paper) }}<td style="text-align: left">{{ each.evidence }}</td></tr>
{% endfor %}
</table>
{% endif %}
{% for credit in answer.credits %}<p><small>{{ credit }}</small></p>{% endfor %}
</div>
"""


def answer_html(answer: Answer) -> str:
    template = Environment(autoescape=True, trim_blocks=True).from_string(_TEMPLATE)
    return template.render(
        answer=answer,
        reading=" ".join(reading_sentences(answer)),
        amount_phrase=amount_phrase,
        counted=counted,
        movement=movement,
        web_link=web_link,
    )
