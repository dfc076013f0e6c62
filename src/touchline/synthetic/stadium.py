"""The still parts of a scene, as textured planes: the pitch, the far stand and banners."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from touchline.synthetic.actors import BLUE, DARK_KITS, LIGHT_KITS, NAVY, RED, WHITE, YELLOW
from touchline.synthetic.camera import Camera

# Metres. The markings are those of the Laws of the Game.
HALF_LENGTH, HALF_WIDTH, VERGE = 52.5, 34.0, 4.0
CIRCLE, PENALTY_SPOT, LINE_WIDTH = 9.15, 11.0, 0.12
AREAS = ((16.5, 20.16), (5.5, 9.16))  # depth and half width
MOWN_STRIPE = 5.25
BOARD_SIZE, SEAT_SIZE = (6.0, 1.0), (0.6, 0.7)
STAND_ROWS, SEATS_PER_BLOCK = 24, 20

GRASS_DETAIL, WALL_DETAIL = 20, 40  # texture pixels a metre
GRASS_GRAIN = ((1, 5.0), (4, 3.5), (32, 3.0))  # size in texture pixels, depth in grey levels
GRAIN_TILE = 512
ADVERTS = (
    ("TOUCHLINE", NAVY, WHITE),
    ("FAIR PLAY", YELLOW, NAVY),
    ("KICK-OFF", RED, WHITE),
    ("SYNTHETIC", WHITE, BLUE),
)
CONCRETE, STEPS = (62, 54, 50), (112, 106, 102)
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Wall:
    """An upright plane along the pitch, covered by repeats of a texture."""

    texture: np.ndarray
    left: float
    right: float
    y: float
    height: float

    def corners(self) -> np.ndarray:
        """World points [4, 3], clockwise from the top left."""
        left, right, y, top = self.left, self.right, self.y, self.height
        return np.array([[left, y, top], [right, y, top], [right, y, 0], [left, y, 0]])

    def paint(self, image: np.ndarray, camera: Camera, frame: int) -> None:
        """Paint over `image`."""
        near = self._near_view(camera, frame)
        if near.left >= near.right:
            return
        outline = camera.project(near.corners(), frame)[0]
        mask = np.zeros(image.shape[:2], np.uint8)
        cv2.fillConvexPoly(mask, fixed_point(outline), 1, cv2.LINE_8, SUBPIXEL_BITS)
        _, top, _, height = cv2.boundingRect(mask)
        if rows := top + height:
            step = self.height / len(self.texture)
            plane = np.array([[step, 0, self.left], [0, 0, self.y], [0, -step, self.height]])
            view = _warp(self.texture, plane, camera, frame, rows, cv2.BORDER_WRAP)
            cv2.copyTo(view, mask[:rows], image[:rows])

    def _near_view(self, camera: Camera, frame: int) -> "Wall":
        """The part within a picture's width of the view; the rest may lie behind the camera."""
        column, _, depth = camera.matrices[frame]
        left, right, width = self.left, self.right, camera.size[0]
        for side in (column + width * depth, 2 * width * depth - column):  # planes, positive inside
            slope, offset = side[0], side[1] * self.y + side[3]
            if slope > 0:
                left = max(left, -offset / slope)
            elif slope < 0:
                right = min(right, -offset / slope)
        return replace(self, left=left, right=right)


@dataclass(frozen=True)
class Stadium:
    """A pitch with a stand behind its far side."""

    grass: np.ndarray
    stand: Wall
    shadow: np.ndarray  # where a point 1 m up casts its shadow, metres in x and y

    def picture(self, camera: Camera, frame: int) -> np.ndarray:
        """The empty stadium."""
        step = 1 / GRASS_DETAIL
        plane = np.array([[step, 0, -HALF_LENGTH - VERGE], [0, -step, self.stand.y], [0, 0, 0]])
        image = _warp(self.grass, plane, camera, frame, camera.size[1], cv2.BORDER_REPLICATE)
        self.stand.paint(image, camera, frame)
        return image


def build_stadium(random: np.random.Generator) -> Stadium:
    """A stadium with its own grass, crowd and sun."""
    texture = np.vstack([_crowd(random), np.hstack([*random.permutation(_boards())])])
    reach = HALF_LENGTH + VERGE + HALF_WIDTH
    stand = Wall(texture, -reach, reach, HALF_WIDTH + VERGE, len(texture) / WALL_DETAIL)
    return Stadium(_grass(random), stand, random.uniform([-0.7, -0.3], [0.7, 0.5]))


def banner(left: float, right: float, y: float, height: float) -> Wall:
    """A screen of adverts that players can pass behind."""
    size = round((right - left) * 2 * WALL_DETAIL), round(height * 2 * WALL_DETAIL)
    return Wall(cv2.resize(np.vstack(_boards()), size), left, right, y, height)


def fixed_point(pixels: np.ndarray) -> np.ndarray:
    """Coordinates as OpenCV's drawing functions take them with `shift=SUBPIXEL_BITS`."""
    return np.rint(pixels * (1 << SUBPIXEL_BITS)).astype(np.int32, order="C")


