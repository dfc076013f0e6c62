import configparser
import csv
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from touchline.core.errors import InputError
from touchline.datasets import mot, otb, vot
from touchline.synthetic.attributes import attributes, hidden_share
from touchline.synthetic.body import CLEARANCE, JOINTS, THIGH, Pose, skeleton
from touchline.synthetic.camera import aim
from touchline.synthetic.plays import SCRIPTS, play
from touchline.synthetic.tracking import MOT_SIZE, render_mot, render_otb, render_vot


def pixels_of(scene, frame, actor):
    """Where recolouring an actor changes the picture."""
    pictures = []
    for level in (0, 255):
        actors = list(scene.actors)
        actors[actor] = replace(actors[actor], colours=np.full_like(actors[actor].colours, level))
        pictures.append(replace(scene, actors=actors, exposure=None).picture(frame))
    return (cv2.absdiff(*pictures).max(axis=2) > 64).astype(np.uint8)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@settings(max_examples=10)
@given(st.sampled_from(sorted(SCRIPTS)), st.integers(0, 99), st.integers(0, 59))
def test_a_box_fits_the_pixels_drawn(name, seed, frame):
    scene = play(name, frames=60, size=(640, 360), seed=seed)
    alone = replace(scene, actors=scene.actors[:1], banners=())
    x, y, w, h = scene.boxes[frame, 0]
    left, top, width, height = cv2.boundingRect(pixels_of(alone, frame, 0))
    assert [left, top, left + width, top + height] == pytest.approx([x, y, x + w, y + h], abs=1.5)


@given(st.lists(st.floats(-180, 180), min_size=12, max_size=12), st.floats(-7, 7))
def test_any_pose_keeps_its_bones_and_touches_the_ground(angles, heading):
    joints = skeleton(np.array([Pose(*angles)]), np.zeros((1, 2)), np.array([heading]))[0]
    thigh = joints[JOINTS.index("left knee")] - joints[JOINTS.index("left hip")]
    assert np.linalg.norm(thigh) == pytest.approx(THIGH)
    assert joints[:, 2].min() == pytest.approx(CLEARANCE)


@pytest.mark.parametrize("bearing", [-50, -20, 0, 35, 50])
def test_the_stand_is_above_the_grass_even_when_part_of_it_is_behind_the_camera(bearing):
    target, angle = np.array([[0.0, 30, 1]]), np.radians(bearing)
    mount = target[0] + [10 * np.sin(angle), -10 * np.cos(angle), 1]
    picture = play("Pan", frames=1).stadium.picture(aim((160, 90), mount, target, 4), 0)
    grass = picture[..., 1] > 1.2 * picture[..., [0, 2]].max(axis=2)
    assert grass[:15].mean() < 0.05
    assert grass[-20:].mean() > 0.9


