"""The classifier: from the features of an action's views to a type and a sanction."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from touchline.datasets.foul_labels import CLASSES
from touchline.fouls.model.device import Device
from touchline.fouls.model.pooling import make_pooling
from touchline.fouls.scoring.predictions import Prediction
from touchline.fouls.settings import Settings

SMALLEST_SPREAD = 0.1  # share of the mean spread, so that nearly constant features are not blown up


class Views(NamedTuple):
    """A batch of actions. Only views that exist are held, so that padding is never encoded."""

    inputs: Tensor  # [view, ...]: features, or uint8 frames
    live: Tensor  # [view]
    slots: Tensor  # [action, most views]: a row of `inputs`, or -1


def gather_views(inputs: Tensor, live: Sequence[bool], counts: Sequence[int], device: Device) -> Views:
    """A batch on the device, from views in order of action and the number that each action has."""
    slots = nn.utils.rnn.pad_sequence(list(torch.arange(len(inputs)).split(list(counts))), True, -1)
    return Views(device.send(inputs), device.send(torch.tensor(live)), device.send(slots))


class Output(NamedTuple):
    logits: dict[str, Tensor]
    view_weights: Tensor


class Classifier(nn.Module):
    """`encoder` is the identity when the inputs are cached features."""

    centre: Tensor
    spread: Tensor

    def __init__(self, settings: Settings, encoder: nn.Module, size: int) -> None:
        super().__init__()
        hidden = settings.hidden
        self.encoder = encoder
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.view_embedding = nn.Parameter(torch.zeros(2, size)) if settings.view_embedding else None
        self.pooling = make_pooling(settings.pooling, size)
        self.shared = nn.Sequential(
            nn.LayerNorm(size), nn.Dropout(settings.dropout), nn.Linear(size, hidden), nn.GELU()
        )
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, len(CLASSES[task])))
            for task in settings.tasks
        )
        self.tasks = settings.tasks
        self.class_counts: dict[str, list[int]] = {}

    def standardise(self, features: Tensor) -> None:
        """Give these features [view, size] zero mean and unit spread from now on."""
        spread = features.std(0, correction=0)
        self.centre.copy_(features.mean(0))
        self.spread.copy_(spread.clamp(min=SMALLEST_SPREAD * float(spread.mean()) or 1.0))

    def forward(self, views: Views) -> Output:
        features = self.encoder(views.inputs).float()
        # The heads are cheap, so they keep float32 when the encoder runs in bfloat16.
        with torch.autocast(features.device.type, enabled=False):
            features = (features - self.centre) / self.spread
            if self.view_embedding is not None:
                features = features + self.view_embedding[views.live.long()]
            pooled, weights = self.pooling(features[views.slots], views.slots >= 0)
            shared = self.shared(pooled)
            logits = {task: head(shared) for task, head in zip(self.tasks, self.heads, strict=True)}
        return Output(logits, weights)

    def predict(self, views: Views, device: Device) -> list[Prediction]:
        with torch.no_grad(), device.autocast():
            output = self(views)
        chances = {task: logits.softmax(1).tolist() for task, logits in output.logits.items()}
        counts, weights = (views.slots >= 0).sum(1).tolist(), output.view_weights.tolist()
        return [
            Prediction(
                {task: rows[action] for task, rows in chances.items()},
                weights[action][:count],
                self.class_counts,
            )
            for action, count in enumerate(counts)
        ]
