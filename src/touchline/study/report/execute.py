"""The job that runs a notebook through papermill and renders it."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import papermill
from traitlets.config import Config

from touchline.core.errors import InputError
from touchline.core.files import read_json, write_json
from touchline.study.report import provenance
from touchline.study.report.markup import render_page

FORMAT = 1


def execute(*, context: dict[str, Any], html: Path, executed: Path, page: Path) -> None:
    folder, datasets = page.parent, context["datasets"].values()
    if datasets:
        context["synthetic"] = any(dataset.get("synthetic", False) for dataset in datasets)
    shutil.rmtree(folder, ignore_errors=True)
    write_json(folder / "context.json", context)
    os.environ["TOUCHLINE_RECORD"] = "1"
    with TemporaryDirectory() as sockets:  # Kernels that start together can collide on TCP ports.
        papermill.execute_notebook(
            context["notebook"]["path"],
            executed,
            {"name": context["name"], "study": context["study"], **context["parameters"]},
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=600,
            config=Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"}),
        )
    findings = folder / "findings.json"
    if not findings.exists():
        raise InputError(f"{context['notebook']['path']}: must end with page.finish(conclusion)")
    made = {"format": FORMAT, "commit": provenance.commit(), "hardware": provenance.hardware()}
    # Like the commit, these say how to rerun the page but are no part of its identity.
    made["configfiles"] = json.loads(os.environ.get("TOUCHLINE_CONFIGFILES", "[]"))
    record = made | context | read_json(findings) | {"title": _title(executed)}
    findings.unlink()
    html.write_text(render_page(record, executed, footage=True, in_site=False), encoding="utf-8")
    write_json(page, record)


def _title(notebook: Path) -> str:
    return "".join(read_json(notebook)["cells"][0]["source"]).partition("\n")[0].lstrip("# ")
