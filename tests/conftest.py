import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

# No address, so a test that forgets its own mirror fails without a request.
os.environ["TOUCHLINE_MIRROR"] = "none:"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real footage and labels that the `subset` study reads."""
    folder = Path(os.environ.get("DATA") or ROOT.parent / "shared" / "data")
    if not (folder / "otb").is_dir():
        pytest.skip("needs the real data: set DATA to its folder")
    return folder.resolve()


def texture(seed, width, height, grain=6):
    coarse = np.random.default_rng(seed).integers(0, 256, (height // grain, width // grain, 3), np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


@pytest.fixture(scope="session")
def moving_target():
    """make(count, step, growth) -> frames and boxes of a textured patch on a faint 320x240 background."""

    def make(count=20, step=(3, 1), growth=1.0):
        background, patch = texture(0, 320, 240, 20) // 4 + 96, texture(1, 96, 96, 16)
        frames, boxes = [], []
        for index in range(count):
            w, h = round(40 * growth**index), round(48 * growth**index)
            x, y = 100 + step[0] * index - w // 2, 100 + step[1] * index - h // 2
            placement = np.array([[w / 96, 0, x], [0, h / 96, y]])
            frame = background.copy()
            cv2.warpAffine(patch, placement, (320, 240), frame, borderMode=cv2.BORDER_TRANSPARENT)
            frames.append(frame)
            boxes.append((x, y, w, h))
        return frames, np.array(boxes, float)

    return make


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker."""
    for item in items:
        is_tiny = item.path.name in ("test_notebooks.py", "test_site.py")
        item.add_marker(pytest.mark.xdist_group("tiny" if is_tiny else str(item.path.relative_to(ROOT))))
