"""Suggested commands, quoted for the user's shell."""

import shlex
import sys
from collections.abc import Sequence
from subprocess import list2cmdline


def command_line(words: Sequence[str], platform: str = sys.platform) -> str:
    return list2cmdline(words) if platform == "win32" else shlex.join(words)
