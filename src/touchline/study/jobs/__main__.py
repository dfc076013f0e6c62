"""Runs one job: `python -m touchline.study.jobs MODULE:FUNCTION --NAME VALUE... --log LOG --record OUTPUT...`.

Each option is a keyword argument of the function, and is read as its annotation says. The function may
return more entries for the records of its outputs. With `--own-gpu 1` it must have a GPU to itself, and with
`--any-gpu 1` it shares one if there is any.
"""

import ast
import gc
import inspect
import os
import sys
import traceback
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any, get_args, get_origin

from touchline.core.errors import InputError
from touchline.core.files import write_json
from touchline.study.cards import own_card, take_any_card
from touchline.study.records import contents, is_recorded, read_record, record_path


def main(job: str, *words: str) -> None:
    options: dict[str, list[str]] = {}
    for word in words:
        if word.startswith("--") and word[2:].replace("-", "_").isidentifier():
            values = options[word[2:].replace("-", "_")] = []
        else:
            values.append(word)
    (log,) = options.pop("log")
    outputs = [output for output in map(Path, options.pop("record", [])) if is_recorded(output)]
    # Snakemake sets the variable that the other libraries read.
    os.environ["OPENCV_FOR_THREADS_NUM"] = os.environ.get("OMP_NUM_THREADS", "1")
    with os.fdopen(os.dup(2), "w") as console, Path(log).open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
        try:
            _write_records({output: read_record(output) | {"unfinished": True} for output in outputs})
            if options.pop("any_gpu", ["0"]) != ["0"]:
                take_any_card()
            with own_card() if options.pop("own_gpu", ["0"]) != ["0"] else nullcontext():
                more = _call(job, options) or {}
            _write_records({output: more | {"files": contents(output)} for output in outputs})
        except Exception as error:
            traceback.print_exc()
            cause = str(error).strip().rpartition("\n")[2]
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            print(f"error: {kind}{cause} (see {log})", file=console)
            sys.exit(1)


def _write_records(records: dict[Path, dict[str, Any]]) -> None:
    for output, record in records.items():
        write_json(record_path(output), record)


def _call(job: str, options: dict[str, list[str]]) -> Any:
    module, name = job.split(":")
    function = getattr(import_module(f"{__package__}.{module}"), name)
    parameters = inspect.signature(function).parameters
    return function(**{key: _value(parameters[key].annotation, words) for key, words in options.items()})


def _value(kind: Any, words: list[str]) -> Any:
    if get_origin(kind) is list:
        return [_value(get_args(kind)[0], [word]) for word in words]
    (word,) = words
    return (
        kind(word) if kind in (str, Path) else ast.literal_eval(_Floats().visit(ast.parse(word, mode="eval")))
    )


class _Floats(ast.NodeTransformer):
    """Snakemake prints a parameter as Python does, in which inf and nan are no literals."""

    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(float(node.id))


if __name__ == "__main__":
    main(*sys.argv[1:])
    gc.freeze()  # Searching the libraries' objects for garbage on the way out would take a third of a second.
