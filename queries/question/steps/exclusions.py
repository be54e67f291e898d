"""What an answer may not use: "without fine-tuning", "no extra data"."""

import re
from collections.abc import Iterator

from kg.entities import MethodKind, method_kind
from queries.question.sentence import Sentence

_USING = (
    r"(?: (?:using|use|doing|any|needing|requiring|adding|(?:the )?(?:need|use) (?:for|of|to)|having to"
    r"|relying on|resorting to|access to|with|by|via))*"
)
# After these, any noun is excluded.
_WITHOUT = rf"(?<!with and )(?<!with or )(?:without|with no|(?:needs?|requires?|requiring|using) no){_USING}"
# After these, only a method or a resource is: "can't fine-tune", but not "can't count".
_REFUSALS = (
    rf"(?:(?<=[,.] )|(?<=but )|(?<=and ))no{_USING}|no(?= extra| additional)",
    rf"(?:can not(?: afford(?: to)?)?|not (?:want|like|allowed|able) to|rather not|(?:but|,) not){_USING}",
    rf"not (?:use|using|need|require|involve|involving|rely on|based on){_USING}",
)
_EXCEPTIONS = (
    r"(?:other than|except(?: for)?|excluding|apart from|aside from|besides|(?<!use )instead of"
    rf"|rather than){_USING}"
)
_RESOURCE = re.compile(
    r"\b(?:data|labels?|annotations?|supervision|corpus|corpora|gpus?|(?:re ?)?train(?:ing)?|weights)\b"
)
_TRAINING = (
    (re.compile(r"(?:(?:extra|additional|further) )?fine ?tun(?:e|ing)(?! data)\b.*"), "fine-tuning"),
    (re.compile(r"(?:(?:extra|additional|further) )?(?:re ?)?train(?:ing)?"), "training"),
    (re.compile(r"(?:re ?train(?:ing)?|train) (?!data|set|time).*"), "training"),
    (re.compile(r"(?:changing|updating|touching|modifying)(?: \w+)? (?:weights|parameters)"), "training"),
)
_HARDWARE = r"(?:on|in|into|with) (?:\w+ ){0,3}(?:gpus?|cpus?|laptops?|phones?|devices?|cards?|[0-9]* ?gb)"
_NOTHING = {"luck", "success", "avail", "doubt"}
_UNAPPLIED = r"(?:but )?not (?:in|for|on|about)(?! the| a )|non(?= english)"


def _name(sentence: Sentence, span: range) -> str:
    text = sentence.text(span)
    return next((name for pattern, name in _TRAINING if pattern.fullmatch(text)), sentence.typed(span))


def _is_a_means(sentence: Sentence, span: range) -> bool:
    return bool(sentence.methods_in(span) or _RESOURCE.search(sentence.text(span)))


def _listed_from(sentence: Sentence, at: int, *, any_noun: bool) -> Iterator[range]:
    span = sentence.phrase_from(at + (sentence.free[at] == "more"))
    first = sentence.plain[span.start]
    if span and first in ("changing", "updating", "touching", "modifying"):
        span = range(span.start, max(span.stop, sentence.phrase_from(span.start + 1).stop))
    is_a_noun = not first.endswith("ing") and first not in _NOTHING
    if span and (_is_a_means(sentence, span) or (any_noun and is_a_noun)):
        yield span
        if sentence.free[span.stop] in ("or", "nor", "and"):
            yield from _listed_from(sentence, span.stop + 1, any_noun=False)


def _is_a_complaint(sentence: Sentence, lead: range, span: range) -> bool:
    """True of "can't fit Llama" and "can't train BERT on a laptop", where the asker wants to."""
    if not sentence.text(lead).endswith(("can not", "able to")):
        return False
    starts_with_a_means = _is_a_means(sentence, span[:1]) or _name(sentence, span) != sentence.typed(span)
    on_hardware = any(found.span().start == span.stop for found in sentence.find_all(_HARDWARE))
    return on_hardware or not (starts_with_a_means or _RESOURCE.search(sentence.text(span)))


def _take_negated_models(sentence: Sentence) -> Iterator[str]:
    """As in "non-LLM" and "BERT-free". With a technique, such a word names another: "non-contrastive"."""
    for span, name in sentence.methods.items():
        if method_kind(name) is MethodKind.MODEL and sentence.is_free(span):
            if sentence.free[span.start - 1] == "non":
                sentence.drop([span.start - 1, *span])
                yield sentence.typed(span)
            elif sentence.free[span.stop] == "free" and sentence.words[span.stop].hyphenated:
                sentence.drop([*span, span.stop])
                yield sentence.typed(span)


def take_exclusions(sentence: Sentence) -> list[str]:
    excluded = list(_take_negated_models(sentence))
    for found in sentence.find_all(r"(?P<what>fine tuning|finetuning|training|tuning|retrieval) free"):
        excluded.append(_name(sentence, found.span("what")))
        sentence.take(found.span())  # papers use this very word
    for pattern in (_WITHOUT, *_REFUSALS, _EXCEPTIONS):
        for found in sentence.find_all(pattern):
            lead = found.span()
            if lead and sentence.is_free(lead):
                for span in list(_listed_from(sentence, lead.stop, any_noun=pattern == _WITHOUT)):
                    if _is_a_complaint(sentence, lead, span):
                        break
                    excluded.append(_name(sentence, span))
                    sentence.drop([*lead, *span])
    # Searching for the words of a negation would find the very papers that are not wanted.
    for found in sentence.find_all(f"{_EXCEPTIONS}|{_UNAPPLIED}"):
        if span := sentence.phrase_from(found.span().stop):
            if found[0] == "non":
                span = span[:1]
            sentence.ignore(range(found.span().start, span.stop))
    return excluded
