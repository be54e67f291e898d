"""Stores keep derived names, so any change to them has to raise NAMING_VERSION."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import kg
from kg.mechanisms import to_mechanisms
from kg.metrics import NAMING_VERSION, read_effect
from kg.records import Outcome, Paper, text_hash
from kg.store.extractions import get_extraction
from kgctl.jobs.home import open_store
from tests.support import claim, fill_store, prediction

# Add a line for each new version. Never edit a released one.
DIGESTS = {
    "8": "ba2b09e1a8d833df",
    "9": "3806d36e3773f1d9",
    "10": "17795e065e8103fd",
    "11": "92d7aa04e11e9650",
}

PROPOSALS = [
    ("ZED: Quick Tagging via Early Exiting", "We propose ZED.", "ZED"),
    ("A Toolkit for Continual Learning", "We present ZED, a LoRA variant for LLMs.", "ZED"),
    ("", "We propose ZED. It uses speculative decoding.", "ZED"),
    ("", "We try LegalBERT without pruning.", "LegalBERT without pruning"),
    ("", "We try adding an event graph.", "adding an event graph"),
]
RESULTS = [
    *("improves", "increases", "reduces", "hurts", "does not improve", "has no loss in", "has comparable"),
    *("retains 93% of the", "wins at the cost of", "is more efficient in", "narrows the gap in"),
]
EFFECTS = [
    "BLEU points",
    "word error rate",
    "memory usage",
    "perfor-mance",
    "worst-case accuracy",
    "singability",
]


def derived():
    for (title, proposal, operation), result, effect, direction in product(
        PROPOSALS, RESULTS, EFFECTS, ("positive", "negative", "other")
    ):
        abstract = f"{proposal} It {result} {effect} over fine-tuned BERT on WMT 14 and 16."
        claimed = claim(
            abstract, operation, effect, direction, baseline="fine-tuned BERT", dataset="WMT 14 and 16"
        )
        (each,) = to_mechanisms(Paper(id="p", title=title, abstract=abstract), [claimed])
        yield repr((each.metric, each.outcome.value, each.methods, each.datasets, each.baselines))
        yield from (read_effect(abstract, replace(claimed, stated_outcome=stated))[1] for stated in Outcome)


def catalogue_lines():
    root = Path(kg.__file__).parent
    for file in [root / "metrics" / "catalogue.txt", *sorted((root / "entities" / "data").glob("*.txt"))]:
        yield from (line for line in file.read_text(encoding="utf-8").splitlines() if line and line[0] != "#")


def test_the_version_changes_with_what_is_derived():
    digest = text_hash(*derived(), *catalogue_lines())
    assert DIGESTS.get(NAMING_VERSION) == digest, "raise NAMING_VERSION, and add its digest"


def test_a_store_of_another_version_is_relinked_on_opening(tmp_path):
    abstract = "LoRA has no loss in accuracy against BERT on SQuAD."
    claimed = claim(abstract, "LoRA", "accuracy", "other", baseline="BERT", dataset="SQuAD")
    fill_store(tmp_path, prediction("p", abstract, claimed))
    with open_store(tmp_path) as store, store.transaction() as db:
        db.execute(
            "UPDATE mechanisms SET metric = 'old', outcome = 'worse',"
            " methods = '[]', datasets = '[]', baselines = '[]'"
        )
        store.set_meta("naming_version", "5")
        before = store.position
    with open_store(tmp_path) as store:
        (each,) = get_extraction(store, "p").mechanisms
        after = store.position
    assert (each.metric, each.outcome) == ("accuracy", "preserved")
    assert (each.methods, each.datasets, each.baselines) == (("LoRA",), ("SQuAD",), ("BERT",))
    assert after != before
    with open_store(tmp_path) as store:
        assert store.position == after
