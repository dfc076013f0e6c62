"""Figures made of panels that each fit a phone. A page shows them side by side where it has room."""

import base64
import io
import math
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from touchline.study.report.markup import render
from touchline.study.report.style import PANEL

CSS_PIXELS = 96  # an inch


def panels(count: int, height: float, **subplots: Any) -> tuple[Figure, list[Any]]:
    """A figure with two panels in a row, and each panel's axes. A panel needs its own labels and legend."""
    rows, columns = math.ceil(count / 2), min(count, 2)
    figure = plt.figure(figsize=(PANEL * columns, height * rows), layout="constrained")
    grid = figure.add_gridspec(rows, columns, wspace=0, hspace=0)
    return figure, [figure.add_subfigure(grid[index]).subplots(**subplots) for index in range(count)]


def legend_below(axes: Any, columns: int = 2, **options: Any) -> None:
    """At the foot of the panel that holds these axes."""
    compact = {"fontsize": "small", "handlelength": 1.4, "columnspacing": 0.9, "frameon": False}
    entries = axes.get_legend_handles_labels()
    axes.figure.legend(*entries, loc="outside lower center", ncols=columns, **compact | options)


def saved(figure: Figure, path: Path, caption: str) -> str:
    """Save the figure as one PNG, and return HTML with a picture for each panel."""
    figure.savefig(path, metadata={"Software": None})
    plt.close(figure)
    parts: list[Any] = figure.subfigs or [figure]
    pictures = []
    with Image.open(path) as whole:
        for panel in parts:
            left, bottom, right, top = panel.bbox.transformed(figure.transFigure.inverted()).extents
            corners = np.array([left, 1 - top, right, 1 - bottom]) * (whole.size * 2)
            whole.crop(tuple(corners.round())).convert("RGB").save(buffer := io.BytesIO(), "png")
            width, height = figure.get_size_inches() * (right - left, top - bottom) * CSS_PIXELS
            pictures.append(
                {
                    "png": base64.b64encode(buffer.getvalue()).decode(),
                    "title": panel.axes[0].get_title() if panel.axes else "",
                    "width": round(width),
                    "height": round(height),
                }
            )
    return render("figure.html.j2", pictures=pictures, caption=caption, panel=round(PANEL * CSS_PIXELS))
