import os
import shutil
import subprocess
import sys
from pathlib import Path

import touchline

PACKAGE = Path(touchline.__file__).parent
MODULES = {
    "constants": "STEP = 1\n",
    "helpers": """
from touchline.trackers.parts.jit import inlined

@inlined
def scaled(value):
    return value * 10
""",
    "kernels": """
from touchline.extra import helpers
from touchline.extra.constants import (
    STEP,
)
from touchline.trackers.parts.jit import kernel

@kernel
def answer():
    return helpers.scaled(STEP)
""",
}


def test_a_kernel_is_cached_until_a_function_or_constant_in_another_file_changes(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "touchline", ignore=shutil.ignore_patterns("__pycache__"))
    folder = tmp_path / "touchline/extra"
    folder.mkdir()
    for name, text in MODULES.items():
        (folder / f"{name}.py").write_text(text)

    def answer_and_cache_hits():
        script = "from touchline.extra.kernels import answer; print(answer(), len(answer.stats.cache_hits))"
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "-c", script], env=environment).split()

    assert answer_and_cache_hits() == [b"10", b"0"]
    assert answer_and_cache_hits() == [b"10", b"1"]
    (folder / "helpers.py").write_text(MODULES["helpers"].replace("10", "20"))
    assert answer_and_cache_hits() == [b"20", b"0"]
    (folder / "constants.py").write_text("STEP = 2\n")
    assert answer_and_cache_hits() == [b"40", b"0"]


def test_the_package_imports_itself_only_in_the_form_that_the_digest_follows():
    lines = [line for path in PACKAGE.rglob("*.py") for line in path.read_text("utf-8").splitlines()]
    assert not [line for line in lines if line.startswith(("import touchline", "from ."))]
