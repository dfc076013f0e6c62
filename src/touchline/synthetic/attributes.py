"""OTB's eleven attributes, measured on the main target of a scene."""

import numpy as np

from touchline.synthetic.scene import Scene

# OTB defines these three.
SCALE_RATIO, FAST_PIXELS, LOW_RESOLUTION_AREA = 2, 20, 400
# It describes the others in words, so the limits are ours.
LIGHT_RATIO, SHAPE_RATIO, HIDDEN_SHARE, TURN = 1.3, 1.5, 0.25, np.radians(45)


def attributes(scene: Scene) -> dict[str, bool]:
    """Which attributes hold."""
    box, others = scene.boxes[:, 0], scene.boxes[:, 1:]
    corner, size = box[:, :2], box[:, 2:]
    area, centre = size.prod(axis=1), corner + size / 2
    scale = size[:, 1] ** 2  # the area would also follow the length of a stride
    in_kit = np.array([actor.role == scene.actors[0].role for actor in scene.actors[1:]], bool)
    gaps = np.linalg.norm(others[..., :2] + others[..., 2:] / 2 - centre[:, None], axis=-1)

    parts = scene.actors[0].ends[:, :, 0]
    upright = parts[:, -1] - parts.mean(axis=1)
    travel = np.diff(parts[:, -1], axis=0)
    heading = np.unwrap(np.arctan2(travel[:, 1], travel[:, 0]))
    flags = {
        "IV": scene.exposure is not None and _ratio(scene.exposure) > LIGHT_RATIO,
        "SV": (np.abs(np.log(scale / scale[0])) > np.log(SCALE_RATIO)).any(),
        "OCC": hidden_share(scene).max() > HIDDEN_SHARE,
        "DEF": _ratio(size[:, 0] / size[:, 1]) > SHAPE_RATIO,
        "MB": False,  # frames are drawn at an instant
        "FM": (np.linalg.norm(np.diff(centre, axis=0), axis=1) > FAST_PIXELS).any(),
        "IPR": (upright[:, 2] < np.cos(TURN) * np.linalg.norm(upright, axis=1)).any(),
        "OPR": (np.abs(heading - heading[:1]) > TURN).any(),
        "OV": (corner < 0).any() or (corner + size > scene.camera.size).any(),
        "BC": (gaps[:, in_kit] < size[:, 1:]).any(),
        "LR": area.min() < LOW_RESOLUTION_AREA,
    }
    return {name: bool(flag) for name, flag in flags.items()}


def hidden_share(scene: Scene) -> np.ndarray:
    """For each frame, the largest share of the target's box that one nearer thing covers."""
    shares = np.zeros(len(scene))
    for frame, boxes in enumerate(scene.boxes):
        lows, highs = list(boxes[:, :2]), list(boxes[:, :2] + boxes[:, 2:])
        depths = [scene.camera.project(a.ends[frame], frame)[1].mean() for a in scene.actors]
        for wall in scene.banners:
            corners, depth = scene.camera.project(wall.corners(), frame)
            lows.append(corners.min(axis=0))
            highs.append(corners.max(axis=0))
            depths.append(depth.mean())
        overlap = np.maximum(np.minimum(highs, highs[0]) - np.maximum(lows, lows[0]), 0)
        nearer = np.array(depths) < depths[0]
        shares[frame] = overlap[nearer].prod(axis=1).max(initial=0) / boxes[0, 2:].prod()
    return shares


def _ratio(values: np.ndarray) -> float:
    return float(values.max() / values.min())
