"""`touchline video`: several trackers and the truth in one video, from boxes that are already there."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.analysis.clock import parse_time
from touchline.core.errors import InputError, note

if TYPE_CHECKING:
    from touchline.analysis.versus import Layer
    from touchline.benchmark.layers import Sequence

DESCRIPTION = """\
Draw several trackers' stored boxes, and the truth, on a sequence. No tracker is run.

With --study, SEQUENCE and TRACKER are names in that study's finished reports. Otherwise SEQUENCE is a
labelled sequence's folder or any footage, and each TRACKER is a file or folder of results.
NAME=PATH gives results their name in the legend, and also adds them to a study's."""
EXAMPLES = """\
examples:
  touchline video Zoom kcf sa-kcf general --study demo --dataset otb --out zoom.mp4
  touchline video OTB/Bolt ours=results/ours theirs=Bolt.txt --out bolt.mp4"""


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser(
        "video",
        help="make a video of several trackers and the truth from stored boxes",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("sequence", metavar="SEQUENCE", help="a sequence's name or folder, or a video")
    add("trackers", nargs="+", metavar="TRACKER", help="a tracker's name, or [NAME=]PATH of its results")
    add("--out", type=Path, required=True, metavar="FILE", help="the MP4 to write")
    add("--study", metavar="NAME", help="take names from results/NAME, in the project's root")
    add("--dataset", metavar="NAME", help="the study's dataset, if several have this sequence")
    add(
        "--protocol", metavar="NAME", help="whose stored runs to show (default: ope, or else the first found)"
    )
    add("--target", metavar="NAME", help="show one of the sequence's targets")
    add("--start", metavar="TIME", help="seconds, M:SS or H:MM:SS (default: the first box)")
    add("--end", metavar="TIME", help="when to stop (default: the last box)")


def run(arguments: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from touchline.analysis.filming import check_output, check_video_name, overlay_video
    from touchline.analysis.job import frame_range
    from touchline.analysis.versus import Versus

    out, source = arguments.out, Path(arguments.sequence)
    check_video_name(out)
    start, end = (None if text is None else parse_time(text) for text in (arguments.start, arguments.end))
    sequence, trackers = _layers(arguments)
    frames, truth = sequence.clip.open(), sequence.truth()
    check_output(out, [source, *filter(None, [getattr(frames, "path", None)])])
    # A result of many targets may go on after the dataset's last frame.
    spanning = [truth] if truth and sequence.everyone else filter(None, [truth, *trackers])
    numbers = np.concatenate([layer.rows[:, 0] for layer in spanning])
    if len(numbers) and numbers.max() > frames.count:
        raise InputError(
            f"{source}: has {frames.count} frames, but there is a box in frame {numbers.max():g}"
        )
    first, stop = frame_range(frames, start or 0, end, source)
    shown = range(
        first if start is not None or not len(numbers) else int(numbers.min()) - 1,
        stop or int(numbers.max(initial=0)),
    )
    if not shown:
        raise InputError(f"{source}: has no box to show" + " at those times" * bool(len(numbers)))
    versus = Versus(frames.size, trackers, truth)
    with overlay_video(out, frames.fps, versus.size, note) as write:
        pictures = zip(shown, frames.read(shown.start, shown.stop), strict=True)
        for index, frame in tqdm(pictures, total=len(shown), unit=" frames", leave=False, disable=None):
            write(versus.draw(frame, index + 1))
    note(f"wrote {out}: frames {shown.start + 1} to {shown.stop}")


def _layers(arguments: argparse.Namespace) -> tuple["Sequence", list["Layer"]]:
    from touchline.benchmark.layers import Sequence

    stored = None
    if arguments.study:
        from touchline.study.stored import Stored

        stored = Stored(arguments.study, arguments.sequence, arguments.dataset)
    elif arguments.dataset or arguments.protocol:
        raise InputError("--dataset and --protocol choose among a study's results, so they need --study")
    sequence = (
        Sequence.of(stored.dataset, arguments.sequence) if stored else Sequence.at(Path(arguments.sequence))
    )
    if arguments.target:
        sequence = sequence.only(arguments.target)
    layers = []
    for text in arguments.trackers:
        if stored and not any(mark in text for mark in "=/\\") and not Path(text).is_file():
            layers.append(stored.layer(sequence, text, arguments.protocol))
        else:
            name, _, path = (
                text.partition("=") if "=" in text and not Path(text).exists() else (text, "", text)
            )
            layers.append(sequence.of_path(name, Path(path).expanduser()))
    return sequence, layers
