"""Predictions, and the files that the leaderboard takes."""

import json
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from touchline.core.errors import InputError
from touchline.core.files import atomic, write_json
from touchline.core.limits import MAX_TEXT_BYTES
from touchline.datasets.foul_labels import CLASSES, SPELLINGS, Label, answers_of
from touchline.datasets.mvfoul import SPLIT_NAMES, read_annotations, read_label

SUBMISSION = "solutions.zip"
SUBMITTED_NAMES = ["predictions_chall.json", "predicitions_chall.json"]  # Users report each as the server's.
CHANCES, BALANCED = "Probabilities", "Balanced probabilities"


@dataclass(frozen=True)
class Prediction:
    """Each task's probabilities in the order of CLASSES, and the weight of each view.

    They take every class to be equally common, as training and the leaderboard do, and decide the answer.
    """

    probabilities: Mapping[str, Sequence[float]]
    view_weights: Sequence[float] = field(default_factory=list)
    class_counts: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @classmethod
    def certain(cls, label: Label) -> "Prediction":
        return cls.of_answers(label._asdict())

    @classmethod
    def of_answers(cls, answers: Mapping[str, int | None]) -> "Prediction":
        """A task without an answer gives no class any probability, and so is wrong."""
        return cls({t: [float(i == answers[t]) for i in range(len(CLASSES[t]))] for t in CLASSES})

    def chances(self, task: str) -> Sequence[float]:
        """By Bayes' rule, for classes as common as they were in training; uncorrected if that is unknown."""
        if task not in self.class_counts:
            return self.probabilities[task]
        joint = [
            p * count for p, count in zip(self.probabilities[task], self.class_counts[task], strict=True)
        ]
        return [each / (sum(joint) or 1) for each in joint]

    def ranking(self, task: str) -> list[int]:
        """The classes that have any probability, the likeliest first."""
        chances = self.probabilities[task]
        return sorted((i for i, chance in enumerate(chances) if chance > 0), key=lambda i: -chances[i])

    def answer(self) -> dict[str, str]:
        """The evaluation server's three fields; none unless both tasks were predicted."""
        both = all(task in self.probabilities and self.ranking(task) for task in CLASSES)
        return Label(*(self.ranking(task)[0] for task in CLASSES)).record() if both else {}

    def record(self) -> dict[str, Any]:
        """The answer and the evidence for it."""
        kinds = {CHANCES: {task: self.chances(task) for task in self.probabilities}}
        if self.class_counts:
            kinds[BALANCED] = dict(self.probabilities)
        named = {
            kind: {task: dict(zip(CLASSES[task], p, strict=True)) for task, p in tasks.items()}
            for kind, tasks in kinds.items()
        }
        return {**self.answer(), **named, "View weights": list(self.view_weights)}


def write_predictions(
    path: Path, name: str, predictions: Mapping[str, Prediction], cautions: list[str]
) -> None:
    """Write JSON or, for a .zip path, the submission, which holds only the fields that the server reads."""
    if path.suffix.lower() != ".zip":
        records = {action: prediction.record() for action, prediction in predictions.items()}
        write_json(path, {"Set": name, "Cautions": cautions, "Actions": records})
        return
    answers = {action: prediction.answer() for action, prediction in predictions.items()}
    if not all(answers.values()):
        raise InputError(f"{path}: a submission needs a model that was trained on both tasks")
    with atomic(path) as temporary, ZipFile(temporary, "w") as archive:
        for member in SUBMITTED_NAMES:
            archive.writestr(ZipInfo(member), json.dumps({"Set": name, "Actions": answers}, indent=2))


def holds_predictions(path: Path) -> bool:
    """Whether a file has the form that `write_predictions` gives it, and so is no dataset or labels."""
    try:
        if path.suffix.lower() != ".zip":
            return "Cautions" in read_annotations(path)
        with ZipFile(path) as archive:
            return archive.namelist() in (SUBMITTED_NAMES, SUBMITTED_NAMES[:1])
    except (InputError, BadZipFile):
        return False


