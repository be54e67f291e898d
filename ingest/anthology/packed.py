"""Taking the collection files out of a tar archive, such as GitHub's of the whole repository."""

import lzma
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ingest.anthology.names import NAME
from kg.errors import InputError
from kg.progress import Progress

# Only compressed archives: their checksum and end marker reveal a cut, which a plain tar's layout may not.
SUFFIXES = (".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
# The repository also has test files with collections' names, in deeper folders.
_MEMBER = re.compile(rf"(?:\./)?(?:\w[\w.-]*/)?(?:data/)?(?:xml/)?((?:{NAME.pattern})\.xml)")
_LONGEST_NAME = 100
_MOST_BYTES = 4 << 30  # the collections take about 0.2 GB
_FIX = "Fetch it again, or name a folder of the Anthology's XML."


def _unpack(archive: Path, folder: Path, location: str, progress: Progress) -> None:
    """Extract the collection files by their validated base names, which prevents path traversal."""
    size = 0
    with tarfile.open(archive) as tar, progress.stage("Unpacking the Anthology", None, "files") as advance:
        for member in tar:
            if (size := size + member.size) > _MOST_BYTES:
                raise InputError(f"{location} unpacks to over {_MOST_BYTES >> 30} GB.", _FIX)
            found = _MEMBER.fullmatch(member.name)
            if not (found and member.isfile() and len(found[1]) <= _LONGEST_NAME):
                continue
            if content := tar.extractfile(member):
                with (folder / found[1]).open("wb") as file:
                    shutil.copyfileobj(content, file)
                advance(1)
        while tar.fileobj.read(1 << 20):  # the checksum is verified at the very end
            pass


@contextmanager
def unpacked(archive: Path, cache: Path, location: str, progress: Progress) -> Iterator[Path]:
    """A temporary folder in the cache that has all the collections of an intact archive."""
    cache.mkdir(parents=True, exist_ok=True)
    folder = cache / "unpacking"
    with FileLock(cache / "unpacking.lock"):
        shutil.rmtree(folder, ignore_errors=True)  # left by a killed run
        folder.mkdir()
        try:
            try:
                _unpack(archive, folder, location, progress)
            except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError) as error:
                if getattr(error, "errno", None):  # a disk error; those of gzip and bz2 have no errno
                    raise
                raise InputError(f"{location} is cut short, damaged or not a tar archive.", _FIX) from error
            if not any(folder.iterdir()):
                raise InputError(f"{location} holds no Anthology files.", "They belong in data/xml or xml.")
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
