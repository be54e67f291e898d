"""One entry of the log of corrections, and its JSON.

An entry holds words and offsets, never a mechanism's id, so it outlives a new model, a changed abstract
and a merge that renames its paper.
"""

import json
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Self

from kg.records import Claim, text_hash
from kg.serialise import Json, claim_from_json, claim_json

LINKS = ("methods", "datasets", "baselines")


class CorrectionKind(StrEnum):
    REJECT = "reject"
    EDIT = "edit"
    ADD = "add"
    TASKS = "tasks"


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectedClaim(Claim):
    """A claim with the links that the user set. None leaves a link to the catalogues."""

    methods: tuple[str, ...] | None = None
    datasets: tuple[str, ...] | None = None
    baselines: tuple[str, ...] | None = None

    @classmethod
    def of(cls, claim: Claim) -> Self:
        if isinstance(claim, cls):
            return claim
        return cls(**{field.name: getattr(claim, field.name) for field in fields(Claim)})


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What a user changed, in the form that the log and exports keep."""

    made_at: str  # UTC, ISO 8601
    before: CorrectedClaim | None = None  # the claim that was rejected or edited
    after: CorrectedClaim | None = None  # the claim that was added, or the result of the edit
    spared: tuple[Claim, ...] = ()  # claims that resembled those two, and that the user left alone
    tasks: tuple[str, ...] | None = None  # the whole list afterwards
    note: str = ""
    # Logs of store format 1 have none of the rest.
    previous_tasks: tuple[str, ...] | None = None
    added_tasks: tuple[str, ...] = ()  # this and the next are empty where the user gave the whole list
    removed_tasks: tuple[str, ...] = ()
    original_digest: str = ""  # set once the undo of an earlier change has rewritten this one
    undone_digests: tuple[str, ...] = ()  # those earlier changes, which an import must not bring back

    @property
    def kind(self) -> CorrectionKind:
        if self.before:
            return CorrectionKind.EDIT if self.after else CorrectionKind.REJECT
        return CorrectionKind.ADD if self.after else CorrectionKind.TASKS

    @property
    def claims(self) -> list[CorrectedClaim]:
        return [claim for claim in (self.before, self.after) if claim]

    @property
    def digest(self) -> str:
        """Identifies the change in every home that it is imported into."""
        return self.original_digest or text_hash(json.dumps(change_json(self), sort_keys=True))


_LISTS = ("tasks", "previous_tasks", "added_tasks", "removed_tasks", "undone_digests")
_DEFAULTS = {field.name: field.default for field in fields(Change)}


def _corrected_json(claim: CorrectedClaim) -> Json:
    links = {name: list(names) for name in LINKS if (names := getattr(claim, name)) is not None}
    return claim_json(claim) | links


def _tuples(record: Json, keys: tuple[str, ...]) -> Json:
    lists = {key: record[key] for key in keys if record.get(key) is not None}
    if not all(isinstance(each, list) for each in lists.values()):
        raise ValueError(f"{', '.join(lists)} must be lists")
    return {key: tuple(each) for key, each in lists.items()}


def _corrected_from_json(record: Json) -> CorrectedClaim:
    claim = claim_from_json(record)
    parts = {field.name: getattr(claim, field.name) for field in fields(Claim)}
    return CorrectedClaim(**parts, **_tuples(record, LINKS))


def change_json(change: Change) -> Json:
    optional = (*_LISTS, "original_digest")
    return {
        "kind": change.kind.value,
        "made_at": change.made_at,
        "before": change.before and _corrected_json(change.before),
        "after": change.after and _corrected_json(change.after),
        "spared": [claim_json(claim) for claim in change.spared],
        "tasks": None,
        "note": change.note,
    } | {name: value for name in optional if (value := getattr(change, name)) != _DEFAULTS[name]}


def change_from_json(record: Json) -> Change:
    return Change(
        made_at=record["made_at"],
        before=_corrected_from_json(record["before"]) if record.get("before") else None,
        after=_corrected_from_json(record["after"]) if record.get("after") else None,
        spared=tuple(map(claim_from_json, record.get("spared", ()))),
        note=record.get("note", ""),
        original_digest=record.get("original_digest", ""),
        **_tuples(record, _LISTS),
    )
