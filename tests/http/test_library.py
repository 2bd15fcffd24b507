"""The installed library, as a program outside the project uses it."""

import os
import re
import subprocess

import pytest

from contract import ROOT
from manual import page

pytestmark = pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="it needs no second build")

STRICT = "-Wall -Wextra -Wpedantic -Werror"
MANUAL = page("docs/recipes.md", "The library from C")
EXAMPLE = re.search(r"```c\n(.*?)```", MANUAL, re.S)[1]
COMMAND, PRINTED = re.search(r"^\$ (cc .*)\n(.*\n)", MANUAL, re.M).groups()

# As one wrote it for release 1.0, which spelt out its structs in order.
OLD_PROGRAM = """
#include <mazed/map.h>
int main(void) {
    MazedGrid *grid = mazed_grid_new(1, 3);
    for (int col = 0; col < 3; col++) {
        mazed_grid_open(grid, (MazedCell){0, col}, 2);
    }
    MazedRules rules = {MAZED_DIAGONAL_ALWAYS, 1.5, 1};
    MazedMap *map = mazed_map_new(grid, rules, (MazedCells){0});
    MazedStop stop = {0};
    atomic_store(&stop.abandoned, false);
    MazedContext context = {mazed_workspace_new(), &stop, NULL};
    MazedQuery query = {.destinations = {&(MazedCell){0, 2}, 1}, .want_path = true};
    MazedResult result = {0};
    return mazed_solve(map, &query, &context, &result) != MAZED_OK || result.route.cost != 4 ||
           result.route.corners.count != 2;
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "install", f"PREFIX={prefix}"], cwd=ROOT,
                   check=True, capture_output=True)
    return prefix


def shell(prefix, command, source=""):
    (prefix / "route.c").write_text(source)
    done = subprocess.run(command, shell=True, cwd=prefix, capture_output=True, text=True,
                          env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("compiler", [f"cc -std=c11 {STRICT}", f"c++ -std=c++17 -x c++ {STRICT}"])
def test_the_manual_s_example_prints_what_it_shows(prefix, compiler):
    assert shell(prefix, COMMAND.replace("cc", compiler, 1), EXAMPLE) == PRINTED


def test_a_program_for_the_first_release_still_works(prefix):
    assert shell(prefix, COMMAND.replace("cc", f"cc -std=c11 {STRICT}", 1), OLD_PROGRAM) == ""


@pytest.mark.parametrize("header", sorted(path.name for path in ROOT.glob("include/mazed/*.h")))
def test_each_header_stands_alone_in_c_plus_plus(prefix, header):
    command = f"c++ -std=c++17 -x c++ {STRICT} -fsyntax-only route.c $(pkg-config --cflags mazed)"
    assert shell(prefix, command, f"#include <mazed/{header}>\n") == ""


@pytest.mark.parametrize("library", ["-g lib/libmazed.a", "-D lib/libmazed.so"])
def test_the_library_exports_just_what_the_headers_declare(prefix, library):
    symbols = shell(prefix, f"nm --defined-only {library}")
    exported = re.findall(r"^\w+ \w (\S+)$", symbols, re.M)
    headers = "".join(path.read_text() for path in prefix.glob("include/mazed/*.h"))
    assert set(exported) == set(re.findall(r"\b(mazed_\w+)\(", headers))


def test_a_program_names_the_shared_library_by_its_minor_version(prefix):
    shell(prefix, COMMAND, EXAMPLE)
    major, minor, _ = shell(prefix, "pkg-config --modversion mazed").split(".")
    needed = re.findall(r"NEEDED +(\S+)", shell(prefix, "objdump -p route"))
    assert f"libmazed.so.{major}.{minor}" in needed


@pytest.mark.parametrize("example", re.findall(
    r"```c\n(.*?)```\s*```console\n\$ (.*?)\n(.*?)```", page("docs/library.md"), re.S))
def test_the_library_page_s_examples_print_what_they_show(prefix, example):
    source, command, printed = example
    assert shell(prefix, command.replace("cc", f"cc -std=c11 {STRICT}", 1), source) == printed
