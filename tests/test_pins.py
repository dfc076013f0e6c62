"""pyproject.toml, envs/requirements.txt and envs/environment.yaml describe one environment."""

import tomllib
from importlib.metadata import requires

import yaml
from conftest import ROOT
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ENVIRONMENT = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())
*CONDA, PIP = ENVIRONMENT["dependencies"]
LINES = [line for line in (ROOT / "envs/requirements.txt").read_text().splitlines() if line[:1].isalnum()]


def name_of(line):
    return canonicalize_name(Requirement(line).name)


def applies(requirement, extra=""):
    return not requirement.marker or requirement.marker.evaluate({"extra": extra})


def needs(name, extra):
    """Ours come from pyproject.toml, since the installed metadata may be older."""
    if name == "touchline":
        lines = PROJECT["optional-dependencies"][extra] if extra else PROJECT["dependencies"]
    else:
        lines = requires(name) or []
    return [each for each in map(Requirement, lines) if applies(each, extra)]


def everything_in(extra):
    """Each package that installing this extra brings on this platform."""
    seen, pending = set(), [Requirement(f"touchline[{extra}]")]
    while pending:
        requirement = pending.pop()
        for part in {
            (canonicalize_name(requirement.name), each) for each in ("", *requirement.extras)
        } - seen:
            seen.add(part)
            pending += needs(*part)
    return {name for name, _ in seen} - {"touchline"}


def test_conda_installs_the_pinned_packages_except_the_tools_for_development():
    tools = everything_in("dev") - everything_in("workflow")
    assert PIP["pip"] == [line for line in LINES if name_of(line) not in tools]


def test_no_pin_is_left_over():
    """Pins for some platforms only are exempt: a build of torch for the CPU needs none of them."""
    assert {name_of(line) for line in LINES if not Requirement(line).marker} - everything_in("dev") == set()


def test_each_of_our_requirements_has_a_pin_that_satisfies_it():
    pins = {name_of(line): line.partition(";")[0].split("==")[1] for line in LINES}
    for extra in ("", *PROJECT["optional-dependencies"]):
        for each in needs("touchline", extra):
            assert each.name == "touchline" or pins[canonicalize_name(each.name)] in each.specifier, each


def test_conda_supplies_only_pip_and_a_python_that_we_support():
    python, pip = CONDA
    assert pip == "pip" and python.removeprefix("python=") in SpecifierSet(PROJECT["requires-python"])


def test_a_conda_job_finds_this_checkout():
    roots = ENVIRONMENT["variables"]["PYTHONPATH"].split(":")
    assert (ROOT / roots[0] / "touchline").is_dir() and "." in roots
