"""Which methods a phrase uses, as opposed to those that it names as its task, its rival or what it avoids."""

import re
from collections.abc import Iterator

from kg.entities.lexicon import Lexicon, Occurrence
from kg.entities.methods import (
    MethodKind,
    hint_lexicon,
    is_broad_method,
    method_ancestors,
    method_kind,
    method_lexicon,
)

_MEANS = (
    r"with|via|using|through|by|based on|built (?:up)?on|builds (?:up)?on|relies on|relying on|consist(?:s"
    r"|ing) of"
    r"|composed of|uses?|(?:leverag|utili[sz]|incorporat|combin|integrat|introduc)(?:es?|ing)"
    r"|(?:employ|exploit|adopt|perform|conduct)(?:s|ing)?|appl(?:y|ies|ying)"
)
_PURPOSE = (
    r"for|to(?![-\w])|in(?![- ]context|-)|on|of|under|against|towards?|across|from|that|which|where|when|into"
)
_EXCLUDED = (
    r"without|w/o|instead of|rather than|than|over|beyond|unlike|compared|versus|vs|not|no|nor|removing"
    r"|replac\w+"
    r"|avoid\w*|eliminat\w+|alternative to|outperform\w*"
)
_CONNECTIVE = re.compile(
    rf"(?<![\w-])(?:(?P<excluded>{_EXCLUDED})|(?P<means>{_MEANS})|(?P<purpose>{_PURPOSE}))(?![\w-])",
    re.IGNORECASE,
)
_PURPOSE_IN_AN_OPERATION = {"for", "against"}
_DENIED_BEFORE = re.compile(r"\b(?:non|un)[- ]?$", re.IGNORECASE)
_DENIED_AFTER = re.compile(r"[- ](?:free|less|agnostic|independent)\b", re.IGNORECASE)
_AS_A_MEANS = re.compile(r"[- ](?:based|driven|guided|powered|enhanced|augmented|assisted)\b", re.IGNORECASE)
_ONLY_AN_INFLUENCE = re.compile(r"[- ](?:guided|inspired)\b", re.IGNORECASE)
_AS_A_TASK = re.compile(r" (?:task|problem)s?(?![\w-])", re.IGNORECASE)
_REACH = 6  # words from a connective, beyond which a sentence has often moved on


def _roles(text: str, lexicon: Lexicon, is_operation: bool) -> Iterator[tuple[Occurrence, str, int]]:
    """Each method in a phrase, the kind of connective before it ("head" for none), and its distance."""
    occurrences = list(lexicon.find(text))
    connectives = [
        word
        for word in (_CONNECTIVE.finditer(text) if occurrences else ())
        if not any(found.start <= word.start() < found.end for found in occurrences)
        and not (is_operation and word["purpose"] and word[0].lower() not in _PURPOSE_IN_AN_OPERATION)
    ]
    for found in occurrences:
        if _DENIED_BEFORE.search(text[: found.start]) or _DENIED_AFTER.match(text, found.end):
            continue
        role, since, is_closed = "head", 0, False
        for word in connectives:
            if word.end() <= found.start and not is_closed:
                role, since = word.lastgroup or role, word.end()
                # Only "replacing X with Y" goes on to what is used.
                is_closed = role == "excluded" and not word[0].lower().startswith("replac")
        yield found, role, len(text[since : found.start].split())


def used_in(text: str, *, is_operation: bool = False, is_loose: bool = False) -> list[str]:
    """The methods that a phrase names as what is done, or how.

    With `is_loose` (for a title or the rest of a sentence), models and broad methods count only as a
    means, as after "using" or before "-based".
    """
    used = []
    for found, role, distance in _roles(text, method_lexicon(), is_operation):
        if is_loose and is_broad_method(found.name) and _AS_A_TASK.match(text, found.end):
            continue
        is_means = role == "means" or (role == "head" and _AS_A_MEANS.match(text, found.end))
        is_plain = not is_broad_method(found.name) and method_kind(found.name) is MethodKind.TECHNIQUE
        is_near = not is_loose or distance <= (_REACH if is_plain else _REACH // 2)
        if is_near and (is_means or (role == "head" and (is_plain or not is_loose))):
            used.append(found.name)
    return used


def is_another_technique(operation: str, method: str) -> bool:
    """Whether an operation's words name some technique, but neither this method nor one of its kin.

    What only guides or inspires is not named: "retrieval-guided contrastive training" is contrastive.
    """
    influences = list(_ONLY_AN_INFLUENCE.finditer(operation))
    named = [
        found.name
        for found in method_lexicon().find(operation)
        if not any(found.start < each.start() <= found.end for each in influences)
    ]
    if any(method in (name, *method_ancestors(name)) or name in method_ancestors(method) for name in named):
        return False
    return any(method_kind(name) is MethodKind.TECHNIQUE for name in named)


def hinted_in(text: str) -> list[str]:
    """The first method that a common word points to, as "graph" does in "building an entity-level graph"."""
    return [
        found.name for found, role, _ in _roles(text, hint_lexicon(), False) if role in ("head", "means")
    ][:1]
