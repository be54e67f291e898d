"""The whole Anthology: tar archives, GitHub's limits, and fetching few files for a venue."""

import io
import tarfile

import pytest

from ingest.anthology import locating, open_archive, packed, read_anthology, remote
from ingest.anthology.names import known_venues
from ingest.anthology.remote import Remote
from kg.errors import InputError, SourceError
from tests.ingesting import Warnings, paper_xml, volume_xml, write_collection
from tests.loopback import HASTY, Mirror, Response

IDS = [f"{year}.acl-long.1" for year in range(2020, 2024)]
LIMITED = Response({"message": "API rate limit exceeded"}, 403)


def tarball(files, *odd_members, compression="gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
        for member in odd_members:
            tar.addfile(member)
    return content.getvalue()


def files_of(folder, prefix="acl-anthology-master/data/xml/"):
    return {prefix + path.name: path.read_bytes() for path in sorted(folder.iterdir())}


class GitHub(Mirror):
    def respond(self, request):
        if request.path == "/all.tar.gz":
            return Response(tarball(files_of(self.folder)))
        return super().respond(request)

    def paths(self):
        asked, self.requests = [request.path for request in self.requests], []
        return asked


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KGCTL_CACHE", str(tmp_path / "cache"))
    for year in range(2020, 2024):
        write_collection(tmp_path / "files", f"{year}.acl", volume_xml(paper_xml(1), year=year))
    return tmp_path / "files"


@pytest.fixture
def github(folder, monkeypatch):
    with GitHub(folder) as server:
        for name, path in {"FILES": "/xml", "TREE": "/tree", "TARBALL": "/all.tar.gz"}.items():
            monkeypatch.setattr(locating, f"_GITHUB_{name}", server.url + path)
        monkeypatch.delenv("KGCTL_ANTHOLOGY")
        monkeypatch.setattr(remote, "_MOST_SINGLE_FILES", 2)
        yield server


def ids(archive, years=(), venues=()):
    return [paper.id for paper in read_anthology(archive, years, venues)]


def test_everything_comes_in_one_archive_and_later_only_what_is_new(github):
    assert ids(open_archive()) == IDS
    assert github.paths() == ["/tree", "/all.tar.gz"]
    write_collection(github.folder, "2024.acl", volume_xml(paper_xml(1), year=2024))
    assert ids(open_archive()) == [*IDS, "2024.acl-long.1"]
    assert github.paths() == ["/tree", "/xml/2024.acl.xml"]


def test_the_archive_stands_in_for_a_list_that_is_rate_limited(github):
    github.script, progress = [LIMITED], Warnings()
    assert ids(open_archive(progress=progress)) == IDS
    assert github.paths() == ["/tree", "/all.tar.gz"]
    assert "rate limit" in progress.messages[0]


@pytest.mark.parametrize("script", [[LIMITED], [None, LIMITED]])
def test_a_rate_limit_is_named_with_its_remedy(github, script):
    github.script = script
    with pytest.raises(SourceError, match=r"rate limit is reached.*later, or set KGCTL_ANTHOLOGY_TOKEN"):
        ids(Remote(f"{github.url}/xml", patience=HASTY))


def test_the_token_is_sent_and_never_shown(github, monkeypatch):
    monkeypatch.setenv("KGCTL_ANTHOLOGY_TOKEN", "sesame")
    github.script = [None, Response({"message": "Bad credentials: sesame"}, 401)]
    with pytest.raises(SourceError, match="Correct KGCTL_ANTHOLOGY_TOKEN") as failure:
        ids(open_archive())
    assert [request.headers["Authorization"] for request in github.requests] == ["Bearer sesame"] * 2
    assert "sesame" not in str(failure.value)
    monkeypatch.setenv("KGCTL_ANTHOLOGY_TOKEN", "ses\name")
    with pytest.raises(InputError, match="TOKEN holds"):
        open_archive()


def test_an_expired_token_is_named_though_earlier_files_stand_in(github, monkeypatch):
    ids(open_archive())
    monkeypatch.setenv("KGCTL_ANTHOLOGY_TOKEN", "expired")
    github.script, progress = [Response({"message": "Bad credentials"}, 401)], Warnings()
    assert ids(open_archive(progress=progress)) == IDS
    assert progress.messages[0].endswith("Correct KGCTL_ANTHOLOGY_TOKEN, or unset it.")


def test_earlier_files_stand_in_for_a_refused_archive(github):
    github.script = [None, LIMITED]
    with pytest.raises(SourceError, match="rate limit"):
        ids(open_archive())
    assert github.paths() == ["/tree", "/all.tar.gz"]
    ids(open_archive())
    for year in range(2020, 2025):
        write_collection(github.folder, f"{year}.acl", volume_xml(paper_xml(2), year=year))
    github.script, progress = [None, LIMITED], Warnings()
    assert ids(open_archive(progress=progress)) == [*IDS, "2024.acl-long.2"]
    assert "rate limit is reached. Using the files that were downloaded earlier." in progress.messages[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4],
        lambda data: data[:-8] + bytes(8),
        bytes.hex,
    ],
)
def test_nothing_of_a_damaged_archive_is_kept(github, tmp_path, damage):
    github.script = [None, Response(damage(tarball(files_of(github.folder))))]
    with pytest.raises(InputError, match=r"cut short, damaged.*Run the same command again"):
        ids(open_archive())
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.suffix in (".xml", ".gz")]
    assert ids(open_archive()) == IDS


