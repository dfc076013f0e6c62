"""Tiny MVFoul folders and encoders for the foul tests."""

import json

import numpy as np
from video_samples import encode

from touchline.datasets.foul_labels import Label

# The smallest image network that timm has, with its weights off.
TINY = {
    "encoder": "timm/test_resnet",
    "pretrained": False,
    "frames": 2,
    "width": 32,
    "height": 32,
    "hidden": 16,
}


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def make_split(folder, count=8, synthetic=True, seed=0):
    """Actions of one to three views, whose red shows the type and whose blue shows the sanction."""
    random, actions = np.random.default_rng(seed), {}
    for number in range(count):
        label, clips = Label(number % 2, number // 2 % 2), []
        (folder / f"action_{number}").mkdir(parents=True)
        for view in range(1 + number % 3):
            colour = np.array([40 + 170 * label.sanction, 120, 40 + 170 * label.type]) + random.integers(
                -9, 9, 3
            )
            image = np.full((32, 32, 3), colour, np.uint8)
            encode(folder / f"action_{number}/clip_{view}.mp4", [image] * 3, times=[0, 2000, 5000])
            clips.append({"Url": f"Dataset/Train/action_{number}/clip_{view}"})
        actions[str(number)] = {**label.record(), "Clips": clips}
    save(folder / "annotations.json", {"Set": folder.name, "Synthetic": synthetic, "Actions": actions})
    return folder
