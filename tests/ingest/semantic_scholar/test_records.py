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


@pytest.mark.parametrize(
    ("details", "venues"),
    [
        ({"alternate_names": ["Neural Inf Process", "NeurIPS", "NIPS", None]}, ("neurips", "nips")),
        ({"name": "Multimedia", "alternate_names": ["ACM MM"]}, ("multimedia", "acm mm")),
        ({"alternate_names": None}, ()),
        ("an id", ()),
    ],
)
def test_a_long_venue_goes_by_its_acronyms(details, venues):
    name = "Neural Information Processing Systems"
    paper = read_record(RECORD | {"venue": name, "publicationVenue": details}, "page 1")
    assert (paper.venues, paper.published_in) == (venues, name)


def test_a_publishers_markup_is_removed():
    marked = RECORD["abstract"].replace("pruning", '<jats:italic toggle="yes">pruning</jats:italic>')
    assert read_record(RECORD | {"abstract": marked}, "page 1").abstract == RECORD["abstract"]


def test_a_suffix_is_no_surname():
    paper = read_record(RECORD | {"authors": [{"name": "Bo Lind Jr."}, {"name": "Ada van Quill"}]}, "page 1")
    assert paper.authors == ("Lind, Jr., Bo", "van Quill, Ada")