def test_the_nearer_player_hides_the_further():
    scene = play("Crossing", frames=80)
    frame = hidden_share(scene).argmax()

    def share_seen(actor):
        alone = replace(scene, actors=[scene.actors[actor]])
        return pixels_of(scene, frame, actor).sum() / pixels_of(alone, frame, 0).sum()

    assert share_seen(0) < 0.8
    assert share_seen(1) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_hidden_vanishes_and_returns(seed):
    scene = play("Hidden", frames=80, seed=seed)
    gone = np.flatnonzero(hidden_share(scene) > 0.999)
    assert len(gone) >= 8
    assert not pixels_of(scene, gone[len(gone) // 2], 0).any()
    assert not hidden_share(scene)[[0, -1]].any()


@pytest.mark.parametrize("seed", range(3))
def test_scenarios_have_their_attributes_and_cover_three_sizes(seed):
    scenes = {name: play(name, frames=80, seed=seed) for name in ("Zoom", "Pan", "Crossing", "Hidden")}
    found = {name: attributes(scene) for name, scene in scenes.items()}
    having = {key: [name for name in found if found[name][key]] for key in ("IV", "SV", "OCC", "OV")}
    assert having == {"IV": ["Pan"], "SV": ["Zoom"], "OCC": ["Crossing", "Hidden"], "OV": []}
    areas = [scene.boxes[0, 0, 2:].prod() for scene in scenes.values()]
    assert np.digitize(areas, [2857, 11130]).tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("seed", range(2))
def test_soccer_clips_give_six_runs_with_each_kind_of_occlusion(seed, tmp_path):
    render_mot(folder=tmp_path / "mot", names=["TeamMates", "Opponents"], frames=110, seed=seed)
    runs = [run for name in ("TeamMates", "Opponents") for run in mot.load(tmp_path / "mot" / name).targets]
    assert [len(run) for run in runs] == [110] * 6
    assert all(60 <= run.truth[:, 3].min() < run.truth[:, 3].max() <= 90 for run in runs)
    for index, tag in ((0, "team-mate"), (2, "open play"), (3, "opponent"), (5, "several")):
        assert tag in runs[index].tags


def test_a_crowd_of_any_size_stays_in_view():
    scene = play("Crowd", frames=200, size=(1920, 1080), players=22)
    assert scene.boxes.shape == (200, 23, 4)
    assert (scene.boxes[..., :2] > 0).all()
    assert (scene.boxes[..., :2] + scene.boxes[..., 2:] < (1920, 1080)).all()
    assert [picture.shape for picture in play("Crowd", frames=1, size=(97, 55))] == [(55, 97, 3)]


@pytest.mark.parametrize("render", [render_otb, render_vot, render_mot])
def test_the_seed_decides_every_byte_and_the_folder_is_replaced(render, tmp_path):
    render(folder=tmp_path / "a", names=["Pan"], frames=3, seed=1)
    render(folder=tmp_path / "b", names=["Pan", "Zoom"], frames=3, seed=2)
    first, other = contents(tmp_path / "a"), contents(tmp_path / "b")
    assert all(data != other[path] for path, data in first.items() if path.suffix == ".jpg")
    render(folder=tmp_path / "b", names=["Pan"], frames=3, seed=1)
    assert contents(tmp_path / "b") == first

    with pytest.raises(InputError, match="did you mean Zoom"):
        render(folder=tmp_path / "b", names=["Pan", "zoom"], frames=3, seed=3)
    assert contents(tmp_path / "b") == first


def test_otb_layout(tmp_path):
    render_otb(folder=tmp_path / "otb", names=["Zoom"], frames=5, seed=0)
    clip = otb.load(tmp_path / "otb/Zoom")
    assert (clip.open().count, clip.open().size) == (5, (480, 270))
    assert clip.targets[0].truth[:, :2] == pytest.approx(play("Zoom", frames=5).boxes[:, 0, :2], abs=0.5)
    [row] = csv.DictReader((tmp_path / "otb/attributes.csv").read_text().splitlines())
    assert (row["name"], row["OCC"], " ".join(row)) == (
        "Zoom",
        "0",
        "name IV SV OCC DEF MB FM IPR OPR OV BC LR",
    )


def test_vot_layout(tmp_path):
    render_vot(folder=tmp_path / "vot", names=["Turn"], frames=5, seed=0)
    assert (tmp_path / "vot/Turn/00000005.jpg").exists()
    assert vot.load(tmp_path / "vot/Turn").open().count == 5
    polygon = np.loadtxt(tmp_path / "vot/Turn/groundtruth.txt", np.float32, delimiter=",")[4].reshape(4, 2)
    points = play("Turn", frames=5).outline(4, 0)
    assert min(cv2.pointPolygonTest(polygon, point, True) for point in points) == pytest.approx(0, abs=0.05)


def test_mot_layout(tmp_path):
    render_mot(folder=tmp_path / "mot", names=["TeamMates"], frames=5, seed=0)
    clip, info = tmp_path / "mot/TeamMates", configparser.ConfigParser()
    info.read([clip / "seqinfo.ini", clip / "gameinfo.ini"])
    assert info["Sequence"].getint("seqLength") == len(list((clip / "img1").glob("00000?.jpg"))) == 5
    assert info["Sequence"]["trackletID_3"] == "player team right;3"
    rows = np.loadtxt(clip / "gt/gt.txt", delimiter=",")
    assert set(rows[:, 1]) == {1, 2, 3, 4, 5, 8}, "two players have not come into view yet"
    assert rows[rows[:, 1] == 1, 2:6] == pytest.approx(
        play("TeamMates", frames=5, size=MOT_SIZE).boxes[:, 0], abs=1
    )
