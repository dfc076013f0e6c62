"""The part of `touchline score` that is for one target a run."""

import argparse
import json
import math
from collections.abc import Sequence
from pathlib import Path

from touchline.benchmark.measures import Row, scored, total
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runs import Run
from touchline.core.errors import InputError, note
from touchline.datasets.clip import Target
from touchline.datasets.rules import RESET_RULES
from touchline.datasets.truth import read_truth


def run(arguments: argparse.Namespace) -> None:
    if (lengths := arguments.eao_lengths) and not 0 < lengths[0] <= lengths[1]:
        raise InputError(f"--eao-lengths must be positive and in order, not {lengths[0]} {lengths[1]}")
    results = ResultFolder(arguments.results, arguments.tracker)
    rules = arguments.rules or ("vot-lt" if results.is_long_term else None)
    truth = read_truth(arguments.truth, arguments.layout, rules, results.candidates)
    targets = _answered(results, truth, arguments.partial)
    if all(results.anchored(target.name) for target in targets):
        _report_anchored(arguments, targets, results)
        return
    runs = [results.read(target) for target in targets]
    if arguments.submission or all(target.withheld for target in targets):
        _submit(arguments, targets, runs)
    else:
        _report(arguments, targets, runs)


def _answered(results: ResultFolder, truth: list[Target], partial: bool) -> list[Target]:
    missing = [target for target in truth if not results.candidates(target.name)]
    if missing and (not partial or len(missing) == len(truth)):
        names = ", ".join(target.name for target in missing[:5]) + (", ..." if len(missing) > 5 else "")
        advice = results.advice(missing[0]) + "; --partial scores the rest" * (len(missing) < len(truth))
        raise InputError(
            f"{results.folder}: no result for {len(missing)} of {len(truth)} targets ({names}); {advice}"
        )
    return [target for target in truth if target not in missing]


def _submit(arguments: argparse.Namespace, targets: list[Target], runs: list[list[Run]]) -> None:
    from touchline.benchmark.submission import write_submission

    path = arguments.submission or Path(f"{arguments.results.resolve().name}-submission.zip")
    rules = targets[0].rules
    if path.exists():
        raise InputError(f"{path}: is there already; remove it, or name another file with --submission")
    write_submission(path, targets, runs)
    if unknown := sum(len(target) == 1 for target in targets):
        note(
            f"{arguments.truth}: lacks the frames of {unknown} targets, so their results' lengths are unchecked"
        )
    if arguments.json:
        print(
            json.dumps(
                {"submission": str(path), "targets": len(targets), "rules": rules.name}, ensure_ascii=False
            )
        )
    else:
        print(f"Wrote {path} with {len(targets)} targets, for {rules.title} server, which holds the labels.")


def _report(arguments: argparse.Namespace, targets: list[Target], runs: list[list[Run]]) -> None:
    rows, measures = scored(targets, runs, arguments.eao_lengths)
    rules, every_run = targets[0].rules, [run for own in runs for run in own]
    name, sentence = ("reset", RESET_RULES) if "eao" in measures else (rules.name, str(rules))
    _note_rules(arguments, targets, measures)
    figures, counts = total(rows, measures), {"targets": len(targets)}
    if len(every_run) > len(targets):
        counts["runs"] = len(every_run)
    if all(run.seconds for run in every_run):
        frames = sum(len(run.boxes) - 1 for run in every_run)
        figures["stored_fps"] = frames / sum(run.seconds for run in every_run)
    each = {
        target.name: {key: row[key] for key in measures if key in row}
        for target, row in zip(targets, rows, strict=True)
    }
    _print(arguments, figures, counts, (name, sentence), each)


def _report_anchored(arguments: argparse.Namespace, targets: list[Target], results: ResultFolder) -> None:
    from touchline.benchmark import anchors  # imports OpenCV

    lengths = arguments.eao_lengths
    runs = [anchors.anchored_runs(each, results.anchored(each.name)) for each in targets]
    if unknown := sum(not target.size for target in targets):
        note(
            f"{arguments.truth}: no `sequence` file gives the size of {unknown} pictures, so pixels outside count"
        )
    each = {
        target.name: anchors.measures([target], [own], lengths)
        for target, own in zip(targets, runs, strict=True)
    }
    counts = {"targets": len(targets), "runs": sum(map(len, runs))}
    _print(arguments, anchors.measures(targets, runs, lengths), counts, ("anchors", anchors.RULES), each)


def _print(
    arguments: argparse.Namespace,
    figures: Row,
    counts: Row,
    rules: tuple[str, str],
    by_target: dict[str, Row],
) -> None:
    if arguments.json:
        report = _finite(figures) | counts | {"rules": rules[0], "rules_summary": rules[1]}
        report["by_target"] = {name: _finite(row) for name, row in by_target.items()}
        print(json.dumps(report, indent=2, ensure_ascii=False))
        return
    lines = counts | {key: f"{value:.3f}" for key, value in figures.items()} | {"rules": rules[1]}
    width = max(10, *map(len, lines))
    print(*(f"{key:<{width}} {value}" for key, value in lines.items()), sep="\n")


def _finite(figures: Row) -> Row:
    return {key: value if math.isfinite(value) else None for key, value in figures.items()}


def _note_rules(arguments: argparse.Namespace, targets: list[Target], measures: Sequence[str]) -> None:
    rules = targets[0].rules
    if "eao" in measures:
        if not arguments.eao_lengths:
            note("EAO is over the middle half of the targets' lengths; --eao-lengths gives a challenge's own")
    elif count := sum(len(target) - target.valid.sum() for target in targets):
        if rules.by_confidence:
            outcome = "without overlap"
        elif rules.absent == "miss":
            outcome = "misses where they are flagged as absent"
        else:
            outcome = "not scored" if rules.no_box == "skip" else "misses for AUC and hits for precision"
        note(f"rows of truth without a valid box: {count}; by {rules.title} rules, {outcome}")
