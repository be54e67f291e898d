"""Cues in an effect's clause other than its direction: negation, no change, or a trade-off."""

import re
from dataclasses import dataclass

from kg.records import Claim

_REACH = 160  # characters on each side
_CLAUSE_END = re.compile(
    r"[.;:!?](?:\s|$)|\b(?:while|whilst|but|whereas|although|though|despite|yet)\b|(?=\bwithout\b)"
)
_LINK = (
    r"in|on|of|to|for|with|by|at|over|than|and|or|that|which|as|is|are|from|baselines?|methods"
    r"|models|systems|track"
)
_MODIFIER = rf"(?:(?!(?:{_LINK})\b|\w+(?:ing|es)\b)[^\s,;]+ )"
_LISTED = r"(?:(?:[^\s,;]+ ){0,2}[^\s,;]+(?:, |,? (?:and|or|nor) )){0,3}"  # a list's earlier items
_UP_TO_THE_EFFECT = rf"{_LISTED}{_MODIFIER}{{0,3}}[“\"]?$"

_LEVEL = (
    r"comparabl[ey]|competitive(?:ly)?|similar|(?:on[- ]|up to )(?:a )?par|equivalent|identical"
    r"|commensurate|equal"
)
_KEEP = r"(?:maintain|preserv|retain|keep|(?<!exact )(?<!the )match|rival|sustain)(?:e|e?s|ed|ing)?|kept"
_LEVEL_BEFORE = re.compile(
    rf"(?<![\w-])(?:(?:{_LEVEL}|the same|lossless|(?:near|close[- ]to)[- ](?:state-of-the-art|sota|human"
    rf"|optimal|oracle))(?: (?:or|and|to|if not)(?: even)? (?:better|higher|superior|improved))?"
    rf"(?: levels? of| with| to)?|(?:{_KEEP})(?: or \w+)?(?:(?: \S+){{1,3}} of)?) {_UP_TO_THE_EFFECT}"
)
_LEVEL_AFTER = re.compile(
    rf"(?: (?!(?:with|using|at|and|on|in|over|than|to)\b)[^\s,;]+){{0,4}},? (?:(?:{_LEVEL})(?: or \w+)?(?: "
    rf"(?:to|with)\b|,|\s*$)"
    rf"|close to|unchanged|unaffected|intact|(?:is|are|was) (?:\w+ly )?(?:maintained|preserved|retained)"
    rf"|remain\w* (?:stable|the same))"
)
_SHARE_BEFORE = re.compile(r"(?<![\d.])(?:[89]\d|10[0-4])(?:\.\d+)? ?% of (?:\S+ ){0,4}$")
_LEVEL_TRIGGER = re.compile(
    rf"{_LEVEL}|{_KEEP}|par|same|close|near|within|stable|unchanged|unaffected|approach\w+"
)

_OR_BETTER = re.compile(r"\b(?:or|better|higher|superior|improv\w+|boost\w*|outperform\w*|surpass\w*)\b")
_NONE = (
    r"no|not|\w+n['’]t|without|negligibl[ey]|minimal(?:ly)?|(?<!as )little|barely|hardly|zero|never"
    r"|neither|nor|insignificant"
)
_HARM = (
    r"(?:los[seit]|drop|degrad|deteriorat|decreas|declin|reduc|sacrific|compromis|hurt|harm|damag|impair"
    r"|affect"
    r"|impact|imped|increas|cost|expense|overhead|penalt|chang|differen|effect|worsen|additional|extra|add"
    r"|incur|increment|alter)\w*"
)
_NO_HARM_BEFORE = re.compile(
    rf"(?<![\w-])(?:{_NONE})(?! only| just| merely)(?: (?!and\b|achiev|improv"
    rf"|while)[^\s,;]+){{0,5}}? {_HARM}(?: (?:in terms of|in|on|of|to))? {_UP_TO_THE_EFFECT}"
)
_NONE_BEFORE = re.compile(rf"(?<![\w-])(?:{_NONE})(?! only| just| merely)(?: [^\s,;]+){{0,3}} $")
_HARM_NEXT = re.compile(
    r"(?:^| )(?:loss|losse|drop|degradation|decrease|decline|penalty|cost|overhead|slowdown)s?\b"
)
_NO_HARM_AFTER = re.compile(rf"(?: [^\s,;]+){{0,3}}? (?:{_NONE})(?! only)(?: \w+ly)? {_HARM}(?: by\b|,|\s*$)")
_DENIAL = re.compile(
    r"\b(?:(?:not(?! only| just| merely| \w+ly,)|cannot|never|no longer|fail(?:s|ed)? to|unable to)"
    r"|\w+n['’]t)"
    r"(?: (?!and\b|can\b)[^\s,;]+){0,4} $|\bno(?: (?!and\b)\w+){0,2} $"
    r"|\b(?:no (?:\w+ )?evidence|whether|neither(?! requir| need)|none of)\b(?:(?!\band\b)[^,;])*$"
)
_PRICE = re.compile(
    r"\bat (?:the|a|some) (?:\w+ )?(?:cost|price|expense)(?: of| in| to|(?= \d))(?: [^\s,;]+){0,6} $"
)


@dataclass(frozen=True, slots=True)
class Clause:
    """An effect with the rest of its clause, in lower case."""

    before: str
    effect: str
    after: str
    trigger: str
    before_trigger: str

    @classmethod
    def of(cls, abstract: str, claim: Claim) -> "Clause":
        def leading_to(start: int) -> str:
            return _CLAUSE_END.split(abstract[max(0, start - _REACH) : start].lower())[-1]

        effect, trigger = claim.effect, claim.trigger
        return cls(
            before=leading_to(effect.start),
            effect=effect.text.lower(),
            after=_CLAUSE_END.split(abstract[effect.end : effect.end + _REACH].lower())[0],
            trigger=trigger.text.lower() if trigger else "",
            before_trigger=leading_to(trigger.start) if trigger else "",
        )

    def denies_harm(self) -> bool:
        """Whether a harm is negated, as in "no loss in BLEU" and "F1 is barely affected"."""
        if _NO_HARM_BEFORE.search(self.before) or _NO_HARM_AFTER.match(self.after):
            return True
        is_harm = _HARM_NEXT.search(self.effect) or _HARM_NEXT.match(self.after)
        return bool(is_harm and _NONE_BEFORE.search(self.before))

    def says_level(self) -> bool:
        """Whether the effect is said to be unchanged, as in "comparable accuracy" and "BLEU on par with"."""
        return bool(_LEVEL_BEFORE.search(self.before) or _LEVEL_AFTER.match(self.after))

    def says_only_level(self) -> bool:
        """Like `says_level`, but only by words before the effect, and false for "comparable or better"."""
        found = _LEVEL_BEFORE.search(self.before)
        return bool(found and not _OR_BETTER.search(self.before[max(0, found.start() - 25) :]))

    def keeps_a_share(self) -> bool:
        """Whether most of a score is retained, as in "reaches 95% of the teacher's accuracy"."""
        return bool(_SHARE_BEFORE.search(self.before))

    def has_level_trigger(self) -> bool:
        return bool(_LEVEL_TRIGGER.fullmatch(self.trigger))

    def is_denied(self) -> bool:
        """Whether the change is negated or questioned: "does not improve", "no gain in", "we ask whether"."""
        return bool(_DENIAL.search(self.before_trigger) or _DENIAL.search(self.before))

    def price(self) -> str | None:
        """The words from "at the cost of" to the effect."""
        found = _PRICE.search(self.before)
        return found[0] if found else None
