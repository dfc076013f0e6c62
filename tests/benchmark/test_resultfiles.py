import json

import pytest

from touchline.cli.main import main

TRUTH = "51,41,20,30\n53,41,20,30\n55,41,20,30\n"
CORNERS = "51,41,71,71\n53,41,73,71\n55,41,75,71\n"


@pytest.fixture
def score(tmp_path, capsys):
    """Scores the files given by name: the mean IoU, or None if they are refused, and what stderr got."""

    def score(files):
        if not any(name.startswith("truth") for name in files):
            files = files | {"truth/cat.txt": TRUTH}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        status = main(["score", str(tmp_path / "res"), "--truth", str(tmp_path / "truth"), "--json"])
        out, err = capsys.readouterr()
        return None if status else json.loads(out)["mean_iou"], err

    return score


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"res/cat.txt": CORNERS}, "read as x1,y1,x2,y2"),
        ({"res/cat.txt": "x,y,w,h\n61,56,20,30\n63,56,20,30\n65,56,20,30"}, "read as cx,cy,w,h"),
        ({"res/cat.txt": "41,51,30,20\n41,53,30,20\n41,55,30,20"}, "read as y,x,h,w"),
        ({"res/cat.txt": "x0,y0,x1,y1\n" + CORNERS}, ""),
        ({"res/cat.txt": "1\n53,41,20,30\n55,41,20,30"}, ""),
        ({"res/cat.txt": "".join(f"{n},4,{49 + 2 * n},41,20,30,1,1\n" for n in (1, 2, 3))}, ""),
        ({"res/cat/cat_001.txt": TRUTH, "res/cat/cat_time.txt": "0.1\n"}, ""),
        ({"res/cat.txt": TRUTH, "truth/cat/groundtruth.txt": "51,41,20,30\n0\n55,41,20,30"}, "not scored"),
    ],
)
def test_perfect_results_in_other_toolkits_forms(score, files, note):
    overlap, err = score(files)
    assert overlap == 1
    assert note in err and bool(note) == bool(err)


def test_last_rows_without_truth_need_no_result(score):
    overlap, err = score({"res/cat.txt": TRUTH, "truth/cat.txt": TRUTH + "0,0,0,0\n"})
    assert overlap == 0.75 and "by OTB's rules" in err


def test_results_of_another_target_are_scored_with_a_warning(score):
    overlap, err = score({"res/cat.txt": "200,9,20,30\n" * 3})
    assert overlap == pytest.approx(1 / 3) and "begins away from the truth" in err


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"res/cat.txt": "1\n53,41,73,71\n55,41,75,71"}, "fit the truth only as corners"),
        ({"res/cat.txt": TRUTH, "truth/cat.txt": CORNERS}, "give the truth the header x1,y1,x2,y2"),
        ({"res/cat.txt": "0.2,0.3,0.1,0.1\n" * 3}, "fractions of the picture"),
        ({"res/cat.txt": "51,41,20,30\n" + "0.2,0.3,0.1,0.1\n" * 2}, "after the first look like fractions"),
        ({"res/cat.txt": "51,41,20,30\n1\n55,41,20,30"}, "a restart, but no failure before it"),
        ({"res/cat.txt": "2,1,53,41,20,30\n3,1,55,41,20,30"}, "2 rows for frames 2 to 3"),
        ({"res/cat_Mine.mat": ""}, "holds no results of OTB's toolkit"),
        ({"res/mine/cat.txt": TRUTH}, "give the folder that holds it"),
        ({"res/cat_001.txt": TRUTH}, "cat_001.txt is there, but under another name"),
        ({"res/cat.txt": TRUTH, "res/cat/cat_001.txt": TRUTH}, "one result file for a run of cat"),
        ({"res/cat_A.mat": "", "res/cat_B.mat": ""}, "several trackers (A, B)"),
        ({"res/cat/cat_001.bin": "\1\0\3\0\0\0\1"}, "not a whole result of VOT's toolkit"),
        ({"res/cat/cat_00000000.txt": TRUTH}, "needs a dataset in VOT's layout"),
        ({"res/cat.txt": TRUTH, "res/cat_confidence.value": "1\n"}, "1 rows, but cat.txt has 3"),
    ],
)
def test_what_would_get_a_wrong_score_is_refused_with_the_cause(score, files, message):
    overlap, err = score(files)
    (line,) = err.splitlines()
    assert overlap is None and message in line
