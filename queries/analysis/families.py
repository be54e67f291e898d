"""Families of methods: operations clustered by embedding, and named by the words that they share."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from kg.text.phrases import is_pronoun_phrase
from kg.text.terms import STOP_WORDS, stems
from queries.analysis.techniques import technique_named, techniques_beyond
from queries.index.embedding import Vectors, embed_query
from queries.question.words import as_typed, split_words

_LONGEST_NAME = 3  # words
_SAME_TECHNIQUE = 0.62  # cosine
_TOO_BROAD_FOR_A_TITLE = {
    "attention",
    "embeddings",
    "fine-tuning",
    "pre-training",
    "pretrained encoders",
    "training objectives",
    "Transformer variants",
}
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
    members = {row: [row] for row in range(len(vectors))}
    cosines = (vectors.astype(np.float64) @ vectors.T).round(6)
    np.fill_diagonal(cosines, -np.inf)
    chain: list[int] = []
    waiting = set(members)
    while waiting:  # the nearest-neighbour chain: two clusters merge when each is the other's nearest
        chain = chain or [min(waiting)]
        last = chain[-1]
        nearest = int(cosines[last].argmax())
        if cosines[last, nearest] < floor:
            waiting.discard(chain.pop())
        elif len(chain) > 1 and cosines[last, chain[-2]] >= cosines[last, nearest]:
            other = chain[-2]
            del chain[-2:]
            sizes = len(members[other]), len(members[last])
            cosines[other] = cosines[:, other] = (cosines[other] * sizes[0] + cosines[last] * sizes[1]) / sum(
                sizes
            )
            cosines[last] = cosines[:, last] = -np.inf
            members[other] += members.pop(last)
            waiting.discard(last)
        else:
            chain.append(nearest)
    return sorted(map(sorted, members.values()), key=lambda rows: (-len(rows), rows))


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


def find_families(
    phrases: list[str], vectors: Vectors, subject: str, titles: Sequence[str] = ()
) -> list[tuple[str, list[int]]]:
    """Named groups of rows, largest first. `subject` is what all share, and so tells no family from another.

    Embeddings alone would group methods by the task that they mention. So an operation goes first to a
    technique that it names, or is very like, or that its title names; the rest are clustered.
    """
    techniques = techniques_beyond(subject)
    specific = [name for name in techniques if name not in _TOO_BROAD_FOR_A_TITLE]
    cosines = vectors @ np.array([embed_query(name) for name in techniques]).T
    families: dict[str, list[int]] = {}
    rest: list[int] = []
    for row, (phrase, title) in enumerate(zip_longest(phrases, titles, fillvalue="")):
        nearest = int(cosines[row].argmax())
        name = (
            technique_named(phrase, specific)
            or technique_named(title, specific)
            or technique_named(phrase, techniques)
            or (techniques[nearest] if cosines[row, nearest] >= _SAME_TECHNIQUE else None)
        )
        (families.setdefault(name, []) if name else rest).append(row)
    clusters = [[rest[place] for place in each] for each in cluster(vectors[rest])]
    for rows in clusters:
        name = _shared_name([phrases[row] for row in rows], frozenset(stems(subject)))
        for row in rows:
            families.setdefault(name or phrases[row], []).append(row)
    return sorted(((name, sorted(rows)) for name, rows in families.items()), key=lambda f: (-len(f[1]), f[1]))
