import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.box_tables import read_box_table
from touchline.core.errors import InputError
from touchline.core.files import read_ini
from touchline.core.tables import read_records, read_rows

BOXES = [[10.5, 20, 30, 40], [-1, 1021.25, 31, 41]]
SAVED = {
    "commas": "10.5,20,30,40\n-1,1021.25,31,41",
    "tabs": "10.5\t20\t30\t40\n-1\t1021.25\t31\t41\n",
    "aligned": "  10.5       20  30 40  \n    -1  1021.25  31 41\n",
    "mixed by line": "10.5,20,30,40\n-1\t1021.25\t31\t41\n",
    "comma and space": "10.5, 20, 30, 40\n-1,\t1021.25,\t31,\t41\n",
    "semicolons": "10,5;20;30;40\n-1;1.021,25;31;41\n",
    "tabs, decimal commas": "10,5\t20\t30\t40\n-1\t1021,25\t31\t41\n",
    "windows": "\ufeff10.5,20,30,40\r\n\r\n-1,1021.25,31,41\r\n\r\n",
    "old mac": "10.5,20,30,40\r-1,1021.25,31,41\r",
    "header": "x,y,w,h\n10.5,20,30,40\n-1,1021.25,31,41\n",
    "title": "sep=,\nMatch 3 boxes,,,\n,,,\nx,y,w,h\n10.5,20,30,40\n,,,\n-1,1021.25,31,41\n,,,\n",
    "comments": "# 1 2 3 4\n10.5,20,30,40\n# second\n-1,1021.25,31,41\n",
    "quotes": '"x","y","w","h"\n"10,5","20","30","40"\n"\u22121","1,021.25","31","41"\n',
    "trailing": "10.5,20,30,40,\n-1,1021.25,31,41;\n",
    "empty first column": ",x,y,w,h\n,10.5,20,30,40\n,-1,1021.25,31,41\n",
    "numpy": "1.05e+01 2e1 3E1 4e1\n-1.0e0 1.02125e3 31 41\n",
    "pandas index": ",x,y,w,h\n0,10.5,20,30,40\n1,-1,1021.25,31,41\n",
    "reordered": "Height (px),Width (px),Y,X\n40,30,20,10.5\n41,31,1021.25,-1\n",
    "corners": "x_min,y_min,x_max,y_max\n10.5,20,40.5,60\n-1,1021.25,30,1062.25\n",
    "commented header": "# w h x y\n30 40 10.5 20\n31 41 -1 1021.25\n",
    "french": "10,5;20;30;40\n-1;1\u202f021,25;31;41\n",
    "names": "player,x,y,w,h\nde Jong,10.5,20,30,40\nSon,-1,1021.25,31,41\n",
    "corners from 0": "x0,y0,x1,y1\n10.5,20,40.5,60\n-1,1021.25,30,1062.25\n",
    "top first": "top,left,h,w\n20,10.5,40,30\n1021.25,-1,41,31\n",
    "centres": "x (centre),y (centre),width_px,height [px]\n25.5,40,30,40\n14.5,1041.75,31,41\n",
    "picture's size": "width,height,xtl,ytl,xbr,ybr\n9,9,10.5,20,40.5,60\n9,9,-1,1021.25,30,1062.25\n",
    "prefixed": "width,bbox_x,bbox_y,bbox_width,bbox_height\n9,10.5,20,30,40\n9,-1,1021.25,31,41\n",
    "shirt numbers": "player,x,y,w,h\n#7,10.5,20,30,40\n# 1, 2 and 3 are out\n# 9,-1,1021.25,31,41\n",
    "separators in text": 'x,y,w,h,note\n10.5,20,30,40,left; tall\n-1,1021.25,31,41,"a\tb, c"\n',
    "a note of two lines": 'x,note,y,w,h\n10.5,"tall,\n""fast""\n",20,30,40\n-1,6 ft 2",1021.25,31,41\n',
    "tuples": "(10.5, 20, 30, 40)\n(-1, 1021.25, 31, 41)\n",
    "units": "x,y,w,h\npx,px,px,px\n10.5,20,30,40\n-1,1021.25,31,41\n",
    "a sentence": "# boxes are: y, x, h, w\n20,10.5,40,30\n1021.25,-1,41,31\n",
    "title alone": "Match 3, second half\n10.5,20,30,40\n-1,1021.25,31,41\n",
    "joined": "x,y,w,h\n10.5,20,30,40\nx,y,w,h\n-1,1021.25,31,41\n",
    "frames out of order": "frame_id,x,y,w,h\n2,-1,1021.25,31,41\n1,10.5,20,30,40\n",
}


def read_boxes(path):
    return read_box_table(path).one_target().boxes


def saved(folder, text):
    path = folder / "boxes.txt"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_boxes(tmp_path, form):
    assert read_boxes(saved(tmp_path, SAVED[form])).tolist() == BOXES


@pytest.mark.parametrize(
    "row", ["NaN,NaN,NaN,NaN", "nan nan nan nan", "NA;NA;NA;NA", "#N/A,#N/A,#N/A,#N/A", "nan"]
)
def test_rows_without_a_box_keep_their_place(tmp_path, row):
    boxes = read_boxes(saved(tmp_path, f"{row}\n1,2,3,4\n{row}\n5,6,7,8\n"))
    assert np.isnan(boxes).all(axis=1).tolist() == [True, False, True, False]


