"""Stores keep the models' output, so a change to it has to change the models' version."""

import kgctl as api
from extractors import pipeline
from kg.records import Paper, text_hash
from kg.serialise import SPANS
from tests.ingesting import pattern_models, write_jsonl

# If the digest differs under the same version, raise `_INFERENCE_VERSION`. Never edit a released line.
DIGESTS = {"5-0e12f7d5a6cf2547": "10b936a8cb8a25ef", "6-80b66cea10d511eb": "c24062e3b250a1ab"}

# Clear cases, compared without their probabilities, so that rounding on another CPU changes nothing.
ABSTRACTS = [
    "We propose Zed, a sparse attention method for machine translation. On WMT14 English-German, "
    "Zed improves BLEU by 1.4 points over a Transformer baseline and reduces latency by 20%.",
    "We study named entity recognition.Pruning reduces memory usage by 40% with no loss in F1.",
    "We study question answering. We find that quantization degrades accuracy by 5%.",
    "We study sentiment analysis. We find no evidence that pruning improves accuracy.",
    "We describe a corpus of radio messages between ships for speech recognition.",
]


def sample_output(models):
    papers = [Paper(id=str(number), abstract=text) for number, text in enumerate(ABSTRACTS)]
    for found in models.predict(papers):
        yield found.tasks[0].name
        for claim in found.claims:
            spans = [f"{name}={span.text}" for name in SPANS if (span := getattr(claim, name))]
            yield " | ".join([claim.direction, str(claim.stated_outcome), *spans])


def test_the_version_changes_with_the_output(monkeypatch):
    monkeypatch.setenv("KGCTL_PRECISION", "float32")
    models = pipeline.Extractors("cpu")
    output = list(sample_output(models))
    assert {models.version: text_hash(*output)}.items() <= DIGESTS.items(), "\n".join(output)


def test_an_ingest_reads_papers_again_after_the_version_is_raised(tmp_path, monkeypatch):
    write_jsonl(tmp_path / "papers.jsonl", {"id": "a", "title": "Zed", "abstract": ABSTRACTS[0]})

    def extracted():
        with pattern_models() as models:
            models.version = pipeline.Extractors().version
            return api.ingest_files(tmp_path / "papers.jsonl", home=tmp_path / "home").extracted

    assert (extracted(), extracted()) == (1, 0)
    monkeypatch.setattr(pipeline, "_INFERENCE_VERSION", pipeline._INFERENCE_VERSION + 1)
    assert extracted() == 1
