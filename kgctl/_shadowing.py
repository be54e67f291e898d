"""kgctl's top-level packages have common names, which a user's own modules can hide."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("kg", "ingest", "extractors", "queries")


def refuse_shadowed_packages() -> None:
    """Raise an ImportError that names the user's file, without running it."""
    for name in _PACKAGES:
        ours = Path(__file__).parent.with_name(name) / "__init__.py"
        spec = find_spec(name) if ours.exists() else None
        if spec is None or (spec.origin and Path(spec.origin).resolve() == ours.resolve()):
            continue
        place = next(iter(spec.submodule_search_locations or ()), spec.origin)
        raise ImportError(
            f"{place} hides kgctl's own package {name!r}. Rename it, or move it away from your script.",
            name=name,
            path=place,
        )
