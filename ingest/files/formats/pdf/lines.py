"""A page's lines, and their text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

SUPERSCRIPT = re.compile("\ue000([^\ue001]*)\ue001")

_FOOTNOTE_SYMBOLS = "*∗⋆★☆✩†‡§¶♠♣♥♦♢"
_STYLED_LETTER = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_ADDRESS_END = re.compile(r"(?:https?:|www\.)\S*$")


@dataclass(frozen=True, slots=True)
class Line:
    """Text on one baseline, with no wide gap. Positions are points from the top left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool

    @property
    def plain(self) -> str:
        return SUPERSCRIPT.sub("", self.text).strip()

    def has_size_of(self, other: "Line") -> bool:
        return abs(self.size - other.size) < 0.045 * self.size

    def shares_column_with(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


def _superscript(found: re.Match[str]) -> str:
    """A superscript's replacement: footnote marks are dropped, and exponents and ordinal endings kept."""
    raised, before = found[1].strip(), found.string[max(0, found.start() - 4) : found.start()]
    if not raised.strip(f"{_FOOTNOTE_SYMBOLS}, "):
        return ""
    if re.fullmatch(r"[−-]?\d+", raised) and re.search(r"(?<![\w.])\d+$|\(\w$", before):
        return f"^{raised}"
    is_mark = re.fullmatch(r"[\d,–-]+\)?", raised) and not re.search(r"(?<![\w.])[A-Za-z]{1,2}$", before)
    return "" if is_mark else raised


def plain_letters(text: str) -> str:
    """The text with ligatures and mathematical italics as ordinary letters."""
    return _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def text_of(lines: Iterable[Line]) -> str:
    """The lines joined by line feeds, except inside a web address or after a dash."""
    text = ""
    for line in lines:
        part = SUPERSCRIPT.sub(_superscript, line.text).strip()
        address = _ADDRESS_END.search(text[-200:])
        continues_address = address and (text[-1] in "/-_:" or re.match(r"[a-z0-9]\S*[/.]|/", part))
        text += part if continues_address or re.search(r"\w[—–/]$", text[-2:]) else f"\n{part}"
    return plain_letters(text.strip())


def without_footnote_marks(text: str) -> str:
    return re.sub(rf"(?<!\b[A-Z])[{_FOOTNOTE_SYMBOLS} ]+$", "", text)
