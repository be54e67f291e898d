"""Which abstracts the models can read, and the reasons for skipping the rest."""

import re

import py3langid

from kg.records import Paper, Skipped

FRONT_MATTER = "front or back matter"
REMOVED = "removed"
RETRACTED = "retracted"
NO_ABSTRACT = "no abstract"
PLACEHOLDER = "placeholder abstract"
SNIPPET = "search snippet, not an abstract"
NOT_ENGLISH = "not in English"

_FEWEST_WORDS = 4
_LONGEST_PLACEHOLDER = 120
_PLACEHOLDER = re.compile(
    r"\W*(?:no abstract|abstract (?:is )?(?:not available|unavailable|missing)|to be (?:writt?en|added)"
    r"|tb[ad]\b|lorem ipsum|this is a summary of an invited talk|(?:my )?position paper for)",
    re.IGNORECASE,
)
_LONGEST_SNIPPET = 400
_ELLIPSIS = re.compile(r"…|(?<!\.)\.\.\.(?!\.)")
_ENGLISH_WORDS = frozenset({"the", "of", "and", "we", "that", "with", "this", "our", "by", "from", "which"})
_PLAINLY_ENGLISH_SHARE = 0.08


def is_english(text: str) -> bool:
    words = text.lower().split()
    # Function words settle most abstracts at once, and short, jargon-heavy ones better than n-grams do.
    mostly_ascii = len(text.encode()) < 1.3 * len(text)
    if mostly_ascii and sum(word in _ENGLISH_WORDS for word in words) >= _PLAINLY_ENGLISH_SHARE * len(words):
        return True
    language: str = py3langid.classify(text)[0]
    return language == "en"


def is_snippet(abstract: str) -> bool:
    """Whether it is a search engine's excerpt, whose spliced pieces would make false claims."""
    if len(abstract) > 2 * _LONGEST_SNIPPET:
        return False
    pieces = _ELLIPSIS.split(abstract.strip())
    if len(pieces) == 1:
        return False
    # In "x1, ..., xn" and "(news, tweets...)" nothing was cut out.
    gaps = sum(piece.endswith(" ") and not piece.endswith(", ") for piece in pieces[:-1])
    is_cut = abstract.rstrip().endswith("…") or gaps > 1 or (gaps > 0 and " … " in abstract)
    return not pieces[0] or (is_cut and len(abstract) <= _LONGEST_SNIPPET)


def screen(paper: Paper, where: str) -> Paper | Skipped:
    """The paper itself if its abstract is usable, or else the reason why not."""
    abstract = paper.abstract
    if not abstract.strip():
        return Skipped(NO_ABSTRACT, where, paper)
    if len(abstract) <= _LONGEST_PLACEHOLDER and (
        _PLACEHOLDER.match(abstract) or len(re.findall(r"[A-Za-z]+|[^\W\d_]", abstract)) < _FEWEST_WORDS
    ):
        return Skipped(PLACEHOLDER, where, paper)
    if not is_english(abstract):
        return Skipped(NOT_ENGLISH, where, paper)
    return paper
