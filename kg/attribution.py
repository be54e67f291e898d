"""The names of the sources, and the credit that a licence asks for wherever its data is shown."""

from collections.abc import Iterable

from kg.records import Paper

ANTHOLOGY = "anthology"
PDF = "pdf"
SEMANTIC_SCHOLAR = "semantic-scholar"
SEMANTIC_SCHOLAR_CREDIT = "Includes data from Semantic Scholar (https://www.semanticscholar.org)."


def attribution(papers: Iterable[Paper]) -> str | None:
    """The line to show beside these papers, if any needs one."""
    return SEMANTIC_SCHOLAR_CREDIT if any(paper.source == SEMANTIC_SCHOLAR for paper in papers) else None
