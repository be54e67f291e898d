"""Giving an ingest's papers their predictions: from the precomputed readings, or from the models."""

from collections.abc import Generator
from contextlib import closing
from functools import partial

from extractors.pipeline import Extractors
from extractors.readings import Readings, read_readings, readings_path
from kg.errors import ModelError
from kg.progress import Progress
from kg.records import Prediction
from kg.store import Store
from kg.store.extractions import save_predictions
from kg.store.intake import Intake
from kgctl.jobs.ingest.cluster import Chunks, predict_on_cluster
from kgctl.jobs.ingest.summary import RecordCounter

_READINGS_PER_COMMIT = 1000


def precomputed_version(models: str) -> str:
    """What the store records in place of the models' version, so that --recompute can find these papers."""
    return f"{models}+precomputed"


def open_readings(models: str, progress: Progress) -> Readings | None:
    """The installed readings, if these very models made them."""
    path = readings_path()
    if path is None:
        return None
    try:
        readings = read_readings(path)
    except ModelError as error:
        raise ModelError(error.cause, f"{error.fix} With --recompute, an ingest does without it.") from error
    if readings.models != models:
        progress.warn(
            f"The readings {path} are not used: they are of models {readings.models}, and these are {models}."
        )
        return None
    return readings


class Predictor:
    """Saves each batch as it is made, so that a stopped ingest loses little."""

    def __init__(self, store: Store, intake: Intake, tally: RecordCounter, progress: Progress) -> None:
        self._store, self._intake, self._tally, self._progress = store, intake, tally, progress

    def take_readings(self, readings: Readings, accepted: tuple[str, ...]) -> None:
        """`accepted` are the versions whose stored predictions are left as they are."""
        if not (total := self._intake.count_unread(accepted)):
            return
        with self._progress.stage("Looking up precomputed readings", total) as advance:
            for papers in self._intake.unread(accepted, _READINGS_PER_COMMIT):
                predictions = list(filter(None, map(readings.find, papers)))
                save_predictions(self._store, predictions, precomputed_version(readings.models))
                self._tally.count_predictions(predictions, precomputed=True)
                advance(len(papers))

    def run_models(self, extractors: Extractors, accepted: tuple[str, ...], ray: str | None) -> None:
        unread = partial(self._intake.unread, accepted)
        predicted = (
            _predict_here(unread, extractors) if ray is None else predict_on_cluster(ray, unread, extractors)
        )
        total = self._intake.count_unread(accepted)
        with self._progress.stage("Extracting", total) as advance, closing(predicted):
            for predictions in predicted:
                save_predictions(self._store, predictions, extractors.version)
                self._tally.count_predictions(predictions, precomputed=False)
                advance(len(predictions))


def _predict_here(unread: Chunks, extractors: Extractors) -> Generator[list[Prediction]]:
    return (extractors.predict(chunk) for chunk in unread(extractors.papers_per_chunk))
