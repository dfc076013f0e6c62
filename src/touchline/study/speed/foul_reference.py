"""The training recipe of VARS's reference code, on our network, as the peer for timing.

It runs in float32 with two actions a batch, and in every epoch decodes each clip whole and augments it on the host.
"""

import random
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader
from torchvision.transforms import v2

from touchline.datasets.mvfoul import CLIP_FPS, Action, Split
from touchline.footage.frames import open_frames
from touchline.fouls.clips.sampling import sample_times
from touchline.fouls.model.classifier import Classifier, gather_views
from touchline.fouls.model.device import Device
from touchline.fouls.model.encoders import make_encoder
from touchline.fouls.settings import Settings

ACTIONS, VIEWS = 2, 2  # in a batch; of an action
AUGMENT = v2.Compose(
    [
        v2.RandomAffine(0, translate=(0.1, 0.1), scale=(0.9, 1)),
        v2.RandomPerspective(0.3, p=0.5),
        v2.RandomRotation(5),
        v2.ColorJitter(0.5, 0.5, 0.5),
        v2.RandomHorizontalFlip(),
    ]
)


def train_as_reference(split: Split, settings: Settings, workers: int = 1) -> float:
    """Returns the last loss. More than one worker loads in that many processes."""
    device, encoder = Device.choose(settings), make_encoder(replace(settings, augment=False))
    model = Classifier(settings, encoder, encoder.size).to(device.where).train()
    optimiser = torch.optim.AdamW(model.parameters(), settings.encoder_learning_rate)
    actions: Any = split.actions
    load = partial(_load, settings=settings)
    loader = DataLoader(actions, ACTIONS, shuffle=True, num_workers=workers * (workers > 1), collate_fn=load)
    for _ in range(settings.epochs):
        for frames, labels in loader:
            logits = model(gather_views(frames, [True] * len(frames), [VIEWS] * len(labels), device)).logits
            losses = map(functional.cross_entropy, logits.values(), device.send(labels).T)
            loss = torch.stack(list(losses)).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return loss.item()


def _load(actions: list[Action], settings: Settings) -> tuple[Tensor, Tensor]:
    clips = []
    for view in (view for action in actions for view in random.sample(action.views, VIEWS)):
        whole = np.stack(list(open_frames(view.path).read()))
        kept = whole[[round(time * CLIP_FPS) for time in sample_times(view.foul_seconds, settings)]]
        clip = AUGMENT(torch.from_numpy(kept).permute(0, 3, 1, 2).flip(1))
        clips.append(v2.functional.resize(clip, [settings.height, settings.width], antialias=False))
    return torch.stack(clips).permute(0, 1, 3, 4, 2), torch.tensor([action.label for action in actions])
