"""A finished site in a real browser: the tiny study's, or the folder in the SITE environment variable."""

import base64
import io
import json
import os
import re
from fnmatch import filter as matching
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
import tex
import yaml
from browser import chromium
from conftest import ROOT
from PIL import Image

from touchline.study.report.claims import NOT_TESTABLE, PAPERS, VERDICTS
from touchline.study.report.naming import BUILT_IN
from touchline.trackers.registry import TRACKERS

PHONE, TABLET = (375, 667), (840, 700)
each_screen = pytest.mark.parametrize("screen", [PHONE, TABLET], ids=["phone", "tablet"])
CLAIMS = """all(".claims tbody tr").map(row => ({
    link: row.querySelector("a")?.href,
    figure: row.querySelector(".figure")?.textContent,
    verdict: row.querySelector(".verdict").textContent,
    folded: !row.checkVisibility(),
}))"""


@pytest.fixture(scope="module")
def site(request):
    if folder := os.environ.get("SITE"):
        return Path(folder).resolve()
    return request.getfixturevalue("every_notebook").root / "results/tiny/site"


@pytest.fixture(scope="module")
def browser(site, tmp_path_factory):
    """It has a time limit, so it starts once the site is built."""
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def visits(browser, pages, screen=PHONE):
    browser.resize(*screen)
    pages = sorted(pages)
    assert pages
    for page in pages:
        browser.open(page.as_uri())
        yield page


@pytest.fixture
def index(browser, site):
    list(visits(browser, [site / "index.html"]))
    return browser


@each_screen
def test_the_first_screen_cites_the_papers_and_counts_their_verdicts(index, site, screen):
    index.resize(*screen)
    assert index.value('all(".verdicts")[0].getBoundingClientRect().bottom') <= screen[1]
    front = index.value('all(".front")[0].innerText')
    references = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["references"]
    assert sum(each["title"] in front for each in references if "abbreviation" in each) == len(PAPERS)
    is_committed = (site / "real-results").exists()
    assert ("as committed" in front) == is_committed != ("Real data" in front)
    claims = pd.read_csv((ROOT / "results/subset" if is_committed else site) / "claims.csv")
    kinds = claims["verdict"].str.partition(" (")[0]
    counts = pd.crosstab(claims["paper"], kinds).reindex(index=PAPERS, columns=VERDICTS)
    shown = index.value('all(".verdicts tbody tr").map(row => all("td", row).map(cell => +cell.innerText))')
    assert shown == counts.fillna(0).to_numpy().tolist()


def test_only_untestable_claims_are_folded_away(index):
    claims = index.value(CLAIMS)
    assert [row["folded"] for row in claims] == [row["verdict"] == NOT_TESTABLE for row in claims] != []


def test_each_claim_s_link_shows_its_figure(index):
    claims = index.value(CLAIMS)
    assert any(row.get("figure") for row in claims)
    for row in sorted(claims, key=lambda row: row["link"]):
        index.open(row["link"])
        tag, text, is_in_view = index.value(
            """const target = all(":target")[0], {left, right, top, bottom} = target.getBoundingClientRect();
            const seen = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            [target.tagName, target.textContent, target.contains(seen)]"""
        )
        if "figure" not in row:
            assert tag in ("TD", "TR"), row
            continue
        assert tag == "TD" and is_in_view, row
        if "/real-results/" in row["link"]:  # Those tables are not rounded.
            figure = row["figure"].split()[0]
            assert float(text) == pytest.approx(float(figure), abs=0.51 / 10 ** len(figure.partition(".")[2]))
        else:
            assert f"{text} ".startswith(row["figure"] + " "), (row, text)


def test_every_link_leads_to_a_file_and_its_anchor(browser, site):
    links, ids = set(), {}
    for page in visits(browser, site.rglob("*.html")):
        links.update(browser.value('all("a").map(link => link.href)'))
        ids[page] = ["", *browser.value('all("[id]").map(each => each.id)')]
        assert "`" not in browser.value('all("title, h1, h2, h3").map(each => each.textContent).join()')
    for link in map(urlsplit, links):
        path = Path(unquote(link.path))
        assert link.scheme == "file" and path.is_relative_to(site) and path.is_file(), link
        assert ids.get(path, [""]).count(link.fragment) == 1, link


@each_screen
def test_pages_fit_the_screen_and_stay_readable(browser, site, screen):
    for page in visits(browser, site.rglob("*.html"), screen):
        browser.value('all("details").forEach(each => each.open = true)')
        assert browser.value("document.documentElement.scrollWidth") <= screen[0], page
        astray = """all(".verdict").filter(each => {
            const right = each.getBoundingClientRect().right;
            return right > innerWidth || right > each.closest("td").getBoundingClientRect().right + 1;
        }).map(each => each.closest("tr").innerText)"""
        assert browser.value(astray) == [], page
        # At 0.8 of its drawn size, a plot's smallest text is 10 px high.
        unreadable = """all("img").filter(each => each.width < 0.8 * each.getAttribute("width")
            || each.getBoundingClientRect().right > innerWidth).map(each => each.alt)"""
        assert browser.value(unreadable) == [], page


def test_no_panel_of_a_plot_is_cut_off(browser, site):
    for page in visits(browser, site.glob("*/index.html")):
        for source, title in browser.value('all("img").map(each => [each.src, each.alt])'):
            pixels = np.array(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))))
            assert min(pixels[:, [0, -1]].min(), pixels[[0, -1]].min()) > 200, (page, title)


def test_the_terms_are_defined_where_they_are_used(browser, site):
    for page in visits(browser, [site / "index.html", *site.glob("*/index.html")]):
        used = re.findall(
            r"\b(?:OPE|TRE|SRE|AUC|BA|PSR|APCE|IoU|EAO)\b", browser.value("document.body.innerText")
        )
        assert set(used) <= set(browser.value('all(".terms dt").map(each => each.textContent)')), page


def test_a_page_names_only_trackers_that_it_has(browser, site):
    variants = yaml.safe_load((ROOT / "config/trackers.yaml").read_bytes())["trackers"]
    checked = []
    for page in visits(browser, site.glob("*/index.html")):
        settings = yaml.safe_load(browser.value('all("details > pre").at(-1).textContent'))
        if "trackers" in settings:
            names = browser.value('all("p code, figcaption code").map(each => each.textContent)')
            named = [name for name in names if matching([*variants, "published-kcf"], name)]
            assert [name for name in named if not matching(settings["trackers"], name)] == [], page
            checked += named
    assert checked


def test_every_tracker_is_seen_on_footage(browser, site):
    """Where the site withholds the frames, the report beside it has them."""
    pages = [
        site.parent / "reports" / page.parent.name / "report.html"
        if 'class="withheld"' in page.read_text()
        else page
        for page in site.glob("*/index.html")
    ]
    seen = {
        title for _ in visits(browser, pages) for title in browser.value('all("img").map(each => each.alt)')
    }
    metrics = json.loads((site / "metrics.json").read_text())
    scored = {name for name in TRACKERS if f'"{name}": {{"ope"' in json.dumps(metrics)}
    assert {"general", "soccer", "opencv-csrt"} <= scored and {BUILT_IN[name] for name in scored} <= seen


def test_every_latex_table_compiles_and_fits_the_page(site, tmp_path):
    files = sorted(site.rglob("*.tex"))
    assert site / "claims.tex" in files and tex.faults(files, tmp_path) == []
