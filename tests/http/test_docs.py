"""The manual's examples are true, and its links lead somewhere."""

import re
import subprocess

import pytest

from contract import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def console_examples(page):
    """Each `$ curl` of a console block, with the lines that follow it."""
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S):
        yield from re.findall(r"^\$ (curl (?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


def check_examples(name, servers):
    """The servers stand for those on port 8080 and the ports after it."""
    examples = list(console_examples(ROOT / name))
    assert examples
    for command, shown in examples:
        for port, server in enumerate(servers, 8080):
            command = command.replace(f"localhost:{port}", f"{server.host}:{server.port}")
        command = command.replace("curl ", "curl --noproxy '*' ", 1)
        printed = subprocess.run(command, shell=True, check=True, capture_output=True).stdout
        assert printed.decode() == shown, command


@pytest.mark.parametrize("name", ["README.md", "docs/api.md", "docs/files.md", "docs/worlds.md",
                                  "docs/fleets.md"])
def test_each_curl_example_prints_what_it_shows(server, name):
    check_examples(name, [server])


def test_the_example_of_two_replicas_prints_what_it_shows(start_server, tmp_path):
    check_examples("docs/stored-maps.md",
                   [start_server("--store", tmp_path / "maps.db") for _ in range(2)])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in anchors, f"{path}#{anchor}"
