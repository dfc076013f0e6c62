import json
from zipfile import ZipFile

import numpy as np
import pytest
from foul_samples import save
from hypothesis import given
from hypothesis import strategies as st

from touchline.cli.main import main
from touchline.core.errors import InputError
from touchline.core.statistics import Estimate
from touchline.datasets.foul_labels import Label, label_of
from touchline.datasets.mvfoul import read_split
from touchline.fouls.scoring.predictions import Prediction, read_predictions, read_truth, write_predictions
from touchline.fouls.scoring.scores import LEADERBOARD, Marks, constant_answer

EVERY_LABEL = {str(i): Label(i // 4, i % 4) for i in range(32)}
labels = st.builds(Label, st.integers(0, 7), st.integers(0, 3))


def record(kind, offence, severity):
    return {"Action class": kind, "Offence": offence, "Severity": severity}


def file_of(path, labels):
    return save(path, {"Actions": {key: label.record() for key, label in labels.items()}})


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        (("Dont know", "Offence", "1.0"), None),
        (("", "Offence", "1.0"), None),
        (("Holding", "Between", "1.0"), None),
        (("Holding", "", "3.0"), None),
        (("Holding", "Offence", "2.0"), None),
        (("Holding", "Offence", "4.0"), None),
        (("Holding", "Offence", ""), None),
        (("Holding", "No Offence", "4.0"), (3, 0)),
        (("Holding", "No offence", "1.0"), (3, 0)),
        (("Dive", "", ""), (7, 1)),
        (("Dive", "Between", "2.0"), (7, 1)),
        (("Dive", "Offence", "3.0"), (7, 2)),
        (("Tackling", "Offence", 5), (0, 3)),
        (("Tackling", "Offence", 3.0), (0, 2)),
        ((" standing  Tackling ", "OFFENCE", "1"), (1, 1)),
        (("Pushing", "No offence", None), (4, 0)),
        (("Pushing", "No offence", 0), (4, 0)),
        (("Dive", "Offence", float("nan")), (7, 1)),
        (("Dont know", "Unknown", "Unknown"), None),
    ],
)
def test_the_filter_and_spellings(fields, label):
    assert label_of(record(*fields)) == label


@given(labels)
def test_a_label_survives_its_record(label):
    assert label_of(label.record()) == label


@pytest.mark.parametrize("name", ["predictions_a.json", "predictions_b.json", "predictions_c.json"])
def test_scores_equal_the_official_evaluators(real_data, capsys, name):
    folder = real_data / "mvfoul" / "scoring"
    main(["fouls", "score", str(folder / "truth.json"), str(folder / name), "--json"])
    expected = json.loads((folder / "expected.json").read_text())[name]
    assert json.loads(capsys.readouterr().out) == pytest.approx(expected, abs=1e-4)


def test_the_real_truth_scores_100_against_itself(real_data):
    path = real_data / "mvfoul/scoring/truth.json"
    truth = read_truth(path)
    assert len(truth) == 251
    assert set(Marks.of(truth, read_predictions(path, truth)).scores().values()) == {100}
    assert constant_answer(truth).scores()["accuracy_offence_severity"] == pytest.approx(100 * 157 / 251)


@given(labels)
def test_any_constant_answer_scores_18_75(label):
    answers = dict.fromkeys(EVERY_LABEL, Prediction.certain(label))
    assert Marks.of(EVERY_LABEL, answers).scores()[LEADERBOARD] == pytest.approx(18.75)


@given(st.lists(st.tuples(labels, labels), min_size=1, max_size=12))
def test_scores_and_intervals_are_finite_whatever_classes_are_absent(pairs):
    truth = {str(i): true for i, (true, _) in enumerate(pairs)}
    marks = Marks.of(truth, {str(i): Prediction.certain(given) for i, (_, given) in enumerate(pairs)})
    for name, draws in marks.resampled().items():
        value, low, high = np.round(Estimate.of(draws), 6)
        assert 0 <= low <= value <= high <= 100
        assert value == pytest.approx(marks.scores()[name])


