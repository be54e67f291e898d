"""Adding papers to a home's graph, from the ACL Anthology, Semantic Scholar or files.

In each job `limit` counts papers with a usable abstract, `collection` tags the papers, and `models` names a
folder of weights to use before the shipped ones. `ray` is the address of a Ray cluster to run them on.
`recompute=True` runs the models even where a reading is precomputed, and `run_models=False` never runs them.
`sync=False` leaves a configured Neo4j alone. Running a job again carries on where it stopped.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ingest import anthology as acl
from ingest import semantic_scholar as s2
from ingest.files import read_files
from ingest.semantic_scholar.client import BRIEF
from kg.attribution import ANTHOLOGY, SEMANTIC_SCHOLAR
from kg.errors import InputError, KgctlError
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped, text_hash
from kg.store import Store
from kg.store.records import held_anthology_paper
from kgctl.jobs.home import Home
from kgctl.jobs.ingest.pipeline import Entry, IngestOptions, Models, run_ingest
from kgctl.jobs.ingest.summary import IngestSummary

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def _years(year: int | str | None) -> range | None:
    if year is None:
        return None
    found = re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", str(year).strip())
    years = found and range(int(found[1]), int(found[2] or found[1]) + 1)
    if not years:
        raise InputError(f"{year!r} is not a year or a range of years.", "Write 2021 or 2019-2021.")
    return years


def _venues(venue: str | Sequence[str] | None) -> list[str]:
    given = [venue] if isinstance(venue, str) else venue or ()
    names = [name.strip() for each in given for name in each.split(",")]
    if not all(names):
        raise InputError("A venue's name is empty.", "Venues are short names such as acl and emnlp.")
    return names


def existing_paths(paths: Paths) -> list[str]:
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not names:
        raise InputError("No file is named.")
    for name in names:
        if name != "-" and not (name and Path(name).expanduser().exists()):
            raise InputError(f"{name or repr(name)} does not exist.", "Check the path.")
    return names


def ingest_anthology(
    year: int | str | None = None,
    *,
    venue: str | Sequence[str] | None = None,
    all_papers: bool = False,
    anthology: str | os.PathLike[str] | None = None,
    fill_abstracts: bool | None = None,
    limit: int | None = None,
    collection: str | None = None,
    device: str = "auto",
    models: Models = None,
    recompute: bool = False,
    run_models: bool = True,
    ray: str | None = None,
    sync: bool = True,
    home: Home = None,
    progress: Progress = SILENT,
) -> IngestSummary:
    """Ingest a year, a range such as "2019-2021", a venue or all papers, from GitHub or from `anthology`.

    That is a folder, a mirror or a tar archive. By default, missing abstracts are sought on Semantic Scholar
    for years and venues that come from GitHub or a mirror.
    """
    years, venues = _years(year), _venues(venue)
    if all_papers and (years or venues):
        raise InputError("--all can't be combined with a year or a venue.", "Leave one out.")
    if not (all_papers or years or venues):
        raise InputError("Neither a year nor a venue is given.", "Try --year 2021, or --all.")
    archive = acl.open_archive(anthology, progress)
    # The whole Anthology lacks some 40,000 abstracts, which have no readings: hours of work for the models.
    fills = archive.is_remote and not all_papers if fill_abstracts is None else fill_abstracts
    client = s2.Client(patience=BRIEF) if fills else None

    def source(store: Store) -> Iterator[Entry]:
        entries = acl.read_anthology(archive, years or (), venues, progress)
        if client:
            entries = s2.fill_abstracts(entries, client, partial(held_anthology_paper, store), progress)
        return ((ANTHOLOGY, entry) for entry in entries)

    options = IngestOptions(
        limit=limit,
        collection=collection,
        device=device,
        models=models,
        recompute=recompute,
        run_models=run_models,
        ray=ray,
        sync=sync,
        home=home,
        progress=progress,
    )
    return run_ingest(source, options, source_shows_progress=True)


def ingest_semantic_scholar(
    query: str | None = None,
    *,
    ids: Iterable[str] | None = None,
    year: int | str | None = None,
    venue: str | Sequence[str] | None = None,
    limit: int | None = None,
    collection: str | None = None,
    device: str = "auto",
    models: Models = None,
    recompute: bool = False,
    run_models: bool = True,
    ray: str | None = None,
    sync: bool = True,
    home: Home = None,
    progress: Progress = SILENT,
) -> IngestSummary:
    """Ingest the matches of a search, or the papers with some ACL, DOI, arXiv or corpus ids."""
    client = s2.Client()
    if ids is not None:
        if query is not None or year is not None or venue:
            raise InputError("A list of ids can't be combined with a query, a year or a venue.")
        entries = s2.look_up(client, [ids] if isinstance(ids, str) else ids)
    elif query and query.strip():
        entries = s2.search(
            client, query, years=_years(year), venues=_venues(venue), limit=limit, progress=progress
        )
    else:
        raise InputError("The query is empty.", 'Try --s2 "speculative decoding".')
    options = IngestOptions(
        limit=limit,
        collection=collection,
        device=device,
        models=models,
        recompute=recompute,
        run_models=run_models,
        ray=ray,
        sync=sync,
        home=home,
        progress=progress,
    )
    return run_ingest(lambda store: ((SEMANTIC_SCHOLAR, entry) for entry in entries), options)


def _file_entries(name: str, progress: Progress) -> Iterator[Entry]:
    path = Path(name).expanduser().resolve()
    lasting = name != "-" and (path.is_file() or path.is_dir())
    for entry in read_files([name], progress):
        paper = entry.paper if isinstance(entry, Skipped) else entry
        if isinstance(paper, Paper) and paper.source == ANTHOLOGY:
            yield ANTHOLOGY, entry
        elif lasting or paper is None:
            yield path.as_uri(), entry
        else:  # piped records get distinct origins, so that one never replaces an earlier one
            yield f"pipe {text_hash(paper.title, paper.abstract)}", entry


def ingest_files(
    paths: Paths,
    *,
    limit: int | None = None,
    collection: str | None = None,
    device: str = "auto",
    models: Models = None,
    recompute: bool = False,
    run_models: bool = True,
    ray: str | None = None,
    sync: bool = True,
    home: Home = None,
    progress: Progress = SILENT,
) -> IngestSummary:
    """Ingest a library from files or folders, or from standard input as "-"."""
    names = existing_paths(paths)

    def source(store: Store) -> Iterator[Entry]:
        faults = []
        for name in names:
            try:
                yield from _file_entries(name, progress)
            except KgctlError as fault:  # one unreadable file doesn't hold back the others
                faults.append(fault)
        if faults:
            raise InputError(" ".join(fault.cause for fault in faults), faults[0].fix)

    options = IngestOptions(
        limit=limit,
        collection=collection,
        device=device,
        models=models,
        recompute=recompute,
        run_models=run_models,
        ray=ray,
        sync=sync,
        home=home,
        progress=progress,
    )
    return run_ingest(source, options)
