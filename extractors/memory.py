"""Handing freed memory back to the system."""

import ctypes
import gc
import sys


def release_freed_memory() -> None:
    """glibc keeps a converted model's float32 weights for the thread that freed them, and for no other."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
