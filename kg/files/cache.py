"""The folder for downloads and conversions, which all homes share."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """A folder under KGCTL_CACHE or the user's cache folder. Deleting it loses nothing."""
    return Path(os.environ.get("KGCTL_CACHE") or platformdirs.user_cache_path("kgctl")).expanduser() / name
