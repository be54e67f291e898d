"""A frozen backbone with low-rank adapters and a head. Only what training adds is saved."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import nn

from extractors.runtime.backbones import load_backbone
from extractors.runtime.cards import Card, read_card, write_card
from extractors.runtime.devices import padded
from extractors.runtime.precision import Hardware, for_inference, speed_up_attention
from extractors.runtime.tensors import reading_tensors, write_tensors
from extractors.runtime.words import Passage, WordTokenizer
from kg.errors import ModelError

WINDOW = 512
# Few distinct shapes keep the CPU's kernel cache small and warm.
_PAD_TO_MULTIPLE = 8


class TrainedModel(nn.Module):
    """A pretrained model of which some parameters are trained and saved."""

    hardware = Hardware(torch.device("cpu"))

    @property
    def device(self) -> torch.device:
        return self.hardware.device

    def placed_on(self, hardware: Hardware) -> Self:
        self.hardware = hardware
        return self.to(hardware.device)

    def rate_factor(self, parameter_name: str) -> float:
        """A parameter's learning rate, as a multiple of the recipe's."""
        return 1.0

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def mixed_precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.hardware.bfloat16)

    def prepare_for_training(self) -> None:
        self.train()

    def saved_parameters(self) -> dict[str, nn.Parameter]:
        raise NotImplementedError

    def save(self, weights: Path, card: Card) -> None:
        saved = self.saved_parameters().items()
        write_tensors(weights, {name: value.detach().half().cpu().numpy() for name, value in saved})
        write_card(weights, card)

    def upgraded(self, saved: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """A weight file's tensors, plus defaults for any that an earlier release did not write."""
        return saved

    def restore(self, weights: Path, names: Collection[str] | None = None) -> None:
        """`names` are the tensors expected, where the file holds only some of this model's."""
        with reading_tensors(weights) as tensors:
            saved = self.upgraded({name: torch.from_numpy(each) for name, each in tensors.items()})
            if saved.keys() != set(self.saved_parameters() if names is None else names):
                raise RuntimeError("its tensors are not those of this model")
            self.load_state_dict(saved, strict=False)


class AdaptedModel(TrainedModel):
    is_classifier: ClassVar[bool]

    def __init__(self, backbone: str, rank: int, layers: int | None = None) -> None:
        super().__init__()
        model, tokenizer = load_backbone(backbone, layers)
        self.width: int = model.config.hidden_size
        self.tokenizer = WordTokenizer(tokenizer, WINDOW)
        linear = [
            name
            for name, layer in model.named_modules()
            if isinstance(layer, nn.Linear) and "pooler" not in name
        ]
        adapters = get_peft_model(model, LoraConfig(r=rank, lora_alpha=rank, target_modules=linear))
        self._merge_adapters = adapters.merge_and_unload
        self.backbone = model

    def saved_parameters(self) -> dict[str, nn.Parameter]:
        """The heads and every adapter, also those that a run kept frozen."""
        return {
            name: value
            for name, value in self.named_parameters()
            if not name.startswith("backbone.") or "lora_" in name
        }

    @property
    def encoder(self) -> Any:
        return self.backbone.encoder if self.backbone.config.is_encoder_decoder else self.backbone

    def inputs(self, passages: Sequence[Passage]) -> tuple[torch.Tensor, torch.Tensor]:
        """Padded token ids and their mask."""
        rows = [self.tokenizer.token_ids(passage) for passage in passages]
        tokens = padded(rows, self.device, self.tokenizer.padding, _PAD_TO_MULTIPLE)
        return tokens, padded([[1] * len(row) for row in rows], self.device, 0, _PAD_TO_MULTIPLE)

    def prepare_for_training(self) -> None:
        if self.hardware.bfloat16:
            # Casting frozen weights and adapter inputs at every step would take a fifth of the step's time.
            for layer in self.backbone.modules():
                if isinstance(layer, LoraLayer):
                    layer.get_base_layer().to(torch.bfloat16)
                    layer.cast_input_dtype_enabled = False
        speed_up_attention(self.backbone, self.hardware)
        self.train()

    @classmethod
    def load(cls, weights: Path, hardware: Hardware) -> Self:
        """The model for inference, its adapters merged into the backbone."""
        card = read_card(weights)
        if not card.backbone or "rank" not in card.settings:
            raise ModelError(f"The card of {weights} names no backbone or rank.", "Train the model again.")
        model = cls(card.backbone, card.settings["rank"], card.settings.get("layers"))
        model.restore(weights)
        model._merge_adapters()
        del model._merge_adapters  # it would keep the float32 weights alive
        model.backbone = for_inference(model.backbone, hardware, classifier=cls.is_classifier)
        return model.placed_on(hardware).eval().requires_grad_(False)
