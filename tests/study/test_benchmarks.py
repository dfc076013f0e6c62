"""One comparison page on benchmarks with rules of their own."""

import zipfile

import benchmarks
from benchmarks import write
from project import TINY, Project

BOX, HALF = [11, 11, 20, 20], [11, 11, 20, 10]


def test_a_page_shows_each_benchmark_s_own_measures_and_rules(tmp_path):
    got, names = tmp_path / "got", ["GOT-10k_Val_000001", "GOT-10k_Val_000002", "GOT-10k_Test_000001"]
    for name, frames in zip(names, (2, 4, 3), strict=True):
        benchmarks.got10k(got, name, [BOX] * frames)
        write(tmp_path / "boxes" / f"{name}.txt", [BOX, HALF, BOX, BOX][:frames])
    write(tmp_path / "vot/cat/groundtruth.txt", [BOX] * 4)
    benchmarks.images(tmp_path / "vot/cat/color", "%08d.jpg", range(1, 5))
    write(tmp_path / "boxes/cat.txt", [BOX] * 4)
    datasets = {
        "val": {"layout": "got10k", "path": str(got)},
        "test": {"layout": "got10k-test", "path": str(got)},
        "long": {"layout": "vot-lt", "path": str(tmp_path / "vot")},
    }
    chosen = {name: {"dataset": name, "trackers": ["theirs"]} for name in datasets}
    study = {"datasets": datasets, "trackers": {"theirs": {"results": str(tmp_path / "boxes")}}}
    project = Project.create(
        tmp_path / "project", TINY | study | {"reports": {"comparison": {"benchmarks": chosen}}}
    )
    project.snakemake("comparison", cores=1)

    metrics = project.json("results/demo/reports/comparison/page.json")["metrics"]["comparison"]
    assert metrics["val"]["theirs"]["ope"]["ao"] == 0.75
    assert metrics["long"]["theirs"]["ope"]["tracking_recall"] == 0.75
    html = (project.root / "results/demo/reports/comparison/report.html").read_text()
    assert all(text in html for text in ("frames weigh equally", "SR at 0.75", "F-score", "submission.zip"))
    with zipfile.ZipFile(project.root / "results/demo/boxes/test/theirs/ope/submission.zip") as bundle:
        assert f"{names[2]}/{names[2]}_001.txt" in bundle.namelist()
