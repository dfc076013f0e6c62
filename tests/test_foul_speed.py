import pytest
from foul_samples import TINY

from touchline.footage.frames import open_frames
from touchline.fouls.settings import Settings
from touchline.speed import fouls


def test_ffmpeg_cuts_the_same_clip_at_the_same_quality(tmp_path):
    calls = fouls.cutting(tmp_path, 1)
    if "ffmpeg" not in calls:
        pytest.skip("needs the ffmpeg program")
    for call in calls.values():
        call()
    ours, theirs = tmp_path / "clips/action_0/clip_0.mp4", tmp_path / "0.mp4"
    assert ours.stat().st_size == pytest.approx(theirs.stat().st_size, rel=0.05)
    for one, other in zip(open_frames(ours).read(), open_frames(theirs).read(), strict=True):
        assert abs(one.astype(int) - other).mean() < 1


def test_each_timed_recipe_trains(tmp_path):
    calls = fouls.training(tmp_path, 2, Settings(**TINY, epochs=2))
    losses = [calls["ours"]()[-1], calls["ours, frozen encoder"]()[-1], calls["reference recipe"]()]
    assert all(0 < loss < 10 for loss in losses)
