"""The part of `touchline score` that is for many targets at once."""

import argparse
import json
from pathlib import Path
from zipfile import is_zipfile

from touchline.benchmark.many import MEASURES
from touchline.core.box_tables import read_box_table
from touchline.core.errors import InputError, note
from touchline.core.tables import table_files
from touchline.datasets.mot import MARKER, SCORED, read_everyone

COMBINED = "combined"


def sequences_of(truth: Path) -> dict[str, Path]:
    """By name: the MOT sequence or those of a dataset, a file of many targets' labels, or a folder of those."""
    if (truth / MARKER).is_file():
        return {truth.resolve().name: truth}
    if truth.is_dir() and (folders := [each for each in truth.glob("[!.]*/") if (each / MARKER).is_file()]):
        return {folder.name: folder for folder in sorted(folders)}
    files = table_files(truth) if truth.is_dir() else [truth]
    if not files or not _has_many(files[0]):
        return {}
    return {path.resolve().parents[1].name if path.match(MARKER) else path.stem: path for path in files}


def _has_many(path: Path) -> bool:
    try:
        table = read_box_table(path, eight="refuse")
    except InputError:  # The readers of single targets know more formats, and report what is wrong.
        return False
    return table.frames is not None and table.ids is not None and len(set(table.ids.tolist())) > 1


def pairs_of(results: Path, truth: Path) -> dict[str, tuple[Path, Path | None]]:
    """Each sequence's labels and result file. Empty unless both are of many targets."""
    if not (sequences := sequences_of(truth)):
        return {}
    from touchline.benchmark.many.results import result_file

    if is_zipfile(results):
        raise InputError(
            f"{results}: is a workbook, or an archive not named .zip; give its tables as text files"
        )
    if results.is_file():
        named = [
            name for name in sequences if len(sequences) == 1 or name.casefold() == results.stem.casefold()
        ]
        if not named:
            raise InputError(
                f"{results}: is named after no sequence of {truth}; give that sequence as --truth"
            )
        return {named[0]: (sequences[named[0]], results)}
    pairs = {name: (labels, result_file(results, name)) for name, labels in sequences.items()}
    # The player protocol's files are <sequence>_<id>_<frame>.txt, with one target in each.
    runs = (path for name in sequences for path in results.glob("*_*_*") if path.name.startswith(f"{name}_"))
    return pairs if any(path for _, path in pairs.values()) or not any(runs) else {}


def run(arguments: argparse.Namespace, pairs: dict[str, tuple[Path, Path | None]]) -> None:
    from tqdm import tqdm

    from touchline.benchmark.many.counts import ERRORS, Counts
    from touchline.benchmark.many.results import count_file

    missing = [name for name, (_, path) in pairs.items() if not path]
    if missing and (not arguments.partial or len(missing) == len(pairs)):
        raise InputError(
            f"{arguments.results}: no result for {len(missing)} of {len(pairs)} sequences; expected "
            f"{missing[0]}.txt with rows of frame,id,x,y,w,h"
            + "; --partial scores the rest"
            * (len(missing) < len(pairs))
        )
    counts, ball, unscored = {}, 0, 0
    for name, (labels, path) in tqdm(pairs.items(), unit="sequence", disable=None, leave=False):
        if path:
            truth = read_everyone(labels)
            ball, unscored = ball + truth.is_ball.sum(), unscored + (truth.roles != SCORED).sum()
            counts[name] = count_file(path, truth.without_ball() if arguments.no_ball else truth)
    rules = _rules(ball, unscored, arguments.no_ball)
    each = {name: counted.scores() for name, counted in counts.items()}
    combined = Counts.stack(counts.values()).total().scores()
    if arguments.json:
        content = {**combined, "sequences": len(each), "rules": rules, "by_sequence": each}
        print(json.dumps(content, indent=2, ensure_ascii=False))
        return
    note(rules)
    width, headings = max(map(len, [*each, COMBINED])), MEASURES | ERRORS
    print(f"{'sequence':{width}}", *(f"{heading:>6}" for heading in headings.values()), sep="  ")
    for name, row in [*each.items(), *[(COMBINED, combined)] * (len(each) > 1)]:
        cells = (f"{row[key]:{max(len(headings[key]), 6)}{'.3f' * (key in MEASURES)}}" for key in headings)
        print(f"{name:{width}}", *cells, sep="  ")


def _rules(ball: int, unscored: int, no_ball: bool) -> str:
    parts = ["TrackEval's rules for MOTChallenge"]
    if unscored:
        parts.append(f"{unscored} true boxes that are flagged 0 or not of class 1 are not scored")
    if ball:
        fate = (
            "are left out" if no_ball else "count, as on SoccerNet's leaderboard (--no-ball leaves them out)"
        )
        parts.append(f"{ball} boxes of the ball {fate}")
    return "; ".join(parts)
