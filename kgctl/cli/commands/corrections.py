"""`kgctl correct`: correcting the models' predictions."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from kg.errors import InputError
from kg.records import Direction, Outcome
from kg.serialise import extraction_json
from kg.text.wording import counted
from kgctl.cli.common import (
    Format,
    FormatOption,
    HomeOption,
    OutputOption,
    file_or_stdout,
    print_json,
    print_lines,
)

if TYPE_CHECKING:
    from kg.progress import Progress
    from kgctl.jobs.corrections import Correction

app = typer.Typer()
correct = typer.Typer(help="Reject, edit or add a mechanism, or fix a paper's tasks.", no_args_is_help=True)
app.add_typer(correct, name="correct")

_PAPER_HELP = "The paper's id, DOI, arXiv id or citation key."
PaperArgument = Annotated[str, typer.Argument(help=_PAPER_HELP)]
MechanismArgument = Annotated[str, typer.Argument(help="The mechanism's id, from ask or `correct show`.")]
WordsOption = Annotated[str | None, typer.Option(metavar="WORDS", help="Words of the abstract; '' for none.")]
NoteOption = Annotated[str, typer.Option(help="Why, for the log.")]
OutcomeOption = Annotated[
    str | None,
    typer.Option(metavar="|".join(Outcome), help="Whether it is good news; '' leaves that to the rules."),
]
_LINK_HELP = "Repeat it for several; '' for none. Replaces the linked names."
MethodsOption = Annotated[
    list[str] | None, typer.Option("--methods", metavar="NAME", help=f"A method that it uses. {_LINK_HELP}")
]
DatasetsOption = Annotated[
    list[str] | None, typer.Option("--datasets", metavar="NAME", help=f"A dataset. {_LINK_HELP}")
]
BaselinesOption = Annotated[
    list[str] | None, typer.Option("--baselines", metavar="NAME", help=f"A rival method. {_LINK_HELP}")
]
_OPERATION = typer.Option(metavar="WORDS", help="The method, in the abstract's words.")
_EFFECT = typer.Option(metavar="WORDS", help="What it moves, in the abstract's words.")
_DIRECTION = typer.Option(help="Raised or improved, reduced, or no stated change.")


def _progress() -> "Progress":
    from kgctl.cli.terminal import TerminalProgress

    return TerminalProgress()


def _report(correction: "Correction", format: Format) -> None:
    from kgctl.cli.text.corrections import print_made

    if format is Format.JSON:
        print_json(asdict(correction))
    else:
        print_made(correction)


@correct.command()
def show(paper: PaperArgument, format: FormatOption = Format.TEXT, home: HomeOption = None) -> None:
    """Print a paper's abstract, tasks and mechanisms, with their ids."""
    from kgctl.cli.text.corrections import print_paper
    from kgctl.jobs.corrections import show_paper

    now = show_paper(paper, home=home)
    if format is Format.JSON:
        print_json(extraction_json(now))
    else:
        print_paper(now)


