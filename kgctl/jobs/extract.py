"""Running the models over files, and storing nothing."""

from collections.abc import Iterator

from extractors.pipeline import Extractors
from ingest.files import read_files
from kg.errors import KgctlError
from kg.mechanisms import to_mechanisms
from kg.progress import SILENT, Progress
from kg.records import Extraction, Paper, Skipped
from kgctl.jobs.ingest.pipeline import Models, open_extractors
from kgctl.jobs.ingest.sources import Paths, existing_paths


def _extract_chunk(extractors: Extractors, chunk: list[Paper | Extraction]) -> Iterator[Extraction]:
    predictions = iter(extractors.predict([each for each in chunk if isinstance(each, Paper)]))
    for each in chunk:
        if isinstance(each, Paper):
            prediction = next(predictions)
            yield Extraction(each, prediction.tasks, to_mechanisms(each, prediction.claims))
        else:
            yield each


def _extract(names: list[str], extractors: Extractors, progress: Progress) -> Iterator[Extraction]:
    chunk: list[Paper | Extraction] = []
    entries = read_files(names, progress)
    failure = None
    with progress.stage("Extracting") as advance:
        while True:
            try:
                entry = next(entries, None)
            except KgctlError as error:  # what was read before it is still extracted
                entry, failure = None, error
            if isinstance(entry, Skipped):
                progress.warn(f"{entry.where}: {entry.reason}")
                if entry.paper and entry.paper.abstract:
                    chunk.append(Extraction(entry.paper))
            elif entry:
                chunk.append(entry)
            if entry is None or len(chunk) == extractors.papers_per_chunk:
                yield from _extract_chunk(extractors, chunk)
                advance(len(chunk))
                chunk = []
            if entry is None:
                break
    if failure:
        raise failure


def extract(
    paths: Paths, *, device: str = "auto", models: Models = None, progress: Progress = SILENT
) -> Iterator[Extraction]:
    """One extraction for each record that has an abstract, in input order, under its own id.

    An abstract that the models can't read, such as one not in English, gets an empty one and a warning.
    """
    return _extract(existing_paths(paths), open_extractors(device, models), progress)
