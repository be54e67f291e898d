"""Records from a JSON array or JSON Lines file, with errors that name the place."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from kg.errors import InputError

T = TypeVar("T")


def read_records(path: Path, convert: Callable[[Any], T]) -> list[T]:
    place = str(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
        if text.lstrip().startswith("["):
            raw = [
                (f"record {number}", json.dumps(record)) for number, record in enumerate(json.loads(text), 1)
            ]
        else:
            raw = [
                (f"line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
            ]
        records = []
        for where, line in raw:
            place = f"{path}, {where}"
            records.append(convert(json.loads(line)))
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except KeyError as error:
        raise InputError(f"{place} lacks {error}.") from error
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise InputError(f"{place} can't be used: {error}.") from error
    return records
