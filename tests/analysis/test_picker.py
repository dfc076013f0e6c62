"""The picker as a user meets it: in Chromium, with real mouse and key events."""

import base64
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection
from pathlib import Path

import cv2
import numpy as np
import pytest
from browser import chromium
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from video_samples import encode, number_of, numbered

from touchline.analysis.picker import Picker
from touchline.analysis.picker.box_file import merge
from touchline.analysis.picker.server import PickerServer
from touchline.analysis.starts import Start, read_starts
from touchline.cli.main import main

FILE, HEADER = Path("players.csv"), "frame,id,x,y,w,h"
CTRL, SHIFT = 2, 8
STAGE = "all('.touchline-picker svg')[0]"
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "src")}


class Page:
    """Points are in the frame's pixels."""

    def __init__(self, browser):
        self.browser, self.value = browser, browser.value

    def go(self, url):
        self.value("Event.prototype.preventDefault = () => {}")  # or unsaved work would hold the page
        self.browser.open(url)

    def open(self, url):
        self.go(url)
        self.wait_for_picture()

    def until(self, script, seconds=20):
        deadline = time.monotonic() + seconds
        while not self.value(f"Boolean({script})"):
            assert time.monotonic() < deadline, (script, self.value("document.body.innerText"))
            time.sleep(0.02 if seconds <= 20 else 0.3)

    def wait_for_picture(self, seconds=20):
        self.until("all('.touchline-picker image[href]').length", seconds)

    def status(self):
        self.until("all('.touchline-picker')[0].dataset.state != 'saving'")
        return self.value("all('.touchline-picker [role=status]')[0].textContent")

    def saved(self):
        assert re.search("Saved|No boxes", self.status())
        return FILE.read_text(encoding="utf-8").splitlines()[1:]

    def labels(self):
        return self.value("all('.touchline-picker text').map(each => each.textContent)")

    def frame(self):
        picture = base64.b64decode(self.value("all('image')[0].getAttribute('href')").split(",")[1])
        return number_of(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR))

    def screen(self, x, y):
        return self.value(
            f"const p = new DOMPoint({x}, {y}).matrixTransform({STAGE}.getScreenCTM()); [p.x, p.y]"
        )

    def mouse(self, kind, place, **more):
        self.browser.send("Input.dispatchMouseEvent", type=f"mouse{kind}", x=place[0], y=place[1], **more)

    def stroke(self, start, end, button="left", count=1, modifiers=0):
        for kind, place in (("Pressed", start), ("Moved", end), ("Released", end)):
            if kind != "Moved" or start != end:
                self.mouse(kind, place, button=button, clickCount=count, modifiers=modifiers)

    def drag(self, x1, y1, x2, y2, **how):
        self.stroke(self.screen(x1, y1), self.screen(x2, y2), **how)

    def click(self, css):
        script = f"const r = all('.touchline-picker {css}')[0].getBoundingClientRect();"
        self.stroke(*[self.value(f"{script} [r.x + r.width / 2, r.y + r.height / 2]")] * 2)

    def key(self, key, modifiers=0, **more):
        for kind in ("keyDown", "keyUp"):
            self.browser.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=modifiers, **more)

    def type(self, css, text, enter=True):
        self.click(css)
        self.value("document.activeElement.select()")
        self.browser.send("Input.insertText", text=text)
        if enter:
            self.key("Enter", text="\r", windowsVirtualKeyCode=13)

    def wait_for_frame(self, number):
        self.until(f"all('[name=frame]')[0].value == {number}")


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "it's <b>$(x).mp4"
    return encode(path, [numbered(index, 320, 180) for index in range(40)])


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        browser.resize(900, 760)
        yield browser


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(footage):
    with PickerServer(Picker(footage, FILE, time="0.5", tracker="opencv-mosse")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser, server):
    page = Page(browser)
    page.open(server.url)
    return page


