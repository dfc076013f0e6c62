"""Stills, mosaics, the loss, resuming, average precision, and the rules that run them."""

import re

import cv2
import numpy as np
import pytest
import torch
import yaml
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from mirror import mirror
from project import Project

from touchline.core.boxes import iou
from touchline.core.errors import InputError
from touchline.datasets.pins import Source
from touchline.players.detector import decode
from touchline.players.grid import STRIDE, UNIT
from touchline.players.training import loop
from touchline.players.training.loss import loss, targets
from touchline.players.training.mosaics import SIDE, Mosaics, Scene
from touchline.players.training.muon import orthogonal
from touchline.players.training.scoring import summary
from touchline.players.training.stills import read_stills, split

BOXES = np.array([(100, 60, 24, 60), (300, 150, 50, 120)], float)
SETTINGS = {"widths": [8, 8, 8, 8], "depths": [1, 0, 0], "steps": 4, "batch": 2}
CONFIG = yaml.safe_load((ROOT / "config/detector.yaml").read_text())["detector"]


def write_stills(folder):
    """Two matches of two white blocks and a ball on green; one block is labelled by a polygon."""
    picture = np.full((400, 500, 3), (40, 120, 50), np.uint8)
    for box in BOXES.astype(int):
        cv2.rectangle(picture, box, (255, 255, 255), -1)
    labels = "1 0.224 0.225 0.048 0.15\n0 0.9 0.9 0.01 0.01\n2 0.6 0.375 0.7 0.375 0.7 0.675 0.6 0.675"
    for part, name in ("train", "home_1"), ("valid", "away_1"):
        for kind in "images", "labels":
            (folder / part / kind).mkdir(parents=True)
        cv2.imwrite(str(folder / part / f"images/{name}.jpg"), picture)
        (folder / part / f"labels/{name}.txt").write_text(labels)
    return folder


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    return read_stills(write_stills(tmp_path_factory.mktemp("stills")), ball=0)


def test_boxes_and_polygons_are_people_and_the_ball_is_not(stills):
    assert np.allclose(stills[0].boxes(500, 400), BOXES)


def test_labels_saved_on_windows_read_the_same(tmp_path):
    path = write_stills(tmp_path) / "valid/labels/away_1.txt"
    path.write_text(path.read_text().replace(" ", "\t") + "\n\n", "utf-8-sig", newline="\r\n")
    assert np.allclose(read_stills(tmp_path, ball=0)[0].boxes(500, 400), BOXES)


@pytest.mark.parametrize(
    "line", ["1 0.5 0.5 0.1", "1 100 60 24 60", "player .5 .5 .1 .1", "1 .5 .5 nan .1", "1"]
)
def test_a_bad_label_is_named(tmp_path, line):
    (write_stills(tmp_path) / "train/labels/home_1.txt").write_text(f"\n{line}")
    with pytest.raises(InputError, match=r"home_1.txt, line 2: expected a class"):
        read_stills(tmp_path, ball=0)


def test_a_match_is_held_out_by_name_and_a_misspelt_one_is_refused(stills):
    assert [[each.path.stem for each in side] for side in split(stills, ["away"])] == [["home_1"], ["away_1"]]
    with pytest.raises(InputError, match="no still awya"):
        split(stills, ["awya"])


@given(st.floats(0.3, 1.5), st.integers(0, 1000))
def test_boxes_move_with_the_pixels(stills, zoom, seed):
    tile, boxes = Scene(stills[0]).view(np.array([325, 210]), zoom, SIDE, np.random.default_rng(seed))
    _, _, blobs, middles = cv2.connectedComponentsWithStats((tile[..., 0] > 147).astype(np.uint8))
    box, blob = boxes[boxes[:, 3].argmax()], 1 + blobs[1:, 4].argmax()
    assert np.allclose(middles[blob] + 0.5, box[:2] + box[2:] / 2, atol=0.6)
    assert blobs[blob, 4] == pytest.approx(box[2] * box[3], rel=0.1)


def test_mosaics_keep_their_people_inside(stills):
    mosaics, rng = Mosaics([stills], [1]), np.random.default_rng(0)
    assert len(mosaics.cutouts) == 4
    people = np.concatenate([mosaics.draw(rng)[1] for _ in range(40)])
    assert (
        len(people) > 100
        and (people[:, :2] >= 0).all()
        and (people[:, :2] + people[:, 2:4] < SIDE + 1e-6).all()
    )