def _warp(
    texture: np.ndarray, plane: np.ndarray, camera: Camera, frame: int, rows: int, border: int
) -> np.ndarray:
    """The top `rows` of the view of a texture that `plane` [3, 3] maps into the world."""
    homography = camera.matrices[frame] @ np.vstack([plane, [0, 0, 1]])
    return cv2.warpPerspective(texture, homography, (camera.size[0], rows), borderMode=border)


def _grass(random: np.random.Generator) -> np.ndarray:
    half = np.array([HALF_LENGTH, HALF_WIDTH]) + VERGE
    width, height = (2 * half * GRASS_DETAIL).astype(int)
    grain = np.zeros((GRAIN_TILE, GRAIN_TILE), np.float32)
    for size, depth in GRASS_GRAIN:
        noise = random.standard_normal((GRAIN_TILE // size,) * 2, np.float32)
        grain += depth * cv2.resize(noise, grain.shape, interpolation=cv2.INTER_CUBIC)
    green = random.uniform([44, 122, 58], [60, 140, 84])
    tile = np.clip(green * (1 + grain[..., None] / green[1]), 0, 255).astype(np.uint8)
    grass = np.pad(tile, ((0, height - GRAIN_TILE), (0, width - GRAIN_TILE), (0, 0)), "symmetric")

    stripe = round(MOWN_STRIPE * GRASS_DETAIL)
    for left in range(round(VERGE * GRASS_DETAIL), width, 2 * stripe):
        grass[:, left : left + stripe] += np.uint8(random.integers(8, 12))
    lines = [fixed_point((half + line) * GRASS_DETAIL) for line in _markings()]
    thickness = round(LINE_WIDTH * GRASS_DETAIL)
    cv2.polylines(grass, lines, False, (214, 228, 218), thickness, cv2.LINE_AA, SUBPIXEL_BITS)
    return grass


def _markings() -> list[np.ndarray]:
    """Polylines in metres: one half's, and their mirror images."""

    def box(depth: float, side: float) -> np.ndarray:
        goal, front = HALF_LENGTH, HALF_LENGTH - depth
        return np.array([[goal, side], [front, side], [front, -side], [goal, -side], [goal, side]])

    def arc(centre: float, radius: float, half_angle: float) -> np.ndarray:
        angles = np.linspace(-half_angle, half_angle, 48)
        return np.column_stack([centre - radius * np.cos(angles), radius * np.sin(angles)])

    spot = HALF_LENGTH - PENALTY_SPOT
    lines = [
        box(HALF_LENGTH, HALF_WIDTH),
        *(box(*area) for area in AREAS),
        arc(0, CIRCLE, np.pi / 2),
        arc(spot, CIRCLE, np.arccos((AREAS[0][0] - PENALTY_SPOT) / CIRCLE)),
        *(arc(centre, LINE_WIDTH / 2, np.pi) for centre in (0, spot)),
    ]
    return lines + [line * [-1, 1] for line in lines]


def _boards() -> list[np.ndarray]:
    width, height = (round(side * WALL_DETAIL) for side in BOARD_SIZE)
    boards = []
    for text, paper, ink in ADVERTS:
        board = np.full((height, width, 3), paper, np.uint8)
        (length, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, 1, 2)
        corner = (width - length) // 2, (height + tall) // 2 - 2
        boards.append(cv2.putText(board, text, corner, cv2.FONT_HERSHEY_DUPLEX, 1, ink, 2))
    return boards


def _crowd(random: np.random.Generator) -> np.ndarray:
    across, up = (round(side * WALL_DETAIL) for side in SEAT_SIZE)
    width = round(BOARD_SIZE[0] * WALL_DETAIL) * len(ADVERTS)
    crowd = np.full((STAND_ROWS * up, width, 3), CONCRETE, np.uint8)
    shirts = np.array([kit.shirt for kit in DARK_KITS + LIGHT_KITS] + [CONCRETE] * 4)
    for row, seat in np.ndindex(STAND_ROWS, width // across):
        x, y = seat * across, row * up
        if seat % SEATS_PER_BLOCK == 0:
            cv2.rectangle(crowd, (x, y + 4), (x + across, y + up), STEPS, cv2.FILLED)
            continue
        x, y = (random.integers(-4, 5, 2) + np.array([x + across // 2, y + up])).tolist()
        shirt = 0.55 * random.choice(shirts) + 0.35 * np.array(CONCRETE)
        skin = np.array([104, 128, 168]) * random.uniform(0.5, 1)
        cv2.ellipse(crowd, (x, y - 4), (10, 14), 0, 0, 360, shirt.tolist(), cv2.FILLED)
        cv2.circle(crowd, (x, y - 21), 5, skin.tolist(), cv2.FILLED)
    return cv2.GaussianBlur(crowd, (0, 0), 1.5)  # out of focus, which also stops it shimmering
