import gzip
import json

import pytest

from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.mentions import MentionFinder
from extractors.training.tasks.papers import read_pwc, read_split
from extractors.training.tasks.selection import HeldOut, choose, distant_examples, sample
from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.records import Paper

FINDER = MentionFinder(
    {
        "Question Answering": ["QA"],
        "Visual Question Answering": [],
        "Common Sense Reasoning": [],
        "Tagging": ["POS"],
    }
)


def example(number, *tasks, source=Source.NLP, **fields):
    defaults = {"id": f"p{number}", "title": f"The paper number {number}", "abstract": f"Abstract {number}."}
    return TaskExample(Paper(**defaults | fields), tasks, source)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Question-answering, or QA", [("Question Answering", False)] * 2),
        ("visual question answering", [("Visual Question Answering", False), ("Question Answering", True)]),
        ("Commonsense reasoning", [("Common Sense Reasoning", False)]),
        ("the pos class in SQuAD and OpenQA", []),
        ("POS tags", [("Tagging", False)]),
        ("a question", []),
    ],
)
def test_mentions(text, expected):
    assert [(each.task, each.nested) for each in FINDER.find(text)] == expected


@pytest.mark.parametrize(
    ("paper_id", "year", "labelled"),
    [
        ("P17-1001", 2017, True),
        ("2021.naacl-main.1", 2021, True),
        ("2023.acl-long.1", 2023, True),
        ("P16-1001", 2016, False),
        ("P11-1001", 2017, False),
        ("2020.acl-main.1", 2020, False),
        ("2021.acl-short.1", 2021, False),
        ("2024.eacl-long.1", 2023, False),
    ],
)
def test_titles_give_labels_except_in_the_test_collections(paper_id, year, labelled):
    paper = Paper(id=paper_id, year=year, title="Faster Visual Question Answering with NMT", abstract="Text.")
    found = [each.tasks for each in distant_examples([paper], load_hierarchy())]
    assert found == [("Visual Question Answering", "Machine Translation")] * labelled


def test_a_held_out_paper_is_kept_out_under_any_id():
    published = example(1, "A", id="P19-1001", abstract="We study otters. " * 10)
    held_out = HeldOut(["P19-1001", "The Paper Number 4"])
    held_out.learn(published.paper)
    same_title = example(2, "A", title="The paper: number 1!")
    retitled = example(3, "A", abstract="We study otters.  " * 9 + "And more.")
    other = example(5, "A")
    stream = [published, same_title, retitled, example(4, "A"), other]
    assert choose(stream, sample(stream, 0), held_out, 100) == [other]


def test_copies_of_a_paper_are_trained_on_once():
    first, copy = example(1, "A"), example(1, "B", id="other", source=Source.DISTANT)
    assert choose([], sample([first, copy], 0), HeldOut([]), 100) == [first]


def test_sampling_is_seeded_and_keeps_rare_tasks():
    stream = [example(n, "Rare" if n == 50 else "Common", source=Source.OTHER_FIELDS) for n in range(101)]
    assert len(sample(stream, 0)) == 12 + 1
    assert sample(stream, 0) == sample(stream, 0) != sample(stream, 1)
    assert {each.tasks for each in choose([], sample(stream, 0), HeldOut([]), 2)} == {("Rare",), ("Common",)}


def test_the_papers_dump_is_streamed_and_split(tmp_path):
    records = [
        {
            "title": "T",
            "abstract": "One\ntwo.",
            "tasks": ["A"],
            "url_abs": f"https://aclanthology.org/P19-{n}/",
        }
        for n in range(1000, 1200)
    ]
    records += [
        {"title": None, "abstract": None, "tasks": ["A"]},
        {"title": "T", "abstract": "No tags.", "tasks": []},
    ]
    records += [{"title": "T", "abstract": "Pixels.", "tasks": ["B"], "url_abs": "http://arxiv.org/abs/1"}]
    (tmp_path / "jul-29-papers-with-abstracts.json.gz").write_bytes(
        gzip.compress(json.dumps(records).encode())
    )

    first, *_, last = examples = list(read_pwc(tmp_path))
    assert (len(examples), first.paper.acl_id, first.paper.abstract) == (201, "P19-1000", "One two.")
    assert (first.source, last.source) == (Source.NLP, Source.OTHER_FIELDS)
    dev, train = ({each.paper.id for each in read_split(tmp_path, name)} for name in ("dev", "train"))
    assert 30 < len(dev) < 70
    assert len(dev | train) == len(dev) + len(train) == 200
    with pytest.raises(InputError, match="has no split 'test'"):
        read_split(tmp_path, "test")


def test_a_slice_of_the_real_papers_dump_is_read(shared_data):
    assert next(read_pwc(shared_data / "pwc" / "upstream")).paper.title.startswith("Dynamic Network Model")