def test_the_interval_has_the_binomial_width():
    truth = {str(i): Label(0, 0) for i in range(400)}
    marks = Marks.of(truth, {key: Prediction.certain(Label(int(key) % 2, 0)) for key in truth})
    assert Estimate.of(marks.resampled()["accuracy_action"]) == pytest.approx((50, 45.1, 54.9), abs=0.5)


@pytest.mark.parametrize(("right", "low", "high"), [(0, 0, 52.2), (2, 5.3, 85.3), (5, 47.8, 100)])
def test_a_few_actions_get_clopper_and_pearsons_interval(right, low, high):
    truth = {str(i): Label(i, 0) for i in range(5)}
    answers = {key: Prediction.certain(Label(int(key) if int(key) < right else 7, 0)) for key in truth}
    intervals = Marks.of(truth, answers).intervals()
    assert intervals["accuracy_action"] == pytest.approx((20 * right, low, high), abs=2.5)
    assert all(
        each.low <= each.value <= each.high and each.high - each.low > 30 for each in intervals.values()
    )


@pytest.mark.parametrize(
    ("blank", "scores"),
    [
        (record("Holding", "", ""), (100, 50)),
        (record("Holding", "Offence", None), (100, 50)),
        (record("", "Offence", "1.0"), (50, 100)),
        ({}, (50, 50)),
    ],
)
def test_a_blank_answer_is_wrong_in_its_task_and_named(tmp_path, capsys, blank, scores):
    truth = file_of(tmp_path / "truth.json", dict.fromkeys("01", Label(3, 1)))
    answers = save(tmp_path / "p.json", {"Actions": {"0": Label(3, 1).record(), "1": blank}})
    assert main(["fouls", "score", str(truth), str(answers), "--json"]) == 0
    shown = capsys.readouterr()
    assert (
        tuple(json.loads(shown.out)[f"accuracy_{task}"] for task in ("action", "offence_severity")) == scores
    )
    assert "counted as wrong in that task: 1" in shown.err


@pytest.mark.parametrize(
    ("split", "status", "message"),
    [
        ("Val", 2, "predicts the Set 'Val'"),
        ("Test_720p", 0, "1 predicted but not in"),
        ("mine", 0, "such as 1"),
    ],
)
def test_predictions_of_another_split(tmp_path, capsys, split, status, message):
    truth = save(tmp_path / "truth.json", {"Set": "test", "Actions": {"0": Label(0, 1).record()}})
    answers = save(tmp_path / "p.json", {"Set": split, "Actions": dict.fromkeys("01", Label(0, 1).record())})
    assert main(["fouls", "score", str(truth), str(answers)]) == status
    assert message in capsys.readouterr().err


def test_top_two_and_a_single_task():
    truth = {"0": Label(0, 0), "1": Label(0, 1), "2": Label(0, 2), "3": Label(0, 2)}
    scores = Marks.of(truth, dict.fromkeys(truth, Prediction({"sanction": [0.4, 0.3, 0.2, 0.1]}))).scores()
    assert scores == pytest.approx(
        {
            "accuracy_offence_severity": 25,
            "balanced_accuracy_offence_severity": 100 / 3,
            "top2_offence_severity": 50,
        }
    )


