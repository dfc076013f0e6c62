"""Colours as they look in grey and under each dichromacy (Machado, Oliveira and Fernandes 2009, severity 1)."""

import cv2
import numpy as np

# On linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "grey": [[0.2126, 0.7152, 0.0722]] * 3,
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}


def lab(rgb, vision):
    """CIELAB of a picture in sRGB from 0 to 1."""
    rgb = np.asarray(rgb)
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = (linear @ np.transpose(VISIONS[vision])).clip(0, 1)
    return cv2.cvtColor(seen.astype(np.float32), cv2.COLOR_LRGB2Lab)
