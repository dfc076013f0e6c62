"""Training pictures: mosaics of tiles, most of them around a person, the others on what looks busy.

A whole still is nearly all grass, so tiles teach several times as much for each pixel.
"""

import math

import cv2
import numpy as np

from touchline.core.boxes import areas, intersect
from touchline.footage.images import read_image
from touchline.players.grid import LARGEST, resized
from touchline.players.training import looks
from touchline.players.training.cutouts import cut_out, paste, posed
from touchline.players.training.stills import Still

SIDE = 192  # px
# For each number of tiles along a side: its share of the mosaics, and the heights of its people in px.
LAYOUTS = {3: (0.42, 14, 46), 2: (0.42, 30, 84), 1: (0.16, 64, LARGEST)}
ON_A_PERSON = 0.7  # of the tiles
ON_A_LIMB = 0.06  # of somebody in a close-up, which must not be taken for a person
LEAST_ZOOM, MOST_ZOOM = 0.13, 1.6  # tile px for a px of a still
LEAST_SIZE = 7  # px; a smaller person counts neither way
LEAST_SEEN = 0.3  # of a person's box; likewise
BUSY_CELL = 16  # px


class Scene:
    """A decoded still, at its full size and at halves of that."""

    def __init__(self, still: Still) -> None:
        picture = read_image(still.path)
        self.boxes = still.boxes(*picture.shape[1::-1])
        self.cutouts = cut_out(picture, self.boxes, still.outlines)
        self.levels = [picture]
        for _ in range(3):
            self.levels.append(resized(self.levels[-1], 0.5))
        self.size = np.array(picture.shape[1::-1])
        edges = np.abs(cv2.Laplacian(cv2.cvtColor(self.levels[2], cv2.COLOR_BGR2GRAY), cv2.CV_32F))
        busy = resized(edges, 4 / BUSY_CELL).clip(0.5, 25)
        self._columns, self._busy = busy.shape[1], np.cumsum(busy, dtype=float) / busy.sum(dtype=float)

    def busy_place(self, rng: np.random.Generator) -> np.ndarray:
        """Stands, boards, goals and graphics are picked more often than grass."""
        row, column = divmod(int(self._busy.searchsorted(rng.random())), self._columns)
        return (rng.random(2) + np.array([column, row])) * BUSY_CELL

    def view(
        self, centre: np.ndarray, zoom: float, side: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """A tile that is a little stretched and tilted, and half the time mirrored, and the boxes in it."""
        stretch, tilt = np.exp(rng.normal(0, 0.08)), rng.normal(0, 0.03)
        scales = np.array([zoom * stretch, zoom])
        reach = np.minimum(side / 2 / scales, self.size / 2)
        centre = np.minimum(np.maximum(centre, reach), self.size - reach)
        linear = np.array([(1, -tilt), (tilt, 1)]) * scales * (-1 if rng.random() < 0.5 else 1, 1)
        shift = side / 2 - linear @ centre
        level = self.levels[min(max(math.floor(0.3 - math.log2(zoom)), 0), len(self.levels) - 1)]
        of_level = linear * self.size / level.shape[1::-1]
        # OpenCV counts from pixel centres.
        placement = np.column_stack([of_level, shift + of_level.sum(axis=1) / 2 - 0.5])
        sides = self.boxes[:, 2:] * scales
        corners = (self.boxes[:, :2] + self.boxes[:, 2:] / 2) @ linear.T + shift - sides / 2
        is_in = ((corners < side) & (corners + sides > 0)).all(axis=1)
        return cv2.warpAffine(level, placement, (side, side)), np.hstack([corners, sides])[is_in]


class Mosaics:
    def __init__(self, sets: list[list[Still]], shares: list[float]) -> None:
        """`shares` says how often each set is drawn from, where it has people of the size wanted."""
        scenes = [[Scene(still) for still in stills] for stills in sets]
        self.scenes = [scene for each in scenes for scene in each]
        self._scene_odds = np.cumsum(
            [s / len(each) for each, s in zip(scenes, shares, strict=True) for _ in each]
        )
        people = [
            (scene, box, share / sum(len(scene.boxes) for scene in each))
            for each, share in zip(scenes, shares, strict=True)
            for scene in each
            for box in scene.boxes
        ]
        people.sort(key=lambda person: -person[1][2:].max())
        self._people = [(scene, box) for scene, box, _ in people]
        self._sizes = np.array([-box[2:].max() for _, box in self._people])
        self._odds = np.cumsum([0, *(odds * _rarity(box, scene.boxes) for scene, box, odds in people)])
        self.cutouts = sorted(
            (each for scene in self.scenes for each in scene.cutouts), key=len, reverse=True
        )
        self._heights = np.array([-len(each) for each in self.cutouts])

    def draw(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A picture, and its people as `loss.targets` takes them."""
        count = int(rng.choice(list(LAYOUTS), p=[share for share, *_ in LAYOUTS.values()]))
        side, (_, least, most) = SIDE // count, LAYOUTS[count]
        picture, people = np.empty((SIDE, SIDE, 3), np.uint8), []
        for y, x in np.ndindex(count, count):
            tile, boxes = self._tile(side, least * (most / least) ** rng.random(), rng)
            picture[y * side : (y + 1) * side, x * side : (x + 1) * side] = looks.recoloured(tile, rng)
            people.append(_labelled(boxes, side) + np.array([x * side, y * side, 0, 0, 0]))
        if rng.random() < 0.12:
            picture = looks.shaded(picture, rng)
        return looks.degraded(picture, rng), np.concatenate(people)

    def _tile(self, side: int, height: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        kind = rng.random()
        if is_on_person := kind < ON_A_PERSON:
            scene, box, zoom = self._person(height, rng)
            centre = box[:2] + box[2:] / 2 + rng.uniform(-0.33, 0.33, 2) * side / zoom
        elif kind < ON_A_PERSON + ON_A_LIMB:
            scene, box, zoom = self._person(rng.uniform(1.6, 3) * LARGEST, rng)
            centre = box[:2] + box[2:] * rng.random(2)
        else:
            scene = self.scenes[self._scene_odds.searchsorted(rng.random() * self._scene_odds[-1])]
            centre, zoom = scene.busy_place(rng), 0.5 * math.exp(rng.normal(0, 0.55))
        tile, boxes = scene.view(centre, zoom, side, rng)
        if rng.random() < 0.12:
            looks.draw_clutter(tile, rng)
        if self.cutouts and rng.random() < (0.4 if is_on_person else 0.08):
            boxes = self._crowd(tile, boxes, height, rng)
        return tile, boxes

    def _person(self, height: float, rng: np.random.Generator) -> tuple[Scene, np.ndarray, float]:
        """One who can be shown at that height, and the zoom that does it."""
        ends = self._sizes.searchsorted([-height / LEAST_ZOOM, -height / MOST_ZOOM])
        scene, box = self._people[self._odds[1:].searchsorted(rng.uniform(*self._odds[ends]))]
        return scene, box, height / box[2:].max()

    def _crowd(
        self, tile: np.ndarray, boxes: np.ndarray, height: float, rng: np.random.Generator
    ) -> np.ndarray:
        """Paste people, most of them partly in front of another."""
        large_enough = max(int(self._heights.searchsorted(-height / 1.3)), 1)
        for _ in range(rng.integers(1, 4)):
            person = posed(self.cutouts[rng.integers(large_enough)], height * rng.uniform(0.85, 1.15), rng)
            h, w = person.shape[:2]
            if len(boxes) and rng.random() < 0.65:
                x, y, other_w, other_h = boxes[rng.integers(len(boxes))]
                feet = x + other_w / 2 + rng.normal(0, 0.3) * height, y + other_h + rng.uniform(0, 0.5) * h
            else:
                feet = rng.uniform(0, len(tile)), rng.uniform(0.7 * h, max(len(tile), h) + 0.2 * h)
            box = np.array([round(feet[0] - w / 2), round(feet[1] - h), w, h])
            covered = areas(intersect(box, boxes)) / areas(boxes)
            is_nearer = boxes[:, 1] + boxes[:, 3] > feet[1] + 0.1 * h
            if (covered < np.where(is_nearer, 0.15, 0.7)).all():
                paste(tile, person, box[0], box[1])
                boxes = np.vstack([boxes, box])
        return boxes


def mirrored(mosaic: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    picture, people = mosaic
    return cv2.flip(picture, 1), np.column_stack([SIDE - people[:, 0] - people[:, 2], people[:, 1:]])


def _rarity(box: np.ndarray, boxes: np.ndarray) -> float:
    """People who overlap or lie down are few, and the hardest to find."""
    return 1 + 1.5 * ((areas(intersect(box, boxes)) > 0).sum() > 1) + 3 * (box[2] > 0.9 * box[3])


def _labelled(boxes: np.ndarray, side: int) -> np.ndarray:
    """The parts that are in the tile. A person far larger than the network finds is background."""
    seen, sizes = intersect(boxes, (0, 0, side, side)), boxes[:, 2:].max(axis=1)
    counts = (areas(seen) > LEAST_SEEN * areas(boxes)) & (sizes > LEAST_SIZE) & (sizes < 1.2 * LARGEST)
    return np.column_stack([seen, counts])[(areas(seen) > 0) & (sizes < 1.6 * LARGEST)]
