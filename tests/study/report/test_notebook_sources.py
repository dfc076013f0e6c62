"""The notebooks against the files that they lean on: claims, parameters and prose."""

import ast
import inspect
from pathlib import Path

import nbformat
import papermill
import pytest
import yaml
from jinja2 import Environment, nodes

from touchline.study.report.claims import PAPERS
from touchline.study.report.page import Page

ROOT = Path(__file__).parents[3]
NOTEBOOKS = [path for path in sorted(ROOT.glob("notebooks/*.ipynb")) if path.stem != "pick_players"]
CLAIMS = yaml.safe_load((ROOT / "config/claims.yaml").read_text(encoding="utf-8"))["claims"]
PARAMETERS = yaml.safe_load((ROOT / "config/parameters.yaml").read_text(encoding="utf-8"))["parameters"]
# These go through Page too, but set no config key besides the report's own.
OF_THE_REPORT = {"benchmarks", "paper_targets", "scale_clip", "crowd_clip", "strips", "occluded_clip"}
OF_THE_REPORT |= {"hidden_frames", "moments", "rivals", "tuning_clips", "tuned_clips", "match_dataset"}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code(path):
    cells = nbformat.read(path, 4).cells
    return list(ast.walk(ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))))


def calls(path, prefix):
    return [n for n in code(path) if isinstance(n, ast.Call) and ast.unparse(n.func).startswith(prefix)]


def given(path):
    (call,) = calls(path, "Page")
    assert [ast.unparse(each) for each in call.args] == ["name", "study", "data"]
    return {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}


def test_every_claim_and_goal_is_used():
    texts = {node.value for path in NOTEBOOKS for node in code(path) if isinstance(node, ast.Constant)}
    assert CLAIMS.keys() <= texts


@each_notebook
@pytest.mark.parametrize("kind", ["claim", "goal"])
def test_every_id_that_a_notebook_names_is_of_that_kind(path, kind):
    for call in calls(path, f"page.{kind}"):
        if ast.unparse(call.func) == f"page.{kind}" and isinstance(call.args[0], ast.Constant):
            assert kind in CLAIMS[call.args[0].value]


def test_entries_have_only_known_keys():
    shared = {"above", "below", "format"}
    for entry in CLAIMS.values():
        if "claim" in entry:
            assert entry["paper"] in PAPERS and "published" in entry
            assert entry.keys() <= shared | {
                "claim",
                "paper",
                "published",
                "real",
                "by_construction",
                "note",
                "untested",
            }
        else:
            assert entry.keys() <= shared | {"goal", "at_least", "at_most", "unit", "needs_real"}


@each_notebook
def test_page_gets_each_parameter_that_is_left_to_the_study(path):
    declared = papermill.inspect_notebook(path)
    assert list(declared)[:3] == ["name", "study", "data"]
    left_open = [key for key, each in declared.items() if each["default"] == "None" and key != "data"]
    assert given(path) == {key: key for key in left_open}
    assert all(each["help"] for each in list(declared.values())[2:])


def test_the_parameters_file_has_exactly_the_notebooks_ablations():
    assert {key for path in NOTEBOOKS for key in given(path)} - OF_THE_REPORT == PARAMETERS.keys()


def test_no_parameter_is_named_like_a_config_key_or_an_argument_of_page():
    sections = {key for path in ROOT.glob("config/*.yaml") for key in yaml.safe_load(path.read_bytes())}
    assert not (PARAMETERS.keys() | OF_THE_REPORT) & (sections | set(inspect.signature(Page).parameters))


@each_notebook
def test_a_notebook_calls_each_macro_of_its_prose_with_all_its_values(path):
    """Some are reached only with real data, where a slip would show late."""
    source = (ROOT / "notebooks/prose" / f"{path.stem}.j2").read_text(encoding="utf-8")
    macros = {each.name: len(each.args) for each in Environment().parse(source).find_all(nodes.Macro)}
    used = calls(path, "text.")
    assert {call.func.attr for call in used} == macros.keys()
    for call in used:
        if not any(isinstance(each, ast.Starred) for each in call.args):
            assert len(call.args) == macros[call.func.attr]


@each_notebook
def test_notebooks_hold_no_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)
