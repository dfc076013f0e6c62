"""A file server on loopback that can misbehave, and that answers as Hugging Face does."""

import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from huggingface_hub import constants

from touchline.core import download

COMMIT = "c0ffee00" * 5


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return buffer.getvalue()


class Server:
    def __init__(self):
        self.url = self.storage_url = None  # the Hub redirects large files to another origin
        self.files = {}  # path -> bytes, or a file
        self.datasets = {}  # (repository, revision, name) -> bytes
        self.redirects = {}  # path -> address
        self.token = None  # gates the datasets
        self.gated = None  # the datasets that the token gates, if not all
        self.ranges = True
        self.statuses = []  # answers to the next requests
        self.status_headers = {}
        self.stops = []  # bytes after which the next bodies break off
        self.stall = None  # an event to wait for before breaking off
        self.requests = []  # (method, path, headers)
        self.sent = []  # the size of each body

    def ranges_asked(self):
        return [headers["Range"] for method, path, headers in self.requests if path in self.files]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server.state, unquote(urlsplit(self.path).path)
        server.requests.append((self.command, path, self.headers))
        if server.statuses:
            self.answer(server.statuses.pop(0), server.status_headers)
        elif path.startswith("/datasets/"):
            self.resolve(*path.removeprefix("/datasets/").split("/resolve/"))
        elif path in server.redirects:
            self.answer(302, {"Location": server.redirects[path]})
        elif path in server.files:
            self.send_file(server.files[path])
        else:
            self.answer(404)

    do_HEAD = do_GET

    def resolve(self, repository, rest):
        server, (revision, name) = self.server.state, rest.split("/", 1)
        given = self.headers["Authorization"]
        if (
            server.token
            and repository in (server.gated or [repository])
            and given != f"Bearer {server.token}"
        ):
            return self.answer(403 if given else 401, {"X-Error-Code": "GatedRepo"})
        for key, data in server.datasets.items():
            if key[::2] == (repository, name) and revision in (key[1], COMMIT):
                if any(other[2] == name and other[0] != repository for other in server.datasets):
                    name = f"{repository}/{name}"
                server.files.setdefault(f"/blobs/{name}", data)
                headers = {
                    "X-Repo-Commit": COMMIT,
                    "X-Linked-Etag": f'"{sha256(data)}"',
                    "X-Linked-Size": len(data),
                    "Location": f"{server.storage_url}/blobs/{quote(name)}?Signature=signed",
                }
                return self.answer(302, headers)
        return self.answer(404, {"X-Error-Code": "EntryNotFound"})

    def send_file(self, data):
        data = data.read_bytes() if isinstance(data, Path) else data
        asked = self.headers["Range"] if self.server.state.ranges else None
        first, _, last = (asked or "0-").removeprefix("bytes=").partition("-")
        start, stop = int(first), min(int(last or len(data)) + 1, len(data))
        if not asked:
            self.answer(200, body=data)
        elif start < len(data):
            self.answer(206, {"Content-Range": f"bytes {start}-{stop - 1}/{len(data)}"}, data[start:stop])
        else:
            self.answer(416, {"Content-Range": f"bytes */{len(data)}"})

    def answer(self, status, headers=(), body=b""):
        self.send_response(status)
        for name, value in {**dict(headers), "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        if body and self.command == "GET":
            stop = self.server.state.stops.pop(0) if self.server.state.stops else None
            self.server.state.sent.append(len(body := body[:stop]))
            self.wfile.write(body)
            if stop and self.server.state.stall:
                self.server.state.stall.wait(60)

    def log_message(self, *args):
        pass


@contextmanager
def listening(state, port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as listener:
        listener.state = state
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()


@contextmanager
def serving(monkeypatch):
    """A running server that stands in for the Hub too, with no token set and no waits between retries."""
    server = Server()
    with listening(server) as server.url, listening(server) as server.storage_url:
        monkeypatch.setattr(download, "RETRY_WAITS", (0, 0))
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", "no-such-token-file")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
