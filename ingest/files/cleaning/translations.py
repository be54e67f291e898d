"""The English part of an abstract that comes with its translation."""

import re
from itertools import groupby

import py3langid

from ingest.screening import is_english

_SENTENCE = re.compile(r".+?(?:[.!?][\"”)\]]*(?:\s+|$)|[。！？]\s*|\.(?=[^\x00-\u024f])|$)", re.DOTALL)
_LABEL = re.compile(
    r"\s*(?:\[?(?:Abstract )?\(English\)\]?|\[(?:en|English)\]|ABSTRACT|Abstract[:.]|English:):?\s*"
)
_FEWEST_BYTES_TO_JUDGE = 40
_SMALLEST_SHARE = 0.2  # below it, the other language is a quotation


def english_part(abstract: str) -> str:
    """The abstract without any long passage in another language at its start or end."""
    third = len(abstract) // 3
    if third < _FEWEST_BYTES_TO_JUDGE or (is_english(abstract[:third]) and is_english(abstract[-third:])):
        return abstract
    sentences: list[tuple[bool, str]] = []
    for sentence in _SENTENCE.findall(abstract):
        is_short = len(sentence.encode()) < _FEWEST_BYTES_TO_JUDGE
        sentences.append((sentences[-1][0] if is_short and sentences else is_english(sentence), sentence))
    runs = [
        (english, "".join(text for _, text in run))
        for english, run in groupby(sentences, lambda each: each[0])
    ]
    english = max((text for english, text in runs if english), key=len, default="")
    before, _, after = abstract.partition(english) if english else ("", "", "")
    least = _SMALLEST_SHARE * len(abstract.encode())
    before, after = (
        "" if len(part.encode()) >= least and not is_english(part) else part for part in (before, after)
    )
    kept = f"{before}{english}{after}"
    if len(english.encode()) < least or kept == abstract or py3langid.classify(kept)[0] != "en":
        return abstract
    label = _LABEL.match(kept)
    return kept[label.end() if label else 0 :].rstrip()
