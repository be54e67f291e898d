"""The official files of RAMS, WikiEvents, GENEVA and ACE05 (as DyGIE++ prepares it)."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from extractors.ape.events import Argument, Dataset, Event, Stretch
from extractors.ape.roles import role_types
from kg.errors import InputError
from kg.files.json_records import stream_records

_RAMS_ROLE_CODE = re.compile(r"^evt\d+arg\d+")

# An event's type, trigger and arguments.
_Mention = tuple[str, Stretch, list[Argument]]


def _words(*sentences: Any) -> tuple[str, ...]:
    if not all(isinstance(each, list) and all(isinstance(word, str) for word in each) for each in sentences):
        raise ValueError("its tokens are not lists of strings")
    return tuple(word for sentence in sentences for word in sentence)


def _rams(record: Any) -> Iterator[_Mention]:
    for first, last, types in record["evt_triggers"]:
        arguments = [
            Argument(_RAMS_ROLE_CODE.sub("", role), Stretch(start, end + 1))
            for trigger, (start, end), role in record["gold_evt_links"]
            if trigger == [first, last]
        ]
        yield types[0][0], Stretch(first, last + 1), arguments


def _oneie(record: Any) -> Iterator[_Mention]:
    """WikiEvents and GENEVA both follow OneIE's layout."""
    entities = {each["id"]: Stretch(each["start"], each["end"]) for each in record["entity_mentions"]}
    for event in record["event_mentions"]:
        if unlisted := [
            each["entity_id"] for each in event["arguments"] if each["entity_id"] not in entities
        ]:
            raise ValueError(f"the argument {unlisted[0]!r} is not among its entity_mentions")
        arguments = [Argument(each["role"], entities[each["entity_id"]]) for each in event["arguments"]]
        yield event["event_type"], Stretch(event["trigger"]["start"], event["trigger"]["end"]), arguments


def _dygie(record: Any) -> Iterator[_Mention]:
    for sentence in record["events"]:
        # A trigger is [word, type], or [first, last, type] where triggers may have several words.
        for (*trigger, event_type), *arguments in sentence:
            yield (
                event_type,
                Stretch(trigger[0], trigger[-1] + 1),
                [Argument(role, Stretch(start, end + 1)) for start, end, role in arguments],
            )


_MENTIONS: dict[Dataset, Callable[[Any], Iterator[_Mention]]] = {
    Dataset.RAMS: _rams,
    Dataset.WIKIEVENTS: _oneie,
    Dataset.GENEVA: _oneie,
    Dataset.ACE05: _dygie,
}
_SUFFIXES = {
    Dataset.RAMS: "jsonlines",
    Dataset.WIKIEVENTS: "jsonl",
    Dataset.GENEVA: "json",
    Dataset.ACE05: "json",
}


def _events(dataset: Dataset, record: Any) -> list[Event]:
    if _MENTIONS[dataset] is _oneie:
        document, words = record["doc_id"], _words(record["tokens"])
    else:
        document, words = record["doc_key"], _words(*record["sentences"])
    events = []
    for event_type, trigger, arguments in _MENTIONS[dataset](record):
        if not isinstance(event_type, str):
            raise ValueError(f"the event type {event_type!r} is not a name")
        if unknown := [each.role for each in arguments if each.role not in role_types(dataset)]:
            raise ValueError(f"{unknown[0]!r} is not a role of {dataset}")
        events.append(
            Event(
                dataset=dataset.value,
                document=str(document),
                type=event_type,
                words=words,
                trigger=trigger,
                arguments=tuple(dict.fromkeys(arguments)),
            )
        )
    return events


def read_events(path: Path, dataset: Dataset) -> list[Event]:
    events = [event for document in stream_records(path, partial(_events, dataset)) for event in document]
    if not events:
        raise InputError(f"{path} holds no events.")
    return events


def read_split(data: Path, dataset: Dataset, split: str) -> list[Event]:
    """From the dataset's folder in `data`, where the files keep their official names."""
    name = "val" if (dataset, split) == (Dataset.GENEVA, "dev") else split
    path = data / dataset / f"{name}.{_SUFFIXES[dataset]}"
    if not path.is_file():
        raise InputError(
            f"There is no {path}.", f"Put the {split} split of {dataset} there: see docs/events.md."
        )
    return read_events(path, dataset)
