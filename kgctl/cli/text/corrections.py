"""Corrections, and the paper to correct, as text for a terminal."""

from kg.attribution import attribution
from kg.records import Extraction
from kg.serialise import OPTIONAL_SPANS
from kg.store.corrections.changes import LINKS
from kgctl.cli.common import print_lines
from kgctl.jobs.corrections import Correction


def correction_line(correction: Correction) -> str:
    note = f" Note: {' '.join(correction.note.split())}" if correction.note else ""
    dormant = "" if correction.applies else " Not in force: its words are no longer in the abstract."
    title = f" ({' '.join(correction.paper_title.split())})" if correction.paper_title else ""
    return f"{correction.paper_id}{title}: {correction.description}.{note}{dormant}"


def print_made(correction: Correction) -> None:
    mechanism = f"The mechanism's id is {correction.mechanism_id}. " if correction.mechanism_id else ""
    print_lines(
        correction_line(correction), f"{mechanism}To take it back: kgctl correct undo {correction.id}"
    )


def print_paper(extraction: Extraction) -> None:
    print_lines(f"{extraction.paper.id}  {extraction.paper.title}\n\n{extraction.paper.abstract}\n")
    print_lines(f"Tasks: {', '.join(task.name for task in extraction.tasks) or 'none'}")
    for each in extraction.mechanisms:
        arguments = "".join(
            f"; {name} “{span.text}”" for name in OPTIONAL_SPANS if (span := getattr(each, name))
        )
        print_lines(
            f"{each.id}  “{each.operation.text}” → “{each.effect.text}” ({each.direction}){arguments}"
        )
        links = "".join(f"; {name}: {', '.join(names)}" for name in LINKS if (names := getattr(each, name)))
        print_lines(f"{'':{len(each.id)}}  {each.metric}: {each.outcome}{links}")
    if credit := attribution([extraction.paper]):
        print_lines(credit)
