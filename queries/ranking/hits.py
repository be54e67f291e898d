"""From rows of the index to what a reader sees: hits, related papers and families."""

import re

import numpy as np

from kg.hierarchy import load_hierarchy
from kg.records import Extraction, Outcome
from kg.store import Store
from kg.store.extractions import get_extraction
from kg.text.sentences import evidence, split_sentences
from kg.text.terms import stems
from queries.analysis.families import group_operations
from queries.analysis.surveys.family_choice import NO_FURTHER_METHOD, OTHER_METHODS, FamilyChooser
from queries.analysis.surveys.strength import evidence_strength, naming_the_metric
from queries.index.building import definition_of
from queries.index.embedding import embed
from queries.matching.text import harm_words, search_text
from queries.ranking.matches import Matches
from queries.records import Family, Hit, RelatedPaper

_BAD_NEWS_FIRST = [Outcome.WORSE, Outcome.BETTER, Outcome.PRESERVED, Outcome.UNKNOWN]
_HITS_IN_A_FAMILY = 5
_MOST_CLUSTERED = 200  # each needs an embedding
# Signs that a sentence states the paper's own result, each with its weight.
_RESULT_CUES = [
    (re.compile(pattern, re.IGNORECASE), weight)
    for pattern, weight in (
        (r"\b(?:we|results?|experiments?|analys[ie]s|evaluations?|findings)\b.*\b"
         r"(?:show|find|found|demonstrate|reveal|indicate|suggest|observe|confirm|conclude)", 3),
        (r"\b(?:outperform|surpass|achiev|improv|reduc|obtain|yield|boost|rank)(?:e?s|ed|ing|e)?\b", 1.5),
        (r"\d\s?(?:%|x\b|×|times|points?)|\d\.\d", 1),
        (r"\b(?:we|our)\b", 1),
        (r"\bwe (?:\w+ )?(?:propose|present|introduce|describe|develop)", 0.5),
        (r"https?:|github|\b(?:code|data)\b.*\b(?:available|released?)\b|future (?:work|research)", -3),
        (r"^(?:however|recent|previous|prior|existing|while|although|despite)\b", -2),
    )
]  # fmt: skip


def result_sentence(abstract: str, question: str, title: str = "", preferred: str = "") -> str:
    """The sentence that most plainly states a result, in the question's or the title's words if possible.

    A sentence with any of the `preferred` words gets a bonus.
    """
    asked, titled, wanted = (set(stems(text)) for text in (question, title, preferred))

    def score(sentence: str) -> float:
        words = set(stems(sentence))
        shared = sum(len(words & each) / max(len(each), 1) for each in (asked, asked, titled))
        cues = sum(weight for cue, weight in _RESULT_CUES if cue.search(sentence[:1000]))
        return cues + shared + 3 * bool(words & wanted) - 2 * (not shared)

    return max((each.text for each in reversed(split_sentences(abstract))), key=score, default="")


def _extraction(store: Store, matches: Matches, paper: int) -> Extraction:
    extraction = get_extraction(store, matches.table.paper_ids[paper])
    assert extraction is not None  # the store is held at the table's revision
    return extraction


def hit_for(store: Store, matches: Matches, claim: int, score: float) -> Hit:
    """The hit for one row of `matches.claims`."""
    extraction = _extraction(store, matches, matches.table.papers[claim])
    paper, claim_id = extraction.paper, matches.table.mechanism_ids[claim]
    mechanism = next(each for each in extraction.mechanisms if each.id == claim_id)
    others = {
        (each.metric, each.outcome): each
        for each in sorted(extraction.mechanisms, key=lambda each: each.amount is not None)
        if (each.metric, each.outcome) != (mechanism.metric, mechanism.outcome)
    }
    quoted = evidence(paper.abstract, mechanism)
    return Hit(
        mechanism=mechanism,
        paper=paper,
        score=round(float(score), 2),
        evidence=quoted,
        tasks=tuple(task.name for task in extraction.tasks),
        definition=definition_of(paper, mechanism),
        other_effects=tuple(sorted(others.values(), key=lambda each: _BAD_NEWS_FIRST.index(each.outcome))),
        costs=tuple(metric.cost(extraction.mechanisms, quoted) for metric in matches.kept),
    )


def best_hits(store: Store, matches: Matches, limit: int) -> tuple[Hit, ...]:
    best = zip(matches.best[:limit], matches.scores, strict=False)
    return tuple(hit_for(store, matches, claim, score) for claim, score in best)


def related_papers(store: Store, matches: Matches, limit: int) -> tuple[RelatedPaper, ...]:
    reading = matches.reading
    preferred = f"{harm_words(reading)} {reading.query.filters.baseline or ''}"

    def related(row: int) -> RelatedPaper:
        paper, score = _extraction(store, matches, row).paper, round(float(matches.paper_scores[row]), 2)
        sentence = result_sentence(paper.abstract, search_text(reading), paper.title, preferred)
        return RelatedPaper(paper=paper, evidence=sentence, score=score)

    return tuple(map(related, matches.deserving_a_place(limit)))


def _filed_claims(matches: Matches) -> dict[int, tuple[str, int]]:
    """For each paper that a survey would file under a method: the family, and its best claim on it."""
    table, rows = matches.table, matches.claims
    rows = rows[np.argsort(-evidence_strength(table, naming_the_metric(matches), rows), kind="stable")]
    return {
        int(table.papers[claim]): (name, claim)
        for name, claims in FamilyChooser(matches).families(rows).items()
        if name not in (OTHER_METHODS, NO_FURTHER_METHOD)
        for claim in reversed(claims)
    }


def families(store: Store, matches: Matches, limit: int) -> tuple[Family, ...]:
    """The largest families. Every matching paper is in one."""
    reading, query = matches.reading, matches.reading.query
    filed = list(map(_filed_claims(matches).get, matches.papers.tolist()))
    names = [each[0] if each else None for each in filed]
    claims = [each[1] if each else best for each, best in zip(filed, matches.best.tolist(), strict=True)]
    phrases = matches.table.descriptions.at(matches.best)
    subject = [name for task in reading.tasks for name in (task, *load_hierarchy().aliases(task))]
    subject += filter(None, [*query.qualifiers, query.operation, query.filters.method])
    groups = group_operations(
        phrases, names, ", ".join(subject), lambda rows: embed([phrases[r] for r in rows]), _MOST_CLUSTERED
    )

    def hits(places: list[int]) -> tuple[Hit, ...]:
        return tuple(hit_for(store, matches, claims[each], matches.scores[each]) for each in places)

    return tuple(
        Family(name=name, papers=len(places), hits=hits(places[:_HITS_IN_A_FAMILY]))
        for name, places in groups[:limit]
    )
