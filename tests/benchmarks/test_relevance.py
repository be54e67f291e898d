import json
import math
from types import SimpleNamespace

import pytest

from benchmarks import relevance
from tests.asking import fill_graph


def test_measures():
    grades = {"a": 2, "b": 1, "c": 0}
    assert relevance.ndcg(["a", "b"], grades) == 1
    assert relevance.ndcg(["c", "a"], grades) == pytest.approx((2 / math.log2(3)) / (2 + 1 / math.log2(3)))
    assert [relevance.precision(["a", "b", "c"], grades, least) for least in (1, 2)] == [0.2, 0.1]


def test_there_are_forty_questions():
    assert len(set(relevance.read_questions(relevance.DATA).values())) == 40


def test_from_a_blind_pool_to_scores(home, tmp_path):
    (tmp_path / "questions.tsv").write_text("id\tquestion\nq1\timprove ROUGE\n")
    output = tmp_path / "pool.jsonl"
    assert relevance.pool(fill_graph(home), output, tmp_path) >= 10
    pairs = list(map(json.loads, output.read_text().splitlines()))
    assert all(pair.keys() == {"question", "paper", "text", "title", "abstract"} for pair in pairs)
    with pytest.raises(SystemExit, match="have no grade"):
        relevance.score(tmp_path)

    rows = [f"q1\t{pair['paper']}\t{2 * (pair['paper'] == 'rouge')}\n" for pair in pairs]
    (tmp_path / "judgements.tsv").write_text("question\tpaper\tgrade\n" + "".join(rows))
    table = relevance.score(tmp_path)
    assert "| kgctl | 1.000 | 0.100 | 0.100 |" in table and "| BM25 | 1.000 |" in table
    assert relevance.pool(home, output, tmp_path, keep_baselines=True) == 0


def test_recall_counts_related_papers_in_the_last_places(home, tmp_path):
    questions = tmp_path / "questions.jsonl"
    lines = [("improve ROUGE", ["rouge", "gender"]), ("a survey of the field", ["survey"]), ("zzxq", ["old"])]
    questions.write_text("".join(json.dumps({"question": q, "relevant": ids}) + "\n" for q, ids in lines))
    assert "| kgctl | 0.500 | 1 |" in relevance.score_questions(questions, fill_graph(home))

    def papers(name, count):
        return [SimpleNamespace(paper=SimpleNamespace(id=f"{name}{n}")) for n in range(count)]

    places = relevance.first_places(SimpleNamespace(hits=papers("hit", 10), related=papers("related", 2)))
    assert places == [*(f"hit{n}" for n in range(8)), "related0", "related1"]
