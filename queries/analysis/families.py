"""Families of methods: from the catalogue, or else clustered by embedding and named by shared words."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from kg.text.phrases import is_pronoun_phrase
from kg.text.terms import STOP_WORDS, stems
from queries.index.embedding import Vectors
from queries.question.words import as_typed, split_words

_LONGEST_NAME = 3  # words
OTHER_METHODS = "other methods"
# Alone these name no method.
_EMPTY = set(
    stems(
        """
        neural network based learning training trained using use new data task multi end deep language text
        model approach method framework system technique strategy architecture mechanism module simple
        effective efficient information level two joint aware pre self different additional large small
        incorporating adding improve leverage utilize generate called performance combination cross non fine
        semi via
        """
    )
)


def cluster(vectors: Vectors, floor: float = 0.45) -> list[list[int]]:
    """Average-linkage clusters, largest first. Merging stops when the mean cosine falls below `floor`."""
    from scipy.cluster.hierarchy import fclusterdata  # slow to import, and few questions need it

    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    labels = fclusterdata(vectors, 1 - floor, "distance", "cosine", method="average")
    members = (np.flatnonzero(labels == label).tolist() for label in np.unique(labels))
    return sorted(members, key=lambda rows: (-len(rows), rows))


def _candidate_names(phrase: str, ignored: frozenset[str]) -> dict[tuple[str, ...], str]:
    """The runs of words in a phrase that could name a family, by their stems."""
    words = split_words(phrase)
    own = [stems(word.plain) for word in words]
    found = {}
    for start, first in enumerate(words):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            if words[end - 1].plain in STOP_WORDS:
                break
            key = tuple(stem for each in own[start:end] for stem in each)
            splits_a_word = (first.hyphenated and end - start > 1) or (
                end < len(words) and words[end].hyphenated
            )
            ends_vaguely = is_pronoun_phrase(words[end - 1].plain) or is_pronoun_phrase(first.plain)
            if (
                not splits_a_word
                and not ends_vaguely
                and set(key) - _EMPTY - ignored
                and len("".join(key)) > 2
            ):
                found[key] = as_typed(words[start:end])
    return found


def _tidy(name: str) -> str:
    """Lower case, but for names with capitals inside."""
    return " ".join(
        word if any(p[1:] != p[1:].lower() for p in word.split("-")) else word.lower()
        for word in name.split()
    )


def _shared_name(phrases: Sequence[str], ignored: frozenset[str]) -> str | None:
    candidates = [_candidate_names(phrase, ignored) for phrase in phrases]
    counts = Counter(key for each in candidates for key in each)
    shared = [key for key, count in counts.items() if count > 1]
    if not shared:
        return None
    best = max(shared, key=lambda key: counts[key] * (1 + 0.7 * (len(key) - 1)))
    return Counter(_tidy(each[best]) for each in candidates if best in each).most_common(1)[0][0]


def group_operations(
    phrases: Sequence[str],
    catalogued: Sequence[str | None],
    subject: str,
    vectors_of: Callable[[list[int]], Vectors],
    most_clustered: int | None = None,
) -> list[tuple[str, list[int]]]:
    """Named groups that hold every row, largest first. `subject` is what all share, so it names no group.

    A row goes to its `catalogued` family. Of the others, the first `most_clustered` are clustered
    by embedding, and the rest form a last group.
    """
    families: dict[str, list[int]] = {}
    unlinked: list[int] = []
    for row, name in enumerate(catalogued):
        (families.setdefault(name, []) if name else unlinked).append(row)
    clustered = unlinked[:most_clustered]
    for places in cluster(vectors_of(clustered)):
        rows = [clustered[place] for place in places]
        name = _shared_name([phrases[row] for row in rows], frozenset(stems(subject)))
        for row in rows:
            families.setdefault(name or phrases[row], []).append(row)
    found = sorted(
        ((name, sorted(rows)) for name, rows in families.items()), key=lambda f: (-len(f[1]), f[1])
    )
    rest = unlinked[len(clustered) :]
    return [*found, (OTHER_METHODS, rest)] if rest else found
