"""Handing freed memory back to the system. glibc keeps it for the thread that freed it, and for no other."""

import ctypes
import gc
import sys


def release_freed_memory() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def release_dropped_weights() -> None:
    """Slower, since it also finds models that only refer to themselves."""
    gc.collect()
    release_freed_memory()
