"""Recall@10 of kgctl and BM25 on questions with known relevant papers."""

import json
import random
import statistics
from collections.abc import Sequence
from pathlib import Path

from benchmarks.baselines import Bm25
from kg.store.extractions import all_extractions
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import open_store
from queries.records import Answer

PLACES = 10


def first_places(answer: Answer) -> list[str]:
    """The ids in a reader's first ten places, of which the related papers take the last."""
    related = [each.paper.id for each in answer.related][:PLACES]
    return [hit.paper.id for hit in answer.hits][: PLACES - len(related)] + related


def recall(ranking: Sequence[str], relevant: Sequence[str]) -> float:
    return len(set(ranking) & set(relevant)) / len(set(relevant))


def mean_with_interval(differences: list[float]) -> str:
    """The mean difference, with a 95% bootstrap interval over the questions."""
    rng = random.Random(0)
    means = sorted(statistics.fmean(rng.choices(differences, k=len(differences))) for _ in range(2000))
    return f"{statistics.fmean(differences):+.3f} ({means[50]:+.3f} to {means[-51]:+.3f})"


def score_questions(questions: Path, home: Path) -> str:
    """Each line of the file has a `question`, and the ids of its `relevant` papers."""
    lines = map(json.loads, filter(str.strip, questions.read_text(encoding="utf-8").splitlines()))
    relevant = {line["question"]: line["relevant"] for line in lines if line["relevant"]}
    with open_store(home) as store:
        papers = [each.paper for each in all_extractions(store)]
    if missing := {paper for ids in relevant.values() for paper in ids} - {paper.id for paper in papers}:
        raise SystemExit(f"{home} lacks {len(missing)} of the relevant papers, such as {min(missing)}.")
    searcher, bm25 = Searcher(home), Bm25(papers)
    rankings = {
        "kgctl": [first_places(searcher.ask(question, limit=PLACES)) for question in relevant],
        "BM25": [bm25.search(question, PLACES) for question in relevant],
    }
    shares = {system: list(map(recall, each, relevant.values())) for system, each in rankings.items()}
    table = [f"| search, {len(relevant)} questions | recall@10 | empty answers |", "|---|---|---|"]
    table += [f"| {s} | {statistics.fmean(shares[s]):.3f} | {rankings[s].count([])} |" for s in rankings]
    lead = [ours - theirs for ours, theirs in zip(shares["kgctl"], shares["BM25"], strict=True)]
    return "\n".join([*table, "", f"recall@10, kgctl minus BM25: {mean_with_interval(lead)}"])
