"""An articulated body: poses, a running gait, and where they put the joints."""

from typing import NamedTuple

import numpy as np

FPS = 25

# Lengths in metres, for a player 1.8 m tall.
THIGH, SHIN, FOOT, UPPER_ARM, FOREARM = 0.45, 0.44, 0.17, 0.30, 0.30
SPINE, HEAD_ABOVE_HIPS, HALF_HIPS, HALF_SHOULDERS = 0.50, 0.73, 0.09, 0.19
CLEARANCE = 0.06  # from the lowest joint to the ground
STRIDE = 2.6  # covered by two steps
RUNNING_SPEED = 4.0  # m/s at which the limbs reach their full swing

LIMB_JOINTS = ("hip", "knee", "ankle", "toe", "shoulder", "elbow", "hand")
JOINTS = (
    "pelvis",
    "neck",
    "hair",
    "face",
    *(f"{side} {joint}" for side in ("left", "right") for joint in LIMB_JOINTS),
)
X, Y, Z = range(3)


class Pose(NamedTuple):
    """Angles in degrees. All zero is standing with the arms down; positive is forwards."""

    lean: float = 0  # the whole body: 90 lies face down
    bend: float = 0  # the trunk at the waist
    left_hip: float = 0
    left_knee: float = 0
    left_arm: float = 0
    left_elbow: float = 0
    right_hip: float = 0
    right_knee: float = 0
    right_arm: float = 0
    right_elbow: float = 0
    straddle: float = 4  # legs out to the sides
    wings: float = 10  # arms out to the sides
    lift: float = 0  # metres off the ground


def gait(path: np.ndarray, phase: float) -> np.ndarray:
    """Poses [frames, len(Pose)] of someone who runs along `path` [frames, 2]."""
    step = np.linalg.norm(_velocity(path), axis=1)
    effort = np.clip(step * FPS / RUNNING_SPEED, 0, 1) ** 0.5
    angle = phase + 2 * np.pi * np.cumsum(step) / STRIDE
    swing, recoil = effort * np.sin(angle), effort * np.cos(angle)
    moving = {
        "lean": 8 * effort,
        "left_hip": 18 * effort + 34 * swing,
        "right_hip": 18 * effort - 34 * swing,
        "left_knee": 48 * effort + 38 * recoil,
        "right_knee": 48 * effort - 38 * recoil,
        "left_arm": -36 * swing - 8 * effort,
        "right_arm": 36 * swing - 8 * effort,
        "left_elbow": 15 + 65 * effort,
        "right_elbow": 15 + 65 * effort,
        "lift": 0.09 * swing**2,
    }
    poses = np.tile(np.array(Pose(), float), (len(path), 1))
    for name, values in moving.items():
        poses[:, Pose._fields.index(name)] = values
    return poses


def facing(path: np.ndarray) -> np.ndarray:
    """The direction of travel along `path`, in radians from the x axis."""
    velocity = _velocity(path)
    return np.unwrap(np.arctan2(velocity[:, Y], velocity[:, X]))


def skeleton(poses: np.ndarray, path: np.ndarray, heading: np.ndarray) -> np.ndarray:
    """World positions [frames, len(JOINTS), 3]; the lowest joint rests on the ground."""
    angles = dict(zip(Pose._fields, np.radians(poses).T, strict=True))
    origin = np.zeros((len(poses), 3))
    trunk = {
        "neck": origin + np.array([0, 0, SPINE]),
        "hair": origin + np.array([0, 0, HEAD_ABOVE_HIPS + 0.02]),
        "face": origin + np.array([0.03, 0, HEAD_ABOVE_HIPS - 0.02]),
    }
    joints = {"pelvis": origin}
    for side, sign in (("left", 1), ("right", -1)):
        thigh, out = angles[f"{side}_hip"], sign * angles["straddle"]
        shin = thigh - angles[f"{side}_knee"]
        hip = joints[f"{side} hip"] = origin + np.array([0, sign * HALF_HIPS, 0])
        knee = joints[f"{side} knee"] = hip + THIGH * _limb(thigh, out)
        ankle = joints[f"{side} ankle"] = knee + SHIN * _limb(shin, out)
        joints[f"{side} toe"] = ankle + FOOT * _limb(shin + np.pi / 2, out)

        arm, out = angles[f"{side}_arm"], sign * angles["wings"]
        shoulder = origin + np.array([0, sign * HALF_SHOULDERS, SPINE])
        elbow = shoulder + UPPER_ARM * _limb(arm, out)
        hand = elbow + FOREARM * _limb(arm + angles[f"{side}_elbow"], out)
        trunk |= {f"{side} shoulder": shoulder, f"{side} elbow": elbow, f"{side} hand": hand}
    joints |= {name: _turn(point, angles["bend"], Z, X) for name, point in trunk.items()}

    points = np.stack([joints[name] for name in JOINTS])
    points = _turn(_turn(points, angles["lean"], Z, X), heading, X, Y)
    lift = poses[:, Pose._fields.index("lift")]
    points[..., Z] += CLEARANCE + lift - points[..., Z].min(axis=0)
    points[..., :Z] += path
    return points.swapaxes(0, 1)


def _velocity(path: np.ndarray) -> np.ndarray:
    """Metres a frame."""
    return np.gradient(path, axis=0) if len(path) > 1 else np.zeros_like(path)


def _limb(forwards: np.ndarray, outwards: np.ndarray) -> np.ndarray:
    """Unit vectors of a hanging limb swung by two angles."""
    reach = np.cos(outwards)
    return np.stack([reach * np.sin(forwards), np.sin(outwards), -reach * np.cos(forwards)], -1)


def _turn(points: np.ndarray, angle: np.ndarray, start: int, towards: int) -> np.ndarray:
    """Rotate points [..., frames, 3] from one axis towards another."""
    turned = points.copy()
    plane = (points[..., start] + 1j * points[..., towards]) * np.exp(1j * angle)
    turned[..., start], turned[..., towards] = plane.real, plane.imag
    return turned
