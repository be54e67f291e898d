"""Answers and the task tree as text for a terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from kg.amounts import amount_phrase
from kg.records import Direction, Mechanism, Outcome, Paper
from kg.text.wording import counted
from kgctl.cli.terminal import console, printable
from kgctl.cli.text.shell import command_line
from kgctl.jobs.home import FIRST_INGEST
from queries.exports.wording import movement
from queries.records import Answer, Cost, CostVerdict, Family, Hit, Intent, NoAnswer, RelatedPaper, TaskNode

_WIDEST = 110
_INDENT = 4
_COLOURS = {
    Outcome.BETTER: "green",
    Outcome.WORSE: "red",
    Outcome.UNKNOWN: "yellow",
    Outcome.PRESERVED: "cyan",
}
_AIMS = {
    Outcome.BETTER: "better",
    Outcome.WORSE: "worse",
    Outcome.UNKNOWN: "no stated change",
    Outcome.PRESERVED: "preserved",
}
_COST_COLOURS = {
    CostVerdict.KEPT: "green",
    CostVerdict.LOST: "red",
    CostVerdict.NOT_STATED: "yellow",
    CostVerdict.MENTIONED: "yellow",
}


def plain(text: str) -> str:
    return printable(" ".join(text.split()))


def print_wrapped(out: Console, text: Text, indent: int = 0, lead: str = "") -> None:
    """Wrap with a hanging indent, and without the trailing spaces that Rich's padding leaves."""
    for number, line in enumerate(text.wrap(out, max(20, min(out.width, _WIDEST) - indent))):
        line.rstrip()
        out.print(Text((lead if number == 0 else "").rjust(indent)) + line, soft_wrap=True)


def slots_line(answer: Answer) -> Text:
    query, filters = answer.query, answer.query.filters
    task = query.task
    if task and answer.tasks:
        also = f" and {counted(len(answer.tasks) - 1, 'narrower task')}" if len(answer.tasks) > 1 else ""
        task = answer.tasks[0] + also if query.task in answer.tasks else f"{task} ({answer.tasks[0]}{also})"
    way = query.outcome and _AIMS[query.outcome]
    slots = {
        "effect": query.effect or "any",
        "direction": query.direction or way or query.movement or "any",
        "task": task or "any",
        "operation": None if len(answer.sides) > 1 else query.operation,
        "comparing": len(answer.sides) > 1 and " with ".join(answer.sides),
        "about": ", ".join(query.qualifiers),
        "year": filters.year,
        "venue": filters.venue,
        "dataset": filters.dataset,
        "method": filters.method,
        "metric": filters.metric,
        "against": filters.baseline,
        "keeping": ", ".join(query.constraints.keep),
        "without": ", ".join(query.constraints.without),
        "at least": query.constraints.at_least,
        "confidence": filters.min_confidence and f"{filters.min_confidence:g} or more",
        "amount": filters.has_amount and "stated",
        "in": filters.collection,
        "not in": filters.outside_collection,
    }
    parts = (Text.assemble((f"{name}: ", "dim"), (plain(str(v)), "bold")) for name, v in slots.items() if v)
    return Text("  ·  ").join(parts)


def _result(abstract: str, mechanism: Mechanism) -> Text:
    text = Text(f"{movement(mechanism)} {plain(mechanism.metric)}", style=_COLOURS[mechanism.outcome])
    if phrase := amount_phrase(abstract, mechanism):
        return text.append(f" {phrase}")
    return text.append(f" ({plain(mechanism.amount.text)})") if mechanism.amount else text


def _claim(hit: Hit) -> Text:
    mechanism = hit.mechanism
    # Not the direction, as "negative" would read like a verdict on a fall in errors.
    has_moved = mechanism.outcome is Outcome.UNKNOWN and mechanism.direction is not Direction.OTHER
    label = "outcome unknown" if has_moved else _AIMS[mechanism.outcome]
    parts = [_result(hit.paper.abstract, mechanism)]
    if mechanism.baseline:
        parts.append(Text(f"against {plain(mechanism.baseline.text)}"))
    if mechanism.dataset:
        parts.append(Text(f"on {plain(mechanism.dataset.text)}"))
    return Text(" ").join([*parts, Text(f"[{label}]", style="dim")])


def _method(hit: Hit) -> Text:
    definition = f": {plain(hit.definition)}" if hit.definition else ""
    return Text.assemble((plain(hit.mechanism.operation.text), "bold"), definition)


def _evidence(hit: Hit) -> Text:
    text, mechanism = Text(f"“{plain(hit.evidence)}”"), hit.mechanism
    text.highlight_words([plain(mechanism.operation.text)], "bold")
    spans = filter(None, (mechanism.trigger, mechanism.effect, mechanism.amount))
    text.highlight_words([plain(span.text) for span in spans], _COLOURS[mechanism.outcome])
    return text


def _cost(abstract: str, cost: Cost) -> Text:
    verdict = (cost.verdict.replace("_", " "), f"bold {_COST_COLOURS[cost.verdict]}")
    text = Text.assemble((f"{plain(cost.metric)}: ", "dim"), verdict)
    if cost.mechanism and cost.mechanism.outcome is not Outcome.PRESERVED:
        return Text.assemble(text, " (", _result(abstract, cost.mechanism), ")")
    return text


