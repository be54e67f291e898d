"""From a claim's spans to the methods that it uses and is compared with.

A link is read from the operation, from what defines it, and, where the operation is the paper's own proposal,
from the title and the sentences that introduce it. Words that give the task or the purpose are left out.
"""

import re
from collections.abc import Iterable

from kg.entities.methods import (
    MethodKind,
    is_broad_method,
    is_efficiency_method,
    method_aliases,
    method_ancestors,
    method_kind,
    method_lexicon,
    method_named,
    methods_in,
)
from kg.entities.senses import as_meant
from kg.entities.usage import hinted_in, used_in
from kg.records import Claim, Paper
from kg.text.definitions import find_definition, is_coined
from kg.text.phrases import is_pronoun_phrase

# A model or technique inside a coined name, as in "LegalBERT" or "GraphRAG".
_INSIDE_A_NAME = re.compile(
    r"(?:(?<=[a-z])(?:T5|GPT|RAG|GCN|GNN|GAN|VAE|DPO|CRF|CNN|RNN|CLIP|BART)|BERT|LoRA|LSTM|CoT|MoE|Mamba"
    r"|MTL)(?![a-z])"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)][.?!])\s*(?=[A-Z])")
_PROPOSING = re.compile(
    r"\b(?:[Ww]e|paper|work)(?: \w+){0,2}? (?:propose|present|introduce|develop|design|devise"
    r"|describe)[sd]?\b"
)
_BEFORE_A_SUBJECT = r"(?:^|, |\b(?:propose|present|introduce)[sd]? )(?:an? |[Tt]he |novel |new )*"
_OUR_METHOD = re.compile(
    rf"{_BEFORE_A_SUBJECT}(?:[Oo]ur|[Tt]he proposed|This) (?:proposed )?(?:model|method|approach|framework"
    rf"|system)\b"
)
_SUBJECT_NEXT = re.compile(rf"{_BEFORE_A_SUBJECT}$")
_OURS = re.compile(r"\b(?:[Oo]ur|proposed) (?:\w+ )?$")
_LEAD = 40  # characters between "we propose" and what is proposed
_WE_USE = re.compile(
    r"(?:\b[Ww]e|^It|, it)(?: \w+)?? (?=(?:use|employ|leverage|utili[sz]e|adopt|apply|incorporate|exploit"
    r"|integrate)s? )"
)
_REPORTING = re.compile(
    r"\b(?:outperform|surpass|compar|baseline|[Ee]xperiment|[Ee]valuat|[Rr]esults|achiev|[Ee]xisting"
    r"|[Pp]revious)"
)
# In "A Framework for Contrastive Learning of ...", what follows "for" is the method.
_FRAMEWORK_FOR = re.compile(
    r"\b(?:Framework|Method|Approach|Strategy|Algorithm|Paradigm) (?:for|of|to)"
    r"(?= (?:\S+ ){1,2}(?:Learning|Training|Tuning|Augmentation|Distillation|Pruning|Quantization|Decoding"
    r"|Editing|Compression)\b)"
)
_BY_MEANS = re.compile(r" (?:via|with|using|through|by) ", re.IGNORECASE)
_BEFORE_WHAT_IS_SERVED = re.compile(r"(?<![Aa]lternative)(?<![Ii]nstead) (?:for|to|in|of) ")
_ANOTHER_PROPOSAL = re.compile(r", and an? ")
_PARAMETER_EFFICIENT, _FINE_TUNING = "Parameter-Efficient Tuning", ("Fine-Tuning", "Full Fine-Tuning")
_TUNING = re.compile(
    r"tun(?:e|ing|able)|adapt|transfer|frozen|freez|prompt|trainable|PEFT|PETL", re.IGNORECASE
)
# A teacher or a student is a party to distillation, and no rival way of doing it.
_TEACHER_OR_STUDENT = re.compile(r"(?<![\w-])(?:teacher|student) (?:model|network)s?\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]{4,}")


def _named_by(paper: Paper, phrase: str) -> list[str]:
    """The methods in an operation or baseline, unless the paper spells the acronym out otherwise."""
    names = used_in(phrase, is_operation=True) or list(filter(None, [method_lexicon().named(phrase)]))
    if (
        names
        and phrase.isupper()
        and (spelt := re.search(rf"((?:\S+ ){{2,7}})\({re.escape(phrase)}\)", paper.abstract))
    ):
        meant = {each.name for each in method_lexicon().find(spelt[1])}
        return [name for name in names if name in meant or method_kind(name) is MethodKind.MODEL]
    is_an_acronym = phrase.isupper() or (phrase.upper() in {a for n in names for a in method_aliases(n)})
    if is_an_acronym and paper.title.startswith(f"{phrase}:"):  # the paper coins it
        meant = set(methods_in(f"{paper.title}. {paper.abstract}".replace(phrase, "")))
        return [name for name in names if name in meant or name == phrase]
    return names


def _inside(name: str) -> list[str]:
    """The methods inside a coined name, but not inside a listed part of it: "S-HuBERT" is no BERT."""
    unlisted = " ".join(part for part in re.split(r"[- ]", name) if not method_lexicon().named(part))
    return list(filter(None, map(method_named, _INSIDE_A_NAME.findall(unlisted))))


