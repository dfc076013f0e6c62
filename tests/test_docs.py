"""The names, commands, links and paths in the README and docs/ exist."""

import re
import shlex
from pkgutil import resolve_name
from urllib.parse import unquote

import pytest
from conftest import ROOT

from touchline.cli.main import _attach_negative_values, _parser

PAGES = {str(path.relative_to(ROOT)): path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^ *```.*?^ *```", re.M | re.S)
# A path that starts otherwise lies in a dataset, in the results or in a user's folder.
REPOSITORY = (
    "src/",
    "tests/",
    "config/",
    "workflow/",
    "notebooks/",
    "envs/",
    "docs/",
    ".ci/",
    "results/subset/",
)
RELEASED = (
    "touchline.InputError",
    "touchline.analysis.follow.follow",
    "touchline.analysis.job.track",
    "touchline.analysis.starts.Start",
    "touchline.create",
    "touchline.create_group",
    "touchline.footage.frames.open_frames",
    "touchline.fpga.verilog.write_verilog",
    "touchline.study.speed",
    "touchline.synthetic",
)


def found(pattern, text):
    """Each match with the number of the line on which it starts."""
    return [(text.count("\n", 0, each.start()) + 1, each) for each in re.finditer(pattern, text, re.M)]


def prose(text):
    """The text without its code blocks, on the same lines."""
    return BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)


def in_code(pattern, text):
    blocks = [range(*block.span()) for block in BLOCK.finditer(text)]
    return [(line, each) for line, each in found(pattern, text) if any(each.start() in b for b in blocks)]


def resolves(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def unknown_names(text, _page):
    for line, statement in in_code(r"^ *((?:from [\w.]+ )?import (?:\([^)]*\)|.+))", text):
        try:
            exec(statement[1], {})
        except ImportError:
            yield line, statement[1]
    for line, name in found(r"(?<![\w/.-])touchline(\.\w+)+(:\w+)?", text):
        if not resolves(name[0]):
            yield line, name[0]


def refused_commands(text, _page):
    for line, command in in_code(r"^ *(?:\$ |\S*/|python -m )?touchline ((?:.*\\\n)*.*)", text):
        words = shlex.split(re.split(r" (?:[|>;]|&&)", command[1].replace("\\\n", ""))[0], comments=True)
        try:
            _parser(words).parse_args(_attach_negative_values(words))
        except SystemExit as stop:
            if stop.code:  # --help exits too, with 0
                yield line, command[0]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ +(.*)", prose(page.read_text()), re.M)
    slugs = [re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-") for heading in headings]
    return {f"{slug}-{n}" if n else slug for slug in slugs for n in range(slugs.count(slug))}


def broken_links(text, page):
    for line, link in found(r"(?:\]\(|src=\"|href=\")(?!\w+:)([^\s)\"]+)", prose(text)):
        path, _, anchor = unquote(link[1]).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            yield line, link[1]


def missing_paths(text, _page):
    """`NAME` and `<name>` stand for any name. A module may be named by the end of its path."""
    own = re.findall(r"^# (\S+\.py)$", text, re.M)
    for line, path in found(r"`([^`\s]+)`", prose(text)):
        pattern = re.sub(r"<\w+>|\{.*?\}|\bNAME\b", "*", path[1].partition(":")[0]).rstrip("/")
        if path[1].startswith(REPOSITORY):
            places = ROOT.glob(pattern)
        elif re.fullmatch(r"\w[\w/]*\.(py|smk)", pattern) and pattern not in own:
            places = (each for top in ("src", "tests", "workflow") for each in (ROOT / top).rglob(pattern))
        else:
            continue
        if not any(places):
            yield line, path[1]


CHECKS = (unknown_names, refused_commands, broken_links, missing_paths)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", PAGES)
def test_what_a_page_shows_exists(name, check):
    assert [f"{name}:{line}: {what}" for line, what in check(PAGES[name].read_text(), PAGES[name])] == []


@pytest.mark.parametrize("name", RELEASED)
def test_a_name_that_the_release_showed_stays(name):
    assert resolves(name)


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (unknown_names, "`touchline.create`", "`touchline.absent`"),
        (unknown_names, "```\nfrom os import sep\n```", "```\nfrom os import absent\n```"),
        (
            refused_commands,
            "```\ntouchline track --help\n```",
            "```\ntouchline score a \\\n --truth b --absent\n```",
        ),
        (broken_links, "[a](#here)", "[a](#absent)"),
        (broken_links, "[a](page.md)", "[a](absent.md)"),
        (missing_paths, "`config/NAME.yaml`", "`config/absent.yaml`"),
        (missing_paths, "`cli/main.py`", "`cli/absent.py`"),
    ],
)
def test_each_check_tells_a_mistake(tmp_path, check, good, bad):
    page = tmp_path / "page.md"
    page.write_text("# Here\n")
    assert [len(list(check(text, page))) for text in (good, bad)] == [0, 1]
