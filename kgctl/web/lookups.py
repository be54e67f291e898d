"""What the pages and the API share: a comparison, a record, or the evidence for a count."""

from kg.entities import dataset_named, method_names
from kg.errors import InputError
from kgctl.jobs.analysis import BEST, run_comparison, scope_of
from kgctl.web.parameters.analysis import CellParameters, Sides
from kgctl.web.rendering.templates import link
from kgctl.web.site import NotFound, Site
from queries.analysis.surveys.catalogue import MethodRecord, method_record
from queries.analysis.surveys.compare import near_names, profile_of, side_name
from queries.analysis.surveys.evidence import evidence_for
from queries.analysis.surveys.records import ByYear, Comparison, Evidence, Profile
from queries.records import Filters, Query


def _not_found(kind: str, name: str, names: tuple[str, ...] | list[str]) -> NotFound:
    near = near_names(name, names)
    offers = {each: link(f"/{kind}", name=each) for each in near} | {f"All {kind}s": f"/{kind}"}
    fix = f"Did you mean: {', '.join(near)}?" if near else None
    return NotFound(f"No claim names a {kind} called {name!r}.", fix, offers)


def find_comparison(site: Site, sides: Sides) -> Comparison:
    if not (first := sides.a or sides.b):
        raise InputError("A comparison needs a method.", "Name two, or one to see what beats it.")
    return run_comparison(site.searcher, first, sides.a and sides.b, sides.query())


def find_method(site: Site, name: str) -> MethodRecord:
    with scope_of(site.searcher, Query()) as scope:
        record = method_record(scope, side_name(name), BEST)
    if not (record.kind or record.used.papers or record.as_baseline.papers):
        raise _not_found("method", name, method_names())
    return record


def find_dataset(site: Site, name: str) -> tuple[Profile, ByYear]:
    """The dataset's record, and the papers held for each year."""
    known = dataset_named(name)
    name = known or " ".join(name.split())
    with scope_of(site.searcher, Query(filters=Filters(dataset=name))) as scope:
        if not (known or (name and len(scope.rows))):
            raise _not_found("dataset", name, scope.table.named("dataset"))
        return profile_of(scope, name, scope.rows, BEST), scope.held_by_year


def find_evidence(site: Site, asked: CellParameters) -> Evidence:
    if bool(asked.by) != bool(asked.name):
        raise InputError("A group needs both `by` and `name`.")
    with scope_of(site.searcher, asked.query()) as scope:
        return evidence_for(scope, asked.cell(), asked.places)
