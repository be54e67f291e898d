"""Words that say how something changed. Abstracts and questions use the same ones."""

import re
from enum import Enum, auto
from functools import lru_cache


class Cue(Enum):
    GOOD = auto()
    BAD = auto()
    UP = auto()
    DOWN = auto()
    RELIEF = auto()  # less of a bad thing: both down and good


_ENDING = "(?:e|es|s|ed|ing|ment|ments|ement|ements|ion|ions|ation|ations)?"
_WORDS = {
    Cue.GOOD: "improv better best outperform surpass beat superior enhanc boost gain benefit help advanc "
    "advantag strengthen stronger optimiz faster fastest quicker cheaper speedup accelerat sota fix",
    Cue.BAD: "hurt harm degrad worse worsen worst damag deteriorat impair suffer underperform poorer "
    "slower slowdown detrimental sacrific compromis penalty lag behind inferior hamper hinder "
    "imped wan negatively",
    Cue.UP: "increas rais ris higher highest more greater larger bigger longer grow amplify amplifi doubl "
    "maximiz",
    Cue.DOWN: "reduc reduct lower lowest decreas drop dropp declin less fewer smaller shorter shorten cut "
    "cutt shrink minimiz halv diminish narrow loss fall fell",
    Cue.RELIEF: "mitigat alleviat sav avoid prevent eliminat remov combat curb suppress",
}
_PATTERNS = {cue: re.compile(f"(?:{'|'.join(words.split())}){_ENDING}") for cue, words in _WORDS.items()}


@lru_cache(maxsize=50_000)
def cue_of(word: str) -> Cue | None:
    """What a lower-case word says about a change."""
    return next((cue for cue, pattern in _PATTERNS.items() if pattern.fullmatch(word)), None)
