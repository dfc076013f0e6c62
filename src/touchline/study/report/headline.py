"""Writes DVC's metrics: `python -m touchline.study.report.headline RESULTS`.

`dvc exp show` gives every metric a column, and metrics.json has hundreds. So DVC gets a few numbers, and
one text with the figures that differ from the commit's.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from touchline.core.files import read_json, write_json

HEADLINES = {
    "kcf": "scale_adaptation.paper.kcf.ope.auc",
    "general": "general_tracking.field.general.ope.auc",
    "soccer": "soccer_tracking.single.soccer.ope.auc",
    "fouls": "foul_recognition.test.main.leaderboard_value",
}
# These differ in every run, so they come last.
TIMED = re.compile(r"^speed\.|fps|times_|time\b|slowdown|speedup")
LINES = 20


def headline(now: dict[str, float], committed: dict[str, float]) -> dict[str, Any]:
    figures: dict[str, Any] = {name: now[key] for name, key in HEADLINES.items() if key in now}
    if aucs := [value for key, value in now.items() if key.endswith(".auc")]:
        figures["mean_auc"] = round(fmean(aucs), 6)
    moved = [key for key in now if committed.get(key, now[key]) != now[key]]
    moved.sort(key=lambda key: bool(TIMED.search(key)))
    lines = [f"{key} {committed[key]:g} → {now[key]:g}" for key in moved[:LINES]]
    more = [f"and {len(moved) - LINES} more in metrics.json"] if moved[LINES:] else []
    return figures | ({"moved": "\n".join(lines + more)} if moved else {})


def flat(metrics: Any, path: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(metrics, dict):
        for key, value in metrics.items():
            yield from flat(value, f"{path}.{key}")
    elif isinstance(metrics, int | float):
        yield path[1:], metrics


def read_committed(path: Path) -> Any:
    """None if git does not hold the file."""
    if not shutil.which("git"):
        return None
    shown = subprocess.run(["git", "show", f"HEAD:./{path}"], capture_output=True, check=False)
    return json.loads(shown.stdout) if shown.returncode == 0 else None


def main(results: Path) -> None:
    metrics, written = results / "metrics.json", results / "headline.json"
    now, committed = read_json(metrics), read_committed(metrics)
    kept = read_committed(written) if now == committed else None  # so that a rerun leaves a clean tree clean
    write_json(written, kept or headline(dict(flat(now)), dict(flat(committed))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
