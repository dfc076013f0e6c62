"""The page without Jupyter: served to this machine alone, at an address that nobody can guess."""

import json
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from touchline.analysis.picker.answers import Picker
from touchline.analysis.picker.page import STYLE, script

MAX_REQUEST = 16 * 2**20  # bytes
PAGE = """<!doctype html>
<html lang="en" class="touchline-alone">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pick players</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="picker.css">
<script type="module" src="picker.js"></script>
"""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class PickerServer(ThreadingHTTPServer):
    def __init__(self, picker: Picker, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.picker, self.root = picker, f"/{secrets.token_urlsafe(24)}/"
        self.url = f"http://localhost:{self.server_port}{self.root}"
        self.files = {
            "": ("text/html", PAGE),
            "picker.css": ("text/css", STYLE),
            "picker.js": ("text/javascript", script("alone.js")),
        }


class _Handler(BaseHTTPRequestHandler):
    server: PickerServer

    def do_GET(self) -> None:
        if (name := self._name()) is not None and name in self.server.files:
            self._send(*self.server.files[name])
        else:
            self.send_error(HTTPStatus.NOT_FOUND, "Open the address that touchline pick printed")

    def do_POST(self) -> None:
        if self._name() != "ask":
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            if not 0 < (length := int(self.headers.get("Content-Length", ""))) <= MAX_REQUEST:
                return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            request = json.loads(self.rfile.read(length))
        except ValueError:
            return self.send_error(HTTPStatus.BAD_REQUEST)
        self._send("application/json", json.dumps(self.server.picker.answer(request)))

    def log_message(self, format: str, *args: object) -> None:
        """The page reports what matters."""

    def _name(self) -> str | None:
        """What follows the secret in the path."""
        root = self.server.root
        is_ours = secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        return self.path[len(root) :] if is_ours else None

    def _send(self, kind: str, text: str) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())
