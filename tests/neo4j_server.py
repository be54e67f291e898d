"""A real Neo4j on loopback, from its Maven artifact, for tests and benchmarks.

`python -m tests.neo4j_server` keeps one running and prints the variables that point the tests at it.
"""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import neo4j
import platformdirs
from filelock import FileLock

from kg.neo4j.settings import Neo4jSettings

VERSION = "5.26.30"
LIGHT_JVM = ("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
_OLDEST_JAVA = 17
_START_SECONDS = 300
_POM = f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>kgctl</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""
_SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.default_advertised_address": "127.0.0.1",
    "server.bolt.enabled": "true",
    "server.http.enabled": "false",
    "server.https.enabled": "false",
    "server.memory.pagecache.size": "128m",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "dbms.security.auth_enabled": "true",
    "dbms.security.auth_max_failed_attempts": "0",  # no lock-out after the wrong-password tests
    "db.tx_log.preallocate": "false",
    "db.transaction.monitor.check.interval": "200ms",
}


def missing_tools():
    missing = [tool for tool in ("java", "mvn") if not shutil.which(tool)]
    if "java" not in missing:
        said = subprocess.run(["java", "-version"], capture_output=True, text=True).stderr
        found = re.search(r'version "(?:1\.)?([0-9]+)', said)  # Java 8 calls itself 1.8
        if not found or int(found[1]) < _OLDEST_JAVA:
            reason = f"is version {found[1]}" if found else "tells no version"
            missing.append(f"Java {_OLDEST_JAVA} or later (the java on PATH {reason})")
    return missing


def settings_from_environment():
    """A running server that tests may wipe, or None."""
    if uri := os.environ.get("KGCTL_TEST_NEO4J_URI"):
        user = os.environ.get("KGCTL_TEST_NEO4J_USER", "neo4j")
        return Neo4jSettings(uri, user, os.environ.get("KGCTL_TEST_NEO4J_PASSWORD"))
    return None


def _jars():
    cache = platformdirs.user_cache_path("kgctl-tests", ensure_exists=True)
    jars = cache / f"neo4j-{VERSION}"
    with FileLock(cache / "download.lock"), tempfile.TemporaryDirectory(dir=cache) as project:
        if not jars.is_dir():
            Path(project, "pom.xml").write_text(_POM)
            command = [
                shutil.which("mvn"),
                "-q",
                "-B",
                "dependency:copy-dependencies",
                "-DoutputDirectory=lib",
            ]
            maven = subprocess.run(command, cwd=project, capture_output=True, text=True)
            if maven.returncode:
                raise RuntimeError(f"Maven could not fetch Neo4j {VERSION}:\n{maven.stdout}{maven.stderr}")
            Path(project, "lib").rename(jars)
    return jars


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Neo4jServer:
    """Runs inside a `with` block, and keeps its data in `folder`."""

    def __init__(self, folder, jvm=LIGHT_JVM, overrides=None):
        self._folder, self._jvm = Path(folder), jvm
        address = f"127.0.0.1:{free_port()}"
        self.settings = Neo4jSettings(f"bolt://{address}", "neo4j", secrets.token_hex(12))
        self._password = "neo4j"
        self._process = None
        bolt = {"server.bolt.listen_address": address, "server.bolt.advertised_address": address}
        lines = [f"{name}={value}\n" for name, value in (_SETTINGS | bolt | (overrides or {})).items()]
        (self._folder / "conf").mkdir(parents=True)
        (self._folder / "conf" / "neo4j.conf").write_text("".join(lines))

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        command = [
            "java",
            *self._jvm,
            *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
            *("-cp", _jars() / "*", "org.neo4j.server.CommunityEntryPoint"),
            *(f"--home-dir={self._folder}", f"--config-dir={self._folder / 'conf'}", "--console-mode"),
        ]
        log = self._folder / "console.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + _START_SECONDS
        while "Started." not in log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Neo4j did not start:\n{log.read_text()}")
            time.sleep(0.1)
        if self._password != self.settings.password:
            with neo4j.GraphDatabase.driver(self.settings.uri, auth=("neo4j", self._password)) as driver:
                change = "ALTER CURRENT USER SET PASSWORD FROM $old TO $new"
                driver.execute_query(
                    change, old=self._password, new=self.settings.password, database_="system"
                )
            self._password = self.settings.password

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as folder, Neo4jServer(folder) as server:
        uri, password = server.settings.uri, server.settings.password
        sys.stdout.write(f"export KGCTL_TEST_NEO4J_URI={uri} KGCTL_TEST_NEO4J_PASSWORD={password}\n")
        sys.stdout.flush()
        while True:
            time.sleep(60)
