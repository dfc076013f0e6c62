"""`touchline pick`: draw boxes in a browser."""

import argparse
import contextlib
import sys
import threading
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError

DESCRIPTION = """\
Draw the boxes that `touchline track --boxes` follows, in a browser.

Every change is written to the file at once, and a file that exists is opened for more work.
Only this machine can reach the page. Ctrl-C stops it."""


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser(
        "pick",
        help="draw boxes on a video's frames, in a browser",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("source", type=Path, metavar="SOURCE", help="a video, or a folder of frames")
    add(
        "--out", type=Path, required=True, metavar="FILE", help="the table of boxes to write or to go on with"
    )
    add("--start", default="0", metavar="TIME", help="the moment shown first, as seconds, M:SS or H:MM:SS")
    add(
        "--tracker",
        default="soccer",
        metavar="NAME",
        help="for the command that it suggests (default: soccer)",
    )
    add("--port", type=int, default=0, help="a fixed port, for ssh -L to forward (default: any that is free)")
    add("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: argparse.Namespace) -> None:
    import webbrowser

    from touchline.analysis.picker import Picker
    from touchline.analysis.picker.server import PickerServer

    picker = Picker(arguments.source, arguments.out, time=arguments.start, tracker=arguments.tracker)
    try:
        server = PickerServer(picker, arguments.port)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot serve the page on port {arguments.port}: {error}") from error
    with server, contextlib.suppress(KeyboardInterrupt):
        print(f"Draw boxes at {server.url} and press Ctrl-C here when you have done.", file=sys.stderr)
        if not arguments.no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
    if command := picker.command():
        print("\nTo follow the boxes, run:", file=sys.stderr)
        print(command)
