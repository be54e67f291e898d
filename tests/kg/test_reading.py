import bz2
import gzip
import json
import lzma

import pytest

from kg.errors import InputError
from kg.files.json_records import stream_records
from kg.files.reading import MEGABYTE, read_lines, read_text

TEXT = "Müller’s café\n\nsecond line\n"


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "file").write_bytes(content)
        return tmp_path / "file"

    return saved


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_is_the_same_however_it_was_saved(saved, encoding, pack):
    path = saved(pack(TEXT.replace("\n", "\r\n").encode(encoding)))
    assert read_text(path) == TEXT
    assert list(read_lines(path))[1] == (f"{path}, line 3", "second line\n")


def test_a_file_that_cant_be_read_names_the_cause(saved, tmp_path):
    with pytest.raises(InputError, match=r"Can't read .*absent"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="cut short or damaged"):
        read_text(saved(gzip.compress(TEXT.encode())[:-9]))
    with pytest.raises(InputError, match=r"not UTF-8, in .*Ren"):
        read_text(saved("“Quoted” and ".encode() + b"Ren\xe9 too"))


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_streams_whatever_the_size_of_its_records(saved, indent):
    records = [{"text": "x" * size} for size in (1, MEGABYTE - 40, 3 * MEGABYTE, 2)]
    assert list(stream_records(saved(json.dumps(records, indent=indent).encode()), dict)) == records


def test_an_array_cut_between_records_is_an_error(saved):
    with pytest.raises(InputError, match="record 2 can't be used: the list is never closed"):
        list(stream_records(saved(b'[{"a": 1},\n'), dict))


def test_a_stray_byte_that_makes_a_file_valid_windows_1252_is_refused(saved):
    path = saved('{"title": "Müller"}\n'.encode() + b'{"title": "Ren\xe9"}\n')
    for read in (read_text, read_lines, lambda path: stream_records(path, dict)):
        with pytest.raises(InputError, match="UTF-8"):
            list(read(path))
