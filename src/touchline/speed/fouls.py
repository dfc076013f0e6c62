"""Speed cases for fouls. Each prepares an input of a given size and returns the calls to time.

"ours" is Touchline, and any other key is its peer doing the same job. All use one thread unless told.
"""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

from touchline.datasets.mvfoul import CLIP_FPS, CLIP_FRAMES, FOUL_SECONDS, read_split
from touchline.datasets.soccernet_v2 import EVENTS
from touchline.files import write_json
from touchline.footage.frames import open_frames
from touchline.footage.writer import PRESET, QUALITY, VideoWriter
from touchline.fouls.cutting import cut_games
from touchline.fouls.labels import SANCTIONS, TYPES, Label
from touchline.fouls.predictions import read_predictions, read_truth
from touchline.fouls.scores import Marks
from touchline.fouls.settings import Settings
from touchline.synthetic.fouls import GAME, render_match, render_mvfoul

Calls = dict[str, Callable[[], object]]

FOUL_SPACING = 6  # seconds
# Small enough for a CPU; pass the study's own settings to time a GPU.
SMALL = Settings(encoder="timm/resnet18.a1_in1k", frames=6, stride=4, width=112, height=64, epochs=3)


def cutting(folder: Path, fouls: int, threads: int = 1) -> Calls:
    """Live clips from a 224p half. The peer, if installed, is one ffmpeg call per clip with our x264 settings."""
    render_match(folder=folder / "match", seed=0)
    footage, game = open_frames(folder / "match" / GAME / "1_224p.mkv"), folder / "game"
    with VideoWriter(game / "1_224p.mkv", CLIP_FPS, footage.size) as writer:
        for frame in islice(cycle(footage.read()), fouls * FOUL_SPACING * CLIP_FPS):
            writer.write(frame)
    starts = range(0, fouls * FOUL_SPACING, FOUL_SPACING)
    events = [{"gameTime": "1", "label": "Foul", "position": (s + FOUL_SECONDS) * 1000} for s in starts]
    write_json(game / EVENTS, {"annotations": events})

    def ffmpeg() -> None:
        for start in starts:
            source = [
                "-threads",
                str(threads),
                "-ss",
                str(start),
                "-i",
                str((game / "1_224p.mkv").absolute()),
            ]
            encoding = (
                f"-frames:v {CLIP_FRAMES} -an -c:v libx264 -crf {QUALITY} -preset {PRESET} -threads {threads}"
            )
            out = str((folder / f"{start}.mp4").absolute())
            subprocess.run(
                ["ffmpeg", "-nostdin", "-v", "error", "-y", *source, *encoding.split(), out], check=True
            )

    calls: Calls = {"ours": lambda: cut_games(games=game, out=folder / "clips", threads=threads)}
    return calls | ({"ffmpeg": ffmpeg} if shutil.which("ffmpeg") else {})


def extraction(folder: Path, actions: int, settings: Settings = SMALL, threads: int = 1) -> Calls:
    """Features of every view of some actions, decoding included."""
    from touchline.fouls.extraction import Extractor

    split, extractor, runs = read_split(_actions(folder, actions)), Extractor(settings, threads), count()
    return {"ours": lambda: extractor.store(split, folder / f"store-{next(runs)}")}


def training(folder: Path, actions: int, settings: Settings = SMALL, threads: int = 1) -> Calls:
    """Epochs of fine-tuning on two views an action, loading included, against the reference recipe."""
    from touchline.fouls.extraction import Extractor
    from touchline.fouls.trainer import Trainer
    from touchline.speed.foul_reference import train_as_reference

    split, runs = read_split(_actions(folder, actions)), count()
    settings = replace(settings, fine_tune=True, drawn_views=2)

    def ours(settings: Settings) -> list[float]:
        store = Extractor(settings, threads).store(split, folder / f"store-{next(runs)}", training=True)
        trainer = Trainer(store, settings)
        return [trainer.run_epoch(epoch) for epoch in range(settings.epochs)]

    return {
        "ours": lambda: ours(settings),
        "ours, frozen encoder": lambda: ours(replace(settings, fine_tune=False)),
        "reference recipe": lambda: train_as_reference(split, settings, threads),
    }


def prediction(folder: Path, actions: int, settings: Settings = SMALL, threads: int = 1) -> Calls:
    """Answers for some actions from their clips. The model is left at `folder`/model.safetensors."""
    from touchline.fouls.fitting import fit
    from touchline.fouls.predictor import Predictor

    few = _actions(folder / "few", 2)
    fit(few, few, settings, folder / "model.safetensors")
    split, predictor = read_split(_actions(folder, actions)), Predictor(folder / "model.safetensors", threads)
    return {"ours": lambda: predictor.predict_split(split)}


def scoring(folder: Path, actions: int) -> Calls:
    """Reading `folder`/truth.json and predictions.json, and scoring them with intervals."""
    random = np.random.default_rng(0)
    for name in ("truth", "predictions"):
        labels = random.integers((len(TYPES), len(SANCTIONS)), size=(actions, 2)).tolist()
        write_json(
            folder / f"{name}.json", {"Actions": {i: Label(*x).record() for i, x in enumerate(labels)}}
        )

    def ours() -> object:
        truth = read_truth(folder / "truth.json")
        return Marks.of(truth, read_predictions(folder / "predictions.json", truth)).resampled()

    return {"ours": ours}


def _actions(folder: Path, actions: int) -> Path:
    render_mvfoul(folder=folder / "mvfoul", actions={"train": actions}, seed=0)
    return folder / "mvfoul" / "train"
