"""Rebuilds the word list by which broken words are rejoined, and scores it on abstracts that it hasn't seen.

python -m benchmarks.hyphenation ANTHOLOGY_XML_FOLDER
"""

import random
import re
import sys
import textwrap
from collections import Counter

from ingest.files import read_files
from ingest.files.cleaning.hyphens import WORDS_FILE, is_one_word
from kg.records import Paper

FIRST_YEAR = 2021  # earlier abstracts are for scoring
FEWEST_PAPERS = 2
CREDIT = "# Words in the ACL Anthology's abstracts (CC BY 4.0). Rebuild it with benchmarks/hyphenation.py.\n"


def common_words(abstracts: list[str]) -> list[str]:
    """The words that are more often written closed up than hyphenated."""
    solid: Counter[str] = Counter()
    hyphenated: Counter[str] = Counter()
    for abstract in abstracts:
        unbroken = re.sub(r"[a-z]+- [a-z]+", " ", abstract.lower())
        solid.update(set(re.findall(r"\b[a-z]{2,}\b", unbroken)))
        hyphenated.update({left + right for left, right in re.findall(r"\b([a-z]+)-(?=([a-z]+))", unbroken)})
    return sorted(word for word, count in solid.items() if count >= max(FEWEST_PAPERS, hyphenated[word]))


def main(folder: str) -> None:
    papers = [paper for paper in read_files([folder]) if isinstance(paper, Paper) and paper.year]
    words = common_words([paper.abstract for paper in papers if (paper.year or 0) >= FIRST_YEAR])
    WORDS_FILE.write_text(CREDIT + textwrap.fill(" ".join(words), 110) + "\n", encoding="utf-8")
    unseen = " ".join(paper.abstract for paper in papers if paper.year == FIRST_YEAR - 1)
    chance = random.Random(0)
    cuts = [(word, chance.randint(2, len(word) - 3)) for word in re.findall(r"\b[A-Za-z][a-z]{5,}\b", unseen)]
    joined = [is_one_word(word[:at], word[at:]) for word, at in cuts]
    kept = [not is_one_word(*pair) for pair in re.findall(r"\b(\w+)-(?=(\w+))", unseen)]
    print(f"{len(words):,} words")
    print(f"broken words rejoined: {sum(joined) / len(joined):.1%} of {len(joined):,}")
    print(f"compounds' hyphens kept: {sum(kept) / len(kept):.1%} of {len(kept):,}")


if __name__ == "__main__":
    main(sys.argv[1])
