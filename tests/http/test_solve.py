"""POST /v1/solve: the forms of a maze and of its options, and the answer."""

import json

import pytest

from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE, EXAMPLE_REQUEST

HOOK = [[1, 1, 1], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("algorithm", ["auto", "backtracking", "bfs", "bitboard", "dijkstra",
                                       "astar"])
def test_the_example_takes_twelve_moves(server, algorithm):
    answer = server.solve(**EXAMPLE_REQUEST, algorithm=algorithm)
    assert (answer["length"], answer["cost"], answer["optimal"]) == (12, 12, True)
    assert algorithm in ("auto", answer["algorithm"])
    path = answer["path"]
    assert (path[0], path[-1], len(path)) == ([0, 0], [7, 5], 13)
    for (row, col), (next_row, next_col) in zip(path, path[1:]):
        assert abs(row - next_row) + abs(col - next_col) == 1 and EXAMPLE_MAZE[next_row][next_col]


def test_every_output_tells_the_same_route(server):
    outputs = ["path", "moves", "corners", "smooth", "matrix", "maze"]
    assert server.solve(maze=HOOK, destination=[2, 1], output=outputs, algorithm="rat") == {
        "reachable": True, "length": 5, "cost": 5, "optimal": False, "algorithm": "rat",
        "source": [0, 0], "destination": [2, 1],
        "path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1]],
        "moves": "RRDDL",
        "corners": [[0, 0], [0, 2], [2, 2], [2, 1]],
        "smooth": [[0, 0], [0, 2], [2, 2], [2, 1]],
        "smooth_length": 5,
        "matrix": [[1, 1, 1], [0, 0, 1], [0, 1, 1]],
        "maze": HOOK,
    }
    assert not set(outputs) & set(server.solve(maze=HOOK, output=[]))


def test_long_runs_and_large_coordinates(server):
    answer = server.solve(maze=["1" * 12345], output=["moves", "corners"])
    assert (answer["moves"], answer["corners"]) == ("R" * 12344, [[0, 0], [0, 12344]])


@pytest.mark.parametrize("maze, reason", [([[0, 0]], "source_blocked"),
                                          ([[1, 0]], "destination_blocked"),
                                          ([[1, 0, 1]], "no_path")])
def test_no_path_is_an_answer(server, maze, reason):
    answer = server.solve(maze=maze)
    assert (answer["reachable"], answer["length"], answer["reason"]) == (False, -1, reason)


@pytest.mark.parametrize("fields", [
    {"maze": [[bool(cell) for cell in row] for row in HOOK]},
    {"maze": [[float(cell) for cell in row] for row in HOOK]},
    {"maze": [[str(cell) for cell in row] for row in HOOK]},
    {"maze": ["111", "001", "111"]},
    {"maze": ["S  ", "█#.", "..E"]},
    {"maze": ["111", [0, 0, 1], "111"]},
    {"maze": {"data": sum(HOOK, []), "width": 3, "opacity": 1, "properties": [{"data": [2]}]}},
    {"maze": [[0, 0, 0], [1, 7, 0], [0, 0, 0]], "open": [False]},
    {"maze": [[0, 9, 49], [50, -1, 0], [0, 0, 0]], "open": {"min": 0, "max": 49}},
    {"maze": [["grass"] * 3, ["rock", "sea", "grass"], ["grass"] * 3], "open": ["grass"]},
    {"maze": {"type": "tilelayer", "width": 3, "data": [4, 2**31 + 4, 4, 0, 5, 4, 4, 4, 4]},
     "open": [4]},
    {"maze": HOOK, "open": None, "source": None, "output": ["maze"]},
])
def test_every_form_is_the_same_maze(server, fields):
    for layout in ({"separators": (",", ":")}, {"ensure_ascii": False}, {"indent": 2}):
        body = json.dumps({"output": ["maze"]} | fields, **layout)
        answer = server.post("/v1/solve", body).ok()
        assert (answer["length"], answer["maze"]) == (4, HOOK)


def test_a_bare_maze_under_any_content_type(server):
    body = "\ufeff \r\n[ \n" + json.dumps(EXAMPLE_MAZE)[1:]
    answer = server.post("/v1/solve?destination=7,5", body, headers={"Content-Type": "text/csv"})
    assert answer.ok()["length"] == EXAMPLE_LENGTH


def test_a_matrix_as_numpy_prints_it(server):
    assert server.post("/v1/solve", "[[1 1 1]\n [0 0 1]\n [1 1 1]]").ok()["length"] == 4
    for one_line in ("[[1 1 1]]\n", "[[1] [1] [1]]", "[[1 1] [0 1]]"):
        assert server.post("/v1/solve", one_line).ok()["length"] == 2


@pytest.mark.parametrize("cell", [[2, 0], [2.0, 0.0], {"row": 2, "col": 0}, {"x": 0, "y": 2}])
def test_every_form_of_a_cell(server, cell):
    assert server.solve(maze=HOOK, destination=cell)["destination"] == [2, 0]


def test_marks_yield_to_fields_and_to_the_legend(server):
    assert server.solve(maze=["E.S.G."])["source"] == [0, 2]
    assert server.solve(maze=["E.S.."], open=["."])["length"] == 2
    assert server.solve(maze=["S.S.E"], source=[0, 1])["length"] == 3
    assert server.solve(maze=[".S.G."], costs={"S": 2, "G": 3})["cost"] == 7


def test_open_restricts_values_as_costs(server):
    answer = server.solve(maze=[[1, 2.5, 9]], costs="values", open={"max": 5}, output=["maze"])
    assert answer["maze"] == [[1, 2.5, 0]]


@pytest.mark.parametrize("query, fields", [
    ("source=0,1&destination=2,%200&output=moves,corners",
     {"source": [0, 1], "destination": [2, 0], "output": ["moves", "corners"]}),
    ("output=&", {"output": []}),
    ("open=0,1", {"open": [0, 1]}),
    ("open=0..1", {"open": {"min": 0, "max": 1}}),
    ("costs=0:1.5,1:2", {"costs": {"0": 1.5, "1": 2}}),
    ("costs=values&agent_size=1", {"costs": "values"}),
    ("via=2,0;0,1&optimize_order", {"via": [[2, 0], [0, 1]], "optimize_order": True}),
    ("blocked=[[1,2]]&closest=true", {"blocked": [[1, 2]], "closest": True}),
    ("diagonal=always&diagonal_cost=1.5", {"diagonal": "always", "diagonal_cost": 1.5}),
])
def test_the_query_string_means_what_the_body_does(server, query, fields):
    answer = server.post(f"/v1/solve?{query}", HOOK).ok()
    assert answer == server.solve(maze=HOOK, **fields)


def test_an_inverted_maze_gets_a_hint(server):
    assert "`open`" in server.solve(maze=[[0, 0], [1, 0]])["hint"]
    walled = [[1] * 5, *[[1, 0, 0, 0, 1]] * 3, [1] * 5]
    assert "`open`" in server.solve(maze=walled, source=[1, 1])["hint"]
    assert "hint" not in server.solve(maze=[[0, 1], [1, 1]])
    assert "hint" not in server.solve(maze=["#.", ".#"])
    assert "hint" not in server.solve(maze=[[0, 0], [1, 0]], open=[1])


@pytest.mark.parametrize("accept, media_type", [
    ("image/png", "image/png"),
    ("IMAGE/SVG+XML", "image/svg+xml"),
    ("text/plain; charset=utf-8, */*; q=0.1", "text/plain"),
    ("application/json;q=0.5, image/png;q=0.6", "image/png"),
    ("application/json, text/plain, */*", "application/json"),
    ("image/png, */*", "application/json"),
    ("image/png;q=0", "application/json"),
    ("text/html", "application/json"),
])
def test_accept_chooses_the_answer_and_json_wins_ties(server, accept, media_type):
    answer = server.post("/v1/solve", HOOK, headers={"Accept": accept})
    assert (answer.status, answer.headers.get_content_type()) == (200, media_type)


def test_the_bytes_do_not_depend_on_workers_or_cpu(server, start_server):
    other = start_server("--workers", 3, "--cpu", "portable")
    maze = [[int((row * row + 3 * col * col + row * col) % 7 > 1) for col in range(90)]
            for row in range(70)]
    queries = [{"source": [i % 70, i % 90], "destination": [i * 7 % 70, i * 11 % 90]}
               for i in range(300)]
    for diagonal in ("never", "no_corner_cutting", "always"):
        body = {"maze": maze, "queries": queries, "diagonal": diagonal, "output": ["moves"]}
        answer = server.post("/v1/batch", body)
        assert answer.status == 200 and answer.body == other.post("/v1/batch", body).body
