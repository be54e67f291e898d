"""Which abstracts the models can read, and the reasons for skipping the rest."""

import re

import py3langid

from kg.records import Paper, Skipped

FRONT_MATTER = "front or back matter"
REMOVED = "removed"
RETRACTED = "retracted"
NO_ABSTRACT = "no abstract"
PLACEHOLDER = "placeholder abstract"
NOT_ENGLISH = "not in English"

_FEWEST_WORDS = 4
_LONGEST_PLACEHOLDER = 120
_PLACEHOLDER = re.compile(
    r"\W*(?:no abstract|abstract (?:is )?(?:not available|unavailable|missing)|to be (?:writt?en|added)"
    r"|tb[ad]\b|lorem ipsum|this is a summary of an invited talk|(?:my )?position paper for)",
    re.IGNORECASE,
)
_ENGLISH_WORDS = frozenset({"the", "of", "and", "we", "that", "with", "this", "our", "by", "from", "which"})
_PLAINLY_ENGLISH_SHARE = 0.08


def _is_english(text: str) -> bool:
    words = text.lower().split()
    # Function words settle most abstracts at once, and short, jargon-heavy ones better than n-grams do.
    mostly_ascii = len(text.encode()) < 1.3 * len(text)
    if mostly_ascii and sum(word in _ENGLISH_WORDS for word in words) >= _PLAINLY_ENGLISH_SHARE * len(words):
        return True
    language: str = py3langid.classify(text)[0]
    return language == "en"


def screen(paper: Paper, where: str) -> Paper | Skipped:
    """The paper itself if its abstract is usable, or else the reason why not."""
    abstract = paper.abstract
    if not abstract.strip():
        return Skipped(NO_ABSTRACT, where, paper)
    if len(abstract) <= _LONGEST_PLACEHOLDER and (
        _PLACEHOLDER.match(abstract) or len(re.findall(r"[A-Za-z]+|[^\W\d_]", abstract)) < _FEWEST_WORDS
    ):
        return Skipped(PLACEHOLDER, where, paper)
    if not _is_english(abstract):
        return Skipped(NOT_ENGLISH, where, paper)
    return paper
