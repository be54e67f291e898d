"""A source's record of a paper, with the blocking keys and comparisons that find its duplicates."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

from kg.attribution import ANTHOLOGY, PDF, SEMANTIC_SCHOLAR
from kg.records import Paper, text_hash

# Many distinct works can share a key, such as the title "Editorial". Trying them all would be quadratic.
MOST_CANDIDATES = 20

# arXiv, SSRN, Research Square, Preprints.org, TechRxiv, and bioRxiv, which shares its prefix with journals.
_PREPRINT_DOI = re.compile(r"10\.(?:48550/|2139/|21203/|20944/|36227/|1101/[0-9])")
_ARXIV_DOI = re.compile(r"10\.48550/arxiv\.(.+)")
_ANTHOLOGY_DOI = re.compile(r"10\.(?:18653|3115)/v1/(.+)")
_PREPRINT_SERVER = re.compile(r"(?:arxiv|biorxiv|medrxiv|corr)\b", re.IGNORECASE)
_TELLING_APART = re.compile(r"~[0-9a-f]{8}$")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae"})
_SERVICES = (ANTHOLOGY, SEMANTIC_SCHOLAR)
_AUTHORS_IN_KEYS = 3
_PDF_AUTHORS_IN_KEYS = 30  # their order on a page is uncertain
_FEWEST_WORDS_OF_A_TELLING_TITLE = 3  # "Untitled" and "Paper 1" tell nothing


def _words(text: str) -> list[str]:
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"(?:[^\W_]|\+)+", text.lower())


def _have_little_in_common(ours: set[str], theirs: set[str]) -> bool:
    return 2 * len(ours & theirs) < min(len(ours), len(theirs))


def _surname_and_initial(author: str) -> tuple[str, str]:
    """Only a surname's last word counts, since sources disagree on where "van der Berg" starts."""
    last, comma, first = author.partition(",")
    surname, given = _words(last), _words(first)
    if not comma:
        given = surname[:-1]
    return (surname[-1] if surname else "", given[0][0] if given else "")


