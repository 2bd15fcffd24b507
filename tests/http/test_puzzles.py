"""/v1/generate, `mazed generate`, and the questions about a maze."""

import io
import itertools
import json
import random
import subprocess

import pytest
from PIL import Image

from contract import DOCUMENT
from launcher import MAX_WAIT, environment, mazed_binary

KINDS = DOCUMENT["components"]["schemas"]["GenerateRequest"]["properties"]["kind"]["enum"]
STYLES = "cells", "fences"
RING = ["S...", ".##.", "....", "###E"]
QUESTIONS = {"output": ["moves", "count", "chokepoints", "visited"], "routes": 5,
             "algorithm": "bfs"}


def generate(server, **fields):
    return server.post("/v1/generate", fields).ok()


def picture(server, path, fields, media_type):
    answer = server.post(path, fields, headers={"Accept": media_type})
    assert answer.status == 200, answer.text
    return answer.body


def mazed(*arguments, maze=b""):
    return subprocess.run([mazed_binary(), *arguments], env=environment(), input=maze, check=True,
                          capture_output=True, timeout=MAX_WAIT)


@pytest.mark.parametrize("fields", [{"kind": kind} for kind in KINDS] + [
    {"style": "fences", "loops": 0.5}, {"style": "fences", "rows": 1},
    {"style": "fences", "cols": 1}, {"style": "fences", "rows": 1, "cols": 1},
    {"style": "fences", "rows": 600, "cols": 600}])
def test_the_request_is_one_that_solve_takes(server, fields):
    made = generate(server, **{"rows": 20, "cols": 33, "seed": -5} | fields)
    assert server.solve(**made["request"], output=[])["length"] == made["length"]


def test_a_seed_that_was_chosen_gives_the_same_maze_again(server):
    first, second = (generate(server, rows=9, cols=9) for _ in range(2))
    assert first["request"] != second["request"]
    assert server.post(f"/v1/generate?rows=9&cols=9&seed={first['seed']}", "").ok() == first


@pytest.mark.parametrize("body, status, code", [
    ({"rows": 3}, 422, "missing_field"),
    ({"rows": 0, "cols": 3}, 422, "invalid_field"),
    ({"rows": 4, "cols": 9, "kind": "caves"}, 422, "invalid_field"),
    ({"rows": 9, "cols": 9, "kind": "caves", "loops": 0.5}, 422, "unsupported_combination"),
    ({"rows": 9, "cols": 9, "kind": "rooms", "style": "fences"}, 422, "unsupported_combination"),
    ({"rows": 2**31 - 1, "cols": 2**31 - 1}, 413, "too_large"),
    ({"rows": 2048, "cols": 2048}, 413, "too_large"),
    ({"rows": 2, "cols": 20_001, "kind": "wilson"}, 413, "too_large"),
    ({"rows": 200, "cols": 20_000, "kind": "wilson", "timeout_ms": 20}, 504, "deadline_exceeded"),
    ("rows=3&cols=3", 400, "invalid_json"),
    ([[1]], 400, "invalid_json"),
])
def test_a_bad_request_to_generate_is_refused(server, body, status, code):
    server.post("/v1/generate", body).problem(status, code)


@pytest.mark.parametrize("media_type", ["text/plain", "image/svg+xml"])
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rows, cols", [(1, 4), (2, 2), (20, 30), (250, 255)])
def test_a_drawing_reads_back_to_the_same_route(server, media_type, style, rows, cols):
    fields = {"rows": rows, "cols": cols, "style": style, "seed": rows}
    drawing = picture(server, "/v1/generate", fields, media_type)
    assert b"*" not in drawing and b'class="route"' not in drawing
    wanted = server.solve(**generate(server, **fields)["request"])
    assert server.post("/v1/solve", drawing).ok()["path"] == wanted["path"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rows, cols, kind", [
    (3, 3, "prim"), (5, 8, "wilson"), (20, 30, "backtracker"), (30, 20, "prim"), (60, 60, "wilson"),
    (150, 100, "backtracker"), (300, 300, "prim")])
