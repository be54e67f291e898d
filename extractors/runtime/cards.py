"""Weight files and their cards. A model called NAME is `NAME.safetensors` beside `NAME.json`."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from kg.errors import ModelError
from kg.files.writing import replacing

SHIPPED = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True, kw_only=True)
class Card:
    """Where a weight file came from, and the settings needed to use it."""

    backbone: str | None
    data: str
    command: str
    seed: int
    settings: dict[str, Any]
    scores: dict[str, float] = field(default_factory=dict)


def weights_path(name: str, folder: Path | None = None) -> Path:
    """A model's weights in the folder, or in KGCTL_MODELS; the shipped ones where that has none."""
    chosen = folder or Path(os.environ.get("KGCTL_MODELS") or SHIPPED)
    if not chosen.is_dir():
        raise ModelError(f"There is no models folder {chosen}.", "Name one that `kgctl train` wrote.")
    for candidate in (chosen, SHIPPED):
        if (path := candidate / f"{name}.safetensors").is_file():
            return path
    raise ModelError(f"The weights of the {name} are missing from {SHIPPED}.", "Install kgctl again.")


def read_card(weights: Path) -> Card:
    path = weights.with_suffix(".json")
    try:
        return Card(**json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"Can't read the card {path}: {error}.", "Train or install the model again."
        ) from error


def write_card(weights: Path, card: Card) -> None:
    with replacing(weights.with_suffix(".json")) as partial:
        partial.write_text(json.dumps(asdict(card), indent=2) + "\n", encoding="utf-8")


def record_scores(weights: Path, scores: dict[str, float]) -> None:
    """Add scores to the card of these weights, if the folder has them."""
    if weights.exists():
        card = read_card(weights)
        write_card(weights, replace(card, scores=card.scores | scores))


def fingerprint(weights: Iterable[Path]) -> str:
    """Changes when the models' output may: with their weights or settings, not with their scores."""
    digest = hashlib.sha256()
    for path in weights:
        digest.update(path.read_bytes())
        digest.update(json.dumps(read_card(path).settings, sort_keys=True).encode())
    return digest.hexdigest()[:16]
