"""Taking papers out of a home, and of all that is derived from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.errors import InputError, KgctlError
from kg.progress import SILENT, Progress
from kg.store import papers as stored_papers
from kg.store.corrections.log import read_log
from kg.store.extractions import get_extraction
from kg.store.lookup import find_paper, papers_in
from kgctl.jobs.ask import update_index
from kgctl.jobs.graph import sync_if_configured
from kgctl.jobs.home import Home, open_store
from queries.index.updating import FOLDER as INDEX_FOLDER


@dataclass(frozen=True, slots=True)
class RemovalReport:
    paper_ids: tuple[str, ...]
    mechanisms: int
    corrections: int


def _purge_index(home: Home, progress: Progress) -> None:
    """Rewrite the index now, so that the removed papers' text does not linger in its files."""
    with open_store(home) as store:
        if (store.home / INDEX_FOLDER).is_dir():
            try:
                update_index(store, progress)
            except KgctlError as error:
                progress.warn(f"The search index will catch up at the next question: {error.cause}")


def remove_papers(
    papers: Sequence[str] = (),
    *,
    collection: str | None = None,
    dry_run: bool = False,
    home: Home = None,
    progress: Progress = SILENT,
) -> RemovalReport:
    """Remove papers with their mechanisms and corrections. If any name is unknown, none is removed."""
    names = [papers] if isinstance(papers, str) else papers
    if not names and collection is None:
        raise InputError("Nothing was named.", "Give papers' ids, or --collection.")
    with open_store(home) as store, store.snapshot() if dry_run else store.transaction():
        ids = {find_paper(store, name).id for name in names}
        ids.update(() if collection is None else papers_in(store, collection))
        report = RemovalReport(
            tuple(sorted(ids)),
            mechanisms=sum(len(each.mechanisms) for key in ids if (each := get_extraction(store, key))),
            corrections=sum(logged.paper_id in ids for logged in read_log(store)),
        )
        if dry_run:
            return report
        stored_papers.remove_papers(store, report.paper_ids)
    _purge_index(home, progress)
    sync_if_configured(home=home, progress=progress)
    return report
