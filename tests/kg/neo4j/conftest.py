import os

import neo4j
import pytest

from tests.kg.neo4j.graphs import HIERARCHY, METHODS, Graph
from tests.neo4j_server import Neo4jServer, missing_tools, settings_from_environment


@pytest.fixture(scope="session")
def own_server(tmp_path_factory):
    """A server that tests may restart."""
    if missing := missing_tools():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"starting Neo4j needs Java 17 and Maven; not found: {', '.join(missing)}")
    # Each test starts from nothing, and planning every statement again would take most of its time.
    overrides = {"dbms.cypher.min_replan_interval": "1h"}
    with Neo4jServer(tmp_path_factory.mktemp("neo4j"), overrides=overrides) as server:
        yield server


@pytest.fixture(scope="session")
def server_settings(request):
    return settings_from_environment() or request.getfixturevalue("own_server").settings


@pytest.fixture
def graph_on(monkeypatch):
    """Wipes a server and configures kgctl for it. A small hierarchy and catalogue keep each sync short."""
    drivers = []

    def prepare(settings):
        monkeypatch.setenv("KGCTL_NEO4J_URI", settings.uri)
        monkeypatch.setenv("KGCTL_NEO4J_USER", settings.user)
        monkeypatch.setenv("KGCTL_NEO4J_PASSWORD", settings.password or "")
        monkeypatch.setattr("kgctl.jobs.graph.load_hierarchy", lambda: HIERARCHY)
        monkeypatch.setattr("kg.neo4j.elements.method_names", lambda: METHODS)
        auth = (settings.user, settings.password or "")
        drivers.append(neo4j.GraphDatabase.driver(settings.uri, auth=auth, notifications_min_severity="OFF"))
        with drivers[-1].session() as session:
            session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
        return Graph(drivers[-1])

    yield prepare
    for driver in drivers:
        driver.close()


@pytest.fixture
def graph(graph_on, server_settings):
    return graph_on(server_settings)
