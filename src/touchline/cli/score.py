"""`touchline score`: a folder of results, by the rules of the benchmark that the truth belongs to."""

import argparse
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError

DESCRIPTION = """\
Score a tracker's results by the benchmark's own rules, which the output names. LaSOT, GOT-10k,
TrackingNet, UAV123, UAVDT, NfS, TC-128, OTB, VOT and MOT folders are recognised. Where the labels
are withheld, the zip file for the benchmark's server is written instead.

RESULTS_FOLDER has one file a target, such as Jogging-1.txt, with one x,y,w,h row a frame in the
truth's own coordinates. What `touchline track`, pysot, pytracking, got10k and the toolkits of OTB
and VOT write works too, with repeated runs and restarts.

Against MOT labels, a file <sequence>.txt with rows of frame,id,x,y,w,h holds every target, and gets
HOTA, IDF1 and MOTA as TrackEval computes them. The results, and the truth, may then be one file."""
EXAMPLE = """\
example:
  touchline score results/demo/boxes/otb/kcf/ope --truth data/demo/otb"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "score",
        help="score a folder of tracking results",
        description=DESCRIPTION,
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "results", type=Path, metavar="RESULTS_FOLDER", help="a folder or zip of result files"
    )
    parser.add_argument(
        "--truth",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="a dataset, one sequence of it, or a folder of <target>.txt files",
    )
    parser.add_argument(
        "--layout", help="the truth's layout, such as nfs30 or vot-lt, or a .toml file of your own"
    )
    parser.add_argument(
        "--rules", help="others than the layout's: otb, visible, lasot, got10k, trackingnet, vot-lt"
    )
    parser.add_argument("--tracker", metavar="NAME", help="among .mat files of several, <target>_NAME.mat")
    parser.add_argument(
        "--eao-lengths",
        type=int,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="for runs with restarts; VOT2018: 100 356",
    )
    parser.add_argument(
        "--submission", type=Path, metavar="ZIP", help="default: <RESULTS_FOLDER>-submission.zip, here"
    )
    parser.add_argument("--partial", action="store_true", help="score only the targets that have a result")
    parser.add_argument("--json", action="store_true", help="print JSON, with each target's scores")
    parser.add_argument("--no-ball", action="store_true", help="for many targets: score the people alone")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    archive = arguments.results
    if archive.suffix.lower() != ".zip" or not archive.is_file():
        _score(arguments)
        return

    from tempfile import TemporaryDirectory

    from touchline.core.download import unpack

    with TemporaryDirectory() as temporary:
        unpack(archive, folder := Path(temporary, archive.stem), "copy or pack it again")
        arguments.results = _unwrapped(folder)
        try:
            _score(arguments)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(archive))) from None


def _unwrapped(folder: Path) -> Path:
    """An archive often holds a folder and nothing else. One with a single target's runs is not a wrapper."""
    inner = [path for path in folder.glob("[!.]*") if path.name != "__MACOSX"]
    if len(inner) == 1 and inner[0].is_dir() and not any(inner[0].glob(f"{inner[0].name}_[0-9]*.*")):
        return _unwrapped(inner[0])
    return folder


def _score(arguments: argparse.Namespace) -> None:
    from touchline.cli import score_many

    if arguments.layout in (None, "mot") and (
        pairs := score_many.pairs_of(arguments.results, arguments.truth)
    ):
        score_many.run(arguments, pairs)
        return

    from touchline.cli import score_single

    score_single.run(arguments)
