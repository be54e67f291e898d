"""How many of a home's claims link to shared methods and datasets, and a sample of links to judge.

python -m benchmarks.entities HOME [--sample 150] [--papers 2024.acl 2021.emnlp] [--seed 0] > sample.jsonl
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from kg.entities import is_broad_method
from kg.mechanisms import to_mechanisms
from kg.records import Mechanism, Paper
from kg.store.extractions import all_extractions
from kg.text.sentences import evidence
from kgctl.jobs.home import open_store

_SHARED_BY = 3  # papers
_SPANS = {"methods": "operation", "datasets": "dataset", "baselines": "baseline"}


def _print_coverage(claims: list[tuple[Paper, Mechanism]]) -> None:
    def report(what: str, linked: list[bool]) -> None:
        print(
            f"{what}: {sum(linked):,} of {len(linked):,} ({sum(linked) / (len(linked) or 1):.1%})",
            file=sys.stderr,
        )

    uses = {(paper.id, name) for paper, claim in claims for name in claim.methods}
    shared = {name for name, papers in Counter(name for _, name in uses).items() if papers >= _SHARED_BY}
    specific = {name for name in shared if not is_broad_method(name)}
    for field, span in _SPANS.items():
        report(
            f"{span} spans linked", [bool(getattr(each, field)) for _, each in claims if getattr(each, span)]
        )
    report(
        f"claims with a method of {_SHARED_BY} or more papers",
        [bool(shared & {*each.methods}) for _, each in claims],
    )
    report("the same, without broad methods", [bool(specific & {*each.methods}) for _, each in claims])


def _print_sample(claims: list[tuple[Paper, Mechanism]], size: int, rng: random.Random) -> None:
    for field, span in _SPANS.items():
        links = {
            (paper.id, getattr(claim, span).text, name): (paper, claim)
            for paper, claim in claims
            for name in getattr(claim, field)
        }
        for key in rng.sample(sorted(links), min(size, len(links))):
            paper, claim = links[key]
            link = {"field": field, "paper": paper.id, "span": key[1], "name": key[2], "title": paper.title}
            print(
                json.dumps(link | {"evidence": evidence(paper.abstract, claim), "abstract": paper.abstract})
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("home", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="links of each kind to print, as JSON Lines")
    parser.add_argument("--papers", nargs="+", default=[""], help="sample only ids with these prefixes")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with open_store(options.home) as store:
        extractions = list(all_extractions(store))
    started = time.process_time()
    claims = [
        (each.paper, claim) for each in extractions for claim in to_mechanisms(each.paper, each.mechanisms)
    ]
    print(f"{len(claims):,} claims derived in {time.process_time() - started:.1f} s of CPU", file=sys.stderr)
    _print_coverage(claims)
    chosen = [(paper, claim) for paper, claim in claims if paper.id.startswith(tuple(options.papers))]
    _print_sample(chosen, options.sample, random.Random(options.seed))


if __name__ == "__main__":
    main()