@dataclass(frozen=True)
class Record:
    paper: Paper  # its abstract is empty unless it is usable
    origin: str  # a service's name or a file's path
    withdrawn: str | None = None
    collections: tuple[str, ...] = ()

    @cached_property
    def title(self) -> str:
        return "".join(_words(self.paper.title))

    @cached_property
    def _title_words(self) -> set[str]:
        return set(_words(self.paper.title))

    @cached_property
    def _abstract_words(self) -> set[str]:
        return {word for word in _words(self.paper.abstract) if len(word) > 3}

    @property
    def has_telling_title(self) -> bool:
        return len(self.paper.title.split()) >= _FEWEST_WORDS_OF_A_TELLING_TITLE

    @property
    def has_own_id(self) -> bool:
        """Whether the id was given explicitly, and not derived from the record's other fields."""
        paper = self.paper
        return paper.id not in (
            paper.acl_id,
            paper.doi,
            paper.arxiv_id,
            text_hash(paper.title, paper.abstract),
        )

    @cached_property
    def handle(self) -> str:
        """The key shared by a record's versions: its id, or its title where the id is only a text hash."""
        paper = self.paper
        is_hash = self.title and paper.id == text_hash(paper.title, paper.abstract)
        return f"title {self.title}" if is_hash else paper.id

    @cached_property
    def authors(self) -> list[tuple[str, str]]:
        names = map(_surname_and_initial, self.paper.authors)
        return [name for name in names if name[0] not in ("", "others", "al", "anonymous")]

    @cached_property
    def _initials(self) -> dict[str, set[str]]:
        initials: dict[str, set[str]] = {}
        for surname, initial in self.authors:
            initials.setdefault(surname, set()).add(initial)
        return initials

    @cached_property
    def acl_id(self) -> str | None:
        in_doi = _ANTHOLOGY_DOI.fullmatch(self.doi or "")
        return (self.paper.acl_id or "").lower() or (in_doi[1] if in_doi else None)

    @property
    def doi(self) -> str | None:
        return (self.paper.doi or "").lower() or None

    @property
    def published_doi(self) -> str | None:
        return None if _PREPRINT_DOI.match(self.doi or "") else self.doi

    @property
    def arxiv_id(self) -> str | None:
        in_doi = _ARXIV_DOI.fullmatch(self.doi or "")
        return re.sub(r"v[0-9]+$", "", (self.paper.arxiv_id or (in_doi[1] if in_doi else "")).lower()) or None

    @property
    def is_from_anthology(self) -> bool:
        return self.origin == ANTHOLOGY

    @property
    def is_anthology_copy(self) -> bool:
        """Whether it came in another home's export, which may be older and may add that user's fields."""
        paper = self.paper
        return self.origin not in _SERVICES and paper.source in _SERVICES and paper.id == paper.acl_id

    @property
    def is_users_own(self) -> bool:
        return not (self.is_from_anthology or self.is_anthology_copy or self.paper.source == SEMANTIC_SCHOLAR)

    @property
    def is_preprint(self) -> bool:
        if self.acl_id:
            return False
        place = self.paper.published_in
        if place and not _PREPRINT_SERVER.match(place):
            return False
        return not self.published_doi and bool(place or self.arxiv_id or self.doi)

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """A sort key that puts the best record first. It ignores when a record came, and from which file."""
        paper = self.paper
        return (
            not self.is_from_anthology,
            not self.is_anthology_copy,
            paper.source == PDF,  # its fields are guessed from a layout
            self.is_preprint,
            bool(self.withdrawn),
            not (self.acl_id or self.published_doi),
            bool(self.arxiv_id),  # an arXiv record may carry the published DOI beside its own text
            not self.is_users_own,
            not paper.published_in,
            -len(paper.abstract),
            paper.source == "file",  # so that reading an export back changes nothing
            paper.id,
            repr(paper),
        )

    @cached_property
    def identifiers(self) -> list[str]:
        """Keys that prove two records to be of one paper."""
        corpus_id = self.paper.id.lower() if self.paper.id.lower().startswith("corpusid:") else None
        named = {"acl": self.acl_id, "doi": self.doi, "arxiv": self.arxiv_id, "s2": corpus_id}
        return [f"{kind} {value}" for kind, value in named.items() if value]

    @cached_property
    def likenesses(self) -> list[str]:
        """Keys that suggest two records are of one paper, unless their authors or identifiers disagree."""
        own_id, title = _TELLING_APART.sub("", self.paper.id), self.title
        authors = self.authors[: _PDF_AUTHORS_IN_KEYS if self.paper.source == PDF else _AUTHORS_IN_KEYS]
        keys = [f"author {title} {name}" for name, _ in authors] if title else []
        if self.paper.abstract:
            text = text_hash(*self.paper.abstract.casefold().split())
            keys.append(f"text {title} {text}" if title else f"untitled {own_id} {text}")
        return [*keys, f"own {title} {own_id}"] if self.has_telling_title else keys

    @cached_property
    def keys(self) -> set[int]:
        """Hashed blocking keys, shared with every record that could merge with this one or has its id."""
        keys = [*self.identifiers, *self.likenesses, f"id {_TELLING_APART.sub('', self.paper.id)}"]
        return {int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], signed=True) for key in keys}

    @cached_property
    def revision_keys(self) -> list[str]:
        """A record shares one of these with every record that it `revises`."""
        text = [f"text {text_hash(self.paper.abstract)}"] if self.paper.abstract else []
        service = [self.origin] if self.origin in _SERVICES else []
        return [*text, f"title {self.title}", *self.identifiers, *service]

    def may_share_authors(self, other: "Record") -> bool:
        """Whether most of the shorter list of authors is in the longer. An unknown list fits any."""
        few, many = sorted((self, other), key=lambda record: (len(record.authors), record.authors))
        shared = sum(
            name in many._initials and (not initial or not many._initials[name].isdisjoint((initial, "")))
            for name, initial in few.authors
        )
        # A PDF's author list may lack some names, and include some affiliations.
        needed = 1 if PDF in (self.paper.source, other.paper.source) else len(few.authors) // 2 + 1
        return not few.authors or shared >= needed

    def is_another_work_than(self, other: "Record") -> bool:
        """Whether two records are of different works even if they share a DOI, as a book's chapters do."""
        if self.title == other.title or not (self.title and other.title):
            return False
        if not (self.paper.abstract and other.paper.abstract):
            ours, theirs = ({word for word in each._title_words if len(word) > 3} for each in (self, other))
            # A retracted chapter has no abstract here, and must not merge with its author's other chapters.
            by_titles = bool(self.withdrawn or other.withdrawn) and min(len(ours), len(theirs)) > 1
            return _have_little_in_common(ours, theirs) and (by_titles or not self.may_share_authors(other))
        if not _have_little_in_common(self._abstract_words, other._abstract_words):
            return False
        short, long = sorted((self, other), key=lambda record: len(record.title))
        lacks_subtitle = short.has_telling_title and short._title_words <= long._title_words
        return not (lacks_subtitle and self.may_share_authors(other))

    def revises(self, old: "Record") -> bool:
        """Whether this is a newer version of a record with the same handle, and not a different paper."""
        if self.is_from_anthology or old.is_from_anthology:
            return self.is_from_anthology and old.is_from_anthology
        if self.origin == old.origin == SEMANTIC_SCHOLAR:
            return True
        same_title = self.title == old.title and self.may_share_authors(old)
        if self.origin == old.origin:
            same_text = bool(self.paper.abstract) and self.paper.abstract == old.paper.abstract
            shared_id = not set(self.identifiers).isdisjoint(old.identifiers)
            is_sibling = not self.has_own_id and self.is_another_work_than(old)
            return same_title or same_text or (shared_id and not is_sibling)
        # A record from another file must have a user-chosen id, and differ only in its abstract.
        paper = self.paper
        is_own_id = self.is_users_own and self.has_own_id and paper.id != paper.citation_key
        is_telling = self.has_telling_title or bool(self.identifiers)
        return is_own_id and is_telling and replace(old.paper, abstract=paper.abstract) == paper

    def after(self, old: "Record") -> "Record":
        """The record to store when this one revises `old`. A missing abstract never replaces a stored one."""
        paper = self.paper
        if old.paper.abstract and not paper.abstract:
            paper = replace(paper, id=old.paper.id, abstract=old.paper.abstract, source=old.paper.source)
        collections = tuple(sorted({*old.collections, *self.collections}))
        if old.withdrawn and self.origin != old.origin:  # only the source of a retraction can lift it
            return Record(paper, old.origin, old.withdrawn, collections)
        # A service's record keeps its origin when a file's copy revises it.
        is_copy = old.origin in _SERVICES and self.origin not in _SERVICES
        return Record(paper, old.origin if is_copy else self.origin, self.withdrawn, collections)
