"""Runs every command and route that gives data, and describes the keys of each output."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

from tests.promises.running import from_lines, run, run_json, to_lines

# The keys under these are data, such as the reasons for skipping a record.
_FREE_KEYS = {"skipped", "means", "arguments"}
_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_CLAIM = {"operation": "model", "effect": "languages", "direction": "other"}
_SPANS = {"trigger": "shares", "amount": "3.1", "baseline": "uniform sampling", "dataset": "TED"}


def _paths(value, path=""):
    if value is not None:
        yield f"{path or '.'} is {_TYPES[type(value)]}"
    if isinstance(value, list):
        for each in value:
            yield from _paths(each, f"{path}[]")
    elif isinstance(value, dict) and path.rpartition(".")[2] not in _FREE_KEYS:
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from _paths(each, f"{path}.{key}")


def keys(outputs):
    return {name: {"has": sorted(set(_paths(output)))} for name, output in outputs.items()}


def _options(values):
    return [part for name, value in values.items() for part in (f"--{name}", value)]


def store_commands(home):
    """Leaves out two that need Neo4j: `neo4j sync` prints a `SyncReport`, and `cypher` a query's columns."""

    def data(*arguments, **options):
        return run_json(*arguments, "--home", home, **options)

    tasks = Path(home).with_name("tasks.jsonl")
    tasks.write_text(to_lines([{"name": "Parsing"}, {"name": "Chunking", "parents": ["Parsing"]}]))
    added = data("correct", "add", "invented-05", *_options(_CLAIM | _SPANS))
    everything = ["--year", "2000-", "--limit", 100]
    return keys(
        {
            "correct add": added,
            "correct edit": data("correct", "edit", added["mechanism_id"], "--direction", "negative"),
            "correct reject": data("correct", "reject", added["mechanism_id"]),
            "correct undo": data("correct", "undo"),
            "correct tasks": data("correct", "tasks", "invented-05", "machine translation"),
            "correct list": data("correct", "list"),
            "correct show": data("correct", "show", "invented-01"),
            "ask": data("ask", *everything),
            "ask QUESTION": data("ask", "how to improve BLEU for machine translation")["query"],
            "ask --group": data("ask", "--group", *everything),
            "ask --cypher": data("ask", "--cypher", *everything),
            "ask, no answer": data("ask", "--effect", "BLEU", "--year", 1999),
            "tasks": data("tasks"),
            "stats": data("stats"),
            # Whether there is a fix depends on the machine.
            "doctor": [each | {"fix": each["fix"] or ""} for each in data("doctor", codes=(0, 1))],
            "neo4j status": data("neo4j", "status", codes=(1,)),
            "data hierarchy": data("data", "hierarchy", tasks, "--output", tasks.with_name("tree.jsonl")),
        }
    )


def _columns(text):
    return next(csv.reader(io.StringIO(text)))


def _graphml_keys(text):
    keys = ElementTree.fromstring(text).findall("{*}key")
    return sorted(f"{key.get('for')} {key.get('attr.name')}" for key in keys)


def exports(home):
    def text(*arguments):
        return run("export", *arguments, "--home", home)

    answer = ["--year", "2000-", "--group"]
    return keys(
        {
            "jsonl": from_lines(text()),
            "jsonl, an answer": from_lines(text(*answer)),
            "labels": from_lines(run("correct", "export", "--home", home)),
        }
    ) | {
        "csv": {"has": _columns(text("--format", "csv"))},
        "csv, an answer": {"has": _columns(text("--format", "csv", *answer))},
        "graphml": {"has": _graphml_keys(text("--format", "graphml"))},
    }


def replies(request):
    added = request("POST", "/api/paper/mechanisms?id=invented-05", _CLAIM | _SPANS).json()
    mechanism = f"/api/mechanisms/{added['mechanism_id']}"
    outputs = {
        "POST /api/paper/mechanisms": added,
        "PATCH /api/mechanisms/ID": request("PATCH", mechanism, {"direction": "negative"}).json(),
        "POST /api/mechanisms/ID/reject": (rejected := request("POST", f"{mechanism}/reject").json()),
        "DELETE /api/corrections/ID": request("DELETE", f"/api/corrections/{rejected['id']}").json(),
        "PATCH /api/paper/tasks": request("PATCH", "/api/paper/tasks?id=invented-05", {"add": "NER"}).json(),
        "a missing paper": request("GET", "/api/paper?id=absent", status=404).json(),
        "bad input": request("GET", "/api/ask?year=soon", status=400).json(),
    }
    for path in (
        "ask?year=2000-&limit=100",
        "ask?year=2000-&limit=100&group=true",
        "complete?slot=task",
        "paper?id=invented-01",
        "tasks",
        "graph?task=Machine+Translation",
        "graph?metric=BLEU",
        "stats",
        "overview",
        "overview/map",
        "corrections",
    ):
        outputs[f"GET /api/{path}"] = request("GET", f"/api/{path}").json()
    for path in ("export/answer?year=2000-&format=jsonl", "export/graph?format=jsonl"):
        outputs[f"GET /api/{path}"] = from_lines(request("GET", f"/api/{path}").text)
    return keys(outputs)


def model_outputs(home):
    """Run it in a release's folder, whose `models` and `labels.jsonl` it uses."""
    paper = run_json("correct", "show", "invented-01", "--home", home)
    record = json.dumps({name: paper[name] for name in ("id", "title", "abstract", "year")})
    models, labels = ["--models", "models"], ["--labels", "labels.jsonl"]
    return {
        "extract": run_json("extract", "-", *models, stdin=record),
        "explain": run_json("explain", paper["id"], "--samples", 20, *models, "--home", home),
        "events": run_json("events", paper["abstract"], "--trigger", "improves", "--adapter", "models"),
        "eval detection": run_json("eval", "detection", "--errors", *labels, *models),
        "eval mechanisms": run_json("eval", "mechanisms", "--errors", *labels, *models),
        "eval tasks": run_json("eval", "tasks", "--errors", *labels, *models),
        "eval events": run_json("eval", "events", "models", *labels),
        "ingest": run_json("ingest", "-", *models, "--home", Path(home).with_name("new"), stdin=record),
    }
