import itertools
from collections import Counter

import numpy as np
import pytest

from touchline.core.files import read_json
from touchline.footage.frames import open_frames
from touchline.synthetic.fouls import CONTACT, GAME, VERDICTS, render_match, render_mvfoul
from touchline.synthetic.incidents import FALLS, MOVES, REPLAY_CAMERA, Incident
from touchline.synthetic.stadium import build_stadium

SMALL = (96, 54)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fouls") / "mvfoul"
    render_mvfoul(folder=folder, actions={"train": 16, "test": 2}, seed=0, size=SMALL)
    return folder


@pytest.fixture(scope="module")
def film():
    stadium, seconds = build_stadium(np.random.default_rng(0)), (np.arange(126) - CONTACT) / 25
    return lambda kind, sanction: Incident(stadium, kind, sanction, 7).film(REPLAY_CAMERA, seconds, SMALL, 1)


def shape(scene, frame, actor):
    """An actor's parts, wherever on the pitch they stand."""
    ends = scene.actors[actor].ends[frame]
    return ends - ends.mean(axis=(0, 1)) * [1, 1, 0]


def test_layout_and_balance(dataset):
    labels = read_json(dataset / "train/annotations.json")
    actions = labels["Actions"]
    assert (labels["Synthetic"], labels["Number of actions"]) == (True, 16)
    assert Counter(action["Action class"] for action in actions.values()) == dict.fromkeys(MOVES, 2)
    assert {(action["Offence"], action["Severity"]) for action in actions.values()} == set(VERDICTS)
    for number, action in actions.items():
        clips = sorted((dataset / f"train/action_{number}").glob("clip_*.mp4"))
        assert 2 <= len(clips) == len(action["Clips"]) <= 4
    video = open_frames(dataset / "test/action_1/clip_1.mp4")
    assert (video.fps, video.size, len(list(video.read()))) == (25, SMALL, 126)


def test_fields_are_those_of_the_real_labels(dataset, real_data):
    ours, real = (
        read_json(folder / "annotations.json")["Actions"]["0"]
        for folder in (dataset / "test", real_data / "mvfoul/sample")
    )
    for mine, theirs in ((ours, real), (ours["Clips"][0], real["Clips"][0])):
        assert {key: type(mine[key]) for key in mine} == {key: type(theirs[key]) for key in theirs}


def test_a_split_depends_on_its_name_and_the_seed_alone(dataset, tmp_path):
    render_mvfoul(folder=tmp_path / "again", actions={"valid": 2, "test": 2}, seed=0, size=SMALL)
    for name in ("annotations.json", "action_0/clip_0.mp4", "action_1/clip_1.mp4"):
        expected = (dataset / "test" / name).read_bytes()
        assert (tmp_path / "again/test" / name).read_bytes() == expected
        assert (tmp_path / "again/valid" / name).read_bytes() != expected


def test_labels_show_in_the_poses_and_not_in_kit_or_camera(film):
    for actor, scenes in enumerate(
        ([film(kind, 1) for kind in MOVES], [film("Holding", sanction) for sanction in range(len(FALLS))])
    ):
        for one, other in itertools.combinations(scenes, 2):
            assert np.abs(shape(one, CONTACT + 5, actor) - shape(other, CONTACT + 5, actor)).max() > 0.4
            assert np.abs(shape(one, 0, actor) - shape(other, 0, actor)).max() < 1e-6
            assert np.array_equal(one.camera.matrices, other.camera.matrices)
            assert np.array_equal(one.actors[actor].colours, other.actors[actor].colours)


def test_the_match_has_fouls_and_replays_where_its_labels_say(tmp_path):
    render_match(folder=tmp_path / "games", seed=0)
    game = tmp_path / "games" / GAME
    fouls, shots = (read_json(game / f"Labels-{name}.json")["annotations"] for name in ("v2", "cameras"))
    assert min(int(foul["position"]) for foul in fouls) < 3000
    links = Counter((shot["link"]["half"], shot["link"]["position"]) for shot in shots if "link" in shot)
    assert [links[foul["gameTime"][0], foul["position"]] for foul in fouls] == [1, 2, 1, 0]

    for half in "12":
        frames = np.array([frame[::8, ::8] for frame in open_frames(game / f"{half}_224p.mkv").read()], float)
        ends = [int(shot["position"]) // 40 for shot in shots if shot["gameTime"][0] == half]
        assert ends[-1] == len(frames)
        change = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
        assert all(change[end - 1] > 2 * change[end - 2] for end in ends[:-1]), "a shot ends in a cut"
