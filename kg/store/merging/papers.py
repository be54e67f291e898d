"""Grouping records into papers, and choosing each paper's fields and id."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from kg.attribution import SEMANTIC_SCHOLAR
from kg.records import Paper, text_hash
from kg.store.merging.records import MOST_CANDIDATES, Record

_OPTIONAL_FIELDS = ("title", "year", "url", "authors", "venues", "published_in", "acl_id", "doi", "arxiv_id")


@dataclass(frozen=True, slots=True)
class Merged:
    """One work's records, best first, and its paper unless it has no abstract or is withdrawn."""

    numbers: tuple[int, ...]
    paper: Paper | None
    withdrawn: str | None
    collections: tuple[str, ...]


@dataclass(eq=False)
class _Work:
    numbers: list[int]
    acl_ids: set[str] = field(default_factory=set)
    dois: set[str] = field(default_factory=set)
    with_authors: Record | None = None


def _differ(ours: set[str], theirs: set[str]) -> bool:
    return bool(ours and theirs and ours.isdisjoint(theirs))


def _may_be_one(ours: _Work, theirs: _Work) -> bool:
    if (
        ours.with_authors
        and theirs.with_authors
        and not ours.with_authors.may_share_authors(theirs.with_authors)
    ):
        return False
    return not _differ(ours.acl_ids, theirs.acl_ids) and not _differ(ours.dois, theirs.dois)


def _group(records: Mapping[int, Record], best_first: list[int]) -> list[list[int]]:
    works = {}
    for number, record in records.items():
        acl_ids, dois = ({value} if value else set() for value in (record.acl_id, record.published_doi))
        works[number] = _Work([number], acl_ids, dois, record if record.authors else None)

    def join(keys: Callable[[Record], list[str]], fits: Callable[[str, int, int], bool]) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for number in best_first:
            for key in keys(records[number]):
                for earlier in holders[key][:MOST_CANDIDATES]:
                    ours, theirs = works[earlier], works[number]
                    if ours is theirs:
                        break
                    if fits(key, earlier, number):
                        # Union by size, so that no record is moved more than log n times.
                        small, large = sorted((ours, theirs), key=lambda work: len(work.numbers))
                        large.with_authors = ours.with_authors or theirs.with_authors
                        large.numbers += small.numbers
                        large.acl_ids |= small.acl_ids
                        large.dois |= small.dois
                        works.update(dict.fromkeys(small.numbers, large))
                        break
                else:
                    holders[key].append(number)

    def identifies(key: str, ours: int, theirs: int) -> bool:
        # The Anthology has a few wrong DOIs and reprinted papers, so two of its ids are always two papers.
        if _differ(works[ours].acl_ids, works[theirs].acl_ids):
            return False
        return not (key.startswith("doi ") and records[ours].is_another_work_than(records[theirs]))

    join(lambda record: record.identifiers, identifies)
    join(lambda record: record.likenesses, lambda _, ours, theirs: _may_be_one(works[ours], works[theirs]))
    groups: dict[_Work, list[int]] = defaultdict(list)
    for number in best_first:
        groups[works[number]].append(number)
    return list(groups.values())


def _claim_to_id(record: Record) -> tuple[bool, ...]:
    paper = record.paper
    is_chosen = record.is_users_own and record.has_own_id
    return (
        not record.is_from_anthology,
        not record.is_anthology_copy,
        not is_chosen,
        paper.id != paper.acl_id,
        paper.id == paper.citation_key,
    )


def _withdrawal(records: list[Record]) -> str | None:
    """Why a work is withdrawn, if it is. A withdrawn preprint doesn't count against a published version."""
    published = [record for record in records if not record.is_preprint]
    is_published = any(
        record.acl_id or record.published_doi or record.paper.published_in for record in published
    )
    return next(filter(None, (record.withdrawn for record in (published if is_published else records))), None)


def _best_value(records: list[Record], name: str) -> Any:
    if name in ("venues", "published_in") and not records[0].is_preprint:
        records = [record for record in records if not record.is_preprint]
    return next(filter(None, (getattr(record.paper, name) for record in records)), None)


def _combine(records: list[Record]) -> Paper | None:
    """Each field from the best record that has it. The user's own id and citation key come before others'."""
    with_text = next((record.paper for record in records if record.paper.abstract), None)
    if with_text is None or _withdrawal(records):
        return None
    best = records[0].paper
    filled = {name: value for name in _OPTIONAL_FIELDS if (value := _best_value(records, name))}
    own_first = sorted(records, key=lambda record: (not record.is_users_own, not record.is_anthology_copy))
    return replace(
        best,
        id=min(records, key=_claim_to_id).paper.id,
        abstract=with_text.abstract,
        source=SEMANTIC_SCHOLAR if SEMANTIC_SCHOLAR in (best.source, with_text.source) else best.source,
        citation_key=_best_value(own_first, "citation_key"),
        **filled,
    )


def _told_apart(paper: Paper, taken: set[str], last_given: dict[tuple[str, str], str]) -> str:
    """A free id for a paper whose own is taken: the next in a chain of hash suffixes.

    `last_given` remembers each chain's end, so that many papers with one id don't each walk it again.
    """
    chain = (paper.id, paper.title or paper.abstract)
    candidate = last_given.get(chain, paper.id)
    while candidate in taken:
        candidate = f"{paper.id}~{text_hash(candidate, chain[1])[:8]}"
    last_given[chain] = candidate
    return candidate


def merge(records: Mapping[int, Record]) -> Iterator[Merged]:
    """Group numbered records into works. If several works have one id, all but the best get a suffix."""
    groups = _group(records, sorted(records, key=lambda number: records[number].rank))
    papers = [_combine([records[number] for number in numbers]) for numbers in groups]
    taken = {paper.id for paper in papers if paper}
    unclaimed = set(taken)
    last_given: dict[tuple[str, str], str] = {}
    for numbers, paper in zip(groups, papers, strict=True):
        if paper and paper.id not in unclaimed:
            paper = replace(paper, id=_told_apart(paper, taken, last_given))
        if paper:
            unclaimed.discard(paper.id)
            taken.add(paper.id)
        members = [records[number] for number in numbers]
        collections = sorted({name for record in members for name in record.collections})
        yield Merged(tuple(numbers), paper, _withdrawal(members), tuple(collections))
