"""People's own libraries: `reading` walks paths, `detection` picks a reader from `formats`, and `records`
makes papers of the fields that it finds, with the help of `cleaning`."""

from ingest.files.cleaning.markup import clean_text
from ingest.files.reading import read_files

__all__ = ["clean_text", "read_files"]
