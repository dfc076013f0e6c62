"""Stop `make` before it installs anything, on a system for which the pinned torch has no wheel."""

import platform
import sys

ELSEWHERE = (
    "; the workflow needs it, so use another machine. `pip install .` has the trackers and `fouls cut`"
)


def older(version, *least):
    return tuple(int(part) for part in version.split(".")[: len(least)]) < least


def problem():
    if older(platform.python_version(), 3, 11):
        return "Touchline needs Python 3.11 or later; name one, as in `make all PYTHON=python3.11`"
    if platform.system() == "Darwin":
        if platform.machine() != "arm64":
            return "PyTorch needs Apple silicon and a Python built for it, not one under Rosetta" + ELSEWHERE
        return "PyTorch needs macOS 14 or later" + ELSEWHERE if older(platform.mac_ver()[0], 14) else None
    if platform.system() != "Linux":
        return "The workflow needs Linux or macOS; on Windows, use WSL"
    library, version = platform.libc_ver()
    if platform.machine() not in ("x86_64", "aarch64") or library != "glibc" or older(version, 2, 28):
        return "PyTorch needs a 64-bit x86 or Arm Linux with glibc 2.28 or later" + ELSEWHERE
    return None


if __name__ == "__main__":
    sys.exit(problem())
