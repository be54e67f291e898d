"""Pages stay readable with many years and families."""

import pytest
from lxml import html

from kg.entities import method_family, method_named, method_names
from tests.serving import serving
from tests.support import fill_store, prediction

MT, QA = "Machine Translation", "Question Answering"
FAMILIES = [name for name in method_names() if method_family(name) == name == method_named(name)][:45]


@pytest.fixture(scope="module")
def decades(tmp_path_factory):
    claims = [(name, "performance", MT) for name in FAMILIES]
    claims += [("Pruning", "BLEU", MT)] * 4 + [("a quibbler", "accuracy", MT)] * 5
    claims += [("a quibbler", "accuracy", QA)] * 20 + [("a quibbler", "latency", QA)]
    papers = [
        prediction(
            f"p{n}", f"So {method} improves {effect}.", (method, effect), tasks=[task], year=1990 + n % 30
        )
        for n, (method, effect, task) in enumerate(claims)
    ]
    harm = prediction("harm", "Pruning reduces BLEU.", ("Pruning", "BLEU", "negative"), tasks=[MT], year=2019)
    with serving(fill_store(tmp_path_factory.mktemp("decades"), harm, *papers)) as client:
        yield client


def read(site, path):
    return html.fromstring(site.get(path).text)


def test_the_overview_gathers_early_years_and_the_api_does_not(decades):
    rows = read(decades, "/overview").xpath("//table[@class='bars years']//tr")
    assert [row[0].text for row in rows] == ["≤2012", *map(str, range(2013, 2020))]
    assert rows[0][2].text_content() == "100% of 61"
    assert len(decades.get("/api/overview").json()["years"]) == 30


def test_bare_performance_is_counted_below_the_top_effects(decades):
    (card,) = read(decades, "/overview").xpath("//section[header/h2='Top effects']")
    assert card.xpath(".//th/a/text()") == ["accuracy", "BLEU", "latency"]
    assert "“performance” in 45 papers." in " ".join(card.text_content().split())


def test_the_examples_pair_each_task_with_its_typical_metric(decades):
    examples = read(decades, "/").xpath("//section[h2='Try']//a")
    assert [each.text for each in examples] == [
        "how to improve BLEU for Machine Translation",
        "how to improve accuracy for Question Answering",
        "how to reduce latency",
    ]
    assert all(read(decades, each.get("href")).find_class("evidence") for each in examples)


def test_a_survey_folds_its_small_families_and_loses_none(decades):
    top, rest = (
        [name.strip() for name in table.xpath("tbody/tr/th/a/text() | tbody/tr/th[not(a)]/text()")]
        for table in read(decades, "/survey").find_class("families")
    )
    assert (len(top), top[-1]) == (26, "Other methods")
    assert sorted(top + rest) == sorted(
        each["name"] for each in decades.get("/api/survey").json()["families"]
    )


def test_a_familys_edges_are_as_thick_as_their_own_papers(decades):
    graph = read(decades, "/graph?metric=BLEU")
    edges = {each[0].text: each[2].get("stroke-width") for each in graph.xpath("//a[@class='edge']")[1:]}
    assert edges == {
        "Pruning and Machine Translation: better in 4 papers": "1.8",
        "Pruning and Machine Translation: worse in 1 paper": "1.2",
    }
    (link,) = graph.xpath("//a[contains(@href, 'outcome=worse')]/@href")
    assert [hit["paper"]["id"] for hit in decades.get(f"/api{link}").json()["hits"]] == ["harm"]
