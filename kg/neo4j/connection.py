"""Connecting to Neo4j, and its failures in words that say what to do."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j
from neo4j import exceptions

from kg.neo4j.records import GraphError
from kg.neo4j.settings import Neo4jSettings

CONNECT_SECONDS = 5.0
RETRY_SECONDS = 30.0  # long enough to ride out a restart

_SIGN_IN = (
    "Check KGCTL_NEO4J_USER and KGCTL_NEO4J_PASSWORD."
    " A Docker volume keeps the password that it was first started with."
)
_FIXES = {
    "Neo.ClientError.Security.CredentialsExpired": "Choose a new password in Neo4j Browser first.",
    "Neo.ClientError.Security.AuthenticationRateLimit": f"Wait a few seconds. {_SIGN_IN}",
    "Neo.ClientError.Database.DatabaseNotFound": "Check KGCTL_NEO4J_DATABASE, or unset it.",
}

# Or Python's last-resort handler prints each of the driver's retries on stderr.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def _refusal(settings: Neo4jSettings, error: exceptions.Neo4jError) -> GraphError:
    if isinstance(error, exceptions.AuthError):
        given = "with the password given" if settings.password else "without a password"
        return GraphError(f"Neo4j at {settings.uri} refused the user {settings.user!r} {given}.", _SIGN_IN)
    return GraphError(f"Neo4j at {settings.uri} says: {error.message}", _FIXES.get(error.code or ""))


def _unreachable(settings: Neo4jSettings, error: Exception) -> GraphError:
    reason = (str(error).strip() or type(error).__name__).splitlines()[-1]
    return GraphError(
        f"Can't reach Neo4j at {settings.uri}: {reason.rstrip('.')}.",
        "Start the server, or set KGCTL_NEO4J_URI to its Bolt port (usually 7687, not the Browser's 7474).",
    )


@contextmanager
def connect(settings: Neo4jSettings, *, read_only: bool = False) -> Iterator[neo4j.Session]:
    """A session on a server that answers. The driver's errors leave the block as GraphError."""
    try:
        driver = neo4j.GraphDatabase.driver(
            settings.uri,
            auth=(settings.user, settings.password) if settings.password else None,
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS,
            max_transaction_retry_time=RETRY_SECONDS,
            telemetry_disabled=True,
        )
    except exceptions.ConfigurationError as error:
        raise GraphError(f"The Neo4j address can't be used: {error}.", "Check KGCTL_NEO4J_URI.") from error
    mode = neo4j.READ_ACCESS if read_only else neo4j.WRITE_ACCESS
    try:
        with driver:
            try:
                driver.verify_connectivity()
            except (exceptions.DriverError, OSError) as error:
                raise _unreachable(settings, error) from error
            with driver.session(database=settings.database, default_access_mode=mode) as session:
                yield session
    except exceptions.Neo4jError as error:
        raise _refusal(settings, error) from error
    except exceptions.DriverError as error:
        raise GraphError(
            f"Lost the connection to Neo4j at {settings.uri}.",
            "Run the command again once the server is back; a sync goes on from where it stopped.",
        ) from error
