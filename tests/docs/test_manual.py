"""The manual stays true to the code."""

import re
from pathlib import Path

import pytest

from tests.docs import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = ("kg", "ingest", "extractors", "queries", "kgctl")


def text(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    assert text(reference.PAGE) == reference.page(), "run `make reference`"


def test_the_settings_table_has_every_variable_and_no_other():
    source = "".join(text(path) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    listed = re.findall(r"^\| `(KGCTL_\w+)`", text(ROOT / "docs" / "settings.md"), re.M)
    assert set(listed) == set(re.findall(r"KGCTL_\w*[A-Z]\b", source))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_its_target(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_path_exists(page):
    folders = "|".join((*PACKAGES, "benchmarks", "tests"))
    paths = set(re.findall(rf"`((?:{folders})/[\w./-]*)`", text(page)))
    optional = {"extractors/readings/anthology.npz"}
    assert {path for path in paths - optional if not (ROOT / path).exists()} == set()


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in text(PAGES[0])] == []
