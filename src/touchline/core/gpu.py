"""Whether torch can run on this machine's GPU, and if not, what to do about it."""

import os
import platform
import subprocess
from functools import cache

from touchline.core.errors import InputError, note, unknown

DEVICE, DEVICES = "TOUCHLINE_DEVICE", ("auto", "cpu", "gpu")
OTHER_BUILD = "install a build of torch that suits it, from https://pytorch.org/get-started/locally"


def choose_device() -> str:
    """torch's name for what TOUCHLINE_DEVICE asks for. Apple's GPU is used only on request."""
    if (asked := os.environ.get(DEVICE) or "auto") not in DEVICES:
        raise unknown(DEVICE, asked, DEVICES)
    return require_gpu() if asked == "gpu" else "cuda" if asked == "auto" and has_cuda() else "cpu"


def require_gpu() -> str:
    import torch

    if torch.backends.mps.is_available():
        return "mps"
    if problem := cuda_problem():
        raise InputError(f"a GPU was asked for, but {problem}")
    return "cuda"


@cache
def has_cuda() -> bool:
    """For a caller that can do without. It is told of a card that cannot be used."""
    if (problem := cuda_problem()) and cards():
        note(f"running on the CPU, since {problem}")
    return not problem


@cache
def cuda_problem() -> str | None:
    import torch

    if torch.cuda.is_available():
        try:  # torch lists a card for which it has no kernels, too.
            torch.ones(1, device="cuda").add(1).item()
        except RuntimeError as error:
            cause = str(error).strip().partition("\n")[0]
            remedy = "free its memory" if "out of memory" in cause else OTHER_BUILD
            return f"torch cannot run on the {torch.cuda.get_device_name()} ({cause}); {remedy}"
        return None
    if platform.system() == "Darwin":
        return "this Mac has no CUDA; the foul classifier can use Apple silicon, with macOS 14 and an arm64 Python"
    if not cards():
        return "no NVIDIA card is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES"
    if not torch.version.cuda:
        return f"this torch was built without the card's CUDA; {OTHER_BUILD}"
    driver = "".join(_query("driver_version")[:1])
    return f"torch's CUDA {torch.version.cuda} does not start on the driver {driver}; update that, or {OTHER_BUILD}"


def cards() -> dict[str, str]:
    """The NVIDIA cards that this process may use: each as CUDA_VISIBLE_DEVICES names it, with its UUID."""
    known = {str(index): uuid for index, uuid in enumerate(_query("uuid"))}
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None or not known:
        return known
    names = (name.strip() for name in visible.split(","))
    return {name: known.get(name, name) for name in names if name in known or name[:4] in ("GPU-", "MIG-")}


def _query(field: str) -> list[str]:
    try:
        command = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout.split()
    except (OSError, subprocess.SubprocessError):  # no driver, or one that does not answer
        return []