def test_drags_add_boxes_that_the_command_shown_follows(page):
    assert page.frame() == 12 and not FILE.exists()
    page.drag(40, 60, 20, 20)
    page.drag(300, 150, 330, 200)  # past the edge
    page.drag(100, 100, 100.7, 100.7)  # a click that slips
    page.drag(100, 100, 140, 101)
    for count in (1, 2):
        page.drag(200, 50, 200, 50, count=count)
    page.drag(30, 30, 60, 80, modifiers=SHIFT)
    assert page.saved() == ["13,1,20,20,20,40", "13,2,300,150,20,30", "13,3,190,35,20,30", "13,4,30,30,30,50"]
    assert main(shlex.split(page.value("all('code')[0].textContent"))[1:]) == 0
    assert Path("players-tracks.csv").read_text().splitlines()[1].startswith("13,1,20.00,20.00,20.00,40.00")
    assert not list(Path().glob("*previous*"))


def test_a_file_is_reloaded_and_edits_keep_ids_and_columns(page, server):
    FILE.write_text(
        f"{HEADER},Name,role\n13,4,20,20,20,40,'=Son,a\n13,7,90,20,20,40,<b>손</b>,b\n13,9,150.5,20,20,40,,\n",
        "utf-8",
    )
    page.open(server.url)
    assert page.labels() == ["4 =Son", "7 <b>손</b>", "9"]
    before = page.saved()
    page.drag(30, 40, 30, 40)
    page.key("Delete")
    page.drag(100, 40, 110, 50)
    page.drag(120, 70, 130, 90)
    page.key("ArrowLeft")
    page.type(".cells input", 'Kane, "H"')
    after = ['13,7,99,30,30,60,"Kane, ""H""",b', "13,9,150.5,20,20,40,,"]
    assert page.saved() == after
    page.click("[name=undo]")
    for _ in range(4):
        page.key("z", CTRL)
    assert page.saved() == before
    for _ in range(5):
        page.click("[name=redo]")
    assert page.saved() == after
    assert not list(Path().glob("*previous*"))


def test_changing_the_time_keeps_the_boxes_and_a_later_box_corrects_a_track(page):
    page.drag(20, 20, 40, 60)
    page.type(".cells input", "Son")
    page.type("[name=time]", "0:01", enter=False)
    page.click("[name=save]")
    page.wait_for_frame(26)
    assert (page.frame(), page.labels(), page.saved()) == (25, [], ["13,1,20,20,20,40,Son"])
    page.type("[name=time]", "9:00")
    page.until("document.body.innerText.includes('is 0:01.6 long')")
    page.drag(50, 20, 70, 60)
    page.type("[name=id]", "1")
    page.drag(150, 20, 170, 60)
    page.type("[name=id]", "1")
    assert "Another box in this frame has id 1" in page.status() and page.labels() == ["1 Son", "2"]
    starts = [(each.frame, each.id, each.cells["name"]) for each in read_starts(FILE, 0).starts]
    assert starts == [(12, 1, "Son"), (25, 1, "Son"), (25, 2, "")]
    page.type("[name=frame]", "3")
    page.until("all('[name=time]')[0].value == '0:00.08'")
    page.click("[name=undo]")
    page.wait_for_frame(26)  # where the undone box was
    assert page.labels() == ["1 Son"]


def test_the_detector_adds_those_who_have_no_box_in_one_step(page, monkeypatch):
    def detect(image):
        assert number_of(image) == 12
        return np.array(
            [[200, 20, 20, 40, 0.9], [21, 22, 20, 40, 0.9], [90.2, 20, 20, 40, 0.7], [9, 99, 9, 9, 0.1]]
        )

    monkeypatch.setattr("touchline.analysis.picker.answers.detect_players", detect)
    page.drag(20, 20, 40, 60)
    for said in ("Found 2", "Found nobody"):
        page.click("[name=detect]")
        page.until(f"document.body.innerText.includes('{said}')")
        assert page.saved() == ["13,1,20,20,20,40", "13,2,90,20,20,40", "13,3,200,20,20,40"]
    page.click("[name=undo]")
    assert page.saved() == ["13,1,20,20,20,40"]


