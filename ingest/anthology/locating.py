"""Resolving a path or address to a source of the Anthology's files."""

import os
from pathlib import Path

from ingest.anthology.archives import Archive, Folder, Tarball
from ingest.anthology.packed import SUFFIXES
from ingest.anthology.remote import Remote
from ingest.http import is_address, shown_address
from kg.progress import SILENT, Progress

_GITHUB_FILES = "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"
_GITHUB_TREE = "https://api.github.com/repos/acl-org/acl-anthology/git/trees/master:data/xml"
_GITHUB_TARBALL = "https://codeload.github.com/acl-org/acl-anthology/tar.gz/refs/heads/master"


def open_archive(location: str | os.PathLike[str] | None = None, progress: Progress = SILENT) -> Archive:
    """The folder, mirror or tar archive given, else the one in KGCTL_ANTHOLOGY, else GitHub."""
    place = os.fspath(location or os.environ.get("KGCTL_ANTHOLOGY") or _GITHUB_FILES)
    if place.rstrip("/") == _GITHUB_FILES:
        return Remote(_GITHUB_FILES, _GITHUB_TREE, _GITHUB_TARBALL, progress=progress)
    if is_address(place):
        is_packed = shown_address(place).lower().endswith(SUFFIXES) or "/tar.gz/" in place
        return Tarball(place, progress) if is_packed else Remote(place, progress=progress)
    path = Path(place).expanduser()
    is_packed = path.name.lower().endswith(SUFFIXES) and path.is_file()
    return Tarball(str(path.resolve()), progress) if is_packed else Folder(path)
