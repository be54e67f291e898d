import html
import json
import re

import pytest

from tests.serving import serving
from tests.support import kgctl
from tests.surveying import fill_surveyed

PAGES = [
    "/survey?q=latency",
    "/compare?a=LoRA&b=QLoRA&task=Question+Answering",
    "/compare?a=Zephyr&b=Boreas",
    "/method?name=lora",
    "/dataset?name=squad",
    "/method",
]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return fill_surveyed(tmp_path_factory.mktemp("surveyed"))


@pytest.fixture(scope="module")
def surveyed(graph):
    with serving(graph) as client:
        yield client


@pytest.mark.parametrize("path", PAGES)
def test_every_count_is_what_its_link_opens(surveyed, path):
    counts = set(re.findall(r'href="(/evidence[^"]*)" data-count="(\d+)"', surveyed.get(path).text))
    assert len(counts) > 6
    for link, count in counts:
        assert surveyed.get(f"/api{html.unescape(link)}").json()["papers"] == int(count), link


def test_the_lists_count_as_each_page_does(surveyed):
    datasets = surveyed.get("/api/datasets").json()
    assert datasets == [{"name": "SQuAD", "papers": 4}, {"name": "TriviaQA", "papers": 1}]
    assert surveyed.get("/api/dataset?name=SQuAD+2.0").json()["papers"] == 4
    lora = surveyed.get("/api/method?name=LoRA").json()
    assert (lora["papers"], lora["as_baseline"]["papers"]) == (3, 2)
    assert lora["kinds"] == [{"name": "QLoRA", "papers": 1, "as_baseline": 0, "kinds": []}]


def test_the_pages_of_evidence_hold_each_paper_once(surveyed):
    path = "/evidence?q=latency&by=family&name=Knowledge+Distillation"
    pages = [surveyed.get(f"/api{path}&page={page}").json()["hits"] for page in (1, 2, 3)]
    family = surveyed.get("/api/survey?q=latency").json()["families"][0]
    assert [hit["paper"]["id"] for page in pages for hit in page] == family["paper_ids"]
    assert "Page 1 of 2" in surveyed.get(path).text
    assert "We measure the latency" in surveyed.get("/evidence?q=latency&without_claim=true").text


def test_the_routes_return_what_the_commands_print(surveyed, graph):
    for path, words in [
        ("survey?q=latency&year=2021", ["survey", "latency", "--year", "2021"]),
        ("compare?a=LoRA&b=QLoRA", ["compare", "LoRA", "QLoRA"]),
    ]:
        printed = kgctl(*words, "--format", "json", "--home", graph).stdout
        assert surveyed.get(f"/api/{path}").json() == json.loads(printed)
    latex = kgctl("survey", "latency", "--format", "latex", "--home", graph).stdout
    assert surveyed.get("/api/export/survey?q=latency&format=latex").text == latex
    brief = kgctl("survey", "latency", "--format", "latex", "--brief", "--home", graph).stdout
    assert surveyed.get("/api/export/survey?q=latency&format=latex&brief=true").text == brief != latex


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/survey?q=latency&year=soon", 400, "read the year"),
        ("/compare?a=LoRA&b=lora", 400, "Both sides are LoRA"),
        ("/method?name=Prunning", 404, "Did you mean: Pruning"),
        ("/dataset?name=SQuAT", 404, "Did you mean: SQuAD"),
        ("/evidence?by=task", 400, "needs both"),
        ("/evidence?years=x", 400, "read the year"),
    ],
)
def test_bad_input_is_explained(surveyed, path, status, words):
    for reply in (surveyed.get(path), surveyed.get(f"/api{path}")):
        assert (reply.status_code, words in reply.text) == (status, True)


def test_an_empty_home_has_every_page(home):
    with serving(home) as client:
        paths = ["/survey", "/compare", "/dataset", "/evidence", "/compare?a=LoRA", *PAGES]
        assert [client.get(path).status_code for path in paths] == [200] * len(paths)


def test_the_report_draws_trends_without_links(surveyed):
    report = surveyed.get("/report").text
    assert "2020: 12 papers, 92% of the 13 held" in report
    assert "/evidence" not in report


def test_a_reader_goes_from_a_topic_to_a_years_papers(surveyed, page):
    page.goto(f"{surveyed.url}/survey")
    page.get_by_label("Topic").fill("latency")
    page.get_by_role("button", name="Survey").click()
    page.wait_for_url("**/survey?q=latency")
    assert page.locator(".quotes b").count() == 0  # a paper's markup stays text
    page.locator(".multiples figure").first.locator("a").first.locator("rect").click()
    page.wait_for_url("**/evidence?*")
    assert page.locator("h1").inner_text() == "12 papers"
    assert page.locator("li.claim").count() == 12


@pytest.mark.parametrize(
    ("path", "offer"),
    [
        ("/compare?a=LoRA&b=QLoRA&venue=acll", r"/compare\?.*venue=acl\b"),
        ("/survey?q=latency&venue=acll", r"/survey\?.*venue=acl\b"),
        ("/evidence?uses=LoRA&venue=acll", r"/evidence\?.*venue=acl\b"),
        ("/compare?a=lorra&b=QLoRA", r"/compare\?.*a=LoRA"),
        ("/method?name=lorra", r"/method\?name=LoRA"),
        ("/dataset?name=squod", r"/dataset\?name=SQuAD"),
        ("/survey?q=zzqq", r"/survey\?q=Machine"),
    ],
)
def test_a_dead_end_links_to_near_spellings(surveyed, path, offer):
    page = html.unescape(surveyed.get(path).text)
    assert any(re.match(offer, link) for link in re.findall(r'href="([^"]*)"', page))
    assert ("No paper has the venue “acll”." in page) == ("venue" in path)
