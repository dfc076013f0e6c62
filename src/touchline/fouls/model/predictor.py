"""A trained model, applied to clips."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from touchline.core.errors import InputError
from touchline.core.parallel import ahead
from touchline.datasets.mvfoul import CameraView, Split
from touchline.fouls.clips.sampling import read_view
from touchline.fouls.model.checkpoint import load_model
from touchline.fouls.model.classifier import gather_views
from touchline.fouls.model.device import Device, repeatable
from touchline.fouls.scoring.predictions import Prediction


class Predictor:
    """Views are encoded side by side, a thread each. `card.cautions` belongs beside every answer shown."""

    def __init__(self, model: Path, workers: int = 1) -> None:
        self.heads, self.card = load_model(model)
        self.settings, self.workers = self.card.settings, workers
        self.device = Device.choose(self.settings)
        self.heads.to(self.device.where)
        self.encoder, self.heads.encoder = self.heads.encoder, nn.Identity()

    def __call__(self, views: Sequence[CameraView]) -> Prediction:
        """Classify one action. A view of a kind that the model was not trained on gets weight 0."""
        used = [view for view in views if self._uses(view)]
        if not used:
            raise InputError(f"this model needs views={self.settings.views}, and no such clip was given")
        with repeatable(threads=1):
            return self._pool(views, dict(zip(used, ahead(self._encode, used, self.workers), strict=True)))

    def predict_split(self, split: Split) -> tuple[dict[str, Prediction], list[str]]:
        """Classify every action from the views that can be read; also returns why others could not."""

        def attempt(view: CameraView) -> Tensor | InputError:
            try:
                return self._encode(view)
            except InputError as error:
                return error

        predictions, skipped = {}, []
        with repeatable(threads=1):
            wanted = (view for action in split.actions for view in action.views if self._uses(view))
            encoded = ahead(attempt, wanted, self.workers)
            for action in tqdm(split.actions, unit="action", disable=None):
                results = {view: next(encoded) for view in action.views if self._uses(view)}
                skipped += [str(result) for result in results.values() if isinstance(result, InputError)]
                if features := {view: each for view, each in results.items() if isinstance(each, Tensor)}:
                    predictions[action.id] = self._pool(action.views, features)
                else:
                    skipped.append(f"action {action.id} has no usable view, and so no prediction")
        if not predictions:
            raise InputError(
                f"no action of {split.name} could be classified: {next(iter(skipped), 'it has none')}"
            )
        return predictions, skipped

    def _uses(self, view: CameraView) -> bool:
        return self.settings.views in ("all", "live" if view.live else "replays")

    def _encode(self, view: CameraView) -> Tensor:
        frames = torch.from_numpy(read_view(view, self.settings)[None])
        with self.device.inference():
            return self.encoder(self.device.send(frames))[0].float().cpu()

    def _pool(self, views: Sequence[CameraView], features: dict[CameraView, Tensor]) -> Prediction:
        used = [view for view in views if view in features]
        inputs = torch.stack([features[view] for view in used])
        batch = gather_views(inputs, [view.live for view in used], [len(used)], self.device)
        with self.device.inference():  # Apple's GPU takes one thread's work at a time.
            (prediction,) = self.heads.predict(batch, self.device)
        weights = iter(prediction.view_weights)
        return replace(prediction, view_weights=[next(weights) if v in features else 0.0 for v in views])
