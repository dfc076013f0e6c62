"""A scratch copy of the project with a tiny study, for tests that run the workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from conftest import ROOT

FILES = ["Snakefile", "dvc.yaml", "params.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"]
FILES += ["CITATION.cff"]
FOLDERS = ["src", "workflow", "notebooks", "envs", "data/own"]
HALF_WRITTEN = shutil.ignore_patterns("*.tmp.*", "*.pyc.*")  # caches that another worker is about to rename
CLIPS = ["Zoom", "Pan"]
TINY = {
    "site": {"footage": False},
    "datasets": {
        "otb": {
            "layout": "otb",
            "clips": CLIPS,
            "make": {
                "function": "touchline.synthetic.tracking:render_otb",
                "settings": {"names": CLIPS[:], "frames": 24, "seed": 0},
            },
        }
    },
    "trackers": {"kcf": {"settings": {"window": 2.5}}},
    "reports": {"comparison": {"benchmarks": {"main": {"dataset": "otb", "trackers": ["kcf", "sa"]}}}},
}
IDENTITY = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def examples(page):
    """The code blocks of a page of the docs that begin with a file's name, by that name."""
    return dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S))


class Project:
    def __init__(self, root):
        self.root = root
        self.environment = os.environ | IDENTITY | {"PATH": PATH, "DVC_SITE_CACHE_DIR": f"{root}-dvc"}

    @classmethod
    def create(cls, root, study=TINY):
        """With `study` as the demo, or with the real configs if it is None."""
        for name in FOLDERS:
            shutil.copytree(ROOT / name, root / name, ignore=HALF_WRITTEN)
        (root / ".dvc").mkdir()
        (root / "profiles").symlink_to((ROOT / "profiles").readlink())
        for name in FILES:
            shutil.copy(ROOT / name, root / name)
        shutil.copytree(ROOT / "config", root / "config")
        if study:
            (root / "config" / "defaults.yaml").write_text("site: {}\n")
            (root / "config" / "demo.yaml").write_text(yaml.safe_dump(study))
        return cls(root)

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Project(root)

    def run(self, *command, check=True):
        """Everything that the command printed. With check=False it must fail."""
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, cwd=self.root, env=self.environment, timeout=900, **output)
        assert (done.returncode == 0) == check, done.stdout[-4000:]
        return done.stdout

    def snakemake(self, *arguments, cores=8, check=True):
        return self.run("snakemake", "--cores", str(cores), *arguments, check=check)

    def pending(self, *arguments):
        """The jobs of a dry run, each as its rule's name followed by its wildcards' values, less the folder."""
        jobs = re.findall(
            r"^(?:local)?rule (\w+):\n((?:    .*\n)*)", self.snakemake("--dry-run", *arguments), re.M
        )
        wildcards = (
            re.findall(r"\b(?!results=|data=)\w+=([^,\n]+)", "".join(re.findall(r"wildcards: .*\n", body)))
            for _, body in jobs
        )
        return {" ".join([rule, *values]) for (rule, _), values in zip(jobs, wildcards, strict=True)}

    def write(self, name, content):
        """Text as it is, and anything else as YAML."""
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(content if isinstance(content, str) else yaml.safe_dump(content))

    def json(self, name):
        return json.loads((self.root / name).read_text())

    def refusal(self, *arguments):
        """The one line with which the workflow stops before any job."""
        output = self.snakemake(*arguments, check=False)
        assert "Traceback" not in output and "localrule" not in output, output
        (line,) = (line for line in output.splitlines() if line.startswith("error: "))
        return line

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1))

    def contents(self, *folders):
        paths = (path for folder in folders for path in (self.root / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.root): path.read_bytes() for path in paths}
