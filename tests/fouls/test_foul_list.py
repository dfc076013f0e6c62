import csv

import pytest
from video_samples import encode, numbered, numbers

from touchline.cli.main import main
from touchline.core.errors import InputError
from touchline.datasets.foul_labels import Label
from touchline.datasets.mvfoul import read_annotations, read_split
from touchline.footage.frames import open_frames
from touchline.fouls.clips.foul_list import read_fouls
from touchline.fouls.clips.listed_cutting import cut_listed
from touchline.fouls.clips.match_clock import KickOff

MATCH = 6600  # seconds


@pytest.fixture
def read(tmp_path):
    def seconds(text, *kick_offs):
        (tmp_path / "fouls.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
        fouls = read_fouls(tmp_path / "fouls.csv", MATCH, list(map(KickOff.parse, kick_offs)))
        return pytest.approx([foul.seconds for foul in fouls])

    return seconds


@pytest.mark.parametrize(
    "text",
    [
        "12:34|45:10",
        "time|12:34|45:10",
        "\ufeffFouls, 3 May||No.;Time;Note|#7;12:34;|;;|#9;0:45:10,0;a, b",
        "team\ttime (mm:ss)\t|a\t12:34\tunnamed|b\t45:10\t",
        "Time (mm:ss)|12:34:00|45:10:00",
        "time|12:34|45:10:00",
        "time|12:34:00 PM|1 day, 21:10:00",
        "time|12:12:34 AM|1899-12-30 00:45:10",
        "time|0.008726852|3.1365741E-02",
        "time;a|0,523611111;|1,881944444;",
        "time,a|12'34\",|45m10s,",
        'time,a|\'12:34,|="45:10",',
        "seconds|754|2710",
        "time|754|2710.0",
        "time (ms)|754000|2710000",
        "second,minute|34,12|10,45",
        "minute,time|13,12:34|46,45:10",
        "half,match time,video time|1,10:00,12:34|2,46:00,45:10",
        "half,time|1st,12:34|First half,45+0:10",
    ],
)
def test_the_same_times_as_they_are_typed_and_saved(read, text):
    assert read(text) == [754, 2710]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time|0:12|1:20", "line 2: '0:12' may be minutes and seconds, or hours"),
        ("time|0:12:00|1:20:00", "added :00; name the column"),
        ("time|12:34:00|1:05:10", "line 2.*write it as 0:MM:SS"),
        ("time|12|67", "seconds or minutes"),
        ("time|12.34|67.10", "seconds or minutes"),
        ("minute|12.34|67.1", "seconds or a fraction"),
        ("minute|12|67", "only the minute"),
        ("time|12:34|45+2", r"line 3: '45\+2' gives only the minute"),
        ("time|23'", "only the minute"),
        ("time;a|1.234;|754;", "thousands"),
        ("time|1900-01-01 21:10:00", "is a date"),
        ("time|12:75", "line 2: '12:75' is not a time"),
        ("half,time|1,12:34|2,10:00", "line 3: is in half 2; give --kick-off"),
        ("time|45+1:00|67:00", "line 3: is in half 2"),
        ("half,time|1,12:34|,13:00", "line 3: the half must be"),
        ("time,clock|12:34,12:00", "has the times time and clock"),
        ("match,time|a,12:34|b,13:00", "names several"),
        ("start,end|12:34,12:40", "column named time"),
        ("time,a|12:34,5,b", "3 cells under 2 names"),
        ("time", "no row has a time"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("half,time|1,46:20|2,2:00|2,47:00", "1:00:00"),
        ("period,time|1H,46:20|2H,47:00|2H,92:00", "1:00:00"),
        ("time|45+1:20|47:00|90+2:00", "1:00:00"),
        ("gameTime|1 - 46:20|2 - 02:00|2 - 47:00", "1:00:00"),
        ("half,time|1,46:20|2,32:00|2,77:00", "1:00:00=30:00"),
    ],
)
def test_the_match_clock_counts_from_each_kick_off(read, text, second):
    assert read(text, "1:40", second) == [2880, 3720, 6420]


def test_a_clock_that_cannot_be_placed_is_refused(read):
    assert read("half,time|2,67:00", "0:10") == [1330]
    for text, cause in ("half,time|1,29:00|2,35:00", "restart or run on"), ("time|46:00", "either half"):
        with pytest.raises(InputError, match=cause):
            read(text, "0", "50:00")


def test_rows_become_exact_clips_and_every_cell_is_kept(tmp_path, capsys):
    video, table, out = tmp_path / "match.mp4", tmp_path / "fouls.csv", tmp_path / "clips"
    encode(video, [numbered(index) for index in range(250)])
    rows = [
        ["Time", "clip", "note", "note", "action class", "Offence", "Severity"],
        ["0:05", "007", 'late, "é" 한', "b", "Holding", "Offence", "3"],
        ["", "", "no time", "", "", "", ""],
        ["0:59", "", "too late", "", "", "", ""],
        ["0:04.039", "", "", "", "", "", ""],
        ["0:05", "", "=again", "", "", "", ""],
    ]
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    out.mkdir()
    main(["fouls", "cut", str(video), "--times", str(table), "--out", str(out)])

    actions = read_split(out).actions
    for action, first in zip(actions, (50, 25, 50), strict=True):
        assert numbers(open_frames(action.views[0].path).read()) == list(range(first, first + 125))
    assert [action.label for action in actions] == [Label(3, 2), None, None]
    assert list(read_annotations(out / "annotations.json")["Actions"]["0"]["Columns"].values()) == rows[1]
    index = list(csv.reader((out / "clips.csv").read_text("utf-8-sig").splitlines()))
    rows[-1][2] = "'=again"
    assert [row[:7] for row in index[1:]] == rows[1:]
    assert [row[7][:8] for row in index] == ["clip (2)", "action_0", "", "", "action_1", "action_2"]
    told = capsys.readouterr().err
    assert "line 3: has no time" in told and "line 4: is outside the video" in told

    (out / "clips.csv").write_text((out / "clips.csv").read_text().replace("007", "008"))
    with pytest.raises(InputError, match=r"clips\.csv was edited"):
        cut_listed(video=video, times=table, out=out)
