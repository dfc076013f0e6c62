"""A trained model, applied to clips."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from touchline.datasets.mvfoul import Action, Split, View
from touchline.errors import InputError
from touchline.fouls.checkpoint import load_model
from touchline.fouls.device import Device, repeatable
from touchline.fouls.model import gather_views
from touchline.fouls.parallel import ahead
from touchline.fouls.predictions import Prediction
from touchline.fouls.sampling import read_view


class Predictor:
    """`card.cautions` belongs beside every answer that is shown."""

    def __init__(self, model: Path) -> None:
        self.model, self.card = load_model(model)
        self.settings = self.card.settings
        self.device = Device.choose(self.settings)
        self.model.to(self.device.where)

    def __call__(self, views: Sequence[View]) -> Prediction:
        """Classify one action. A view of a kind that the model was not trained on gets weight 0."""
        clips = {view: read_view(view, self.settings) for view in views if self._uses(view)}
        if not clips:
            raise InputError(f"this model needs views={self.settings.views}, and no such clip was given")
        with repeatable(self.settings.threads):
            return self._predict(views, clips)

    def predict_split(self, split: Split, workers: int = 1) -> tuple[dict[str, Prediction], list[str]]:
        """Classify every action from the views that can be read; also returns why others could not."""

        def classify(action: Action) -> tuple[Prediction | None, list[str]]:
            torch.set_num_threads(1)  # OpenMP keeps this count per thread
            clips, problems = {}, []
            for view in filter(self._uses, action.views):
                try:
                    clips[view] = read_view(view, self.settings)
                except InputError as error:
                    problems.append(str(error))
            if not clips:
                return None, [*problems, f"action {action.id} has no usable view and no prediction"]
            return self._predict(action.views, clips), problems

        predictions, skipped = {}, []
        with repeatable(threads=1):
            results = ahead(classify, split.actions, workers)
            actions = tqdm(split.actions, unit="action", disable=None)
            for action, (prediction, problems) in zip(actions, results, strict=True):
                skipped += problems
                if prediction:
                    predictions[action.id] = prediction
        if not predictions:
            raise InputError(f"no action of {split.name} could be classified" + ": ".join(["", *skipped[:1]]))
        return predictions, skipped

    def _uses(self, view: View) -> bool:
        return self.settings.views in ("all", "live" if view.live else "replays")

    def _predict(self, views: Sequence[View], clips: dict[View, np.ndarray]) -> Prediction:
        used = [view for view in views if view in clips]
        frames = torch.from_numpy(np.stack([clips[view] for view in used]))
        batch = gather_views(frames, [view.live for view in used], [len(used)], self.device)
        (prediction,) = self.model.predict(batch, self.device)
        weights = iter(prediction.view_weights)
        return Prediction(prediction.probabilities, [next(weights) if v in clips else 0.0 for v in views])
