"""DOIs, arXiv ids and Anthology ids, from their own fields, from links and from notes."""

import re
from urllib.parse import unquote

_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")
_DOI_LINK = re.compile(r"doi\.org/(10\.[^\s?#]+)", re.IGNORECASE)
_DOI_NOTE = re.compile(r"^DOI: (10\.\S+)", re.MULTILINE)  # where Zotero keeps a chapter's DOI
_ARXIV = r"([0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5}|[a-z-]{2,10}(?:\.[A-Z]{2})?/[0-9]{7})(?:v[0-9]+)?(?![0-9])"
_ARXIV_ALONE = re.compile(rf"(?i:arxiv:)?\s*{_ARXIV}(?: \[.*)?")
_ARXIV_MENTION = re.compile(rf"(?i:arxiv\.org/(?:abs|pdf)/|arxiv[:.] ?|^abs/){_ARXIV}", re.MULTILINE)
_ARXIV_NOTE = re.compile(
    r"^[ \t]*(?i:arxiv (?:preprint|e-prints?)[,:]? )?(?:\\url\{)?(?:https?://(?:www\.|doi\.org/10\.48550/)?)?"
    + _ARXIV_MENTION.pattern,
    re.MULTILINE,
)
_ACL = r"([0-9]{4}\.[a-z0-9]+-[a-z0-9]+\.[0-9]+|[A-Za-z][0-9]{2}-[0-9]{4})(?![0-9])"
_ACL_ALONE = re.compile(_ACL)
_ACL_MENTION = re.compile(
    rf"(?:aclanthology\.org/|aclweb\.org/anthology/(?:[A-Z]/[A-Z][0-9]{{2}}/)?|10\.(?:18653|3115)/v1/){_ACL}"
)


def is_doi(text: str) -> bool:
    """Whether a general-purpose field starts with a DOI, as opposed to a remark that cites one."""
    return bool(re.match(rf"(?i:doi:? ?)?(?:\S*doi\.org/|https?://\S+/)?{_DOI.pattern}", text))


def find_doi(given: str, url: str, notes: str) -> str | None:
    if link := _DOI_LINK.search(given) or (not given and _DOI_LINK.search(url)):
        given = unquote(link[1])
    elif not given and (note := _DOI_NOTE.search(notes)):
        given = note[1]
    found = _DOI.search(given)
    return found[0].lower().rstrip(".,;") if found else None


def find_arxiv_id(given: str, mentions: str, notes: str) -> str | None:
    """The arXiv id without its version. In notes it must start a line, or it may be another paper's."""
    found = (
        _ARXIV_ALONE.fullmatch(given)
        or _ARXIV_MENTION.search(f"{given}\n{mentions}")
        or _ARXIV_NOTE.search(notes)
    )
    return found[1] if found else None


def find_acl_id(given: str, mentions: str) -> str | None:
    found = _ACL_ALONE.fullmatch(given) or _ACL_MENTION.search(mentions)
    return found[1].capitalize() if found else None