def read_truth(path: Path) -> dict[str, Label]:
    """The labels of the actions that the benchmark scores."""
    records = read_annotations(path)["Actions"]
    in_order = sorted(records, key=lambda key: (len(key), key))  # so that intervals ignore the file's order
    truth = {key: label for key in in_order if (label := read_label(path, key, records[key]))}
    if not truth:
        raise InputError(f"{path}: no action has a label that can be scored")
    return truth


def read_predictions(path: Path, actions: Collection[str]) -> dict[str, Prediction]:
    """The file's answers for those of `actions` that it has; any other id is ignored."""
    records = _read_answers(path)["Actions"]
    predictions = {key: _read_prediction(path, key, records[key]) for key in actions if key in records}
    if not predictions:
        raise InputError(
            f"{path}: none of its ids is among the scored actions, such as {next(iter(actions))!r}"
        )
    return predictions


def check_split(truth: Path, answers: Path) -> list[str]:
    """Refuse predictions of another split, whose ids are the same numbers; or say what suggests one."""
    labels, predicted = read_annotations(truth), _read_answers(answers)
    if len({_split(labels), _split(predicted)} - {None}) > 1:
        raise InputError(
            f"{answers}: predicts the Set {predicted['Set']!r}, but {truth} labels {labels['Set']!r}; "
            'give the labels of that split, or correct "Set"'
        )
    doubts = [f"{truth}: holds predictions, yet is read as the truth"] if "Cautions" in labels else []
    if extra := [key for key in predicted["Actions"] if key not in labels["Actions"]]:
        doubts.append(
            f"{len(extra)} predicted but not in the truth, such as {extra[0]}; "
            "unless its undecided actions were removed, these may be another split's predictions"
        )
    return doubts


def _split(content: dict[str, Any]) -> str | None:
    name = str(content.get("Set")).strip().lower().removesuffix("_720p")
    return next((split for split, names in SPLIT_NAMES.items() if name in names), None)


def unanswered(predictions: Mapping[str, Prediction]) -> list[str]:
    """The ids whose answer to a task was left blank."""
    return [key for key, each in predictions.items() if not all(map(each.ranking, each.probabilities))]


def misspelt(path: Path, predictions: Mapping[str, Prediction]) -> list[str]:
    """The ids whose answers were understood, but are not written as the evaluation server needs them."""
    records = _read_answers(path)["Actions"]
    return [
        key
        for key, prediction in predictions.items()
        if any(records[key].get(name) != text for name, text in prediction.answer().items())
    ]


def _read_answers(path: Path) -> dict[str, Any]:
    """The content of a predictions file, or of the one in a submission."""
    if path.suffix.lower() != ".zip":
        return read_annotations(path)
    try:
        with ZipFile(path) as archive, TemporaryDirectory() as folder:
            files = [file for file in archive.infolist() if re.fullmatch(r"[^/]+\.json", file.filename)]
            if len({file.CRC for file in files}) != 1 or files[0].file_size > MAX_TEXT_BYTES:
                raise InputError(f"{path}: a submission holds one predictions file, in no folder")
            try:
                return read_annotations(Path(archive.extract(files[0], folder)))
            except InputError as error:
                raise InputError(str(error).replace(folder, str(path))) from None
    except (BadZipFile, RuntimeError, zlib.error) as error:
        raise InputError(f"{path}: not a readable zip file") from error


def _read_prediction(path: Path, action: str, record: Any) -> Prediction:
    label = read_label(path, action, record)
    # The three fields decide, as they do on the server; probabilities count only where they agree.
    if (graded := _graded(record)) and (label is None or graded.answer() == label.record()):
        return graded
    if label:
        return Prediction.certain(label)
    if record and not set(record) & set(SPELLINGS):
        raise InputError(f"{path}: action {action} has none of the fields {', '.join(SPELLINGS)}")
    try:
        return Prediction.of_answers(answers_of(record))
    except InputError as error:
        raise InputError(f"{path}: action {action} {error}") from None


def _graded(record: dict[str, Any]) -> Prediction | None:
    """The probabilities, if the record has them in the form that `Prediction.record` writes."""
    try:
        tasks = record.get(BALANCED) or record[CHANCES]
        chances = {t: [float(named[c]) for c in CLASSES[t]] for t, named in tasks.items()}
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return Prediction(chances) if chances and all(sum(p) > 0 for p in chances.values()) else None
