"""The manual's examples are true, and its links lead somewhere."""

import re

import pytest

from contract import ROOT
from manual import check_examples, page

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


# Every page with examples, but for those that the tests below and test_library.py run.
@pytest.mark.parametrize("name", [
    str(file.relative_to(ROOT)) for file in PAGES
    if "```console" in file.read_text() and file.stem not in ("stored-maps", "recipes", "library")])
def test_each_example_prints_what_it_shows(start_server, tmp_path, name):
    check_examples(page(name), tmp_path, [start_server()])


def test_the_example_of_two_replicas_prints_what_it_shows(start_server, tmp_path):
    replicas = [start_server("--store", tmp_path / "maps.db") for _ in range(2)]
    check_examples(page("docs/stored-maps.md"), tmp_path, replicas)


# The others need more: see test_library.py and tests/browser/test_recipe.py.
@pytest.mark.parametrize("heading", [
    "A maze picture", "A pick route and a robot from Python", "A shift of robots from Python",
    "Floors joined by links",
    "A daily puzzle", "Placing towers"])
def test_a_recipe_prints_what_it_shows(start_server, tmp_path, heading):
    check_examples(page("docs/recipes.md", heading), tmp_path, [start_server()])


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_each_link_leads_to_a_file_and_heading(file):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", file.read_text()):
        target = file.parent / path if path else file
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in anchors, f"{path}#{anchor}"
