"""From a claim's spans to the methods that it uses and is compared with.

A link is read from the operation, from what defines it, and, where the operation is the paper's own proposal,
from the title and the sentences that introduce it. Words that give the task or the purpose are left out.
"""

import re
from collections.abc import Iterable, Iterator

from kg.entities.lexicon import Occurrence
from kg.entities.methods import (
    MethodKind,
    is_broad_method,
    method_ancestors,
    method_kind,
    method_lexicon,
    method_named,
)
from kg.records import Claim, Paper
from kg.text.definitions import find_definition, is_coined
from kg.text.phrases import is_pronoun_phrase

_MEANS = (
    r"with|via|using|through|by|based on|built (?:up)?on|builds (?:up)?on|relies on|relying on|consist(?:s|ing) of"
    r"|composed of|uses?|(?:leverag|utili[sz]|incorporat|combin|integrat|introduc)(?:es?|ing)"
    r"|(?:employ|exploit|adopt|perform|conduct)(?:s|ing)?|appl(?:y|ies|ying)"
)
_PURPOSE = (
    r"for|to(?![-\w])|in(?![- ]context|-)|on|of|under|against|towards?|across|from|that|which|where|when|into"
)
_EXCLUDED = (
    r"without|w/o|instead of|rather than|than|over|beyond|unlike|compared|versus|vs|not|no|nor|removing|replac\w+"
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
# A model or technique inside a coined name, as in "LegalBERT" or "GraphRAG".
_INSIDE_A_NAME = re.compile(
    r"(?:(?<=[a-z])(?:RAG|GCN|GNN|GAN|VAE|DPO|CRF|CNN|RNN|CLIP|BART)|BERT|LoRA|LSTM|CoT|MoE)(?![a-z])"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)][.?!])\s*(?=[A-Z])")
_PROPOSING = re.compile(
    r"\b(?:[Ww]e|paper|work)(?: \w+){0,2}? (?:propose|present|introduce|develop|design|devise)s?\b"
)
_WORD = re.compile(r"[^\W_]{4,}")


def _roles(text: str, is_operation: bool) -> Iterator[tuple[Occurrence, str]]:
    """Each method in a phrase, with the kind of connective that governs it: "head" before the first."""
    connectives = list(_CONNECTIVE.finditer(text))
    occurrences = list(method_lexicon().find(text))
    for found in occurrences:
        if _DENIED_BEFORE.search(text[: found.start]) or _DENIED_AFTER.match(text, found.end):
            continue
        role = "head"
        for word in connectives:
            if word.end() > found.start or any(o.start <= word.start() < o.end for o in occurrences):
                continue
            if word["purpose"] and is_operation and word[0].lower() not in _PURPOSE_IN_AN_OPERATION:
                continue
            if role == "excluded" and not text[: word.start()].lower().count("replac"):
                continue
            role = word.lastgroup or role
        yield found, role


def _used_in(text: str, *, is_operation: bool = False, broad: bool = True) -> list[str]:
    """The methods that a phrase names as what is done, or how. `broad` admits common ones in its head."""
    used = []
    for found, role in _roles(text, is_operation):
        is_means = role == "means" or (role == "head" and _AS_A_MEANS.match(text, found.end))
        is_plain = not is_broad_method(found.name) and method_kind(found.name) is MethodKind.TECHNIQUE
        if is_means or (role == "head" and (broad or is_plain)):
            used.append(found.name)
    return used


def _named_by(paper: Paper, phrase: str) -> list[str]:
    """The methods that an operation or a baseline names, unless the paper spells the acronym out otherwise."""
    names = _used_in(phrase, is_operation=True) or list(filter(None, [method_lexicon().named(phrase)]))
    if (
        names
        and phrase.isupper()
        and (spelt := re.search(rf"((?:\S+ ){{2,7}})\({re.escape(phrase)}\)", paper.abstract))
    ):
        meant = {each.name for each in method_lexicon().find(spelt[1])}
        return [name for name in names if name in meant or method_kind(name) is MethodKind.MODEL]
    return names


def _is_the_proposal(paper: Paper, operation: str, proposals: list[str]) -> bool:
    """Whether an operation is what the paper's title and its "we propose" are about."""
    if is_pronoun_phrase(operation):
        return bool(proposals) and not re.search(r"\b(?:existing|current|other|such)\b", operation)
    if is_coined(operation) and method_named(operation):
        return operation in paper.title
    if operation.lower() in paper.title.lower() or any(operation in each for each in proposals[:1]):
        return True
    words = set(_WORD.findall(operation.lower()))
    return len(words) > 1 and 2 * len(words & set(_WORD.findall(paper.title.lower()))) > len(words)


def _from_title(title: str) -> list[str]:
    return [name for part in re.split(r"[:?!] ", title) for name in _used_in(part, broad=False)]


def _from_description(operation: str, sentences: list[str], is_proposal: bool) -> list[str]:
    """The methods in the sentences that say how an operation works: "we propose X, which uses ..."."""
    subject = re.escape(operation)
    if is_proposal:
        subject += r"|[Oo]ur (?:proposed )?(?:model|method|approach|framework|system)"
    describing = re.compile(
        rf"(?:^|, |\bpropose[sd]? |\bpresents? |\bintroduces? )(?:an? |the |novel |new )*(?:{subject})\b"
    )
    for sentence in sentences:
        start = describing.search(sentence) or (is_proposal and _PROPOSING.search(sentence))
        if start and (names := _used_in(sentence[start.end() :], broad=False)):
            return names
    return []


def _most_telling(names: Iterable[str]) -> tuple[str, ...]:
    """Without repeats or ancestors of another; techniques first, then models, then what is broad."""
    distinct = list(dict.fromkeys(names))
    implied = {ancestor for name in distinct for ancestor in method_ancestors(name)}
    kept = (name for name in distinct if name not in implied and method_kind(name) is not MethodKind.AREA)
    return tuple(
        sorted(kept, key=lambda name: (is_broad_method(name), method_kind(name) is MethodKind.MODEL))
    )


def link_methods(paper: Paper, claim: Claim) -> tuple[str, ...]:
    """The methods that a claim's operation is or uses, the most telling first."""
    operation = claim.operation.text
    names = _named_by(paper, operation)
    if names and method_named(operation):
        return _most_telling(names)
    if is_coined(operation):
        names += filter(None, map(method_named, _INSIDE_A_NAME.findall(operation)))
    definition = claim.definition.text if claim.definition else find_definition(paper, operation)
    names += _used_in(definition or "")
    sentences = _SENTENCE_END.split(paper.abstract)
    is_proposal = _is_the_proposal(paper, operation, list(filter(_PROPOSING.search, sentences)))
    if is_proposal:
        names += _from_title(paper.title)
    if all(map(is_broad_method, names)):
        names += _from_description(operation, sentences, is_proposal)
    return _most_telling(names)


def link_baselines(paper: Paper, claim: Claim) -> tuple[str, ...]:
    """The methods that a claim's baseline names. "Fine-tuned BERT" is BERT, and "strong baselines" is none."""
    if claim.baseline is None:
        return ()
    items = (
        re.split(r",|\b(?:and|or)\b", claim.baseline.text)
        if "without" not in claim.baseline.text
        else [claim.baseline.text]
    )
    linked: list[str] = []
    for item in items:
        names = _most_telling(_named_by(paper, item.strip()))
        linked += [name for name in names if not is_broad_method(name)] or names
    return tuple(dict.fromkeys(linked))
