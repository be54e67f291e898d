import tarfile
from dataclasses import replace

import pytest

from extractors.ape.events import Dataset
from extractors.ape.recipe import Wording
from extractors.training.ape.benchmarks import read_prompts
from extractors.training.ape.corpora import read_events, read_split
from extractors.training.ape.scoring import argument_scores, overlap_f1, result_score
from kg.errors import InputError
from tests.events import CASES, ace_record, event, oneie_record, rams_record, write_lines
from tests.support import claim, span


@pytest.mark.parametrize("dataset", Dataset)
def test_each_format_gives_the_same_words(benchmarks, dataset):
    events = read_split(benchmarks, dataset, "dev")
    assert [tuple(" ".join(each.at(found.words)) for found in each.arguments) for each in events] == CASES
    assert {each.at(each.trigger) for each in events} == {("raided",)}
    assert len(read_prompts(benchmarks, dataset, "dev", Wording())[0].template.slots) == 3


@pytest.mark.parametrize(
    ("dataset", "record", "cause"),
    [
        (Dataset.RAMS, oneie_record(*CASES[0]), "line 1 lacks 'doc_key'"),
        (Dataset.RAMS, rams_record(*CASES[0]) | {"sentences": [["Short"]]}, "not within the 1 words"),
        (Dataset.RAMS, rams_record(*CASES[0]) | {"sentences": ["A text."]}, "not lists of strings"),
        (Dataset.GENEVA, oneie_record(*CASES[0]), "'Attacker' is not a role of geneva"),
        (
            Dataset.WIKIEVENTS,
            oneie_record(*CASES[0]) | {"entity_mentions": []},
            "not among its entity_mentions",
        ),
        (Dataset.ACE05, ace_record(*CASES[0]) | {"events": [[], []]}, "holds no events"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, dataset, record, cause):
    with pytest.raises(InputError, match=cause):
        read_events(write_lines(tmp_path / "file.json", [record]), dataset)


def test_missing_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"no .*geneva/val\.json"):
        read_split(tmp_path, Dataset.GENEVA, "dev")
    write_lines(tmp_path / "rams/dev.jsonlines", [rams_record(*CASES[0])])
    with pytest.raises(InputError, match=r"no .*prompts_rams_full\.csv"):
        read_prompts(tmp_path, Dataset.RAMS, "dev", Wording())


def test_the_official_dev_splits_round_trip(shared_data, tmp_path):
    wanted = ("dev.jsonl", "dev.jsonlines", "_full.csv")
    with tarfile.open(shared_data / "events.tar.xz") as archive:
        archive.extractall(tmp_path, (each for each in archive if each.name.endswith(wanted)), filter="data")
    folder = next(tmp_path.rglob("ontology")).parent
    for dataset, count in ((Dataset.RAMS, 924), (Dataset.WIKIEVENTS, 345)):
        prompts = read_prompts(folder, dataset, "dev", Wording())
        found = [prompt.read(prompt.target()) for prompt in prompts]
        assert len(prompts) == count
        assert argument_scores([prompt.event for prompt in prompts], found)[1].value > 90


def test_the_three_scores_differ_in_what_must_match():
    text = "The king of Elbonia hit trucks in Kandor with bats"
    gold = event(
        text, "hit", attacker="The king of Elbonia", target="trucks", place="Kandor", instrument="bats"
    )
    found = event(text, "hit", attacker="king", instrument="trucks", place="Kandor", target="bats")
    scores = argument_scores([gold], [found.arguments])
    assert [(each.name, each.value) for each in scores] == [("Arg-I", 75), ("Arg-C", 25), ("Head-C", 50)]
    assert overlap_f1([gold], [found.arguments]).value == 50


def test_overlapping_result_arguments_match():
    abstract = "Zed lifts BLEU by 2.1 points and chrF by 3."
    bleu, chrf = (
        claim(abstract, "Zed", "BLEU", amount="2.1 points"),
        claim(abstract, "Zed", "chrF", amount="3"),
    )
    short = span(abstract, "2.1")
    assert (
        result_score("amount", [[bleu, chrf]], [[replace(each, amount=short) for each in (bleu, chrf)]]).value
        == 50
    )
    assert result_score("amount", [[bleu, chrf]], [[bleu, replace(chrf, amount=None)]]).value == 66.7
