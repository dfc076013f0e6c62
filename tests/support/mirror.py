"""Publishes a data folder on loopback, at the addresses and in the formats of a table of downloads.

    python tests/support/mirror.py [--table FILE] [--without FOLDER] [--repositories FOLDER] DATA COMMAND...

runs the command with TOUCHLINE_MIRROR set, and then says how much was served.
"""

import argparse
import io
import mmap
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import cv2
import numpy as np
import yaml
from loopback import Server, listening
from scipy.io import savemat

from touchline.core.download import MIRROR
from touchline.core.tables import read_rows
from touchline.datasets.pins import Source, expand
from touchline.datasets.remote_zip import GAP_BYTES
from touchline.footage.frames import open_frames

TABLE = Path(__file__).parents[2] / "config/downloads/subset.yaml"
UNWANTED = bytes(2 * GAP_BYTES)


@contextmanager
def mirror(table, data, repositories=None):
    """The running server; its `environment` selects it."""
    server, archives = Server(), {}
    with listening(server) as server.url, listening(server) as server.storage_url:
        for folder, sources in table.items():
            for source in (Source(**each) for each in sources):
                for pattern in source.files:
                    if not (data / folder).exists():
                        server.files |= checked_out(repositories, source, pattern)
                        continue
                    files = zip(expand(pattern), contents(data / folder, source, pattern), strict=True)
                    if source.member:
                        members = archives.setdefault((source.url, source.size), {})
                        members |= {source.member.format(name): body for name, body in files}
                        members[f"unwanted/{len(members)}"] = UNWANTED
                    else:
                        server.files |= {route(source.address(name)): body for name, body in files}
        for number, ((url, size), members) in enumerate(archives.items()):
            server.files[f"/{number}.zip"] = archive(members, size)
            server.redirects[route(url)] = f"{server.storage_url}/{number}.zip?Signature=signed"
        archives.clear()
        server.environment = {MIRROR: server.url, "no_proxy": f"127.0.0.1,{os.getenv('no_proxy', '')}"}
        yield server


def route(url):
    return "/" + unquote(url.partition("://")[2])


def checked_out(repositories, source, pattern):
    """The files, by route, that lie in copies of their GitHub repositories. Each is read when it is asked for."""
    routes = [route(source.address(name)) for name in expand(pattern)] if repositories else []
    found = (re.fullmatch(r"/raw\.githubusercontent\.com/[^/]+/([^/]+)/\w+/(.+)", each) for each in routes)
    paths = {each[0]: repositories / each[1] / each[2] for each in found if each}
    return {each: path for each, path in paths.items() if path.exists()}


def contents(folder, source, pattern):
    """Each file as its owners publish it."""
    paths = [folder / source.to.format(name) for name in expand(pattern)]
    if (video := paths[0].parent.with_suffix(".mp4")).exists():
        return [cv2.imencode(".jpg", frame)[1].tobytes() for frame in open_frames(video).read(0, len(paths))]
    return [as_matlab(path) if source.url.endswith(".mat") else path.read_bytes() for path in paths]


def as_matlab(path):
    buffer = io.BytesIO()
    results = np.array([{"type": "rect", "res": read_rows(path)}], object)
    savemat(buffer, {"results": results}, do_compression=True)
    return buffer.getvalue()


def archive(members, size):
    """A zip of that size. A hole, which takes no room on the disk, stands for the rest of the dataset."""
    with tempfile.TemporaryFile() as file:
        hole = 0
        while True:  # Large offsets take more room, so the hole's size takes up to three rounds to find.
            file.truncate(0)
            file.seek(hole)
            with zipfile.ZipFile(file, "w") as bundle:
                for name, body in members.items():
                    bundle.writestr(name, body)
            if size in (None, file.tell()):
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            hole += size - file.tell()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--without", action="append", default=[], help="a folder of the table to leave out")
    parser.add_argument(
        "--repositories", type=Path, help="copies of GitHub repositories, for what DATA lacks"
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    table = {
        key: value for key, value in yaml.safe_load(args.table.read_text()).items() if key not in args.without
    }
    with mirror(table, args.data, args.repositories) as server:
        done = subprocess.run(args.command, env=os.environ | server.environment)
    print(f"The mirror served {sum(server.sent):,} bytes in {len(server.sent):,} answers.")
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()
