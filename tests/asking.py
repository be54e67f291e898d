"""An invented graph with one paper for each thing that a question must tell apart."""

from kg.records import Outcome
from queries.records import Filters, Query
from tests.support import claim, fill_store, prediction

MT, NER, ASR = "Machine Translation", "Named Entity Recognition", "Speech Recognition"
SUMMARIES = "Abstractive Text Summarization"
BETTER, WORSE = Outcome.BETTER, Outcome.WORSE


def paper(paper_id, operation, verb, effect, task, lead="", confidence=0.9, **fields):
    abstract = f"{lead}We find that {operation} {verb} {effect}."
    direction = {"reduces": "negative", "hurts": "negative", "reaches a fair": "other"}.get(verb, "positive")
    return prediction(paper_id, abstract, (operation, effect, direction, confidence), tasks=[task], **fields)


_COINED = (
    "We present Zephyr, a decoder that skips easy tokens. Our code is public. "
    "Zephyr improves BLEU by 1.5 points over a Transformer on WMT14 English-German, "
    "but increases memory usage."
)
PAPERS = [
    prediction(
        "coined",
        _COINED,
        claim(
            _COINED,
            "Zephyr",
            "BLEU",
            trigger="improves",
            amount="1.5 points",
            baseline="a Transformer",
            dataset="WMT14 English-German",
        ),
        claim(_COINED, "Zephyr", "memory usage", trigger="increases"),
        tasks=[MT],
        venues=("acl",),
        url="https://papers.example/coined",
    ),
    paper("new", "noisy back-translation", "improves", "BLEU scores", MT, year=2022, venues=("emnlp",)),
    paper("old", "tagged back-translation", "improves", "BLEU points", MT, year=2018),
    paper("subtask", "iterative back-translation", "improves", "BLEU", "Unsupervised Machine Translation"),
    paper(
        "scarce", "a shared lexicon", "improves", "BLEU", MT, "We study low-resource pairs. ", 0.5, year=2015
    ),
    paper("bare", "label smoothing", "improves", "performance", MT, year=2024),
    paper("level", "a deeper encoder", "reaches a fair", "BLEU", MT, year=2024),
    paper("harm", "input noise", "hurts", "BLEU", MT),
    paper("pronoun", "our model", "improves", "BLEU", MT),
    paper("quick", "knowledge distillation", "reduces", "latency", MT),
    paper("slow", "a wider beam", "increases", "latency", MT),
    paper("rouge", "sentence fusion", "improves", "ROUGE-L", SUMMARIES),
    paper("faithful", "entity filtering", "reduces", "hallucinations", SUMMARIES, source="semantic-scholar"),
    paper("wer-down", "spectral masking", "reduces", "word error rate", ASR),
    paper("wer-better", "lattice rescoring", "improves", "WER", ASR),
    paper("wer-up", "background music", "increases", "WER", ASR),
    paper("precise", "a gazetteer", "improves", "precision", NER),
    paper("recalling", "span enumeration", "improves", "recall", NER),
    paper("swift", "distilling the tagger", "improves", "inference speed", NER),
    paper("unseen", "a rhyme table", "improves", "singability", "Text Generation"),
    paper("unseen-down", "a metre checker", "reduces", "syllable drift", "Text Generation"),
    paper("gender", "name swapping", "reduces", "gender bias", "Coreference Resolution"),
    paper("parse", "arc pruning", "improves", "LAS", "Dependency Parsing"),
    paper(
        "titled", "noise injection", "improves", "accuracy", "Text Classification", title="Robust Classifiers"
    ),
    prediction("survey", "We survey the field."),
]


def fill_graph(home):
    return fill_store(home, *PAPERS)


def found(searcher, question=None, limit=50, filters=None, **slots):
    """The ids of the papers in an answer."""
    query = Query(question=question, filters=Filters(**filters or {}), **slots)
    return [hit.paper.id for hit in searcher.ask(query, limit=limit).hits]
