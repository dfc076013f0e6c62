"""Where predictions go wrong: confusion matrices, each class's recall and the wrong actions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.core.statistics import ratio
from touchline.datasets.foul_labels import CLASSES, Label
from touchline.fouls.scoring.predictions import Prediction

NO_ANSWER = "no answer"


@dataclass(frozen=True)
class Confusion:
    """One task's actions, by their true class and the one given. The class after the last is no answer."""

    task: str
    actions: dict[tuple[int, int], list[str]]

    @classmethod
    def of(cls, task: str, truth: Mapping[str, Label], predictions: Mapping[str, Prediction]) -> "Confusion":
        actions: dict[tuple[int, int], list[str]] = {}
        for key, label in truth.items():
            is_predicted = key in predictions and task in predictions[key].probabilities
            ranking = predictions[key].ranking(task) if is_predicted else []
            given = ranking[0] if ranking else len(CLASSES[task])
            actions.setdefault((getattr(label, task), given), []).append(key)
        return cls(task, actions)

    @property
    def names(self) -> tuple[str, ...]:
        return *CLASSES[self.task], NO_ANSWER

    @property
    def counts(self) -> np.ndarray:
        """A row for each true class, and a column for each of `names`."""
        counts = np.zeros((len(self.names) - 1, len(self.names)), int)
        for cell, keys in self.actions.items():
            counts[cell] = len(keys)
        return counts

    def recall(self) -> dict[str, float]:
        """From 0 to 100, for the classes in the truth. Their mean is the balanced accuracy."""
        shares = ratio(100 * self.counts.diagonal(), self.counts.sum(axis=1)).tolist()
        return {name: share for name, share in zip(self.names, shares, strict=False) if not np.isnan(share)}

    def wrong(self) -> Iterator[tuple[str, str, list[str]]]:
        """The true class, the one given and the actions, the commonest mistake first."""
        for (true, given), keys in sorted(self.actions.items(), key=lambda each: (-len(each[1]), each[0])):
            if true != given:
                yield self.names[true], self.names[given], keys

    def record(self) -> dict[str, Any]:
        rows = zip(self.names, self.counts.tolist(), strict=False)
        return {
            "confusion": {true: dict(zip(self.names, row, strict=True)) for true, row in rows},
            "recall": self.recall(),
            "wrong": {
                key: {"true": true, "given": given} for true, given, keys in self.wrong() for key in keys
            },
        }

    def lines(self) -> Iterator[str]:
        """For a terminal. Columns are numbered, as eight names would not fit across it."""
        counts, recall, width = self.counts, self.recall(), max(map(len, self.names))
        headings = [str(row + 1) for row in range(len(counts))] + ["none"] * bool(counts[:, -1].any())
        cell = max(len(str(counts.max())), 4) + 1
        yield f"{self.task.capitalize()}: true classes in rows, answers in columns"
        yield " " * (width + 4) + "".join(f"{heading:>{cell}}" for heading in headings) + "  recall"
        for number, (name, row) in enumerate(zip(self.names, counts, strict=False), start=1):
            cells = "".join(f"{count:{cell}}" for count in row[: len(headings)])
            yield f"  {number} {name:{width}}{cells}  {f'{recall[name]:.2f}' if name in recall else '-':>6}"
        yield f"Wrong {self.task}: {counts.sum() - counts.trace()} of {counts.sum()}"
        yield from (f"  {true} as {given}: {', '.join(keys)}" for true, given, keys in self.wrong())
