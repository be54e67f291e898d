import functools
import gzip
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from extractors.training.corpus import labels as label_files
from extractors.training.corpus.labels import SHIPPED_SPLITS, labels_json, read_labels, read_shipped
from extractors.training.corpus.mkg import read_split
from extractors.training.corpus.scierc import read_scierc
from kg.errors import InputError
from kg.records import text_hash
from tests.support import claim, kgctl, prediction


def test_the_joint_split_takes_positives_from_extraction_and_negatives_from_detection(mkg_data):
    labelled = read_split(mkg_data, "train")
    assert [each.paper.id for each in labelled if not each.claims] == ["n0", "n1", "n2"]
    assert [(c.operation.text, c.effect.text, c.direction) for each in labelled[:3] for c in each.claims] == [
        ("label smoothing", "accuracy", "positive"),
        ("label smoothing", "latency", "negative"),
        ("label smoothing", "recall", "other"),
    ]


def test_the_real_joint_split_has_the_known_sizes(shared_data):
    for split, sizes in (("train", (528, 611)), ("dev", (66, 200))):
        has_claims = [bool(each.claims) for each in read_split(shared_data / "mechanisms", split)]
        assert (has_claims.count(True), has_claims.count(False)) == sizes


def test_scierc_reads_as_prose(mkg_data):
    [document] = read_scierc(mkg_data)
    assert document.text == "A parser (CKY)."
    assert [(kind, span.text) for kind, span in document.entities] == [("Method", "parser (CKY)")]


def test_a_missing_split_names_the_file(mkg_data):
    with pytest.raises(InputError, match=r"There is no .*test\.json"):
        read_split(mkg_data, "test")


def test_labels_round_trip(tmp_path):
    text = "Pruning 🙂 cuts latency by 3x."
    labels = prediction(
        "a", text, claim(text, "Pruning", "latency", "negative", 1.0, trigger="cuts", amount="3x")
    )
    (tmp_path / "own.jsonl").write_text(json.dumps(labels_json(labels)) + "\r\n\r\n", encoding="utf-8-sig")
    assert read_labels(tmp_path / "own.jsonl")[0].claims == labels.claims
    (tmp_path / "own.jsonl.gz").write_bytes(gzip.compress((tmp_path / "own.jsonl").read_bytes()))
    assert read_labels(tmp_path / "own.jsonl.gz")[0].claims == labels.claims


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"effect": "BLEU"}, "line 2 can't be used: 'BLEU' is not in the abstract"),
        ({"effect": {"text": "F1", "start": 0, "end": 2}}, "offsets of 'F1' point at 'X '"),
        ({"effect": {"start": 9, "end": 99}}, "does not fill the offsets"),
        ({"direction": "up"}, "'up' is not a valid Direction"),
    ],
)
def test_a_bad_label_is_reported_with_its_line(tmp_path, change, message):
    good = {"operation": "X", "effect": "F1", "direction": "positive"}
    lines = [json.dumps({"abstract": "X raises F1.", "mechanisms": [each]}) for each in (good, good | change)]
    (tmp_path / "own.jsonl").write_text("\n".join(lines))
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "own.jsonl")


def test_shipped_splits_share_no_paper_and_avoid_the_held_out_years():
    ids = {split: [each.id for each in read_shipped(split)] for split in SHIPPED_SPLITS}
    assert set(ids.pop("second-pass")) < set(ids["dev"])
    everything = [each for split in ids.values() for each in split]
    assert len(set(everything)) == len(everything) > 2000
    assert not [each for each in everything if each.startswith(("P10", "P11", "2020.acl", "2021"))]


def test_no_reserved_paper_is_labelled(shared_data):
    reserved = set((shared_data / "reserved-ids.txt").read_text().split())
    assert not reserved & {each.id for split in SHIPPED_SPLITS for each in read_shipped(split)}


def test_shipped_labels_join_only_the_text_that_was_labelled(tmp_path, monkeypatch):
    text = "We show that pruning of the beam reduces latency."
    papers = "".join(f'<paper id="{n}"><title>T</title><abstract>{text}</abstract></paper>' for n in (1, 2))
    meta = "<meta><year>2022</year></meta>"
    (tmp_path / "2022.x.xml").write_text(
        f'<collection id="2022.x"><volume id="1">{meta}{papers}</volume></collection>'
    )
    offsets = {"direction": "negative", "operation": [13, 20], "effect": [41, 48]}
    rows = [
        {
            "id": f"2022.x-1.{n}",
            "hash": text_hash(hashed),
            "sample": "random",
            "tasks": [],
            "mechanisms": [offsets],
        }
        for n, hashed in ((1, text), (2, "an earlier text"))
    ]
    rows.append(rows[0] | {"id": "pwc:1", "tasks": None, "mechanisms": [offsets | {"outcome": "better"}]})
    lines = [json.dumps({"title": "T", "abstract": each}) for each in ("Another text.", text)]
    (tmp_path / "papers.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    for split in SHIPPED_SPLITS:
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setattr(label_files, "_SHIPPED", tmp_path)

    result = kgctl("data", "labels", tmp_path / "out", "--anthology", tmp_path)

    assert "1 abstracts are absent or have changed" in result.stderr
    [labels] = read_labels(tmp_path / "out" / "train.jsonl")
    assert [(each.operation.text, each.effect.text) for each in labels.claims] == [("pruning", "latency")]
    assert "need --pwc DIR" in result.stderr

    kgctl("data", "labels", tmp_path / "out", "--anthology", tmp_path, "--pwc", tmp_path)

    first, second = map(json.loads, (tmp_path / "out" / "train.jsonl").read_text().splitlines())
    assert (first["tasks"], "tasks" in second, second["mechanisms"][0]["outcome"]) == ([], False, "better")


def test_the_authors_data_downloads_into_the_layout_that_training_reads(mkg_data, tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=mkg_data)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        result = kgctl("data", "mechanisms", tmp_path, "--url", f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert result.returncode == 0
    assert read_split(tmp_path, "dev") == read_split(mkg_data, "dev")
    assert read_scierc(tmp_path) == read_scierc(mkg_data)


def test_every_invented_claim_has_an_outcome_and_a_trigger():
    claims = [claim for labels in read_labels(label_files.INVENTED) for claim in labels.claims]
    assert len(claims) > 1000
    assert all(claim.stated_outcome and claim.trigger for claim in claims)
