"""Footage of any length at little cost: a short rendered passage, played forwards and backwards."""

import os
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from touchline.core.boxes import Box, as_box
from touchline.footage.images import list_images
from touchline.footage.writer import VideoWriter
from touchline.synthetic.body import FPS
from touchline.synthetic.plays import play
from touchline.synthetic.tracking import render_otb

SCENARIO, PASSAGE = "Pan", 20  # frames
TRUTH = "groundtruth_rect.txt"


def to_and_fro(frames: int) -> list[int]:
    """Which frame of the passage each frame shows."""
    return list(islice(cycle([*range(PASSAGE), *range(PASSAGE - 2, 0, -1)]), frames))


def sequences(folder: Path, names: list[str], frames: int) -> dict[str, str]:
    """A dataset in OTB's layout whose sequences are all alike."""
    render_otb(folder=folder / "passage", names=[SCENARIO], frames=PASSAGE, seed=0)
    passage, order = folder / "passage" / SCENARIO, to_and_fro(frames)
    images, truth = list_images(passage / "img"), np.loadtxt(passage / TRUTH, delimiter=",")
    for clip in (folder / "otb" / name for name in names):
        (clip / "img").mkdir(parents=True)
        np.savetxt(clip / TRUTH, truth[order], "%d", ",")
        for number, index in enumerate(order, start=1):
            os.link(images[index], clip / "img" / f"{number}.jpg")
    return {"layout": "otb", "path": str(folder / "otb")}


def video(path: Path, frames: int, picture: list[int]) -> Box:
    """Write H.264 of the `picture`'s width and height, and return a player's first box."""
    size = picture[0], picture[1]
    scene = play(SCENARIO, frames=PASSAGE, size=size)
    pictures = list(scene)
    with VideoWriter(path, FPS, size, preset="ultrafast", threads=0) as writer:
        for index in to_and_fro(frames):
            writer.write(pictures[index])
    return as_box(scene.boxes[0, 0])
