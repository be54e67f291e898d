"""The catalogue of datasets."""

from functools import cache
from pathlib import Path

from kg.entities.lexicon import Lexicon

_FILE = Path(__file__).with_name("data") / "datasets.txt"


@cache
def _lexicon() -> Lexicon:
    lines = (line.partition(": ") for line in _FILE.read_text(encoding="utf-8").splitlines())
    return Lexicon(
        (wording, name.lstrip("=^"))
        for name, _, aliases in lines
        if not name.startswith("#")
        for wording in (name, *aliases.split(", "))
        if wording
    )


def datasets_in(text: str) -> tuple[str, ...]:
    """The datasets that a text mentions, in its order."""
    return tuple(dict.fromkeys(each.name for each in _lexicon().find(text)))


def dataset_named(text: str) -> str | None:
    """The dataset that the whole text names."""
    return _lexicon().named(text)
