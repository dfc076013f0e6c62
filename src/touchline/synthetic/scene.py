"""Actors in a stadium, seen by a camera: pictures and the exact boxes that go with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from touchline.synthetic.actors import Actor
from touchline.synthetic.camera import Camera
from touchline.synthetic.stadium import SUBPIXEL_BITS, Stadium, Wall, fixed_point

CAP = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 6))  # a capsule's round end
SHADE, SHADOW = 0.72, 0.68  # brightness of a limb's unlit side, and of grass in shadow
LIT_SIZE, LIT_SHIFT = 0.62, -0.2 - 0.2j  # a limb's lit side, in radii
SHADOW_RADIUS = 1.7  # in radii of the actor's thickest part
SMOOTHING = 0.5  # pixels that OpenCV's anti-aliasing adds around a shape


class _Capsules(NamedTuple):
    """The parts of all actors, in one list."""

    ends: np.ndarray
    radii: np.ndarray
    colours: np.ndarray
    layers: np.ndarray
    firsts: np.ndarray  # index of each actor's first part


@dataclass(frozen=True)
class Scene:
    """A shot. Iterating over it draws its frames (uint8 BGR) one at a time."""

    stadium: Stadium
    actors: Sequence[Actor]
    camera: Camera
    banners: Sequence[Wall] = ()
    exposure: np.ndarray | None = None  # [frames], a gain on the whole picture

    def __len__(self) -> int:
        return len(self.camera.focal)

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self.picture, range(len(self)))

    @cached_property
    def boxes(self) -> np.ndarray:
        """[frames, actors, 4]: x, y, w, h from 0 around each whole actor, hidden or not."""
        boxes = np.empty((len(self), len(self.actors), 4))
        for frame in range(len(self)):
            points = self._outlines(frame)
            low = np.minimum.reduceat(points.min(axis=1), self._capsules.firsts)
            high = np.maximum.reduceat(points.max(axis=1), self._capsules.firsts)
            boxes[frame] = np.hstack([low + 0.5, high - low])  # pixel centres to pixel edges
        return boxes

    def outline(self, frame: int, actor: int) -> np.ndarray:
        """Points [n, 2] on the edges of an actor's parts, in the coordinates of `boxes`."""
        parts = np.split(self._outlines(frame), self._capsules.firsts[1:])
        return parts[actor].reshape(-1, 2) + 0.5

    def picture(self, frame: int) -> np.ndarray:
        """Draw one frame."""
        image = self.stadium.picture(self.camera, frame)
        self._cast_shadows(image, frame)
        self._paint_actors(image, frame)
        if self.exposure is not None:
            image = cv2.convertScaleAbs(image, alpha=self.exposure[frame])
        return image

    @cached_property
    def _capsules(self) -> _Capsules:
        firsts = np.cumsum([0] + [len(actor.radii) for actor in self.actors[:-1]])
        return _Capsules(
            np.concatenate([actor.ends for actor in self.actors], axis=1),
            np.concatenate([actor.radii for actor in self.actors]),
            np.concatenate([actor.colours for actor in self.actors]),
            np.concatenate([a.layers + n for a, n in zip(self.actors, firsts, strict=True)]),
            firsts,
        )

    def _project(self, frame: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each part's two ends (complex pixels), radii (pixels) and depths."""
        pixels, depths = self.camera.project(self._capsules.ends[frame], frame)
        radii = self._capsules.radii * self.camera.focal[frame] / depths
        return pixels[..., 0] + 1j * pixels[..., 1], radii, depths

    def _outlines(self, frame: int) -> np.ndarray:
        ends, radii, _ = self._project(frame)
        return _capsule_outlines(ends, radii)

    def _paint_actors(self, image: np.ndarray, frame: int) -> None:
        """Paint from far to near, so that nearer things hide further ones."""
        ends, radii, depths = self._project(frame)
        radii = np.maximum(radii - SMOOTHING, 0)
        unlit = fixed_point(_capsule_outlines(ends, radii))
        lit = fixed_point(_capsule_outlines(ends + LIT_SHIFT * radii, LIT_SIZE * radii))
        colours, layers = self._capsules.colours, self._capsules.layers
        bright, dim = colours.tolist(), (SHADE * colours).tolist()

        layer_depths = np.bincount(layers, depths.mean(axis=1))[layers] / np.bincount(layers)[layers]
        walls = [self.camera.project(wall.corners(), frame)[1].mean() for wall in self.banners]
        for index in np.argsort(-np.append(layer_depths, walls), kind="stable").tolist():
            if index < len(layers):
                cv2.fillConvexPoly(image, unlit[index], dim[index], cv2.LINE_AA, SUBPIXEL_BITS)
                cv2.fillConvexPoly(image, lit[index], bright[index], cv2.LINE_AA, SUBPIXEL_BITS)
            else:
                self.banners[index - len(layers)].paint(image, self.camera, frame)

    @cached_property
    def _shadows(self) -> np.ndarray:
        """[frames, actors, points, 3]: a patch from under each actor's first part to its last."""
        ends = np.stack([actor.ends[:, [0, -1], 1] for actor in self.actors], axis=1)
        ground = ends[..., :2] + ends[..., 2:] * self.stadium.shadow
        radii = np.array([[SHADOW_RADIUS * actor.radii.max()] * 2 for actor in self.actors])
        flat = _capsule_outlines(ground[..., 0] + 1j * ground[..., 1], radii)
        return np.concatenate([flat, np.zeros_like(flat[..., :1])], axis=-1)

    def _cast_shadows(self, image: np.ndarray, frame: int) -> None:
        outlines = self.camera.project(self._shadows[frame], frame)[0]
        corners = np.maximum(outlines.min(axis=1) - 2, 0).astype(int)
        limits = np.maximum(outlines.max(axis=1) + 3, 0).astype(int)
        for outline, corner, limit in zip(outlines, corners, limits, strict=True):
            patch = image[corner[1] : limit[1], corner[0] : limit[0]]
            if patch.size:
                points = fixed_point(outline - corner)
                dark = cv2.fillConvexPoly(patch.copy(), points, 0, cv2.LINE_AA, SUBPIXEL_BITS)
                patch[:] = cv2.addWeighted(patch, SHADOW, dark, 1 - SHADOW, 0)


def _capsule_outlines(ends: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Polygons [..., points, 2] around capsules given by complex `ends` and `radii` [..., 2]."""
    along = np.exp(1j * np.angle(ends[..., 1] - ends[..., 0]))[..., None, None]
    points = ends[..., None] + (radii * [-1, 1])[..., None] * along * CAP
    return points.reshape(*ends.shape[:-1], -1, 1).view(float)
