import csv
import io
import json
import re
from pathlib import Path

import pytest
from lxml import etree

from tests.serving import ASTRAL, serving
from tests.support import fill_store, kgctl, prediction

PAGES = ["/", "/?q=improve+BLEU", "/tasks", "/graph", "/overview", "/overview/map", "/corrections", "/api"]


def papers(site, **search):
    return {hit["paper"]["id"] for hit in site.get("/api/ask", params=search).json()["hits"]}


@pytest.mark.parametrize("group", [[], ["--group"]])
def test_ask_answers_as_the_command_line_does(site, invented_home, group):
    question = "how to improve BLEU for machine translation"
    printed = kgctl("ask", question, *group, "--format", "json", "--home", invented_home)
    served = site.get("/api/ask", params={"q": question, "group": bool(group)}).json()
    assert served == json.loads(printed.stdout)
    assert served["papers"] == 4


def test_slots_filters_and_blank_fields(site):
    assert papers(site, effect="BLEU", year="2020", task="", direction="", min_confidence="") == {"noisy"}
    assert papers(site, effect="BLEU", dataset="flores", venue="acl", has_amount=True) == {"tagged"}
    assert papers(site, effect="latency", direction="negative") == {"astral"}
    assert papers(site, task="'; DROP TABLE papers; --") == set()


def test_spans_count_code_points(site):
    span = site.get("/api/paper?id=astral").json()["mechanisms"][0]["operation"]
    assert ASTRAL[span["start"] : span["end"]] == "Layer pruning"


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/ask?effect=BLEU&limit=0", 400, "limit"),
        ("/ask?direction=up", 400, "direction"),
        ("/ask?effect=BLEU&year=soon", 400, "soon"),
        ("/ask?effect=BLEU&min_confidence=nan", 400, "min_confidence"),
        ("/ask?q=" + "x" * 1001, 400, "1000"),
        ("/complete?slot=colour", 400, "slot"),
        ("/paper?id=absent", 404, "absent"),
        ("/graph", 400, "one centre"),
        ("/graph?task=Machine+Translaton+X", 400, "Machine Translation"),
        ("/graph?metric=charm", 400, "charm"),
        ("/export/graph?format=doc", 400, "format"),
        ("/nowhere", 404, "nothing at this address"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_names_its_cause(site, path, status, words):
    reply = site.get("/api" + path)
    assert (reply.status_code, set(reply.json())) == (status, {"error", "fix"})
    assert words in reply.text


def test_every_route_is_in_openapi_and_the_manual(site):
    manual = (Path(__file__).parents[3] / "docs" / "web.md").read_text(encoding="utf-8")
    paths = site.get("/openapi.json").json()["paths"]
    described = {(method.upper(), re.sub("{.*}", "ID", path)) for path in paths for method in paths[path]}
    assert described == set(re.findall(r"`(GET|POST|PATCH|DELETE) (/api/[\w/]+)", manual))
    assert all(path in site.get("/api").text for path in paths)


def test_an_answer_exports_in_every_format(site):
    def export(name):
        reply = site.get("/api/export/answer", params={"effect": "BLEU", "format": name})
        assert reply.headers["Content-Disposition"].startswith("attachment")
        return reply.content.decode("utf-8-sig")

    rows = list(csv.reader(io.StringIO(export("csv"))))
    assert len(rows) == 5
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert len([json.loads(line) for line in export("jsonl").splitlines()]) == 4
    assert "label smoothing" in export("markdown")
    assert etree.fromstring(export("graphml").encode()).tag.endswith("graphml")
    cited = set(re.findall(r"\\cite\{(.*?)\}", export("latex")))
    assert len(cited) == 4
    assert cited == set(re.findall(r"^@\w+\{(.*?),", export("bibtex"), re.MULTILINE))


def test_the_graph_exports_as_on_the_command_line(site, invented_home):
    printed = kgctl("export", "--format", "jsonl", "--home", invented_home).stdout
    assert site.get("/api/export/graph?format=jsonl").content.decode() == printed


def test_a_correction_reaches_answers_and_counts_and_can_be_undone(own_site):
    before = own_site.get("/api/stats").json()["mechanisms"]
    mechanism = own_site.get("/api/paper?id=noisy").json()["mechanisms"][0]["id"]
    made = own_site.post(f"/api/mechanisms/{mechanism}/reject", json={"note": "misread"}).json()
    assert "noisy" not in papers(own_site, effect="BLEU")
    assert own_site.get("/api/stats").json()["mechanisms"] == before - 1
    assert own_site.get("/api/corrections?paper=noisy").json() == [made]
    own_site.delete(f"/api/corrections/{made['id']}")
    assert "noisy" in papers(own_site, effect="BLEU")


@pytest.mark.parametrize(
    "operation",
    [
        "not there",
        "\ud800",
        {"text": "gazetteer", "start": 0, "end": 9},
        {"text": "a", "start": 5, "end": 2},
        7,
    ],
    ids=ascii,
)
def test_words_that_are_not_in_the_abstract_are_refused(site, operation):
    new = {"operation": operation, "effect": "F1", "direction": "positive"}
    reply = site.post("/api/paper/mechanisms?id=names", json=new)
    assert reply.status_code == 400
    assert "operation" in reply.json()["error"]
    assert site.get("/api/corrections").json() == []


def test_an_empty_home_stays_untouched_and_later_papers_appear(home):
    with serving(home) as client:
        assert {path: client.get(path).status_code for path in PAGES} == dict.fromkeys(PAGES, 200)
        assert "Ingest a year of the ACL Anthology" in client.get("/").text
        assert [path for path in PAGES if "kgctl ingest" in client.get(path).text] == []
        assert not home.exists()
        fill_store(home, prediction("late", "Mixup improves F1.", ("Mixup", "F1")))
        assert papers(client, effect="F1") == {"late"}
        assert {path: client.get(path).status_code for path in PAGES} == dict.fromkeys(PAGES, 200)


def test_semantic_scholar_is_credited_only_where_its_papers_show(site):
    shown = [
        "/?effect=BLEU",
        "/paper?id=10.1/a+b%3Fc%23d",
        "/graph?task=MT&expand=BLEU",
        "/overview",
        "/report",
    ]
    assert all("Semantic Scholar" in site.get(path).text for path in shown)
    assert not any("Semantic Scholar" in site.get(path).text for path in ("/?effect=F1", "/paper?id=names"))
    assert all("Papers With Code" in site.get(path).text for path in shown)


def test_amounts_are_parsed_in_the_api_and_worded_on_the_pages(site):
    mechanism = site.get("/api/paper?id=tagged").json()["mechanisms"][0]
    assert mechanism["parsed_amount"].items() >= {"value": 2.4, "unit": "points", "kind": "change"}.items()
    for page in ("/?effect=BLEU&has_amount=true", "/paper?id=tagged", "/graph?metric=BLEU"):
        assert "<dd>by 2.4 points</dd>" in site.get(page).text
    assert "· by 2.4 points" in site.get("/?effect=latency").text
    assert "<dd>&lt;i&gt;3&lt;/i&gt;</dd>" in site.get("/paper?id=markup").text


def test_control_characters_are_escaped_in_replies(home):
    title = "Wiping\x1b[2J \x9b and \u202ereversing"
    fill_store(home, prediction("odd", "Mixup improves F1.", ("Mixup", "F1"), title=title))
    with serving(home) as client:
        for path in ("/api/paper?id=odd", "/api/ask?effect=F1", "/api/graph?metric=%C2%9B"):
            assert client.get(path).content.decode().isprintable()
        assert client.get("/api/paper?id=odd").json()["title"] == title
