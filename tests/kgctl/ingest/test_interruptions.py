import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from extractors.pipeline import PAPERS_PER_CHUNK
from kg.store import Store
from kg.store.stats import read_stats
from kgctl.jobs.ingest.pipeline import RECORDS_PER_COMMIT
from kgctl.jobs.ingest.sources import ingest_files
from tests.ingesting import (
    KGCTL_WITH_PATTERNS,
    ROOT,
    abstract,
    contents,
    pattern_models,
    revision,
    write_jsonl,
)
from tests.support import kgctl

PAPERS = RECORDS_PER_COMMIT + 200
CLAIMS = [
    "We propose {} for neural machine translation. Experiments show that it improves BLEU by 2.1 points.",
    "We apply {} to speech recognition. Our approach reduces the word error rate by 12% over the baseline.",
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    records = ({"id": number, "abstract": abstract(f"m{number}")} for number in range(PAPERS))
    return write_jsonl(tmp_path_factory.mktemp("library") / "papers.jsonl", *records)


@pytest.fixture(scope="module")
def unbroken(library):
    with pattern_models():
        ingest_files(library, home=library.parent / "home")
    return contents(library.parent / "home")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(
        list(map(str, command)), cwd=ROOT, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + 600
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stats(home):
    with Store(home) as store:
        return read_stats(store)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_running_ingest_serves_readers_refuses_writers_and_resumes(
    library, unbroken, home, tmp_path, models, monkeypatch, stop, status
):
    gate = tmp_path / "gate"
    monkeypatch.setenv("KGCTL_TEST_GATE", str(gate))
    command = (*KGCTL_WITH_PATTERNS, "ingest", library, "--home", home)
    # A test run in the background would pass on that SIGINT is ignored.
    with running(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        monkeypatch.delenv("KGCTL_TEST_GATE")
        wait_until(gate.exists, process)
        assert (stats(home).papers, stats(home).mechanisms) == (PAPERS, models.papers_per_chunk)
        assert "Another ingest is writing" in kgctl("ingest", library, "--home", home).stderr
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == status
    assert ingest_files(library, home=home).extracted == PAPERS - models.papers_per_chunk
    assert contents(home) == unbroken


def test_a_full_disk_stops_the_ingest_and_it_resumes(library, unbroken, home, models):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_400_000, 1_400_000))

    with running(*KGCTL_WITH_PATTERNS, "ingest", library, "--home", home, preexec_fn=small_disk) as process:
        message = process.communicate()[1]
    assert process.returncode == 1
    assert "run the same command again" in message
    assert "Traceback" not in message
    assert stats(home).papers >= RECORDS_PER_COMMIT
    ingest_files(library, home=home)
    assert contents(home) == unbroken


def test_kills_at_random_moments_end_in_the_same_store(library, unbroken, home, models):
    chance = random.Random(7)
    moments = [(home / "store.sqlite").exists] + [lambda: revision(home) > before] * 2
    for moment in moments:
        before = revision(home)
        with running(*KGCTL_WITH_PATTERNS, "ingest", library, "--home", home) as process:
            wait_until(moment, process)
            time.sleep(chance.uniform(0, 0.05))
    ingest_files(library, home=home)
    assert contents(home) == unbroken


def test_the_real_models_survive_kills_and_a_second_run_needs_no_torch(home, tmp_path, monkeypatch):
    methods = ["label smoothing", "a gated adapter", "noisy back-translation", "layer pruning"]
    texts = [claim.format(method) for method in methods for claim in CLAIMS]
    library = write_jsonl(tmp_path / "in.jsonl", *({"abstract": text} for text in texts))
    for device in PAPERS_PER_CHUNK:
        monkeypatch.setitem(PAPERS_PER_CHUNK, device, 2)
    assert ingest_files(library, home=tmp_path / "unbroken").mechanisms
    script = (
        "import sys; from extractors import pipeline; from kgctl.jobs.ingest import sources as ingest;"
        "pipeline.PAPERS_PER_CHUNK.update(cpu=2, cuda=2);"
        "ingest.ingest_files(sys.argv[1], home=sys.argv[2]); assert 'torch' not in sys.modules"
    )
    command = (sys.executable, "-c", script, library, home)
    chance = random.Random(7)
    for moment in (lambda: revision(home), lambda: stats(home).papers_awaiting_extraction < len(texts)):
        with running(*command) as process:
            wait_until(moment, process)
            time.sleep(chance.uniform(0, 0.1))
    ingest_files(library, home=home)
    assert contents(home) == contents(tmp_path / "unbroken")
    before = revision(home)
    with running(*command) as process:
        assert (process.communicate()[1], process.returncode, revision(home)) == ("", 0, before)


def test_missing_weights_stop_an_ingest_before_it_starts(library, home, tmp_path):
    result = kgctl("ingest", library, "--models", tmp_path / "absent", "--home", home)
    assert (result.returncode, home.exists()) == (1, False)
    assert "absent" in result.stderr
