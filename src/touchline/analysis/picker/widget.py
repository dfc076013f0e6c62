"""The page in a notebook. It talks through the kernel, so the notebook may run on another machine."""

from collections.abc import Callable
from typing import Any

from anywidget import AnyWidget

from touchline.analysis.picker.page import STYLE, script


class PickerWidget(AnyWidget):
    _esm = script("notebook.js")
    _css = STYLE

    def __init__(self, answer: Callable[[Any], Any]) -> None:
        super().__init__()
        self.on_msg(lambda _widget, sent, _buffers: self.send({"key": sent["key"], "reply": answer(sent)}))
