"""Every count beside a link is the number of papers that the link opens."""

import re
from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from benchmarks.synthetic import synthetic_predictions
from kg.hierarchy import load_hierarchy
from kg.vectors import pack_vector
from tests.serving import serving
from tests.support import fill_store, prediction

MT = "Machine Translation"


def grandchild_only():
    hierarchy = load_hierarchy()
    return next(
        (name, child, grandchild)
        for name in sorted(hierarchy.names)
        for child in hierarchy.children(name)
        for grandchild in hierarchy.children(child)
        if hierarchy.parents(grandchild) == (child,)
    )


@pytest.fixture(scope="module")
def large_site(tmp_path_factory):
    """About 250 papers. Some name their task only in the title, and some have a pronoun for an operation."""
    papers = [
        replace(each, tasks=()) if number % 6 == 0 else each
        for number, each in enumerate(synthetic_predictions(500))
    ]
    papers += [
        prediction(f"vague-{n}", "Our model improves BLEU.", ("Our model", "BLEU"), tasks=[MT])
        for n in range(3)
    ]
    papers.append(prediction("deep", "Mixup improves F1.", ("Mixup", "F1"), tasks=grandchild_only()[-1:]))
    vectors = np.random.default_rng(0).normal(size=(len(papers), 384)).astype(np.float32)
    papers = [replace(each, vector=pack_vector(vector)) for each, vector in zip(papers, vectors, strict=True)]
    with serving(fill_store(tmp_path_factory.mktemp("large"), *papers)) as client:
        yield client


def number(text):
    return int(re.search(r"([\d,]+) papers?\b", text)[1].replace(",", ""))


def read(site, path):
    return html.fromstring(site.get(path).text)


def tree_links(site):
    rows = read(site, "/tasks").find_class("task")
    return {(row[0].get("href"), number(row.find_class("count")[0].text)) for row in rows}


def overview_links(site):
    links = read(site, "/overview").xpath("//td/a") + read(site, "/overview/map").xpath("//a")
    return {(link.get("href"), number(link.get("aria-label") or link.text)) for link in links}


def graph_links(site):
    """On the graph of each of the overview's tasks and metrics."""
    found = set()
    for path in read(site, "/overview").xpath("//th/a/@href"):
        page = read(site, path)
        for panel in page.xpath("//*[@data-panel][.//a[@class='button primary']]"):
            link = panel.xpath(".//a[@class='button primary']")[0]
            on_node = page.xpath("//*[@data-choice=$id]//*[@class='count']", id=panel.get("data-panel"))
            found |= {(link.get("href"), number(each.text)) for each in (link, *on_node)}
    return found


def disagreements(site, links):
    def opened(path):
        heading = read(site, path + "&limit=1").xpath("(//h1 | //h2)[contains(., 'paper')]/text()")
        return number(heading[0]) if heading else 0

    return {path: (count, found) for path, count in links if (found := opened(path)) != count}


@pytest.mark.parametrize(("links_of", "least"), [(tree_links, 80), (overview_links, 40), (graph_links, 150)])
def test_a_count_is_what_its_link_opens(large_site, links_of, least):
    links = links_of(large_site)
    assert len(links) >= least
    assert disagreements(large_site, links) == {}


def test_a_subtask_is_listed_when_its_papers_are_all_further_down(large_site):
    task, child, _ = grandchild_only()
    assert child in large_site.get("/api/graph", params={"task": task}).json()["children"]