def test_the_answer_of_no_loss_decodes_to_the_true_boxes():
    people = np.array([(20.5, 30, 14, 40, 1), (29, 36, 15, 41, 1), (100, 20, 60, 150, 1), (5, 150, 4, 11, 1)])
    wanted, cells = targets([people], SIDE), SIDE // STRIDE
    answers = torch.tensor([-20.0, 0, 0, 0, 0]).repeat(cells**2, 1)
    ways, sides = wanted.boxes.split(2, dim=1)
    answers[wanted.cells] = torch.column_stack([wanted.bells.logit(1e-4), ways / sides, (sides / UNIT).log()])
    answers = answers.T.reshape(1, 5, cells, cells)
    assert loss(answers, wanted) < 1e-3 < loss(answers.roll(1, 3), wanted)
    assert (iou(people[:, None, :4], decode(answers[0].contiguous().numpy())[:, :4]).max(axis=1) > 0.9).all()


def test_somebody_who_counts_neither_way_costs_nothing():
    answers = torch.full((1, 5, 48, 48), -20.0)
    answers[0, 0, 12, 6] = 5
    unsure, nobody = np.array([(20, 30, 14, 40, 0.0)]), np.empty((0, 5))
    assert loss(answers, targets([unsure], SIDE)) < 1e-6 and loss(answers, targets([nobody], SIDE)) > 1


@pytest.mark.parametrize("shape", [(8, 72), (64, 16)])
def test_a_step_has_singular_values_near_one(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    assert ((torch.linalg.svdvals(orthogonal(matrix)) - 1).abs() < 0.35).all()


def test_a_stopped_run_reaches_the_same_weights(stills, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 3)
    mosaics, settings = Mosaics([stills], [1]), loop.Settings(**CONFIG["training"] | SETTINGS)
    whole = loop.fit(mosaics, settings, tmp_path / "run.pt").state_dict()
    draw, drawn = mosaics.draw, []
    monkeypatch.setattr(mosaics, "draw", lambda rng: drawn.append(1) or draw(rng))
    resumed = loop.fit(mosaics, settings, tmp_path / "run.pt").state_dict()
    assert len(drawn) == 2 * settings.batch and all(torch.equal(whole[key], resumed[key]) for key in whole)


def test_average_precision_by_hand():
    """Ranked: a hit, a second box on that person, and a loose hit; a third person is missed."""
    first, second = BOXES
    found = np.array([(*first, 0.9), (*first, 0.8), (*second * (1, 1, 1, 0.62), 0.3)])
    scores = summary([(found, BOXES), (np.empty((0, 5)), BOXES[:1]), (np.empty((0, 5)), np.empty((0, 4)))])
    assert scores == pytest.approx(
        {
            "pictures": 3,
            "people": 3,
            "ap50": 5 / 9,
            "ap75": 1 / 3,
            "ap": 0.4,
            "recall": 1 / 3,
            "precision": 0.5,
        }
    )


def test_every_set_is_pinned_to_a_commit_with_a_label_for_each_still():
    table = yaml.load((ROOT / CONFIG["downloads"]).read_text(), yaml.CSafeLoader)
    for name, own in CONFIG["stills"].items():
        sources = [Source(**each) for each in table[f"stills/{name}"]]
        assert all(re.search("/[0-9a-f]{40}/", each.url) and all(each.files.values()) for each in sources)
        files = [file for each in sources for file in each.files]
        images, labels = ({f[:-4] for f in files if f.endswith(suffix)} for suffix in (".jpg", ".txt"))
        assert images == labels and all(any(f.startswith(start) for f in images) for start in own["held_out"])


def test_the_target_fetches_what_the_data_lacks_trains_and_scores(tmp_path):
    project = Project.create(tmp_path / "project")
    write_stills(project.root / "given/stills/own")
    published = write_stills(tmp_path / "stills/public")
    names = [str(path.relative_to(published)) for path in published.glob("*/*/*")]
    files = {name: Source().checksum(published, name) for name in names}
    table = {"stills/public": [{"url": "https://stills.example/{}", "files": files}]}
    project.write("pins.yaml", table)
    own = {"ball": 0, "least_people": 1, "share": 1, "held_out": ["away"]}
    training = CONFIG["training"] | SETTINGS
    section = {"downloads": "pins.yaml", "stills": {"own": own, "public": own}, "training": training}
    project.write("config/defaults.yaml", {"site": {}, "detector": section})
    target = ("detector", "--config", "data=given")
    with mirror(table, tmp_path) as server:
        project.environment |= server.environment
        project.snakemake(*target, cores=1)
    assert [path.name for path in project.root.glob("data/stills/*/")] == ["public"]
    scores = project.json("results/demo/derived/detector/scores.json")
    assert {name: each["people"] for name, each in scores.items()} == {"all": 4, "own": 2, "public": 2}
    assert not project.pending(*target)
