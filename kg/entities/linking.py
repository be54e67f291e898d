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
    r"(?:(?<=[a-z])(?:RAG|GCN|GNN|GAN|VAE|DPO|CRF|CNN|RNN|CLIP|BART)|BERT|LoRA|LSTM|CoT|MoE|Mamba|MTL)(?![a-z])"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)][.?!])\s*(?=[A-Z])")
_PROPOSING = re.compile(
    r"\b(?:[Ww]e|paper|work)(?: \w+){0,2}? (?:propose|present|introduce|develop|design|devise|describe)[sd]?\b"
)
_BEFORE_A_SUBJECT = r"(?:^|, |\b(?:propose|present|introduce)[sd]? )(?:an? |[Tt]he |novel |new )*"
_OUR_METHOD = re.compile(
    rf"{_BEFORE_A_SUBJECT}(?:[Oo]ur|[Tt]he proposed|This) (?:proposed )?(?:model|method|approach|framework|system)\b"
)
_LEAD = 40  # characters between "we propose" and what is proposed
_WE_USE = re.compile(
    r"(?:\b[Ww]e|^It|, it)(?: \w+)?? (?=(?:use|employ|leverage|utili[sz]e|adopt|apply|incorporate|exploit|integrate)s? )"
)
_REPORTING = re.compile(
    r"\b(?:outperform|surpass|compar|baseline|[Ee]xperiment|[Ee]valuat|[Rr]esults|achiev|[Ee]xisting|[Pp]revious)"
)
# In "A Framework for Contrastive Learning of ...", what follows "for" is the method.
_FRAMEWORK_FOR = re.compile(
    r"\b(?:Framework|Method|Approach|Strategy) for(?= \S+ (?:Learning|Training|Tuning|Augmentation|Distillation)\b)"
)
_REACH = 6  # words from a connective, beyond which a sentence has often moved on
_BY_MEANS = re.compile(r" (?:via|with|using|through|by) ", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]{4,}")


def _roles(text: str, is_operation: bool) -> Iterator[tuple[Occurrence, str, int]]:
    """Each method in a phrase, the kind of connective before it ("head" for none), and the words since that."""
    occurrences = list(method_lexicon().find(text))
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


def _used_in(text: str, *, is_operation: bool = False, is_loose: bool = False) -> list[str]:
    """The methods that a phrase names as what is done, or how.

    In a loose phrase, a title or the rest of a sentence, models and broad methods count only as a means.
    """
    used = []
    for found, role, distance in _roles(text, is_operation):
        is_means = role == "means" or (role == "head" and _AS_A_MEANS.match(text, found.end))
        is_plain = not is_broad_method(found.name) and method_kind(found.name) is MethodKind.TECHNIQUE
        is_near = not is_loose or distance <= (_REACH if is_plain else _REACH // 2)
        if is_near and (is_means or (role == "head" and (is_plain or not is_loose))):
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


def _is_the_proposal(paper: Paper, operation: str, sentences: list[str]) -> bool:
    """Whether an operation is what the paper's title and its "we propose" are about."""
    proposed = [each[found.end() :] for each in sentences if (found := _PROPOSING.search(each))]
    if is_pronoun_phrase(operation):
        return bool(proposed) and not re.search(r"\b(?:existing|current|other|such)\b", operation)
    if is_coined(operation):
        return operation in paper.title or any(operation in each for each in proposed)
    if any(operation in each[: _LEAD + len(operation)] for each in proposed):
        return True
    if re.search(rf"\b(?:[Oo]ur|proposed) (?:\w+ )?{re.escape(operation)}", paper.abstract):
        return True
    words = set(_WORD.findall(operation.lower()))
    shared = words & set(_WORD.findall(paper.title.lower()))
    return len(words) > 1 and 2 * len(shared) > len(words) and " and " not in paper.title


def _from_title(title: str) -> list[str]:
    parts = re.split(r"[:?!] ", _FRAMEWORK_FOR.sub(":", title))
    return [name for part in parts for name in _used_in(part, is_loose=True)]


def _from_description(operation: str, sentences: list[str], is_proposal: bool) -> list[str]:
    """The first methods in the sentences that say how an operation works: "we propose X, which uses ..."."""
    openings = (
        [re.compile(rf"{_BEFORE_A_SUBJECT}{re.escape(operation)}(?!\w)")]
        if operation in "".join(sentences)
        else []
    )
    if is_proposal:
        openings += [_OUR_METHOD, _PROPOSING, _WE_USE]
    for opening in openings:
        for sentence in sentences:
            start = opening.search(sentence)
            if start and (names := _used_in(sentence[start.end() :], is_loose=True)):
                return names[:2]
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
    if definition:
        # A subtitle such as "Faster Retrieval via Pruning" starts with the task.
        names += _used_in(definition, is_loose=definition in paper.title and bool(_BY_MEANS.search(definition)))
    sentences = _SENTENCE_END.split(paper.abstract)
    is_proposal = _is_the_proposal(paper, operation, sentences)
    if is_proposal and (definition or all(map(is_broad_method, names))):
        names += _from_title(paper.title)
    if not names or (is_proposal and all(map(is_broad_method, names))):
        describing = [each for each in sentences if not _REPORTING.search(each)]
        names += _from_description(operation, describing, is_proposal)
    return _most_telling(names)


def link_baselines(paper: Paper, claim: Claim) -> tuple[str, ...]:
    """The methods that a claim's baseline names. "Fine-tuned BERT" is BERT, and "strong baselines" is none."""
    if claim.baseline is None:
        return ()
    text = claim.baseline.text
    items = [text] if "without" in text else re.split(r",| (?:and|or) ", text)
    linked: list[str] = []
    for item in items:
        names = _most_telling(_named_by(paper, item.strip()))
        linked += [name for name in names if not is_broad_method(name)] or names
    return tuple(dict.fromkeys(linked))
