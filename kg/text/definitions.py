"""Coined names, and the phrases that say what they are."""

import re

from kg.records import Paper
from kg.text.phrases import is_pronoun_phrase
from kg.text.terms import STOP_WORDS

_LONGEST_DEFINITION = 18  # words
_KIND = re.compile(r"\s+(?:model|method|framework|system|approach|algorithm|architecture)s?$")
_PHRASE = r"(?P<phrase>(?:[^.;:()]|\.(?=\S)|\([^()]*\))+)"
_INTRODUCING = r"\b(?:propos|present|introduc|develop|design|describ|devis|build|creat)\w*"
_NAMING = r"(?:called|named|dubbed|termed|namely|coined|denoted|referred to|(?:which|that) we (?:call|name))"
_BEFORE_A_NAME = rf"(?:{_INTRODUCING} |\b(?:[Aa]n?|[Tt]he|[Oo]ur|[Ww]e|that|is|use of|called|named|namely) )"
_QUOTE = "[\"“”‘’'`]*"
_ASIDE = r"(?:\s*\([^()]*\))?"
# NAME stands for the name. The first pattern that matches wins.
_DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"NAME{_QUOTE}{_ASIDE}(?:\s*[,:–—]|\s+-+|\s+is)\s*(?=an? ){_PHRASE}",
        rf"{_INTRODUCING} {_PHRASE}[\s,(]+{_NAMING}(?: as)?(?: the)? {_QUOTE}NAME",
        r"NAME\s*\((?:short for )?(?P<phrase>[^()\d]+[ -][^()\d]+)\)",
        rf"(?:{_BEFORE_A_NAME}|[,.:]|^)\s*(?P<phrase>(?:(?!{_BEFORE_A_NAME})[^.,;:()])+?)\s*\(NAMEs?\)",
        rf"{_INTRODUCING} (?P<phrase>an? [^.;:,()]+)[,:–—]? {_QUOTE}NAME",
        rf"NAME{_QUOTE}(?: model| framework| method)?,? (?=(?:which|that) ){_PHRASE}",
    )
]
_PRAISE = re.compile(
    r"\b(?:novel|new|simple(?:,| yet| but| and)? effective|(?<!ly )simple|effective),? (?!and |yet |but "
    r"|while )"
)
_CLAUSE = re.compile(
    r", (?:(?:which|where|and|to|in|with|while|that|by|we)\b|\(\d\))|,? and (?:show|demonstrate|evaluate)\b"
    rf"|,? {_NAMING}(?: as)?(?: the)?(?: {_QUOTE}NAME|\W*$)| (?:i|1)$"
)
_OWN_NAME_FIRST = re.compile(rf"^{_QUOTE}NAME{_QUOTE}[\s,:]+(?:is )?(?P<verb>(?=[a-z]+[^s\W]s\b))?")
_LONGEST_ACRONYM = 8  # letters
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[a-z]{2}\.)(?=[A-Z][a-z])")


def is_coined(operation: str) -> bool:
    """True of "NeuralWOZ" and "Copycat model"; false of "back-translation" and of a spelt-out name."""
    words = _KIND.sub("", operation).split()
    if len(words) == 1:
        return words[0] != words[0].lower() and not words[0].endswith("-based")
    return len(words) == 2 and all(word[1:] != word[1:].lower() or word.isdigit() for word in words)


def _shortened(phrase: str) -> str:
    phrase = _CLAUSE.split(phrase.strip())[0]
    phrase = _OWN_NAME_FIRST.sub(lambda own: "" if own["verb"] is None else "that ", phrase)
    phrase = phrase.removesuffix(" NAME")
    plain = _PRAISE.sub("", re.sub(r"^(?:an?|the) ", "", phrase.strip()))
    words = re.sub(r"^(?:which|that) ", "method that ", plain).split()
    cut = len(words) > _LONGEST_DEFINITION
    words = words[:_LONGEST_DEFINITION]
    while words and words[-1] in STOP_WORDS:
        words.pop()
    return " ".join(words).strip(" ,–—-") + (" …" if cut else "")


def _spelt_out(name: str, text: str) -> str | None:
    """The capitalised words whose initials are an acronym, as "Tail-to-Tail" is for "TtT"."""
    if not (name.isalpha() and 2 < len(name) <= _LONGEST_ACRONYM and name[1:] != name[1:].lower()):
        return None
    words = list(re.finditer(r"[^\W\d_]+", text))
    initials = "".join(word[0][0] for word in words)
    start = initials.find(name)
    return text[words[start].start() : words[start + len(name) - 1].end()] if start >= 0 else None


def find_definition(paper: Paper, operation: str) -> str | None:
    """The authors' phrase for a coined name, from the abstract or else the title."""
    if not is_coined(operation):
        return None
    name = _KIND.sub("", operation)
    marked = re.sub(rf"(?<!\w){re.escape(name)}(?=s?\b|\W|$)", "NAME", paper.abstract)
    sentences = [sentence[:1000] for sentence in _SENTENCE_END.split(marked) if "NAME" in sentence]
    matches = (pattern.search(sentence) for pattern in _DEFINITIONS for sentence in sentences)
    phrases = [_shortened(match["phrase"]).replace("NAME", name) for match in matches if match]
    lead, colon, subtitle = paper.title.partition(": ")
    if colon and lead.casefold() == name.casefold():
        phrases.append(re.sub(r"^(?:An?|The) ", "", subtitle))
    phrases += filter(None, (_spelt_out(name, text) for text in (paper.title, paper.abstract)))
    phrases = [phrase for phrase in phrases if " " in phrase and not is_pronoun_phrase(phrase)]
    # "Two-stage framework" will do only if there is nothing fuller.
    return next((phrase for phrase in phrases if len(phrase.split()) > 2), phrases[0] if phrases else None)