def _source(paper: Paper) -> Text:
    when = " ".join(str(each) for each in (*map(str.upper, paper.venues[:1]), paper.year) if each)
    return Text.assemble((plain(paper.title or paper.id), "italic"), plain(when) and f" ({plain(when)})")


def _print_link(out: Console, hit: Hit, indent: int) -> None:
    link = Text.assemble(" " * indent, (plain(hit.paper.url or hit.paper.id), "cyan"))
    out.print(link.append(f"  claim {hit.mechanism.id}", style="dim"), soft_wrap=True)


def print_hit(out: Console, number: int, hit: Hit) -> None:
    indent = max(_INDENT, len(f"{number}. "))
    out.print()
    print_wrapped(out, _method(hit), indent, f"{number}. ")
    print_wrapped(
        out, Text("  ·  ").join([_claim(hit), *(_cost(hit.paper.abstract, c) for c in hit.costs)]), indent
    )
    print_wrapped(out, _evidence(hit), indent)
    if hit.other_effects:
        others = Text("; ").join(_result(hit.paper.abstract, other) for other in hit.other_effects)
        print_wrapped(out, Text.assemble(("Also: ", "dim"), others), indent)
    print_wrapped(out, _source(hit.paper), indent)
    _print_link(out, hit, indent)


def print_related(out: Console, related: RelatedPaper) -> None:
    out.print()
    print_wrapped(out, _source(related.paper), _INDENT, "- ")
    print_wrapped(out, Text(f"“{plain(related.evidence)}”"), _INDENT)
    link = plain(related.paper.url or related.paper.id)
    out.print(Text.assemble(" " * _INDENT, (link, "cyan")), soft_wrap=True)


def _print_family(out: Console, family: Family) -> None:
    out.print()
    print_wrapped(
        out, Text.assemble((plain(family.name), "bold underline"), f" ({counted(family.papers, 'paper')})")
    )
    for hit in family.hits:
        print_wrapped(out, _method(hit), _INDENT, "- ")
        print_wrapped(out, _claim(hit), _INDENT)
        print_wrapped(out, _source(hit.paper), _INDENT)
        _print_link(out, hit, _INDENT)
    if family.papers > len(family.hits):
        print_wrapped(out, Text(f"and {family.papers - len(family.hits)} more", style="dim"), _INDENT)


def _print_hits(out: Console, answer: Answer) -> None:
    match = "1 paper matches" if answer.papers == 1 else f"{answer.papers:,} papers match"
    print_wrapped(out, Text(f"{match}. These are the authors' claims, as a model read them.", style="dim"))
    if answer.intent is Intent.HARMS:
        outcomes = (Outcome.BETTER, Outcome.PRESERVED, Outcome.WORSE)
        counts = (Text(f"{each}: {getattr(answer.outcomes, each):,}", _COLOURS[each]) for each in outcomes)
        print_wrapped(out, Text("  ·  ").join(counts))
    for family in answer.families:
        _print_family(out, family)
    if answer.families:
        return
    for number, hit in enumerate(answer.hits, 1):
        print_hit(out, number, hit)
    if more := answer.papers - len(answer.hits):
        out.print()
        print_wrapped(
            out, Text(f"{more:,} more: raise --limit, or see them as families with --group.", style="dim")
        )


def print_answer(answer: Answer, home: Path) -> None:
    out = console()
    print_wrapped(out, slots_line(answer))
    for note in answer.notes:
        print_wrapped(out, Text(plain(note), style="yellow"))
    if answer.reason is NoAnswer.NOTHING_INGESTED:
        print_wrapped(out, Text(f"Run `{FIRST_INGEST}` to fill {plain(str(home))}."))
    elif answer.reason is NoAnswer.UNKNOWN_TASK:
        print_wrapped(out, Text("`kgctl tasks` lists the tasks."))
    for suggestion in answer.suggestions:
        out.print(Text(f"Try: kgctl ask {command_line([plain(suggestion)])}"), soft_wrap=True)
    if answer.hits:
        _print_hits(out, answer)
    if answer.related:
        out.print()
        print_wrapped(
            out, Text.assemble(("Related papers", "bold underline"), (" (no fitting claim)", "dim"))
        )
        for related in answer.related:
            print_related(out, related)
    for credit in answer.credits:
        out.print()
        print_wrapped(out, Text(credit, style="dim"))


def _task_lines(nodes: Sequence[TaskNode], limit: int, level: int = 0) -> Iterator[Text]:
    indent = "  " * level
    for node in nodes[:limit]:
        name = (plain(node.name), "" if level else "bold")
        yield Text.assemble(f"{node.papers:>7,} {node.mechanisms:>11,}  {indent}", name)
        yield from _task_lines(node.children, limit, level + 1)
    if len(nodes) > limit:
        yield Text(f"{'':21}{indent}and {len(nodes) - limit:,} more (raise --limit)", style="dim")


def print_tasks(nodes: Sequence[TaskNode], limit: int) -> None:
    out = console()
    if not nodes:
        print_wrapped(out, Text(f"No task has a mechanism yet. Run `{FIRST_INGEST}`."))
        return
    out.print(Text(" papers  mechanisms  task, with its subtasks", style="dim"), soft_wrap=True)
    for line in _task_lines(nodes, limit):
        out.print(line, soft_wrap=True)
