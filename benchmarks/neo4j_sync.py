"""Syncing to a fresh Neo4j at growing sizes, and the favourites on the largest graph.

    python -m benchmarks.neo4j_sync [--mechanisms 200000]
    python -m benchmarks.neo4j_sync --home DIR     # an existing store

Starts its own server, which needs Java 17 and Maven. A favourite's time includes connecting, and its first
also includes planning.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.measuring import seconds_of
from benchmarks.synthetic import build_store
from kg.neo4j.kit import favourites
from kg.neo4j.settings import Neo4jSettings
from kg.progress import Advance, Progress
from kgctl.jobs.graph import run_cypher, sync_neo4j
from kgctl.jobs.home import open_store
from tests.neo4j_server import Neo4jServer

# As in docker-compose.yml.
_JVM = ("-Xmx1g",)
_MEMORY = {"server.memory.pagecache.size": "512m"}


class _Quarters(Progress):
    """Prints the time that each quarter of the papers took. Equal times mean linear growth."""

    @contextmanager
    def stage(self, name: str, total: int | None = None, unit: str = "papers") -> Iterator[Advance]:
        done, reported, since = 0, 0, time.perf_counter()

        def advance(count: int) -> None:
            nonlocal done, reported, since
            done += count
            if total and done * 4 // total > reported * 4 // total:
                taken = time.perf_counter() - since
                print(f"  papers {reported:,} to {done:,}: {taken:.1f} s, {(done - reported) / taken:,.0f}/s")
                reported, since = done, time.perf_counter()

        yield advance


def _sync_command(home: Path, server: Neo4jSettings) -> None:
    variables = {"URI": server.uri, "USER": server.user, "PASSWORD": server.password or "", "DATABASE": ""}
    env = os.environ | {f"KGCTL_NEO4J_{name}": value for name, value in variables.items()}
    subprocess.run([sys.executable, "-m", "kgctl", "neo4j", "sync", "--home", home], env=env, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the Neo4j sync and the favourite queries.")
    parser.add_argument("--mechanisms", type=int, default=200_000)
    parser.add_argument("--home", type=Path, help="an existing home to sync, in place of synthetic papers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or build_store(Path(folder, "home"), options.mechanisms)
        with Neo4jServer(Path(folder, "neo4j"), _JVM, _MEMORY) as running:
            server = running.settings
            command = partial(_sync_command, home, server)
            in_quarters = partial(sync_neo4j, home=home, server=server, progress=_Quarters())
            with open_store(home):  # an upgrade of the store is no part of the sync
                pass
            print(f"first sync: {seconds_of(in_quarters):.1f} s")
            print(f"unchanged, the whole command: {seconds_of(command):.2f} s")
            for path in favourites():
                query = partial(run_cypher, path.read_text(encoding="utf-8"), server=server)
                first, *later = (seconds_of(query) for _ in range(4))
                median, rows = statistics.median(later), len(query().rows)
                print(f"{path.stem}: first {first:.2f} s, then {median:.2f} s, {rows:,} rows")


if __name__ == "__main__":
    main()
