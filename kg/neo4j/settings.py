"""Where Neo4j is, and how to sign in."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kg.neo4j.records import GraphError

_SCHEMES = [base + security for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]
SET_URI = "Set KGCTL_NEO4J_URI to the server's Bolt address, such as bolt://127.0.0.1:7687."


@dataclass(frozen=True, slots=True)
class Neo4jSettings:
    uri: str
    user: str = "neo4j"
    password: str | None = field(default=None, repr=False)  # None for a server without authentication
    database: str | None = None  # None for the user's home database

    def __post_init__(self) -> None:
        # No message repeats a bad address: it may hold a password.
        if "@" in self.uri:
            raise GraphError(
                "The Neo4j address holds a user name or password.",
                "Move them to KGCTL_NEO4J_USER and KGCTL_NEO4J_PASSWORD.",
            )
        if not _is_bolt_address(self.uri):
            raise GraphError("The Neo4j address is not of the form bolt://HOST:PORT.", SET_URI)

    @classmethod
    def from_environment(cls) -> "Neo4jSettings | None":
        """None unless KGCTL_NEO4J_URI is set."""
        uri, user, password, database = (
            os.environ.get(f"KGCTL_NEO4J_{name}") for name in ("URI", "USER", "PASSWORD", "DATABASE")
        )
        return cls(uri.strip(), user or "neo4j", password or None, database or None) if uri else None


def _is_bolt_address(uri: str) -> bool:
    try:
        parts = urlsplit(uri)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in _SCHEMES and bool(host) and parts.port != 0 and parts.path in ("", "/")
    except ValueError:
        return False