def test_missing_ids_are_wrong_and_named_and_extra_ones_ignored(tmp_path, capsys):
    truth = file_of(tmp_path / "truth.json", {"0": Label(0, 1), "7": Label(0, 1)})
    answers = save(tmp_path / "answers.json", {"Actions": {"0": Label(0, 1).record(), "99": "anything"}})
    main(["fouls", "score", str(truth), str(answers)])
    shown = capsys.readouterr()
    assert "1 unpredicted, counted as wrong: 7" in shown.err
    assert "left out of balanced accuracy: No offence" in shown.err
    assert "leaderboard_value 50.00" in " ".join(shown.out.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            {"Actions": {"0": record("Takling", "Offence", "1.0")}},
            "action 0: unknown Action class 'Takling'.*Tackling",
        ),
        ({"Actions": {"0": record("Holding", "Offence", 7)}}, "unknown Severity 7"),
        ({"Actions": {"0": record("Holding", "Offence", "2.0")}}, "action 0 is no legal answer"),
        ({"Actions": {"0": {"class": "Holding"}}}, "action 0 has none of the fields"),
        ({"Actions": {"0": ["Holding"]}}, "action 0: expected an object"),
        ({"Actions": {"action_0": {}}}, "none of its ids"),
        ([1, 2], "expected an object"),
    ],
)
def test_bad_predictions_are_refused_by_name(tmp_path, content, message):
    with pytest.raises(InputError, match=f"answers.json.*{message}"):
        read_predictions(save(tmp_path / "answers.json", content), ["0"])


def test_written_predictions_read_back_and_the_submission_has_only_legal_answers(tmp_path):
    random = np.random.default_rng(0)
    answers = {
        key: Prediction(
            {"type": random.dirichlet([1] * 8).tolist(), "sanction": random.dirichlet([1] * 4).tolist()}
        )
        for key in EVERY_LABEL
    }
    write_predictions(tmp_path / "p.json", "test", answers, [])
    assert read_predictions(tmp_path / "p.json", EVERY_LABEL) == answers
    write_predictions(tmp_path / "solutions.zip", "challenge", answers, [])
    with ZipFile(tmp_path / "solutions.zip") as archive:
        submitted = json.loads(archive.read("predictions_chall.json"))["Actions"]
    legal = [label.record() for label in EVERY_LABEL.values()]
    assert list(submitted) == list(EVERY_LABEL)
    assert all(answer in legal for answer in submitted.values())
    read_back = read_predictions(tmp_path / "solutions.zip", EVERY_LABEL)
    assert {key: prediction.answer() for key, prediction in read_back.items()} == submitted


@pytest.mark.parametrize(
    ("name", "message"), [("p.json", r"s\.zip.p\.json: not valid JSON"), ("folder/p.json", "in no folder")]
)
def test_a_bad_submission_is_refused(tmp_path, name, message):
    with ZipFile(tmp_path / "s.zip", "w") as archive:
        archive.writestr(name, "{")
    with pytest.raises(InputError, match=message):
        read_predictions(tmp_path / "s.zip", ["0"])
    with pytest.raises(InputError, match="not a readable zip"):
        read_predictions(save(tmp_path / "s.zip", {}), ["0"])


def test_answers_that_the_leaderboard_would_count_as_wrong_are_named(tmp_path, capsys):
    truth = file_of(tmp_path / "truth.json", dict.fromkeys("012", Label(7, 1)))
    records = {key: record("Dive", "Offence", severity) for key, severity in enumerate(["1.0", 1, ""])}
    main(["fouls", "score", str(truth), str(save(tmp_path / "p.json", {"Actions": records})), "--json"])
    shown = capsys.readouterr()
    assert "2 normalised, which the leaderboard would not do: 1, 2" in shown.err
    assert json.loads(shown.out)["leaderboard_value"] == 100


def test_an_edited_answer_outranks_its_probabilities(tmp_path):
    edited = Prediction.certain(Label(0, 0)).record() | Label(5, 3).record()
    path = save(tmp_path / "p.json", {"Actions": {"0": edited}})
    assert read_predictions(path, ["0"])["0"] == Prediction.certain(Label(5, 3))


