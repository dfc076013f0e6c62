"""What Python source says, without its comments, and what it imports and names."""

import ast
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from touchline.core.files import read_text
from touchline.study.digests import digest

SOURCE = Path(__file__).parents[2]


class Code(NamedTuple):
    digest: str  # of the syntax tree without docstrings
    imports: list[str]  # every dotted name that might be a module
    texts: set[str]  # string constants


def parse(source: str, package: str = "", function: str = "") -> Code:
    """With `function`, only the top-level statements that it can reach count."""
    tree = ast.parse(source)
    if function:
        tree.body = _reached(tree.body, function)
    imports, texts = [], set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else None
            base = ".".join(filter(None, [parent, node.module]))
            imports += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return Code(digest(ast.unparse(tree)), imports, texts)


def _reached(statements: list[ast.stmt], function: str) -> list[ast.stmt]:
    def defined(statement: ast.stmt) -> set[str]:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return {statement.name}
        return {name.id for name in names(statement) if isinstance(name.ctx, ast.Store)}

    def names(statement: ast.stmt) -> list[ast.Name]:
        return [node for node in ast.walk(statement) if isinstance(node, ast.Name)]

    wanted = {function}
    while True:
        kept = [statement for statement in statements if defined(statement) & wanted]
        used = {name.id for statement in kept for name in names(statement)}
        if used <= wanted:
            return kept
        wanted |= used


@cache
def locate(module: str, anywhere: bool = False) -> Path | None:
    """A module's file in the package or the project's root, or with `anywhere` wherever Python would look."""
    for root in [SOURCE, Path(), *map(Path, sys.path if anywhere else [])]:
        stem = root.joinpath(*module.split("."))
        for path in (stem.with_name(stem.name + ".py"), stem / "__init__.py"):
            if path.is_file():
                return path
    return None


def read_module(path: Path, package: str = "", function: str = "") -> Code:
    """Source that does not parse counts as its text; importing it will say what is wrong."""
    source = read_text(path)
    try:
        return parse(source, package, function)
    except SyntaxError:
        return Code(digest(source), [], set())
