"""Names beside the dots of a scatter plot."""

import textwrap
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from touchline.study.report.naming import display_name

GAPS = np.array([5, 9, 14, 20, 28, 38, 50, 65])  # points from a dot's centre to its name
ANGLES = np.radians([0, 180, 90, 270, 30, 150, 210, 330, 60, 120, 240, 300])  # the best first
RADIUS = 4  # points that a dot covers
NAME_LINE = 32  # characters
LINE = {"arrowstyle": "-", "color": "0.35", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}


def label_points(axes: Axes, points: Mapping[str, tuple[float, float]]) -> None:
    """Put each name at the nearest free spot, with a line to its dot wherever that could be in doubt.

    Call it last: it fixes the figure's layout, since a later change would move the dots under the names.
    """
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    dots = axes.transData.transform(np.reshape(list(points.values()), (-1, 2))) * scale
    frame = axes.bbox.get_points() * scale
    directions = np.tile(np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1).round(6), (len(GAPS), 1))
    gaps = np.repeat(GAPS, len(ANGLES))
    taken = [(dot, np.full(2, RADIUS)) for dot in dots]  # centres and half sizes
    crowding = (np.linalg.norm(dots[:, None] - dots, axis=2) < GAPS[-1]).sum(axis=1)
    for index in np.argsort(-crowding, kind="stable"):
        key, dot = list(points)[index], dots[index]
        name = textwrap.fill(display_name(key), NAME_LINE)
        probe = axes.text(0, 0, name, size="small")
        half = np.array(probe.get_window_extent().size) * scale / 2 + (2, 1)
        probe.remove()
        centres = dot + directions * gaps[:, None] + np.sign(directions) * half
        covered = sum(
            np.clip(half + size - abs(centres - at), 0, 2 * half).prod(axis=1) for at, size in taken
        )
        paths = dot + directions[:, None] * np.linspace(RADIUS + 1, gaps, 12).T[..., None]
        crossed = sum((abs(paths - at) < size).all(axis=2).any(axis=1) for at, size in taken)
        outside = np.maximum(np.maximum(frame[0] - centres + half, centres + half - frame[1]), 0).sum(axis=1)
        away = np.linalg.norm(np.maximum(abs(centres[:, None] - dots) - half, 0), axis=2)
        other = np.delete(away, index, axis=1).min(axis=1, initial=np.inf)
        is_plain = (gaps == GAPS[0]) & (directions[:, 1] == 0) & (other > 2 * GAPS[0])
        doubt = (
            150 * crossed * ~is_plain + 20 * (other <= gaps) + np.where(gaps == GAPS[0], 16, 8) * ~is_plain
        )
        best = np.argmin(1000 * outside + 10 * covered + doubt + gaps)
        line = None if is_plain[best] else LINE | {"relpos": tuple(0.5 - np.sign(directions[best]) / 2)}
        options = {"textcoords": "offset points", "ha": "center", "va": "center", "size": "small"}
        text = axes.annotate(name, points[key], tuple(centres[best] - dot), arrowprops=line, **options)  # type: ignore[arg-type]
        text.set_bbox({"pad": 0, "alpha": 0})  # where the line starts
        taken.append((centres[best], half))
        taken += [(dot + directions[best] * step, np.ones(2)) for step in range(RADIUS, gaps[best], 3)]
