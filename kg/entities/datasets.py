"""The catalogue of datasets."""

import re
from functools import cache
from pathlib import Path

from kg.entities.lexicon import Lexicon

_FILE = Path(__file__).with_name("data") / "datasets.txt"
_YEAR = r"(?:20)?[0-2][0-9](?![0-9.])"
_YEARLY = ("WMT", "IWSLT", "CoNLL", "SemEval", "ACE", "DUC")
_YEARS = re.compile(rf"\b({'|'.join(_YEARLY)})([ '’-]*{_YEAR}(?:(?:,? and |, |/| & )['’]?{_YEAR})+)")
_LANGUAGE_PAIR = r"[A-Za-z]{2,10}(?:-to-|[-–→↔]|->)[A-Za-z]{2,10}"
_LANGUAGES_BEFORE_A_YEAR = re.compile(rf"\b(WMT|IWSLT) {_LANGUAGE_PAIR} (?={_YEAR})")
_FILLER = re.compile(
    rf"\b(?:the|data ?sets?|benchmarks?|corpus|(?:test|dev|development|validation) sets?|tasks?"
    rf"|v?[0-9]\.[0-9])\b"
    rf"|(?<=[0-9]) {_LANGUAGE_PAIR}",
    re.IGNORECASE,
)
# "X-CSQA" and "BEIR-NL" are datasets of their own; "WMT14-En-De" and "COCO-test" are not.
_PREFIX = re.compile(r"[A-Z]\w*-$")
_SUFFIX = re.compile(r"-(?!(?i:test|dev|val|hard|easy|[a-z]{2}-[a-z]{2}\b))[A-Z]")


@cache
def _lexicon() -> Lexicon:
    return Lexicon.read(_FILE)


def _with_years_spelt_out(text: str) -> str:
    """Turns "WMT14 and 16" into "WMT14 and WMT16", and "WMT En-De 2014" into "WMT 2014"."""
    if not any(name in text for name in _YEARLY):  # far quicker than the patterns
        return text
    text = _LANGUAGES_BEFORE_A_YEAR.sub(r"\1 ", text)
    return _YEARS.sub(lambda listed: re.sub(_YEAR, rf" {listed[1]} \g<0>", listed[2]), text)


def datasets_in(text: str) -> tuple[str, ...]:
    """The datasets that a text mentions, in its order, but not those that an unlisted one is named after."""
    text = _with_years_spelt_out(text)
    return tuple(
        dict.fromkeys(
            found.name
            for found in _lexicon().find(text)
            if not _PREFIX.search(text[: found.start]) and not _SUFFIX.match(text, found.end)
        )
    )


def dataset_named(text: str) -> str | None:
    """The dataset that the whole text names, in any letter case: "the WMT'14 En-De test set" is "WMT14"."""
    lexicon = _lexicon()
    return lexicon.named(text) or lexicon.named(_FILLER.sub("", _with_years_spelt_out(text)).strip())
