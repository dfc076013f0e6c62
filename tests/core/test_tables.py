import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.errors import InputError
from touchline.core.tables import read_boxes, read_rows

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
}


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
        ("x y w h\n1 10 20 30 40\n", "rows have 5 numbers"),
        ("1,2,3,4,5\n", "rows have 5 numbers"),
        ('"1,021",2,3,4\n', "'1,021' is ambiguous"),
        ("1,2,3,4\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_table_names_the_file_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"boxes\.txt.*{message}"):
        read_boxes(saved(tmp_path, text))


@given(
    rows=st.lists(st.lists(st.floats(-5000, 5000), min_size=4, max_size=4), min_size=1, max_size=5),
    style=st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", "."), (";", ","), ("\t", ",")]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_numbers_survive_any_separator(tmp_path_factory, rows, style, ending):
    separator, decimal = style
    text = ending.join(separator.join(str(value).replace(".", decimal) for value in row) for row in rows)
    assert read_rows(saved(tmp_path_factory.getbasetemp(), text)).tolist() == rows
