"""Which papers to train on: none that is held out, each only once, and enough of every task."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.mentions import MentionFinder
from kg.hierarchy import Hierarchy
from kg.hierarchy.names import plain_words
from kg.records import Paper, text_hash

DISTANT_YEARS = range(2017, 2024)
# These collections get no distant labels, so that they can serve as test data.
_UNLABELLED_COLLECTIONS = re.compile(r"P1[01]-|202[01]\.acl-|202[4-9]\.|20[3-9]\d\.")
# A task with n papers from a source keeps this many times the square root of n.
_QUOTAS = {Source.NLP: 20.0, Source.DATASET: 20.0, Source.OTHER_FIELDS: 1.2, Source.DISTANT: 1.2}
_MOST_FOR_A_TASK = 300
_OPENING_WORDS = 20
_FEWEST_TITLE_WORDS = 3


def _marks(paper: Paper) -> set[str]:
    """Keys that match a paper's versions, such as a preprint: its ids, title and abstract's opening."""
    title = plain_words(paper.title)
    opening = "".join(plain_words(paper.abstract[:400])[:_OPENING_WORDS])
    return {paper.id, paper.acl_id or "", "".join(title) * (len(title) >= _FEWEST_TITLE_WORDS), opening} - {
        ""
    }


class HeldOut:
    """Papers that must not be trained on, under any id."""

    def __init__(self, ids_or_titles: Iterable[str]) -> None:
        self._listed = {mark for line in ids_or_titles for mark in (line, "".join(plain_words(line)))}
        self._marks = set(self._listed)

    def learn(self, paper: Paper) -> None:
        """If the paper is listed, hold out its other versions too."""
        if not self._listed.isdisjoint(_marks(paper)):
            self.add(paper)

    def add(self, paper: Paper) -> None:
        self._marks |= _marks(paper)

    def __contains__(self, paper: Paper) -> bool:
        return not self._marks.isdisjoint(_marks(paper))


def distant_examples(papers: Iterable[Paper], hierarchy: Hierarchy) -> Iterator[TaskExample]:
    """Distant supervision: papers labelled with the tasks in their titles, except short one-word names."""
    finder = MentionFinder.of(hierarchy)
    for paper in papers:
        if paper.abstract and paper.year in DISTANT_YEARS and not _UNLABELLED_COLLECTIONS.match(paper.id):
            mentions = [each for each in finder.find(paper.title) if not each.nested]
            tasks = dict.fromkeys(
                each.task for each in mentions if each.end - each.start > 1 or len(each.task) > 11
            )
            if tasks:
                yield TaskExample(paper, tuple(tasks), Source.DISTANT)


def canonical(example: TaskExample, hierarchy: Hierarchy) -> TaskExample:
    """The example with canonical task names, and without the tasks that the hierarchy lacks."""
    return replace(example, tasks=tuple(dict.fromkeys(filter(None, map(hierarchy.resolve, example.tasks)))))


def sample(examples: Iterable[TaskExample], seed: int) -> list[tuple[float, TaskExample]]:
    """A seeded reservoir sample, with a quota for each source and task.

    Each paper comes with its priority: its lowest rank / quota among its tasks. Lower ones are kept first.
    """
    counts: Counter[tuple[Source, str]] = Counter()
    kept: dict[tuple[Source, str], list[tuple[str, int, TaskExample]]] = defaultdict(list)
    for number, example in enumerate(examples):
        draw = text_hash(str(seed), example.paper.abstract)
        for task in example.tasks:
            counts[example.source, task] += 1
            heap = kept[example.source, task]
            (heapq.heappush if len(heap) < _MOST_FOR_A_TASK else heapq.heappushpop)(
                heap, (draw, number, example)
            )
    shares: dict[int, tuple[float, TaskExample]] = {}
    for (source, task), heap in kept.items():
        quota = math.ceil(_QUOTAS[source] * math.sqrt(counts[source, task]))
        for rank, (_, number, example) in enumerate(heapq.nlargest(quota, heap)):
            if number not in shares or rank / quota < shares[number][0]:
                shares[number] = rank / quota, example
    return [shares[number] for number in sorted(shares)]


def choose(
    read: Sequence[TaskExample], sampled: Sequence[tuple[float, TaskExample]], held_out: HeldOut, most: int
) -> list[TaskExample]:
    """At most `most` examples, label files first. Duplicates merge, as they would defeat leave-one-out."""
    chosen: list[tuple[float, TaskExample]] = []
    places: dict[str, int] = {}
    for share, example in (*((-1.0, each) for each in read), *sampled):
        if example.paper in held_out:
            continue
        marks = _marks(example.paper)
        place = min((places[mark] for mark in marks if mark in places), default=len(chosen))
        places |= dict.fromkeys(marks, place)
        if place == len(chosen):
            chosen.append((share, example))
        elif example.source is Source.NLP and chosen[place][1].source is Source.READ:
            chosen[place] = chosen[place][0], example  # the scarcer kind of label
    return [example for _, example in sorted(chosen, key=lambda pair: pair[0])[:most]]
