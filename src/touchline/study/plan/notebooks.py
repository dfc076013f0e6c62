"""What a notebook's source says: its parameters, and the code that it depends on."""

import ast
from pathlib import Path

from touchline.core.errors import unknown
from touchline.core.files import read_json
from touchline.study.plan.digests import digest, imported_by

NOTEBOOKS = Path("notebooks")


class Notebook:
    def __init__(self, name: str) -> None:
        self.path = NOTEBOOKS / f"{name}.ipynb"
        if not self.path.is_file():
            raise unknown("notebook", name, (path.stem for path in NOTEBOOKS.glob("*.ipynb")))
        self.cells = read_json(self.path)["cells"]

    def digest(self) -> str:
        """Of the cells' text, so that running the notebook by hand changes nothing."""
        return digest([(cell["cell_type"], "".join(cell["source"])) for cell in self.cells])

    def imports(self) -> list[str]:
        return imported_by(self._code())

    def check_parameters(self, names: list[str]) -> None:
        """papermill only warns about a parameter that the notebook does not have."""
        nodes = ast.walk(ast.parse(self._code("parameters")))
        known = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        for name in names:
            if name not in known:
                raise unknown(f"parameter of {self.path}", name, known)

    def _code(self, tag: str | None = None) -> str:
        cells = [cell for cell in self.cells if cell["cell_type"] == "code"]
        text = "\n".join(
            "".join(cell["source"]) for cell in cells if tag in (None, *cell["metadata"].get("tags", ()))
        )
        return "\n".join(line for line in text.splitlines() if not line.startswith(("%", "!")))