@pytest.mark.parametrize(("compression", "prefix"), [("xz", "xml/"), ("gz", "./"), ("bz2", "copy/data/xml/")])
def test_a_local_archive_is_unpacked_again_when_it_changes(folder, tmp_path, compression, prefix):
    path = tmp_path / f"all.tar.{compression}"
    path.write_bytes(tarball(files_of(folder, prefix), compression=compression))
    assert ids(open_archive(path)) == IDS
    (folder / "2020.acl.xml").unlink()
    path.write_bytes(tarball(files_of(folder, prefix), compression=compression))
    assert ids(open_archive(path)) == IDS[1:]
    assert len(list((tmp_path / "cache").rglob("*.xml"))) == 3


def test_an_archive_at_an_address_is_one_request(github):
    assert ids(open_archive(f"{github.url}/all.tar.gz"), [2021]) == ["2021.acl-long.1"]
    assert github.paths() == ["/all.tar.gz"]


def test_only_plain_files_in_the_data_folder_are_taken(folder, tmp_path):
    link = tarfile.TarInfo("xml/2019.link.xml")
    link.type, link.linkname = tarfile.SYMTYPE, str(folder / "2020.acl.xml")
    odd = ["../2019.up.xml", "xml/../../2019.up.xml", f"{tmp_path}/2019.root.xml", "xml/2019.\udcff.xml"]
    odd += ["top/python/tests/data/xml/2021.acl.xml", f"xml/2019.{'a' * 300}.xml"]
    path = tmp_path / "odd.tgz"
    path.write_bytes(tarball(files_of(folder) | dict.fromkeys(odd, b"<broken"), link))
    assert ids(open_archive(path)) == IDS
    assert not list(tmp_path.rglob("2019*"))


def test_an_archive_that_is_huge_or_of_other_things_is_refused(folder, tmp_path, monkeypatch):
    path = tmp_path / "other.tgz"
    path.write_bytes(tarball({"notes.txt": b"notes"}))
    with pytest.raises(InputError, match="holds no Anthology files"):
        ids(open_archive(path))
    monkeypatch.setattr(packed, "_MOST_BYTES", 4)
    with pytest.raises(InputError, match="unpacks to over"):
        ids(open_archive(path))


def test_a_venue_is_fetched_from_its_own_files_and_the_unknown_ones(github):
    for year in range(13, 20):
        for letter, venue in {"Q": "tacl", "P": "acl", "D": "emnlp", "W": "ws"}.items():
            volume = volume_xml(paper_xml(1), name="1", year=2000 + year, venues=[venue])
            write_collection(github.folder, f"{letter}{year}", volume)
    for name, year in {"2021.tacl": 2021, "2015.late": 2015}.items():
        write_collection(github.folder, name, volume_xml(paper_xml(1), year=year, venues=["tacl"]))
    found = ids(Remote(f"{github.url}/xml", patience=HASTY), venues=["tacl"])
    assert len(found) == len(github.downloads()) == 9
    with pytest.raises(InputError, match="Did you mean tacl"):
        ids(Remote(f"{github.url}/xml", patience=HASTY), venues=["tacll"])


def test_the_table_of_venues_agrees_with_the_real_files(shared_data):
    for path in (shared_data / "anthology" / "xml").glob("*.xml"):
        text = path.read_text("utf-8")
        venues = known_venues().get(path.stem)
        if venues is not None:
            assert {part.partition("<")[0].lower() for part in text.split("<venue>")[1:]} == venues
