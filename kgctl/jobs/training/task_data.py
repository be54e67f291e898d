"""Fetching Papers With Code's dumps, and building the task hierarchy from them."""

from pathlib import Path

from ingest.http import download
from kg.errors import InputError, SourceError
from kg.hierarchy.build import HierarchyReport, build_hierarchy
from kg.hierarchy.pwc import read_listed_tasks
from kg.progress import SILENT, Progress
from kgctl.jobs.output import writing

_DUMPS = ("jul-28-evaluation-tables.json.gz", "jul-29-papers-with-abstracts.json.gz")


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def fetch_pwc(folder: Path, *, archive: str, progress: Progress = SILENT) -> list[Path]:
    """Download the dumps that the folder lacks. They are final, so one that is there is kept."""
    paths = [folder / name for name in _DUMPS]
    for path in paths:
        if path.is_file() and _is_gzip(path):
            progress.note(f"{path} is there already.")
            continue
        download(f"{archive.rstrip('/')}/{path.name}", path, progress=progress)
        if not _is_gzip(path):
            path.unlink()
            raise SourceError(
                f"What the archive sent for {path.name} is not a gzip file.", "Check --archive."
            )
    return paths


def write_hierarchy(source: Path, output: Path) -> HierarchyReport:
    if output.resolve() == source.resolve():
        raise InputError(f"The hierarchy would overwrite its source, {source}.", "Choose another --output.")
    hierarchy, report = build_hierarchy(read_listed_tasks(source))
    if not hierarchy.names:
        raise InputError(f"{source} lists no tasks.", "Name the evaluation-tables dump or a tasks.jsonl.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with writing(output) as file:
        file.write(hierarchy.to_jsonl())
    return report
