import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.analysis.starts import Start, read_starts
from touchline.core.errors import InputError


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("starts") / "boxes.csv"

    def read(text):
        path.write_text(text)
        return read_starts(path, 0).starts

    return read


@pytest.mark.parametrize("tail", ["0.9,0", "1,1", "-1,-1", "0.9", "1,-1,-1,-1"])
def test_mot_rows_of_any_width(read, tail):
    starts = read(f"1,7,40,60,20,30,{tail}\n1,8,10,20,20,30,{tail}\n")
    assert starts == [Start(7, 0, (40, 60, 20, 30)), Start(8, 0, (10, 20, 20, 30))]


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("10,10,20,10,20,20,10,20", (10, 10, 10, 10)),
        ("0,10,20,10,20,20,0,20", (0, 10, 20, 10)),
        ("20,10,30,20,20,30,10,20", (10, 10, 20, 20)),
        ("x1,y1,x2,y2,x3,y3,x4,y4\n1,7,40,60,50,30,1,1", (1, 1, 49, 59)),
    ],
)
def test_polygons(read, text, box):
    assert read(text) == [Start(1, 0, box)]


@pytest.mark.parametrize("text", ["1,7,40,60,50,30,1,1", "1,7,40,60,20,30,90,0", "0,7,40,60,20,30,0.9,0"])
def test_eight_numbers_that_could_be_either_are_refused(read, text):
    with pytest.raises(InputError, match="MOT rows or polygons; add the header"):
        read(text)


@given(st.tuples(*[st.integers(1, 500)] * 6), st.integers(1, 99))
def test_a_scored_mot_row_is_never_a_polygon(read, row, percent):
    assert read(",".join(map(str, [*row, percent / 100, 0]))) == [Start(row[1], row[0] - 1, row[2:])]


@pytest.mark.parametrize("name", ["id", "Track ID"])
def test_a_row_without_an_id_leaves_the_others_theirs(read, name):
    starts = read(f"{name},x,y,w,h\n7,1,2,3,4\n-1,1,2,3,4\n4,1,2,3,4\n")
    assert [start.id for start in starts] == [7, 8, 4]


@pytest.mark.parametrize("name", ["time", "Time (s)", "timestamp", "seconds", "frame_no"])
def test_a_column_that_says_when_is_not_ignored(read, name):
    with pytest.raises(InputError, match="a column named frame"):
        read(f"{name},x,y,w,h\n0:12,1,2,3,4\n")
    assert read(f"frame,{name},x,y,w,h\n5,0:12,1,2,3,4\n") == [Start(1, 4, (1, 2, 3, 4))]
