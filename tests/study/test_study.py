import json
import shutil

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from touchline import InputError
from touchline.footage.frames import open_frames
from touchline.footage.writer import VideoWriter
from touchline.study.imports import parse
from touchline.study.jobs.scoring import score
from touchline.study.jobs.tracking import track
from touchline.study.plan import variants
from touchline.study.plan.sources import resolve_dataset
from touchline.synthetic.tracking import render_mot

MADE = {"layout": "mot", "clips": ["a"], "make": {"function": "m:f"}}


def test_a_user_s_folder_is_never_made_anew():
    configured = {"own": MADE | {"path": "/mine"}, "part": {"same_as": "own"}}
    for name in configured:
        dataset = resolve_dataset(name, configured)
        assert dataset["path"] == "/mine" and "make" not in dataset


@given(st.permutations(["a", "b", "c", "whole"]))
def test_same_as_may_name_a_same_as_in_any_order(order):
    chain = {"a": {"same_as": "b"}, "b": {"same_as": "c"}, "c": {"same_as": "whole"}, "whole": MADE}
    found = resolve_dataset("a", {name: chain[name] for name in order})
    assert (found["owner"], found["layout"], found["make"]) == ("whole", "mot", MADE["make"])


def test_same_as_with_a_path_takes_the_layout_but_not_the_footage():
    configured = {"whole": MADE | {"synthetic": True}, "mine": {"same_as": "whole", "path": "/mine"}}
    assert resolve_dataset("mine", configured) == {
        "layout": "mot",
        "clips": ["a"],
        "path": "/mine",
        "owner": "mine",
    }


def test_a_circle_of_same_as_is_named():
    with pytest.raises(InputError, match="circle: a, b, a"):
        resolve_dataset("a", {"a": {"same_as": "b"}, "b": {"same_as": "a"}})


def test_only_what_a_job_can_reach_in_its_module_counts():
    source = "import a\nimport b\nK = a.k\ndef one(): return helper()\ndef helper(): return K\ndef two(): return b.x"
    before = parse(source, function="one")
    assert before.imports == ["a"] and before == parse(source.replace("b.x", "b.y"), function="one")
    assert before.digest != parse(source.replace("a.k", "a.j"), function="one").digest


def test_a_variant_inherits_its_parent_s_settings():
    defined = {
        "kcf": {"settings": {"window": 2, "cell": 2}},
        "mine": {"tracker": "kcf", "settings": {"cell": 8}},
    }
    assert variants.resolve("mine", defined) == {"tracker": "kcf", "settings": {"window": 2, "cell": 8}}


def test_a_value_out_of_range_is_refused_before_any_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="tracker wide: window must be from 1 to 10"):
        variants.check("wide", {"tracker": "kcf", "settings": {"window": 25}})


def test_a_truncated_video_is_a_named_skip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good, cut = tmp_path / "mot" / "TeamMates", tmp_path / "mot" / "Cut"
    render_mot(folder=good.parent, names=[good.name], frames=105, seed=0)
    shutil.copytree(good, cut, ignore=shutil.ignore_patterns("img1"))
    frames = open_frames(good)
    with VideoWriter(cut / "img1.mp4", 25, frames.size, preset="ultrafast") as writer:
        for frame in frames.read():
            writer.write(frame)
    (cut / "img1.mp4").write_bytes((cut / "img1.mp4").read_bytes()[:50_000])
    dataset = {"layout": "mot", "path": str(good.parent), "clips": [cut.name, good.name]}
    runs = [tmp_path / f"{clip}.npz" for clip in dataset["clips"]]
    for path in runs:
        track(
            dataset=dataset,
            clip=path.stem,
            protocol="ope",
            variant={"tracker": "kcf", "settings": {}},
            runs=path,
        )
    outputs = {"scores": tmp_path / "scores.nc", "boxes": tmp_path / "boxes"}
    score(dataset=dataset, protocol="ope", runs=runs, **outputs)
    scores = xr.load_dataset(outputs["scores"])
    (reason,) = json.loads(scores.attrs["skipped"])
    assert reason.startswith("Cut/img1.mp4") and np.unique(scores["clip"]).tolist() == ["TeamMates"]
