"""The case of cutting live clips from a 224p half, against one ffmpeg call per clip with our x264 settings."""

import shutil
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from touchline.core.files import write_json
from touchline.datasets.mvfoul import CLIP_FPS, CLIP_FRAMES, FOUL_SECONDS
from touchline.datasets.soccernet_v2 import EVENTS
from touchline.footage.frames import open_frames
from touchline.footage.writer import PRESET, QUALITY, REPEATABLE, VideoWriter
from touchline.fouls.clips.cutting import cut_games
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Trial, afresh, command, job, run
from touchline.synthetic.fouls import GAME, render_match

FEATURE, ON_TWO, HALF = "cutting clips", "cutting clips on two cores", "1_224p.mkv"
FOUL_SPACING = 6  # seconds
ENCODING = f"-frames:v {CLIP_FRAMES} -an -c:v libx264 -crf {QUALITY} -preset {PRESET}".split()
ENCODING += ["-x264-params", REPEATABLE]


def cutting(folder: Path, fouls: int) -> list[Trial]:
    """The command uses every core. On two, we cut a clip on each, and ffmpeg gets two threads for each clip."""
    render_match(folder=folder / "match", seed=0)
    footage, game, out = open_frames(folder / "match" / GAME / HALF), folder / "game", folder / "clips"
    with VideoWriter(game / HALF, CLIP_FPS, footage.size) as writer:
        for frame in islice(cycle(footage.read()), fouls * FOUL_SPACING * CLIP_FPS):
            writer.write(frame)
    starts = range(0, fouls * FOUL_SPACING, FOUL_SPACING)
    events = [{"gameTime": "1", "label": "Foul", "position": (s + FOUL_SECONDS) * 1000} for s in starts]
    write_json(game / EVENTS, {"annotations": events})

    def ffmpeg(threads: int) -> None:
        for start in starts:
            source = "-threads", threads, "-ss", start, "-i", game / HALF, "-threads", threads
            run("ffmpeg", "-nostdin", "-v", "error", "-y", *source, *ENCODING, folder / f"{start}.mp4")

    has_ffmpeg = shutil.which("ffmpeg")
    through_job = job("foul_clips:cut", folder, games=game, cutting={}, threads=1, clips=out)
    return [
        Trial(FEATURE, API, afresh(out, lambda: cut_games(games=game, out=out))),
        Trial(FEATURE, API, partial(ffmpeg, 1) if has_ffmpeg else None, "ffmpeg"),
        Trial(ON_TWO, API, afresh(out, lambda: cut_games(games=game, out=out, threads=2))),
        Trial(ON_TWO, API, partial(ffmpeg, 2) if has_ffmpeg else None, "ffmpeg"),
        Trial(FEATURE, COMMAND, afresh(out, command("fouls", "cut", game, "--out", out))),
        Trial(FEATURE, WORKFLOW, afresh(out, through_job)),
    ]
