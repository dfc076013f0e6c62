"""Models as safetensors files that carry their settings. Loading one runs none of its code."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from touchline.core.errors import InputError
from touchline.core.files import atomic, parse_json
from touchline.datasets.foul_labels import CLASSES
from touchline.fouls.model.classifier import Classifier
from touchline.fouls.model.encoders import make_encoder
from touchline.fouls.settings import Settings

FORMAT_VERSION = 1
METADATA_KEY = "touchline-fouls"


@dataclass
class ModelCard:
    """What a model is and where it came from."""

    settings: Settings
    feature_size: int
    encoder_digest: str
    synthetic: bool
    training_actions: int
    validated_on_training_set: bool
    epoch: int = 0
    history: list[dict[str, float]] = field(default_factory=list)
    class_counts: dict[str, list[int]] = field(default_factory=dict)  # of the training actions, by task

    @property
    def cautions(self) -> list[str]:
        """What anyone who sees this model's answers must be told."""
        cases = {
            "was trained on synthetic demo footage; its answers say nothing about real fouls": self.synthetic,
            "was checked only on the actions that it was trained on": self.validated_on_training_set,
            "was trained on shuffled labels, as a control": self.settings.shuffle_labels,
            "has a frozen encoder with random weights": not (
                self.settings.pretrained or self.settings.fine_tune
            ),
        }
        return [f"This model {text}." for text, applies in cases.items() if applies]


def write_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, Any]) -> None:
    described = {METADATA_KEY: json.dumps({"version": FORMAT_VERSION, **metadata})}
    with atomic(path) as temporary:
        save_file({name: value.cpu().contiguous() for name, value in tensors.items()}, temporary, described)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.is_file():
        raise InputError(f"{path}: no such model file")
    try:
        with safe_open(path, "pt") as file:
            metadata = parse_json((file.metadata() or {})[METADATA_KEY], path)
            if (version := metadata.pop("version")) != FORMAT_VERSION:
                raise InputError(f"{path}: model format {version}; this Touchline reads {FORMAT_VERSION}")
            return {name: file.get_tensor(name) for name in list(file.keys())}, metadata
    except SafetensorError as error:
        raise InputError(
            f"{path}: not a whole safetensors file; pickled checkpoints are never loaded"
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: not a Touchline foul model; make one with `touchline fouls train`"
        ) from error


def save_model(path: Path, weights: dict[str, Tensor], card: ModelCard) -> None:
    write_tensors(path, weights, asdict(card))


def load_model(path: Path, from_frames: bool = True) -> tuple[Classifier, ModelCard]:
    """A model ready to predict. Without `from_frames`, a frozen encoder's model takes features."""
    weights, metadata = read_tensors(path)
    try:
        card = ModelCard(**{**metadata, "settings": Settings.parse(metadata["settings"])})
        if weights["centre"].shape != (card.feature_size,):
            raise ValueError("its feature size does not match its weights")
        for task, counts in dict(card.class_counts).items():
            if len(counts) != len(CLASSES[task]) or min(counts) < 0 or not sum(counts):
                raise ValueError("its class counts do not match its classes")
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a valid foul model: {error}") from error
    settings = card.settings
    encoder = make_encoder(settings, weights=False) if settings.fine_tune else nn.Identity()
    model = Classifier(settings, encoder, card.feature_size)
    model.class_counts = card.class_counts
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise InputError(f"{path}: its weights do not fit its settings") from error
    if from_frames and not settings.fine_tune:
        model.encoder = frozen = make_encoder(settings)
        if frozen.digest() != card.encoder_digest:
            raise InputError(f"{path}: {settings.encoder} no longer has the weights it was trained with")
    return model.eval(), card
