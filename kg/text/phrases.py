"""Anaphoric phrases, such as "our model", which refer to a method without naming it."""

import re

_POINTING = frozenset(
    """a an the our their its this these that those it they we them both all two three such same
    proposed presented new novel simple effective best final full resulting overall single own
    submitted primary main performing of and yet but s
    four five six seven eight nine ten eleven twelve thirteen fourteen fifteen twenty
    several various other existing current""".split()  # noqa: SIM905
)
_GENERIC = re.compile(
    r"(?:approach|method|methodolog|model|system|framework|technique|algorithm|architecture|solution|strateg"
    r"|proposal|work|paper|submission|result|scheme|pipeline|run|experiment|one"
    r"|mechanism|module|component|variant|extension|modification|contribution|idea)(?:s|es|y|ies)?"
)


def is_pronoun_phrase(text: str) -> bool:
    """True of "our model", "two mechanisms" and "it"; false of "our cascaded method" and "IT"."""
    words = [word if word.isupper() and len(word) > 1 else word.lower() for word in re.findall(r"\w+", text)]
    return all(word in _POINTING or _GENERIC.fullmatch(word) for word in words)
