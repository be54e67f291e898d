"""Invented events, in the benchmarks' official layouts."""

import json

from extractors.ape.events import Argument, Event, Stretch

ATTACK = "{attacker} attacked {target} using {instrument} at {place}"
CASES = [("rebels", "convoy", "Kandor"), ("pirates", "ferry", "Port Ember"), ("wolves", "farm", "Elk Vale")]


def stretch(words, phrase):
    wanted = phrase.split()
    start = next(at for at in range(len(words)) if list(words[at : at + len(wanted)]) == wanted)
    return Stretch(start, start + len(wanted))


def event(text, trigger, dataset="rams", document="d", **roles):
    """Each role has a phrase or a list of them, taken at the first occurrence."""
    words = tuple(text.split())
    arguments = tuple(
        Argument(role, stretch(words, phrase))
        for role, phrases in roles.items()
        for phrase in ([phrases] if isinstance(phrases, str) else phrases)
    )
    return Event(
        dataset=dataset,
        document=document,
        type="conflict.attack.n/a",
        words=words,
        trigger=stretch(words, trigger),
        arguments=arguments,
    )


def _words(who, what, where):
    return ["Sad", "news", ".", "Then", who, "raided", "a", what, "in", *where.split(), "."]


def rams_record(who, what, where):
    words = _words(who, what, where)
    links = {"evt1arg01attacker": [4, 4], "evt1arg02target": [7, 7], "evt1arg04place": [9, len(words) - 2]}
    return {
        "doc_key": who,
        "sentences": [words[:3], words[3:]],
        "evt_triggers": [[5, 5, [["conflict.attack.n/a", 1.0]]]],
        "gold_evt_links": [[[5, 5], span, role] for role, span in links.items()],
    }


def oneie_record(who, what, where, roles=("Attacker", "Target", "Place")):
    words = _words(who, what, where)
    spans = dict(zip(roles, [(4, 5), (7, 8), (9, len(words) - 1)], strict=True))
    mention = {
        "event_type": "Conflict.Attack",
        "trigger": {"start": 5, "end": 6},
        "arguments": [{"entity_id": f"e-{role}", "role": role} for role in roles],
    }
    entities = [{"id": f"e-{role}", "start": start, "end": end} for role, (start, end) in spans.items()]
    return {"doc_id": who, "tokens": words, "entity_mentions": entities, "event_mentions": [mention]}


def geneva_record(*case):
    return oneie_record(*case, roles=("Assailant", "Victim", "Place"))


def ace_record(who, what, where):
    words = _words(who, what, where)
    attack = [[5, "Conflict.Attack"], [4, 4, "Attacker"], [7, 7, "Target"], [9, len(words) - 2, "Place"]]
    return {"doc_key": who, "sentences": [words[:3], words[3:]], "events": [[], [attack]]}


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_benchmarks(folder):
    layouts = {
        "rams/{}.jsonlines": rams_record,
        "wikievents/{}.jsonl": oneie_record,
        "geneva/{}.json": geneva_record,
        "ace05/{}.json": ace_record,
    }
    for name, record in layouts.items():
        for split in ("train", "val" if "geneva" in name else "dev"):
            write_lines(folder / name.format(split), [record(*case) for case in CASES])
    paie = folder / "ontology/paie"
    paie.mkdir(parents=True)
    (paie / "prompts_rams_full.csv").write_text(
        "conflict.attack.n/a:prompt start, attacker hit target in place ,end"
    )
    for name in ("wikievent", "ace"):
        line = "Conflict.Attack:prompt start, Attacker ( and Attacker ) hit Target in Place ,end\n"
        (paie / f"prompts_{name}_full.csv").write_text(line)
    return folder
