"""Compiles LaTeX fragments as a paper would include them."""

import re
import shutil
import subprocess


def faults(files, folder):
    """In one column and in two."""
    return [fault for options in ("", "twocolumn,12pt") for fault in _faults(files, folder, options)]


def _faults(files, folder, options):
    """pdflatex's errors, lost characters, and whatever sticks out of the page."""
    assert shutil.which("pdflatex"), "these tests need pdflatex on the PATH; .ci/run installs it"
    body = "".join(f"{file.read_text()}\n\\clearpage\n" for file in files)
    preamble = f"\\documentclass[{options}]{{article}}\\usepackage{{booktabs}}"
    document = f"{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
    (folder / "all.tex").write_text(document)
    done = subprocess.run(["pdflatex", "-interaction=batchmode", "all.tex"], cwd=folder, capture_output=True)
    log = (folder / "all.log").read_text(errors="replace")
    found = re.findall(r"^(?:!|Overfull|Missing character).*\n.*", log, re.M)
    assert found or (done.returncode == 0 and (folder / "all.pdf").exists()), log[-2000:]
    return found
