"""An override that changes a standard result writes beside it; a notebook's parameters are such overrides."""

import pytest
from project import TINY, Project

from touchline.study.plan.config import merged
from touchline.study.plan.study import open_study

WEIGHED = merged(TINY, {"reports": {"comparison": {"benchmarks": {"main": {"trackers": ["kcf", "sa-kcf"]}}}}})


def plan(study="demo", **overrides):
    return open_study({"study": study, **overrides}, check=False)


def changed(study):
    return {report for report in study.reports.config if study.reports.root(report) != study.results}


def test_a_changed_tracker_writes_beside_the_standard_results(finished):
    standard = finished.contents("results")
    finished.write("narrow.yaml", {"trackers": {"kcf": {"settings": {"window": 1.2}}}})
    output = finished.snakemake("all", "--configfile", "narrow.yaml")
    assert "tracker=kcf" in output and "tracker=sa" not in output
    assert standard.items() <= finished.contents("results").items()
    (beside,) = finished.root.glob("results/demo/ablations/override-*")
    assert f"are in results/demo/ablations/{beside.name}" in output
    before, after = (
        finished.json(f"{at}/metrics.json")["comparison"]["main"] for at in ("results/demo", beside)
    )
    assert before["sa"] == after["sa"] and before["kcf"] != after["kcf"]
    page = (beside / "site/comparison/index.html").read_text()
    assert "trackers.kcf.settings.window" in page
    assert all(f">{each['kcf']['ope']['auc']:g}</td>" in page for each in (before, after))
    assert not finished.pending() and not finished.pending("--configfile", "narrow.yaml")


def test_a_display_name_reaches_the_paper_s_files_and_reruns_only_pages(finished):
    metrics = finished.json("results/demo/metrics.json")
    names = {"trackers": {"kcf": {"name": "Base & co"}}, "datasets": {"otb": {"name": "Drawn"}}}
    finished.write("names.yaml", names)
    output = finished.snakemake("all", "--configfile", "names.yaml")
    assert "tracker=" not in output and finished.json("results/demo/metrics.json") == metrics
    site = finished.root / "results/demo/site/comparison"
    assert r"Base \& co" in (site / "tables/main_ope.tex").read_text()


def test_changed_data_is_made_beside_the_standard_data(finished):
    standard = finished.contents("results", "data")
    finished.write("short.yaml", {"datasets": {"otb": {"make": {"settings": {"frames": 12}}}}})
    finished.snakemake("comparison", "--configfile", "short.yaml")
    assert standard.items() <= finished.contents("results", "data").items()
    assert len(list(finished.root.glob("data/demo/ablations/cache/*/otb/Pan/img/*"))) == 12


def test_papermill_and_snakemake_share_the_runs_of_a_parameter(tmp_path):
    project = Project.create(tmp_path / "project", WEIGHED)
    project.edit(
        "notebooks/comparison.ipynb",
        'name = \\"comparison\\"',
        'scale_weight = None\\nname = \\"comparison\\"',
    )
    project.edit(
        "notebooks/comparison.ipynb",
        "Page(name, study, data,",
        "Page(name, study, data, scale_weight=scale_weight,",
    )
    papermill = "papermill", "notebooks/comparison.ipynb", "out.ipynb", "-p"
    project.run(*papermill, "scale_weight", "0.5")
    assert "Before and after" in (project.root / "out.ipynb").read_text()
    assert project.json("results/demo/reports/comparison/page.json")["trackers"]["sa-kcf"]["settings"] == {}
    assert project.pending("comparison", "--config", "scale_weight=0.5") == {
        "notebook comparison",
        "comparison",
    }
    assert "did you mean scale_weight" in project.run(*papermill, "scale_wieght", "0.5", check=False)
    assert "did you mean scale_weight" in project.refusal("comparison", "--config", "scale_wieght=0.5")


@pytest.mark.parametrize(
    ("overrides", "reports"),
    [
        ({"stable_iou": 0.7}, {"local_tracker", "player_tracking"}),
        ({"local_tracker": "false"}, {"local_tracker", "player_tracking"}),
        ({"clock_mhz": 300}, {"fpga_timing"}),
        ({"clock_mhz": 100}, set()),
        ({"pooling": "mean"}, {"foul_clips", "foul_recognition"}),
        (
            {"linkage": "single"},
            {"blur_thresholds", "confidence_gating", "player_tracking", "general_tracking", "speed"},
        ),
        ({"reports": {"local_tracker": {"parameters": {"traced": "player-aware"}}}}, {"local_tracker"}),
        ({"site": {"footage": True}, "reports": {"speed": None}}, set()),
        (
            {
                "trackers": {"mine": {"tracker": "kcf"}},
                "fouls": {"comparisons": {"mine": {"deep": {"hidden": 9}}}},
            },
            set(),
        ),
        (
            {
                "reports": {
                    "general_tracking": {"benchmarks": {"starts": {"trackers": ["general", "sa-kcf", "sa"]}}}
                }
            },
            set(),
        ),
    ],
)
def test_which_pages_an_override_changes(overrides, reports):
    assert changed(plan(**overrides)) == reports


def test_a_parameter_names_its_folder_and_needs_only_the_results_that_it_changes():
    study = plan(clock_mhz=300)
    assert study.reports.summary == "results/demo/ablations/clock_mhz-300"
    assert not any("ablations" in path for path in study.reports.results("fpga_timing"))
    assert (
        plan(local_tracker="false").config["trackers"]["player-aware-no-additions"]["settings"][
            "local_tracker"
        ]
        is False
    )


def test_a_changed_tracker_that_equals_a_standard_one_takes_its_runs():
    study = plan(trackers={"player-aware-vote": {"settings": {"judge": None, "stable_iou": 0.85}}})
    folders = study.tracking.folders("crossings", "player-aware-vote")
    assert folders["runs"] == "results/demo/runs/crossings/player-aware-strict"


def test_a_copy_in_place_of_a_download_is_the_standard_study(tmp_path):
    assert not changed(plan("full", datasets={"otb": {"path": str(tmp_path)}}))
    assert "scale_adaptation" in changed(plan("demo", datasets={"otb": {"path": str(tmp_path)}}))


def test_an_added_report_s_parameters_leave_the_standard_study_alone():
    study = plan(reports={"mine": {"notebook": "comparison", "parameters": {"scale_weight": 0.5}}})
    assert study.standard.config["trackers"].get("sa-kcf") is None and "scale_adaptation" in changed(study)


def test_an_override_that_spares_a_download_does_not_fetch_it_for_comparison():
    reports = plan("full", fouls={"games": {"cut": False}}).reports
    assert (
        reports.before("foul_clips")
        == []
        != plan(fouls={"games": {"cut": False}}).reports.before("foul_clips")
    )


def test_a_list_may_arrive_as_text():
    assert plan(scales="[0.9, 1,1.1]").tracking.variant("sa-kcf")["settings"] == {"scales": [0.9, 1, 1.1]}
