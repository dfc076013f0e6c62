"""Trains the network on one thread. A run that was stopped goes on to the weights that it would have reached."""

import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from touchline.core.files import atomic
from touchline.players.training.loss import loss, targets
from touchline.players.training.mosaics import SIDE, Mosaics, mirrored
from touchline.players.training.muon import Muon
from touchline.players.training.network import Network

SAVE_EVERY = 250  # steps
WARM_UP = 60  # steps
ECHO = (
    100  # steps until a mosaic is used again, mirrored; making one costs nearly as much as learning from it
)
FALL = 0.7  # the last share of the steps, in which the rates fall to zero


@dataclass(frozen=True)
class Settings:
    """config/detector.yaml explains them."""

    widths: list[int]
    depths: list[int]
    steps: int
    batch: int
    filter_rate: float
    other_rate: float
    weight_decay: float
    seed: int


def fit(mosaics: Mosaics, settings: Settings, checkpoint: Path) -> Network:
    """`checkpoint` must be another file for other stills, settings or code."""
    torch.manual_seed(settings.seed)
    network = Network(settings.widths, settings.depths)
    network.to(memory_format=torch.channels_last)
    filters = {each for each in network.parameters() if each.ndim == 4} - {network.head.weight}
    optimisers = [
        Muon([p for p in network.parameters() if p in filters], settings.filter_rate, settings.weight_decay),
        torch.optim.Adam(
            [p for p in network.parameters() if p not in filters], betas=(0.9, 0.99), foreach=True
        ),
    ]
    parts: list[Network | torch.optim.Optimizer] = [network, *optimisers]
    done, losses = 0, []
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    @lru_cache(2 * ECHO + 2)
    def drawn(number: int) -> list[tuple[np.ndarray, np.ndarray]]:
        rng = np.random.default_rng([settings.seed, number])
        return [mosaics.draw(rng) for _ in range(settings.batch)]

    for step in range(done + 1, settings.steps + 1):
        pictures, people = zip(*drawn(step + ECHO), *map(mirrored, drawn(step)), strict=True)
        network.zero_grad()
        error = loss(network(torch.from_numpy(np.stack(pictures))), targets(list(people), SIDE))
        error.backward()
        for optimiser, rate in zip(optimisers, (settings.filter_rate, settings.other_rate), strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(
                step / WARM_UP, 1, (1 - step / (settings.steps + 1)) / FALL
            )
            optimiser.step()
        losses.append(error.item())
        if step % SAVE_EVERY == 0:
            print(f"step {step}: loss {np.mean(losses):.4f} after {time.process_time():.0f} s", flush=True)
            losses.clear()
            with atomic(checkpoint) as temporary:
                torch.save((step, [part.state_dict() for part in parts]), temporary)
    return network.eval()
