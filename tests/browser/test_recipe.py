"""The manual's TypeScript recipe, with this folder's packages."""

from client import Server
from contract import ROOT
from manual import check_examples, page


def test_the_recipe_prints_what_it_shows(tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "tests/browser/node_modules")
    with Server() as server:
        check_examples(page("docs/recipes.md", "A game level from TypeScript"), tmp_path, [server])