def test_the_shipped_detector_finds_nobody_in_stripes(footage):
    assert Picker(footage, FILE).answer({"action": "detect", "given": {"frame": 0, "drawn": []}}) == {
        "boxes": []
    }


def test_boxes_land_where_they_are_drawn_when_zoomed_and_panned(page):
    place, next_to_it = page.screen(200, 100), page.screen(210, 100)
    page.mouse("Wheel", place, deltaX=0, deltaY=-240)
    page.until(f"{STAGE}.viewBox.baseVal.width < 320")
    assert page.screen(200, 100) == pytest.approx(place, abs=2)
    assert page.screen(210, 100)[0] > next_to_it[0] + 10
    page.drag(200, 100, 180, 100, button="right")
    assert page.screen(200, 100)[0] < place[0] - 50
    page.drag(200, 100, 204, 109)
    assert page.saved() == ["13,1,200,100,4,9"]


@pytest.mark.parametrize("size", [(1280, 500), (375, 667)])
def test_the_message_and_the_picture_are_on_screen(page, size):
    page.browser.resize(*size)
    edges = page.value(
        "all('[role=status], svg, [name=save]').map(each => each.getBoundingClientRect().toJSON())"
    )
    page.browser.resize(900, 760)
    assert all(each["right"] <= size[0] and each["bottom"] <= size[1] and each["height"] for each in edges)


