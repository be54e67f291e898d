"""APE's weight files. Each holds all that differs from the backbone, so an adapter's has its prefix too."""

from dataclasses import asdict, dataclass
from pathlib import Path

from extractors.ape.model import Ape
from extractors.ape.recipe import ApeRecipe, Part, Phase, Wording
from extractors.runtime.cards import Card, read_card
from extractors.runtime.precision import Hardware
from kg.errors import InputError, ModelError


@dataclass(frozen=True, kw_only=True)
class Run:
    """One finished training command."""

    phase: str
    tuned: str
    data: str
    steps: int
    batch: int
    seconds: float
    seed: int
    kept_step: int

    @property
    def summary(self) -> str:
        return (
            f"{self.steps} steps of {self.batch} in {self.seconds / 60:.1f} min on {self.data},"
            f" seed {self.seed}, tuned {self.tuned}, kept step {self.kept_step}"
        )


@dataclass(frozen=True, kw_only=True)
class Weights:
    """A weight file, as its card describes it."""

    path: Path
    backbone: str
    phase: Phase
    tuned: Part
    parts: frozenset[Part]
    wording: Wording
    datasets: tuple[str, ...]
    runs: tuple[Run, ...]  # every run that led to these weights, including the first phase's
    consulted_below: float | None = None  # as in `ApeRecipe`

    @classmethod
    def at(cls, path: Path, phase: Phase | None = None) -> "Weights":
        """Given a folder, the weights of that phase in it: by default the adapter's."""
        path = path / f"{phase or Phase.SPECIFIC}.safetensors" if path.is_dir() else path
        if not path.is_file():
            raise InputError(f"There are no weights {path}.", "Name a file that `kgctl train ape` wrote.")
        card = read_card(path)
        try:
            weights = cls(
                path=path,
                backbone=str(card.backbone),
                phase=Phase(card.settings["phase"]),
                tuned=Part(card.settings["tune"]),
                parts=frozenset(map(Part, card.settings["parts"])),
                wording=Wording(**card.settings["wording"]),
                datasets=tuple(card.settings["datasets"]),
                runs=tuple(Run(**run) for run in card.settings["runs"]),
                consulted_below=card.settings.get("consulted_below"),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"The card of {path} is not one of APE's.", "Name a file that `kgctl train ape` wrote."
            ) from error
        if phase and weights.phase is not phase:
            raise InputError(
                f"{path} is from `kgctl train ape {weights.phase}`.",
                f"Name one from `kgctl train ape {phase}`.",
            )
        return weights

    def put_into(self, model: Ape) -> None:
        model.restore(self.path, model.parameters_of(self.parts))

    def load(self, hardware: Hardware) -> Ape:
        model = Ape(self.backbone, self.parts).placed_on(hardware)
        self.put_into(model)
        model.prepare_for_inference()
        return model

    def save(self, model: Ape, recipe: ApeRecipe, command: str, scores: dict[str, float]) -> None:
        settings = {name: value for name, value in asdict(recipe).items() if name not in ("backbone", "seed")}
        settings |= {
            "parts": sorted(self.parts),
            "datasets": self.datasets,
            "runs": [asdict(run) for run in self.runs],
            "total_steps": sum(run.steps for run in self.runs),
            "total_seconds": round(sum(run.seconds for run in self.runs), 1),
        }
        card = Card(
            backbone=self.backbone,
            data=self.runs[-1].data,
            command=command,
            seed=recipe.seed,
            settings=settings,
            scores=scores,
        )
        model.save(self.path, card)
