"""Records streamed from a JSON array or JSON Lines file, gzipped or not, of any size."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import ijson

from kg.errors import InputError

T = TypeVar("T")

_GZIP = b"\x1f\x8b"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def _values(path: Path) -> Iterator[Any]:
    with (
        path.open("rb") as file,
        gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP else file as stream,
    ):
        if stream.peek(3).startswith(_BYTE_ORDER_MARK):
            stream.read(3)
        if stream.peek(1024).lstrip().startswith(b"["):
            yield from ijson.items(stream, "item")
        else:
            yield from (json.loads(line) for line in stream if line.strip())


def stream_records(path: Path, convert: Callable[[Any], T]) -> Iterator[T]:
    number = 1
    try:
        for value in _values(path):
            yield convert(value)
            number += 1
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged: {error}.", "Download it again.") from error
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise InputError(f"{path}, record {number} lacks {error}.") from error
    except (ijson.JSONError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}, record {number} can't be used: {str(error).splitlines()[0]}.") from error
