"""`touchline track`: follow boxes through a video or a folder of frames."""

import argparse
import ast
import re
import sys
from pathlib import Path
from typing import Any

from touchline.analysis.clock import parse_time
from touchline.cli.options import distinct_settings
from touchline.core.errors import InputError
from touchline.trackers.registry import TRACKERS

DESCRIPTION = """\
Follow one or more boxes through a video or a folder of frames, or everyone in a match.

Boxes are X,Y,W,H in pixels from the top left corner of the picture as a video player shows it.
The table has the columns frame,id,x,y,w,h,confidence, then your own, such as a name; frames and ids
count from 1. To correct a track, give --boxes a row with its id and a later frame or time.
A track ends, with a message and no further rows, when its target leaves the picture or
is lost, or the broadcast cuts to another shot. Ctrl-C keeps the rows so far.

With --all or --detections, tracks begin and end by themselves, and the columns time and team
follow confidence. A row of --boxes then gives its id and columns to the person in its box."""

EXAMPLES = """\
examples:
  touchline track match.mp4 --all --out tracks.csv --video overlay.mp4
  touchline track clip.mp4 --box 412,230,28,64 --out boxes.csv
  touchline track half.mkv --tracker soccer --boxes players.csv \\
      --start 12:30 --end 12:55 --out boxes.csv --video overlay.mp4"""

CONSTANTS = {"true": True, "false": False, "none": None, "null": None}


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser(
        "track",
        help="follow boxes through a video or a folder of frames",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a video, or a folder of frames")

    add = parser.add_argument_group("what to follow").add_argument
    add("--all", action="store_true", help="everyone on the pitch, with their teams")
    add(
        "--detections",
        type=Path,
        metavar="FILE",
        help="the same from another detector's boxes, such as MOT's det.txt",
    )
    add("--box", action="append", default=[], metavar="X,Y,W,H", help="a target; repeat it for several")
    add(
        "--boxes",
        type=Path,
        metavar="FILE",
        help="a table of one target a row; or MOT text or earlier output, where ids join at their first row",
    )
    add("--start", metavar="TIME", help="when the boxes apply, as seconds, M:SS or H:MM:SS (default: 0)")
    add("--end", metavar="TIME", help="when to stop (default: the end)")

    add = parser.add_argument_group("how").add_argument
    add(
        "--tracker",
        metavar="NAME",
        help=f"one of {', '.join(TRACKERS)}, or a module:Class (default: general; for players: soccer)",
    )
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a tracker setting; repeatable")
    add("--ignore-cuts", action="store_true", help="do not look for changes of shot")

    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="the table to write")
    add("--format", choices=("csv", "mot"), default="csv", help="csv (default) or MOTChallenge text")
    add("--video", type=Path, metavar="FILE", help="also write an MP4 with boxes, ids and trails")
    add("--doubts", type=Path, metavar="FILE", help="also write a table of every doubtful moment")
    add("--cvat", type=Path, metavar="FILE", help="also write a zip that CVAT imports as MOT 1.1")
    add("--quiet", action="store_true", help="no progress bar or summary; ended tracks are still reported")


def run(arguments: argparse.Namespace) -> None:
    boxes = [parse_box(text) for text in arguments.box]
    settings = distinct_settings(map(parse_setting, arguments.set))
    start = parse_time(arguments.start) if arguments.start is not None else 0.0
    end = parse_time(arguments.end) if arguments.end is not None else None
    if arguments.all or arguments.detections:
        return _run_everyone(arguments, start, end)
    if not boxes and arguments.boxes is None:
        raise InputError("nothing to follow: give --box X,Y,W,H, --boxes FILE, --all or --detections FILE")

    from touchline.analysis.job import track

    track(
        arguments.source,
        arguments.out,
        boxes=boxes,
        boxes_file=arguments.boxes,
        start=start,
        end=end,
        tracker=importable("general" if arguments.tracker is None else arguments.tracker),
        settings=settings,
        end_at_cuts=not arguments.ignore_cuts,
        table_format=arguments.format,
        video=arguments.video,
        doubts=arguments.doubts,
        cvat=arguments.cvat,
        quiet=arguments.quiet,
    )


def _run_everyone(arguments: argparse.Namespace, start: float, end: float | None) -> None:
    mode = "--all" if arguments.all else "--detections"
    if arguments.all and arguments.detections:
        raise InputError(
            "--all finds the people itself and --detections reads them from a file; give one of the two"
        )
    if arguments.box:
        raise InputError(f"{mode} follows everyone, so it takes no --box; to name someone, give --boxes FILE")
    if arguments.tracker is not None or arguments.set:
        raise InputError(f"{mode} has its own way of following people, so it takes no --tracker or --set")

    from touchline.analysis.everyone import track_everyone
    from touchline.analysis.outputs import Outputs

    track_everyone(
        arguments.source,
        Outputs(
            arguments.out,
            arguments.format,
            arguments.video,
            arguments.doubts,
            arguments.cvat,
            arguments.quiet,
        ),
        detections=arguments.detections,
        corrections=arguments.boxes,
        start=start,
        end=end,
        end_at_cuts=not arguments.ignore_cuts,
    )


def importable(tracker: str) -> str:
    """Let a user's own tracker be found in the current folder, or where `folder/file.py:Class` says."""
    module, colon, attribute = tracker.rpartition(":")
    if module.endswith(".py"):
        if not (file := Path(module)).is_file():
            raise InputError(f"{file}: no such file")
        sys.path.insert(0, str(file.resolve().parent))
        return f"{file.stem}:{attribute}"
    if colon or tracker == "got10k":  # whose setting names the user's class
        sys.path.append(str(Path.cwd()))  # last, so that no file there hides a library
    return tracker


def parse_box(text: str) -> tuple[float, float, float, float]:
    """Four numbers as typed or pasted: `1,2,3,4`, `(1, 2, 3, 4)`, `1 2 3 4` or `1,5;2;3;4`."""
    numbers = text.replace(",", ".") if ";" in text else text
    try:
        x, y, w, h = map(float, re.split(r"\s*[,;]\s*|\s+", numbers.strip("()[] \t")))
    except ValueError:
        raise InputError(f"--box {text!r}: expected four numbers, X,Y,W,H") from None
    return x, y, w, h


def parse_setting(text: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is a number, true, false, none, a list or else text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals:
        raise InputError(f"--set {text!r}: expected KEY=VALUE")
    key = key.replace("-", "_")
    if value.lower() in CONSTANTS:
        return key, CONSTANTS[value.lower()]
    try:
        return key, ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError):
        return key, value
