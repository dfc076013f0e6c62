"""Before the first job: refuse a run that would fail hours later for want of a GPU, access or disk."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from touchline.core.download import GIGABYTE, size_of
from touchline.core.errors import InputError
from touchline.core.networks import KINETICS
from touchline.fouls.settings import Settings
from touchline.study.plan.study import Study

NETWORK_RULES = ("foul_features", "train_fouls", "submit_fouls")
LABELLED_SHARE = 0.8  # of MVFoul's clips; the benchmark leaves out the undecided actions
# In a process of its own, so that Snakemake holds neither torch nor a card's memory.
GPU_CHECK = """
from touchline.core.gpu import InputError, require_gpu
try:
    require_gpu()
except InputError as error:
    raise SystemExit(error)
"""


def check(study: Study, jobs: Sequence[Any], here: bool) -> None:
    """`jobs` are Snakemake's that are due; `here` is whether they run on this machine, and not on a cluster."""
    if here and any(job.rule.name in NETWORK_RULES and job.resources.get("gpu") for job in jobs):
        check_gpu()
    encoding = [job for job in jobs if job.rule.name in ("foul_features", "train_fouls")]
    chosen = [(job.rule.name, Settings.parse(job.params.settings)) for job in encoding]
    loading = (
        each for rule, each in chosen if each.pretrained and (each.fine_tune or rule == "foul_features")
    )
    for encoder in sorted({each.encoder for each in loading} & KINETICS.keys()):
        check_weights(KINETICS[encoder])
    fetched = [job.wildcards.folder for job in jobs if job.rule.name == "fetch"]
    stores = [job.params for job in jobs if job.rule.name == "foul_frames"]
    check_disk(list(_needs(study, fetched, stores)))


def check_gpu() -> None:
    done = subprocess.run([sys.executable, "-c", GPU_CHECK], capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "torch crashed as it looked for a GPU"
        raise InputError(f"{cause}. To train on the CPU instead, set fouls.gpu to false")


def check_weights(url: str) -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "torch")
    path = Path(os.environ.get("TORCH_HOME", cache), "hub/checkpoints", url.rpartition("/")[2]).expanduser()
    if not path.is_file():
        try:
            size_of(url)
        except InputError as error:
            raise InputError(f"{str(error).partition(';')[0]}; save that file as {path}") from None


def _needs(study: Study, fetched: Sequence[str], stores: Sequence[Any]) -> Iterator[tuple[Path, str, int]]:
    """Where, for what and how many bytes. Asking a server for a size also shows whether it lets us in."""
    clips = {}
    if fetched:
        from touchline.datasets.access import need_of  # takes half a second
        from touchline.datasets.fetch import downloads_for

    for folder in sorted(fetched):
        need = need_of(study.recipes[folder], Path(folder), study.recipes)
        have = sum(path.stat().st_size for path in downloads_for(Path(folder)).rglob("*") if path.is_file())
        clips[folder] = need.clips
        yield Path(folder), "downloads", max(need.size - have, 0)
    for store in stores:
        each = Settings.parse(store.settings)
        views = sum(clips.get(f, len(list(Path(f).glob("*/*.mp4")))) for f in store.folders.values())
        size = views * LABELLED_SHARE * each.frames * each.height * each.width * 3
        yield Path(".cache"), "decoded frames", round(size)


def check_disk(needs: Sequence[tuple[Path, str, int]]) -> None:
    disks: dict[int, tuple[Path, Counter[str]]] = {}
    for path, purpose, size in needs:
        there = next(each for each in (path, *path.parents) if each.exists())
        disks.setdefault(there.stat().st_dev, (there, Counter()))[1][purpose] += size
    for there, sizes in disks.values():
        if sizes.total() > (free := shutil.disk_usage(there).free):
            parts = " and ".join(f"{size / GIGABYTE:.1f} GB for {purpose}" for purpose, size in sizes.items())
            raise InputError(
                f"{there.resolve()}: has {free / GIGABYTE:.1f} GB free, but this run needs about {parts}; "
                "free some, link data/ or .cache/ to a larger disk, or run fewer targets"
            )
