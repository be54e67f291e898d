"""A claim in a few words, for tables, the terminal and the pages."""

from kg.amounts import amount_phrase
from kg.metrics import name_metric
from kg.records import Direction, Mechanism, Outcome
from queries.exports.selection import ExportedPaper, words_of


def _phrases(*parts: tuple[str, str]) -> str:
    return "; ".join(lead + words for lead, words in parts if words)


def movement(mechanism: Mechanism) -> str:
    """The verb that goes between a claim's operation and its metric."""
    higher_is_better = name_metric(mechanism.metric).higher_is_better
    if mechanism.outcome is Outcome.BETTER:
        fell = higher_is_better is None and mechanism.direction is Direction.NEGATIVE
        return "reduces" if fell or higher_is_better is False else "improves"
    if mechanism.outcome is Outcome.WORSE:
        return "increases" if higher_is_better is False else "worsens"
    if mechanism.outcome is Outcome.PRESERVED:
        return "does not increase" if higher_is_better is False else "preserves"
    verbs = {Direction.POSITIVE: "increases", Direction.NEGATIVE: "reduces", Direction.OTHER: "reports"}
    return verbs[mechanism.direction]


def claimed_effect(mechanism: Mechanism) -> str:
    return f"{movement(mechanism)} {mechanism.metric}"


def claimed_result(abstract: str, mechanism: Mechanism) -> str:
    """Such as "by 2.1 points; over the Transformer; on WMT14"."""
    amount = amount_phrase(abstract, mechanism) or words_of(mechanism.amount)
    versus = "against " if mechanism.outcome in (Outcome.PRESERVED, Outcome.WORSE) else "over "
    return _phrases(
        ("", amount), (versus, words_of(mechanism.baseline)), ("on ", words_of(mechanism.dataset))
    )


def linked_names(mechanism: Mechanism) -> str:
    """Such as "LoRA, Quantization; vs. BERT; on SQuAD"."""
    methods, baselines, datasets = map(
        ", ".join, (mechanism.methods, mechanism.baselines, mechanism.datasets)
    )
    return _phrases(("", methods), ("vs. ", baselines), ("on ", datasets))


def family_heading(entry: ExportedPaper) -> str | None:
    """A family's name, with its size where the export holds only part of it."""
    if entry.family_papers == entry.family_exported:
        return entry.family
    return f"{entry.family} (the best {entry.family_exported:,} of {entry.family_papers:,} papers)"
