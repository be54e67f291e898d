"""Explaining the models' predictions for one abstract."""

from dataclasses import dataclass
from pathlib import Path

from extractors.pipeline import Extractors
from kg.mechanisms import to_mechanisms
from kg.records import Mechanism, Paper
from kg.store.lookup import find_paper
from kgctl.jobs.home import Home, open_store


@dataclass(frozen=True, slots=True)
class QueryAnswer:
    query: str
    effect: str | None  # what the query is about: an effect, or for a definition an operation
    answer: str | None
    probability: float


@dataclass(frozen=True)
class Explanation:
    paper: Paper
    detector_probability: float
    extractor_asked: bool
    words: tuple[tuple[str, float], ...]  # how much each adds to that probability, the largest first
    queries: tuple[QueryAnswer, ...]
    mechanisms: tuple[Mechanism, ...]


def explain(
    paper_id: str, *, samples: int = 300, device: str = "auto", models: Path | None = None, home: Home = None
) -> Explanation:
    """Run the models on a stored paper, with LIME over the detector and every query's answer."""
    with open_store(home) as store:
        paper = find_paper(store, paper_id)
    from extractors.detector.lime import word_weights
    from extractors.seq2seq.decoding import converse

    extractors = Extractors(device, models)
    [detection] = extractors.detector.detect([paper.abstract])
    passages = extractors.passages(paper.abstract, detection)
    transcripts = converse(extractors.extractor, passages) if passages else []
    return Explanation(
        paper=paper,
        detector_probability=round(detection.probability, 3),
        extractor_asked=bool(passages),
        words=tuple(word_weights(extractors.detector, paper.abstract, samples)),
        queries=tuple(
            QueryAnswer(
                turn.query.value,
                turn.effect and passage.span(turn.effect).text,
                answer.words and passage.span(answer.words).text,
                round(answer.probability, 3),
            )
            for passage, transcript in zip(passages, transcripts, strict=True)
            for turn, answer in transcript.turns
            if answer.words or not turn.given  # the empty answer that ends a list says nothing
        ),
        mechanisms=to_mechanisms(paper, extractors.claims([paper.abstract])[0]),
    )
