"""The graph at a glance: the analyses of the MKG paper, for any store."""

from dataclasses import dataclass

from kg.attribution import SEMANTIC_SCHOLAR, SEMANTIC_SCHOLAR_CREDIT
from kg.store import Store
from kg.store.overview import Tally, YearShare, has_source, top_metrics, top_tasks, total_tally, year_shares
from kg.store.stats import Stats, read_stats

_TOP = 15


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    stats: Stats
    years: tuple[YearShare, ...]
    total: Tally
    effects: tuple[Tally, ...]  # the metrics that most papers report
    tasks: tuple[Tally, ...]
    credits: tuple[str, ...]  # notices that must be shown with it


def read_overview(store: Store) -> Overview:
    with store.snapshot():
        return Overview(
            stats=read_stats(store),
            years=year_shares(store),
            total=total_tally(store),
            effects=top_metrics(store, _TOP),
            tasks=top_tasks(store, _TOP),
            credits=(SEMANTIC_SCHOLAR_CREDIT,) if has_source(store, SEMANTIC_SCHOLAR) else (),
        )
