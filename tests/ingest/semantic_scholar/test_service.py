import json
from dataclasses import replace

import pytest

from ingest.screening import NO_ABSTRACT
from ingest.semantic_scholar import Client, client, fill_abstracts, look_up, search
from ingest.semantic_scholar.lookup import NOT_AN_ID, UNKNOWN, UNSERVED
from ingest.semantic_scholar.papers import UNREADABLE
from kg.errors import InputError, SourceError
from kg.records import Paper, Skipped
from tests.ingesting import Warnings
from tests.loopback import HASTY, Response, SemanticScholar, s2_record


@pytest.fixture
def service(tmp_path, monkeypatch):
    with SemanticScholar() as service:
        monkeypatch.setenv("KGCTL_S2_URL", service.url)
        monkeypatch.setenv("KGCTL_CACHE", str(tmp_path))
        service.matches = [s2_record(number) for number in range(1, 6)]
        service.by_id = {f"CorpusId:{number}": s2_record(number) for number in range(1, 1100)}
        yield service


def hasty(**patience):
    return Client(patience=replace(HASTY, **patience), seconds_between_requests=0)


def results(entries):
    return [entry.id if isinstance(entry, Paper) else entry.reason for entry in entries]


def corpus_ids(count):
    return [f"CorpusId:{number}" for number in range(1, count + 1)]


def test_a_search_follows_tokens_whatever_the_total(service):
    found = search(hasty(), "beam search", years=range(2019, 2022), venues=["ACL", "EMNLP"])
    assert results(found) == corpus_ids(5)
    asked = {"query": "beam search", "year": "2019-2021", "venue": "ACL,EMNLP"}
    assert [asked.items() <= request.query.items() for request in service.requests] == [True] * 3


def test_a_limit_counts_usable_abstracts_and_asks_for_no_more(service):
    service.matches[0]["abstract"] = None
    assert results(search(hasty(), "q", limit=3)) == [NO_ABSTRACT, *corpus_ids(4)[1:]]
    assert len(service.requests) == 2


def test_a_repeated_token_ends_the_search_with_a_warning(service):
    service.script, progress = [Response({"token": "t", "data": [s2_record(1)]})] * 9, Warnings()
    assert set(results(search(hasty(), "q", progress=progress))) == {"CorpusId:1"}
    assert (len(service.requests), len(progress.messages)) == (2, 1)


def test_a_failed_search_resumes_and_a_finished_one_asks_afresh(service):
    service.script = [None, None, *[Response(status=503)] * 3]
    with pytest.raises(SourceError, match="503"):
        list(search(hasty(), "q"))
    service.requests.clear()
    assert results(search(hasty(), "q")) == corpus_ids(5)
    assert [request.query["token"] for request in service.requests] == ["4"]
    service.matches = [s2_record(9)]
    assert results(search(hasty(), "q")) == ["CorpusId:9"]


@pytest.mark.parametrize(
    "failure",
    [
        Response({"message": "Too Many Requests"}, 429),
        Response(b"<html>Bad gateway</html>", 502),
        Response(status=500),
        Response({"data": [s2_record(9)]}, fault="cut"),
        Response(b'{"data": [{"paperId'),
        Response([]),
        Response(fault="hang"),
    ],
)
def test_passing_failures_lose_nothing(service, failure):
    service.script = [failure]
    assert results(search(hasty(silent_seconds=0.5), "q")) == corpus_ids(5)
    service.script = [failure]
    assert results(look_up(hasty(silent_seconds=0.5), ["1"])) == corpus_ids(1)


def test_odd_records_are_counted(service):
    odd = {"title": 3, "authors": [None, {"name": None}], "year": 10**30, "venue": [], "externalIds": None}
    service.matches = [None, {}, s2_record(1, **odd)]
    assert results(search(hasty(), "q")) == [UNREADABLE, UNREADABLE, f"{1:040x}"]


def test_the_key_is_sent_and_never_shown(service, monkeypatch):
    monkeypatch.setenv("KGCTL_S2_API_KEY", "sesame")
    service.script = [Response({"message": "Forbidden: sesame"}, 403)]
    with pytest.raises(SourceError, match=r"403.*KGCTL_S2_API_KEY") as failure:
        list(search(hasty(), "q"))
    assert [request.headers["x-api-key"] for request in service.requests] == ["sesame"]
    assert "sesame" not in str(failure.value)
    monkeypatch.setenv("KGCTL_S2_API_KEY", "ses\name")
    with pytest.raises(InputError, match="KGCTL_S2_API_KEY holds"):
        Client()


def test_requests_keep_a_second_apart(service, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "monotonic", lambda: 100.0)
    monkeypatch.setattr(client.time, "sleep", waits.append)
    list(search(Client(), "q"))
    assert waits == [0, 1, 1]


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("2021.acl-long.79", "ACL:2021.acl-long.79"),
        ("https://aclanthology.org/p18-1007.pdf", "ACL:P18-1007"),
        ("doi: 10.1/x", "DOI:10.1/x"),
        ("https://doi.org/10.1/x", "DOI:10.1/x"),
        ("arXiv:2106.09685v2", "ARXIV:2106.09685"),
        ("cs/0112017", "ARXIV:cs/0112017"),
        ("corpusid:12", "CorpusId:12"),
        ("a" * 40, "a" * 40),
    ],
)
def test_ids_as_people_write_them(service, given, sent):
    service.by_id = {sent: s2_record(1)}
    assert [type(entry) for entry in look_up(hasty(), [given])] == [Paper]


