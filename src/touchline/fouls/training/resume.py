"""The state of an unfinished training run, kept beside the model that it will write."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn

from touchline.fouls.model.checkpoint import ModelCard, read_tensors, write_tensors
from touchline.fouls.training.store import Store


def state_path(model: Path) -> Path:
    return model.with_name(f"{model.name}.resume")


def run_key(card: ModelCard, *stores: Store) -> str:
    """A run continues only with the same settings, data and code."""
    digest = hashlib.sha256(json.dumps([asdict(card.settings), [s.index for s in stores]]).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class Progress:
    """`best` holds the weights of the epoch that `card` names, and `card` the history so far."""

    def __init__(
        self, path: Path, key: str, model: nn.Module, optimiser: torch.optim.Optimizer, card: ModelCard
    ):
        self.path, self.key, self.model, self.optimiser, self.card = path, key, model, optimiser, card
        self.best: dict[str, Tensor] = {}

    def keep_as_best(self) -> None:
        self.best = {name: value.to("cpu", copy=True) for name, value in self.model.state_dict().items()}
        self.card.epoch = len(self.card.history)

    def save(self) -> None:
        parts = {"model": self.model.state_dict(), "best": self.best}
        parts |= {f"optimiser {i}": state for i, state in self.optimiser.state_dict()["state"].items()}
        tensors = {
            f"{part}/{name}": value for part, values in parts.items() for name, value in values.items()
        }
        write_tensors(
            self.path, tensors, {"key": self.key, "epoch": self.card.epoch, "history": self.card.history}
        )

    def restore(self) -> None:
        if not self.path.exists():
            return
        tensors, metadata = read_tensors(self.path)
        if metadata.get("key") != self.key:
            return
        parts: dict[str, dict[str, Tensor]] = {}
        for key, value in tensors.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = value.clone()
        self.model.load_state_dict(parts["model"])
        self.best, self.card.epoch, self.card.history = parts["best"], metadata["epoch"], metadata["history"]
        parameters = [parameter for group in self.optimiser.param_groups for parameter in group["params"]]
        state = {
            # The fused optimiser needs each moment laid out in memory as its parameter is.
            index: {k: v if k == "step" else torch.empty_like(parameter).copy_(v) for k, v in saved.items()}
            for index, parameter in enumerate(parameters)
            if (saved := parts.get(f"optimiser {index}"))
        }
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": state})