def test_a_png_reads_back_to_a_route_through_the_same_cells(server, style, rows, cols, kind):
    fields = {"rows": rows, "cols": cols, "style": style, "kind": kind, "seed": cols}
    png = picture(server, "/v1/generate", fields, "image/png")
    request = generate(server, **fields)["request"]
    scale = Image.open(io.BytesIO(png)).height // len(request["maze"])
    pixels = server.post("/v1/solve", png).ok()["path"]
    cells = [cell for cell, _ in itertools.groupby(
        [row // scale, col // scale] for row, col in pixels)]
    wanted = server.solve(**request)["path"]
    assert cells[cells.index(wanted[0]):][:len(wanted)] == wanted
    assert len(cells) <= len(wanted) + 2


def test_an_svg_that_says_more_than_walls_is_not_read(server):
    svg = picture(server, "/v1/solve", {"maze": RING}, "image/svg+xml")
    assert server.post("/v1/solve", svg).ok()["length"] == 6
    terrain = picture(server, "/v1/solve", {"maze": [[1, 5]], "costs": "values"}, "image/svg+xml")
    for drawing in terrain, svg[:-8], svg.replace(b"</svg>", b'<path d="M0 0h3"/>\n</svg>'):
        server.post("/v1/solve", drawing).problem(400, "unreadable_file")


def test_the_command_draws_the_entrance_and_the_exit_open():
    done = mazed("generate", "--rows", "1", "--cols", "3", "--seed", "4")
    assert done.stdout == b"#.#####\n#S...E#\n#####.#\n"
    assert done.stderr == b"seed 4, length 4, decisions 0, dead ends 0\n"
    assert mazed("generate", "--rows=1", "--cols=2", "--style=fences", "--solution").stdout == (
        b"+   +---+\n| S * E |\n+---+   +\n")


@pytest.mark.parametrize("flag", ["--no-solution", "--solution=false"])
def test_any_maze_can_be_drawn_without_its_solution(server, flag):
    drawing = picture(server, "/v1/solve", {"maze": RING, "solution": False}, "text/plain")
    assert drawing.decode().split() == RING
    assert mazed("solve", "-", flag, maze=b"S..E\n").stdout.startswith(b"S..E\n")


def test_the_questions_are_answered_alike_everywhere(server):
    answer = server.solve(maze=RING, **QUESTIONS)
    assert (answer["count"], answer["chokepoints"], len(answer["visited"])) == (2, [[2, 3]], 11)
    assert {route["moves"] for route in answer["routes"]} == {"DDRRRD", "RRRDDD"}
    stored = server.post("/v1/maps", {"maze": RING}).json["id"]
    assert server.solve(map=stored, **QUESTIONS) == answer
    server.request("PUT", "/v1/live/ring", {"maze": RING})
    assert server.solve(map="ring", **QUESTIONS) == answer | {"version": 1}
    server.delete("/v1/live/ring")
    batch = server.post("/v1/batch", {"maze": RING, "queries": [{}, {}], **QUESTIONS}).ok()
    assert batch["results"] == [answer, answer]
    done = mazed("solve", "-", "--routes=5", "--algorithm=bfs",
                 "--output", ",".join(QUESTIONS["output"]), maze="\n".join(RING).encode())
    assert json.loads(done.stdout) == answer


def test_the_questions_see_closed_cells(server):
    answer = server.solve(maze=RING, occupied=[[0, 0], [0, 1], [3, 3]], **QUESTIONS)
    assert (answer["count"], len(answer["routes"]), len(answer["chokepoints"])) == (1, 1, 5)
    answer = server.solve(maze=RING, blocked=[[2, 3]], **QUESTIONS)
    assert (answer["count"], answer["routes"], answer["chokepoints"]) == (0, [], [])
    assert len(answer["visited"]) == 9


def test_routes_to_any_cell_of_an_area_count(server):
    answer = server.solve(maze=["..."] * 3, destination={"cell": [2, 2], "within": 1},
                          output=["count"])
    assert answer["count"] == 6


@pytest.mark.parametrize("algorithm, visited", [
    ("rat", "00 10 11 12"), ("backtracking", "00 10 11 12 01 02"), ("bfs", "00 10 01 11 02 12"),
    ("dijkstra", "00 10 01 11 02 12"), ("astar", "00 10 11 12")])
def test_each_search_breaks_ties_as_the_manual_says(server, algorithm, visited):
    fields = {"maze": ["S..", "..E"], "algorithm": algorithm, "output": ["visited"]}
    assert " ".join(f"{row}{col}" for row, col in server.solve(**fields)["visited"]) == visited


@pytest.mark.parametrize("path, fields, words", [
    ("/v1/solve", {"output": ["visited"]}, "`algorithm`"),
    ("/v1/solve", {"output": ["count"], "links": [{"from": [0, 0], "to": [0, 2], "cost": 0}]},
     "cost 0"),
    ("/v1/batch", {"routes": 2, "queries": [{"via": [[0, 1]]}]}, "`via`"),
])
def test_a_question_that_has_no_answer_says_why(server, path, fields, words):
    problem = server.post(path, {"maze": RING, **fields}).problem(422, "unsupported_combination")
    assert words in problem["detail"]


@pytest.mark.parametrize("seed", range(20))
def test_chokepoints_allow_for_the_clearance_of_a_closed_cell(server, seed):
    rng = random.Random(seed)
    maze = [[int(row in (0, 6) or col == 4 or rng.random() > 0.15) for col in range(9)]
            for row in range(7)]
    body = {"maze": maze, "clearance": {"distance": rng.choice([1.5, 2, 3]), "cost": 3},
            "diagonal": rng.choice(["never", "no_corner_cutting", "always"])}
    body["max_cost"] = server.solve(**body)["cost"] + rng.choice([0.01, 1, 3])
    cells = [[row, col] for row in range(7) for col in range(9) if maze[row][col]][1:-1]
    closed = server.post("/v1/batch", body | {"queries": [{"blocked": [cell]} for cell in cells]})
    expected = [cell for cell, answer in zip(cells, closed.ok()["results"])
                if not answer["reachable"]]
    assert sorted(server.solve(**body, output=["chokepoints"])["chokepoints"]) == expected
