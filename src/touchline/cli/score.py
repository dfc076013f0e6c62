"""`touchline score`: precision and AUC of a folder of one-pass results."""

import argparse
import json
from pathlib import Path
from typing import Any

DESCRIPTION = """\
Score one-pass results by the rules of OTB's original toolkit. Targets weigh equally.

RESULTS_FOLDER has one file a target, such as Jogging-1.txt, with one x,y,w,h row a frame in the
truth's own coordinates. What `touchline track` writes works too.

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
    parser.add_argument("--no-ball", action="store_true", help="for many targets: score the people alone")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from touchline.cli import score_many

    if pairs := score_many.pairs_of(arguments.results, arguments.truth):
        score_many.run(arguments, pairs)
        return

    from tqdm import tqdm

    from touchline.benchmark.curves import frame_errors
    from touchline.benchmark.resultfiles import ResultFolder
    from touchline.core.errors import InputError, note
    from touchline.datasets.truth import read_truth

    results, truth = ResultFolder(arguments.results), read_truth(arguments.truth)
    missing = [target for target in truth if not results.candidates(target)]
    if missing and (not arguments.partial or len(missing) == len(truth)):
        names = ", ".join(target.name for target in missing[:5]) + (", ..." if len(missing) > 5 else "")
        advice = results.advice(missing[0]) + "; --partial scores the rest" * (len(missing) < len(truth))
        raise InputError(
            f"{arguments.results}: no result for {len(missing)} of {len(truth)} targets ({names}); {advice}"
        )
    present = [target for target in truth if results.candidates(target)]
    each = {
        target.name: frame_errors(target, [results.read(target)]).measures()
        for target in tqdm(present, unit="target", disable=None, leave=False)
    }
    if count := sum((target.scored & ~target.valid).sum() for target in present):
        note(
            f"rows of truth without a valid box: {count}; by OTB's rules, misses for AUC and hits for precision"
        )
    if count := sum((~target.scored).sum() for target in present):
        note(f"rows of truth without a box: {count}; by VOT's rules, not scored")
    means = {key: sum(row[key] for row in each.values()) / len(each) for key in next(iter(each.values()))}
    if arguments.json:
        print(json.dumps({**means, "targets": len(each), "by_target": each}, indent=2, ensure_ascii=False))
    else:
        print(
            f"{'targets':<10} {len(each)}",
            *(f"{key:<10} {value:.3f}" for key, value in means.items()),
            sep="\n",
        )
