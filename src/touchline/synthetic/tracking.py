"""Rendered passages of play, written in the layouts of OTB, VOT and SoccerNet-Tracking."""

from pathlib import Path

import cv2
import numpy as np

from touchline.core.files import atomic
from touchline.synthetic.attributes import attributes
from touchline.synthetic.body import FPS
from touchline.synthetic.plays import play
from touchline.synthetic.scene import Scene

SINGLE_SIZE, MOT_SIZE = (480, 270), (960, 540)
JPEG_QUALITY = 88


def render_otb(*, folder: Path, names: list[str], frames: int, seed: int) -> None:
    """Replace `folder` with one OTB sequence per scenario, and a table of their attributes."""
    table: list[str] = []
    with atomic(folder) as temporary:
        temporary.mkdir()
        for name in names:
            scene = play(name, frames=frames, size=SINGLE_SIZE, seed=seed)
            _write_frames(scene, temporary / name / "img", digits=4)
            boxes = _whole_pixels(scene.boxes[:, 0], scene) + np.array([1, 1, 0, 0])
            np.savetxt(temporary / name / "groundtruth_rect.txt", boxes, "%d", ",")
            flags = attributes(scene)
            table = table or [",".join(["name", *flags])]
            table.append(",".join([name, *(str(int(flag)) for flag in flags.values())]))
        _write_lines(temporary / "attributes.csv", table)


def render_vot(*, folder: Path, names: list[str], frames: int, seed: int) -> None:
    """Replace `folder` with one VOT sequence per scenario, labelled by rotated rectangles."""
    with atomic(folder) as temporary:
        temporary.mkdir()
        for name in names:
            scene = play(name, frames=frames, size=SINGLE_SIZE, seed=seed)
            _write_frames(scene, temporary / name, digits=8)
            outlines = (scene.outline(frame, 0).astype(np.float32) for frame in range(frames))
            polygons = [cv2.boxPoints(cv2.minAreaRect(points)).ravel() for points in outlines]
            np.savetxt(temporary / name / "groundtruth.txt", polygons, "%.2f", ",")


def render_mot(*, folder: Path, names: list[str], frames: int, seed: int) -> None:
    """Replace `folder` with one clip per scenario, with everyone in view labelled."""
    with atomic(folder) as temporary:
        temporary.mkdir()
        for name in names:
            scene = play(name, frames=frames, size=MOT_SIZE, seed=seed)
            _write_frames(scene, temporary / name / "img1", digits=6)
            _write_mot_labels(scene, temporary / name)


def _write_mot_labels(scene: Scene, clip: Path) -> None:
    boxes = _whole_pixels(scene.boxes, scene).swapaxes(0, 1)
    rows = [
        [frame + 1, actor + 1, *boxes[actor, frame], 1, -1, -1, -1]
        for actor, frame in np.argwhere(boxes[..., 2:].all(axis=-1))
    ]
    (clip / "gt").mkdir()
    np.savetxt(clip / "gt" / "gt.txt", rows, "%d", ",")

    width, height = scene.camera.size
    header = ["[Sequence]", f"name={clip.name}"]
    video = [f"frameRate={FPS}", f"seqLength={len(scene)}", f"imWidth={width}", f"imHeight={height}"]
    _write_lines(clip / "seqinfo.ini", [*header, "imDir=img1", *video, "imExt=.jpg"])
    roles = [f"trackletID_{n}= {actor.role};{n}" for n, actor in enumerate(scene.actors, 1)]
    _write_lines(clip / "gameinfo.ini", [*header, f"num_tracklets={len(roles)}", *roles])


def _whole_pixels(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    """Boxes rounded and cut to the picture, as the real labels are."""
    low, high = (
        np.clip(np.rint(corner), 0, scene.camera.size).astype(int)
        for corner in (boxes[..., :2], boxes[..., :2] + boxes[..., 2:])
    )
    return np.concatenate([low, high - low], axis=-1)


def _write_frames(scene: Scene, folder: Path, digits: int) -> None:
    folder.mkdir(parents=True)
    for number, picture in enumerate(scene, 1):
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        (folder / f"{number:0{digits}}.jpg").write_bytes(data.tobytes())


def _write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
