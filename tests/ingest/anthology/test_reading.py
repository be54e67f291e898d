import pytest

from ingest.anthology import open_archive, papers_by_id, read_anthology
from ingest.anthology.remote import Remote
from kg.errors import InputError, SourceError
from tests.ingesting import Warnings, abstract, paper_xml, volume_xml, write_collection
from tests.loopback import HASTY, Mirror, Response, closed_port


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KGCTL_CACHE", str(tmp_path / "cache"))
    folder, one = tmp_path / "files", paper_xml(1)
    write_collection(folder, "2021.acl", volume_xml(one, venues=("acl", "ijcnlp")))
    write_collection(folder, "2021.mtsummit", volume_xml(one, name="lo", venues=("loresmt",)))
    write_collection(folder, "2020.acl", volume_xml(one, year=2020))
    write_collection(folder, "2018.acl")
    write_collection(folder, "P18", volume_xml(one, name="1", year=2018))
    write_collection(
        folder, "W05", volume_xml(one, name="1", year=2005), volume_xml(one, name="17", year=2006)
    )
    return folder


@pytest.fixture
def mirror(folder):
    with Mirror(folder) as mirror:
        yield mirror


def remote(mirror, index=None, **options):
    return Remote(f"{mirror.url}/xml", index and mirror.url + index, patience=HASTY, **options)


def ids(archive, years=(), venues=()):
    return [paper.id for paper in read_anthology(archive, years, venues)]


@pytest.mark.parametrize(
    ("years", "venues", "expected", "files"),
    [
        ([2021], [], ["2021.acl-long.1", "2021.mtsummit-lo.1"], "2021.acl 2021.mtsummit"),
        ([2021], ["ACL"], ["2021.acl-long.1"], "2021.acl"),
        ([2021], ["loresmt"], ["2021.mtsummit-lo.1"], "2021.loresmt 2021.acl 2021.mtsummit"),
        (range(2018, 2021), [], ["2020.acl-long.1", "P18-1001"], "2018.acl 2020.acl P18"),
        ([2018], ["acl"], ["P18-1001"], "2018.acl P18"),
        ([2005], [], ["W05-0101"], "W05"),
        ([2006], [], ["W05-1701"], "W05"),
    ],
)
def test_volumes_are_chosen_by_their_own_year_and_venue_from_few_files(
    mirror, years, venues, expected, files
):
    assert ids(open_archive(mirror.folder), years, venues) == expected
    assert ids(open_archive(f"{mirror.url}/xml/"), years, venues) == expected
    assert mirror.downloads() == [f"{name}.xml" for name in files.split()]


def test_a_venue_alone_means_all_of_its_years(mirror):
    assert ids(remote(mirror), venues=["ijcnlp"]) == ["2021.acl-long.1"]
    assert len(ids(remote(mirror), venues=["acl"])) == 5


def test_a_git_tree_tells_which_files_changed(mirror):
    ids(remote(mirror, "/tree"), [2021])
    write_collection(mirror.folder, "2021.acl", volume_xml(paper_xml(2)))
    mirror.requests.clear()
    assert ids(remote(mirror, "/tree"), [2021]) == ["2021.acl-long.2", "2021.mtsummit-lo.1"]
    assert mirror.downloads() == ["2021.acl.xml"]


def test_a_mirror_is_asked_whether_each_file_changed(mirror):
    ids(remote(mirror), [2021])
    write_collection(mirror.folder, "2021.acl", volume_xml(paper_xml(2)))
    assert ids(remote(mirror), [2021]) == ["2021.acl-long.2", "2021.mtsummit-lo.1"]
    assert all("If-None-Match" in request.headers for request in mirror.requests[-2:])


def test_the_cache_stands_in_for_a_mirror_that_is_down(mirror):
    before = ids(remote(mirror), [2021])
    mirror.requests.clear()
    mirror.script, progress = [Response(status=503)] * 99, Warnings()
    assert ids(remote(mirror, progress=progress), [2021]) == before
    assert len(progress.messages) == 1
    assert not mirror.downloads()
    with pytest.raises(SourceError, match="503"):
        ids(remote(mirror), [2020])


def test_a_file_that_came_broken_is_not_kept(mirror):
    mirror.script = [None, Response(b"<collection", headers={"ETag": "x"})]
    with pytest.raises(InputError, match=r"2020\.acl\.xml is not well-formed"):
        ids(remote(mirror), [2020])
    assert ids(remote(mirror), [2020]) == ["2020.acl-long.1"]
    assert "If-None-Match" not in mirror.requests[-1].headers


def test_a_broken_file_does_not_hold_back_the_others(folder):
    (folder / "2021.acl.xml").write_text("<collection")
    entries = read_anthology(open_archive(folder), [2021])
    assert next(entries).id == "2021.mtsummit-lo.1"
    with pytest.raises(InputError, match=r"2021\.acl\.xml"):
        next(entries)


def test_another_years_broken_file_does_not_matter(folder):
    (folder / "2020.acl.xml").write_text("<collection")
    assert len(ids(open_archive(folder), [2021])) == 2


def test_a_folder_is_searched_for_stray_volumes(folder):
    write_collection(folder, "2020.late", volume_xml(paper_xml(1), year=2021))
    assert "2020.late-long.1" in ids(open_archive(folder), [2021])


@pytest.mark.parametrize(
    ("years", "venues", "message"),
    [([1999], [], "no papers in 1999.*2005 to 2021"), ([2021], ["alc"], "no venue 'alc' in 2021.*acl")],
)
def test_a_choice_that_matches_nothing_says_why(folder, years, venues, message):
    with pytest.raises(InputError, match=message):
        ids(open_archive(folder), years, venues)


def test_a_place_that_is_no_anthology_is_named(tmp_path, mirror):
    with pytest.raises(InputError, match="holds no Anthology files"):
        open_archive(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        open_archive(tmp_path / "absent")
    with pytest.raises(SourceError, match="must list its files"):
        ids(open_archive(f"{mirror.url}/elsewhere"), [2021])
    with closed_port() as address, pytest.raises(SourceError, match="can't be reached"):
        ids(Remote(address, patience=HASTY), [2021])


def test_papers_by_id_reads_only_their_files(mirror, monkeypatch):
    monkeypatch.setenv("KGCTL_ANTHOLOGY", f"{mirror.url}/xml")
    papers = list(papers_by_id(["W05-1701", "P18-1001", "P18-1999", "Q99-1001", "../odd"]))
    assert [(paper.id, paper.abstract) for paper in papers] == [
        ("P18-1001", abstract("method1")),
        ("W05-1701", abstract("method1")),
    ]
    assert mirror.downloads() == ["P18.xml", "Q99.xml", "W05.xml"]
