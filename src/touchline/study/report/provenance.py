"""Where a result came from: the commit and the machine."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path


def commit() -> str:
    """The commit, marked if anything but results has changed since."""
    if not (head := _output("git", "rev-parse", "--short=10", "HEAD")):
        return "not a git checkout"
    changed = _output(
        "git", "status", "--porcelain", "--untracked-files=no", "--", ".", ":!results", ":!dvc.lock"
    )
    return head + (" with uncommitted changes" if changed else "")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    gpus = _output("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()
    processor = f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"
    return (
        f"{processor}, {', '.join(gpus) or 'no GPU'}, {platform.system()}, Python {platform.python_version()}"
    )


def _output(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else ""