def test_a_polygon_becomes_the_rectangle_around_it(tmp_path):
    path = saved(tmp_path, "10,10,20,10,20,20,10,20\n5,0,10,4,5,8,0,4\n")
    assert read_boxes(path).tolist() == [[10, 10, 10, 10], [0, 0, 10, 8]]
    assert read_rows(path).shape == (2, 8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y,w,h\n", "no rows"),
        ("1,2,3,4\n1,2,3\n", "line 2: has 3 numbers, but earlier rows have 4"),
        ("1,2,3,4\n\n1,2,3O,4\n", "line 3: '3O' is not a number"),
        ("l0,2,3,4\n1,2,3,4\n", "line 1: 'l0' is not a number"),
        ("x,y,w,h\nl0,2,3,4\n", "line 2: 'l0' is not a number"),
        ("#REF!,2,3,4\n1,2,3,4\n", "line 1: '#REF!' is not a number"),
        ("x y w h\n1 10 20 30 40\n", "line 2: has 5 cells, but the header names 4"),
        ("1,2,3,4,5\n", "rows have 5 numbers"),
        ("a,b,c,d\n1,2,3,4\n", "line 1: the header 'a,b,c,d' lacks x, y, w, h; name the box's columns"),
        ("Title\nx;y;Breite;Höhe\n1;2;3;4\n", "line 2: .* lacks w, h;"),
        ("# x y dx dy\n1 2 3 4\n", "lacks w, h;"),
        ("u v du dv\n1 2 3 4\n", "lacks x, y, w, h;"),
        ("id,frame,bbox\n7,1,[1,2,3,4]\n", "lacks x, y, w, h;"),
        ("x (%),y (%),w (%),h (%)\n10,20,30,40\n", "lacks x, y, w, h;"),
        (",0,1,2,3\n0,5,6,7,8\n", "line 1: the header .* lacks"),
        ("x,y,w,h,x,y,w,h\n1,2,3,4,5,6,7,8\n", "has x twice"),
        ("name,x,y,w,h\nSon,1O,2O,3,4\nKane,1,2,3,4\n", "line 2: '1O' is not a number"),
        ("0,person,0,10,20,30,40\n", "'person' is not a number; a column of text needs a header"),
        ("0.31,0.33,0.09,0.22\n", "fractions of the picture"),
        ("0 0.36 0.44 0.09 0.22\n", "columns 2 to 5 look like fractions"),
        ("10,20,40,60,0.9,2\n", "may be detections with a score"),
        ("1,10,20,30,40,0.9\n", "may be detections with a score"),
        ("video,x,y,w,h\na.mp4,1,2,3,4\nb.mp4,1,2,3,4\n", "names 2 videos"),
        ("1,1,5,5,9,9\n1,2,5,5,9,9\n", "has 2 ids"),
        ("10,5;20;30;40\n1.060;20;30;40\n", "'1.060' is ambiguous"),
        ("10.5;20;30;40\n1,060;20;30;40\n", "'1,060' is ambiguous"),
        ("(3.5),20,30,40\n", "is not a number"),
        ('x,y,w,h,note\n1,2,3,4,"tall\n5,6,7,8,\n', "line 2: opens a quote"),
        ('"1,021",2,3,4\n', "'1,021' is ambiguous"),
        ("1,2,3,4\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_table_names_the_file_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"boxes\.txt.*{message}"):
        read_boxes(saved(tmp_path, text))


@given(
    rows=st.lists(st.lists(st.floats(-5000, 5000), min_size=4, max_size=4), min_size=1, max_size=5).map(
        lambda rows: [*rows, [0.5] * 4]
    ),
    style=st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", "."), (";", ","), ("\t", ",")]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_numbers_survive_any_separator(tmp_path_factory, rows, style, ending):
    separator, decimal = style
    text = ending.join(separator.join(str(value).replace(".", decimal) for value in row) for row in rows)
    assert read_rows(saved(tmp_path_factory.getbasetemp(), text)).tolist() == rows


def test_memory_is_that_of_the_numbers(tmp_path):
    path = saved(tmp_path, "1,1,914.25,855.5,55,172,1,-1,-1,-1\n" * 20_000)
    tracemalloc.start()
    rows = read_rows(path)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows.shape == (20_000, 10) and most < 1.3 * rows.nbytes


def test_an_ini_file_may_have_remarks(tmp_path):
    path = saved(tmp_path, "[Sequence]\nframeRate = 30  # checked\ntrackletID_1= ball;1\n")
    assert read_ini(path) == {"framerate": "30", "trackletid_1": "ball;1"}


def test_a_table_of_text(tmp_path):
    path = saved(tmp_path, 'Weather\n;rain;Name\n# a remark\n;1;"a;b"\n\n;0;#2\n')
    assert read_records(path, "name") == {"a;b": {"rain": "1"}, "#2": {"rain": "0"}}
    with pytest.raises(InputError, match="line 3: a has an earlier row"):
        read_records(saved(tmp_path, "name,rain\na,1\na,0\n"), "name")


@pytest.mark.parametrize("copies", [1, 4000])
@pytest.mark.parametrize("first", ["7", "7.25"])
@pytest.mark.parametrize(
    "cell", ["-3", "0.1234567890123456789", "1e-3", "9" * 20, "1.2.3", "1-2", "-", ".", ""]
)
def test_a_file_of_plain_numbers_reads_as_any_other(tmp_path, copies, first, cell):
    def outcome(title):
        (tmp_path / "rows.txt").write_text(title + f"{first},2,3,4\n" * copies + f"5,{cell},6,8\n")
        try:
            return read_rows(tmp_path / "rows.txt").tobytes()
        except InputError:
            return None

    assert outcome("") == outcome("# which takes the general way\n")
