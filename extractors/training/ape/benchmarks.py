"""A benchmark's split as prompts, from the user's data folder."""

from pathlib import Path

from extractors.ape.events import Dataset
from extractors.ape.ontology import listed_templates, read_paie_templates
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import Wording
from extractors.ape.templates import Template
from extractors.training.ape.corpora import read_split
from kg.errors import InputError

_PAIE_NAMES = {Dataset.RAMS: "rams", Dataset.WIKIEVENTS: "wikievent", Dataset.ACE05: "ace"}


def _templates(data: Path, dataset: Dataset) -> tuple[dict[str, Template], str]:
    """The dataset's templates, and where they come from."""
    if dataset not in _PAIE_NAMES:
        return listed_templates(read_split(data, dataset, "train")), f"the train split of {dataset}"
    path = data / "ontology" / "paie" / f"prompts_{_PAIE_NAMES[dataset]}_full.csv"
    if not path.is_file():
        raise InputError(f"There is no {path}.", "Copy it from data/prompts in github.com/mayubo2333/PAIE.")
    return read_paie_templates(path, dataset), str(path)


def read_prompts(data: Path, dataset: Dataset, split: str, wording: Wording) -> list[Prompt]:
    events = read_split(data, dataset, split)
    if not wording.role_slots:
        return [Prompt.shared(event, wording) for event in events]
    templates, origin = _templates(data, dataset)
    if missing := sorted({event.type for event in events} - templates.keys()):
        raise InputError(f"There is no template for the event type {missing[0]!r} in {origin}.")
    return [Prompt(event, templates[event.type], wording) for event in events]
