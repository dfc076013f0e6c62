"""What the names in a table's header mean."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Names = tuple[str, ...]

# Each in order of preference, as `plain_names` spells them.
FRAME = ("frame", "frameno", "framenr", "framenum", "framenumber", "frameid", "frameidx", "frameindex")
ID = ("id", "trackid", "trackerid", "targetid", "objectid")
MAYBE_ID = ("objid", "trackletid", "instanceid", "personid", "playerid", "track")  # if they hold numbers
IMAGE = ("filename", "file", "image", "img", "imagename", "imagefile", "imagepath", "imageid", "path")
VIDEO = ("video", "videoname", "videoid", "sequence", "seq", "clip")
USE_FLAGS, IGNORE_FLAGS = ("conf", "flag", "mark", "notignored"), ("ignore", "ignored", "outside")
MOT = ("frame", "id", "x", "y", "w", "h", "conf")

PREFIXES = ("boundingbox", "bbox", "box", "bb", "rect", "")  # a bare width may be the picture's
NEAR = ("left top", "xleft ytop", "xmin ymin", "minx miny", "xtl ytl", "topleftx toplefty", "x0 y0", "x1 y1")
IMAGEJ = "bx by width height"  # whose x and y are the centroid
FAR = ("right bottom", "xright ybottom", "xmax ymax", "maxx maxy", "xbr ybr", "bottomrightx bottomrighty")
CENTRE = ("cx cy", "xc yc", "xcenter ycenter", "xcentre ycentre", "centerx centery", "centrex centrey")
SIZE = ("w h", "width height")
ROBOFLOW = ("x", "y", "width", "height", "confidence", "class")  # whose x and y are the centre
OF_ROBOFLOW = ("detectionid", "predictiontype")  # Other tools have the names above, and mean a corner.
HOW_TO_NAME = (
    "name the box's columns x,y,w,h (left, top and size), x1,y1,x2,y2 (corners) or cx,cy,w,h (centre and "
    "size), in any order, and those of frames and ids frame and id"
)

Kind = Literal["size", "centre", "points"]


class BoxColumns(NamedTuple):
    kind: Kind
    names: Names


def _layouts() -> Iterator[tuple[Kind, str]]:
    yield "size", "x y w h"
    yield "size", IMAGEJ
    for first in (0, 1):
        yield "points", " ".join(f"x{corner} y{corner}" for corner in range(first, first + 4))
    for near in (*NEAR, "x y"):
        yield from (("points", f"{near} {far}") for far in (*FAR, "x2 y2", "x1 y1") if far != near)
    yield from (("size", f"{near} {size}") for near in (*NEAR, "x y") for size in SIZE)
    yield from (("centre", f"{centre} {size}") for centre in CENTRE for size in SIZE)


LAYOUTS = [BoxColumns(kind, tuple(names.split())) for kind, names in _layouts()]
KNOWN = frozenset({*FRAME, *ID, *(name for layout in LAYOUTS for name in layout.names)})


def plain_names(cells: Sequence[str]) -> Names:
    """In lower case, without punctuation or the unit px. Any other remark stays, as in `x (centre)`."""
    spelt = (cell.lower().replace("%", "percent") for cell in cells)
    return tuple(re.sub(r"(?<=.)[\W_]+(in )?(px|pixels?)\W*$|[\W_]", "", name) for name in spelt)


@lru_cache(maxsize=64)
def box_columns(names: Names) -> BoxColumns | None:
    if {*ROBOFLOW, "classid"} <= set(names) and first_of(OF_ROBOFLOW, names):
        return BoxColumns("centre", ROBOFLOW[:4])
    for prefix in PREFIXES:
        bare = {name.removeprefix(prefix) for name in names if name.startswith(prefix)}
        if layout := next((each for each in LAYOUTS if bare.issuperset(each.names)), None):
            return BoxColumns(layout.kind, tuple(prefix + name for name in layout.names))
    return None


def explicit_columns(names: Names) -> BoxColumns | None:
    """A box whose columns say which corner they hold, beside one of a bare x and y."""
    if not {"x", "y"} <= set(names) or not (
        other := box_columns(tuple(n for n in names if n not in ("x", "y")))
    ):
        return None
    return other if other.kind != "centre" and len(other.names) == 4 else None


def missing_names(names: Names) -> list[str]:
    """What the header lacks of the layout that it is closest to."""
    return min(([name for name in each.names if name not in names] for each in LAYOUTS), key=len)


def first_of(choices: Names, names: Names) -> str | None:
    return next((name for name in choices if name in names), None)
