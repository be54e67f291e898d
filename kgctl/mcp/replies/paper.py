"""The reply of `paper`."""

from kg.attribution import attribution
from kg.records import Extraction, Mechanism
from kgctl.mcp.replies.lines import citation, credit_lines, reply
from queries.exports.wording import claimed_effect, claimed_result


def _claim(abstract: str, mechanism: Mechanism) -> str:
    result = claimed_result(abstract, mechanism)
    return (
        f"- {mechanism.operation.text}: {claimed_effect(mechanism)}{result and f' ({result})'}"
        f" [outcome: {mechanism.outcome}, confidence: {mechanism.confidence:.2f}]"
    )


def paper_reply(extraction: Extraction) -> str:
    paper = extraction.paper
    facts = {
        "Authors": "; ".join(paper.authors),
        "Published in": paper.published_in,
        "DOI": paper.doi,
        "arXiv": paper.arxiv_id,
        "Citation key": paper.citation_key,
        "Tasks": ", ".join(task.name for task in extraction.tasks),
    }
    return reply(
        [
            citation(paper),
            *(f"{name}: {value}" for name, value in facts.items() if value),
            "",
            f"> {paper.abstract}" if paper.abstract else "No abstract is held.",
            "",
            "Claims, as a model read them:" if extraction.mechanisms else "No claim has been extracted.",
            *(_claim(paper.abstract, each) for each in extraction.mechanisms),
            *credit_lines(filter(None, [attribution([paper])])),
        ]
    )
