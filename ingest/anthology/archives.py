"""The places that hold the Anthology's XML files. Remote ones are cached, and asked only what changed."""

import hashlib
import json
import os
import re
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path

from ingest.anthology.names import NAME
from ingest.http import PATIENT, HttpError, Patience, download, fetch, is_address, shown_address, write_whole
from kg.errors import InputError, SourceError
from kg.files.cache import cache_folder
from kg.progress import SILENT, Progress
from kg.records import text_hash

_GITHUB_FILES = "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"
_GITHUB_TREE = "https://api.github.com/repos/acl-org/acl-anthology/git/trees/master:data/xml"
_LISTED_FILE = re.compile(rf"(?<![\w.-])({NAME.pattern})\.xml(?![\w.])")
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_WHAT_TO_NAME = (
    "Name a folder or an http(s) mirror of the Anthology's data/xml, with files like 2021.acl.xml."
)


class Archive(ABC):
    location: str
    is_remote: bool

    @abstractmethod
    def names(self) -> list[str]:
        """The collections on offer, such as `2021.acl` and `P18`, in order."""

    @abstractmethod
    def file(self, name: str) -> Path | None:
        """A collection's file on this disk, or None if there is no such collection."""

    @abstractmethod
    def distrust(self, name: str) -> None:
        """Forget any copy of a file that proved unreadable."""


class Folder(Archive):
    is_remote = False

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.", _WHAT_TO_NAME)
        self._folder = next(inner for part in ("data/xml", "xml", "") if (inner := folder / part).is_dir())
        self.location = str(self._folder)
        if not self.names():
            raise InputError(f"{folder} holds no Anthology files.", _WHAT_TO_NAME)

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.xml") if NAME.fullmatch(path.stem))

    def file(self, name: str) -> Path | None:
        path = self._folder / f"{name}.xml"
        return path if path.is_file() else None

    def distrust(self, name: str) -> None:
        """The files are the user's own, and there is no copy."""


def _blob_hash(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _read_index(body: bytes) -> dict[str, str | None]:
    """Names with their git hashes from a git tree, or without them from any page that lists the files."""
    if not body.lstrip().startswith((b"{", b"[")):
        return dict.fromkeys(_LISTED_FILE.findall(body.decode(errors="replace")))
    index = json.loads(body)
    if not isinstance(index, dict) or not isinstance(index.get("tree"), list):
        return dict.fromkeys(_LISTED_FILE.findall(body.decode(errors="replace")))
    if index.get("truncated"):
        raise ValueError("the tree is incomplete")
    entries = (entry for entry in index["tree"] if isinstance(entry, dict))
    return {
        found[1]: entry.get("sha")
        for entry in entries
        if (found := _LISTED_FILE.search(str(entry.get("path"))))
    }


class Remote(Archive):
    """Files under one address. Once it fails, what is in the cache stands in, with a warning."""

    is_remote = True

    def __init__(
        self,
        files: str,
        index: str | None = None,
        *,
        patience: Patience = PATIENT,
        progress: Progress = SILENT,
    ) -> None:
        self._files = files.rstrip("/")
        self._index_address = index or f"{self._files}/"
        self._patience = patience
        self._progress = progress
        self._failure: HttpError | None = None
        self._hashes: dict[str, str | None] = {}
        self._current: set[str] = set()
        self.location = shown_address(self._files)
        self._cache = cache_folder("anthology") / text_hash(self.location)

    def _fall_back(self, failure: HttpError, copy: Path) -> None:
        if not copy.is_file():
            raise failure
        if self._failure is None:
            self._progress.warn(f"{failure.cause} Using the files that were downloaded earlier.")
        self._failure = failure

    @cached_property
    def _names(self) -> list[str]:
        copy = self._cache / "names.txt"
        try:
            self._hashes = fetch(self._index_address, _read_index, patience=self._patience)
        except HttpError as failure:
            if failure.status in (403, 404) and not copy.is_file():
                fix = "A mirror must list its files. Check the address, try later, or name a folder."
                raise SourceError(failure.cause, fix) from failure
            self._fall_back(failure, copy)
            return copy.read_text(encoding="utf-8").split()
        if not self._hashes:
            raise SourceError(
                f"{shown_address(self._index_address)} lists no Anthology files.", _WHAT_TO_NAME
            )
        names = sorted(self._hashes)
        write_whole(copy, lambda sink: sink.write("\n".join(names).encode()))
        return names

    def names(self) -> list[str]:
        return self._names

    def file(self, name: str) -> Path | None:
        path = self._cache / f"{name}.xml"
        if path.is_file() and (
            name in self._current or self._failure or self._hashes.get(name) == _blob_hash(path)
        ):
            return path
        try:
            self._refresh(path)
        except HttpError as failure:
            if failure.status == 404 and name not in self._hashes:
                return None
            self._fall_back(failure, path)
        self._current.add(name)
        return path

    def _refresh(self, path: Path) -> None:
        validators = path.with_suffix(".json")
        known = json.loads(validators.read_bytes()) if path.is_file() and validators.is_file() else {}
        reply = download(f"{self._files}/{path.name}", path, headers=known, patience=self._patience)
        if reply.status != 304:
            conditions = {
                asks: reply.headers[says] for says, asks in _CONDITIONS.items() if says in reply.headers
            }
            if reply.headers.get("Last-Modified") == reply.headers.get("Date"):
                conditions.pop("If-Modified-Since", None)  # it could change again within that second
            write_whole(validators, lambda sink: sink.write(json.dumps(conditions).encode()))

    def distrust(self, name: str) -> None:
        (self._cache / f"{name}.xml").unlink(missing_ok=True)


def open_archive(location: str | os.PathLike[str] | None = None, progress: Progress = SILENT) -> Archive:
    """The folder or mirror given, else the one in KGCTL_ANTHOLOGY, else GitHub."""
    place = os.fspath(location or os.environ.get("KGCTL_ANTHOLOGY") or _GITHUB_FILES)
    if place.rstrip("/") == _GITHUB_FILES:
        return Remote(_GITHUB_FILES, _GITHUB_TREE, progress=progress)
    return Remote(place, progress=progress) if is_address(place) else Folder(Path(place).expanduser())
