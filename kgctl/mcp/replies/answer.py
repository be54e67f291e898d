"""The reply of `ask`."""

from collections.abc import Iterator

from kg.text.controls import json_text
from kg.text.wording import counted
from kgctl.mcp.replies.lines import Paging, credit_lines, hit_lines, related_lines, reply, tallies
from queries.analysis.surveys.follow_up import comparison_options, is_comparison
from queries.records import Answer, Intent
from queries.views.reading import reading_sentences


def _better_tool(answer: Answer) -> str | None:
    if is_comparison(answer):
        sides = dict(zip(("first", "second"), answer.sides, strict=False))
        return f"For the head-to-head claims, call compare {json_text(sides | comparison_options(answer))}."
    if answer.intent is Intent.SURVEY and answer.hits:
        return "For counts by method family and year, call survey with this question as its topic."
    return None


def _lines(answer: Answer, page: Paging, held: str) -> Iterator[str | None]:
    yield from reading_sentences(answer)
    yield f"{held} With a fitting claim: {answer.papers:,}."
    if answer.intent is Intent.HARMS and answer.hits:
        yield f"Papers by outcome: {tallies(answer.outcomes)}. Any that report harm come first."
    yield from answer.notes
    yield from (f"Try asking: {each}" for each in answer.suggestions)
    yield _better_tool(answer)
    for number, hit in page.of(answer.hits):
        yield from hit_lines(f"{number}.", hit)
    if rest := page.rest(answer.papers, "papers"):
        yield from ("", rest)
    if answer.related and not page.offset:
        yield ""
        yield (
            f"{counted(len(answer.related), 'related paper')}, on the topic but with no fitting claim"
            " (survey with related=true lists more):"
        )
        yield from related_lines(answer.related)
    yield from credit_lines(answer.credits)


def answer_reply(answer: Answer, page: Paging, held: str) -> str:
    """`answer` holds the hits up to the page's end. Related papers go on the first page only."""
    return reply(_lines(answer, page, held))
