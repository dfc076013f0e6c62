"""Scale, aspect and tilt, each from a one-dimensional correlation filter over a row of warped tiles."""

import math

import cv2
import numpy as np

from touchline.trackers.hog import CHANNELS, Hog
from touchline.trackers.jit import aligned_zeros, kernel
from touchline.trackers.pose import Pose, patch_sides, upright

CELL = 4
TILE_CELLS = 7
TILES = 11
CONTEXT = 1.2
SCALE_STEP, ASPECT_STEP, TILT_STEP = 0.05, 0.05, 0.1
SIGMA = 0.8
RIDGE = 1e-3
FINE = 16
ZOOM = 1.0
SPAN = 2.0
GAINS = (1.0, 1.0, 1.0)
WARM = 10


class ShapeFilter:
    """`refine` corrects a pose whose centre is right; `learn` updates the model from the last call."""

    def __init__(self, frame: np.ndarray, pose: Pose, aspect: bool = True, rotation: bool = True) -> None:
        cols, rows = (round(side) for side in patch_sides(pose, TILE_CELLS))
        axes = [True, aspect, rotation]
        steps = [(SCALE_STEP, SCALE_STEP, 0), (ASPECT_STEP, -ASPECT_STEP, 0), (0, 0, TILT_STEP)]
        self._steps = np.array(steps, float)[axes]
        self._gains = np.array(GAINS)[axes]
        self._target = cols * CELL / CONTEXT * ZOOM, rows * CELL / CONTEXT * ZOOM
        side = round(max(self._target) * SPAN)
        self._size = side, side
        places = np.arange(TILES) - TILES // 2
        y, x = np.mgrid[: rows * CELL, : cols * CELL]
        x, y = (x - (cols * CELL - 1) / 2) * ZOOM, (y - (rows * CELL - 1) / 2) * ZOOM
        a, b, t = (self._steps[:, None] * places[:, None]).reshape(-1, 3).T[..., None, None]
        x, y = x * np.exp(a), y * np.exp(b)
        q = pose.w / self._target[0] / (pose.h / self._target[1])
        maps = x * np.cos(t) - y * np.sin(t) / q, x * np.sin(t) * q + y * np.cos(t)
        self._maps = [(m + (side - 1) / 2).reshape(-1, cols * CELL).astype(np.float32) for m in maps]
        taper = np.tile(np.hanning(TILES + 2)[1:-1], len(self._steps))
        tile = np.outer(*(np.hanning(n + 2)[1:-1] ** TAPER for n in (rows, cols)))
        self._hog = Hog(len(taper) * rows, cols, CELL, (taper[:, None, None] * tile).reshape(-1, cols))
        self._waves = 2 * np.pi * np.arange(TILES // 2 + 1) / TILES
        turn = np.outer(self._waves, places)
        self._dft = np.concatenate([np.cos(turn), -np.sin(turn)]).astype(np.float32)
        self._sample, self._mean = (
            aligned_zeros(len(self._steps), len(self._dft), rows * cols * CHANNELS) for _ in range(2)
        )
        self._power = np.zeros((len(self._steps), len(self._waves)))
        self._fine = np.arange(-3 * FINE, 3 * FINE + 1) / FINE
        label = np.exp(-((self._waves * SIGMA) ** 2) / 2)
        self._inverse = label[:, None] * np.exp(1j * np.outer(self._waves, self._fine))
        self._found = np.zeros(len(self._steps))
        self._seen = 0
        self._look(frame, pose)
        self.learn(1)

    def _look(self, frame, pose):
        patch = upright(frame, pose, self._target, self._size)
        if patch.ndim == 3:
            patch = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
        tiles = cv2.remap(patch, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        np.matmul(self._dft, self._hog(tiles).reshape(len(self._steps), TILES, -1), out=self._sample)

    def refine(self, frame: np.ndarray, pose: Pose) -> Pose:
        self._look(frame, pose)
        cross = _cross(self._sample, self._mean) / (self._power + RIDGE * self._power[:, :1] + 1e-9)
        self._found = self._fine[(cross @ self._inverse).real.argmax(axis=1)] * self._gains
        a, b, t = (self._found @ self._steps).tolist()
        return Pose(pose.x, pose.y, pose.w * math.exp(a), pose.h * math.exp(b), pose.angle + t)

    def learn(self, rate: float) -> None:
        self._seen += 1
        rate = max(rate, 1 / (self._seen + WARM))
        _absorb(self._sample, np.exp(1j * np.outer(self._found, self._waves)), rate, self._mean, self._power)


TAPER = 0.5


@kernel
def _cross(sample, mean):
    axes, waves = len(sample), sample.shape[1] // 2
    out = np.zeros((axes, waves), np.complex128)
    for axis in range(axes):
        for k in range(waves):
            a, b, c, d = sample[axis, k], sample[axis, waves + k], mean[axis, k], mean[axis, waves + k]
            real = imag = np.float32(0)
            for i in range(len(a)):
                real += a[i] * c[i] + b[i] * d[i]
                imag += b[i] * c[i] - a[i] * d[i]
            out[axis, k] = complex(real, imag)
    return out


@kernel
def _absorb(sample, turns, rate, mean, power):
    axes, waves = turns.shape
    keep = np.float32(1 - rate)
    for axis in range(axes):
        for k in range(waves):
            a, b, c, d = sample[axis, k], sample[axis, waves + k], mean[axis, k], mean[axis, waves + k]
            p, q, energy = (
                np.float32(turns[axis, k].real * rate),
                np.float32(turns[axis, k].imag * rate),
                np.float32(0),
            )
            for i in range(len(a)):
                energy += a[i] * a[i] + b[i] * b[i]
                c[i] = c[i] * keep + a[i] * p - b[i] * q
                d[i] = d[i] * keep + a[i] * q + b[i] * p
            power[axis, k] += rate * (energy - power[axis, k])
