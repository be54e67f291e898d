"""The graph at a glance: the analyses of the MKG paper, for any store."""

from dataclasses import dataclass

from kg.attribution import SEMANTIC_SCHOLAR, SEMANTIC_SCHOLAR_CREDIT
from kg.store import Store
from kg.store.overview import Tally, YearShare, has_source, total_tally, year_shares
from kg.store.stats import Stats, read_stats
from queries.analysis.tallies import searchable_claims, top_metrics, top_tasks
from queries.answer import Search

_TOP = 15


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    stats: Stats
    years: tuple[YearShare, ...]
    total: Tally
    effects: tuple[Tally, ...]  # the metrics that most papers report
    tasks: tuple[Tally, ...]
    credits: tuple[str, ...]  # notices that must be shown with it


def read_overview(store: Store, search: Search) -> Overview:
    claims = searchable_claims(search.table)
    return Overview(
        stats=read_stats(store),
        years=year_shares(store),
        total=total_tally(store),
        effects=top_metrics(search.table, claims, _TOP),
        tasks=top_tasks(search, claims, _TOP),
        credits=(SEMANTIC_SCHOLAR_CREDIT,) if has_source(store, SEMANTIC_SCHOLAR) else (),
    )
