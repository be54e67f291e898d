"""Abstracts for the Anthology's papers that have none."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ingest.screening import NO_ABSTRACT, PLACEHOLDER
from ingest.semantic_scholar.client import LARGEST_BATCH, Client
from ingest.semantic_scholar.lookup import look_up
from kg.errors import KgctlError, SourceError
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped


def _is_another_paper(ours: Paper, theirs: Paper) -> bool:
    """A few of the Anthology's DOIs belong to another of its papers."""
    return theirs.acl_id not in (None, ours.acl_id) and theirs.title.casefold() != ours.title.casefold()


def _donors(client: Client, papers: list[Paper]) -> Iterator[tuple[str, Paper]]:
    """The service's record for each paper's id, found by that id or else by the paper's DOI."""
    with_doi = []
    for paper, result in zip(papers, look_up(client, [paper.id for paper in papers]), strict=True):
        if isinstance(result, Paper):
            yield paper.id, result
        elif paper.doi:
            with_doi.append(paper)
    for paper, result in zip(
        with_doi, look_up(client, [f"DOI:{each.doi}" for each in with_doi]), strict=True
    ):
        if isinstance(result, Paper) and not _is_another_paper(paper, result):
            yield paper.id, result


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
        lacking = [entry.paper for entry in waiting if entry.paper and not found[entry.where]]
        try:
            found.update(_donors(client, lacking) if is_up else ())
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
