"""What the pages say, read from their HTML."""

import re

import pytest
from lxml import html

from tests.serving import serving
from tests.support import claim, fill_store, prediction

MT = ["Machine Translation"]


@pytest.fixture(scope="module")
def trade_offs(tmp_path_factory):
    def pruning(paper_id, method, rest, *claims):
        abstract = f"{method} reduces latency by 60%{rest}."
        gain = claim(abstract, method, "latency", "negative", amount="60%")
        others = (claim(abstract, method, *each) for each in claims)
        return prediction(paper_id, abstract, gain, *others, tasks=MT, venues=("emnlp",))

    home = fill_store(
        tmp_path_factory.mktemp("trade-offs"),
        pruning("kept", "Structured pruning", " with no loss in BLEU", ("BLEU", "other")),
        pruning("lost", "Magnitude pruning", " but lowers BLEU", ("BLEU", "negative")),
        pruning("silent", "Quantization", ""),
        prediction(
            "study",
            "We study the latency of machine translation. We find that batching halves latency.",
            tasks=MT,
            title="On the Latency of Machine Translation",
        ),
    )
    with serving(home) as client:
        yield client


def read(site, path="/", **parameters):
    return html.fromstring(site.get(path, params=parameters).text)


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def read_as(page):
    """Each condition, with the link that removes it."""
    chips = page.xpath("//*[@aria-label='Read as']/span[a]")
    return {f"{chip[0].text}: {chip[1].text}": chip[2].get("href") for chip in chips}


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        (
            {"q": "cut latency by at least 50% for MT without losing BLEU, without LoRA, at EMNLP 2021"},
            {
                "Effect: latency",
                "Task: Machine Translation",
                "No worse in: BLEU",
                "Venue: emnlp",
                "Year: 2021",
            },
        ),
        (
            {"method": "pruning", "keep": ["BLEU", "F1"], "has_amount": "true", "min_confidence": 0.5},
            {"Method: pruning", "No worse in: F1", "Amount: stated", "Least confidence: 0.5"},
        ),
    ],
    ids=["read", "given"],
)
def test_each_condition_can_be_removed_by_itself(trade_offs, search, expected):
    shown = read_as(read(trade_offs, **search))
    assert shown.keys() >= expected
    for condition, path in shown.items():
        assert read_as(read(trade_offs, path)).keys() == shown.keys() - {condition}


def test_a_dropped_part_leaves_the_api_and_exports_too_but_yields_to_a_field(site):
    search = {"q": "improve F1 for machine translation", "drop": "task"}
    assert [hit["paper"]["id"] for hit in site.get("/api/ask", params=search).json()["hits"]] == ["names"]
    export = read(site, **search).xpath("//a[.='CSV']/@href")[0]
    assert "a gazetteer" in site.get(export).text
    assert site.get("/api/ask", params=search | {"task": "MT"}).json()["hits"] == []


def test_a_gain_stands_beside_its_cost(trade_offs):
    page = read(trade_offs, effect="latency", keep="BLEU")
    verdicts = dict(
        zip(texts(page, "//h3"), texts(page, "//*[contains(@class, 'verdicts')]/*[2]"), strict=True)
    )
    assert verdicts == {
        "Structured pruning": "BLEU: kept",
        "Quantization": "BLEU: not stated",
        "Magnitude pruning": "BLEU: lost",
    }


def test_harms_are_counted_beside_the_other_outcomes(trade_offs):
    page = read(trade_offs, q="does pruning ever hurt?")
    counts = texts(page, "//*[@aria-label='Papers by outcome']/li")
    assert counts == ["better in 2 papers", "preserved in 1 paper", "worse in 1 paper"]


def test_related_papers_are_set_apart_with_their_sentence(trade_offs):
    page = read(trade_offs, q="reduce latency for machine translation")
    assert texts(page, "//*[@aria-labelledby='related']//blockquote") == [
        "We find that batching halves latency."
    ]


def test_preserved_shows_wherever_outcomes_do(trade_offs):
    for path in ("/overview", "/report", "/graph?metric=BLEU"):
        assert read(trade_offs, path).xpath("//rect[@class='preserved']")
    assert read(trade_offs, "/graph?metric=BLEU").xpath("//path[@class='preserved']")


@pytest.mark.parametrize(
    ("question", "start"),
    [("pruning vs quantization", "/compare?a=pruning&b=quantization"), ("what changed in MT", "/survey?q=")],
)
def test_comparisons_and_surveys_lead_to_their_pages(trade_offs, question, start):
    (link,) = read(trade_offs, q=question).xpath("//p[contains(@class, 'notice')]/a/@href")
    assert link.startswith(start)
    assert "pruning" in read(trade_offs, link).text_content().lower()
    assert trade_offs.get(link).status_code == 200


@pytest.mark.parametrize("path", ["/?dataset=FLORES", "/paper?id=tagged", "/graph?metric=BLEU"])
def test_claims_link_to_their_methods_and_datasets(site, path):
    links = set(read(site, path).xpath("//a/@href"))
    assert links >= {"/method?name=Back-Translation", "/dataset?name=FLORES"}


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/?q=", "how to"),
        ("/?effect=latency&venue=emnpl", "Venue emnlp"),
        ("/?effect=latency&method=prunning", "Method Pruning"),
        ("/?effect=latency&year=2023-", "2021"),
        ("/?q=reduce+latency+in+2019", "2021"),
        ("/?effect=latency&limit=many", "Try again without it"),
        ("/graph?metric=latancy+x", "latency"),
        ("/graph?task=zzz", "Machine Translation"),
    ],
)
def test_a_dead_end_has_a_way_on(trade_offs, path, words):
    page = read(trade_offs, path)
    assert page.xpath("//*[@role='alert' or @role='status']")
    way_on = page.xpath("//main//a[contains(., $words)]/@href", words=words)[0]
    assert read(trade_offs, way_on).find_class("evidence")


@pytest.mark.parametrize(
    "path",
    [
        "/?effect=BLEU&limit=0",
        "/?direction=up",
        "/?effect=BLEU&min_confidence=high",
        "/?effect=BLEU&collection=absent",
        "/?effect=BLEU&limit=1",
        "/?task=zzz",
        "/paper",
        "/paper?id=absent",
        "/api/corrections?paper=absent",
        "/api",
    ],
)
def test_pages_cite_no_command_path_or_validator(site, invented_home, path):
    text = site.get(path).text
    assert not re.search(r"`kgctl|\bcurl\b|\s--[a-z]|Input should|Field required", text)
    assert str(invented_home) not in text


@pytest.mark.parametrize(
    ("path", "first"),
    [
        ("/tasks?under=entty+recogniton+zzz", "Named Entity Recognition"),
        ("/graph?task=trnslation", "Machine Translation"),
        ("/graph?metric=latncy", "latency"),
    ],
)
def test_a_misspelt_name_leads_to_the_one_meant(site, path, first):
    offer = read(site, path).xpath("//main//a[@class='chip']")[0]
    assert offer.text == first
    assert site.get(offer.get("href")).status_code == 200


def test_an_unknown_paper_is_missing_from_the_graph(site):
    assert "There is no paper 'absent' in the graph." in read(site, "/paper?id=absent").text_content()
