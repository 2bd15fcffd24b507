"""`mazed solve`, as a shell runs it."""

import contextlib
import json
import os
import pty
import re
import subprocess
import termios

import pytest

from launcher import MAX_WAIT, environment, mazed_binary
from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE
from saved_files import FORMS, png_size

MAZE = "S.#\n#.#\n#.E\n"
DRAWING = b"S*#\n#*#\n#*E\n"
SUMMARY = b"length 4, cost 4\n"


def solve(*arguments, maze=MAZE, status=0, env=None, stdout=subprocess.PIPE):
    done = subprocess.run(
        [mazed_binary(), "solve", *map(str, arguments)], env=environment(env), timeout=MAX_WAIT,
        input=maze.encode() if isinstance(maze, str) else maze, stdout=stdout,
        stderr=subprocess.PIPE)
    assert done.returncode == status, done.stderr
    return done


def on_terminal(*arguments, env=None, **options):
    """What a terminal of 20 columns shows, and the standard error."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 20))
    env = {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    with open(screen, "rb", buffering=0) as reader:
        with open(terminal, "wb") as writer:
            done = solve(*arguments, env=env, stdout=writer, **options)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal reports its end
            while more := reader.read(4096):
                shown += more
    return shown.replace(b"\r\n", b"\n"), done.stderr


def test_a_pipe_gets_a_plain_drawing_and_a_summary():
    assert solve("-").stdout == DRAWING + SUMMARY


@pytest.mark.parametrize("form", FORMS)
def test_a_file_is_known_by_its_content(tmp_path, form):
    saved = FORMS[form](EXAMPLE_MAZE)
    path = tmp_path / "my maze (1).dat"
    path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
    answer = json.loads(solve(path, "-s", "0,0", "-d", "7,5", "--json").stdout)
    assert answer["length"] == EXAMPLE_LENGTH


@pytest.mark.parametrize("flags, fields", [
    ("--via 0,3 --via 2,0;1,1 --optimize-order --output corners --output moves",
     {"via": [[0, 3], [2, 0], [1, 1]], "optimize_order": True, "output": ["corners", "moves"]}),
    ("--costs 1:2 --costs 0:9.5 --diagonal always --diagonal-cost 1.5 --algorithm dijkstra",
     {"costs": {"1": 2, "0": 9.5}, "diagonal": "always", "diagonal_cost": 1.5,
      "algorithm": "dijkstra"}),
    ("--open 0..1 --agent-size 2 --fewest-turns",
     {"open": {"min": 0, "max": 1}, "agent_size": 2, "fewest_turns": True}),
    ("--source [0,1] --destinations 2,3;2,2 --blocked 1,1;1,3 --closest",
     {"source": [0, 1], "destinations": [[2, 3], [2, 2]], "blocked": [[1, 1], [1, 3]],
      "closest": True}),
])
def test_flags_are_the_fields_of_the_api(server, flags, fields):
    maze = ["1111", "1101", "1111"]
    served = server.post("/v1/solve", {"maze": maze, **fields})
    status = 0 if served.ok()["reachable"] else 1
    assert solve("-", "--json", *flags.split(), maze="\n".join(maze), status=status).stdout \
        == served.body


def test_a_json_request_is_a_file_too_and_output_implies_json():
    done = solve("-", "--output", "moves", maze='{"maze": [[1,1],[0,1]], "source": [0,1]}')
    assert json.loads(done.stdout)["moves"] == "D"


@pytest.mark.parametrize("name, opening", [
    ("a.png", b"\x89PNG"), ("a.SVG", b"<svg"), ("a.txt", DRAWING), ("a.json", b'{"reachable"')])
def test_the_extension_chooses_the_format(tmp_path, name, opening):
    assert solve("-", "-o", tmp_path / name).stdout == SUMMARY
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_a_piped_picture_is_not_mixed_with_the_summary():
    done = solve("-", "--format", "png")
    assert png_size(done.stdout) == (144, 144)
    assert done.stdout.endswith(b"IEND\xaeB`\x82")
    assert done.stderr == SUMMARY


def test_no_path_exits_with_1_and_says_why():
    assert solve("-", maze="S#E", status=1).stdout == b"S#E\nunreachable: no path\n"
    assert b"--open 0" in solve("-", maze="0,1\n0,0\n", status=1).stdout


@pytest.mark.parametrize("maze, flags, summary", [
    ("S#E", [], "no path\nclosest cell [0,0]: length 0, cost 0"),
    ("S.~#E", ["--costs", "~:3"], "no path\nclosest cell [0,2]: length 2, cost 4"),
    ("S..E", ["--max-cost", "1", "--coordinates", "xy"],
     "too far\nclosest cell [1,0]: length 1, cost 1"),
    ("S#.E", ["--source", "0,1"], "source blocked"),
])
def test_the_closest_cell_is_named_with_its_route(maze, flags, summary):
    printed = solve("-", "--closest", *flags, maze=maze, status=1).stdout.decode()
    assert printed.endswith(f"\nunreachable: {summary}\n")


def test_hints_and_errors_are_worded_as_flags():
    ones = "10111\n10001\n11101\n10001\n10111\n"
    last = solve("-", maze=ones, status=1).stdout.decode().splitlines()[-1]
    assert last.startswith("hint: ") and "`" not in last
    flags = [word for pair in re.findall(r"(--\w+) ([\d,]*\d)", last) for word in pair]
    assert solve("-", *flags, maze=ones).stdout.endswith(b"length 8, cost 8\n")
    with_route = solve("-", maze="11111\n10001\n10101\n10001\n11111\n").stdout
    assert b"length 8, cost 8\nhint: " in with_route and b"--open 0" in with_route
    assert b"set --walls '*'." in solve("-", maze="S.*\n*.E\n", status=2).stderr


@pytest.mark.parametrize("arguments, maze, words", [
    ([], MAZE, "name a maze file"),
    (["no such file"], MAZE, "cannot read no such file"),
    (["."], MAZE, "directory"),
    (["-"], "", "is empty"),
    (["-"], "1,1\n1,0\n1\n", "line 3"),
    (["-", "--start", "0,0"], MAZE, "unknown flag --start"),
    (["-", "--source", "9,9"], MAZE, "outside"),
    (["-", "-o", "out.jpg"], MAZE, ".png"),
    (["-", "--output", "out.png"], MAZE, "use -o out.png"),
    (["-", "--json", "-o", "out.png"], MAZE, "choose one"),
    (["-", "-o", "/dev/full", "--format", "svg"], MAZE, "cannot write"),
    (["-", "--max-body", "5"], MAZE, "--max-body"),
    (["-", "--max-cells", "5"], MAZE, "--max-cells"),
])
def test_an_error_exits_with_2_and_names_the_cause(arguments, maze, words):
    done = solve(*arguments, maze=maze, status=2)
    assert words in done.stderr.decode()
    assert done.stdout == b""


def test_json_errors_are_the_problems_of_the_api():
    assert json.loads(solve("-", "--json", maze="S?E", status=2).stdout)["code"] == "bad_cell"


def test_no_file_is_lost(tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text(MAZE)
    solve(path, "-o", os.path.join(tmp_path, ".", "maze.txt"), status=2)
    solve("-", "-o", path, maze="S?E", status=2)
    with path.open() as redirected:
        done = subprocess.run([mazed_binary(), "solve", "-", "-o", path], stdin=redirected,
                              env=environment(), capture_output=True, timeout=MAX_WAIT)
    assert b"the maze itself" in done.stderr
    assert path.read_text() == MAZE


def test_colour_is_for_terminals():
    assert b"\033[" in on_terminal("-")[0]
    assert b"\033[" in solve("-", "--color", "always").stdout
    assert on_terminal("-", env={"NO_COLOR": "1"})[0] == DRAWING + SUMMARY
    assert on_terminal("-", "--color", "never")[0] == DRAWING + SUMMARY


def test_a_terminal_is_spared_what_it_cannot_show():
    shown, advice = on_terminal("-", maze="." * 21)
    assert shown == b"length 20, cost 20\n"
    assert b"-o solved.png" in advice
    assert b"*" in on_terminal("-", "--format", "text", maze="." * 21)[0]
    assert on_terminal("-", "--format", "png", status=2)[0] == b""


def test_help_fits_a_terminal_and_shows_examples():
    text = solve("--help").stdout.decode()
    assert "mazed solve maze.png -o solved.png" in text
    assert max(map(len, text.splitlines())) <= 80
