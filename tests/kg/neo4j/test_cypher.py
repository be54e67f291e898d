import csv
import io
import json
import subprocess

import pytest

from kgctl.jobs.graph import run_cypher
from tests.support import KGCTL, kgctl

pytestmark = pytest.mark.usefixtures("graph")


def rows(*arguments):
    result = kgctl("cypher", *arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_parameters_are_json_or_text():
    values = ["n=2021", "list=[1, 2]", "text=it's a=b", 'id="2104.00010"', "word=NaN", "timeout=1"]
    query = "RETURN $n AS n, $list AS list, $text AS text, $id AS id, $word AS word, $timeout AS timeout"
    assert rows(query, *(f"--param={value}" for value in values)) == [
        {"n": 2021, "list": [1, 2], "text": "it's a=b", "id": "2104.00010", "word": "NaN", "timeout": 1}
    ]


def test_every_kind_of_value_becomes_json(graph):
    graph.run("CREATE (:A {day: date('2021-08-01'), raw: $raw})-[:TO {weight: 1}]->(:B)", raw=b"\x01")
    [row] = rows(
        "MATCH path = (a:A)-[r]->() RETURN a, r, path, 0.0 / 0.0 AS nan, {took: [duration('PT2H')]} AS map,"
        " point({x: 1, y: 2}) AS point, null AS nothing"
    )
    a = {"labels": ["A"], "properties": {"day": "2021-08-01", "raw": "01"}}
    r = {"type": "TO", "properties": {"weight": 1}}
    assert row == {
        "a": a,
        "r": r,
        "path": {"nodes": [a, {"labels": ["B"], "properties": {}}], "relationships": [r]},
        "nan": "nan",
        "map": {"took": ["PT2H"]},
        "point": {"srid": 7203, "coordinates": [1, 2]},
        "nothing": None,
    }


def test_no_rows_is_an_empty_list():
    assert rows("UNWIND [] AS n RETURN n") == []


def test_a_table_shows_markup_and_control_characters_as_text():
    table = kgctl("cypher", "RETURN $text AS `[b]`", "--param", "text=[red]a\x1b[2J").stdout
    assert "[b]" in table and "[red]a\ufffd[2J" in table


def test_csv_keeps_numbers_and_disarms_formulas():
    query = "RETURN -1 AS number, '=1+1' AS formula, 'a,\"b\"\\nc' AS text, [1] AS list, null AS nothing"
    assert list(csv.reader(io.StringIO(kgctl("cypher", query, "--format", "csv").stdout))) == [
        ["number", "formula", "text", "list", "nothing"],
        ["-1", "'=1+1", 'a,"b" c', "[1]", ""],
    ]


def test_the_query_can_come_from_stdin():
    result = subprocess.run(
        [*KGCTL, "cypher", "-", "--format", "json"],
        input="// Name\nRETURN 'ü' AS a;\n".encode(),
        capture_output=True,
    )
    assert (json.loads(result.stdout), result.stderr) == ([{"a": "ü"}], b"")


def test_the_row_cap_stops_an_endless_result_and_says_so():
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN b"
    result = kgctl("cypher", endless, "--limit", "2", "--format", "json")
    assert json.loads(result.stdout) == [{"b": 1}, {"b": 2}]
    assert "first 2 rows" in result.stderr
    assert not run_cypher("UNWIND [1, 2] AS n RETURN n", limit=2).truncated
    assert len(rows("UNWIND range(1, 1500) AS n RETURN n", "--limit", "0")) == 1500


def test_the_timeout_stops_a_slow_query():
    slow = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"
    result = kgctl("cypher", slow, "--timeout", "0.2")
    assert result.returncode == 1 and "more than 0.2 s" in result.stderr


def test_a_misspelt_label_is_a_warning():
    result = kgctl("cypher", "MATCH (n:Papre) RETURN n")
    assert result.returncode == 0 and "Papre" in result.stderr


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Note)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) SET n.seen = true RETURN n",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX notes FOR (n:Note) ON (n.text)",
        "CREATE USER guest SET PASSWORD 'long enough'",
    ],
)
def test_writes_are_refused(graph, query):
    graph.run("CREATE (:Note)")
    before = graph.dump()
    result = kgctl("cypher", query)
    assert result.returncode == 1 and "read-only" in result.stderr
    assert graph.dump() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["MATCH (n RETURN n"], "Invalid input"),
        (["RETURN 1 / 0"], "by zero"),
        (["RETURN $year"], "--param"),
        (["RETURN 1", "--param", "year"], "NAME=VALUE"),
        (["RETURN $n", "--param", f"n={10**30}"], "can't be sent"),
        (["RETURN '\udcff'"], "can't be sent"),
        (["RETURN 1", "--timeout", "0"], "timeout"),
        ([" "], "empty"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = kgctl("cypher", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
