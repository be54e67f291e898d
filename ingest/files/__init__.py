"""People's own libraries: files, folders and stdin, in whatever format their content shows."""

from ingest.files.reading import read_files, read_lines

__all__ = ["read_files", "read_lines"]
