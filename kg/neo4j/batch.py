"""Nodes and edges grouped by kind and keyed, ready to send."""

from collections.abc import Iterable, Iterator

from kg.neo4j.elements import Edge, Node, Properties, paper_elements
from kg.neo4j.schema import Label, Link
from kg.store import Store
from kg.store.extractions import get_extraction
from kg.store.lookup import collections_of

LinkRow = tuple[str, str, Properties]  # the start's key, the end's key and the properties


class Batch:
    def __init__(self, elements: Iterable[Node | Edge]) -> None:
        self.nodes: dict[Label, dict[str, Properties]] = {label: {} for label in Label}
        self.links: dict[Link, list[LinkRow]] = {link: [] for link in Link}
        # Many papers share an EVALUATED_BY relationship, so these are merged and not created.
        self.task_effect_pairs: set[tuple[str, str]] = set()
        for each in elements:
            if isinstance(each, Node):
                self.nodes[each.label][each.label.key(each.identity)] = each.properties
                continue
            ends = each.link.start.key(each.start), each.link.end.key(each.end)
            if each.link is Link.EVALUATED_BY:
                self.task_effect_pairs.add(ends)
            else:
                self.links[each.link].append((*ends, each.properties))


def stored_elements(store: Store, paper_ids: Iterable[str]) -> Iterator[Node | Edge]:
    """The nodes and edges of these papers, skipping any that is no longer in the store."""
    for paper_id in paper_ids:
        if extraction := get_extraction(store, paper_id):
            yield from paper_elements(extraction, collections_of(store, paper_id))
