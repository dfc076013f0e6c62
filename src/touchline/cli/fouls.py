"""`touchline fouls`: cut, train, predict and score."""

import argparse
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.analysis.clock import parse_time
from touchline.cli.options import distinct_settings
from touchline.core.errors import InputError, needs_torch, note
from touchline.core.gpu import DEVICE, DEVICES, choose_device

if TYPE_CHECKING:
    from touchline.datasets.mvfoul import CameraView
    from touchline.fouls.model.predictor import Predictor
    from touchline.fouls.scoring.predictions import Prediction

NAMED_AT_MOST = 10
DEVICE_HELP = (
    "gpu is NVIDIA's or Apple's, or else an error; auto (the default) takes an NVIDIA card or the CPU"
)


def add_parser(subparsers: Any) -> None:
    summary = "cut fouls out of a match, classify them and score the answers"
    commands = subparsers.add_parser("fouls", help=summary, description=summary).add_subparsers(
        required=True, metavar="COMMAND"
    )

    def command(name: str, run: Any, text: str) -> argparse.ArgumentParser:
        parser: argparse.ArgumentParser = commands.add_parser(name, help=text, description=text)
        parser.set_defaults(run=run)
        return parser

    add = command("cut", cut, "cut each foul from 3 s before to 2 s after, with its replays").add_argument
    add("game", type=Path, metavar="MATCH", help="a video, or a folder with Labels-v2.json and 1_224p.mkv")
    add("--times", type=Path, metavar="TABLE", help="for a video: a CSV file with a column named time")
    add(
        "--kick-off",
        action="append",
        metavar="TIME[=CLOCK]",
        help="if the table has the match's clock: the video's time at the kick-off, once for each half",
    )
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new or empty folder for the clips")
    add(
        "--resolution", choices=["224p", "720p", "LQ", "HQ"], help="which videos to cut, if there are several"
    )
    add("--no-replays", action="store_true", help="cut the live view alone")

    add = command("train", train, "train a classifier on labelled clips; run again to resume").add_argument
    add("data", type=Path, metavar="FOLDER", help="holds train/ and valid/, or is the training split itself")
    add("--valid", type=Path, metavar="FOLDER", help="the split on which the epoch is chosen")
    add("--out", type=Path, required=True, metavar="MODEL", help="the .safetensors file to write")
    add(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="such as fine_tune=true or epochs=10"
    )
    add("--device", choices=DEVICES, help=DEVICE_HELP)

    add = command("predict", predict, "give a foul's type and sanction from one to four views").add_argument
    add(
        "clips",
        type=Path,
        nargs="+",
        metavar="CLIP",
        help="the live view, then replays; or an action's folder; or a folder of actions",
    )
    add("--model", type=Path, required=True, metavar="PATH", help="a model from `touchline fouls train`")
    add("--time", "--at", action="append", help="the foul's time (default 3 s): once, or once per clip")
    add("--out", type=Path, metavar="FILE", help="for a folder: predictions (.json) or a submission (.zip)")
    add("--json", action="store_true", help="print JSON")
    add("--device", choices=DEVICES, help=DEVICE_HELP)

    add = command(
        "score", score, "score predictions as the MVFoul leaderboard does, from 0 to 100"
    ).add_argument
    add("truth", type=Path, metavar="TRUTH.json")
    add("predictions", type=Path, metavar="PREDICTIONS.json", help="or a submission's .zip")
    add("--json", action="store_true", help="print the official evaluator's five keys")
    add("--details", action="store_true", help="with --json, add confusion, recall and the wrong actions")


