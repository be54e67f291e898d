"""The home folder, which holds a store and all that is derived from it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from kg.store import Store
from kg.store.upgrading import bring_up_to_date

Home = str | os.PathLike[str] | None

FIRST_INGEST = "kgctl ingest --all --no-models"  # what an empty home's hints suggest


def resolve_home(home: Home = None) -> Path:
    """The folder given, else KGCTL_HOME, else the user's data folder."""
    return Path(home or os.environ.get("KGCTL_HOME") or platformdirs.user_data_path("kgctl")).expanduser()


@contextmanager
def open_store(home: Home = None, *, create: bool = False) -> Iterator[Store]:
    with Store(resolve_home(home), create=create) as store:
        bring_up_to_date(store)
        yield store
