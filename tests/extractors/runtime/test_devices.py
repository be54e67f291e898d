"""A card that torch lists but can't compute on. Without a card, the probe fails in the same way."""

import pytest
import torch

from extractors.runtime.devices import choose_device
from kg.errors import ModelError
from kgctl.jobs.status import doctor

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine's card works")


@pytest.fixture(autouse=True)
def _listed_card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)


def test_auto_falls_back_to_the_cpu_with_a_warning(caplog):
    assert choose_device("auto").type == "cpu"
    assert "can't compute on the CUDA device" in caplog.text


def test_asking_for_the_card_is_an_error_that_names_the_cause():
    with pytest.raises(ModelError, match="can't compute on the CUDA device"):
        choose_device("cuda")


def test_doctor_names_the_fault(tmp_path):
    check = doctor(home=tmp_path)[0]
    assert check.detail.startswith("CPU")
    assert "can't compute on the CUDA device" in check.fix
