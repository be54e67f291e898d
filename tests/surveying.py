"""An invented graph with one paper for each thing that a survey or a comparison must tell apart."""

from tests.support import claim, fill_store, prediction

MT, QA = "Machine Translation", "Question Answering"
AWKWARD = r"<b>50% & #1 \evil{x}</b> =pruning"


def paper(paper_id, operation, *results, task=MT, **fields):
    """Each result is (verb, effect), with an optional dictionary of further spans."""
    sentences = [
        f"{operation} {verb} {effect}"
        + "".join(f" {lead} {spans[role]}" for role, lead in _LEADS.items() if role in spans)
        + "."
        for verb, effect, spans in ((*each, {})[:3] for each in results)
    ]
    abstract = " Also, ".join(sentences)
    claims = [
        claim(abstract, operation, effect, _DIRECTIONS[verb], trigger=verb, **spans)
        for verb, effect, spans in ((*each, {})[:3] for each in results)
    ]
    return prediction(paper_id, abstract, *claims, tasks=[task], **fields)


_LEADS = {"amount": "by", "baseline": "over", "dataset": "on"}
_DIRECTIONS = {
    **dict.fromkeys(["improves", "increases"], "positive"),
    **dict.fromkeys(["reduces", "hurts"], "negative"),
    "has no loss in": "other",
}
FASTER = ("reduces", "latency")


def against(verb, baseline, dataset="SQuAD"):
    return verb, "F1", {"amount": "2 points", "baseline": baseline, "dataset": dataset}


PAPERS = [
    *(paper(f"kd-{n:02}", "Knowledge distillation", FASTER, year=2020 + n % 2) for n in range(23)),
    paper("kd-amount", "Self-distillation", (*FASTER, {"amount": "40%"}), ("has no loss in", "BLEU")),
    paper("prune-costly", "Layer pruning", FASTER, ("hurts", "BLEU"), venues=("acl",)),
    paper("prune-slow", "Magnitude pruning", ("increases", "latency"), year=None),
    paper("prune-awkward", AWKWARD, FASTER, title=AWKWARD, source="semantic-scholar"),
    paper("both", "Multi-task learning with quantization", FASTER),
    paper("unlisted", "A rhyme table", FASTER),
    paper("bare", "Early exiting", ("improves", "performance"), title="Latency and Latency"),
    paper("lora-wins", "LoRA", against("improves", "full fine-tuning"), task=QA),
    paper("lora-loses", "LoRA", against("hurts", "full fine-tuning", "TriviaQA"), task=QA),
    paper("tuning-wins", "Full fine-tuning", against("improves", "LoRA"), task=QA),
    paper("qlora", "QLoRA", against("improves", "LoRA"), task=QA, year=2024),
    paper("zephyr", "Zephyr", against("improves", "Boreas"), task=QA),
    paper("rag", "Retrieval-augmented generation with reranking", ("improves", "F1"), task="RAG"),
    paper("rag-plain", "Retrieval-augmented generation", ("improves", "F1"), task="RAG"),
    prediction("musing", "We study decoding. We find that Zephyr trails Boreas.", year=2024),
    prediction("claimless", "We measure the latency of many systems.", year=2020),
]


def fill_surveyed(home):
    return fill_store(home, *PAPERS)
