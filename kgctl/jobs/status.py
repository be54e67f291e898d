"""What a home holds, and whether this machine is ready."""

import importlib.metadata
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from extractors.pipeline import MODEL_NAMES, Extractors
from extractors.runtime.cards import read_card
from extractors.runtime.revisions import is_downloaded, split_revision
from kg.errors import KgctlError
from kg.store.stats import Stats, is_intact, papers_by_models, read_stats
from kg.text.wording import counted
from kgctl.jobs.graph import neo4j_status
from kgctl.jobs.home import FIRST_INGEST, Home, open_store
from kgctl.jobs.ingest.predicting import precomputed_version
from queries.index import embedding
from queries.index.vectors import backend_name

_LEAST_FREE_BYTES = 200 << 20
_INSTALL_FAISS = "Run `pip install faiss-cpu`, or faiss-gpu for CUDA, for faster search of large graphs."


@dataclass(frozen=True, slots=True)
class Check:
    """One part of the set-up. A part that works may still have a fix that would make it better."""

    name: str
    ok: bool
    detail: str
    fix: str | None = None


def stats(*, home: Home = None) -> Stats:
    with open_store(home) as store:
        return read_stats(store)


def _device(name: str) -> Check:
    import torch

    from extractors.runtime.devices import CUDA_FIX, cuda_fault
    from extractors.runtime.precision import choose_hardware

    fault = cuda_fault() if name == "auto" and torch.cuda.is_available() else None
    hardware = choose_hardware("cpu" if fault else name)
    if hardware.device.type == "cuda":
        return Check(
            "device", True, f"{torch.cuda.get_device_name(hardware.device)}, {hardware.precision_name}"
        )
    detail = f"CPU, {torch.get_num_threads()} threads, {hardware.precision_name}"
    if fault:
        return Check("device", True, detail, f"{fault} {CUDA_FIX}")
    unused_gpu = name == "auto" and shutil.which("nvidia-smi")
    fix = "There is an NVIDIA driver that torch can't use: install a torch build that matches it."
    return Check("device", True, detail, fix if unused_gpu else None)


def _models(folder: Path | None) -> Check:
    models = Extractors(folder=folder)
    backbones = sorted({name for model in MODEL_NAMES if (name := read_card(models.weights(model)).backbone)})
    absent = [split_revision(name)[0] for name in backbones if not is_downloaded(name)]
    if not embedding.is_downloaded():
        absent.append(embedding.ONNX_REPOSITORY)
    fix = (
        f"The first ingest downloads {' and '.join(absent)}: run `kgctl demo` while online."
        if absent
        else None
    )
    return Check("models", True, f"version {models.version}, on {' and '.join(backbones)}", fix)


def _faiss() -> Check:
    builds = [
        f"{package.name} {package.version}"
        for name in ("faiss-cpu", "faiss-gpu")
        for package in list(importlib.metadata.distributions(name=name))[:1]
    ]
    if len(builds) > 1:
        fix = "Run `pip uninstall faiss-cpu faiss-gpu`, then install one of them."
        return Check("faiss", False, f"{' and '.join(builds)} overwrite each other", fix)
    if not builds:
        return Check("faiss", True, "not installed; NumPy gives the same results", _INSTALL_FAISS)
    return Check("faiss", True, f"{builds[0]}; searching with {backend_name()}")


def _read_by_others(by_models: dict[str, int], folder: Path | None) -> int:
    try:
        version = Extractors(folder=folder).version
    except KgctlError:  # the check of the models reports it
        return 0
    return sum(
        count for name, count in by_models.items() if name not in (version, precomputed_version(version))
    )


def _store(home: Home, models: Path | None) -> Check:
    with open_store(home) as store:
        if not store.exists:
            return Check("store", True, f"none yet in {store.home}", f"Run `{FIRST_INGEST}`.")
        if not is_intact(store):
            return Check(
                "store", False, f"{store.path} is damaged", "Restore a copy, or move it and ingest again."
            )
        counts, by_models = read_stats(store), papers_by_models(store)
    detail = f"{store.path}: {counted(counts.papers, 'paper')}, {counted(counts.mechanisms, 'mechanism')}"
    if shutil.disk_usage(store.home).free < _LEAST_FREE_BYTES:
        return Check("store", False, f"{detail}; its disk is nearly full", "Free some space.")
    fixes = []
    if waiting := counts.papers_awaiting_extraction:
        fixes.append(
            f"The models have not read {counted(waiting, 'paper')}: repeat the ingest, without --no-models."
        )
    if others := _read_by_others(by_models, models):
        fixes.append(
            f"Other models than these read {counted(others, 'paper')}: ingest again to replace their claims."
        )
    return Check("store", True, detail, " ".join(fixes) or None)


def _neo4j(home: Home) -> Check:
    status = neo4j_status(home=home)
    return Check("neo4j", status.ok, status.detail, status.fix)


def doctor(*, device: str = "auto", models: Path | None = None, home: Home = None) -> list[Check]:
    """Check the device, the models, FAISS, the store and Neo4j. Downloads nothing."""
    checks: dict[str, Callable[[], Check]] = {
        "device": partial(_device, device),
        "models": partial(_models, models),
        "faiss": _faiss,
        "store": partial(_store, home, models),
        "neo4j": partial(_neo4j, home),
    }
    results = []
    for name, check in checks.items():
        try:
            results.append(check())
        except KgctlError as error:
            results.append(Check(name, False, error.cause, error.fix))
    return results
