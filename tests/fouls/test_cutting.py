import json
import shutil
import threading
from pathlib import Path

import pytest
from foul_samples import save
from video_samples import encode, numbered, numbers

from touchline.cli.main import main
from touchline.core import parallel
from touchline.core.errors import InputError
from touchline.datasets.mvfoul import read_split
from touchline.datasets.soccernet_v2 import find_games, read_game
from touchline.footage.frames import open_frames
from touchline.fouls.clips import cutting
from touchline.fouls.clips.cutting import cut_games

FRAMES = 250


def event(half, position, label="Foul"):
    return {"gameTime": f"{half} - 00:00", "label": label, "position": str(position), "team": "home"}


def replay(end, foul, half=1):
    link = {"half": "1", "label": "Foul", "position": str(foul)}
    return {**event(half, end, "Spider camera"), "replay": "replay", "link": link}


def game(folder, *positions, video="1_224p.mkv", times=None):
    save(folder / "Labels-v2.json", {"annotations": [event(1, position) for position in positions]})
    encode(folder / video, [numbered(index) for index in range(FRAMES)], times=times)
    return folder


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".cut.json")


def frames(out, action=0, view=0):
    return numbers(open_frames(out / f"action_{action}/clip_{view}.mp4").read())


def test_a_clip_is_exact_to_the_frame(tmp_path):
    out = tmp_path / "out"
    main(["fouls", "cut", str(game(tmp_path / "$(a) 'b' 한", 4039, 5000)), "--out", str(out)])
    assert frames(out, 0) == list(range(25, 150))
    assert frames(out, 1) == list(range(50, 175))
    assert open_frames(out / "action_0/clip_0.mp4").fps == 25
    assert [len(action.views) for action in read_split(out).actions] == [1, 1]
    assert names(out) == ["action_0", "action_1", "annotations.json"]


def test_the_ends_are_padded_and_duplicates_cut_once(tmp_path):
    out = tmp_path / "out"
    cut = cut_games(games=game(tmp_path / "g", 9600, 1000, 1000, 10_000, 60_000), out=out)
    assert frames(out, 0) == [0] * 50 + list(range(75))
    assert frames(out, 1) == list(range(165, 250)) + [249] * 40
    assert [action["Clips"][0]["Padding"] for action in cut["Actions"].values()] == [[50, 0], [0, 40]]
    assert cut["Duplicate fouls"] == 1
    assert ["outside the video" in note for note in cut["Skipped"]] == [True, True]


@pytest.mark.parametrize(("interval", "origin"), [(50, 0), (100 / 3, 0), (40, 1400)])
def test_cutting_goes_by_time_from_the_first_frame(tmp_path, interval, origin):
    times = [origin + round(index * interval) for index in range(FRAMES)]
    cut_games(games=game(tmp_path / "g", 5000, times=times), out=tmp_path / "out")
    assert frames(tmp_path / "out") == [int(number * 40 / interval + 1e-6) for number in range(50, 175)]


def test_the_kick_off_offset_applies_to_hq_files_only(tmp_path):
    folder = game(tmp_path / "g", 4000, video="1_HQ.mkv")
    with pytest.raises(InputError, match=r"video\.ini: need start_time_second"):
        cut_games(games=folder, out=tmp_path / "out")
    (folder / "video.ini").write_text("[1_HQ.mkv]\r\nstart_time_second = 1.6\r\n", encoding="utf-8-sig")
    cut_games(games=folder, out=tmp_path / "out")
    assert frames(tmp_path / "out")[75] == 140
    shutil.copy(folder / "1_HQ.mkv", folder / "1_224p.mkv")
    cut_games(games=folder, out=tmp_path / "out")
    assert frames(tmp_path / "out")[75] == 100


def test_replays_stay_inside_their_shot_and_are_marked_unaligned(tmp_path):
    folder = game(tmp_path / "g", 3000)
    shots = [{**event(1, 6000, "Main camera left"), "replay": "real-time"}, replay(8000, 3400)]
    shots += [replay(end, 3000) for end in (8400, 8800, 9200)] + [replay(9600, 7000)]
    save(folder / "Labels-cameras.json", {"annotations": shots})
    clips = cut_games(games=folder, out=tmp_path / "out")["Actions"]["0"]["Clips"]
    assert [clip["Aligned"] for clip in clips] == [True, False, False, False]
    assert clips[0]["Camera type"] == "Main camera left"
    assert frames(tmp_path / "out", view=1) == [150] * 50 + list(range(150, 200)) + [199] * 25
    assert clips[1]["Padding"] == [50, 25]


