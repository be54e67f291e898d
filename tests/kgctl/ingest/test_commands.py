import json
from unittest import mock

import pytest

from kg.attribution import SEMANTIC_SCHOLAR_CREDIT
from kgctl.jobs.ingest import sources as jobs
from kgctl.jobs.ingest.pipeline import _update_projections
from tests.ingesting import abstract, contents, paper_xml, revision, volume_xml, write_collection, write_jsonl
from tests.loopback import HASTY, Mirror, SemanticScholar, s2_record
from tests.support import kgctl

pytestmark = pytest.mark.usefixtures("models")
FRENCH = "Nous présentons une méthode qui améliore la traduction automatique des textes anciens."


@pytest.fixture
def folder(tmp_path):
    papers = [
        paper_xml(1),
        paper_xml(2),
        paper_xml(3, ""),
        paper_xml(4, FRENCH),
        paper_xml(5, extra="<retracted/>"),
    ]
    return write_collection(tmp_path / "anthology", "2021.acl", volume_xml("<frontmatter/>", *papers))


@pytest.fixture
def service(monkeypatch):
    with SemanticScholar() as service:
        monkeypatch.setenv("KGCTL_S2_URL", service.url)
        service.by_id = {"ACL:2021.acl-long.3": s2_record(3)}
        yield service


@pytest.fixture
def ingest(home):
    def run(*arguments):
        result = kgctl("ingest", *arguments, "--home", home, "--format", "json")
        assert result.returncode == 0, result.stderr
        summary = json.loads(result.stdout)
        fates = sum(summary[fate] for fate in ("added", "updated", "unchanged", "merged"))
        assert summary["records"] == fates + sum(summary["skipped"].values())
        return summary | {"stderr": result.stderr}

    return run


def test_the_summary_accounts_for_every_record(folder, home):
    assert kgctl("ingest", "--year", 2021, "--anthology", folder, "--home", home).stdout.splitlines() == [
        "Read 6 records:",
        "  2 stored as new papers",
        "  1 skipped: front or back matter",
        "  1 skipped: no abstract",
        "  1 skipped: not in English",
        "  1 skipped: retracted",
        "Extracted 2 mechanisms from 2 papers.",
    ]


def test_a_second_run_changes_nothing_until_the_models_do(ingest, folder, home, models):
    ingest("--year", 2021, "--anthology", folder)
    before = revision(home)
    summary = ingest("--year", "2020-2021", "--anthology", folder)
    assert (summary["unchanged"], summary["extracted"], revision(home), len(models.chunks)) == (
        2,
        0,
        before,
        1,
    )
    models.version = "newer"
    assert ingest("--venue", "acl", "--limit", 1, "--anthology", folder)["extracted"] == 1


def test_a_changed_abstract_is_read_again_and_a_retracted_paper_leaves(ingest, folder, home):
    ingest("--year", 2021, "--anthology", folder)
    write_collection(
        folder, "2021.acl", volume_xml(paper_xml(1, abstract("tuning")), paper_xml(2, extra="<retracted/>"))
    )
    summary = ingest("--year", 2021, "--anthology", folder)
    assert (summary["updated"], summary["removed"], summary["extracted"]) == (1, 1, 1)
    assert [each.mechanisms[0].operation.text for each in contents(home).values()] == ["tuning"]


def test_a_folder_is_filled_in_only_on_request(ingest, folder, service, home):
    assert ingest("--year", 2021, "--anthology", folder)["attribution"] is None
    assert not service.requests
    summary = ingest("--year", 2021, "--anthology", folder, "--fill-abstracts")
    assert (summary["added"], summary["attribution"]) == (1, SEMANTIC_SCHOLAR_CREDIT)
    before = revision(home)
    ingest("--year", 2021, "--anthology", folder)
    assert (revision(home), contents(home)["2021.acl-long.3"].paper.source) == (before, "semantic-scholar")


def test_a_download_is_filled_in_once(ingest, folder, service):
    with Mirror(folder) as mirror:
        arguments = ("--year", 2021, "--anthology", f"{mirror.url}/xml")
        assert ingest(*arguments, "--no-fill-abstracts")["added"] == 2
        assert ingest(*arguments)["added"] == 1
        assert ingest(*arguments)["unchanged"] == 3
    assert len(service.requests) == 1


def test_an_unreachable_semantic_scholar_costs_a_warning(ingest, folder, monkeypatch):
    monkeypatch.setattr(jobs, "BRIEF", HASTY)
    summary = ingest("--year", 2021, "--anthology", folder, "--fill-abstracts")
    assert summary["added"] == 2
    assert "warning: Semantic Scholar" in summary["stderr"]


