"""Training the detector, the extractor and their confidence."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from extractors.confidence import Calibration
from extractors.pipeline import Extractors
from extractors.runtime.adapted import AdaptedModel
from extractors.runtime.backbones import pinned
from extractors.runtime.cards import Card, read_card
from extractors.runtime.precision import choose_hardware
from extractors.training.corpus.labelled import read_labelled, read_sources
from extractors.training.corpus.scierc import read_scierc
from extractors.training.detector import train_detector
from extractors.training.recipes import DetectorRecipe, ExtractorRecipe
from extractors.training.scoring.mechanisms import is_right
from extractors.training.seq2seq.train import train_extractor
from kg.errors import InputError
from kg.progress import Progress
from kg.records import Prediction
from kgctl.jobs.training.evaluation import run_over


def _described(data: Path | None, labels: Sequence[Path], labelled: Sequence[Prediction]) -> str:
    sources = ["the MKG authors' train split"] * bool(data) + [path.name for path in labels]
    with_mechanisms = sum(bool(each.claims) for each in labelled)
    return f"{len(labelled)} abstracts, {with_mechanisms} with a mechanism, from {' and '.join(sources)}"


def train_model(
    recipe: DetectorRecipe | ExtractorRecipe,
    *,
    data: Path | None,
    labels: Sequence[Path],
    output: Path,
    command: str,
    device: str,
    progress: Progress,
) -> Path:
    """Train the model that the recipe is for, resuming if it was interrupted, and return its weights."""
    authors, others = read_sources(data, "train", labels)
    name = "detector" if isinstance(recipe, DetectorRecipe) else "extractor"
    described = _described(data, labels, authors + others)
    if recipe.start_from:
        earlier = read_card(Path(recipe.start_from) / f"{name}.safetensors")
        shape = {"rank": earlier.settings.get("rank", 0), "layers": earlier.settings.get("layers")}
        recipe = replace(recipe, backbone=earlier.backbone or "", **shape)
        command, described = f"{earlier.command} && {command}", f"{earlier.data}; then {described}"
    recipe = replace(recipe, backbone=pinned(recipe.backbone))
    output.mkdir(parents=True, exist_ok=True)
    checkpoint = output / f"{name}.checkpoint"
    model: AdaptedModel
    if isinstance(recipe, DetectorRecipe):
        model = train_detector(recipe, authors, others, choose_hardware(device), checkpoint, progress)
    else:
        if recipe.scierc_epochs and not data:
            raise InputError("Training on SciERC needs the folder that holds it.", "Give --data DIR.")
        scierc = read_scierc(data) if data and recipe.scierc_epochs else []
        model = train_extractor(
            recipe, authors, others, scierc, choose_hardware(device), checkpoint, progress
        )
    settings = asdict(recipe)
    card = Card(
        backbone=settings.pop("backbone"),
        seed=settings.pop("seed"),
        data=described,
        command=command,
        settings=settings,
    )
    weights = output / f"{name}.safetensors"
    model.save(weights, card)
    checkpoint.unlink()
    return weights


def train_confidence(
    *, labels: Sequence[Path], least: float, output: Path, command: str, device: str, progress: Progress
) -> Path:
    """Calibrate the models in `output`, or the shipped ones, on labels that they were not trained on."""
    labelled = read_labelled(None, "train", labels)
    output.mkdir(parents=True, exist_ok=True)
    found = run_over(Extractors(device, output).candidates, labelled, progress)
    probabilities = [each.features for candidates in found for each in candidates]
    right = [
        is_right(each.claim, gold.claims)
        for gold, candidates in zip(labelled, found, strict=True)
        for each in candidates
    ]
    card = Card(
        backbone=None,
        data=_described(None, labels, labelled),
        command=command,
        seed=0,
        settings={"least_confidence": least},
    )
    weights = output / "confidence.safetensors"
    Calibration.fit(probabilities, right).save(weights, card)
    return weights
