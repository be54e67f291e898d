"""The languages that a question names. `data/languages.txt` lists them."""

from collections.abc import Iterable

from queries.question.words import data_lines, split_words

Language = tuple[str, ...]  # its names

_BY_NAME: dict[str, Language] = {
    name.lower(): tuple(entry.split("/"))
    for entry in " ".join(data_lines("languages.txt")).split()
    for name in entry.split("/")
}
_ALSO_VERBS = {"polish"}


def language_names() -> list[str]:
    return [name for name in _BY_NAME if name not in _ALSO_VERBS]


def languages_in(phrases: Iterable[str]) -> tuple[Language, ...]:
    words = (word for phrase in phrases for word in split_words(phrase) if word.typed not in _ALSO_VERBS)
    return tuple(dict.fromkeys(_BY_NAME[word.plain] for word in words if word.plain in _BY_NAME))
