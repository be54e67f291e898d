"""Answers "how to improve X for task Y" from the research literature.

The names in `__all__` and the command line are the public interface. They load on first use, so that
`kgctl --help` waits for none of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kgctl._shadowing import refuse_shadowed_packages

refuse_shadowed_packages()

if TYPE_CHECKING:
    from kgctl._api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        api = import_module("kgctl._api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'kgctl' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(import_module("kgctl._api").__all__)
