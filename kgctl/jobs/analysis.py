"""Surveying a topic and comparing methods."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Unpack

from kg.errors import InputError
from kg.progress import SILENT, Progress
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import Home
from kgctl.jobs.output import Output, has_contents, output_path, writing
from queries.analysis.surveys.brief import CITED, in_brief
from queries.analysis.surveys.compare import (
    compare_in,
    near_names,
    papers_head_to_head,
    side_name,
    without_conditions,
)
from queries.analysis.surveys.exports import WRITERS
from queries.analysis.surveys.records import Comparison, Survey, SurveyFamily
from queries.analysis.surveys.scope import Scope
from queries.analysis.surveys.survey import survey_of, topic_of
from queries.exports import ExportFormat
from queries.options import SearchOptions, build_query, with_search_options
from queries.records import LONGEST_QUESTION, Query

BEST = 3
_MOST_SUGGESTED = 20


@contextmanager
def scope_of(searcher: Searcher, query: Query) -> Iterator[Scope]:
    with searcher.searching() as (store, search):
        yield Scope(store, search, query)


def topic_query(topic: str | None, **options: Unpack[SearchOptions]) -> Query:
    query = build_query((topic or "").strip() or None, **options)
    if query == Query():
        raise InputError(
            "A survey needs a topic or a filter.", "Name a metric, a task, a method or any words."
        )
    return query


def _check_best(best: int | None) -> None:
    if best is not None and best < 0:
        raise InputError(f"The number of best papers must be 0 or more, not {best}.")


def run_survey(searcher: Searcher, query: Query, best: int | None = BEST) -> Survey:
    """As `survey`, with a searcher that has its index loaded."""
    _check_best(best)
    with searcher.searching() as (store, search):
        scope = Scope(store, search, query)
        is_empty = not (len(scope.rows) or scope.too_costly)
        reasons = search.answer(store, scope.given, 1, False).notes if is_empty else ()
        return survey_of(scope, topic_of(query), best, reasons)


def family_named(survey: Survey, name: str) -> SurveyFamily:
    families = {family.name.casefold(): family for family in survey.families}
    if family := families.get(name.strip().casefold()) or families.get(side_name(name).casefold()):
        return family
    names = [each.name for each in survey.families]
    listed = list(dict.fromkeys([*near_names(name, names), *names]))[:_MOST_SUGGESTED]
    more = f", and {len(names) - len(listed):,} more" if len(names) > len(listed) else ""
    hint = f"It has: {', '.join(listed)}{more}." if names else None
    raise InputError(f"This survey has no family called {name!r}.", hint)


def run_comparison(
    searcher: Searcher, first: str, second: str | None, query: Query, best: int | None = BEST
) -> Comparison:
    """As `compare`, with a searcher that has its index loaded."""
    _check_best(best)
    given = [first] if second is None else [first, second]
    if not all(any(map(str.isalnum, each)) and len(each) <= LONGEST_QUESTION for each in given):
        raise InputError(f"Each side must be a method's name, of at most {LONGEST_QUESTION} characters.")
    names = [side_name(each) for each in given]
    if len({name.lower() for name in names}) < len(names):
        raise InputError(f"Both sides are {names[0]}.", "Name two methods, or one to see what beats it.")
    with searcher.searching() as (store, search):
        found = compare_in(Scope(store, search, query), given, best)
        if found.head_to_head or query == Query():
            return found
        papers = papers_head_to_head(Scope(store, search, Query()), names)
    notes = [without_conditions(papers)] if papers else []
    return replace(found, unconditional=papers, notes=(*found.notes, *notes))


def write_survey(
    searcher: Searcher, query: Query, output: Output, format: str | None = None, brief: bool = False
) -> Survey:
    """As `export_survey`, with a searcher that has its index loaded."""
    path = output_path(output)
    chosen = ExportFormat.of_file(path) if path and not format else ExportFormat.named(format or "latex")
    if chosen not in WRITERS:
        raise InputError(f"A survey can't be written as {chosen}.", f"Use one of {', '.join(WRITERS)}.")
    found = run_survey(searcher, query, best=CITED if brief else None)
    if not found.papers and has_contents(output):
        raise InputError(f"No paper matches, so {path} is left as it was.", " ".join(found.notes) or None)
    with writing(output) as out:
        WRITERS[chosen](in_brief(found) if brief else found, out)
    return found


@with_search_options()
def survey(
    topic: str | None = None,
    *,
    best: int | None = BEST,
    home: Home = None,
    progress: Progress = SILENT,
    **options: Unpack[SearchOptions],
) -> Survey:
    """The method families for a metric, task, method or other topic, counted over all matching papers.

    Each family carries the evidence of its `best` papers, or of all if that is None. No count depends on it.
    """
    return run_survey(Searcher(home, progress=progress), topic_query(topic, **options), best)


@with_search_options()
def export_survey(
    output: Output,
    topic: str | None = None,
    *,
    format: ExportFormat | str | None = None,
    brief: bool = False,
    home: Home = None,
    progress: Progress = SILENT,
    **options: Unpack[SearchOptions],
) -> Survey:
    """Write a survey with all its papers as LaTeX, Markdown, CSV or BibTeX, and return it.

    Without `format`, the file's suffix decides, and a stream gets LaTeX.
    With `brief`, the file has only the largest families, and a few citations for each.
    """
    searcher = Searcher(home, progress=progress)
    return write_survey(searcher, topic_query(topic, **options), output, format, brief)


@with_search_options()
def compare(
    first: str,
    second: str | None = None,
    *,
    best: int | None = BEST,
    home: Home = None,
    progress: Progress = SILENT,
    **options: Unpack[SearchOptions],
) -> Comparison:
    """The claims that measure one method against the other, and the record of each.

    With one method, the claims that measure anything against it.
    """
    return run_comparison(Searcher(home, progress=progress), first, second, build_query(**options), best)