@pytest.mark.parametrize("name", ["truth.json", "p.json", "p.zip"])
def test_an_id_given_twice_is_refused(tmp_path, capsys, name):
    truth, answers = (file_of(tmp_path / each, EVERY_LABEL) for each in ("truth.json", "p.json"))
    doubled = truth.read_text().replace('"8":', '"7":')
    if name == "p.zip":
        with ZipFile(answers := tmp_path / name, "w") as archive:
            archive.writestr("inner.json", doubled)
    else:
        (tmp_path / name).write_text(doubled)
    assert main(["fouls", "score", str(truth), str(answers)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line and "'7' twice" in line


@pytest.mark.parametrize(
    "names",
    [("action_1/clip_0.mp4", "action_01/clip_0.mp4"), ("action_1/clip_1.mp4", "action_1/clip_01.mp4")],
)
def test_two_names_for_one_number_are_refused(tmp_path, names):
    for name in names:
        save(tmp_path / name, "")
    with pytest.raises(InputError, match=r"_01.* and .*_1.* have the same number"):
        read_split(tmp_path)


def test_predict_replaces_only_earlier_predictions(tmp_path, capsys):
    save(tmp_path / "test/action_0/clip_0.mp4", "")
    truth = file_of(tmp_path / "truth.json", EVERY_LABEL)
    with ZipFile(tmp_path / "test.zip", "w") as archive:
        archive.write(truth, "annotations.json")
    for name in ("p.json", "p.zip"):
        write_predictions(tmp_path / name, "test", {"0": Prediction.certain(Label(0, 1))}, [])
    for name, is_refused in {"truth.json": True, "test.zip": True, "p.json": False, "p.zip": False}.items():
        command = ["fouls", "predict", str(tmp_path / "test"), "--model", str(tmp_path / "absent")]
        assert main([*command, "--out", str(tmp_path / name)]) == 2
        assert ("choose another --out" if is_refused else "no such model") in capsys.readouterr().err


def test_details_give_the_confusion_the_recall_and_the_wrong_actions(tmp_path, capsys):
    labels = {"0": Label(0, 1), "1": Label(0, 1), "2": Label(3, 2), "3": Label(0, 2)}
    answers = {"0": Label(0, 1), "1": Label(3, 1), "2": Label(3, 1)}
    command = ["fouls", "score", *(str(file_of(tmp_path / f"{len(x)}.json", x)) for x in (labels, answers))]
    main([*command, "--json"])
    official = json.loads(capsys.readouterr().out)
    main([*command, "--json", "--details"])
    detailed = json.loads(capsys.readouterr().out)
    kind, sanction = detailed.pop("type"), detailed.pop("sanction")
    assert detailed == official and len(official) == 5
    assert kind["recall"] == pytest.approx({"Tackling": 100 / 3, "Holding": 100})
    assert np.mean(list(sanction["recall"].values())) == official["balanced_accuracy_offence_severity"]
    assert sanction["confusion"]["Yellow card"]["No card"] == 1
    assert kind["wrong"] == {
        "1": {"true": "Tackling", "given": "Holding"},
        "3": {"true": "Tackling", "given": "no answer"},
    }
    main(command)
    table, kinds, _ = capsys.readouterr().out.split("\n\n")
    assert [line.split()[0] for line in table.splitlines()[1:]] == list(official)
    assert "1 Tackling 1 0 0 1 0 0 0 0 1 33.33" in " ".join(kinds.split())
    assert "Tackling as Holding: 1\n" in kinds


def test_chances_follow_the_training_counts_and_the_answer_does_not(tmp_path):
    balanced = {"type": [0.5, 0.3, 0.2, 0, 0, 0, 0, 0], "sanction": [0.1, 0.2, 0.3, 0.4]}
    prediction = Prediction(balanced, class_counts={"type": [1] * 8, "sanction": [10, 25, 10, 2.5]})
    assert prediction.chances("sanction") == pytest.approx([0.1, 0.5, 0.3, 0.1])
    assert prediction.answer() == Label(0, 3).record()
    assert Prediction(balanced).chances("sanction") == balanced["sanction"]
    write_predictions(tmp_path / "a.json", "test", {"0": prediction}, [])
    assert read_predictions(tmp_path / "a.json", ["0"])["0"].probabilities == balanced