def cut(args: argparse.Namespace) -> None:
    from touchline.core.parallel import available_cores
    from touchline.fouls.clips.cutting import cut_games
    from touchline.fouls.clips.destination import visible
    from touchline.fouls.clips.listed_cutting import cut_listed
    from touchline.fouls.clips.match_clock import KickOff

    # Even an earlier cut is kept, as its annotations may have been labelled by hand.
    if visible(args.out):
        raise InputError(f"{args.out}: exists and is not empty; choose a new folder for --out")
    shared = {"out": args.out.resolve(), "threads": available_cores()}
    if args.times and args.resolution:
        raise InputError("--resolution chooses among a SoccerNet game's videos; leave it out with --times")
    if args.times:
        kick_offs = [KickOff.parse(text) for text in args.kick_off or []]
        annotations = cut_listed(video=args.game, times=args.times, kick_offs=kick_offs, **shared)
    elif args.game.is_file() or args.kick_off:
        raise InputError(f"{args.game}: give --times, a table of when the fouls are, with a video file")
    else:
        annotations = cut_games(
            games=args.game, resolution=args.resolution, replays=not args.no_replays, **shared
        )
    _report_skipped(annotations["Skipped"])
    clips = sum(len(action["Clips"]) for action in annotations["Actions"].values())
    print(f"{args.out}: {_counted(annotations['Number of actions'], 'foul')}, {_counted(clips, 'clip')}")


def train(args: argparse.Namespace) -> None:
    from touchline.core.parallel import available_cores
    from touchline.datasets.mvfoul import find_split
    from touchline.fouls.settings import Settings

    settings = Settings.parse(distinct_settings(map(_setting, args.set)))
    if not args.data.is_dir():
        raise InputError(f"{args.data}: no such folder")
    validation = args.valid or find_split(args.data, "valid")
    if validation is None:
        raise InputError(f"{args.data}: has no valid/ folder; give the validation split with --valid")
    if args.out.exists():
        raise InputError(f"{args.out}: exists; remove it or choose another --out")

    _require_torch(args.device)
    from touchline.fouls.training.fitting import fit

    card, skipped = fit(
        find_split(args.data, "train") or args.data, validation, settings, args.out, available_cores()
    )
    _report_skipped(skipped)
    _tell(card.cautions)
    best = card.history[card.epoch - 1]["validation"]
    print(f"{args.out}: kept epoch {card.epoch}, with balanced accuracy {best:.1f} on validation")


def predict(args: argparse.Namespace) -> None:
    from touchline.datasets.mvfoul import MAX_VIEWS, CameraView, read_views

    first, *others = args.clips
    views = [CameraView(clip, live=index == 0) for index, clip in enumerate(args.clips)]
    if first.is_dir() and not others and not (views := list(read_views(first))):
        _predict_folder(args)
        return
    if args.out:
        raise InputError("--out is for a folder of actions; for clips, use --json")
    if len(views) > MAX_VIEWS:
        raise InputError(f"give one to {MAX_VIEWS} views of one foul, not {len(views)} clips")
    if times := [parse_time(text) for text in args.time or []]:
        if len(times) not in (1, len(views)):
            raise InputError(f"give --time once or once per clip ({len(views)}), not {len(times)} times")
        views = [replace(view, foul_seconds=time) for view, time in zip(views, cycle(times))]
    for view in views:  # before the seconds that PyTorch takes to load
        if not view.path.is_file():
            raise InputError(f"{view.path}: no such file")

    predictor = _predictor(args.model, args.device)
    prediction = predictor(views)
    if args.json:
        print(json.dumps({**prediction.record(), "Cautions": predictor.card.cautions}, indent=2))
    else:
        print(*predictor.card.cautions, *_describe(prediction, views), sep="\n")


def _predict_folder(args: argparse.Namespace) -> None:
    from touchline.datasets.mvfoul import ANNOTATIONS, read_split
    from touchline.fouls.scoring.predictions import SUBMISSION, holds_predictions, write_predictions

    if args.out is None or args.time:
        raise InputError(f"{args.clips[0]}: a folder of actions needs --out, and has its fouls at 3 s")
    if args.out.suffix.lower() not in (".json", ".zip") or args.out.name == ANNOTATIONS:
        raise InputError(f"{args.out}: choose a .json or .zip name other than {ANNOTATIONS}")
    if args.out.exists() and args.out.stat().st_size and not holds_predictions(args.out):
        raise InputError(f"{args.out}: exists and holds no earlier predictions; choose another --out")
    split = read_split(args.clips[0])

    predictor = _predictor(args.model, args.device)
    predictions, skipped = predictor.predict_split(split)
    write_predictions(args.out, split.name, predictions, predictor.card.cautions)
    if args.out.suffix.lower() == ".zip" and args.out.name != SUBMISSION:
        note(f"{args.out}: the leaderboard takes it only under the name {SUBMISSION}")
    _report_skipped(skipped)
    print(
        *predictor.card.cautions,
        f"{len(predictions)} of {len(split.actions)} actions in {args.out}",
        sep="\n",
    )