def test_the_result_does_not_depend_on_the_threads(tmp_path):
    folder = game(tmp_path / "g", 3000, 4000, 5000)
    results = []
    for threads in (1, 3):
        cut_games(games=folder, out=tmp_path / "out", threads=threads)
        results.append([path.read_bytes() for path in sorted((tmp_path / "out").rglob("*.*"))])
    assert results[0] == results[1]


def test_a_truncated_half_is_an_error_alone_and_a_named_skip_among_games(tmp_path):
    video = game(tmp_path / "games/a", 4000) / "1_224p.mkv"
    video.write_bytes(video.read_bytes()[:-2000])
    with pytest.raises(InputError, match=r"1_224p\.mkv.*truncated"):
        cut_games(games=tmp_path / "games", out=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["games"]
    game(tmp_path / "games/b", 4000)
    cut = cut_games(games=tmp_path / "games", out=tmp_path / "out")
    assert (len(cut["Actions"]), len(cut["Skipped"])) == (1, 1)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"annotations": [{"label": "Foul", "gameTime": "1 - 00:04"}]}, "'position' is missing"),
        ({"annotations": [event(1, "soon")]}, "not SoccerNet-v2 labels"),
        ([], "not SoccerNet-v2 labels"),
        ({"annotations": [event(1, 4000, "Goal")]}, "lists no foul"),
        ({"annotations": [event(2, 4000)]}, "half 2 has no video"),
    ],
)
def test_unusable_labels_say_why(tmp_path, labels, message):
    save(game(tmp_path / "g") / "Labels-v2.json", labels)
    with pytest.raises(InputError, match=message):
        cut_games(games=tmp_path / "g", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_with_files_is_not_replaced(tmp_path, capsys):
    folder = game(tmp_path / "g", 4000)
    assert main(["fouls", "cut", str(folder), "--out", str(folder)]) == 2
    assert "not empty" in capsys.readouterr().err
    assert (folder / "1_224p.mkv").exists()


def test_an_empty_folder_is_filled_in_place(tmp_path, monkeypatch):
    folder, out = game(tmp_path / "g", 4000), save(tmp_path / "out/.DS_Store", "mine").parent
    monkeypatch.chdir(out)
    assert main(["fouls", "cut", str(folder), "--out", "."]) == 0
    assert names(Path()) == [".DS_Store", "action_0", "annotations.json"]


def test_the_api_replaces_an_earlier_cut_and_nothing_else(tmp_path):
    out = tmp_path / "out"
    cut_games(games=game(tmp_path / "a", 4000, 5000), out=out)
    with pytest.raises(InputError, match="no clip was cut"):
        cut_games(games=game(tmp_path / "late", 60_000), out=out)
    assert names(out) == ["action_0", "action_1", "annotations.json"]
    cut_games(games=game(tmp_path / "b", 4000), out=out)
    save(out / "notes.json", "mine")
    with pytest.raises(InputError, match=r"holds notes\.json"):
        cut_games(games=tmp_path / "a", out=out)
    assert names(out) == ["action_0", "annotations.json", "notes.json"]


def label(out):
    path = out / "annotations.json"
    path.write_text(path.read_text().replace('"Offence": ""', '"Offence": "Offence"'))


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (label, "annotations.json"),
        (lambda out: save(out / "action_0/notes.json", "mine"), "notes.json"),
        (lambda out: save(out / "action_0/clip_0.mp4", "trimmed"), "clip_0.mp4"),
        (lambda out: save(out / "action_7/clip_0.mp4", "mine"), "action_7"),
        (lambda out: (out / ".cut.json").unlink(missing_ok=True), "action_0"),
    ],
)
def test_an_edited_cut_is_refused_before_any_work(tmp_path, monkeypatch, edit, named):
    folder, out = game(tmp_path / "g", 4000), tmp_path / "out"
    cut_games(games=folder, out=out)
    edit(out)
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    monkeypatch.setattr(cutting, "read_game", pytest.fail)
    with pytest.raises(InputError, match=named):
        cut_games(games=folder, out=out)
    assert main(["fouls", "cut", str(folder), "--out", str(out)]) == 2
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_labels_typed_during_a_cut_are_kept(tmp_path, monkeypatch):
    folder, out = game(tmp_path / "g", 4000), tmp_path / "out"
    cut_games(games=folder, out=out)
    monkeypatch.setattr(cutting, "read_game", lambda folder: label(out) or read_game(folder))
    with pytest.raises(InputError, match=r"annotations\.json"):
        cut_games(games=folder, out=out)
    assert '"Offence": "Offence"' in (out / "annotations.json").read_text()


