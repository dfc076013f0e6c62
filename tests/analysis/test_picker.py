import html
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from video_samples import counting_video, number_of

from touchline.analysis.picker import Picker
from touchline.cli.main import main


@pytest.fixture
def picker(tmp_path):
    source = counting_video(tmp_path / "<b>it's $(half) 1.mp4")
    return Picker(source, tmp_path / "players.csv", time="0.5", tracker="opencv-mosse")


def drag(picker, pressed, released=None):
    for kind, (x, y) in (("mousedown", pressed), ("mouseup", released or pressed)):
        picker.on_mouse({"type": kind, "dataX": x, "dataY": y, "button": 0})


def test_dragging_adds_and_clicking_copies_or_removes(picker):
    blank = bytes(picker.picture.value)
    drag(picker, (20, 30), (10, 10))
    drag(picker, (40, 20))
    drag(picker, (62, 40))
    assert picker.selection.boxes == [(10, 10, 10, 20), (35, 10, 10, 20), (57, 30, 7, 18)]
    drag(picker, (15, 15))
    assert picker.selection.boxes == [(35, 10, 10, 20), (57, 30, 7, 18)]
    assert bytes(picker.picture.value) != blank


def test_the_time_box_moves_to_a_frame_or_explains(picker):
    picker.time.value = "0:01"
    assert number_of(picker.selection.image) == 25
    picker.time.value = "9:00"
    assert "is 0:01.6 long" in picker.message.value
    assert number_of(picker.selection.image) == 25


def test_the_command_shown_tracks_the_saved_boxes_from_their_frame(picker, tmp_path):
    drag(picker, (10, 10), (30, 40))
    picker.save.click()
    assert "<b>" not in picker.message.value
    command = html.unescape(re.search("<pre.*?>(.*)</pre>", picker.message.value)[1])
    assert main(shlex.split(command)[1:]) == 0
    tracks = np.loadtxt(tmp_path / "players-tracks.csv", delimiter=",", skiprows=1, ndmin=2)
    assert tracks[0, :6].tolist() == [13, 1, 10, 10, 20, 30]


def test_saves_at_several_times_add_up_and_an_older_file_is_kept(picker, tmp_path):
    picker.boxes_file.write_text("earlier work")
    for time, corner in (("0.5", 10), ("1", 20), ("0.5", 30)):
        picker.time.value = time
        drag(picker, (corner, corner), (corner + 5, corner + 5))
        picker.save.click()
    saved = picker.boxes_file.read_text().split()[1:]
    assert saved == ["13,1,10,10,5,5", "13,2,30,30,5,5", "26,3,20,20,5,5"]
    assert [path.read_text() for path in tmp_path.glob("*previous*")] == ["earlier work"]
    picker.time.value = "1"
    picker.save.click()
    assert "--start 0:00.48" in picker.message.value


def test_the_notebook_opens_the_picker(tmp_path, monkeypatch):
    notebook = json.loads((Path(__file__).parents[2] / "notebooks/pick_players.ipynb").read_text())
    monkeypatch.chdir(tmp_path)
    counting_video("match.mp4")
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["picker"].selection.image.shape == (48, 64, 3)
