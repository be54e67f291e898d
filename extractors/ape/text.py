"""Text split into words, with conversion between character spans and word ranges."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from extractors.ape.events import Stretch
from kg.records import Span

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+|[^\w\s]")


@dataclass(frozen=True)
class SplitText:
    text: str
    spans: tuple[Span, ...]  # one for each word

    @classmethod
    def of(cls, text: str, parts: Iterable[Span]) -> "SplitText":
        """The words of some parts of a text."""
        matches = (match for part in parts for match in _WORD.finditer(text, part.start, part.end))
        return cls(text, tuple(Span(match[0], *match.span()) for match in matches))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(span.text for span in self.spans)

    def locate(self, span: Span) -> Stretch | None:
        """The words that a span touches, if any."""
        touched = [at for at, word in enumerate(self.spans) if word.overlaps(span)]
        return Stretch(touched[0], touched[-1] + 1) if touched else None

    def occurrences(self, phrase: str) -> list[Stretch]:
        """Where a phrase stands as whole words, whatever its case and spacing."""
        wanted, words = _WORD.findall(phrase.lower()), [word.lower() for word in self.words]
        return [Stretch(at, at + len(wanted)) for at in starts(words, wanted)] if wanted else []

    def is_unbroken(self, stretch: Stretch) -> bool:
        """Whether the words are contiguous in the text, with no omitted part between them."""
        pairs = pairwise(self.spans[stretch.start : stretch.end])
        return not any(self.text[one.end : other.start].strip() for one, other in pairs)

    def span(self, stretch: Stretch) -> Span:
        return Span.of(self.text, self.spans[stretch.start].start, self.spans[stretch.end - 1].end)


def starts(words: list[str], wanted: list[str]) -> list[int]:
    return [at for at in range(len(words) - len(wanted) + 1) if words[at : at + len(wanted)] == wanted]
