"""Templates, which escape everything, and the helpers that they call."""

import base64
import hashlib
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from kg.amounts import amount_phrase
from kg.entities import method_named
from kg.metrics import Aspect, name_metric
from kg.text.wording import counted
from kgctl.web.rendering import graph_layout, highlight, map_layout, years
from queries.analysis.operation_map import OperationMap
from queries.analysis.overview import Overview
from queries.analysis.surveys.periods import chart_periods
from queries.analysis.surveys.records import Survey
from queries.exports.wording import movement

STATIC = Path(__file__).parents[1] / "static"


def link(path: str, parameters: Mapping[str, object] | None = None, /, **changes: object) -> str:
    """A local URL without its empty parameters."""
    given = {name: value for name, value in {**(parameters or {}), **changes}.items() if value}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def web_url(url: str | None) -> str | None:
    """The URL if it is HTTP(S). It comes from a user's file, so it might be `javascript:`."""
    return url if url and re.match(r"https?://[^\s/]", url, re.IGNORECASE | re.ASCII) else None


def _verbatim(text: str) -> Markup:
    """HTML parsers fold CR LF and drop NUL, which would shift the offsets of a selection."""
    return escape(text).replace("\r", Markup("&#13;")).replace("\0", "\ufffd")


def _percent(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "–"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _lines(text: str, width: int, count: int) -> list[str]:
    return textwrap.wrap(text, width, max_lines=count, placeholder="…")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number="{:,}".format,
        percent=_percent,
        counted=counted,
        cut=_cut,
        lines=_lines,
        web_url=web_url,
        verbatim=_verbatim,
    )
    environment.tests.update(generic_metric=lambda name: name_metric(name).aspect is Aspect.GENERIC)
    environment.globals.update(
        link=link,
        method_named=method_named,
        column_label=years.column_label,
        wide_periods=years.wide_periods,
        overview_periods=years.overview_periods,
        movement=movement,
        amount_phrase=amount_phrase,
        ROLES=highlight.ROLES,
        pieces=highlight.pieces,
        evidence_pieces=highlight.evidence_pieces,
        draw=graph_layout.draw,
        place_bubbles=map_layout.place_bubbles,
        papers_per_dot=map_layout.papers_per_dot,
        MAP_WIDTH=map_layout.WIDTH,
    )
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def render_report(overview: Overview, operations: OperationMap, survey: Survey) -> str:
    """The overview with its styles inside, and no script."""
    sheets = ("base.css", "charts.css", "analysis.css")
    style = "".join((STATIC / name).read_text(encoding="utf-8") for name in sheets)
    return render(
        "report.html",
        overview=overview,
        map=operations,
        survey=survey,
        periods=chart_periods(survey.held_by_year),
        credits=overview.credits,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
