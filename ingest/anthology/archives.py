"""The interface to a source of the Anthology's XML files, and its folder and tarball implementations."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from ingest.anthology.names import NAME
from ingest.anthology.packed import unpacked
from ingest.anthology.server import AnthologyServer
from ingest.http import PATIENT, HttpError, is_address, shown_address
from kg.errors import InputError
from kg.files.cache import cache_folder
from kg.progress import SILENT, Progress
from kg.records import text_hash

WHAT_TO_NAME = (
    "Name a folder, a tar archive or an http(s) mirror of the Anthology's data/xml,"
    " with files like 2021.acl.xml."
)


def cache_of(location: str) -> Path:
    return cache_folder("anthology") / text_hash(location)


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
        """Delete any cached copy of a file that proved unreadable."""

    def prefetch(self, names: Collection[str]) -> None:  # noqa: B027
        """Get these files in one request, where that is possible and worth it."""


class Folder(Archive):
    is_remote = False

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.", WHAT_TO_NAME)
        self._folder = next(inner for part in ("data/xml", "xml", "") if (inner := folder / part).is_dir())
        self.location = str(self._folder)
        if not self.names():
            raise InputError(f"{folder} holds no Anthology files.", WHAT_TO_NAME)

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.xml") if NAME.fullmatch(path.stem))

    def file(self, name: str) -> Path | None:
        path = self._folder / f"{name}.xml"
        return path if path.is_file() else None

    def distrust(self, name: str) -> None:
        """Do nothing: the files are the user's own, not cached copies."""


class Tarball(Archive):
    """A compressed tar file, here or at an address. It is unpacked into the cache whenever it has changed."""

    is_remote = False

    def __init__(self, place: str, progress: Progress = SILENT) -> None:
        self._place, self._progress = place, progress
        self.location = shown_address(place) if is_address(place) else place
        self._cache = cache_of(self.location)

    def _downloaded(self) -> Path:
        copy = self._cache / "anthology.tar"
        try:
            AnthologyServer(PATIENT).refresh(self._place, copy, self._progress)
        except HttpError as failure:
            if not copy.is_file():
                raise
            self._progress.warn(f"{failure.cause} Using the files that were downloaded earlier.")
        return copy

    @cached_property
    def _folder(self) -> Folder:
        packed = self._downloaded() if is_address(self._place) else Path(self._place)
        state = packed.stat()
        folder = self._cache / f"xml-{state.st_size}-{state.st_mtime_ns}"
        if not folder.is_dir():
            try:
                with unpacked(packed, self._cache, self.location, self._progress) as fresh:
                    for old in self._cache.glob("xml-*"):
                        shutil.rmtree(old)
                    fresh.rename(folder)
            except InputError:
                (self._cache / "anthology.tar").unlink(missing_ok=True)
                raise
        return Folder(folder)

    def names(self) -> list[str]:
        return self._folder.names()

    def file(self, name: str) -> Path | None:
        return self._folder.file(name)

    def distrust(self, name: str) -> None:
        """Do nothing: the archive's checksum held, so unpacking it again would give the same file."""
