import pytest

from tests.neo4j_server import missing_tools


@pytest.mark.parametrize(
    ("version", "missing"),
    [
        ("1.8.0_392", ["Java 17 or later (the java on PATH is version 8)"]),
        ("11.0.21", ["Java 17 or later (the java on PATH is version 11)"]),
        ("17.0.9", []),
        ("21", []),
    ],
)
def test_an_old_java_counts_as_missing(tmp_path, monkeypatch, version, missing):
    for tool in ("java", "mvn"):
        (tmp_path / tool).write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        (tmp_path / tool).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert missing_tools() == missing
