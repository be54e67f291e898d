"""What `import kgctl` exports. Once released, a name and its arguments keep working."""

from kg.amounts import Amount, AmountBound, AmountKind, AmountScale, AmountShape, read_amount
from kg.errors import InputError, KgctlError, ModelError, SourceError, StoreError
from kg.neo4j.records import CypherResult, GraphError, GraphStatus, SyncReport
from kg.neo4j.settings import Neo4jSettings
from kg.progress import Progress
from kg.records import Direction, Extraction, Mechanism, Outcome, Paper, Span, TaskScore
from kg.store.corrections.changes import CorrectionKind
from kg.store.stats import Stats
from kgctl.jobs.analysis import compare, export_survey, survey
from kgctl.jobs.ask import Searcher, as_cypher, ask, claims, tasks
from kgctl.jobs.corrections import (
    Correction,
    CorrectionConflict,
    add_mechanism,
    edit_mechanism,
    list_corrections,
    reject_mechanism,
    set_tasks,
    show_paper,
    undo_correction,
)
from kgctl.jobs.explain import Explanation, explain
from kgctl.jobs.export import ExportFormat, ExportReport, export, export_labels, export_text
from kgctl.jobs.extract import extract
from kgctl.jobs.graph import neo4j_status, run_cypher, sync_neo4j, write_browser_kit
from kgctl.jobs.importing import ImportReport, import_graph
from kgctl.jobs.ingest.sources import ingest_anthology, ingest_files, ingest_semantic_scholar
from kgctl.jobs.ingest.summary import IngestSummary
from kgctl.jobs.removal import RemovalReport, remove_papers
from kgctl.jobs.status import Check, doctor, stats
from kgctl.web.report import report
from queries.analysis.surveys.records import Comparison, Matchup, PaperGroup, Profile, Survey, SurveyFamily
from queries.records import (
    Answer,
    Completion,
    Constraints,
    Cost,
    CostVerdict,
    Family,
    Filters,
    Hit,
    Intent,
    NoAnswer,
    OutcomeCounts,
    Query,
    RelatedPaper,
    Slot,
    TaskNode,
)

__all__ = [
    "Amount",
    "AmountBound",
    "AmountKind",
    "AmountScale",
    "AmountShape",
    "Answer",
    "Check",
    "Comparison",
    "Completion",
    "Constraints",
    "Correction",
    "CorrectionConflict",
    "CorrectionKind",
    "Cost",
    "CostVerdict",
    "CypherResult",
    "Direction",
    "Explanation",
    "ExportFormat",
    "ExportReport",
    "Extraction",
    "Family",
    "Filters",
    "GraphError",
    "GraphStatus",
    "Hit",
    "ImportReport",
    "IngestSummary",
    "InputError",
    "Intent",
    "KgctlError",
    "Matchup",
    "Mechanism",
    "ModelError",
    "Neo4jSettings",
    "NoAnswer",
    "Outcome",
    "OutcomeCounts",
    "Paper",
    "PaperGroup",
    "Profile",
    "Progress",
    "Query",
    "RelatedPaper",
    "RemovalReport",
    "Searcher",
    "Slot",
    "SourceError",
    "Span",
    "Stats",
    "StoreError",
    "Survey",
    "SurveyFamily",
    "SyncReport",
    "TaskNode",
    "TaskScore",
    "add_mechanism",
    "as_cypher",
    "ask",
    "claims",
    "compare",
    "doctor",
    "edit_mechanism",
    "explain",
    "export",
    "export_labels",
    "export_survey",
    "export_text",
    "extract",
    "import_graph",
    "ingest_anthology",
    "ingest_files",
    "ingest_semantic_scholar",
    "list_corrections",
    "neo4j_status",
    "read_amount",
    "reject_mechanism",
    "remove_papers",
    "report",
    "run_cypher",
    "set_tasks",
    "show_paper",
    "stats",
    "survey",
    "sync_neo4j",
    "tasks",
    "undo_correction",
    "write_browser_kit",
]
