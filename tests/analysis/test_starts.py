import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.analysis.starts import Start, read_starts
from touchline.core.errors import InputError
from touchline.footage.frames import open_frames


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Reads a text as the starts for four frames of 320 x 180, named 0001.png and so on."""
    folder = tmp_path_factory.mktemp("starts")
    for number in range(1, 5):
        cv2.imwrite(str(folder / f"{number:04}.png"), np.zeros((180, 320), np.uint8))
    source, path = open_frames(folder), folder / "boxes.csv"

    def plan(text):
        path.write_text(text)
        return read_starts(path, 0, source=source)

    return plan


@pytest.fixture(scope="module")
def read(plan):
    return lambda text: plan(text).starts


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
    row = (*row[:4], row[4] + 320, row[5] + 5)  # neither corners, a score nor an id
    assert read(",".join(map(str, [*row, percent / 100, 0]))) == [Start(row[1], row[0] - 1, row[2:])]


@pytest.mark.parametrize("name", ["id", "Track ID"])
def test_a_row_without_an_id_leaves_the_others_theirs(read, name):
    starts = read(f"{name},x,y,w,h\n7,1,2,3,4\n-1,1,2,3,4\n4,1,2,3,4\n")
    assert [start.id for start in starts] == [7, 8, 4]


@pytest.mark.parametrize("name", ["Time (ms)", "timestamp", "minute", "frame_no"])
def test_a_column_that_says_when_is_not_ignored(read, name):
    with pytest.raises(InputError, match="a column named frame"):
        read(f"{name},x,y,w,h\n0:12,1,2,3,4\n")
    assert read(f"frame,{name},x,y,w,h\n5,0:12,1,2,3,4\n") == [Start(1, 4, (1, 2, 3, 4))]


@pytest.mark.parametrize(
    ("time", "message"),
    [("0:12", "0:12 is after the last frame"), ("soon", "not a time"), ("", "empty cell")],
)
def test_a_time_must_be_in_the_footage(read, time, message):
    with pytest.raises(InputError, match=rf"boxes\.csv.*{message}"):
        read(f"time,x,y,w,h\n0.04,50,2,3,4\n{time},1,2,3,4\n")


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("frame,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n1,1,9,9,9,9,1,-1,-1,-1", {}),
        (",player_id,x,y,w,h,visibility,image_width\n0,7,9,9,9,9,0.5,320", {}),
        (
            "id,player_id,x,y,w,h,#,note,note\n1,07,9,9,9,9,4,a,b",
            {"player_id": "07", "#": "4", "note": "a", "note 9": "b"},
        ),
        ("frame,id,x,y,w,h,name\n1,1,9,9,9,9,\n2,1,9,9,9,9,'=Son", {"name": "=Son"}),
    ],
)
def test_only_the_users_own_columns_go_with_a_target(read, text, cells):
    assert [start.cells for start in read(text)] == [cells]


A, B = (50, 60, 20, 30), (150, 60, 20, 30)


@pytest.mark.parametrize(
    ("text", "starts", "note"),
    [
        ("x,y,w,h,tracker_id,name\n50,60,20,30,,a\n150,60,20,30,4,b", [(5, 0, A), (4, 0, B)], ""),
        ("x,y,w,h,tracker_id\n50,60,20,30,\n150,60,20,30,", [(1, 0, A), (2, 0, B)], ""),
        ("obj_id,frame_no,x,y,w,h\n7,1,50,60,20,30\n3,2,150,60,20,30", [(7, 0, A), (3, 1, B)], ""),
        ("frame,class,id,x,y,w,h\n0,man,0,50,60,20,30\n1,man,0,51,60,20,30", [(0, 0, A)], "count from 0"),
        ("1,1,50,60,20,30,0,7,1\n1,2,150,60,20,30,1,1,1", [(2, 0, B)], "marked to be ignored: 1"),
        ("x,y,w,h,ignore\n50,60,20,30,1\n150,60,20,30,0", [(1, 0, B)], "marked to be ignored: 1"),
        ("1,1,50,60,20,30,0,1,1\n1,2,150,60,20,30,0.5,1,1", [(1, 0, A), (2, 0, B)], ""),
        ("file,x,y,w,h\nC:\\a\\0003.png,50,60,20,30\n0001,150,60,20,30", [(2, 0, B), (1, 2, A)], ""),
        ("file,x,y,w,h\nstill.jpg,50,60,20,30\nstill.jpg,150,60,20,30", [(1, 0, A), (2, 0, B)], ""),
        ("id,x,y,w,h\n#7,50,60,20,30\n8,150,60,20,30", [(8, 0, B)], "behind a #: 1"),
        ("50,60,70,90", [(1, 0, (50, 60, 70, 90))], "would also fit as corners"),
        ("x,y,w,h,goals\n50,60,20,30,1\n150,60,20,30,3", [(1, 0, A), (2, 0, B)], "frame or id: goals"),
        ("shirt,x,y,w,h\n7,50,60,20,30\n10,150,60,20,30", [(1, 0, A), (2, 0, B)], ""),
        ("2,90,50,60,20,30\n2,91,150,60,20,30", [(90, 1, A), (91, 1, B)], ""),
        ("frame,x,y,w,h\n1,50,60,20,30\n2,150,60,20,30", [(1, 0, A), (2, 1, B)], ""),
    ],
)
def test_other_tools_files_are_read_as_they_mean(plan, text, starts, note):
    found = plan(text)
    assert found.starts == [Start(*start) for start in starts]
    assert note in " ".join(found.notes) and bool(note) == bool(found.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,-1,50,60,20,30,0.9\n2,-1,52,60,20,30,0.8", "as detections do"),
        ("frame,x,y,w,h\n1,10,60,5,5\n2,50,60,5,5\n3,90,60,5,5", "as detections do"),
        ("50,60,20,30\n51,60,20,30\n52,60,20,30\n53,60,20,30", "frame after frame.*keep row 1"),
        ("nr,bild,x,y,w,h\n7,1,50,60,20,30\n7,2,51,60,20,30", "if nr or bild holds frames or ids"),
        ("200,60,220,90", "better as corners"),
        ("50,60,70,90\n100,30,120,60", "better as corners"),
        ("image,x,y,w,h\na.jpg,50,60,20,30\nb.jpg,150,60,20,30", "boxes of 2 images"),
        ("xmin,ymin,xmax,ymax\n0.2,0.3,0.4,0.5", "fractions of the picture"),
        ("0,7,50,60,20,30", "frames count from 1; add a header"),
        ("frame_idx,x,y,w,h\n1,50,60,20,30", "a column named frame"),
        ("frame,x,y,w,h\n1,50,60,20,30\n,150,60,20,30", "not an empty cell"),
        ("1,1,50,60,20,30,0,1,1", "every row is marked"),
    ],
)
def test_a_file_that_is_likely_something_else_is_refused(read, text, message):
    with pytest.raises(InputError, match=rf"boxes\.csv.*{message}"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "x|y|w|h\n100|60|30|40",
        " ,X,Y,BX,BY,Width,Height\n1,115,80,100,60,30,40",
        "x,y,w,h,x1,y1,x2,y2\n115,80,30,40,100,60,130,100",
        "x,y,w,h,xmin,ymin,xmax,ymax\n100,60,30,40,100,60,129,99",
        "id,frame,track_id,x,y,w,h\n8,1,1,100,60,30,40\n9,2,1,101,60,30,40",
        "frame,id,x,y,w,h,outside\n1,1,100,60,30,40,False\n1,2,9,9,30,40,TRUE",
        "x,y,w,h,image_width,image_height\n100,60,30,40,320,180",
        "x,y,width,height,confidence,class,class_id,detection_id\n115,80,30,40,0.9,player,2,4e1f-a",
        "frame,id,x,y,width,height,confidence,class\n1,1,100,60,30,40,0.9,player",
    ],
)
def test_exports_with_more_columns_give_the_one_box(read, text):
    assert read(text) == [Start(1, 0, (100, 60, 30, 40))]


def test_shirt_numbers_do_not_replace_ids(read):
    assert [each.id for each in read("frame,id,player_id,x,y,w,h\n1,1,7,9,9,9,9\n1,2,7,50,9,9,9")] == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,left,top,w,h\n52.5,30.1,100,60,30,40", "x,y and left,top,w,h give different boxes"),
        ("x,y,w,h,image_width,image_height\n50,30,15,20,160,90", "160x90, but the frames are 320x180"),
        ("x,y,width,height,original_width,original_height\n31.2,33.3,9.4,22.2,320,180", "percentages"),
        ("[[1,60,30,40],[6,30,30,40],[20,30,30,40]]", "one box a line"),
        ("(100, 60), (130, 100)", "one box a line"),
        ("2,60,130,100,3,2\n3,30,63,70,4,2", "may begin with corners"),
        ("xa ya xb yb\n100,60,130,100", "lacks x, y, w, h"),
        ("id,x,y,w,h\n#7,100,60,30,40", "1 behind a #"),
        ("x,y,width,height,confidence,class\n115,80,30,40,0.9,player", "may be the centre"),
        ("100,60,30,40,2,7\n20,30,30,40,2,9", "look like x,y,w,h,frame,id"),
        ("100,60,30,40,11,7\n101,60,30,40,12,7\n102,61,30,40,13,7", "look like x,y,w,h,frame,id"),
        ("bild,x,y,w,h\n1,50,60,20,30\n3,150,60,20,30", "'bild' may hold frames"),
        ("cuadro,id,x,y,w,h\n3,1,50,60,20,30\n3,2,150,60,20,30", "'cuadro' may hold frames"),
        ("x,y,w,h,img_no\n50,60,20,30,3", "a column named frame"),
    ],
)
def test_exports_that_would_be_misread_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