def _predictor(model: Path, device: str | None) -> "Predictor":
    _require_torch(device)
    from touchline.core.parallel import available_cores
    from touchline.fouls.model.predictor import Predictor

    return Predictor(model, available_cores())


def _require_torch(device: str | None) -> None:
    if not all(map(find_spec, ("torch", "timm", "safetensors"))):
        raise needs_torch("the classifier")
    if device:
        os.environ[DEVICE] = device
    choose_device()  # refuses before a network is downloaded


def _describe(prediction: "Prediction", views: list["CameraView"]) -> Iterable[str]:
    from touchline.datasets.foul_labels import CLASSES

    for task in prediction.probabilities:
        chances, answer = prediction.chances(task), prediction.ranking(task)[0]
        order = sorted(range(len(chances)), key=lambda index: -chances[index])
        remark = " (if all were equally common, as the leaderboard has it)" * (order[0] != answer)
        yield f"{task.capitalize()}: {CLASSES[task][answer]}{remark}"
        yield from (f"  {chances[index]:6.1%}  {CLASSES[task][index]}" for index in order)
    yield "Weight of each view:"
    for view, weight in zip(views, prediction.view_weights, strict=True):
        kind = "live" if view.live else "replay"
        yield f"  {weight:6.1%}  {view.path} ({kind}, foul at {view.foul_seconds:g} s)"


def score(args: argparse.Namespace) -> None:
    from touchline.datasets.foul_labels import CLASSES
    from touchline.fouls.scoring.mistakes import Confusion
    from touchline.fouls.scoring.predictions import (
        check_split,
        misspelt,
        read_predictions,
        read_truth,
        unanswered,
    )
    from touchline.fouls.scoring.scores import Marks, constant_answer

    truth = read_truth(args.truth)
    doubts = check_split(args.truth, args.predictions)
    predictions = read_predictions(args.predictions, truth)
    _tell(doubts)
    marks = Marks.of(truth, predictions)
    if missing := [action for action in truth if action not in predictions]:
        _tell([f"{len(missing)} unpredicted, counted as wrong: {_some(missing)}"])
    if blank := unanswered(predictions):
        _tell([f"{len(blank)} with a blank answer, counted as wrong in that task: {_some(blank)}"])
    if normalised := misspelt(args.predictions, predictions):
        _tell([f"{len(normalised)} normalised, which the leaderboard would not do: {_some(normalised)}"])
    if absent := marks.absent_classes():
        _tell([f"not in the truth, so left out of balanced accuracy: {', '.join(absent)}"])
    confusions = [Confusion.of(task, truth, predictions) for task in CLASSES if task in marks.truth]
    if args.json:
        official = {name: value for name, value in marks.scores().items() if not name.startswith("top2")}
        details = {each.task: each.record() for each in confusions if args.details}
        print(json.dumps({**official, **details}, indent=2))
        return
    constant = constant_answer(truth).scores()
    print(f"{f'{len(truth)} actions':34} {'score':>6}  {'95% interval':>16}  constant answer")
    for name, (value, low, high) in marks.intervals().items():
        print(f"{name:34} {value:6.2f}  {low:6.2f} to {high:6.2f}  {constant[name]:15.2f}")
    for confusion in confusions:
        print("", *confusion.lines(), sep="\n")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {text!r}")
    with suppress(json.JSONDecodeError):
        return name, json.loads(value.lower())
    return name, value


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:NAMED_AT_MOST]) + ", ..." * (len(ids) > NAMED_AT_MOST)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _report_skipped(problems: list[str]) -> None:
    _tell(
        [f"skipped: {problem}" for problem in problems] + [f"{len(problems)} skipped in all"] * bool(problems)
    )


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        note(line)
