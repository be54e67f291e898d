"""The ACL Anthology: its XML files, from a folder, a tar archive, a mirror or GitHub."""

from ingest.anthology.archives import Archive
from ingest.anthology.locating import open_archive
from ingest.anthology.reading import papers_by_id, read_anthology

__all__ = ["Archive", "open_archive", "papers_by_id", "read_anthology"]
