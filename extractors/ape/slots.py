"""Reading a generated sentence's slots back into arguments with offsets."""

from collections.abc import Iterator, Sequence
from functools import cache

from extractors.ape.events import Argument, Stretch
from extractors.ape.templates import EMPTY, JOINER, Template
from extractors.ape.text import starts

# A slot whose words aren't in the text still shows where its neighbours end.
_WORTH_OF_UNFOUND = 0.01


def _mentions(filling: list[str], context: list[str]) -> Iterator[list[str]]:
    """Split a slot's words into mentions at each JOINER, unless the source text has that word there too."""
    start = 0
    while start < len(filling):
        ends = [at for at in range(start + 1, len(filling)) if filling[at] == JOINER] + [len(filling)]
        end = max((at for at in ends if starts(context, filling[start:at])), default=ends[0])
        yield filling[start:end]
        start = end + 1


def _fillings(template: Template, sentence: list[str], context: list[str]) -> tuple[list[str], ...]:
    """Each slot's words, which lie between the template's own.

    An argument may contain the template's words, so several cuts can fit. The best has the most slots that
    are empty or found in the text.
    """
    phrases = template.phrases
    places = [starts(sentence, phrase) for phrase in phrases]
    places[0] = places[0] if phrases[0] else [0]
    places[-1] = places[-1] if phrases[-1] else [len(sentence)]

    @cache
    def worth(start: int, end: int) -> float:
        filling = sentence[start:end]
        found = filling == [EMPTY] or all(starts(context, each) for each in _mentions(filling, context))
        return 1.0 if found else _WORTH_OF_UNFOUND

    @cache
    def best(slot: int, position: int, lost: bool) -> tuple[float, tuple[list[str], ...]]:
        """The best score and fillings from this slot on. `lost` means that the last slot was unreadable."""
        if slot == len(phrases) - 1:
            return 0.0, ()
        cuts = []
        for start in (
            at + len(phrases[slot]) for at in places[slot] if at == position or (lost and at > position)
        ):
            for end in (at for at in places[slot + 1] if at > start):
                total, later = best(slot + 1, end, False)
                cuts.append((total + worth(start, end), (sentence[start:end], *later)))
        total, later = best(slot + 1, position, True)
        return max([*cuts, (total, ([EMPTY], *later))], key=lambda cut: cut[0])

    return best(0, 0, True)[1]


def read_slots(
    template: Template, sentence: Sequence[str], context: Sequence[str], trigger: Stretch
) -> list[Argument]:
    """Each argument at its occurrence nearest to the trigger. Words that aren't in the text are dropped."""
    words = list(context)
    arguments: list[Argument] = []
    for slot, filling in zip(template.slots, _fillings(template, list(sentence), words), strict=True):
        for mention in _mentions(filling, words) if filling != [EMPTY] else ():
            places = [Argument(slot.role, Stretch(at, at + len(mention))) for at in starts(words, mention)]
            if unused := [each for each in places if each not in arguments]:
                arguments.append(min(unused, key=lambda each: each.words.distance(trigger)))
    return arguments
