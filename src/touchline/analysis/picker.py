"""A JupyterLab widget for choosing players with the mouse."""

import html
from pathlib import Path
from typing import Any

import cv2
import ipywidgets as widgets
from ipyevents import Event

from touchline.analysis.clock import format_time, parse_time
from touchline.analysis.job import frame_range
from touchline.analysis.selection import BoxFile, Point, Selection, box_between
from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.footage.frames import open_frames

MOUSE_INTERVAL = 60  # ms between redraws during a drag
LEFT_BUTTON = 0


class Picker:
    """Shows a frame to draw boxes on. Saving adds them to `boxes_file` and shows the command to run."""

    def __init__(
        self, source: Path | str, boxes_file: Path | str, *, time: str = "0", tracker: str = "soccer"
    ) -> None:
        self.source, self.boxes_file = Path(source).expanduser(), Path(boxes_file).expanduser()
        self.tracker = tracker
        self._frames = open_frames(self.source)
        self._file = BoxFile(self.boxes_file)
        self._pressed: Point | None = None
        self.selection = self._select(str(time))

        self.time = widgets.Text(str(time), description="Time", continuous_update=False)
        self.time.observe(self._go_to_time, "value")
        self.save = widgets.Button(description="Save boxes", button_style="primary")
        self.save.on_click(self._save)
        self.picture = widgets.Image(format="jpeg", layout={"width": "100%", "margin": "0"})
        self.message = widgets.HTML()
        self.widget = widgets.VBox([widgets.HBox([self.time, self.save]), self.picture, self.message])
        # Only movement is throttled, so that no press or release is dropped.
        self._events = (
            Event(source=self.picture, watched_events=["mousedown", "mouseup"], prevent_default_action=True),
            Event(source=self.picture, watched_events=["mousemove"], wait=MOUSE_INTERVAL),
        )
        for events in self._events:
            events.on_dom_event(self.on_mouse)
        self._redraw()

    def on_mouse(self, event: dict[str, Any]) -> None:
        """Handle a DOM event, whose dataX and dataY are in the frame's own pixels."""
        point = event["dataX"], event["dataY"]
        if event["type"] == "mousedown" and event["button"] == LEFT_BUTTON:
            self._pressed = point
        elif self._pressed and event["type"] == "mousemove" and event["buttons"]:
            self._redraw(box_between(self._pressed, point))
        elif self._pressed and event["type"] == "mouseup":
            self.selection.gesture(self._pressed, point)
            self._pressed = None
            self._redraw()

    def _select(self, time: str) -> Selection:
        frame, _ = frame_range(self._frames, parse_time(time), None, self.source)
        boxes = list(self._file.saved[frame].boxes) if frame in self._file.saved else []
        image = next(self._frames.read(frame))
        return Selection(self.source, frame, self._frames.time_of(frame), image, boxes)

    def _go_to_time(self, change: dict[str, Any]) -> None:
        try:
            self.selection = self._select(change["new"])
        except InputError as error:
            self.message.value = html.escape(str(error))
        else:
            self._redraw()

    def _save(self, _button: object) -> None:
        if not self.selection.boxes and self._file.saved.keys() <= {self.selection.frame}:
            self.message.value = "Drag a box around a player first."
            return
        try:
            previous = self._file.save(self.selection)
        except OSError as error:
            self.message.value = html.escape(str(error))
            return
        command = html.escape(self._file.command(self.tracker))
        frames = ", ".join(str(frame + 1) for frame in sorted(self._file.saved))
        kept = html.escape(f" The earlier file is now {previous}.") if previous else ""
        self.message.value = (
            f"Saved the boxes of frame{'s' * (len(self._file.saved) > 1)} {frames}.{kept} "
            f'Run this in a terminal:<pre style="white-space: pre-wrap">{command}</pre>'
        )

    def _redraw(self, dragging: Box | None = None) -> None:
        selection = self.selection
        image = selection.drawn(self._file.first_id(selection.frame), dragging)
        saved = self._file.saved.get(selection.frame)
        state = "saved" if saved and saved.boxes == selection.boxes else "not yet saved"
        self.picture.value = cv2.imencode(".jpg", image)[1].tobytes()
        self.message.value = (
            f"Frame {selection.frame + 1} at {format_time(selection.seconds)}. "
            f"Boxes, {state}: {len(selection.boxes)}."
        )