def test_a_cut_that_was_only_copied_browsed_or_thinned_is_replaced(tmp_path):
    folder = game(tmp_path / "g", 4000)
    cut_games(games=folder, out=tmp_path / "first")
    out = shutil.copytree(tmp_path / "first", tmp_path / "out", copy_function=shutil.copyfile)
    save(out / "action_0/.DS_Store", "")
    (out / "annotations.json").unlink()
    cut_games(games=folder, out=out)
    assert names(out) == ["action_0", "annotations.json"]


def test_the_command_uses_every_core_and_a_long_foul_holds_up_no_other(tmp_path, monkeypatch):
    last_began, real = threading.Event(), cutting._cut_action

    def cut_action(job, replays):
        if job.folder.name == "4":
            last_began.set()
        assert job.folder.name != "0" or last_began.wait(60)
        return real(job, replays)

    monkeypatch.setattr(cutting, "_cut_action", cut_action)
    monkeypatch.setattr(parallel, "available_cores", lambda: 2)
    folder = game(tmp_path / "g", *range(3000, 8000, 1000))
    assert main(["fouls", "cut", str(folder), "--out", str(tmp_path / "out")]) == 0


def test_real_labels_hold_mvfouls_live_clips_and_replays(real_data):
    games = {game.name: game for game in map(read_game, find_games(real_data / "soccernet-v2"))}
    assert sum(len(game.fouls) + game.duplicates for game in games.values()) == 152
    for action in json.loads((real_data / "mvfoul/sample/annotations.json").read_text())["Actions"].values():
        live, *replays = (clip["Timestamp"] for clip in action["Clips"])
        (foul,) = (f for f in games[action["UrlLocal"].replace("\\", "/")].fouls if f.position_ms == live)
        assert all(any(shot.start_ms < time < shot.end_ms for shot in foul.replays) for time in replays)


def test_real_labels_over_a_generated_half(real_data, tmp_path):
    folder = tmp_path / "game"
    shutil.copytree(find_games(real_data / "soccernet-v2")[0], folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    fouls = [foul for foul in read_game(folder).fouls if foul.half == 2]
    # Only the frames around the fouls are written; the file's rate varies in between.
    shown = sorted(
        {0, 50 * 60 * 25}.union(*(range(f.position_ms // 40 - 80, f.position_ms // 40 + 55) for f in fouls))
    )
    encode(folder / "2_224p.mkv", [numbered(n % 256) for n in shown], times=[40 * n for n in shown])
    cut = cut_games(games=folder, out=tmp_path / "out")
    assert len(cut["Actions"]) == len(fouls) > 5
    for number, foul in enumerate(fouls):
        assert frames(tmp_path / "out", number) == [
            (foul.position_ms // 40 + n) % 256 for n in range(-75, 50)
        ]
        assert len(cut["Actions"][str(number)]["Clips"]) == 1 + min(len(foul.replays), 3)
    assert "half 1 has no video" in cut["Skipped"][0]


def test_a_typed_label_is_read_or_named(tmp_path, capsys):
    labels = ["Foul.", " FOUL", "'foul'", "Fuol", "Corner", "yellow card"]
    events = [event(1, 1000 * place, label) for place, label in enumerate(labels)]
    events.append(event(2, 754) | {"gameTime": "2 – 12:34"})
    save(tmp_path / "Labels-v2.json", {"annotations": events})
    assert [foul.position_ms for foul in read_game(tmp_path).fouls] == [0, 1000, 2000, 754]
    unknown, clock = capsys.readouterr().err.splitlines()
    assert "SoccerNet's: 'Fuol' (1);" in unknown and "that time is 754000" in clock
