import csv
import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.errors import InputError
from touchline.datasets.layouts import load_clip
from touchline.study.jobs.blur import response_at, write_trace
from touchline.study.plan import blur, memo, variants
from touchline.study.plan.size_classes import LINKAGES, Clustering, otb_areas, otb_thresholds
from touchline.trackers.kcf.confidence import sharpness

PAPER = {"linkage": "average", "clusters": 4, "group": 5}
VARIANT = {"tracker": "blur-kcf", "settings": {}}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "KNOWN", tmp_path / "known")


def settings_of(name, config):
    return variants.resolve(name, blur.with_thresholds(config)["trackers"])["settings"]


def test_the_trackers_defaults_are_the_derived_thresholds_and_the_papers():
    tracker = touchline.create("blur-kcf")
    assert otb_thresholds(**PAPER) == (tracker.medium_from, tracker.large_from) == (2857, 11130)


def test_the_clusters_part_where_the_real_areas_do():
    clustering = Clustering(list(otb_areas().values()), "average", 5)
    assert clustering.boundaries(4) == [(2856, 3048), (10716, 11130), (15330, 18056)]


def test_the_papers_examples_and_the_edges_get_their_classes():
    areas = [*(otb_areas()[name] for name in ("Panda", "Car1", "FleetFace")), 2856, 2857, 11130]
    assert list(map(otb_thresholds(**PAPER).classify, areas)) == ["small", "medium", "large"] * 2


@given(st.sampled_from(LINKAGES), st.permutations(range(15)))
def test_every_linkage_finds_three_clear_classes_in_any_order(linkage, order):
    areas = np.add.outer([100, 5000, 40000], range(5)).ravel()
    assert Clustering(areas[order], linkage, 1).thresholds(3) == (105, 40000)


@pytest.mark.parametrize(
    ("areas", "group", "clusters"), [([7] * 20, 1, 3), (range(9), 9, 3), (range(9), 1, 2)]
)
def test_fewer_than_three_clusters_are_refused(areas, group, clusters):
    with pytest.raises(InputError, match="three clusters"):
        Clustering(areas, "average", group).thresholds(clusters)


@pytest.mark.parametrize("change", [{"linkage": "single"}, {"clusters": 3}, {"group": 2}])
def test_a_changed_clustering_reaches_every_variant(change):
    config = {"blur": PAPER, "trackers": {"mine": {"tracker": "blur-kcf"}}}
    before, after = settings_of("mine", config), settings_of("mine", config | {"blur": PAPER | change})
    assert before != after == otb_thresholds(**PAPER | change)._asdict()


def test_a_threshold_stated_in_the_config_wins():
    config = {"blur": PAPER, "trackers": {"blur-kcf": {"settings": {"medium_from": 1000}}}}
    assert settings_of("blur-kcf", config) == {"medium_from": 1000, "large_from": 11130}


def test_planning_again_does_not_import_scipy():
    blur.with_thresholds({"blur": PAPER})
    script = (
        "import json, pathlib, sys; from touchline.study.plan import blur, memo;"
        "memo.KNOWN = pathlib.Path(sys.argv[1]);"
        "blur.with_thresholds({'blur': json.loads(sys.argv[2])}); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, memo.KNOWN, json.dumps(PAPER)]).returncode == 0


def test_the_trace_marks_a_black_frame_and_agrees_with_the_response_map(tmp_path, moving_target):
    frames, boxes = moving_target(8)
    frames[5][:] = 0
    (tmp_path / "Patch/img").mkdir(parents=True)
    for number, frame in enumerate(frames, start=1):
        cv2.imwrite(str(tmp_path / f"Patch/img/{number:04}.png"), frame)
    np.savetxt(tmp_path / "Patch/groundtruth_rect.txt", boxes, delimiter=",")
    dataset = {"layout": "otb", "path": str(tmp_path)}
    write_trace(dataset=dataset, variant=VARIANT, trace=tmp_path / "trace.csv")

    rows = {
        int(row["frame"]): row for row in csv.DictReader((tmp_path / "trace.csv").read_text().splitlines())
    }
    assert [number for number, row in rows.items() if row["verdict"] != "trusted"] == [6]
    clip = load_clip(dataset, "Patch")
    measures = sharpness(response_at(clip, 4, VARIANT), touchline.create("blur-kcf").peak_radius)
    assert measures == pytest.approx((float(rows[4]["psr"]), float(rows[4]["apce"])), abs=1e-3)
    with pytest.raises(InputError, match="no frame 9"):
        response_at(clip, 9, VARIANT)
