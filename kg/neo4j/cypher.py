"""Running a user's query: read-only, with a timeout and a row cap."""

import math
from collections.abc import Mapping

from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from kg.errors import InputError
from kg.neo4j.connection import connect
from kg.neo4j.records import CypherResult, GraphError
from kg.neo4j.settings import Neo4jSettings

_LONGEST_TIMEOUT = 86_400


def _plain(value: object) -> object:
    """A value as JSON can hold it."""
    match value:
        case Node():
            return {"labels": sorted(value.labels), "properties": _plain(dict(sorted(value.items())))}
        case Relationship():
            return {"type": value.type, "properties": _plain(dict(sorted(value.items())))}
        case Path():
            return {"nodes": _plain(list(value.nodes)), "relationships": _plain(list(value.relationships))}
        case Point():
            return {"srid": value.srid, "coordinates": list(value)}
        case dict():
            return {name: _plain(item) for name, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case bytes() | bytearray():
            return value.hex()
        case float() if not math.isfinite(value):
            return str(value)
        case None | int() | float() | str():
            return value
    return str(value)  # dates, times and durations, in ISO 8601


def _explain(error: exceptions.Neo4jError, timeout: float) -> Exception:
    code = error.code or ""
    if "TransactionTimedOut" in code:
        return GraphError(f"The query took more than {timeout:g} s.", "Narrow it, or raise --timeout.")
    if code.endswith("Statement.AccessMode"):
        return InputError("The query writes, and kgctl runs it read-only.", "Make changes in Neo4j Browser.")
    if code.endswith("Statement.ParameterMissing"):
        return InputError(f"{error.message}.", "Give each with --param NAME=VALUE.")
    if code.startswith("Neo.ClientError.Statement."):
        return InputError(f"Neo4j can't run the query: {error.message}")
    return error


def run_read_only(
    settings: Neo4jSettings,
    query: str,
    parameters: Mapping[str, object],
    *,
    limit: int | None,
    timeout: float,
) -> CypherResult:
    if not query.strip():
        raise InputError("The query is empty.")
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"The timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds.")
    if limit is not None and limit < 1:
        raise InputError("The row limit must be 1 or more.")
    with connect(settings, read_only=True) as graph, graph.begin_transaction(timeout=timeout) as tx:
        try:
            result = tx.run(query, dict(parameters))
            columns = tuple(result.keys())
            records = list(result) if limit is None else result.fetch(limit + 1)
            statuses = result.consume().gql_status_objects
            tx.rollback()
        except exceptions.Neo4jError as error:
            raise _explain(error, timeout) from None
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"The query or a parameter can't be sent to Neo4j: {error}.") from error
    return CypherResult(
        columns,
        tuple(tuple(map(_plain, record)) for record in records[:limit]),
        truncated=limit is not None and len(records) > limit,
        warnings=tuple(each.status_description for each in statuses if each.raw_severity == "WARNING"),
    )
