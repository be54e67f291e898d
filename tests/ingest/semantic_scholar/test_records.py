import pytest

from ingest.semantic_scholar.papers import read_record

RECORD = {"paperId": "abc", "abstract": "We show that pruning of the model reduces its latency."}


@pytest.mark.parametrize(
    ("venue", "acl_id", "venues"),
    [
        ("Annual Meeting of the Association for Computational Linguistics", "2021.acl-long.1", ("acl",)),
        ("ACL", "2021.acl-long.1", ("acl",)),
        ("NAACL-HLT", "2021.naacl-main.1", ("naacl", "naacl-hlt")),
        ("ICLR", None, ("iclr",)),
    ],
)
def test_venues_are_short_names(venue, acl_id, venues):
    paper = read_record(RECORD | {"venue": venue, "externalIds": {"ACL": acl_id}}, "page 1")
    assert (paper.venues, paper.published_in) == (venues, venue)


def test_a_suffix_is_no_surname():
    paper = read_record(RECORD | {"authors": [{"name": "Bo Lind Jr."}, {"name": "Ada van Quill"}]}, "page 1")
    assert paper.authors == ("Lind, Jr., Bo", "van Quill, Ada")
