import re
import zipfile
from pathlib import Path

import pytest

from kg.neo4j.kit import favourites
from kg.neo4j.schema import Label, Link
from kgctl.jobs.graph import run_cypher, sync_neo4j
from tests.kg.neo4j.graphs import COMPARISONS, MT, OPEN_QA, PAPERS, PEFT, QA, comparison
from tests.support import fill_store, kgctl

DOCS = (Path(__file__).parents[3] / "docs" / "neo4j.md").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"```cypher\n(.*?)```", DOCS, re.DOTALL)
QUERIES = {path.stem[3:]: path.read_text(encoding="utf-8") for path in favourites()}
OPERATION = "Contrastive distillation"
# The first columns of each row; for a path, the names of its nodes.
ANSWERS = {
    "improve-a-metric": [(OPERATION, "2 points"), ("pruning", None)],
    "draw-a-task": [
        (OPERATION, "BLEU", MT),
        (OPERATION, "latency", MT),
        ("pruning", "accuracy", MT),
        ("pruning", "latency", MT),
    ],
    "uses-of-an-operation": [(MT, 1, 1, 0, 1)],
    "trade-offs": [(OPERATION, "BLEU", "latency")],
    "usual-metrics": [("accuracy", 1), ("latency", 1)],
    "trend-by-year": [(2021, 1, 50.0, [OPERATION])],
    "results-on-a-dataset": [(OPERATION, "BLEU", "positive", "2 points", "a Transformer", "WMT14")],
    "operations-across-tasks": [("pruning", 2, 3)],
    "draw-a-paper": [
        *[(OPERATION,), (MT,), ("Knowledge Distillation",), ("Contrastive Learning",)] * 2,
        *[("BLEU",), ("latency",), ("Transformer",), ("WMT14",)],
    ],
    "draw-subtasks": [(QA, OPEN_QA)],
}
COMPARISON_ANSWERS = {
    "what-beat-a-method": [
        ("LoRA", "F1", None, "BERT and RoBERTa", "SQuAD and GLUE"),
        ("low-rank adaptation", "F1", None, "BERT-base", "SQuAD v2"),
    ],
    "methods-across-tasks": [("LoRA", 2, [f"{MT} (2)", f"{QA} (2)"])],
    "draw-wins-and-losses": [("BERT", "LoRA")] * 2,
    "draw-kinds": [(PEFT, "LoRA"), ("LoRA", "QLoRA")],
}


def names(path):
    return tuple(node["properties"]["name"] for node in path["nodes"] if "name" in node["properties"])


@pytest.mark.parametrize("name", QUERIES)
def test_each_favourite_gives_the_right_answer(graph, home, name):
    sync_neo4j(home=fill_store(home, *(PAPERS if name in ANSWERS else COMPARISONS)))
    answer = (ANSWERS | COMPARISON_ANSWERS)[name]
    result = run_cypher(QUERIES[name])
    assert result.warnings == ()
    if result.columns == ("path",):
        assert sorted(names(path) for [path] in result.rows) == sorted(answer)
    else:
        assert [row[: len(answer[0])] for row in result.rows] == answer


def rows(name, old, new):
    assert old in QUERIES[name]
    return run_cypher(QUERIES[name].replace(old, new)).rows


def test_words_match_where_a_word_starts_or_through_a_linked_method(graph, home):
    papers = [
        comparison("name", "LoRA (rank 4)", "BERT", "GLUE", tasks=[QA, "LoRA"]),
        comparison("alias", "low-rank adaptation", "BERT", "SuperGLUE", tasks=[QA, "Low-Rank Adaptation"]),
        comparison("inside", "exploration", "BERT", "GLUE", tasks=[MT]),
    ]
    sync_neo4j(home=fill_store(home, *papers))
    assert [row[:2] for row in rows("uses-of-an-operation", "distillation", "lora")] == [(QA, 2)]
    assert [row[:2] for row in rows("uses-of-an-operation", "distillation", "LoRA (rank")] == [(QA, 1)]
    assert [row[:3] for row in rows("trend-by-year", "contrastive", "low-rank adaptation")] == [
        (2021, 2, 66.7)
    ]
    query = QUERIES["results-on-a-dataset"].replace("WMT", "glue").replace(" AND m.amount IS NOT NULL", "")
    assert [row[5] for row in run_cypher(query).rows] == ["GLUE", "GLUE"]


def test_an_operations_wordings_count_together_and_acronyms_not_at_all(graph, home):
    operations = [("Pruning", QA), ("pruning method", MT), ("STAR", QA), ("STAR", MT)]
    papers = [
        comparison(f"p{n}", name, "BERT", "GLUE", tasks=[task]) for n, (name, task) in enumerate(operations)
    ]
    sync_neo4j(home=fill_store(home, *papers))
    assert run_cypher(QUERIES["operations-across-tasks"]).rows == (("pruning", 2, 2, [MT, QA]),)


def operators(plan):
    return [plan["operatorType"], *(name for child in plan.get("children", ()) for name in operators(child))]


def test_the_favourites_about_methods_start_from_indexes(graph, home):
    sync_neo4j(home=fill_store(home, *COMPARISONS))
    graph.run("CALL db.awaitIndexes()")
    for name in COMPARISON_ANSWERS:
        steps = " ".join(operators(graph.plan(QUERIES[name])))
        assert "NodeIndexSeek" in steps and "Scan" not in steps, name


def test_the_docs_show_every_favourite_as_shipped():
    assert [query for query in QUERIES.values() if query not in DOCUMENTED] == []


def test_the_other_documented_queries_find_something(graph, home):
    sync_neo4j(home=fill_store(home, *PAPERS))
    others = [query for query in DOCUMENTED if query not in QUERIES.values()]
    others += re.findall(r"""kgctl cypher ['"](.*?)['"] --""", DOCS)
    assert others
    for query in others:
        result = run_cypher(query, {"year": 2021})
        assert result.rows and not result.warnings, query


def test_the_kit_needs_no_server(tmp_path):
    style, queries = map(Path, kgctl("neo4j", "kit", tmp_path / "kit").stdout.splitlines())
    styled = set(re.findall(r"^\w+\.(\w+) \{", style.read_text(), re.MULTILINE))
    assert set(Label) <= styled <= {*Label, *Link.__members__, "KgctlSync", "KgctlRemoved"}
    with zipfile.ZipFile(queries) as archive:
        zipped = [archive.read(name).decode() for name in archive.namelist()]
    assert zipped == list(QUERIES.values())
    assert all(query.startswith("// ") for query in zipped)


def test_a_kit_folder_that_is_a_file(tmp_path):
    (tmp_path / "file").touch()
    result = kgctl("neo4j", "kit", tmp_path / "file")
    assert result.returncode == 1 and "Can't write" in result.stderr
