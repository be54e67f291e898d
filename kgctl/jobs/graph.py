"""Neo4j: syncing the store to it, checking it and querying it.

The driver is imported only once a server is configured, so that other commands don't wait for it.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from kg.errors import KgctlError, StoreError
from kg.hierarchy import load_hierarchy
from kg.neo4j.elements import Vocabulary
from kg.neo4j.kit import write_kit
from kg.neo4j.records import CypherResult, GraphError, GraphStatus, SyncReport
from kg.neo4j.settings import SET_URI, Neo4jSettings
from kg.progress import SILENT, Progress
from kgctl.jobs.home import Home, open_store


def _configured(server: Neo4jSettings | None) -> Neo4jSettings:
    if settings := server or Neo4jSettings.from_environment():
        return settings
    raise GraphError("Neo4j is not configured.", f"{SET_URI} Put its password in KGCTL_NEO4J_PASSWORD.")


def sync_neo4j(
    *,
    replace: bool = False,
    rebuild: bool = False,
    server: Neo4jSettings | None = None,
    home: Home = None,
    progress: Progress = SILENT,
) -> SyncReport:
    """Make Neo4j equal to the store.

    `replace` allows overwriting another store's graph. `rebuild` writes unchanged papers too.
    """
    settings = _configured(server)
    from kg.neo4j.connection import connect
    from kg.neo4j.sync import sync

    with open_store(home) as store:
        if not store.exists:
            raise StoreError(f"There is no store in {store.home}.", "Run `kgctl ingest`, or check --home.")
        vocabulary = Vocabulary(load_hierarchy())
        with connect(settings) as graph:
            return sync(graph, store, vocabulary, replace=replace, rebuild=rebuild, progress=progress)


def sync_if_configured(*, home: Home = None, progress: Progress = SILENT) -> SyncReport | None:
    """Call after changing the store, outside any transaction. A failure is a warning: the change is kept."""
    try:
        if (settings := Neo4jSettings.from_environment()) is None:
            return None
        report = sync_neo4j(server=settings, home=home, progress=progress)
    except (KgctlError, OSError) as error:
        progress.warn(
            f"The store is saved, but Neo4j was not updated; `kgctl neo4j sync` will catch up. {error}"
        )
        return None
    progress.note(f"Neo4j is in sync: {report.papers:,} papers, {report.mechanisms:,} mechanisms.")
    return report


def neo4j_status(*, server: Neo4jSettings | None = None, home: Home = None) -> GraphStatus:
    """Whether Neo4j answers and holds this store's graph. Writes nothing, and reports failures as a state."""
    try:
        if (settings := server or Neo4jSettings.from_environment()) is None:
            return GraphStatus("not configured", "Neo4j is optional, and KGCTL_NEO4J_URI is not set.")
        from kg.neo4j.connection import connect
        from kg.neo4j.status import read_status

        with open_store(home) as store, connect(settings) as graph:
            return read_status(graph, store, Vocabulary(load_hierarchy()))
    except KgctlError as error:
        return GraphStatus("failed", error.cause, error.fix)


def run_cypher(
    query: str,
    parameters: Mapping[str, object] | None = None,
    *,
    limit: int | None = 1000,
    timeout: float = 30,
    server: Neo4jSettings | None = None,
) -> CypherResult:
    """Run a read-only query for at most `timeout` seconds, and return its first `limit` rows."""
    settings = _configured(server)
    from kg.neo4j.cypher import run_read_only

    return run_read_only(settings, query, parameters or {}, limit=limit, timeout=timeout)


def write_browser_kit(folder: str | os.PathLike[str]) -> tuple[Path, Path]:
    """Write a style and a zip of favourite queries for Neo4j Browser, and return their paths."""
    return write_kit(Path(folder).expanduser())
