"""How relevant the top ten papers are for fixed questions, beside BM25 and plain embedding search.

    python -m benchmarks.relevance pool --home DIR --output pool.jsonl   # search; write the pairs to judge
    python -m benchmarks.relevance score                                 # once judgements.tsv has them
    python -m benchmarks.relevance recall FILE --home DIR                # questions with relevant papers

relevance_data/ holds the questions, the judging guideline, the rankings and the judgements.
"""

import argparse
import csv
import json
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.baselines import Bm25, EmbeddingSearch
from benchmarks.relevance_natural import first_places, mean_with_interval, score_questions
from kg.records import Paper
from kg.store.extractions import all_extractions
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import open_store

DATA = Path(__file__).with_name("relevance_data")
DEPTH = 10
BASELINES: dict[str, type[Bm25 | EmbeddingSearch]] = {"BM25": Bm25, "embeddings": EmbeddingSearch}
SYSTEMS = ("kgctl", *BASELINES)

Rankings = dict[tuple[str, str], list[str]]  # paper ids, by system and question
Grades = dict[str, dict[str, int]]  # by question, then paper


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_questions(data: Path) -> dict[str, str]:
    return {row["id"]: row["question"] for row in _rows(data / "questions.tsv")}


def read_grades(data: Path) -> Grades:
    grades: Grades = defaultdict(dict)
    for row in _rows(data / "judgements.tsv"):
        if row["grade"] not in ("0", "1", "2"):
            raise SystemExit(
                f"{row['question']} {row['paper']}: the grade {row['grade']!r} is not 0, 1 or 2."
            )
        grades[row["question"]][row["paper"]] = int(row["grade"])
    return grades


def read_rankings(data: Path) -> Rankings:
    rankings: Rankings = defaultdict(list)
    for row in _rows(data / "rankings.tsv"):
        rankings[row["system"], row["question"]].append(row["paper"])
    return rankings


def _write_rankings(data: Path, rankings: Rankings) -> None:
    with (data / "rankings.tsv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["system", "question", "paper"])
        writer.writerows([*key, paper] for key, papers in sorted(rankings.items()) for paper in papers)


def pool(home: Path, output: Path, data: Path = DATA, *, keep_baselines: bool = False) -> int:
    """Save each system's ranking, and write the pairs that have no grade yet, shuffled and unattributed."""
    questions, grades, searcher = read_questions(data), read_grades(data), Searcher(home)
    with open_store(home) as store:
        papers: dict[str, Paper] = {each.paper.id: each.paper for each in all_extractions(store)}
    if not papers:
        raise SystemExit(f"{home} holds no papers.")
    rankings = read_rankings(data) if keep_baselines else {}
    for key, question in questions.items():
        rankings["kgctl", key] = first_places(searcher.ask(question, limit=DEPTH))
    for system, build in ({} if keep_baselines else BASELINES).items():
        baseline = build(list(papers.values()))
        rankings |= {(system, key): baseline.search(question, DEPTH) for key, question in questions.items()}
    _write_rankings(data, rankings)

    found = {(key, paper) for (_, key), ranking in rankings.items() for paper in ranking}
    pairs = sorted((key, paper) for key, paper in found if paper not in grades[key])
    random.Random(0).shuffle(pairs)
    with output.open("w", encoding="utf-8") as file:
        for key, paper in pairs:
            texts = {"text": questions[key], "title": papers[paper].title, "abstract": papers[paper].abstract}
            file.write(json.dumps({"question": key, "paper": paper, **texts}, ensure_ascii=False) + "\n")
    return len(pairs)


def precision(ranking: Sequence[str], grades: Mapping[str, int], least: int) -> float:
    """Precision at 10. A ranking shorter than that counts its missing places as misses."""
    return sum(grades[paper] >= least for paper in ranking[:DEPTH]) / DEPTH


def ndcg(ranking: Sequence[str], grades: Mapping[str, int]) -> float:
    """The gain is the grade, and the ideal ranking comes from all judged papers."""

    def gain(ordered: Sequence[int]) -> float:
        return sum(grade / math.log2(place + 2) for place, grade in enumerate(ordered[:DEPTH]))

    ideal = gain(sorted(grades.values(), reverse=True))
    return gain([grades[paper] for paper in ranking]) / ideal if ideal else 0.0


def score(data: Path = DATA) -> str:
    questions, grades, rankings = read_questions(data), read_grades(data), read_rankings(data)
    unjudged = {
        (key, paper) for (_, key), each in rankings.items() for paper in each if paper not in grades[key]
    }
    if unjudged or not rankings:
        raise SystemExit(f"Run `pool` and judge its pairs first: {len(unjudged)} have no grade.")
    lines = [
        "| search | nDCG@10 | precision@10, grade 1 or 2 | precision@10, grade 2 | papers shown |",
        "|---|---|---|---|---|",
    ]
    gains = {}
    for system in SYSTEMS:
        runs = [(rankings[system, key], grades[key]) for key in questions]
        gains[system] = [ndcg(*run) for run in runs]
        columns = [gains[system], *([precision(*run, least) for run in runs] for least in (1, 2))]
        means = " | ".join(f"{statistics.fmean(column):.3f}" for column in columns)
        lines.append(f"| {system} | {means} | {sum(len(ranking) for ranking, _ in runs)} |")
    lines.append("")
    for system in BASELINES:
        differences = [ours - theirs for ours, theirs in zip(gains["kgctl"], gains[system], strict=True)]
        lines.append(f"nDCG@10, kgctl minus {system}: {mean_with_interval(differences)}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of questions and judgements")
    commands = parser.add_subparsers(dest="command")
    pooling = commands.add_parser("pool")
    pooling.add_argument("--home", type=Path, required=True)
    pooling.add_argument("--output", type=Path, required=True, help="holds abstracts: don't commit it")
    pooling.add_argument("--keep-baselines", action="store_true", help="the papers are as last time")
    commands.add_parser("score")
    natural = commands.add_parser("recall")
    natural.add_argument("questions", type=Path, help='JSON Lines of {"question", "relevant": [paper ids]}')
    natural.add_argument("--home", type=Path, required=True)
    options = parser.parse_args()
    if options.command == "pool":
        pairs = pool(options.home, options.output, options.data, keep_baselines=options.keep_baselines)
        print(f"{pairs} pairs to judge are in {options.output}. See {options.data / 'judging.md'}.")
    elif options.command == "recall":
        print(score_questions(options.questions, options.home))
    else:
        print(score(options.data))


if __name__ == "__main__":
    main()
