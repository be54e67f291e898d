"""Export, import and removal between homes."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from kg.attribution import ANTHOLOGY, SEMANTIC_SCHOLAR
from kg.errors import InputError, StoreError
from kg.records import text_hash
from kg.store.extractions import extracted_by, save_predictions
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kg.store.search import stored_vectors
from kg.store.stats import read_stats
from kgctl.jobs.corrections import list_corrections, reject_mechanism, set_tasks, show_paper, undo_correction
from kgctl.jobs.export import ExportFormat, export, export_text
from kgctl.jobs.home import open_store
from kgctl.jobs.importing import ImportReport, import_graph
from kgctl.jobs.removal import remove_papers
from tests.support import claim, kgctl, prediction

TEXT = "Back-translation improves BLEU by 2 points\u2028and reduces the \x9b\x7f error rate 😀."
BLEU = claim(TEXT, "Back-translation", "BLEU", amount="2 points", trigger="improves")
FIRST = prediction(
    "a",
    TEXT,
    BLEU,
    ("Back-translation", "error rate", "negative"),
    tasks=["Machine Translation", "Question Answering"],
    authors=("Lee, Ann",),
    venues=("acl",),
    doi="10.1000/a",
    citation_key="lee21",
)
SECOND = prediction(
    "b", "Pruning reduces latency.", ("Pruning", "latency", "negative"), source="semantic-scholar"
)
UNREAD = prediction("c", "This abstract awaits the models.").paper


def ingest(home, *predictions, collections=(), unread=()):
    with open_store(home, create=True) as store:
        papers = [*(each.paper for each in predictions), *unread]
        Intake(store).add([Record(paper, "a file", collections=collections) for paper in papers])
        save_predictions(store, predictions, "test-models")


@pytest.fixture
def shared(home, tmp_path):
    ingest(home, FIRST, collections=("thesis",))
    ingest(home, SECOND, unread=[UNREAD])
    reject_mechanism(show_paper("a", home=home).mechanisms[1].id, note="wrong", home=home)
    export(tmp_path / "graph.jsonl", home=home)
    return tmp_path / "graph.jsonl"


@pytest.fixture
def other(tmp_path):
    return tmp_path / "other"


def test_json_lines_keep_the_published_keys(shared):
    first, second, _ = map(json.loads, shared.read_text(encoding="utf-8").splitlines())
    assert list(first)[:7] == ["id", "title", "abstract", "year", "url", "tasks", "mechanisms"]
    assert (first["abstract"], [each["effect"]["text"] for each in first["mechanisms"]]) == (TEXT, ["BLEU"])
    assert "Semantic Scholar" in second["credit"]
    assert not {"\x9b", "\x7f"} & set(shared.read_text(encoding="utf-8"))


def test_an_import_gives_the_same_bytes_in_every_format(home, shared, other):
    assert import_graph(shared, home=other) == ImportReport(papers=3, mechanisms=3, corrections=1, kept_own=0)
    for format in ExportFormat:
        assert export_text(format, home=other) == export_text(format, home=home)
    with open_store(other) as store:
        assert extracted_by(store, FIRST.paper.id) == "test-models"
        row = store.db.execute("SELECT text_hash FROM extractions WHERE paper_id = ?", (FIRST.paper.id,))
        assert row.fetchone()[0] == text_hash(FIRST.paper.title, FIRST.paper.abstract)
        assert read_stats(store).papers_awaiting_extraction == 1


@pytest.mark.parametrize("own_title", [None, "The Anthology's Title"])
def test_a_search_vector_travels_with_the_text_that_it_is_of(home, other, tmp_path, own_title):
    vector = bytes(range(128)) * 3
    ingest(home, replace(FIRST, vector=vector))
    if own_title:
        ingest(other, unread=[replace(FIRST.paper, title=own_title, source=ANTHOLOGY)])
    export(tmp_path / "graph.jsonl", home=home)
    assert import_graph(tmp_path / "graph.jsonl", home=other).mechanisms == 2
    with open_store(other) as store:
        assert [each for *_, each in stored_vectors(store, ["a"])] == [None if own_title else vector]


def test_an_imported_correction_can_be_undone(shared, other):
    import_graph(shared, home=other)
    assert undo_correction(home=other).note == "wrong"
    assert [each.effect.text for each in show_paper("a", home=other).mechanisms] == ["BLEU", "error rate"]


@pytest.mark.parametrize("into_itself", [False, True])
def test_importing_again_changes_nothing(home, shared, other, into_itself):
    target = home if into_itself else other
    import_graph(shared, home=target)
    with open_store(target) as store:
        revision = store.revision
        assert import_graph(shared, home=target).corrections == 0
        assert (store.revision, read_stats(store).papers) == (revision, 3)


def test_an_import_merges_with_what_the_home_holds(shared, other):
    namesake = prediction("b", "Dropout improves recall.", ("Dropout", "recall"), title="Another paper")
    published = replace(
        FIRST.paper, id="P21-1001", acl_id="P21-1001", source="anthology", abstract=f"New. {TEXT}"
    )
    ingest(other, namesake, prediction("x", "Unrelated."), unread=[published])
    set_tasks("P21-1001", ["Dependency Parsing"], home=other)
    assert import_graph(shared, home=other).kept_own == 1
    papers = [json.loads(line) for line in export_text("jsonl", home=other).splitlines()]
    assert (len(papers), papers[0]["abstract"]) == (5, published.abstract)
    assert {each["effect"]["text"] for paper in papers for each in paper["mechanisms"]} == {
        "recall",
        "latency",
    }
    assert sorted(each.kind for each in list_corrections("P21-1001", home=other)) == ["reject", "tasks"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"start": 16, "end": 23', '"start": 15, "end": 22', "offsets of 'latency' point at"),
        ('"negative"', '"down"', "'down' is not a valid Direction"),
        ('"confidence": 0.9', '"confidence": NaN', "between 0 and 1"),
        ('"year": 2021', '"year": 99999999999999999999', "no year"),
        ('"export_version": 1', '"export_version": 2', "newer kgctl"),
        ('"export_version": 1', '"vector": "AQID"', "vector is not 384 bytes"),
        ('"mechanisms"', '"other"', "kgctl ingest"),
        ("Pruning reduces", "\\ud800", "not a whole line"),
        ("}\n", "\n", "not a whole line"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(shared, other, old, new, cause):
    first, second, _ = shared.read_text(encoding="utf-8").splitlines(keepends=True)
    shared.write_text(first * 600 + second.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"line 601 .*{cause}"):
        import_graph(shared, home=other)
    assert export_text("jsonl", home=other) == ""


def test_the_commands_pipe_a_packed_graph_without_torch(home, shared, other, tmp_path):
    packed = [tmp_path / "one.jsonl.gz", tmp_path / "two.jsonl.gz"]
    for path in packed:
        assert "3 papers" in kgctl("export", "-o", path, "--home", home).stderr
    assert packed[0].read_bytes() == packed[1].read_bytes()
    program = "import sys; sys.modules['torch'] = None; from kgctl.cli import main; main()"
    command = [sys.executable, "-c", program, "import", "-", "--home", other]
    subprocess.run(command, input=packed[0].read_bytes(), check=True, capture_output=True)
    assert kgctl("export", "--home", other).stdout == shared.read_text(encoding="utf-8")


def test_a_failed_export_spares_the_file_in_its_place(home, shared, other):
    before = shared.read_bytes()
    with pytest.raises(StoreError, match="no store"):
        export(shared, home=other)
    with pytest.raises(InputError, match="no export format 'pdf'"):
        export(shared, "pdf", home=home)
    with pytest.raises(InputError, match="kgctl store"):
        export(home / "store.sqlite", "csv", home=home)
    with pytest.raises(InputError, match="Can't write"):
        export(other / "absent" / "graph.csv", home=home)
    assert shared.read_bytes() == before


@pytest.mark.usefixtures("shared")
def test_removal_takes_all_that_hangs_on_a_paper(home):
    assert kgctl("remove", "--collection", "thesis", "--dry-run", "--home", home).stdout == "a\n"
    with pytest.raises(InputError, match="no paper 'absent'"):
        remove_papers(["a", "absent"], home=home)
    with open_store(home) as store:
        revision = store.revision
        done = kgctl("remove", "lee21", "--home", home)
        assert "Removed 1 paper, 1 mechanism and 1 correction" in done.stderr
        assert [paper for _, paper in store.changed_since(revision)] == ["a"]
        assert "Back-translation" not in "".join(store.db.iterdump())
        assert read_stats(store).papers == 2


PUBLISHED = replace(FIRST.paper, id="P21-1001", acl_id="P21-1001", source=ANTHOLOGY, citation_key="lee-2021")


def take(home, paper, origin=ANTHOLOGY, withdrawn=None):
    with open_store(home, create=True) as store:
        Intake(store).add([Record(paper, origin, withdrawn)])


def share(paper, home, other):
    take(home, paper)
    export(home / "graph.jsonl", home=home)
    return import_graph(home / "graph.jsonl", home=other)


@pytest.mark.parametrize("abstract", [TEXT, f"Older. {TEXT}"])
def test_an_import_lifts_no_retraction(home, other, abstract):
    take(other, PUBLISHED, withdrawn="retracted")
    assert share(replace(PUBLISHED, abstract=abstract), home, other).kept_own == 1
    assert export_text("jsonl", home=other) == ""


@pytest.mark.parametrize("source", [ANTHOLOGY, SEMANTIC_SCHOLAR])
def test_an_import_leaves_the_anthologys_record(home, other, source):
    take(other, PUBLISHED)
    share(replace(PUBLISHED, abstract=f"Older. {TEXT}", source=source), home, other)
    assert show_paper("P21-1001", home=other).paper == PUBLISHED


def test_an_identical_import_leaves_the_record_to_the_anthology(home, other):
    take(other, PUBLISHED)
    share(PUBLISHED, home, other)
    with open_store(other) as store:
        assert [row["origin"] for row in store.db.execute("SELECT origin FROM records")] == [ANTHOLOGY]


@pytest.mark.parametrize("source", [ANTHOLOGY, SEMANTIC_SCHOLAR])
def test_a_later_ingest_keeps_imported_keys(home, other, source):
    keys = {"citation_key": "mine", "arxiv_id": "2106.01234"}
    share(replace(PUBLISHED, abstract=f"Older. {TEXT}", source=source, **keys), home, other)
    assert export_text("jsonl", home=other) == export_text("jsonl", home=home)
    take(other, PUBLISHED)
    assert show_paper("P21-1001", home=other).paper == replace(PUBLISHED, **keys)


def test_an_imported_paper_takes_its_acl_id_and_the_users_citation_key(home, other):
    take(other, FIRST.paper, "a file")
    share(PUBLISHED, home, other)
    assert show_paper("P21-1001", home=other).paper == replace(PUBLISHED, citation_key="lee21")
