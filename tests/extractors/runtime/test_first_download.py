"""The first use of a backbone, from a mirror of the hub on loopback."""

import hashlib
import os
import subprocess
import sys

import pytest
import torch
from transformers import AutoConfig, AutoModel

from extractors.pipeline import MODEL_NAMES, Extractors
from extractors.runtime.backbones import from_hub, load_backbone, load_tokenizer, pinned
from extractors.runtime.cards import read_card
from extractors.runtime.devices import choose_device
from extractors.runtime.revisions import split_revision
from extractors.training.recipes import DetectorRecipe, ExtractorRecipe
from kg.errors import ModelError
from tests.loopback import Response, Server

TEXT = "Pruning improves accuracy."
SMALL = {
    DetectorRecipe.backbone: {"hidden_size": 12, "num_hidden_layers": 1},
    ExtractorRecipe.backbone: {"d_model": 12, "encoder_layers": 1, "decoder_layers": 1},
}


class Hub(Server):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def respond(self, request):
        commit = {"X-Repo-Commit": "a" * 40}
        file = self.folder / request.path.rpartition("/")[2]
        if "/resolve/" not in request.path or not file.is_file():
            return Response(status=404, headers=commit | {"X-Error-Code": "EntryNotFound"})
        content = file.read_bytes()
        return Response(content, headers=commit | {"ETag": hashlib.sha1(content).hexdigest()})


def save_small(name, folder):
    AutoModel.from_config(from_hub(AutoConfig.from_pretrained, name, **SMALL[name])).save_pretrained(folder)


def test_an_empty_cache_gives_the_revision_and_the_whole_tokenizer(tmp_path):
    folder = tmp_path / "served"
    save_small(ExtractorRecipe.backbone, folder)
    tokenizer = load_tokenizer(ExtractorRecipe.backbone)
    tokenizer.save_pretrained(folder)
    script = (
        "from extractors.runtime.backbones import load_backbone, pinned;"
        f"name = pinned('a/b'); print(name, load_backbone(name)[1].encode({TEXT!r}))"
    )
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    with Hub(folder) as hub:
        settings |= {"HF_HOME": str(tmp_path / "cache"), "HF_ENDPOINT": hub.url}
        run = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, text=True)
    assert run.stdout.strip() == f"a/b@{'a' * 40} {tokenizer.encode(TEXT)}", run.stderr
    assert tokenizer.decode(tokenizer.encode(TEXT), skip_special_tokens=True) == TEXT


@pytest.mark.parametrize("name", SMALL)
def test_a_backbone_without_its_tokenizer_is_refused(tmp_path, name):
    save_small(name, tmp_path)
    with pytest.raises(ModelError, match="tokenizer's files are missing"):
        load_backbone(str(tmp_path))


def test_every_shipped_backbone_is_loaded_at_a_commit(tmp_path):
    for name in {read_card(Extractors().weights(model)).backbone for model in MODEL_NAMES} - {None}:
        asked = from_hub(lambda name, revision, **_: (name, revision), name)
        assert (asked[0], len(asked[1]), pinned(name)) == (name, 40, name)
    (folder := tmp_path / "mine@2").mkdir()
    assert split_revision(pinned(str(folder))) == (str(folder), None)


def test_a_backbone_takes_no_kernels_from_the_hub_and_no_cudnn_attention():
    choose_device("cpu")
    assert not load_backbone(DetectorRecipe.backbone)[0].use_kernels
    assert not torch.backends.cuda.cudnn_sdp_enabled()
