"""A first look: the real models over the bundled, invented abstracts, in a home of their own."""

from pathlib import Path

from kg.errors import InputError
from kg.files.cache import cache_folder
from kg.progress import Progress
from kg.store.extractions import all_extractions
from kgctl.jobs.home import open_store
from kgctl.jobs.ingest.sources import ingest_files

EXAMPLES = Path(__file__).parent.parent / "examples" / "abstracts.jsonl"
QUESTION = "how to improve BLEU for machine translation"
_ID_PREFIX = "invented-"


def build_demo(home: Path | None, device: str, progress: Progress) -> Path:
    """Ingest the examples and return their home. Invented papers never join real ones."""
    home = home or cache_folder("demo")
    with open_store(home) as store:
        if any(not each.paper.id.startswith(_ID_PREFIX) for each in all_extractions(store)):
            raise InputError(f"{home} holds real papers.", "Leave out --home, or name an empty folder.")
    ingest_files(EXAMPLES, device=device, recompute=True, home=home, progress=progress, sync=False)
    return home
