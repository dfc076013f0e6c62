"""The verdict on one of this project's own goals."""

import math
from typing import Any

from touchline.core.statistics import Estimate, Rough
from touchline.study.report.claims import FEW_CLIPS, NOT_TESTABLE, Entry, band
from touchline.study.report.prose import fill

COLUMNS = ("goal", "target", "measured", "verdict")
BOUNDS = ("at_least", "at_most", "above", "below")


def goal_row(
    entry: Entry, measured: Estimate | None, is_real: bool, values: dict[str, Any]
) -> dict[str, str]:
    (low, high), unit = band(entry), " " + entry["unit"] if "unit" in entry else ""
    target = " and ".join(f"{key.replace('_', ' ')} {entry[key]:g}{unit}" for key in BOUNDS if key in entry)
    row = {"goal": fill(entry["goal"], values), "target": target, "measured": "", "verdict": "not measured"}
    if measured is None or math.isnan(measured.value):
        return row
    is_clear = low < measured.low and measured.high < high
    # `above` and `below` bound the whole interval; `at_least` and `at_most` only the estimate.
    is_met = is_clear if entry.keys() & {"above", "below"} else low <= measured.value <= high
    is_noisy = not is_clear and measured.low != measured.high
    verdict = "missed" if not is_met else "met, within the noise" if is_noisy else "met"
    if isinstance(measured, Rough):
        verdict = FEW_CLIPS if entry.keys() & {"above", "below"} else f"{verdict}, on few clips"
    if entry.get("needs_real") and not is_real:
        verdict = NOT_TESTABLE
    return row | {"measured": format(measured, entry.get("format", ".2f")) + unit, "verdict": verdict}
