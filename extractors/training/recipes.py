"""The settings of a training run. Each shipped model's card has its own. Imports no torch."""

from dataclasses import dataclass
from enum import StrEnum

LEAST_CONFIDENCE = 0.3


class Augmentation(StrEnum):
    """The paper's additions to the detector's training set."""

    SENTENCES = "sentences"
    SWAP = "swap"
    SUBSTITUTE = "substitute"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    backbone: str
    epochs: int
    rate: float
    rank: int  # of the adapters
    layers: int | None = None  # how many of an encoder-only backbone's are kept, from the lowest
    batch: int = 8
    seed: int = 0
    start_from: str | None = None  # a folder of trained weights to continue from
    authors_repeats: int = 1  # how often an epoch holds each of the MKG authors' abstracts
    frozen_layers: int = 0  # the encoder's lowest, which then need no backward pass
    dropout: bool = True  # of states and words; a single pass over fresh labels needs none


@dataclass(frozen=True, kw_only=True)
class DetectorRecipe(Recipe):
    backbone: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 2
    rate: float = 2e-3
    rank: int = 16
    augmentations: tuple[Augmentation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ExtractorRecipe(Recipe):
    backbone: str = "facebook/bart-base"
    epochs: int = 3
    rate: float = 8e-4
    rank: int = 32
    scierc_epochs: int = 0
    negative_share: float = 0.25  # of the abstracts without a mechanism, drawn anew each epoch
    gain_share: float = 1.0  # of those whose labelled outcomes are all `better` or `unknown`
    harm_repeats: int = 1  # how often an epoch holds each abstract with a `worse` outcome
    denied_share: float = 0.0  # of the abstracts, to be also reworded as a denial where their wording allows
    # Flags the MKG authors' examples to the decoder, so that inference can switch their conventions off.
    authors_conventions: bool = False
    sentences_dropped: float = 0.3  # the share of unlabelled sentences left out of an example
    steps: int | None = None  # ends the run early, with the whole decay of the learning rate
    decay_share: float = 1.0  # of the steps; the rate is constant between the warm-up and these


PAPER_DETECTOR = DetectorRecipe(
    backbone="allenai/scibert_scivocab_uncased", rate=5e-4, augmentations=tuple(Augmentation)
)
PAPER_EXTRACTOR = ExtractorRecipe(backbone="sshleifer/distilbart-cnn-12-6", rate=4e-4, scierc_epochs=2)
