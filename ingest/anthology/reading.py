"""The papers of some years and venues, or of some ids, from as few files as will do."""

import difflib
import os
import re
from collections.abc import Collection, Iterable, Iterator

from ingest.anthology.archives import Archive
from ingest.anthology.locating import open_archive
from ingest.anthology.names import (
    FIRST_YEAR_BY_VENUE,
    NAME,
    VENUES_IN_SEVERAL_FILES,
    collection_of,
    known_venues,
    likely_years,
    named_year,
)
from ingest.anthology.parse import VolumeFilter, read_collection
from kg.errors import InputError, SourceError
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped

_FEW_FILES = 20


def _mentions(archive: Archive, name: str, tag: str, values: Iterable[object]) -> bool:
    path = archive.file(name)
    pattern = rf"<{tag}>\s*(?:{'|'.join(map(str, values))})\s*<"
    return path is not None and re.search(pattern.encode(), path.read_bytes()) is not None


def _has_own_file(archive: Archive, year: int, venue: str) -> bool:
    name = f"{year}.{venue}"
    if year < FIRST_YEAR_BY_VENUE or name in VENUES_IN_SEVERAL_FILES or not NAME.fullmatch(name):
        return False
    try:
        return _mentions(archive, name, "venue", [venue])
    except SourceError:
        return False  # the year's other files may be in the cache


def _is_worth_reading(archive: Archive, name: str, years: Collection[int]) -> bool:
    """Whether a local file may hold these years. Files of adjacent years are searched for stray volumes."""
    distance = min((abs(named_year(name) - year) for year in years), default=0)
    return distance == 0 or (distance == 1 and _mentions(archive, name, "year", years))


def _may_hold(names: set[str], venues: Collection[str]) -> set[str]:
    """The names, less the files that are known to hold only other venues.

    A few files are all fetched, in case the table is out of date. So are all files for a venue that the table
    finds in none, which may be a typo that their venues help to correct.
    """
    known = known_venues()
    listed = {venue for name in names for venue in known.get(name, ())}
    own_files = {name.partition(".")[2] for name in names}
    if len(names) <= _FEW_FILES or not venues or not (listed | own_files).issuperset(venues):
        return names
    others = {name for name in names & known.keys() if known[name].isdisjoint(venues)}
    return names - {name for name in others if name.partition(".")[2] not in venues}


def _files_needed(archive: Archive, years: Collection[int], venues: Collection[str]) -> list[str]:
    if not (years or venues):
        return archive.names()
    if not archive.is_remote:
        return [name for name in archive.names() if _is_worth_reading(archive, name, years)]
    needed: set[str] = set()
    for year in years or {named_year(name) for name in archive.names()}:
        own = [f"{year}.{venue}" for venue in venues]
        # With years given, trying the venues' own files first can save the request for the file listing.
        worth_trying = own and (years or set(own) <= set(archive.names()))
        if worth_trying and all(_has_own_file(archive, year, venue) for venue in venues):
            needed.update(own)
        else:
            needed.update(name for name in archive.names() if year in likely_years(name))
    return sorted(_may_hold(needed, venues))


def _read_files(
    archive: Archive, names: list[str], wanted: VolumeFilter, progress: Progress
) -> Iterator[Paper | Skipped]:
    """A broken file is reported at the end, so that it doesn't hold back the others."""
    faults = []
    archive.prefetch(names)
    with progress.stage("Reading the Anthology", len(names), "files") as advance:
        for name in names:
            if path := archive.file(name):
                try:
                    with path.open("rb") as stream:
                        yield from read_collection(stream, f"{archive.location}/{path.name}", wanted)
                except InputError as fault:
                    archive.distrust(name)
                    faults.append(fault.cause)
            advance(1)
    if faults:
        raise InputError(
            " ".join(faults), "Replace or remove what is broken, and run the same command again."
        )


def read_anthology(
    archive: Archive, years: Collection[int] = (), venues: Collection[str] = (), progress: Progress = SILENT
) -> Iterator[Paper | Skipped]:
    """Every entry of the volumes in any of these years and venues. An empty choice means all."""
    venues = {venue.strip().lower() for venue in venues}
    on_offer: set[str] = set()

    def wanted(year: int | None, own_venues: tuple[str, ...]) -> bool:
        if years and year not in years:
            return False
        on_offer.update(own_venues)
        return not venues or not venues.isdisjoint(own_venues)

    found = False
    for entry in _read_files(archive, _files_needed(archive, years, venues), wanted, progress):
        found = True
        yield entry
    when = f" in {'-'.join(map(str, sorted({min(years), max(years)})))}" if years else ""
    if not found and not on_offer:
        held = [named_year(name) for name in archive.names()]
        raise InputError(
            f"{archive.location} has no papers{when}.", f"Its files are from {min(held)} to {max(held)}."
        )
    if missing := sorted(venues - on_offer):
        alike = difflib.get_close_matches(missing[0], on_offer, n=5)
        cause = f"The Anthology has no venue {', '.join(map(repr, missing))}{when}."
        fix = (
            f"Did you mean {', '.join(alike)}?" if alike else "Venues are short names such as acl and emnlp."
        )
        if not found:
            raise InputError(cause, fix)
        progress.warn(f"{cause} {fix}")


def papers_by_id(
    ids: Iterable[str], location: str | os.PathLike[str] | None = None, progress: Progress = SILENT
) -> Iterator[Paper]:
    """The papers that have these ids and a usable abstract, in the order of their files."""
    wanted = set(ids)
    archive = open_archive(location, progress)
    names = sorted(name for name in set(map(collection_of, wanted)) if NAME.fullmatch(name))
    for entry in _read_files(archive, names, lambda year, venues: True, progress):
        if isinstance(entry, Paper) and entry.id in wanted:
            yield entry
