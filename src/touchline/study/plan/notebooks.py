"""What a notebook's source says: its parameters, and the code that it depends on."""

import ast
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_json
from touchline.study.digests import digest, file_digest
from touchline.study.imports import parse
from touchline.study.plan.config import Config
from touchline.study.plan.identity import needed

NOTEBOOKS = Path("notebooks")


class Notebook:
    def __init__(self, name: str) -> None:
        self.path = NOTEBOOKS / f"{name}.ipynb"
        if not self.path.is_file():
            raise unknown("notebook", name, (path.stem for path in NOTEBOOKS.glob("*.ipynb")))
        self.cells = read_json(self.path)["cells"]
        try:
            self.imports = needed(parse(self._code()).imports)
        except SyntaxError as error:
            raise InputError(f"{self.path}: {error.msg}: {str(error.text).strip()}") from error
        self.parameters = assigned(self._code("parameters"))

    def digest(self) -> str:
        """Of its prose and its cells' text, so that running the notebook by hand changes nothing."""
        names = re.findall(r"""\.prose\(["'](.+?)["']\)""", self._code())
        prose = [file_digest(NOTEBOOKS / "prose" / f"{name}.j2") for name in names]
        return digest(prose, [(cell["cell_type"], "".join(cell["source"])) for cell in self.cells])

    def check_parameters(self, names: Iterable[str]) -> None:
        """papermill only warns about a parameter that the notebook does not have."""
        for name in names:
            if name not in self.parameters:
                raise unknown(f"parameter of {self.path}", name, self.parameters)

    def _code(self, tag: str | None = None) -> str:
        cells = [cell for cell in self.cells if cell["cell_type"] == "code"]
        text = "\n".join(
            "".join(cell["source"]) for cell in cells if tag in (None, *cell["metadata"].get("tags", ()))
        )
        return "\n".join(line for line in text.splitlines() if not line.startswith(("%", "!")))


_notebook = cache(Notebook)


def notebook_of(config: Config, report: str) -> Notebook:
    return _notebook(config["reports"][report].get("notebook", report))


def assigned(source: str) -> list[str]:
    nodes = ast.walk(ast.parse(source))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
