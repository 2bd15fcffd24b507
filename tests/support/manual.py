"""Runs the manual's examples as a reader would."""

import os
import pathlib
import re
import shutil
import subprocess
import sys

from contract import ROOT
from launcher import environment, mazed_binary

# A command goes on after a backslash, and within single quotes.
EXAMPLE = re.compile(r"^\$ ((?:'[^']*'|\\\n|[^'\n])*)\n((?:(?!\$ ).*\n)*)", re.M)


def page(name, heading=None):
    """The text of a page, or of one of its sections."""
    text = (ROOT / name).read_text()
    return re.search(rf"^## {heading}\n.*?(?=^## |\Z)", text, re.M | re.S)[0] if heading else text


def check_examples(text, folder, servers=(), env=None):
    """Asserts that each command of a console block prints the lines that follow it.

    `folder` gets the samples, each listing whose first line is a comment with its name, and each
    file that a `cat` shows. The servers stand for those on port 8080 and the ports after it."""
    shutil.copytree(ROOT / "docs/samples", folder, dirs_exist_ok=True)
    for port, server in enumerate(servers, 8080):
        text = text.replace(f"localhost:{port}", f"{server.host}:{server.port}")
    for listing, name in re.findall(r"```\w+\n((?:#|//) (\w+\.\w+)\n.*?)```", text, re.S):
        (folder / name).write_text(listing)

    programs = pathlib.Path(mazed_binary()).resolve().parent
    path = f"{programs}:{os.environ['PATH']}"
    env = environment({"PATH": path, "no_proxy": "*", **(env or {})})
    examples = EXAMPLE.findall("".join(re.findall(r"```console\n(.*?)```", text, re.S)))
    assert examples
    for command, shown in examples:
        if re.fullmatch(r"cat \S+", command):
            (folder / command[4:]).parent.mkdir(exist_ok=True)
            (folder / command[4:]).write_text(shown)
        command = re.sub("^python3", sys.executable, command)
        done = subprocess.run(command, shell=True, cwd=folder, env=env, text=True,
                              capture_output=True, timeout=300)
        assert (done.stdout, done.returncode) == (shown, 0), f"{command}\n{done.stderr}"
