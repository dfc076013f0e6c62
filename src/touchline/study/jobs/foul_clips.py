"""The jobs that list the fouls of SoccerNet-v2 games and cut them out."""

from pathlib import Path
from typing import Any

import pandas as pd

from touchline.core.files import atomic
from touchline.datasets.soccernet_v2 import find_games, read_game
from touchline.fouls.clips.cutting import cut_games


def list_fouls(*, table: Path, games: Path) -> None:
    """A row for each distinct foul of the SoccerNet-v2 games."""
    rows = [
        {
            "game": game.name,
            "half": foul.half,
            "seconds": foul.position_ms / 1000,
            "visibility": foul.visibility,
            "replays": len(foul.replays),
            "replay_seconds": sum(shot.end_ms - shot.start_ms for shot in foul.replays) / 1000,
        }
        for game in map(read_game, find_games(games))
        for foul in game.fouls
    ]
    with atomic(table) as temporary:
        pd.DataFrame(rows).to_csv(temporary, index=False)


def cut(*, games: Path, cutting: dict[str, Any], threads: int, clips: Path) -> None:
    cut_games(games=games, out=clips, threads=threads, **cutting)
