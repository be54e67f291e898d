"""Returning freed memory to the system, which glibc would keep in the freeing thread's arena."""

import ctypes
import gc
import sys


def release_freed_memory() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def release_dropped_weights() -> None:
    """Also run the garbage collector, which is slower but frees models held by reference cycles."""
    gc.collect()
    release_freed_memory()
