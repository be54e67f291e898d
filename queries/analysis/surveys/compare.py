"""Two methods against each other, and the record of each. Amounts are shown, but never pooled or ranked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process

from kg.entities import (
    MethodKind,
    is_another_technique,
    is_broad_method,
    is_the_method,
    method_ancestors,
    method_kind,
    method_named,
    method_names,
    method_parents,
)
from kg.text.definitions import is_coined
from kg.text.sentences import split_sentences
from kg.text.terms import stems
from kg.text.wording import counted
from queries.analysis.surveys.facets import grouped_by
from queries.analysis.surveys.mentions import naming_both, with_sentences
from queries.analysis.surveys.periods import thin_years
from queries.analysis.surveys.records import Comparison, Facet, Matchup, Profile
from queries.analysis.surveys.scope import Scope
from queries.analysis.surveys.survey import notes_on
from queries.index.columns import Mask, Rows
from queries.matching.methods import against, using
from queries.ranking.refusals import unknown_names
from queries.records import Hit

_ALIKE = 75  # of 100, for a name to be suggested


def side_name(text: str) -> str:
    return method_named(text) or " ".join(text.split())


def near_names(text: str, names: Sequence[str]) -> list[str]:
    found = process.extract(text, names, scorer=fuzz.ratio, processor=str.lower, limit=3, score_cutoff=_ALIKE)
    return [name for name, _, _ in found]


def _stating(scope: Scope, method: str, rows: Rows) -> Rows:
    """Without the claims that credit another technique, and owe the method to the rest of the paper."""
    if not (name := method_named(method)):
        return rows
    # A coined name stands for the whole proposal, whatever its parts.
    operations = scope.table.operations.at(rows)
    kept = [is_coined(each) or not is_another_technique(each, name) for each in operations]
    stating: Rows = rows[np.array(kept, bool)]
    return stating


def claims_of(scope: Scope, method: str | None, baseline: str | None, apart_from: str | None = None) -> Rows:
    """The claims that use a method and are measured against a baseline. None is any."""
    table = scope.table

    def side(name: str, other: str | None, as_baseline: bool) -> Mask:
        find = against if as_baseline else using
        # Where QLoRA is compared with LoRA, it does not count as LoRA too.
        is_narrower = other and side_name(name) in method_ancestors(side_name(other))
        return find(table, name) & ~find(table, other) if other and is_narrower else find(table, name)

    claims = np.ones(len(table.mechanism_ids), bool)
    if method:
        claims &= side(method, baseline or apart_from, as_baseline=False)
    if baseline:
        claims &= side(baseline, method, as_baseline=True)
    if method and baseline:  # what uses both and is measured against both says nothing of either
        claims &= ~(side(baseline, method, as_baseline=False) & side(method, baseline, as_baseline=True))
        return _stating(scope, method, scope.where(claims))
    return scope.where(claims)


def profile_of(scope: Scope, name: str, rows: Rows, best: int | None) -> Profile:
    facets = (Facet.METRIC, Facet.TASK, Facet.DATASET, Facet.METHOD, Facet.BASELINE)
    groups = {f"{facet}s": scope.groups(grouped_by(scope.table, facet, rows)) for facet in facets}
    fields = scope.counts(name, rows, best)
    fields.update(groups)
    return Profile(**fields)


def _each_sentence_once(hits: Sequence[Hit]) -> list[Hit]:
    """A sentence's further claims are among its hit's `other_effects`."""
    first: dict[tuple[str, int], Hit] = {}
    for hit in hits:
        starts = (each.start for each in split_sentences(hit.paper.abstract))
        first.setdefault((hit.paper.id, sum(start <= hit.mechanism.effect.start for start in starts)), hit)
    return list(first.values())


def _matchup(scope: Scope, method: str | None, baseline: str) -> Matchup:
    rows = claims_of(scope, method, baseline)
    # The method itself comes before what is built on it, and each paper once before any again.
    hits = sorted(
        scope.hits(rows), key=lambda hit: not is_the_method(hit.mechanism.operation.text, method or "")
    )
    hits = _each_sentence_once(hits)
    first = {hit.paper.id: hit for hit in reversed(hits)}
    hits.sort(key=lambda hit: first[hit.paper.id] is not hit)
    counts = scope.counts(f"{method or 'Any method'} against {baseline}", rows)
    return replace(Matchup(**counts, method=method, baseline=baseline), best=tuple(hits))


def _head_to_head(scope: Scope, names: Sequence[str]) -> Rows:
    if len(names) == 1:
        return claims_of(scope, None, names[0])
    return np.concatenate([claims_of(scope, names[0], names[1]), claims_of(scope, names[1], names[0])])


def papers_head_to_head(scope: Scope, names: Sequence[str]) -> int:
    return len(scope.first_of_each_paper(_head_to_head(scope, names)))


def unmatched_papers(scope: Scope, first: str, second: str) -> Rows:
    """The papers that name both sides, but have no claim that measures one against the other."""
    return naming_both(scope, first, second, _head_to_head(scope, (first, second)))


def _under_a_wider_name(scope: Scope, names: Sequence[str]) -> Iterator[str]:
    """Authors often write just "fine-tuning" for the full kind, so a broad side points to its parent."""
    for side in filter(is_broad_method, names):
        for parent in method_parents(side):
            if method_kind(parent) is MethodKind.AREA or parent in names:
                continue
            papers = papers_head_to_head(scope, [parent if each == side else each for each in names])
            if papers > papers_head_to_head(scope, names):
                yield f"With any {parent} as that side, and not only {side}: {counted(papers, 'paper')}."


def without_conditions(papers: int) -> str:
    return f"The conditions leave no head-to-head claim. Without them: {counted(papers, 'paper')}."


def _notes_on_side(typed: str, side: Profile) -> Iterator[str]:
    if method_named(side.name) is None:
        near = near_names(side.name, method_names())
        hint = f" Did you mean: {', '.join(near)}?" if near else ""
        yield f"“{side.name}” is not in the catalogue of methods, so it is matched by its words.{hint}"
    elif stems(typed) != stems(side.name):
        yield f"Read “{typed}” as {side.name}."
    if not side.papers:
        yield f"No matching claim uses {side.name}."
    elif is_broad_method(side.name):
        yield f"{side.name} is broad, so its record mixes many kinds of work."


def _notes(typed: Sequence[str], sides: Sequence[Profile], matchups: Sequence[Matchup]) -> Iterator[str]:
    for text, side in zip(typed, sides, strict=True):
        yield from _notes_on_side(text, side)
    if any(each.papers for each in matchups):
        yield "Abstracts mostly report wins, so these tallies favour whichever method is newer."
    else:
        others = "one against the other" if len(sides) > 1 else f"anything against {sides[0].name}"
        yield f"No matching claim measures {others}."


def compare_in(scope: Scope, typed: Sequence[str], best: int | None) -> Comparison:
    """Compare two methods or, given one name, that method with all that is measured against it."""
    names = [side_name(each) for each in typed]
    pairs = [(names[0], names[1]), (names[1], names[0])] if len(names) > 1 else [(names[0], None)]
    sides = tuple(profile_of(scope, one, claims_of(scope, one, None, other), best) for one, other in pairs)
    matchups = tuple(
        _matchup(scope, one, other) if other else _matchup(scope, None, one) for one, other in pairs
    )
    unmatched = unmatched_papers(scope, *names) if len(names) > 1 else scope.rows[:0]
    return Comparison(
        query=scope.query,
        sides=sides,
        matchups=matchups,
        without_claim=scope.ids_of(unmatched),
        related=with_sentences(scope, unmatched[:best], names),
        held_by_year=scope.held_by_year,
        notes=(
            *notes_on(scope),
            *thin_years(scope.held_by_year, (year for side in sides for year in side.by_year)),
            *unknown_names(scope.table, scope.query.filters),
            *_notes(typed, sides, matchups),
            *_under_a_wider_name(scope, names),
        ),
    )
