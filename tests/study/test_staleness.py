"""Nothing is called up to date that is missing, or that was made from something else."""

import shutil

import pytest
from project import CLIPS, TINY

from touchline.study.plan.config import merged

NOTHING = "Nothing to be done"
MINE = "results/demo/scores/otb/mine/ope.nc"
TRACKER = """
import json, pathlib, cv2
import touchline

MASK = str(pathlib.Path(__file__).parent / "models" / "mask.png")

class Drifts:
    def init(self, frame, box):
        self.box, name = box, "step" + ".json"
        self.step = json.loads(pathlib.Path("models", name).read_text()) + cv2.imread(MASK).max() / 255
        cv2.imwrite("first.png", frame)
        touchline.create("kcf")
        with open("calls.log", "a") as log:
            log.write("called")

    def update(self, frame):
        return (self.box[0] + self.step, *self.box[1:])
"""


def tracked(jobs):
    return {tuple(job.split()[2::2]) for job in jobs if job.startswith("track ")}


def test_whatever_a_user_s_tracker_reads_is_part_of_its_result(finished):
    pictures = sorted(finished.root.glob("data/demo/otb/Pan/img/*"))
    (finished.root / "lab/models").mkdir(parents=True)
    shutil.copy(pictures[0], finished.root / "lab/models/mask.png")
    for name, text in ("lab/__init__.py", ""), ("lab/drift.py", TRACKER), ("models/step.json", "1"):
        finished.write(name, text)
    finished.write("config/demo.yaml", merged(TINY, {"trackers": {"mine": {"tracker": "lab.drift:Drifts"}}}))
    finished.snakemake(MINE)
    edits = {
        "lab/__init__.py": b"x = 1",
        "lab/models/mask.png": pictures[1].read_bytes(),
        "models/step.json": b"2",
    }
    plain = "src/touchline/trackers/kcf/plain.py"
    for name, content in (edits | {plain: (finished.root / plain).read_bytes() + b"x = 1"}).items():
        assert not finished.pending(MINE)
        before = (finished.root / name).read_bytes()
        (finished.root / name).write_bytes(content)
        assert tracked(finished.pending(MINE)) == {("mine", clip) for clip in CLIPS}, name
        (finished.root / name).write_bytes(before)
    scores = (finished.root / MINE).read_bytes()
    finished.write("models/step.json", "9")
    finished.snakemake(MINE)
    assert (finished.root / MINE).read_bytes() != scores and NOTHING in finished.snakemake(MINE)


def test_a_library_s_pin_or_version_reruns_what_uses_it(finished):
    finished.edit("envs/requirements.txt", "\ntorch==", "\ntorch==1")
    assert not finished.pending()
    finished.edit("envs/requirements.txt", "\nseaborn==", "\nseaborn==1")
    assert finished.pending() == {"notebook comparison", "summary", "site", "all"}
    finished.write("llvmlite-0.1.dist-info/METADATA", "Name: llvmlite\nVersion: 0.1\n")
    assert len(tracked(finished.pending())) == 4 and not any("render" in job for job in finished.pending())


def test_lost_records_mean_one_rerun(finished):
    shutil.rmtree(finished.root / ".snakemake")
    runs = finished.contents("results/demo/boxes/otb/sa")
    finished.edit("src/touchline/trackers/kcf/sa.py", "0.985", "0.8")
    finished.snakemake("all")
    assert finished.contents("results/demo/boxes/otb/sa").keys() == runs.keys()
    assert finished.contents("results/demo/boxes/otb/sa") != runs and NOTHING in finished.snakemake("all")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("results/demo/metrics.json", "summary"),
        ("results/demo/claims.csv", "summary"),
        ("results/demo/tables", "summary"),
        ("results/demo/figures/comparison/main_ope.png", "summary"),
        ("results/demo/boxes", "score otb kcf ope"),
        ("results/demo/boxes/otb/sa/ope/Pan.txt", "score otb sa ope"),
        ("results/demo/runs/otb/sa/ope/Pan.npz", "track otb sa ope Pan"),
        ("results/demo/reports/comparison/tables/main_ope.csv", "notebook comparison"),
        ("results/demo/site/comparison/index.html", "site"),
        ("data/demo/otb/Pan", "render data/demo/otb"),
    ],
)
def test_a_deleted_output_is_missed(finished, name, rule):
    (finished.root / name).rename(finished.root / "elsewhere")
    assert rule in finished.pending()


@pytest.mark.parametrize("name", ["data/demo/otb", "results/demo/site/comparison"])
def test_a_deleted_output_is_made_again_and_only_once(finished, name):
    before = finished.contents(name).keys()
    shutil.rmtree(finished.root / name)
    finished.snakemake("all")
    assert finished.contents(name).keys() == before and NOTHING in finished.snakemake("all")


def test_results_that_git_puts_back_are_not_taken_for_current(finished):
    made = (finished.root / "results/demo/metrics.json").read_text()
    finished.write("results/demo/metrics.json", "{}")
    for command in ("init",), ("add", "results/demo/metrics.json"), ("commit", "-m", "Older results"):
        finished.run("git", *command)
    finished.snakemake("all")
    assert (finished.root / "results/demo/metrics.json").read_text() == made and not finished.pending()
    assert not (finished.root / "results/demo/replaced").exists()


def test_a_result_whose_own_record_is_lost_reruns(finished):
    shutil.rmtree(finished.root / ".made/results/demo/runs/otb/sa")
    assert tracked(finished.pending()) == {("sa", clip) for clip in CLIPS}
