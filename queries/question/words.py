"""A question's words, and which of them are filler."""

import re
from dataclasses import dataclass
from pathlib import Path

from kg.text.spelling import plain_words
from kg.text.terms import STOP_WORDS

COMMA, FULL_STOP = ",", "."


def data_lines(name: str) -> list[str]:
    """The lines of one of this package's word lists, without comments and blank lines."""
    lines = (Path(__file__).with_name("data") / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


FILLERS = STOP_WORDS | frozenset(" ".join(data_lines("fillers.txt")).split())

_SPELT_OUT = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:can['’]?t|cannot)\b", "can not"),
        (r"\bwon['’]?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|should|would|could)n['’]?t\b", r"\1 not"),
        (r"(?<=\w)['’](?:m|re|ve|d|ll)\b", ""),
        (r"\bw/o\b", "without"),
        (r"\bw/", "with "),
        (r"\b(vs|etc)\.", r"\1"),
        (r"\b(?:e\.g|i\.e)\b\.?", ","),
        (r"(?<=[0-9]) ?×", "x"),
        (r"(?<=[0-9]),(?=[0-9]{3}\b)", ""),
        (r"(?:>=?|≥) ?(?=[0-9])", " at least "),
        (r"(?:<=?|≤) ?(?=[0-9])", " less than "),
        (r"(?<=[0-9x%])\+(?!\S)", " or more"),
        (r"(?<=\w)[–‐‑](?=\w)", "-"),
    )
]
_TOKEN = re.compile(
    r"(?P<stop>[?!;\n]|\.(?!\w))|(?P<comma>[,:()—–]|\s-+\s)|(?P<percent>%)"
    r"|(?P<hyphen>(?<=\w)-)?(?P<chunk>(?:[^\s,;:?!()/\"%.—–-]|\.(?=\w))+)"
)


@dataclass(frozen=True, slots=True)
class QuestionWord:
    plain: str
    typed: str
    hyphenated: bool = False  # joined to the word before

    @property
    def is_punctuation(self) -> bool:
        return self.plain in (COMMA, FULL_STOP)


def split_tokens(text: str) -> list[QuestionWord]:
    """Words with contractions spelt out, and a comma or a full stop for each mark between clauses."""
    for pattern, replacement in _SPELT_OUT:
        text = pattern.sub(replacement, text)
    words = []
    for token in _TOKEN.finditer(text):
        if chunk := token["chunk"]:
            plain = plain_words(chunk)
            typed = [chunk.strip("'‘’“”`*")] if len(plain) == 1 else plain
            for place, pair in enumerate(zip(plain, typed, strict=True)):
                words.append(QuestionWord(*pair, hyphenated=bool(token["hyphen"]) and not place))
        elif token["percent"]:
            words.append(QuestionWord("percent", "%"))
        else:
            mark = COMMA if token["comma"] else FULL_STOP
            words.append(QuestionWord(mark, mark))
    return words


def split_words(text: str) -> list[QuestionWord]:
    return [word for word in split_tokens(text) if not word.is_punctuation]


def as_typed(words: list[QuestionWord]) -> str:
    return "".join(("-" if word.hyphenated else " ") + word.typed for word in words)[1:].replace(" %", "%")
