import pytest

from ingest.files import read_files


@pytest.fixture
def read(tmp_path):
    def read(content, name="library"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_files([tmp_path / name]))

    return read