def test_null_slots_and_merged_ids_pair_by_position(service):
    service.by_id["ACL:P18-1007"] = s2_record(7, ids={"ACL": "W18-0101", "DOI": "10.1/UPPER"})
    service.by_id["CorpusId:2"] = s2_record(8)
    found = list(look_up(hasty(), ["99999", "what", "P18-1007", "2"]))
    assert results(found) == [UNKNOWN, NOT_AN_ID, "P18-1007", "CorpusId:8"]
    assert (found[2].doi, found[2].authors) == ("10.1/upper", ("van Quill, Ada",))


def test_a_batch_of_unknown_ids_is_no_failure(service):
    assert results(look_up(hasty(), ["99998", "99999"])) == [UNKNOWN] * 2


def test_long_lists_go_in_batches_and_oversized_replies_in_halves(service):
    service.script = [Response({"error": "Response would exceed maximum size"}, 400)]
    assert results(look_up(hasty(), corpus_ids(501))) == corpus_ids(501)
    assert [len(request.json["ids"]) for request in service.requests] == [500, 250, 250, 1]


@pytest.mark.parametrize("bad", [[1], [1, 2], [3, 400, 500]])
def test_records_that_fail_their_batch_cost_only_themselves(service, bad):
    service.poisoned = {f"CorpusId:{number}" for number in bad}
    expected = [UNSERVED if key in service.poisoned else key for key in corpus_ids(500)]
    assert results(look_up(hasty(), corpus_ids(500))) == expected


def test_a_service_that_always_fails_is_not_halved_for_ever(service):
    service.poisoned = set(service.by_id)
    with pytest.raises(SourceError, match="500"):
        list(look_up(hasty(), corpus_ids(500)))
    assert len(service.requests) < 20


def lacking(number):
    key = f"2021.findings-acl.{number}"
    return Skipped(
        NO_ABSTRACT, key, Paper(id=key, abstract="", title="The Anthology's title", source="anthology")
    )


def test_filling_takes_only_the_abstract_and_asks_only_for_what_is_not_held(service):
    service.by_id = {
        f"ACL:{lacking(1).where}": s2_record(1),
        f"ACL:{lacking(2).where}": s2_record(2, abstract=None),
    }
    held = {lacking(3).where: replace(lacking(3).paper, abstract="Held.")}
    filled = list(fill_abstracts(map(lacking, (1, 2, 3)), hasty(), held.get))
    first = replace(lacking(1).paper, abstract=s2_record(1)["abstract"], source="semantic-scholar")
    assert filled == [first, lacking(2), *held.values()]
    assert [request.json["ids"] for request in service.requests] == [list(service.by_id)]


def test_filling_falls_back_on_the_doi_unless_it_is_another_papers(service):
    entries = [replace(each := lacking(n), paper=replace(each.paper, doi=f"10.1/{n}")) for n in range(4)]
    service.by_id = {
        f"ACL:{entries[0].where}": s2_record(10),
        f"ACL:{entries[1].where}": s2_record(1, abstract=None),
        "DOI:10.1/1": s2_record(11),
        "DOI:10.1/2": s2_record(12),
        "DOI:10.1/3": s2_record(13, ids={"ACL": "P18-1007"}),
    }
    *filled, left = fill_abstracts(entries, hasty(), {}.get)
    assert [paper.abstract for paper in filled] == [s2_record(n)["abstract"] for n in (10, 11, 12)]
    assert left == entries[3]
    assert service.requests[-1].json["ids"] == ["DOI:10.1/1", "DOI:10.1/2", "DOI:10.1/3"]
    assert "publicationVenue" in service.requests[-1].query["fields"]


def test_filling_gives_up_on_a_failing_service_once(service):
    service.script, progress = [Response(status=503)] * 99, Warnings()
    entries = [lacking(number) for number in range(1200)]
    assert list(fill_abstracts(entries, hasty(), {}.get, progress)) == entries
    assert (len(service.requests), len(progress.messages)) == (HASTY.attempts, 1)


def test_recorded_replies(service, shared_data):
    def replay(name):
        recorded = json.loads((shared_data / "semantic-scholar" / f"{name}.json").read_bytes())
        service.script = [Response(each["body"], each["status"]) for each in recorded]
        return recorded

    pages = replay("bulk_three_pages_titles")
    assert results(search(hasty(), "q")) == [NO_ABSTRACT] * sum(len(page["body"]["data"]) for page in pages)
    asked = replay("batch_with_null_entry")[0]["request_body"]["ids"]
    assert [reason == UNKNOWN for reason in results(look_up(hasty(), asked))] == [True, False, False, False]
    replay("search_empty")
    assert not list(search(hasty(), "q"))
    replay("error_400")
    with pytest.raises(SourceError, match="unsupported fields"):
        list(look_up(hasty(), ["1"]))