def _follows(lead: re.Pattern[str], operation: str, text: str) -> int | None:
    """Where an operation ends, if the text has it right after words that match `lead`."""
    start = text.find(operation)
    while start >= 0:
        if lead.search(text, max(0, start - _LEAD), start):
            return start + len(operation)
        start = text.find(operation, start + 1)
    return None


def _is_the_proposal(paper: Paper, operation: str, sentences: list[str]) -> bool:
    """Whether an operation is what the paper's title and its "we propose" are about."""
    proposed = [each[found.end() :] for each in sentences if (found := _PROPOSING.search(each))]
    if is_pronoun_phrase(operation):
        return bool(proposed) and not re.search(r"\b(?:existing|current|other|such)\b", operation)
    if is_coined(operation):
        return operation in paper.title or any(operation in each for each in proposed)
    if any(operation in each[: _LEAD + len(operation)] for each in proposed):
        return True
    if _follows(_OURS, operation, paper.abstract) is not None:
        return True
    words = set(_WORD.findall(operation.lower()))
    shared = words & set(_WORD.findall(paper.title.lower()))
    return len(words) > 1 and 2 * len(shared) > len(words) and " and " not in paper.title


def _from_title(title: str) -> list[str]:
    parts = re.split(r"[:?!] ", _FRAMEWORK_FOR.sub(":", title))
    return [name for part in parts for name in used_in(part, is_loose=True)]


def _efficiency_methods_in(title: str) -> list[str]:
    """Even as the purpose: "A Glancing Model for Non-Autoregressive Translation" is non-autoregressive."""
    parts = (part for clause in title.split(": ") for part in _BEFORE_WHAT_IS_SERVED.split(clause))
    return [name for part in parts for name in used_in(part, is_loose=True) if is_efficiency_method(name)]


def _from_description(operation: str, sentences: list[str], is_proposal: bool) -> list[str]:
    """The first methods in the sentences that say how an operation works: "we propose X, which uses ..."."""
    starts = [(each, _follows(_SUBJECT_NEXT, operation, each)) for each in sentences]
    for opening in (_OUR_METHOD, _PROPOSING, _WE_USE) if is_proposal else ():
        starts += [(each, found.end()) for each in sentences if (found := opening.search(each))]
    rests = (_ANOTHER_PROPOSAL.split(each[start:])[0] for each, start in starts if start is not None)
    described = (used_in(rest, is_loose=True) for rest in rests)
    return next(filter(None, described), [])[:2]


def _most_telling(names: Iterable[str]) -> tuple[str, ...]:
    """The most specific names, without repeats: techniques first, then models, then broad methods."""
    distinct = list(dict.fromkeys(names))
    implied = {ancestor for name in distinct for ancestor in method_ancestors(name)}
    if _PARAMETER_EFFICIENT in {*distinct, *implied}:  # so that LoRA is never on the side of full fine-tuning
        implied.update(_FINE_TUNING)
    kept = (name for name in distinct if name not in implied and method_kind(name) is not MethodKind.AREA)
    return tuple(
        sorted(kept, key=lambda name: (is_broad_method(name), method_kind(name) is MethodKind.MODEL))
    )


def link_methods(paper: Paper, claim: Claim) -> tuple[str, ...]:
    """The methods that a claim's operation is or uses, the most specific first."""
    operation = claim.operation.text
    names = as_meant(paper, _named_by(paper, operation))
    if names and method_named(operation):
        return _most_telling(names)
    misread = (
        None if names else method_lexicon().named(operation)
    )  # an acronym that means something else here
    if is_coined(operation) or not names:
        names += _inside(operation)
    definition = claim.definition.text if claim.definition else find_definition(paper, operation)
    if definition:
        # A subtitle such as "Faster Retrieval via Pruning" starts with the task.
        names += used_in(
            definition, is_loose=definition in paper.title and bool(_BY_MEANS.search(definition))
        )
    sentences = _SENTENCE_END.split(paper.abstract)
    is_proposal = _is_the_proposal(paper, operation, sentences)
    if is_proposal and (definition or all(map(is_broad_method, names))):
        names += _from_title(paper.title)
    if is_proposal:
        names += _efficiency_methods_in(paper.title)
    if _PARAMETER_EFFICIENT in names and not _TUNING.search(f"{paper.title} {paper.abstract}"):
        # A "parameter-efficient" network is just small.
        names = [name for name in names if name != _PARAMETER_EFFICIENT]
    if not names or (is_proposal and all(map(is_broad_method, names))):
        describing = [each for each in sentences if not _REPORTING.search(each)]
        names += _from_description(operation, describing, is_proposal)
    names = as_meant(paper, (name for name in names if name != misread))
    return _most_telling(names or as_meant(paper, hinted_in(operation) or hinted_in(definition or "")))


def link_baselines(paper: Paper, claim: Claim) -> tuple[str, ...]:
    """The methods in a claim's baseline. "Fine-tuned BERT" is BERT, and "strong baselines" is none."""
    if claim.baseline is None:
        return ()
    text = _TEACHER_OR_STUDENT.sub("model", claim.baseline.text)
    items = [text] if "without" in text else re.split(r",| (?:and|or) ", text)
    linked: list[str] = []
    for item in items:
        names = _most_telling(as_meant(paper, _named_by(paper, item.strip())))
        linked += [name for name in names if not is_broad_method(name)] or names
    return tuple(dict.fromkeys(linked))
