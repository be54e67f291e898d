"""Papers that bear on a topic or a comparison, but have no claim that counts."""

from collections.abc import Sequence

import numpy as np

from kg.entities import method_aliases
from kg.store.papers import get_paper
from kg.text.sentences import split_sentences
from kg.text.terms import spaced_stems, stems
from queries.analysis.surveys.scope import Scope
from queries.index.columns import Rows
from queries.matching.phrases import phrase_levels
from queries.ranking.hits import result_sentence
from queries.records import RelatedPaper


def naming_both(scope: Scope, first: str, second: str, head_to_head: Rows) -> Rows:
    """The papers that name two methods but have none of these claims, the most prominent first."""
    table = scope.table
    one, other = (
        phrase_levels(table.words, len(table.paper_ids), map(stems, (name, *method_aliases(name))))
        for name in (first, second)
    )
    papers = np.setdiff1d(
        np.union1d(table.papers[scope.rows], scope.without_claim), table.papers[head_to_head]
    )
    papers = papers[(one[papers] > 0) & (other[papers] > 0)]
    prominence = one[papers].astype(np.int64) * other[papers]
    ordered: Rows = papers[np.lexsort((table.text_hashes[papers], -prominence))]
    return ordered


def _sentence(abstract: str, names: Sequence[str]) -> str:
    """Of the sentences that have the most of these names, the one that best states a result."""

    def count(sentence: str) -> int:
        text = spaced_stems(sentence)
        return sum(
            any(spaced_stems(each) in text for each in (name, *method_aliases(name))) for name in names
        )

    counts = {each.text: count(each.text) for each in split_sentences(abstract)}
    fullest = (sentence for sentence, found in counts.items() if found == max(counts.values()))
    return result_sentence(" ".join(fullest), " ".join(names))


def with_sentences(scope: Scope, papers: Rows, names: Sequence[str]) -> tuple[RelatedPaper, ...]:
    related = []
    for row in papers:
        paper = get_paper(scope.store, scope.table.paper_ids[row])
        assert paper is not None  # the store is held at the table's revision
        score = round(float(scope.matches.paper_scores[row]), 2)
        related.append(RelatedPaper(paper=paper, evidence=_sentence(paper.abstract, names), score=score))
    return tuple(related)
