"""Figures made of panels that each fit a phone. A page shows them side by side where it has room."""

import base64
import io
import math
import textwrap
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from PIL import Image

from touchline.study.report.markup import render
from touchline.study.report.naming import display_name
from touchline.study.report.style import PANEL
from touchline.study.report.ticks import separate_ticks

CSS_PIXELS = 96  # an inch
LEGEND_LINE = 48  # characters
# Without dates and versions, so that the same figure gives the same bytes.
VECTORS: dict[str, dict[str, None]] = {
    ".pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
    ".svg": dict.fromkeys(("Creator", "Date")),
}
DENSE = 1000  # shapes; a layer of more is stored as pixels
OWN_PIXELS = 1000  # An image up to this wide is stored as it is: quicker and sharper than resampled.
PRINT_DPI = 200


def panels(count: int, height: float, **subplots: Any) -> tuple[Figure, list[Any]]:
    """A figure with two panels in a row, and each panel's axes. A panel needs its own labels and legend."""
    rows, columns = math.ceil(count / 2), min(count, 2)
    figure = plt.figure(figsize=(PANEL * columns, height * rows), layout="constrained")
    grid = figure.add_gridspec(rows, columns, wspace=0, hspace=0)
    return figure, [figure.add_subfigure(grid[index]).subplots(**subplots) for index in range(count)]


def legend_below(axes: Any, columns: int = 2, **options: Any) -> None:
    """At the foot of the panel that holds these axes, in as many of `columns` as fit, with display names."""
    compact = {"fontsize": "small", "handlelength": 2.8, "columnspacing": 0.9, "frameon": False}
    handles, labels = axes.get_legend_handles_labels()
    names = [textwrap.fill(display_name(label), LEGEND_LINE) for label in labels]
    for fewer in range(columns, 0, -1):
        legend = axes.figure.legend(
            handles, names, loc="outside lower center", ncols=fewer, **compact | options
        )
        if fewer == 1 or legend.get_window_extent().width < 0.98 * axes.figure.bbox.width:
            break
        legend.remove()


def save(figure: Figure, path: Path) -> None:
    """As the PNG at `path`, and beside it in each of VECTORS."""
    figure.savefig(path, metadata={"Software": None})
    if separate_ticks(figure):  # Only a drawn figure shows it, and few need it.
        figure.savefig(path, metadata={"Software": None})
    for layer in figure.findobj(Collection):
        if max(len(layer.get_paths()), len(np.asarray(layer.get_offsets()))) > DENSE:
            layer.set_rasterized(True)
    for image in figure.findobj(AxesImage):
        if image.get_size()[1] <= OWN_PIXELS:
            image.set_interpolation("none")
    # With any layout engine, even "none", matplotlib draws each format twice.
    with plt.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
        for suffix, metadata in VECTORS.items():
            figure.savefig(path.with_suffix(suffix), metadata=metadata, dpi=PRINT_DPI)
    plt.close(figure)


def to_html(figure: Figure, path: Path, caption: str, links: str) -> str:
    """A picture for each panel, cut from the saved PNG."""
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
    panel = round(PANEL * CSS_PIXELS)
    return render("figure.html.j2", pictures=pictures, caption=caption, links=links, panel=panel)
