"""What the picker's page asks of Python: frames, detections, and to keep its boxes in the file."""

import base64
import shlex
import threading
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from touchline import detect_players
from touchline.analysis.clock import format_time, parse_time
from touchline.analysis.filming import check_output
from touchline.analysis.job import frame_range
from touchline.analysis.own_columns import NAME, heading_of
from touchline.analysis.picker.box_file import BoxFile
from touchline.analysis.starts import Start
from touchline.core.boxes import as_box, has_area, iou
from touchline.core.errors import InputError
from touchline.core.tables import TEXT_SUFFIXES
from touchline.footage.frames import open_frames

Message = dict[str, Any]

JPEG_QUALITY = 92
LEAST_SCORE = 0.4  # of a detection that is offered
TAKEN = 0.4  # IoU with a box that is there already


class Picker:
    """Boxes drawn on `source`, each written to `boxes_file` at once. Show `widget` in a notebook."""

    def __init__(
        self, source: Path | str, boxes_file: Path | str, *, time: str = "0", tracker: str = "soccer"
    ) -> None:
        self.source, self.boxes_file = Path(source).expanduser().resolve(), Path(boxes_file).expanduser()
        self.tracker = tracker
        check_output(self.boxes_file, [self.source])
        if self.boxes_file.suffix.lower() not in TEXT_SUFFIXES:
            raise InputError(f"{self.boxes_file}: the boxes go in a table, such as players.csv")
        self._frames = open_frames(self.source)
        self._first = self._index_at(str(time))
        self._file, self._lock = BoxFile(self.boxes_file, self._frames, self._first), threading.Lock()
        self._file.read()  # refuses a file that holds something else

    @cached_property
    def widget(self) -> Any:
        from touchline.analysis.picker.widget import PickerWidget

        return PickerWidget(self.answer)

    def answer(self, request: Message) -> Message:
        """The reply to the page, which has an `error` if the request failed."""
        actions: dict[str, Any] = {
            "open": self._open,
            "show": self._show,
            "save": self._save,
            "detect": self._detect,
        }
        try:
            with self._lock:
                return actions[request["action"]](**request["given"])
        except InputError as error:
            return {"error": str(error)}
        except OSError as error:
            return {"error": f"{self._file.path}: {error.strerror}"}
        except (KeyError, TypeError, ValueError) as error:
            return {"error": f"the request was not understood ({error!r})"}

    def command(self) -> str:
        """The shell command that follows the saved boxes; empty if there are none."""
        with self._lock:
            return self._command(self._file.read())

    def _open(self) -> Message:
        facts = {"size": self._frames.size, "count": self._frames.count, "fps": self._frames.fps}
        return facts | {"file": self._file.path.name, "first": self._first} | self._state(self._file.read())

    def _show(self, frame: int = 0, time: str | None = None) -> Message:
        frame = frame if time is None else self._index_at(time)
        image = self._image(frame)
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
        picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}"
        return {"frame": frame, "time": format_time(self._frames.time_of(frame)), "picture": picture}

    def _detect(self, frame: int, drawn: list[list[float]]) -> Message:
        """The people who have no box yet, from left to right."""
        found = detect_players(self._image(frame))
        boxes = found[found[:, 4] >= LEAST_SCORE, :4].round()
        is_taken = (iou(boxes[:, None], np.reshape(drawn, (-1, 4))) > TAKEN).any(axis=1)
        return {"boxes": sorted(boxes[~is_taken & has_area(boxes)].tolist())}

    def _image(self, frame: int) -> np.ndarray:
        if not 0 <= frame < self._frames.count:
            raise InputError(f"the frames are 1 to {self._frames.count}")
        return next(self._frames.read(frame))

    def _save(self, base: list[Message], rows: list[Message]) -> Message:
        saved, edited, notes = self._file.sync(_starts(base), _starts(rows))
        return self._state(saved) | {"edited": edited, "notes": notes}

    def _state(self, rows: list[Start]) -> Message:
        name = heading_of([heading for row in rows[:1] for heading in row.cells], NAME) or "name"
        return {"rows": [asdict(row) for row in rows], "name": name, "command": self._command(rows)}

    def _index_at(self, time: str) -> int:
        return frame_range(self._frames, parse_time(time), None, self.source)[0]

    def _command(self, rows: list[Start]) -> str:
        """It works from any folder, and writes beside the boxes."""
        if not rows:
            return ""
        path, start = self._file.path, self._frames.time_of(min(row.frame for row in rows))
        words = ["touchline", "track", self.source, "--tracker", self.tracker, "--boxes", path]
        words += ["--start", format_time(start), "--out", path.with_name(f"{path.stem}-tracks.csv")]
        words += ["--video", path.with_name(f"{path.stem}-overlay.mp4")]
        return shlex.join(map(str, words))


def _starts(rows: list[Message]) -> list[Start]:
    return [Start(int(row["id"]), int(row["frame"]), as_box(row["box"]), dict(row["cells"])) for row in rows]
