import os
import socket
import subprocess
import sys
import time

import pytest

from extractors.pipeline import PAPERS_PER_CHUNK
from kg.errors import KgctlError
from kg.store import Store
from kg.store.stats import read_stats
from kgctl.jobs.ingest.cluster import worker_shares
from kgctl.jobs.ingest.sources import ingest_files
from tests.ingesting import ROOT, abstract, contents, write_jsonl
from tests.ray_cluster import RAY_SETTINGS, ray_cluster
from tests.support import kgctl

SMALL_CHUNKS = (
    "from extractors.pipeline import PAPERS_PER_CHUNK as n; n['cpu'] = 2; import kgctl.cli as c; c.main()"
)
PAPERS = 24


def claims(home):
    return {
        paper: [(each.id, each.direction, each.amount) for each in extraction.mechanisms]
        for paper, extraction in contents(home).items()
    }


def extracted(home):
    with Store(home) as store:
        stats = read_stats(store)
    return stats.papers - stats.papers_awaiting_extraction


def test_two_workers_give_the_graph_of_one_process_though_one_is_killed(home, tmp_path, monkeypatch):
    texts = (
        f"We propose Net{n} for translation. It improves BLEU by {n}.5 points and cuts latency by {n}%."
        for n in range(1, PAPERS + 1)
    )
    library = write_jsonl(tmp_path / "in.jsonl", *({"abstract": text} for text in texts))
    monkeypatch.setitem(PAPERS_PER_CHUNK, "cpu", 2)
    assert ingest_files(library, device="cpu", home=tmp_path / "alone").mechanisms >= PAPERS

    with ray_cluster() as cluster:
        arguments = ["ingest", library, "--ray", cluster.address, "--home", home]
        with subprocess.Popen(
            [sys.executable, "-c", SMALL_CHUNKS, *arguments],
            cwd=ROOT,
            env=os.environ | RAY_SETTINGS,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as ingest:
            try:
                deadline = time.monotonic() + 300
                while not extracted(home):
                    assert ingest.poll() is None and time.monotonic() < deadline
                    time.sleep(0.02)
                victim, _survivor = cluster.workers()
                victim.kill()
                assert extracted(home) < PAPERS
                summary, messages = ingest.communicate(timeout=300)
            finally:
                ingest.kill()
    assert ingest.returncode == 0, messages
    assert f"from {PAPERS} papers" in summary
    assert claims(home) == claims(tmp_path / "alone")


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("127.0.0.1:{port}", "No Ray cluster answers"),
        ("ray://127.0.0.1:{port}", "not the address"),
        ("127.0.0.1:99999", "not the address"),
        ("127.0.0.1", "not the address"),
        ("", "not the address"),
    ],
)
def test_a_wrong_address_is_refused_before_anything_is_stored(home, tmp_path, address, cause):
    library = write_jsonl(tmp_path / "in.jsonl", {"abstract": abstract()})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        given = address.format(port=closed.getsockname()[1])
        result = kgctl("ingest", library, "--ray", given, "--home", home)
    assert (result.returncode, home.exists()) == (1, False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("resources", "device", "expected"),
    [
        ({"CPU": 2}, "auto", (2, {"num_cpus": 1})),
        ({"CPU": 17}, "auto", (8, {"num_cpus": 2})),
        ({"CPU": 16, "GPU": 3}, "auto", (3, {"num_gpus": 1})),
        ({"CPU": 16, "GPU": 3}, "cpu", (8, {"num_cpus": 2})),
    ],
)
def test_a_worker_takes_a_gpu_or_a_share_of_the_cpus(resources, device, expected):
    assert worker_shares(resources, device) == expected


@pytest.mark.parametrize(("device", "cause"), [("cuda", "has no GPU"), ("cuda:1", "doesn't apply")])
def test_a_device_that_the_cluster_lacks_is_explained(device, cause):
    with pytest.raises(KgctlError, match=cause):
        worker_shares({"CPU": 4}, device)
