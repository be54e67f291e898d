"""An answer or the whole graph as a file. The same store gives the same bytes: no writer adds a time."""

from queries.exports.formats import ExportFormat, write_export
from queries.exports.selection import ExportedPaper, Selection, select_answer, select_graph

__all__ = ["ExportFormat", "ExportedPaper", "Selection", "select_answer", "select_graph", "write_export"]
