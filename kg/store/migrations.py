"""The store's format version, and the steps from each version to the next.

Step N is the folder `formatN`: its SQL files run in name order on a store of version N - 1.
A released step never changes; a new format adds a folder and raises FORMAT_VERSION.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from kg.files.writing import STORE_APPLICATION_ID

FORMAT_VERSION = 2


def _statements(version: int) -> Iterator[str]:
    # executescript() would commit, and a migration must be all or nothing.
    for script in sorted((Path(__file__).parent / f"format{version}").glob("*.sql")):
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""


def stored_version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(db: sqlite3.Connection) -> None:
    """Bring a store up to date, inside the caller's transaction."""
    for version in range(stored_version(db) + 1, FORMAT_VERSION + 1):
        for statement in _statements(version):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")
    db.execute(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
