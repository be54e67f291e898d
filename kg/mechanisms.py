"""From claims to mechanisms: priority de-duplication, ids, metrics, outcomes and links to entities."""

from collections.abc import Iterable
from dataclasses import fields

from kg.entities import datasets_in
from kg.metrics import read_effect
from kg.records import Claim, Direction, Mechanism, Paper, text_hash

_PRIORITY = {Direction.NEGATIVE: 2, Direction.POSITIVE: 1, Direction.OTHER: 0}


def _pair(claim: Claim) -> tuple[str, ...]:
    return tuple("".join(span.text.casefold().split()) for span in (claim.operation, claim.effect))


def mechanism_id(paper_id: str, claim: Claim) -> str:
    """A hash of the paper's id, operation and effect. Without offsets, it outlives a re-extraction."""
    return text_hash(paper_id, *_pair(claim))


def deduplicate(claims: Iterable[Claim]) -> list[Claim]:
    """One claim per operation and effect (negative > positive > other), in reading order."""
    weakest_first = sorted(
        claims, key=lambda claim: (_PRIORITY[claim.direction], claim.confidence, -claim.effect.start)
    )
    kept = {_pair(claim): claim for claim in weakest_first}
    return sorted(kept.values(), key=lambda claim: (claim.effect.start, claim.operation.start))


def to_mechanisms(paper: Paper, claims: Iterable[Claim]) -> tuple[Mechanism, ...]:
    # Slow to compile, and a question needs none of it.
    from kg.entities.linking import link_baselines, link_methods

    mechanisms = []
    for claim in deduplicate(claims):
        metric, outcome = read_effect(paper.abstract, claim)
        claimed = {field.name: getattr(claim, field.name) for field in fields(Claim)}
        mechanisms.append(
            Mechanism(
                id=mechanism_id(paper.id, claim),
                metric=metric,
                outcome=outcome,
                methods=link_methods(paper, claim),
                datasets=datasets_in(claim.dataset.text) if claim.dataset else (),
                baselines=link_baselines(paper, claim),
                **claimed,
            )
        )
    return tuple(mechanisms)
