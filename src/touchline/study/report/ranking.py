"""Which cells of a table hold the best figure."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from touchline.core.errors import unknown
from touchline.study.report.naming import is_tracker

Best = str | Mapping[str, str] | None  # a key of SIGNS, for the whole table or by heading

SIGNS = {"highest": 1, "lowest": -1, "none": 0}
CHANGE = "change in "
# Whole headings, less CHANGE and whatever follows a comma.
BETTER = {
    "highest": r"AUC|(normalised |tracking )?precision( at .*)?|mean IoU.*|(VOT|type|sanction) (accuracy|BA|top-2)"
    r"|EAO|AO|SR.*|F-score|(tracking )?recall|HOTA|DetA|AssA|LocA|IDF1|MOTA|MOTP|leaderboard|frames/s|× .*",
    "lowest": r"lost share|failures a run|(ID|identity) switches|IDSW|ms a box|MB",
}
RIVALS = ("tracker", "variant", "model", "system", "encoder")  # headings of a column that names them
FIGURE = re.compile(r"[-+]?\d[\d,]*(\.\d+)?(e[-+]\d+)?(?=%?$|%? [\[±(])")  # before its interval or spread


def best_cells(text: pd.DataFrame, labels: int, best: Best = None, measure: str = "") -> np.ndarray:
    """A mask. Figures are compared as printed, so those that look equal are marked alike.

    Rivals in rows compete within each column, among the rows whose other labels agree. Rivals in columns
    compete within each row. `measure` is what the cells hold where their heading does not say.
    """
    headings = list(text.columns)
    for heading in best if isinstance(best, Mapping) else ():
        if heading not in headings:
            raise unknown("column", heading, headings)
    signs = np.array([_sign(heading, best, measure) for heading in headings])
    signs[:labels] = 0
    merit = text.map(_figure).astype(float) * np.where(signs, signs, np.nan)
    rivals = [heading for heading in headings[:labels] if heading in RIVALS]
    across = [heading for heading in headings[labels:] if is_tracker(heading)]
    if not rivals and (across or headings[:1] == ["measure"]):
        merit.loc[:, ~merit.columns.isin(across or headings)] = np.nan
        return _winners(merit.T, [np.zeros(len(headings))]).T
    if not rivals and best is None:
        return np.zeros(text.shape, bool)
    others = [text[heading] for heading in headings[:labels] if rivals and heading not in rivals]
    # The baseline of a change has no row, and beats every loss.
    is_loss = (merit < 0).to_numpy() & np.array([heading.startswith(CHANGE) for heading in headings])
    return _winners(merit, others or [np.zeros(len(text))]) & ~is_loss


def _winners(merit: pd.DataFrame, groups: list) -> np.ndarray:
    grouped = merit.groupby(groups)
    return ((merit == grouped.transform("max")) & (grouped.transform("count") > 1)).to_numpy(bool)


def _sign(heading: str, best: Best, measure: str) -> int:
    word = best.get(heading) if isinstance(best, Mapping) else best
    if word is None:
        name = (measure or heading).removeprefix(CHANGE).partition(",")[0]
        word = next((word for word, known in BETTER.items() if re.fullmatch(known, name)), "none")
    if word not in SIGNS:
        raise unknown("value of `best`", word, SIGNS)
    return SIGNS[word]


def _figure(cell: str) -> float:
    found = FIGURE.match(cell)
    return float(found[0].replace(",", "")) if found else np.nan
