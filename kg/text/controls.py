"""Making unsafe characters harmless: terminal controls, bidirectional overrides and lone surrogates."""

import json
import re

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
# Line separators would split a line of JSON Lines, and UTF-8 can't encode a lone surrogate.
_ESCAPED_IN_JSON = re.compile(f"[{_CONTROLS}\u2028\u2029\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace each control character by U+FFFD, so that offsets stay as they were."""
    return _CONTROL.sub("\ufffd", text)


def encodable(text: str) -> str:
    """Replace each lone surrogate by "?", since UTF-8, SQLite and tokenizers all refuse them."""
    return text.encode(errors="replace").decode()


def json_text(value: object, *, indent: int | None = None) -> str:
    """JSON in which letters stay readable and control characters are escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    if text.isascii() and "\x7f" not in text:
        return text
    return _ESCAPED_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
