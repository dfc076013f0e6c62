"""Fill a store: decode the frames that are needed and, for a frozen encoder, encode them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from touchline.core.errors import InputError
from touchline.core.files import atomic, read_json, write_json
from touchline.core.parallel import ahead
from touchline.datasets.mvfoul import CameraView, Split
from touchline.fouls.clips.sampling import read_view
from touchline.fouls.model.augment import DRAWS
from touchline.fouls.model.device import Device, repeatable
from touchline.fouls.model.encoders import make_encoder
from touchline.fouls.settings import Settings
from touchline.fouls.training.store import INDEX, VALUES, Store

GPU_BATCH = 8  # views; on a CPU one view's frames are batch enough


class Extractor:
    """Each worker takes whole views on one thread, so results do not depend on how many there are."""

    def __init__(self, settings: Settings, workers: int = 1) -> None:
        self.settings, self.workers = settings, workers
        self.device = Device.choose(settings)
        self.encoder = None if settings.fine_tune else make_encoder(settings).eval().to(self.device.where)
        self.encoder_digest = self.encoder.digest() if self.encoder else ""

    def store(self, split: Split, folder: Path, training: bool = False) -> Store:
        """Store a split's labelled actions, or all if it has none. A store that is up to date is kept.

        A view that cannot be read is left out and named in the index under "skipped".
        """
        actions = [action for action in split.actions if action.label] or list(split.actions)
        views = [view for action in actions for view in action.views]
        copies = self.settings.copies if training else 0
        described = [
            split.skipped,
            split.synthetic,
            copies,
            [(a.id, a.label, [v.live for v in a.views]) for a in actions],
        ]
        clips_digest = _digest(view.path.read_bytes() for view in views if view.path.is_file())
        digest = _digest(
            [json.dumps([described, self.settings.of_cache(), self.encoder_digest, clips_digest]).encode()]
        )
        if (folder / INDEX).is_file() and read_json(folder / INDEX)["digest"] == digest:
            return Store(folder)

        size = GPU_BATCH if self.device.is_gpu else 1
        starts = range(0, len(views), size)
        rows: dict[CameraView, int] = {}
        live: list[bool] = []
        skipped, last, values_digest = list(split.skipped), None, hashlib.sha256()
        with atomic(folder) as temporary, repeatable(threads=1):
            temporary.mkdir()
            batches = ahead(lambda i: self._extract(views[i : i + size], i, copies), starts, self.workers)
            results = (result for batch in batches for result in batch)
            with (temporary / VALUES).open("wb") as file:
                for view, result in zip(
                    tqdm(views, split.name, unit="clip", disable=None), results, strict=True
                ):
                    if isinstance(result, InputError):
                        skipped.append(str(result))
                        continue
                    rows[view], last = len(live), result
                    live.append(view.live)
                    result.tofile(file)
                    values_digest.update(result.tobytes())
            if last is None:
                raise InputError(
                    f"the split {split.name} has no readable clip" + ": ".join(["", *skipped[-1:]])
                )
            index = {
                "name": split.name,
                "synthetic": split.synthetic,
                "digest": digest,
                "clips_digest": clips_digest,
                "values_digest": values_digest.hexdigest(),
                "encoder_digest": self.encoder_digest,
                "dtype": last.dtype.name,
                "shape": [len(live), *last.shape],
                "live": live,
                "skipped": skipped,
                "actions": [(a.id, a.label, [rows[v] for v in a.views if v in rows]) for a in actions],
            }
            write_json(temporary / INDEX, index)
        return Store(folder)

    def _extract(self, views: Sequence[CameraView], first: int, copies: int) -> list[np.ndarray | InputError]:
        results: list[np.ndarray | InputError] = []
        for view in views:
            try:
                results.append(read_view(view, self.settings)[None])
            except InputError as error:
                results.append(error)
        clips = {index: clip for index, clip in enumerate(results) if isinstance(clip, np.ndarray)}
        if self.encoder and clips:
            draws = np.stack(
                [np.random.default_rng(first + i).random((copies, DRAWS), "f") for i in clips], 1
            )
            frames = torch.from_numpy(np.concatenate(list(clips.values())))
            with self.device.inference():
                frames = self.device.send(frames)
                features = [self.encoder(frames)]
                features += [self.encoder(frames, self.device.send(torch.from_numpy(d))) for d in draws]
                for index, values in zip(clips, torch.stack(features, 1).float().cpu().numpy(), strict=True):
                    results[index] = values
        return results


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
