"""The case of waiting for the command. A longer video should make no difference."""

import subprocess
from itertools import islice
from pathlib import Path

from touchline.core.errors import InputError
from touchline.study.speed.inputs import video
from touchline.study.speed.trials import COMMAND, TOUCHLINE, Trial, command

HELP, FIRST_FRAME = "touchline --help", "first tracked frame"
LINES = 3  # the header, the given box, and the first one found


def start_up(folder: Path, frames: int, picture: list[int]) -> list[Trial]:
    film = folder / "film.mp4"
    box = ",".join(map(str, video(film, frames, picture)))
    track = [*TOUCHLINE, "track", str(film), f"--box={box}", "--out", "/dev/stdout", "--quiet"]

    def first_frame() -> None:
        with subprocess.Popen(track, stdout=subprocess.PIPE) as process:
            lines = list(islice(process.stdout or (), LINES))
            process.kill()
        if len(lines) < LINES:
            raise InputError("touchline track stopped before its first frame")

    first_frame()  # compiles
    return [Trial(HELP, COMMAND, command("--help")), Trial(FIRST_FRAME, COMMAND, first_frame)]
