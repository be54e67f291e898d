import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import InputError
from kg.hierarchy import Hierarchy, Task, load_hierarchy
from kg.hierarchy.build import build_hierarchy
from kg.hierarchy.pwc import ListedTask, read_listed_tasks


def built(*tasks):
    return build_hierarchy([ListedTask(task) if isinstance(task, str) else task for task in tasks])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("NER", "Named Entity Recognition"),
        ("Named Entity Recognition (NER)", "Named Entity Recognition"),
        ("nmt", "Machine Translation"),
        ("Language Modeling", "Language Modelling"),
        ("summarisation", "Text Summarization"),
        ("text to SQL", "Text-To-Sql"),
        ("dialog state tracking", "Dialogue State Tracking"),
        ("SMT", "Machine Translation"),
        ("RAG", "Retrieval-augmented Generation"),
        ("hallucinations", "Hallucination"),
        ("instruction following", "Instruction Following"),
        ("Semantic Role Labeling (predicted predicates)", "Semantic Role Labeling (predicted predicates)"),
        ("How To Refund A Wrong Transaction In Phonepe", None),
        ("Translation deu-fra", None),
        ("GSM8K", None),
        ("College Biology", None),
        ("", None),
    ],
)
def test_shipped_names_resolve(text, name):
    assert load_hierarchy().resolve(text) == name


def test_the_shipped_hierarchy_is_closed_and_has_no_cycle():
    hierarchy = load_hierarchy()
    for name in hierarchy.names:
        assert {hierarchy.resolve(text) for text in (name.lower(), *hierarchy.aliases(name))} <= {name, None}
        assert all(hierarchy.resolve(alias) == name for alias in hierarchy.aliases(name))
        for parent in hierarchy.parents(name):
            assert hierarchy.resolve(parent) == parent
            assert name not in (parent, *hierarchy.ancestors(parent))


@pytest.mark.parametrize(
    ("task", "kind", "stranger"),
    [
        ("Machine Translation", "Zero-Shot Machine Translation", "Synthetic-to-Real Translation"),
        ("Question Answering", "Machine Reading Comprehension", "Visual Question Answering"),
        ("Sentiment Analysis", "Aspect Extraction", "Transition-Based Dependency Parsing"),
        ("Text Classification", "Few-Shot Text Classification", "Topic Models"),
        ("Speech Recognition", "Accented Speech Recognition", "Speech Synthesis"),
        ("Language Modelling", "Masked Language Modeling", "Semantic Similarity"),
        ("Information Extraction", "Nested Named Entity Recognition", "Extractive Text Summarization"),
    ],
)
def test_a_task_includes_its_kinds_only(task, kind, stranger):
    hierarchy = load_hierarchy()
    assert stranger in hierarchy.names
    assert kind in hierarchy.descendants(task)
    assert stranger not in hierarchy.descendants(task)


def test_relatives_come_once_and_nearest_first():
    hierarchy = Hierarchy(
        [Task("a"), Task("b", (), ("a",)), Task("c", (), ("a",)), Task("d", ("dee",), ("b", "c"))]
    )
    assert hierarchy.descendants("a") == ("b", "c", "d")
    assert hierarchy.ancestors("d") == ("b", "c", "a")
    assert hierarchy.descendants("unknown") == hierarchy.aliases("unknown") == ()
    assert (
        Hierarchy.from_jsonl(hierarchy.to_jsonl()).version
        == hierarchy.version
        != Hierarchy([Task("a")]).version
    )


def test_variants_merge_into_the_longest_lived_spelling_with_their_links():
    hierarchy, report = built(
        ListedTask("Riddle Solving", snapshots=("2021", "2025")),
        ListedTask("riddle-solving (RS)", parents={"Games": ("2025",)}, snapshots=("2025",)),
        "Games",
        "How to get a refund?",
    )
    assert hierarchy.names == ("Games", "Riddle Solving")
    assert hierarchy.aliases("Riddle Solving") == ("riddle-solving (RS)",)
    assert hierarchy.parents("Riddle Solving") == ("Games",)
    assert (report.merged, report.junk) == (1, 1)


def test_a_cycle_loses_its_least_trusted_link_and_withdrawn_links_go():
    hierarchy, report = built(
        ListedTask("Apples", parents={"Pears": ("2025",), "Plums": ("2020",)}),
        ListedTask("Pears", parents={"Apples": ("2021",)}),
        "Plums",
    )
    assert (hierarchy.parents("Apples"), hierarchy.parents("Pears")) == ((), ("Apples",))
    assert report.cycle_links == 1


@given(st.dictionaries(st.sampled_from("abcdef"), st.sets(st.sampled_from("abcdefg"))))
def test_no_links_make_a_cycle(links):
    hierarchy, _ = built(
        *(ListedTask(name, parents=dict.fromkeys(above, ())) for name, above in links.items())
    )
    assert set(hierarchy.names) == set(links)
    for name in links:
        assert all(name not in (parent, *hierarchy.ancestors(parent)) for parent in hierarchy.parents(name))


def test_the_nested_dump_is_read_gzipped(tmp_path):
    leaf = {"task": " Limerick  Writing", "synonyms": ["limericks"], "subtasks": []}
    dump = [{"task": "Poetry", "subtasks": [{"task": "Light Verse", "subtasks": [leaf]}]}, leaf]
    (path := tmp_path / "tables.json.gz").write_bytes(gzip.compress(json.dumps(dump).encode()))
    hierarchy, _ = build_hierarchy(read_listed_tasks(path))
    assert hierarchy.ancestors(hierarchy.resolve("Limerick")) == ("Light Verse", "Poetry")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'{"name": "A"}\n{"title": "B"}\n', "line 2 lacks 'task'"),
        (b'[{"task": "A"}, {"task"', "record 2 can't be used"),
        (b'{"name": 5}', "line 1 can't be used"),
        (b"\xff\xfe\x00junk", "not UTF-16"),
        (gzip.compress(b'[{"task": "A"}]')[:-12], "cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, complaint):
    (path := tmp_path / "tasks.json").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        read_listed_tasks(path)


def test_the_shipped_file_is_what_the_command_builds(shared_data):
    hierarchy, _ = build_hierarchy(read_listed_tasks(shared_data / "pwc" / "tasks.jsonl"))
    assert hierarchy.version == load_hierarchy().version


def test_a_slice_of_the_real_dump_is_read(shared_data):
    hierarchy, _ = build_hierarchy(
        read_listed_tasks(shared_data / "pwc/upstream/evaluation-tables.slice.json")
    )
    assert "Dialogue Generation" in hierarchy.children("Dialogue")
