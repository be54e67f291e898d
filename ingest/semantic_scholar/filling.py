"""Abstracts for the Anthology's papers that have none."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ingest.screening import NO_ABSTRACT, PLACEHOLDER
from ingest.semantic_scholar.client import LARGEST_BATCH, Client
from ingest.semantic_scholar.lookup import look_up
from kg.errors import KgctlError, SourceError
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped


def fill_abstracts(
    entries: Iterable[Paper | Skipped],
    client: Client,
    held: Callable[[str], Paper | None],
    progress: Progress = SILENT,
) -> Iterator[Paper | Skipped]:
    """The same entries, with those that lack an abstract held back until they make a batch.

    `held` gives a paper that was filled in before, which is not asked for again. After one failure the
    service is left alone, and the rest stay as they are.
    """
    waiting: list[Skipped] = []
    is_up = True

    def release() -> Iterator[Paper | Skipped]:
        nonlocal is_up
        found = {entry.where: held(entry.where) for entry in waiting}
        ids = [acl_id for acl_id, paper in found.items() if paper is None] if is_up else []
        try:
            for acl_id, result in zip(ids, look_up(client, ids), strict=True):
                found[acl_id] = result if isinstance(result, Paper) else None
        except SourceError as error:
            is_up = False
            progress.warn(f"{error.cause} Missing abstracts stay missing; the same command will ask again.")
        for entry in waiting:
            donor = found[entry.where]
            yield (
                replace(entry.paper, abstract=donor.abstract, source=donor.source)
                if donor and entry.paper
                else entry
            )
        waiting.clear()

    try:
        for entry in entries:
            if isinstance(entry, Skipped) and entry.reason in (NO_ABSTRACT, PLACEHOLDER):
                waiting.append(entry)
                if len(waiting) == LARGEST_BATCH:
                    yield from release()
            else:
                yield entry
    except KgctlError:
        yield from release()
        raise
    yield from release()
