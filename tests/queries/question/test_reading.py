from datetime import date
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.hierarchy import load_hierarchy
from kg.metrics import name_metric
from kg.progress import SILENT
from kgctl.jobs.home import open_store
from queries.index import Index
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question import Speller, read_query
from queries.question.words import data_lines
from queries.records import LONGEST_QUESTION, Constraints, Filters, Query
from tests.support import fill_store, prediction

MT, NER, ASR = "Machine Translation", "Named Entity Recognition", "Speech Recognition"
SUM, RAG, KD = "Text Summarization", "Retrieval-augmented Generation", "Knowledge Distillation"
TASKS = [MT, NER, ASR, SUM, RAG, KD, "Data Augmentation", "Dependency Parsing", "Protein Annotation"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    home = tmp_path_factory.mktemp("graph")
    abstract = "Rhyming improves singability. We call it Spead, after the fluence of light."
    papers = (
        prediction(f"p{n}", abstract, ("Rhyming", "singability"), tasks=[task])
        for n, task in enumerate(TASKS)
    )
    fill_store(home, *papers)
    index = Index(home)
    with open_store(home) as store:
        index.catch_up(store, SILENT)
    names = Speller(index.table), EffectNames(index), TaskNames(index)
    return lambda question=None, **given: read_query(Query(question=question, **given), *names)


def slots(reading):
    """Every slot that is filled, so that a table's row also says which stay open."""
    query = reading.query
    found = {
        "effect": query.effect,
        "further": ", ".join(metric.name for metric in reading.further_metrics),
        "task": query.task,
        "operation": query.operation,
        "intent": reading.intent != "find" and reading.intent,
        "sides": reading.sides,
        "keep": ", ".join(query.constraints.keep),
        "conceded": ", ".join(reading.conceded),
        "without": ", ".join(query.constraints.without),
        "at_least": query.constraints.at_least,
        "ignored": ", ".join(query.ignored),
        **{name: getattr(query.filters, name) for name in ("year", "venue", "dataset", "baseline")},
    }
    return {name: value for name, value in found.items() if value}


def compare(*sides, **more):
    return {"intent": "compare", "sides": sides, "operation": sides[0], **more}


def harms(operation, **more):
    return {"intent": "harms", "operation": operation, **more}


EFFECTS_AND_TASKS = {
    "how to improve BLEU for machine translation": {"effect": "BLEU", "task": MT},
    "how do I make NER faster": {"effect": "speed", "task": NER},
    "make NMT decoding less slow": {"effect": "inference speed", "task": MT},
    "more robust speech recognition": {"effect": "robustness", "task": ASR},
    "improve precision and recall": {"effect": "precision", "further": "recall"},
    "our RAG bot is too slow and too expensive": {"effect": "speed", "further": "cost", "task": RAG},
    "mitigate gender bias": {"effect": "gender bias"},
    "improve singability": {"effect": "singability"},
    "shrink the KV cache": {"effect": "KV cache"},
    "debias a tagger": {"effect": "bias"},
    "improve flurbiness for MT": {"task": MT},
    "improve parsing": {"task": "Dependency Parsing"},
    "improve grammatical error correction": {"task": "Grammatical Error Correction"},
    "how to measure social bias": {},
    "how do I detect hallucinations": {},
    "tips for annotation": {},
    "how do I stop my RAG system from hallucinating?": {"effect": "hallucination", "task": RAG},
    "prevent my tagger from overfitting": {"effect": "overfitting"},
    "keep the bot from repeating": {"effect": "repetition"},
    "what can be learned from forgetting": {},
    "what helps small models with NER?": {"task": NER},
    "improve NER in smaller language models": {"task": NER},
    "I need a smaller model for NER": {"effect": "model size", "task": NER},
    "improve BLEU for SMT": {"effect": "BLEU", "task": MT},
    "planning with an SMT solver": {},
    "Quick question: most of the time my tagger confuses cases.": {},
    "reduce the cost of human evaluation": {"effect": "cost"},
}
DESCRIPTIONS = {
    "My summarizer keeps making things up. Ideas?": {"effect": "hallucination", "task": SUM},
    "my summaries are factually inconsistent": {"effect": "hallucination", "task": SUM},
    "my bot gives dull, repetitive replies": {"effect": "diversity"},
    "it won't fit on our GPU": {"effect": "memory"},
    "Hi! We do MT. Training takes weeks, and I'm stuck.": {"effect": "training time", "task": MT},
    "the model forgot everything it had learned": {"effect": "forgetting"},
    "I can't fit Llama on my single GPU": {"effect": "memory"},
    "the 7B model doesn't fit in 24GB": {"effect": "memory"},
    "I have 10 million sentence pairs for MT": {"task": MT, "ignored": "10 million sentence pairs"},
    "how to make up for missing modalities": {},
}
METHODS = {
    "improve NER using memory networks": {"task": NER, "operation": "memory networks"},
    "what helps with NER": {"task": NER},
    "data augmentation for NER": {"task": NER, "operation": "data augmentation"},
    "how to improve knowledge distillation": {"task": KD},
    "improve knowledge distillation for MT": {"task": MT},
    "reduce hallucination in RAG": {"effect": "hallucination", "task": RAG},
    "does RAG reduce hallucination?": {"effect": "hallucination", "operation": "RAG"},
    "what does knowledge distillation do, and where?": {"operation": "knowledge distillation"},
    "does back-translation improve BLEU in NMT?": {
        "effect": "BLEU",
        "task": MT,
        "operation": "back-translation",
    },
    "does GPT-3.5 help?": {"operation": "GPT-3.5"},
    "does anyone know what can help": {},
    "why do LLMs fail at planning": {},
}
INTENTS = {
    "does pruning ever hurt?": harms("pruning"),
    "downsides of in-context learning for NER": harms("in-context learning", task=NER),
    "is dropout bad for calibration": harms("dropout", effect="calibration"),
    "does reranking increase latency": harms("reranking", effect="latency"),
    "can pruning make bias worse": harms("pruning", effect="bias"),
    "when does pruning make things worse": harms("pruning"),
    "is there any harm in label smoothing": harms("label smoothing"),
    "does pruning hurt accuracy": harms("pruning", effect="accuracy", further="performance"),
    "LoRA or adapters?": compare("LoRA", "adapters"),
    "what's different about NER since 2020": {"intent": "survey", "task": NER, "year": "2020-"},
    "LoRA vs. full fine-tuning": compare("LoRA", "full fine-tuning"),
    "compare pruning and quantization": compare("pruning", "quantization"),
    "is chain of thought really better than voting?": compare("chain of thought", "voting"),
    "Is Mamba faster than attention?": compare("Mamba", "attention", effect="speed"),
    "Which is better for NER, adapters or LoRA?": compare("adapters", "LoRA", task=NER),
    "sparse vs dense retrieval": compare("sparse retrieval", "dense retrieval"),
    "greedy vs lattice translation": compare("greedy", "lattice", task=MT),
    "what beats bert on SQuAD": {
        "intent": "compare",
        "sides": ("bert",),
        "baseline": "BERT",
        "dataset": "SQuAD",
    },
    "reduce the number of trainable parameters compared to LoRA": {"effect": "parameters"},
    "lower latency compared with beam search": {"effect": "latency"},
    "pruning compared to quantization": compare("pruning", "quantization"),
    "speed vs accuracy": {"effect": "speed", "further": "accuracy"},
    "what changed in MT between 2018 and 2022": {"intent": "survey", "task": MT, "year": "2018-2022"},
    "how has summarization evolved": {"intent": "survey", "task": SUM},
    "trends in NER": {"intent": "survey", "task": NER},
}
CONSTRAINTS = {
    "speed up MT without losing BLEU": {"effect": "speed", "task": MT, "keep": "BLEU"},
    "speed up MT with worse BLEU": {"effect": "speed", "task": MT, "conceded": "BLEU"},
    "less toxicity while keeping fluency and diversity": {"effect": "toxicity", "keep": "fluency, diversity"},
    "fewer parameters, no drop in F1": {"effect": "parameters", "keep": "F1"},
    "improve F1 without increasing latency": {"effect": "F1", "keep": "latency"},
    "improve F1 without making the model bigger": {"effect": "F1", "keep": "model size"},
    "summaries without hallucinations": {"effect": "hallucination", "task": SUM},
    "reduce bias without fine-tuning": {"effect": "bias", "without": "fine-tuning"},
    "reduce bias with fine-tuning": {"effect": "bias", "operation": "fine-tuning"},
    "We can't retrain. How do we reduce bias?": {"effect": "bias", "without": "training"},
    "we can't retrain BERT, how to reduce bias": {"effect": "bias", "without": "training"},
    "we can't train BERT on our laptop": {},
    "I can't load BERT": {},
    "non-LLM methods for NER": {"task": NER, "without": "LLM"},
    "BERT-free NER": {"task": NER, "without": "BERT"},
    "reduce latency but accuracy can drop": {"effect": "latency", "conceded": "accuracy"},
    "faster MT, even if BLEU suffers": {"effect": "speed", "task": MT, "conceded": "BLEU"},
    "faster MT, I don't care about BLEU": {"effect": "speed", "task": MT, "ignored": "BLEU"},
    "better F1, latency doesn't matter": {"effect": "F1", "ignored": "latency"},
    "defend against jailbreaks without over-refusal": {"keep": "over-refusal"},
    "better F1, no extra data": {"effect": "F1", "without": "extra data"},
    "less memory, but not with pruning or LoRA": {"effect": "memory", "without": "pruning, LoRA"},
    "at least 2× faster": {"effect": "speed", "at_least": "2x"},
    "cut WER by more than 10%": {"effect": "WER", "at_least": "10%"},
    "gain at least 1.5 BLEU": {"effect": "BLEU", "at_least": "1.5 points"},
    "twice as fast": {"effect": "speed", "at_least": "2x"},
    "get over 90% accuracy": {"effect": "accuracy", "ignored": "over 90%"},
    "a speedup with under 1% accuracy drop": {"effect": "speed", "keep": "accuracy", "ignored": "under 1%"},
    "NER, not in English": {"task": NER, "ignored": "not in English"},
}
SCOPES = {
    "NER since 2022": {"task": NER, "year": "2022-"},
    "NER after 2019 but before 2023": {"task": NER, "year": "2020-2022"},
    "reduce latency 2023": {"effect": "latency", "year": "2023"},
    "NER with batch size 2024": {"task": NER},
    "NER in 2021": {"task": NER, "year": "2021"},
    "NER, 2019–2021": {"task": NER, "year": "2019-2021"},
    "EMNLP 2023 papers on NER": {"task": NER, "year": "2023", "venue": "emnlp"},
    "NER at ACL or EMNLP": {"task": NER, "ignored": "ACL, EMNLP"},
    "BLEU on WMT 2014": {"effect": "BLEU", "dataset": "WMT14"},
    "F1 on CoNLL 2003": {"effect": "F1", "dataset": "CoNLL-2003"},
    "BLEU on WMT 2014 and 2016": {"effect": "BLEU"},
    "NER from 2000 examples": {"task": NER},
    "a model trained on SQuAD": {},
}
READINGS = EFFECTS_AND_TASKS | DESCRIPTIONS | METHODS | INTENTS | CONSTRAINTS | SCOPES


@pytest.mark.parametrize("question", READINGS)
def test_a_question_fills_these_slots_and_no_others(read, question):
    assert slots(read(question)) == READINGS[question]


@pytest.mark.parametrize(
    ("question", "outcome", "movement"),
    [
        ("improve WER", "better", "negative"),
        ("get latency down", "better", "negative"),
        ("best way to increase latency", "worse", "positive"),
        ("how to make NER slower", "worse", "negative"),
        ("what hurts accuracy", "worse", "negative"),
        ("keep it from forgetting", "better", "negative"),
        ("avoid hurting BLEU", "better", "positive"),
        ("my accuracy dropped after pruning", "better", "positive"),
        ("does pruning hurt", "worse", None),
        ("does pruning help NER", None, None),
        ("BLEU", None, None),
    ],
)
def test_the_aim(read, question, outcome, movement):
    query = read(question).query
    assert (query.outcome, query.movement) == (outcome, movement)


@pytest.mark.parametrize(
    ("question", "typos"),
    [
        ("imrpove acuracy", {"imrpove": "improve", "acuracy": "accuracy"}),
        ("make it faste", {"faste": "faster"}),
        ("improve blue for translaton", {"blue": "BLEU", "translaton": "translation"}),
        ("improve blue whale detection", {}),
        ("rogue agents", {}),
        ("spead and fluence", {}),
        ("mbti entrainment", {}),
        ("halucinaton", {"halucinaton": "hallucination"}),
        ("my model waffles and rambles", {}),
    ],
)
def test_typos_are_mended_and_real_words_are_not(read, question, typos):
    assert dict(read(question).typos) == typos


@pytest.mark.parametrize(
    ("question", "text", "qualifiers"),
    [
        ("what really helps low-resource MT?", "low-resource MT", ("low-resource",)),
        ("reduce bias in Swahili LLMs without LoRA, ACL 2024", "reduce bias Swahili LLMs", ("Swahili LLMs",)),
        ("speed up BERT by at least 2x without losing F1", "speed up BERT F1", ("BERT",)),
        ("we are paying a fortune for GPT-4", "cost GPT-4", ("GPT-4",)),
        ("our MT is slow in production, for our app", "MT slow", ()),
        ("our RAG bot hallucinates every time", "RAG hallucinates", ()),
        ("NER for our app reviews", "NER app reviews", ("app reviews",)),
        ("we only have 200 labelled sentences for NER", "few-shot NER", ("few-shot",)),
        ("MT with 5k sentence pairs", "MT low-resource", ("low-resource",)),
        ("my judge prefers longer answers", "judge longer answers", ("judge", "longer answers")),
        ("how to get shorter summaries", "shorter summaries", ("shorter",)),
        ("my NER no longer generalizes", "NER generalizes", ()),
        ("improve BLEU for SMT", "BLEU SMT", ("SMT",)),
        ("hello, can you help me please?", "", ()),
    ],
)
def test_the_text_to_search_by(read, question, text, qualifiers):
    reading = read(question)
    assert (reading.text, reading.query.qualifiers) == (text, qualifiers)


def test_lay_words_imply_the_terms_of_the_field(read):
    assert {"faithfulness", "factuality"} <= {*read("it keeps making things up").implied}
    assert "low-resource" in read("I have very few labelled examples").implied
    assert "length bias" in read("the reward model favours wordy replies").implied
    assert read("pick few-shot examples").implied == ()


def test_the_descriptions_name_real_metrics_and_tasks():
    heads = [line.partition(":")[0].partition(" ") for line in data_lines("descriptions.txt")]
    metrics = [name for kind, _, name in heads if kind == "effect"]
    tasks = [name for kind, _, name in heads if kind == "task"]
    assert metrics and metrics == [name_metric(name).name for name in metrics if name_metric(name).is_known]
    assert tasks and tasks == [load_hierarchy().resolve(name) for name in tasks]


def test_what_the_caller_gives_wins_and_constraints_add_up(read):
    reading = read(
        "3x faster NER since 2020 at ACL without losing F1 and without pruning",
        effect="memory",
        task="MT",
        filters=Filters(year=2018, has_amount=True),
        constraints=Constraints(keep=("BLEU",), without=("LoRA",), at_least="10%"),
    )
    query = reading.query
    assert (reading.metric.name, reading.tasks) == ("memory", (MT,))
    assert query.filters == Filters(year=2018, has_amount=True, venue="acl")
    assert query.constraints == Constraints(keep=("BLEU", "F1"), without=("LoRA", "pruning"), at_least="10%")
    assert query.ignored == ("2020-",)


_PIECES = (
    "does what is vs than without losing by 2x % since 2021 ACL on with BLEU MT - , . _ make up not é \ud800"
)


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=5), max_size=14))
def test_any_text_is_read(read, pieces):
    reading = read(" ".join(pieces))
    assert all(reading.query.qualifiers) and all(reading.sides) and all(reading.query.constraints.without)


@pytest.mark.parametrize("piece", ["does a ", "without the ", "F1 or ", "x-", "make ", "no pruning or "])
def test_a_question_of_the_greatest_length_is_read(read, piece):
    question = (piece * LONGEST_QUESTION)[: LONGEST_QUESTION - 15] + ". NER, in 2021"
    assert read(question).query.filters.year == "2021"


@pytest.mark.parametrize(
    ("question", "effect"),
    [("steer generation at decoding time", None), ("reduce toxicity at inference time", "toxicity")],
)
def test_a_stage_is_no_metric(read, question, effect):
    assert read(question).query.effect == effect


def test_the_last_years_count_back_from_today(read, monkeypatch):
    monkeypatch.setattr("queries.question.steps.scope.date", Mock(today=lambda: date(2030, 12, 31)))
    assert slots(read("NER in the last two years")) == {"task": NER, "year": "2028-"}