@correct.command()
def reject(
    mechanism: MechanismArgument,
    note: NoteOption = "",
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Take out a mechanism that the abstract doesn't claim."""
    from kgctl.jobs.corrections import reject_mechanism

    _report(reject_mechanism(mechanism, note=note, home=home, progress=_progress()), format)


@correct.command()
def edit(
    mechanism: MechanismArgument,
    operation: Annotated[str | None, _OPERATION] = None,
    effect: Annotated[str | None, _EFFECT] = None,
    direction: Annotated[Direction | None, _DIRECTION] = None,
    trigger: WordsOption = None,
    amount: WordsOption = None,
    baseline: WordsOption = None,
    dataset: WordsOption = None,
    definition: WordsOption = None,
    outcome: OutcomeOption = None,
    methods: MethodsOption = None,
    datasets: DatasetsOption = None,
    baselines: BaselinesOption = None,
    note: NoteOption = "",
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Change parts of a mechanism."""
    from kgctl.jobs.corrections import edit_mechanism

    spans = {"trigger": trigger, "amount": amount, "baseline": baseline, "dataset": dataset}
    made = edit_mechanism(
        mechanism,
        operation=operation,
        effect=effect,
        direction=direction,
        **spans,
        definition=definition,
        outcome=outcome,
        methods=methods,
        datasets=datasets,
        baselines=baselines,
        note=note,
        home=home,
        progress=_progress(),
    )
    _report(made, format)


@correct.command()
def add(
    paper: PaperArgument,
    operation: Annotated[str, _OPERATION],
    effect: Annotated[str, _EFFECT],
    direction: Annotated[Direction, _DIRECTION],
    trigger: WordsOption = None,
    amount: WordsOption = None,
    baseline: WordsOption = None,
    dataset: WordsOption = None,
    definition: WordsOption = None,
    outcome: OutcomeOption = None,
    methods: MethodsOption = None,
    datasets: DatasetsOption = None,
    baselines: BaselinesOption = None,
    note: NoteOption = "",
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Add a mechanism that the models missed."""
    from kgctl.jobs.corrections import add_mechanism

    spans = {"trigger": trigger, "amount": amount, "baseline": baseline, "dataset": dataset}
    made = add_mechanism(
        paper,
        operation=operation,
        effect=effect,
        direction=direction,
        **spans,
        definition=definition,
        outcome=outcome,
        methods=methods,
        datasets=datasets,
        baselines=baselines,
        note=note,
        home=home,
        progress=_progress(),
    )
    _report(made, format)


@correct.command()
def tasks(
    paper: PaperArgument,
    names: Annotated[list[str] | None, typer.Argument(help="All its tasks, by name or alias.")] = None,
    add: Annotated[list[str] | None, typer.Option(metavar="TASK", help="A task to add.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="TASK", help="A task to take away.")] = None,
    none: Annotated[bool, typer.Option("--none", help="Leave it with no task.")] = False,
    note: NoteOption = "",
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Set a paper's tasks."""
    from kgctl.jobs.corrections import set_tasks

    if none == bool(names or add or remove):
        raise InputError("Give either tasks or --none.", "Name all its tasks, or use --add and --remove.")
    wanted = [] if none else names or None
    made = set_tasks(
        paper, wanted, add=add or (), remove=remove or (), note=note, home=home, progress=_progress()
    )
    _report(made, format)


@correct.command()
def undo(
    correction: Annotated[int | None, typer.Argument(help="Its number. [default: the latest]")] = None,
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Take back a correction."""
    from kgctl.cli.text.corrections import correction_line
    from kgctl.jobs.corrections import undo_correction

    undone = undo_correction(correction, home=home, progress=_progress())
    if format is Format.JSON:
        print_json(asdict(undone))
    else:
        print_lines(f"Undid {undone.id}. {correction_line(undone)}")


@correct.command("list")
def list_(
    paper: Annotated[str | None, typer.Argument(help=_PAPER_HELP)] = None,
    format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """List the corrections, oldest first."""
    from kgctl.cli.text.corrections import correction_line
    from kgctl.jobs.corrections import list_corrections

    corrections = list_corrections(paper, home=home)
    if format is Format.JSON:
        print_json([asdict(each) for each in corrections])
        return
    for each in corrections:
        print_lines(f"{each.id:>4}  {each.made_at[:10]}  {correction_line(each)}")
    if not corrections:
        _progress().note("There are no corrections.")


@correct.command()
def export(output: OutputOption = None, home: HomeOption = None) -> None:
    """Write the corrected papers as training labels, in JSON Lines."""
    from kgctl.jobs.export import export_labels

    progress = _progress()
    report = export_labels(file_or_stdout(output), home=home, progress=progress)
    progress.note(f"Exported {counted(report.papers, 'paper')}, {counted(report.mechanisms, 'mechanism')}.")
