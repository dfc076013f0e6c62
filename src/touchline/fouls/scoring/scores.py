"""Accuracy, top-2 accuracy, balanced accuracy and the leaderboard value, all from 0 to 100."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from touchline.core.statistics import RESAMPLES, Estimate
from touchline.datasets.foul_labels import CLASSES, Label
from touchline.fouls.scoring.predictions import Prediction

OFFICIAL_NAMES = {"sanction": "offence_severity", "type": "action"}
LEADERBOARD = "leaderboard_value"
BLOCK = 50  # resamples held at a time, which keeps memory flat


@dataclass(frozen=True)
class Marks:
    """For each task and scored action: the true class, and whether it was the first or a top-two answer."""

    truth: dict[str, np.ndarray]
    first: dict[str, np.ndarray]
    top_two: dict[str, np.ndarray]

    @classmethod
    def of(cls, truth: Mapping[str, Label], predictions: Mapping[str, Prediction]) -> "Marks":
        """An action without a prediction is wrong. Top-2 needs predictions that rank a second class."""
        marks = cls({}, {}, {})
        for task in OFFICIAL_NAMES:
            ranked = {key: p.ranking(task) for key, p in predictions.items() if task in p.probabilities}
            if not ranked:
                continue
            pairs = [(getattr(label, task), ranked.get(key, [])) for key, label in truth.items()]
            marks.truth[task] = np.array([true for true, _ in pairs])
            marks.first[task] = np.array([true in ranking[:1] for true, ranking in pairs], float)
            if any(len(ranking) > 1 for ranking in ranked.values()):
                marks.top_two[task] = np.array([true in ranking[:2] for true, ranking in pairs], float)
        return marks

    @classmethod
    def mean(cls, runs: Sequence["Marks"]) -> "Marks":
        """The marks of several seeds on the same actions, averaged; so are the scores that follow."""
        first = {task: np.mean([run.first[task] for run in runs], 0) for task in runs[0].first}
        top_two = {task: np.mean([run.top_two[task] for run in runs], 0) for task in runs[0].top_two}
        return cls(runs[0].truth, first, top_two)

    def scores(self) -> dict[str, float]:
        weights = np.ones(len(next(iter(self.truth.values()))))
        return {name: float(value) for name, value in self._weighted(weights).items()}

    def mean_balanced_accuracy(self) -> float:
        """The leaderboard value, or its one half for a model of one task."""
        return float(np.mean([value for name, value in self.scores().items() if name.startswith("balanced")]))

    def resampled(self, unseen: bool | None = None) -> dict[str, np.ndarray]:
        """Each score as `Estimate.of` takes it: a Bayesian bootstrap of the actions, paired across models.

        Reweighting, unlike redrawing, never loses a class that has only a few actions. `unseen` adds
        one more action that is right or wrong, shared among the classes.
        """
        count, random = len(next(iter(self.truth.values()))), np.random.default_rng(0)
        sizes = (min(BLOCK, RESAMPLES - done) for done in range(0, RESAMPLES, BLOCK))
        blocks = [self._weighted(np.ones((1, count)))]
        for size in sizes:
            extra = None if unseen is None else partial(random.gamma, size=size)
            blocks.append(self._weighted(random.exponential(size=(size, count)), extra, bool(unseen)))
        return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}

    def intervals(self) -> dict[str, Estimate]:
        """From one more wrong answer to one more right one; for accuracy, that is Clopper and Pearson's.

        A bootstrap alone cannot imagine an outcome that it has not seen, so it is sure of 0 out of 5.
        """
        worse, better = self.resampled(unseen=False), self.resampled(unseen=True)
        return {
            name: Estimate.of(worse[name])._replace(high=Estimate.of(better[name]).high) for name in worse
        }

    def absent_classes(self) -> list[str]:
        """Balanced accuracy leaves these out, as nothing can be recalled from them."""
        return [
            name for task, true in self.truth.items() for i, name in enumerate(CLASSES[task]) if i not in true
        ]

    def _weighted(
        self, weights: np.ndarray, extra: Callable[[float], Any] | None = None, is_right: bool = False
    ) -> dict[str, np.ndarray]:
        """`extra` draws the weights of a share of one more action."""

        def percent(
            hits: np.ndarray, among: np.ndarray | slice = slice(None), share: float = 1
        ) -> np.ndarray:
            more, part = extra(share) if extra else 0.0, weights[..., among]
            return 100 * ((part * hits[among]).sum(-1) + is_right * more) / (part.sum(-1) + more)

        scores = {f"accuracy_{OFFICIAL_NAMES[task]}": percent(hits) for task, hits in self.first.items()}
        classes = {task: np.unique(true) for task, true in self.truth.items()}
        balanced = {
            f"balanced_accuracy_{OFFICIAL_NAMES[task]}": np.mean(
                [percent(self.first[task], true == each, 1 / len(classes[task])) for each in classes[task]], 0
            )
            for task, true in self.truth.items()
        }
        scores |= balanced
        if len(balanced) == len(CLASSES):
            scores[LEADERBOARD] = np.mean(list(balanced.values()), 0)
        return scores | {f"top2_{OFFICIAL_NAMES[task]}": percent(hits) for task, hits in self.top_two.items()}


def constant_answer(truth: Mapping[str, Label]) -> Marks:
    """The best that can be done without looking: rank the classes by how common they are."""
    shares = {
        task: (
            np.bincount([getattr(label, task) for label in truth.values()], minlength=len(names)) / len(truth)
        )
        for task, names in CLASSES.items()
    }
    return Marks.of(truth, dict.fromkeys(truth, Prediction({t: s.tolist() for t, s in shares.items()})))
