import json
import re

import pytest

OPERATIONS = ["label smoothing", "beam pruning", "graph attention", "word dropout"]
RESULTS = [
    ("improves", "accuracy", "Pos_Affect"),
    ("reduces", "latency", "Neg_Affect"),
    ("matches", "recall", "Affect"),
]
NO_RESULT = ["We release a corpus of poems.", "We survey work on irony.", "This paper describes a web tool."]


def _extraction_record(number, operation, verb, effect, kind):
    text = f"We study parsing. Here {operation} {verb} {effect} on test data."
    tokens = re.findall(r"\w+|\.", text)
    entities = [{"type": "Operation", "start": 5, "end": 7}, {"type": "Effect", "start": 8, "end": 9}]
    relations = [{"type": kind, "head": 0, "tail": 1}]
    return {"id": f"p{number}", "text": text, "tokens": tokens, "entities": entities, "relations": relations}


@pytest.fixture(scope="session")
def mkg_data(tmp_path_factory):
    """Invented abstracts in the MKG authors' layout."""
    folder = tmp_path_factory.mktemp("mkg")
    cases = [(operation, *result) for operation in OPERATIONS for result in RESULTS]
    extraction = [_extraction_record(number, *case) for number, case in enumerate(cases)]
    detection = [{"id": f"n{number}", "text": text, "label": 0} for number, text in enumerate(NO_RESULT)]
    detection += [{"id": "elsewhere", "text": "X improves BLEU.", "label": 1}, extraction[0] | {"label": 0}]
    scierc = {"sentences": [["A", "parser", "-LRB-", "CKY", "-RRB-", "."]], "ner": [[[1, 4, "Method"]]]}
    files = {"mechan_ent_rel_ext/scierc/train.json": json.dumps(scierc)}
    for split in ("train", "dev"):
        files[f"mechan_ent_rel_ext/data/{split}.json"] = "\n".join(map(json.dumps, extraction))
        files[f"mechan_detection/data/{split}.json"] = json.dumps(detection, indent=2)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder
