"""The training loop: seeded, and resumed from its checkpoint to the same weights."""

import random
import re
import time
from collections.abc import Callable, Sequence, Set
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import torch

from extractors.runtime.adapted import AdaptedModel, TrainedModel
from extractors.runtime.cores import Workers
from extractors.runtime.words import Passage
from extractors.training.recipes import Recipe
from kg.errors import InputError
from kg.files.writing import replacing
from kg.progress import Progress
from kg.records import text_hash

Example = TypeVar("Example")

_SECONDS_BETWEEN_CHECKPOINTS = 120
_WARM_UP_SHARE = 0.06
_BATCHES_SORTED_TOGETHER = 64
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


class Schedule(Protocol):
    """What the loop reads of a recipe."""

    @property
    def rate(self) -> float: ...

    @property
    def seed(self) -> int: ...


@dataclass
class Fitted:
    """A run's training time, summed over resumptions, and its best step and dev score."""

    seconds: float = 0.0  # in training steps, without scoring and saving
    best_step: int | None = None
    best_score: float | None = None


def thinned(passage: Passage, labelled: Set[int], share: float, rng: random.Random) -> Passage:
    """Sentence dropout: the passage without a random share of the sentences that are not in `labelled`."""
    sentences = passage.sentences
    kept = labelled | {number for number in sentences if rng.random() > share} or set(sentences)
    return Passage(passage.abstract, [word for word in passage.words if word.sentence in kept])


def shuffled_batches(
    examples: Sequence[Example], length: Callable[[Example], int], size: int, rng: random.Random
) -> list[list[Example]]:
    """Random batches, bucketed by length to reduce padding."""
    order = rng.sample(examples, len(examples))
    batches = []
    for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
        pool = sorted(order[start : start + size * _BATCHES_SORTED_TOGETHER], key=length)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    rng.shuffle(batches)
    return batches


def economise(model: AdaptedModel, recipe: Recipe) -> None:
    """Freeze the lowest layers and switch dropout off, where the recipe says so."""
    for name, value in model.encoder.named_parameters():
        if (layer := _LAYER_NUMBER.search(name)) and int(layer[1]) < recipe.frozen_layers:
            value.requires_grad_(False)
    for module in model.modules() if not recipe.dropout else ():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
        elif isinstance(getattr(module, "dropout", None), float):  # BART keeps a bare probability
            vars(module)["dropout"] = 0.0


def _backpropagate(
    model: TrainedModel,
    loss: Callable[[Sequence[Example]], torch.Tensor],
    batch: Sequence[Example],
    workers: Workers | None,
) -> float:
    """Set the gradients of a batch's mean loss, and return that loss. Each worker takes part of the batch."""
    parameters = list(model.trained_parameters().values())

    def differentiate(part: Sequence[Example]) -> list[tuple[float, Sequence[torch.Tensor | None]]]:
        with model.mixed_precision():
            value = loss(part) * (len(part) / len(batch))
        return [(value.item(), torch.autograd.grad(value, parameters, allow_unused=True))]

    parts = list(workers.share(differentiate, batch)) if workers else differentiate(batch)
    for _, gradients in parts:
        for parameter, gradient in zip(parameters, gradients, strict=True):
            if gradient is not None:
                so_far = parameter.grad
                parameter.grad = gradient.contiguous() if so_far is None else so_far + gradient
    return sum(value for value, _ in parts)


def fit(
    model: TrainedModel,
    epochs: Sequence[Sequence[Sequence[Example]]],
    loss: Callable[[Sequence[Example]], torch.Tensor],
    recipe: Schedule,
    *,
    checkpoint: Path,
    data: object,
    progress: Progress,
    warm_up_share: float = _WARM_UP_SHARE,
    decay_share: float = 1.0,
    steps: int | None = None,
    score: Callable[[], float] | None = None,
    epoch_name: str = "Epoch",
    in_parallel: bool = False,
) -> Fitted:
    """Train on each epoch's batches. A checkpoint is resumed only with the same recipe and data.

    The rate warms up, stays constant, and decays over the last `decay_share` of at most `steps` steps.
    `score`, if given, is called after each epoch, and the model ends with the weights that scored highest.
    `in_parallel` splits each batch among a CPU's cores. Its loss must draw no random numbers, whose order
    among threads would differ between runs.
    """
    run_id = text_hash(repr(recipe), repr(data))
    parameters = model.trained_parameters()
    total = sum(map(len, epochs))
    by_rate: dict[float, list[torch.nn.Parameter]] = {}
    for name, parameter in parameters.items():
        by_rate.setdefault(recipe.rate * model.rate_factor(name), []).append(parameter)
    optimizer = torch.optim.AdamW(
        [{"params": each, "lr": rate} for rate, each in by_rate.items()], fused=True
    )
    warm_up = int(total * warm_up_share) + 1
    total = min(total, steps or total)
    decaying = max(1.0, min(total * decay_share, total + 1 - warm_up))
    decay = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(step / warm_up, 1.0, (total + 1 - step) / decaying)
    )
    done, fitted = 0, Fitted()
    best: dict[str, torch.Tensor] = {}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=model.device, weights_only=True)
        if state["run_id"] != run_id:
            raise InputError(
                f"{checkpoint} is from a run with other data or settings.",
                "Repeat that run's command, delete the file, or choose another --output.",
            )
        model.load_state_dict(state["parameters"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        decay.load_state_dict(state["decay"])
        done, fitted, best = state["step"], Fitted(**state.get("fitted", {})), state.get("best", {})
        progress.note(f"Resuming at step {done} of {total}.")

    def save(step: int) -> None:
        state = {"optimizer": optimizer.state_dict(), "decay": decay.state_dict(), "parameters": parameters}
        with replacing(checkpoint) as partial, partial.open("wb") as file:
            torch.save(state | {"run_id": run_id, "step": step, "fitted": asdict(fitted), "best": best}, file)

    model.prepare_for_training()
    step, saved_at = 0, time.monotonic()
    pool = Workers(model.device) if in_parallel and model.device.type == "cpu" else nullcontext()
    with pool as workers, progress.stage("Training", total - done, "steps") as advance:
        for number, batches in enumerate(epochs, 1):
            losses = []
            for batch in batches:
                step += 1
                if not done < step <= total:
                    continue
                started = time.monotonic()
                torch.manual_seed(recipe.seed * 1_000_003 + step)
                losses.append(_backpropagate(model, loss, batch, workers))
                torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
                optimizer.step()
                decay.step()
                optimizer.zero_grad()
                fitted.seconds += time.monotonic() - started
                # An epoch's last step is saved below, with its score.
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS and batch is not batches[-1]:
                    save(step)
                    saved_at = time.monotonic()
                advance(1)
            if not losses:
                continue
            summary = f"{epoch_name} {number} of {len(epochs)}: loss {sum(losses) / len(losses):.3f}"
            if score:
                model.eval()
                reached = score()
                model.train()
                summary += f", dev score {reached:.1f}"
                if fitted.best_score is None or reached >= fitted.best_score:
                    fitted.best_step, fitted.best_score = step, reached
                    best = {name: value.detach().clone() for name, value in parameters.items()}
            save(step)
            saved_at = time.monotonic()
            progress.note(summary)
    model.load_state_dict(best, strict=False)
    model.eval()
    return fitted
