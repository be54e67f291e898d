"""The Anthology on GitHub or a mirror. Its files are cached, and only those that changed are fetched."""

import hashlib
import json
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from ingest.anthology.archives import WHAT_TO_NAME, Archive, cache_of
from ingest.anthology.names import NAME
from ingest.anthology.packed import unpacked
from ingest.anthology.server import AnthologyServer
from ingest.http import PATIENT, HttpError, shown_address
from ingest.retrying import Patience
from kg.errors import InputError, SourceError
from kg.files.writing import replacing
from kg.progress import SILENT, Progress

_LISTED_FILE = re.compile(rf"(?<![\w.-])({NAME.pattern})\.xml(?![\w.])")
_MOST_SINGLE_FILES = 200  # about a year's


def _blob_hash(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _read_index(body: bytes) -> dict[str, str | None]:
    """Collection names with their blob hashes from a git tree, or with None from any other listing."""
    index = json.loads(body) if body.lstrip().startswith((b"{", b"[")) else None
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
    """Files under one address, listed at `index` and perhaps packed together at `tarball`.

    After a server failure, cached files are used, with a warning.
    """

    is_remote = True

    def __init__(
        self,
        files: str,
        index: str | None = None,
        tarball: str | None = None,
        *,
        patience: Patience = PATIENT,
        progress: Progress = SILENT,
    ) -> None:
        self._files = files.rstrip("/")
        self._index_address = index or f"{self._files}/"
        self._tarball = tarball
        self._server = AnthologyServer(patience)
        self._progress = progress
        self._failure: HttpError | None = None
        self._hashes: dict[str, str | None] = {}
        self._current: set[str] = set()
        self.location = shown_address(self._files)
        self._cache = cache_of(self.location)

    def _fall_back(self, failure: HttpError, copy: Path) -> None:
        if not copy.is_file():
            raise failure
        self._go_on_after(failure)

    def _go_on_after(self, failure: HttpError) -> None:
        if self._failure is None:
            # A refusal lasts until the user acts, so an expired token would end all updates unnoticed.
            advice = f" {failure.fix}" if failure.status in (401, 403, 429) else ""
            self._progress.warn(f"{failure.cause} Using the files that were downloaded earlier.{advice}")
        self._failure = failure

    def _take_tarball(self, address: str) -> None:
        """No file enters the cache before the whole archive has proved intact."""
        copy = self._cache / "anthology.tar.gz"
        try:
            self._server.refresh(address, copy, self._progress)
            with unpacked(copy, self._cache, shown_address(address), self._progress) as folder:
                for path in list(folder.iterdir()):
                    (self._cache / f"{path.stem}.json").unlink(missing_ok=True)  # the old file's ETag
                    path.replace(self._cache / path.name)
                    self._current.add(path.stem)
        except InputError as fault:
            fault.fix = "Run the same command again, or name a copy of the Anthology with --anthology."
            raise
        finally:
            copy.unlink(missing_ok=True)

    @cached_property
    def _names(self) -> list[str]:
        copy = self._cache / "names.txt"
        try:
            self._hashes = self._server.fetch(self._index_address, _read_index)
        except HttpError as failure:
            if copy.is_file():
                self._fall_back(failure, copy)
                return copy.read_text(encoding="utf-8").split()
            if self._tarball and (failure.is_rate_limit or failure.status == 403):
                self._progress.warn(f"{failure.cause} Fetching the whole Anthology as one archive instead.")
                self._take_tarball(self._tarball)
                self._hashes = dict.fromkeys(self._current)
            elif failure.status in (403, 404) and not failure.is_rate_limit:
                fix = "A mirror must list its files. Check the address, try later, or name a folder."
                raise SourceError(failure.cause, fix) from failure
            else:
                raise
        if not self._hashes:
            raise SourceError(f"{shown_address(self._index_address)} lists no Anthology files.", WHAT_TO_NAME)
        names = sorted(self._hashes)
        self._cache.mkdir(parents=True, exist_ok=True)
        with replacing(copy) as partial:
            partial.write_text("\n".join(names), encoding="utf-8")
        return names

    def names(self) -> list[str]:
        return self._names

    def _has_usable_copy(self, name: str) -> bool:
        path = self._cache / f"{name}.xml"
        return path.is_file() and (
            name in self._current or bool(self._failure) or self._hashes.get(name) == _blob_hash(path)
        )

    def prefetch(self, names: Collection[str]) -> None:
        if not self._tarball or sum(not self._has_usable_copy(name) for name in names) <= _MOST_SINGLE_FILES:
            return
        try:
            self._take_tarball(self._tarball)
        except HttpError as failure:
            if sum(not (self._cache / f"{name}.xml").is_file() for name in names) > _MOST_SINGLE_FILES:
                raise
            self._go_on_after(failure)

    def file(self, name: str) -> Path | None:
        path = self._cache / f"{name}.xml"
        if self._has_usable_copy(name):
            return path
        try:
            self._server.refresh(f"{self._files}/{path.name}", path)
        except HttpError as failure:
            if failure.status == 404 and name not in self._hashes:
                return None
            self._fall_back(failure, path)
        self._current.add(name)
        return path

    def distrust(self, name: str) -> None:
        (self._cache / f"{name}.xml").unlink(missing_ok=True)
