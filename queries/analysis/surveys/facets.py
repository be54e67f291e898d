"""Claims grouped by their metric, their paper's tasks or their links. A claim may be in several groups."""

import numpy as np

from queries.analysis.surveys.records import Facet
from queries.index.columns import Rows
from queries.index.table import Table


def grouped_by(table: Table, facet: Facet, rows: Rows) -> dict[str, Rows]:
    """Each group keeps the order of `rows`. For families, see `FamilySorter`."""
    if facet is Facet.METRIC:
        codes = table.metrics.codes[rows]
        return {table.metrics.names[code]: rows[codes == code] for code in np.unique(codes)}
    is_of_papers = facet is Facet.TASK
    postings, keys = (table.labels, table.papers[rows]) if is_of_papers else (table.links, rows)
    size = len(table.paper_ids if is_of_papers else table.mechanism_ids)
    groups = {name: rows[postings.having([f"{facet} {name}"], size)[keys]] for name in table.named(facet)}
    return {name: members for name, members in groups.items() if len(members)}