def test_a_search_and_a_list_of_ids(ingest, service, home, tmp_path):
    service.matches = [s2_record(1), s2_record(3)]
    result = kgctl("ingest", "--s2", "pruning", "--year", 2021, "--limit", 2, "--home", home)
    assert SEMANTIC_SCHOLAR_CREDIT in result.stdout
    (tmp_path / "ids").write_text("# mine\r\n2021.acl-long.3\r\n\r\n", "utf-16")
    summary = ingest("--s2-ids", tmp_path / "ids", "--s2-id", "10.1/unknown")
    assert summary["skipped"] == {"unknown to Semantic Scholar": 1}
    assert set(contents(home)) == {"CorpusId:1", "2021.acl-long.3"}


def test_a_broken_line_is_reported_and_the_rest_load(ingest, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", {"abstract": abstract("a")}, {"abstract": abstract("b")})
    path.write_text(path.read_text().replace("\n", '\n{"abstract": oops}\n', 1))
    summary = ingest(path)
    assert (summary["records"], summary["added"]) == (3, 2)
    assert "line 2" in summary["stderr"]


def test_an_unreadable_file_fails_the_command_but_not_the_other_files(home, tmp_path):
    (tmp_path / "bad.xml").write_text('<?xml version="1.0"?><collection id="P18"><volume')
    good = write_jsonl(tmp_path / "good.jsonl", {"id": "a", "abstract": abstract()})
    result = kgctl("ingest", tmp_path / "bad.xml", good, "--home", home)
    assert result.returncode == 1
    assert "bad.xml" in result.stderr
    assert contents(home)["a"].mechanisms


def test_failing_projections_do_not_lose_the_ingest(ingest, folder, home):
    with (
        mock.patch("kgctl.jobs.ingest.pipeline._update_projections", _update_projections),
        mock.patch("kgctl.jobs.ask.update_index", side_effect=MemoryError("index trouble")),
        mock.patch("kgctl.jobs.graph.sync_if_configured", side_effect=OSError("graph trouble")),
    ):
        warnings = ingest("--year", 2021, "--anthology", folder)["stderr"]
        assert "graph" not in ingest("--year", 2021, "--anthology", folder, "--no-sync")["stderr"]
    assert "index trouble" in warnings
    assert "graph trouble" in warnings
    assert len(contents(home)) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Nothing to ingest"),
        (["--year", "last"], "not a year"),
        (["--year", "2021-2019"], "not a year"),
        (["--all", "--year", "2021"], "--all can't be combined"),
        (["--all", "--s2", "q"], "--all doesn't apply"),
        (["-", "--no-models", "--recompute"], "--no-models forbids"),
        (["--venue", ""], "name is empty"),
        (["--year", "2021", "--anthology", "absent"], "not a folder"),
        (["absent.bib"], "absent.bib does not exist"),
        (["-", "--year", "2021"], "--year doesn't apply to files"),
        (["-", "--collection", " "], "can't name a collection"),
        (["--s2", " "], "query is empty"),
        (["--s2", "q", "--s2-id", "1"], "can't be combined"),
    ],
)
def test_bad_arguments_are_named_before_anything_is_written(home, arguments, message):
    result = kgctl("ingest", *arguments, "--home", home)
    assert (result.returncode, result.stdout, home.exists()) == (1, "", False)
    assert message in result.stderr


def test_extract_prints_each_abstract_in_order_under_its_own_id_and_stores_nothing(home, tmp_path):
    texts = [("z", abstract("a")), ("none", ""), ("fr", FRENCH), ("z", abstract("a"))]
    texts += [(str(number), abstract()) for number in range(200, 0, -1)]
    path = write_jsonl(tmp_path / "in.jsonl", *({"id": key, "abstract": text} for key, text in texts))
    result = kgctl("extract", path, "--format", "jsonl", "--home", home)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["id"], line["abstract"]) for line in lines] == [each for each in texts if each[1]]
    assert [len(line["mechanisms"]) for line in lines[:3]] == [1, 0, 1]
    assert "not in English" in result.stderr
    assert not home.exists()
    assert json.loads(kgctl("extract", path, "--format", "json").stdout) == lines
    assert kgctl("extract", path, "-o", tmp_path / "out.jsonl").stdout == ""
    assert (tmp_path / "out.jsonl").read_text("utf-8") == result.stdout


def test_a_failed_extract_leaves_its_output_as_it_was(tmp_path):
    good = write_jsonl(tmp_path / "good.jsonl", {"abstract": abstract()})
    (tmp_path / "bad.xml").write_text('<?xml version="1.0"?><collection id="P18"><volume')
    (output := tmp_path / "out.jsonl").write_text("earlier")
    assert kgctl("extract", good, tmp_path / "bad.xml", "-o", output).returncode == 1
    assert output.read_text() == "earlier"