def test_a_failed_write_is_said_and_loses_nothing(page, tmp_path):
    FILE.mkdir()
    page.drag(20, 20, 40, 60)
    page.type(".cells input", "=Son")
    assert page.status().startswith("Not saved: ") and "Saved" not in page.status()
    assert page.value("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "got"))
    page.click("[name=download]")
    for _ in range(500):
        time.sleep(0 if (got := tmp_path / "got" / FILE).exists() and got.stat().st_size else 0.02)
    assert [(each, each.cells) for each in read_starts(got, 0).starts] == [
        (Start(1, 12, (20, 20, 20, 40)), {"name": "=Son"})
    ]
    FILE.rmdir()
    FILE.write_text("half typed")
    page.click("[name=save]")
    assert page.status().startswith("Not saved: ") and FILE.read_text() == "half typed"
    FILE.unlink()
    page.click("[name=save]")
    assert page.saved() == ["13,1,20,20,20,40,'=Son"]


def test_edits_made_elsewhere_are_said_and_kept(page):
    page.drag(20, 20, 40, 60)
    page.saved()
    FILE.write_text(f"{HEADER},name\n13,1,20,20,20,40,Son\n13,2,90,20,20,40,Kane\n")
    page.drag(150, 20, 170, 60)
    assert page.saved() == ["13,1,20,20,20,40,Son", "13,2,90,20,20,40,Kane", "13,3,150,20,20,40,"]
    assert "changed elsewhere" in page.status() and page.labels() == ["1 Son", "2 Kane", "3"]
    FILE.write_text(theirs := FILE.read_text().replace("Son", "Bale"))
    page.drag(30, 40, 40, 40)
    assert page.saved()[0] == "13,1,30,20,20,40,Son" and "players.previous.csv" in page.status()
    assert Path("players.previous.csv").read_text() == theirs
    FILE.unlink()
    page.click("[name=save]")
    assert len(page.saved()) == 3


def test_a_file_of_another_layout_is_kept_once_it_is_changed(page, server):
    FILE.write_text(text := "# kick-off\nleft;top;right;bottom;name\n20;20;40;60;Son\n")
    page.open(server.url)
    page.click("[name=save]")
    assert page.status().startswith("Saved: 1 box") and FILE.read_text() == text
    page.drag(30, 40, 30, 40)
    page.key("Delete")
    assert page.saved() == [] and Path("players.previous.csv").read_text() == text
    page.open(server.url)
    assert page.status().startswith("No boxes")


def versions():
    rows = st.dictionaries(st.tuples(st.integers(1, 4), st.integers(0, 1)), st.integers(0, 2), max_size=5)
    return rows.map(lambda places: [Start(*key, (x, 0, 9, 9)) for key, x in places.items()])


@given(versions(), versions(), versions())
def test_a_merge_drops_no_new_box_without_saying_so(base, ours, theirs):
    rows, clashed = merge(base, ours, theirs)
    assert {(row.frame, row.box) for row in set(ours) - set(base)} <= {(row.frame, row.box) for row in rows}
    assert clashed or set(theirs) - set(base) <= set(rows)
    assert set(merge(base, ours, base)[0]) == set(ours)


def test_only_the_secret_address_answers(server):
    def status(method, path, body=None):
        connection = HTTPConnection(*server.server_address)
        connection.request(method, path, body)
        with connection.getresponse() as response:
            return response.status

    request = json.dumps({"action": "open", "given": {}})
    assert server.server_address[0] == "127.0.0.1"
    assert [status("GET", path) for path in (server.root, "/", "/picker.js")] == [200, 404, 404]
    assert [status("POST", path, request) for path in (f"{server.root}ask", "/ask")] == [200, 404]
    assert status("POST", f"{server.root}ask", "{") == 400


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ("--out players.csv", "earlier work", "holds no rows"),
        ("--out players.csv", f"{HEADER}\n99,1,5,5,9,9", "frame 99, but the footage has 40"),
        ("--out players.csv", "5,5,9,9\n" * 5002, "limit of 5000 rows"),
        ("--out players.csv --start 9:00", "", "is 0:01.6 long"),
        ("--out players.csv --port 70000", "", "port 70000"),
        ("--out players.mp4", "", "go in a table"),
    ],
    ids=range(6),
)
def test_bad_input_is_one_line(footage, capsys, options, text, message):
    FILE.write_text(text)
    assert main(["pick", str(footage), "--no-browser", *options.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and FILE.read_text() == text


def test_the_command_needs_no_jupyter_and_its_page_notices_when_it_stops(browser, footage):
    light = "import sys; sys.modules.update(anywidget=None, ipywidgets=None, IPython=None);"
    light += "from touchline.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", light, "pick", footage, "--out", FILE, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as process:
        try:
            page = Page(browser)
            page.open(re.search(r"http\S+", process.stderr.readline())[0])
            page.drag(20, 20, 40, 60)
            assert page.saved() == ["1,1,20,20,20,40"]
        finally:
            process.terminate()
        assert process.communicate()[0].startswith("touchline track ") and process.returncode == 0
    page.drag(50, 20, 70, 60)
    assert page.status().startswith("Not saved: ") and page.labels() == ["1", "2"]


@pytest.fixture
def jupyter_lab(tmp_path):
    """The address of a JupyterLab that has no settings of the user's, and asks no other host for anything."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = "--no-browser --allow-root --port=0 --expose-app-in-browser --LabApp.extension_manager=readonly"
    options += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url=None"
    environment = ENVIRONMENT | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            while not (
                found := [
                    text for each in Path("jupyter").glob("jpserver-*.json") if (text := each.read_text())
                ]
            ):
                assert process.poll() is None
                time.sleep(0.1)
            info = json.loads(found[0])
            yield f"http://localhost:{info['port']}/lab/tree/pick_players.ipynb?token={info['token']}"
        finally:
            process.send_signal(signal.SIGTERM)


def test_the_notebook_works_in_jupyter_lab_and_a_second_run_keeps_the_boxes(browser, footage, jupyter_lab):
    shutil.copy(footage, "match.mp4")
    shutil.copy(ROOT / "notebooks/pick_players.ipynb", ".")
    page = Page(browser)
    page.go(jupyter_lab)
    page.until("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'", 120)
    for corner in (20, 120):
        page.value("all('.touchline-picker').forEach(each => each.remove())")
        page.value("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        page.wait_for_picture(120)
        page.value(f"{STAGE}.scrollIntoView({{block: 'center'}}); new Promise(done => setTimeout(done, 300))")
        page.drag(corner, 20, corner + 20, 60)
        page.key("ArrowDown", windowsVirtualKeyCode=40)  # which JupyterLab has a use for too
        page.saved()
    assert page.saved() == ["1,1,20,21,20,40", "1,2,120,21,20,40"]
