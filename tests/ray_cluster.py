"""A real Ray head node with two CPUs, on loopback and with usage statistics off."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from huggingface_hub.constants import HF_HOME

# Its name aside, the first keeps Ray on loopback on any system.
RAY_SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


class RayCluster:
    def __init__(self, process, port):
        self._process = psutil.Process(process.pid)
        self.address = f"127.0.0.1:{port}"

    def processes(self):
        try:
            return [self._process, *self._process.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def workers(self):
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                if "_Worker" in " ".join(process.cmdline()):
                    found.append(process)
        return found


@contextmanager
def ray_cluster():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # Not pytest's folder, whose path is too long for Ray's sockets.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        # Without this file Ray asks the clouds' metadata services where it runs, even with statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        log = Path(folder, "head.log")
        command = [
            *(sys.executable, "-um", "ray.scripts.scripts", "start", "--head", "--block"),
            *("--node-ip-address=127.0.0.1", f"--port={port}", f"--temp-dir={folder}"),
            *("--num-cpus=2", "--num-gpus=0", "--object-store-memory=400000000"),
            *("--include-dashboard=false", "--disable-usage-stats"),
        ]
        env = os.environ | RAY_SETTINGS | {"HOME": folder, "HF_HOME": HF_HOME}
        with (
            log.open("w") as output,
            subprocess.Popen(command, env=env, stdout=output, stderr=output) as process,
        ):
            cluster = RayCluster(process, port)
            try:
                deadline = time.monotonic() + 180
                while "Ray runtime started" not in log.read_text():
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.1)
                yield cluster
            finally:
                for each in cluster.processes():
                    with suppress(psutil.Error):
                        each.kill()
