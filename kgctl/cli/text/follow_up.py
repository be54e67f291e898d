"""The counts that `kgctl ask` shows first, where a question asks for a comparison or a survey."""

from pathlib import Path
from typing import Any

from rich.text import Text

from kgctl.cli.terminal import console, printable
from kgctl.cli.text.shell import command_line
from kgctl.cli.text.survey import print_table, shown_families
from kgctl.jobs.analysis import run_comparison, run_survey
from kgctl.jobs.ask import Searcher
from queries.analysis.surveys.compare import without_conditions
from queries.analysis.surveys.follow_up import comparison_options, is_comparison
from queries.analysis.surveys.shifts import notes_beside
from queries.analysis.surveys.wording import family_count
from queries.exports.scope import conditions
from queries.options import OPTIONS, build_query
from queries.records import Answer, Intent

_FAMILIES = 8


def _flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = next(iter(OPTIONS[name].flags), f"--{name.replace('_', '-')}")
        for each in value if isinstance(value, tuple | list) else [value]:
            words += [flag] if each is True else [flag, str(each)]
    return words


def print_follow_up(searcher: Searcher, answer: Answer, options: dict[str, Any], home: Path | None) -> None:
    """`options` are those given with the question. Prints nothing for other kinds of question."""
    out, lead = console(), "In full"
    if is_comparison(answer):
        first, *others = answer.sides
        options = comparison_options(answer)
        comparison = run_comparison(searcher, first, next(iter(others), None), build_query(**options), 0)
        if comparison.head_to_head:
            print_table(out, "head to head", comparison.matchups, len(comparison.matchups))
        elif comparison.unconditional:
            note = f"{conditions(comparison.query)} {without_conditions(comparison.unconditional)}"
            out.print(Text(printable(note), "yellow"))
            options, lead = {}, "To see those"
        else:
            sides = " and ".join(side.name for side in comparison.sides)
            out.print(Text(printable(f"No head-to-head claim was found for {sides}."), "yellow"))
        words = ["compare", *answer.sides[:2]]
    elif answer.intent is Intent.SURVEY and answer.query.question and answer.hits:
        options = {name: value for name, value in options.items() if value}
        survey = run_survey(searcher, build_query(answer.query.question, **options), 0)
        shown = shown_families(survey, _FAMILIES)[:_FAMILIES]
        print_table(out, "family", shown, _FAMILIES, survey)
        out.print(
            printable(" ".join([f"The largest of {family_count(survey)}.", *notes_beside(survey, shown)])),
            style="dim",
        )
        words = ["survey", answer.query.question]
    else:
        return
    words += [*_flags(options), *(["--home", str(home)] if home else [])]
    out.print(Text(printable(f"{lead}: kgctl {command_line(words)}"), "bold"), soft_wrap=True)
    out.print()
