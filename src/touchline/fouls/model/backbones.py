"""Adapters that give three families of networks one shape: [view, time, 3, height, width] to [view, size]."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


class Backbone(NamedTuple):
    network: nn.Module
    size: int
    mean: Sequence[float]
    std: Sequence[float]


class FrameNetwork(nn.Module):
    """An image network's features, averaged over time; with `change`, also how fast they change."""

    def __init__(self, model: Any, change: bool) -> None:
        super().__init__()
        self.model, self.change = model.to(memory_format=torch.channels_last), change

    def forward(self, clips: Tensor) -> Tensor:
        frames = clips.flatten(0, 1).contiguous(memory_format=torch.channels_last)
        features = self.model(frames).float().unflatten(0, clips.shape[:2])
        if not self.change:
            return features.mean(1)
        return torch.cat([features.mean(1), features.diff(dim=1).abs().mean(1)], dim=1)


class VideoNetwork(nn.Module):
    """A torchvision video network, which wants colour before time."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, clips: Tensor) -> Tensor:
        layout = torch.contiguous_format if clips.is_mps else torch.channels_last_3d
        return self.model(clips.transpose(1, 2).contiguous(memory_format=layout))


class HubVideoNetwork(nn.Module):
    """A Hugging Face video model. A clip longer than it takes is dealt out in turn to several passes."""

    def __init__(self, model: Any, frames: int, side: int) -> None:
        super().__init__()
        self.model, self.frames, self.side = model, frames, side
        self.paired_with_text = hasattr(model, "get_video_features")
        self.size: int = model.config.projection_dim if self.paired_with_text else model.config.hidden_size
        for unused in ("text_model", "prompts_generator"):
            if hasattr(model, unused):
                delattr(model, unused)

    def forward(self, clips: Tensor) -> Tensor:
        passes = clips.unflatten(1, (self.frames, -1)).transpose(1, 2).flatten(0, 1)
        if self.paired_with_text:
            features = self.model.get_video_features(passes, interpolate_pos_encoding=True).pooler_output
        else:
            square = functional.interpolate(passes.flatten(0, 1), self.side, mode="bilinear", antialias=True)
            features = self.model(square.unflatten(0, passes.shape[:2])).last_hidden_state.mean(1)
        return features.float().unflatten(0, (len(clips), -1)).mean(1)
