import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DATA = Path(os.environ.get("KGCTL_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared/data")


@pytest.fixture(scope="session", autouse=True)
def _isolated_settings(tmp_path_factory):
    """No test reads or writes the user's own home, cache or servers."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as never_listening:
        for name in list(os.environ):
            if name.startswith("KGCTL_") and not name.startswith("KGCTL_TEST_"):
                patch.delenv(name)
        patch.setenv("KGCTL_HOME", str(tmp_path_factory.mktemp("default-home")))
        patch.setenv("KGCTL_CACHE", str(tmp_path_factory.mktemp("cache")))
        never_listening.bind(("127.0.0.1", 0))
        for name in ("KGCTL_S2_URL", "KGCTL_ANTHOLOGY"):
            patch.setenv(name, f"http://127.0.0.1:{never_listening.getsockname()[1]}")
        yield


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public data sets: name their folder in KGCTL_TEST_DATA")
    return SHARED_DATA
