"""`touchline score`: precision and AUC of a folder of one-pass results."""

import argparse
import json
from pathlib import Path
from typing import Any

DESCRIPTION = """\
Score one-pass results by the rules of OTB's original toolkit. Targets weigh equally.

RESULTS_FOLDER has one file a target, such as Jogging-1.txt, with one x,y,w,h row a frame in the
truth's own coordinates. A CSV file written by `touchline track` works too."""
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
    parser.add_argument("results", type=Path, metavar="RESULTS_FOLDER", help="a folder of result files")
    parser.add_argument(
        "--truth",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="an OTB, VOT or MOT dataset, one sequence of it, or a folder of <target>.txt files",
    )
    parser.add_argument("--partial", action="store_true", help="score only the targets that have a result")
    parser.add_argument("--json", action="store_true", help="print JSON, with each target's scores")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from touchline.benchmark.curves import frame_errors
    from touchline.benchmark.resultfiles import ResultFolder
    from touchline.core.errors import InputError
    from touchline.datasets.truth import read_truth

    results, truth = ResultFolder(arguments.results), read_truth(arguments.truth)
    missing = [target.name for target in truth if not results.candidates(target)]
    if missing and (not arguments.partial or len(missing) == len(truth)):
        names = ", ".join(missing[:5]) + (", ..." if len(missing) > 5 else "")
        advice = "; --partial scores the rest" if len(missing) < len(truth) else ""
        raise InputError(
            f"{arguments.results}: no result for {len(missing)} of {len(truth)} targets ({names}){advice}"
        )
    present = tqdm(
        [target for target in truth if results.candidates(target)], unit="target", disable=None, leave=False
    )
    each = {target.name: frame_errors(target, [results.read(target)]).measures() for target in present}
    means = {key: sum(row[key] for row in each.values()) / len(each) for key in next(iter(each.values()))}
    if arguments.json:
        print(json.dumps({**means, "targets": len(each), "by_target": each}, indent=2, ensure_ascii=False))
    else:
        print(
            f"{'targets':<10} {len(each)}",
            *(f"{key:<10} {value:.3f}" for key, value in means.items()),
            sep="\n",
        )
