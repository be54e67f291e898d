"""The Browser kit: a graph style, and favourite queries."""

import zipfile
from pathlib import Path

from kg.errors import InputError
from kg.files.writing import replacing

_HERE = Path(__file__).parent
_FOLDER_IN_BROWSER = "kgctl"


def favourites() -> list[Path]:
    """The favourite queries' files. The Browser names each by its first comment line."""
    return sorted((_HERE / "favourites").glob("*.cypher"))


def write_kit(folder: Path) -> tuple[Path, Path]:
    style, queries = folder / "kgctl.grass", folder / "kgctl-favourites.zip"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(style) as partial:
            partial.write_bytes((_HERE / style.name).read_bytes())
        with replacing(queries) as partial, zipfile.ZipFile(partial, "w") as archive:
            for path in favourites():
                archive.writestr(f"{_FOLDER_IN_BROWSER}/{path.name}", path.read_bytes())
    except OSError as error:
        raise InputError(f"Can't write to {folder}: {error.strerror}.", "Name another folder.") from error
    return style, queries
