"""Marks and values, and the advice in hints and errors. Each piece of advice is followed."""

import pytest

# The only route from gap to gap has 8 moves.
WALLED = ["#.###", "#...#", "###.#", "#...#", "#.###"]
MARKED = ["#S###", "#...#", "###.#", "#...#", "#E###"]


def drawn(rows, old="", new="", between=""):
    return "\n".join(between.join(row.translate(str.maketrans(old, new))) for row in rows)


def matrix(rows, wall):
    return [[wall if cell == "#" else 1 - wall for cell in row] for row in rows]


def follow(server, body, **query):
    """Applies what the answer or the error proposes, which must then leave nothing to advise."""
    options = server.post("/v1/solve", body, query=query).json["hint_options"]
    answer = server.post("/v1/solve", body, query=query | options).ok()
    assert "hint" not in answer
    return options, answer


@pytest.mark.parametrize("body, proposed", [
    (drawn(WALLED, "#.", "10"), "open source destination"),
    ({"maze": matrix(WALLED, 1)}, "open source destination"),
    (drawn(MARKED, "#.", "10", ","), "open"),
    ({"maze": WALLED}, "source destination"),
    ({"maze": matrix(WALLED, 0)}, "source destination"),
    (drawn(MARKED, ".", "-"), "open"),
    (drawn(WALLED, "#.", "XO"), "open"),
    (drawn(MARKED, "#.", "+-"), "open"),
    (drawn(MARKED, ".", "0"), "open"),
    (drawn(MARKED, between=" "), "open"),
    (drawn(WALLED, "#.", "XO", " "), "open"),
    (drawn(MARKED, "SE", "AB"), "source destination"),
    (drawn(MARKED, "#.SE", "1023", ","), "open source destination"),
    (drawn(MARKED, "#.SE", "0129", " "), "source destination"),
    (drawn(MARKED, ".SE", "-AB"), "open source destination"),
    (drawn(MARKED, "E", "$"), "destination"),
    (drawn(MARKED, "#S", "%P"), "walls source"),
    (drawn(MARKED, "#", "*"), "walls"),
    (drawn(MARKED, ".", "_"), "open"),
    (drawn(WALLED, "#.", "⬛⬜"), "walls"),
    (drawn(WALLED, "#.", "90", ",").replace("9", "255"), "walls"),
    (drawn(WALLED, "#.", "09", ",").replace("9", "255"), "open"),
])
def test_following_the_advice_leads_through_the_maze(server, body, proposed):
    options, answer = follow(server, body)
    assert set(options) == set(proposed.split())
    assert (answer["source"], answer["destination"], answer["length"]) == ([0, 1], [4, 1], 8)


@pytest.mark.parametrize("rows", [
    ["## ##", "#   #", "### #"], ["###", "...", "###"],
    ["#.##", "#..#", "#...", "####"]])
def test_a_small_maze_in_json_is_pointed_to_the_gaps_that_its_file_would_use(server, rows):
    assert server.solve(maze=rows)["reason"] == "source_blocked"
    assert follow(server, {"maze": rows})[1] == server.post("/v1/solve", drawn(rows)).ok()


def test_a_maze_of_zeros_without_an_outer_wall(server):
    assert follow(server, {"maze": [[0, 0], [1, 0]]})[1]["length"] == 2
    assert follow(server, "00000\n0S010\n00010\n01110\n0000E")[1]["length"] == 8


@pytest.mark.parametrize("maze, length", [
    ("0,0,0\n1,1,0\n0,1,0", 4), ("01000\n01010\n01010\n00010\n01110", 14),
    ("S0001\n11101\n00001\n01111\n0000E", 14), ("0 0 0\n100 100 0\n0 0 0", 4),
], ids=["two walls as gaps", "and no way between", "marks beside walls", "occupancy"])
def test_a_floor_of_zeros_among_few_walls(server, maze, length):
    options, answer = follow(server, maze)
    assert (options, answer["length"]) == ({"open": "0"}, length)


def test_a_wall_of_zeros_gets_no_hint(server):
    blocked = MARKED[:2] + ["#####"] + MARKED[3:]
    for rows, length in (WALLED, 8), (blocked, -1):
        answer = server.post("/v1/solve", drawn(rows, "#.", "01", ",")).ok()
        assert answer["length"] == length and "hint" not in answer


@pytest.mark.parametrize("rows, end", [
    (["#####", "#S..#", "###.#", "#...#", "#.###"], "destination"),
    (["#.###", "#...#", "###.#", "#E..#", "#####"], "source")])
def test_one_mark_and_one_gap(server, rows, end):
    options, answer = follow(server, drawn(rows))
    assert (list(options), answer["length"]) == ([end], 7)


@pytest.mark.parametrize("wall", "#█")
def test_spaces_between_cells_open_no_wall(server, wall):
    text = drawn(MARKED, "#.", wall + " ", " ")
    assert server.post("/v1/solve", text).ok()["length"] == 8
    assert server.post("/v1/solve?read=cells", text).ok()["length"] == 6
    query = {"source": "0,1", "destination": "4,1"}
    assert server.post("/v1/solve", text, query=query).ok()["length"] == 8


def test_several_numbers_are_costs(server):
    options, answer = follow(server, "1,5,5\n2,0,5\n2,2,1\n")
    assert (options, answer["cost"]) == ({"costs": "values"}, 7)


@pytest.mark.parametrize("body", [
    "30,30,34\n30,143,34\n26,30,30\n", "-1,4,4\n-1,7,7\n-1,-1,-1\n", "1,1,1\n0,7,0\n1,1,1\n",
    "1,1,2.5\n1,0,1\n4,1,1\n", "1,1,21\n1,0,1\n37,1,1\n",
    {"maze": {"type": "tilelayer", "width": 2, "data": [5, 2, 2, 3, 3, 5]}, "costs": {"5": 2}},
], ids=["tile ids", "an export", "a lone number", "two costs", "two lone tiles", "a layer"])
def test_neither_costs_nor_ends_are_proposed_for_what_may_be_tiles(server, body):
    options = server.post("/v1/solve", body).problem(422, "bad_cell").get("hint_options", {})
    assert not {"costs", "source", "destination"} & set(options)


def test_a_cost_of_0_beside_infinity_is_said_to_be_a_wall(server):
    for body, is_doubtful in ("5 0\ninf 5\n", True), ("5 0\n0 5\n", False), ("5 inf\n5 5\n", False):
        hint = server.post("/v1/solve?costs=values", body).ok().get("hint", "")
        assert ("cost of 0" in hint) == is_doubtful


def test_a_floor_plan_is_not_walked_along_its_walls(server):
    plan = ["1101101111111", "1000001000001", "0000000000000", "1000001000001", "1111111110111",
            "1000001000000", "1000000000001", "0000001000001", "1111111111011"]
    answer = server.solve(maze=plan, source=[4, 0], destination=[4, 8])
    assert answer["reachable"] and answer["hint_options"] == {"open": "0"}
    assert "hint" not in server.solve(maze=plan, open=[0], source=[1, 1], destination=[7, 1])


def test_empty_cells(server):
    assert follow(server, "S,,\n#,#,E\n")[1]["length"] == 3


@pytest.mark.parametrize("maze", [
    ["11111"] * 5,
    ["1111111", "1111111", "1101011", "1111111", "1101011", "1111111", "1111111"],
    ["1110111", "0010101", "1110101", "1000101", "1111101", "0000001", "1111111"],
    ["S.#..", "..#..", "..#..", "..#..", "..#.E"],
    ["S.O", "-.-", "O.E"],
], ids=["open", "obstacles", "no outer wall", "cut in two", "walls of dashes"])
def test_a_maze_that_reads_as_it_looks_gets_no_hint(server, maze):
    assert "hint" not in server.solve(maze=maze)


def test_a_walled_maze_is_not_sent_along_its_wall(server):
    closed = matrix(["#####", "#...#", "###.#", "#...#", "#####"], 0)
    answer = server.solve(maze=closed)
    assert "give `source` and `destination`" in answer["hint"] and "hint_options" not in answer
    assert server.solve(maze=closed, source=[1, 1], destination=[3, 1])["length"] == 6


def test_ends_that_were_given_are_not_asked_for(server):
    hint = server.solve(maze=WALLED, source=[0, 0], destination=[4, 4])["hint"]
    assert "[0,0], lies in the maze's outer wall" in hint and "give" not in hint
    assert server.solve(maze=WALLED, source=[1, 1])["hint"].endswith("give `destination`.")
    batch = server.post("/v1/batch", {"maze": WALLED, "queries": [{"destination": [1, 1]}]}).ok()
    assert batch["results"][0]["hint"].endswith("give `source`.")


@pytest.mark.parametrize("path, fields", [
    ("/v1/batch", {"queries": [{"source": [0, 0], "destination": [4, 4]}]}),
    ("/v1/table", {"sources": [[0, 0]]}), ("/v1/field", {"sources": [[0, 0]]}), ("/v1/maps", {})])
def test_a_hint_comes_with_every_question_and_upload(server, path, fields):
    answer = server.post(path, {"maze": matrix(WALLED, 1)} | fields)
    assert answer.json["hint_options"] == {"open": "0"}


@pytest.mark.parametrize("value", ["NaN", "n/a", "#DIV/0!", "?"])
def test_a_missing_value_is_not_taken_for_a_mark(server, value):
    problem = server.post("/v1/solve", f"1,{value}\n1,1\n").problem(422, "bad_cell")
    assert "hint_options" not in problem


def test_an_upload_is_not_advised_to_give_ends(server):
    problem = server.post("/v1/maps", drawn(MARKED, "SE", "AB")).problem(422, "bad_cell")
    assert "source" not in problem["detail"] and "hint_options" not in problem


def test_a_flat_maze_cut_short(server):
    assert "`height` is 3" in server.solve(maze={"width": 2, "height": 3, "data": [1] * 4})["hint"]
    assert "hint" not in server.solve(maze={"width": 2, "height": 3, "data": [1] * 6})


def test_a_clients_text_proposes_nothing(server):
    for body in "..`\n.`.", {"maze": [["`open=0`", "`open=0`"]]}, {"maze": [[1]], "open=0": 1}:
        assert "hint_options" not in server.post("/v1/solve", body).ok(422)


@pytest.mark.parametrize("fields, words", [
    ({"costs": {"~": 0}}, '`costs["~"]` must be'),
    ({"walls": [[0, 0]]}, "`blocked`"),
    ({"walls": [1], "open": [0]}, "opposite"),
    ({"walls": [2], "costs": {"2": 3}}, "`walls`"),
    ({"source": {"value": "Q"}}, 'No cell holds the value "Q"'),
    ({"destination": {"value": 7}}, "`destination` names"),
    ({"source": {"value": 1}}, "again at row 0, column 1"),
    ({"via": [{"value": 1}]}, "coordinates"),
])
def test_a_wrong_field_is_explained(server, fields, words):
    answer = server.post("/v1/solve", {"maze": [[1, 1]]} | fields)
    assert words in answer.problem(422, "invalid_field")["detail"]


def test_a_name_is_not_corrected_to_its_opposite(server):
    for name, wrong in ("unblocked", "blocked"), ("min_cost", "max_cost"):
        answer = server.post("/v1/field", {"maze": [[1]], name: 1})
        assert f"mean `{wrong}`" not in answer.problem(422, "unknown_field")["detail"]
    assert "mean `blocked`" in server.post("/v1/solve", {"blokced": 1}).json["detail"]


@pytest.mark.parametrize("body, query, ends, cost", [
    ("B.A.B.B", {"source": "A", "destination": "B"}, [2, 0], 2),
    ("S.A.E", {"source": "A"}, [2, 4], 2),
    ("S...E", {"source": "E", "destination": "S"}, [4, 0], 4),
    ("A 1 1 B", {"source": "A", "destination": "B"}, [0, 3], 3),
    ("in,floor,out", {"source": "in", "destination": "out", "open": "floor"}, [0, 2], 2),
    ("[[2,2,1,2,0]]", {"source": "1", "destination": "0", "open": "2"}, [2, 4], 2),
    ("[[5,2,9]]", {"source": "5", "destination": "9", "costs": "values"}, [0, 2], 11),
    (".A..", {"source": "A", "destination": "A", "via": "0,3"}, [1, 1], 4),
    ("#S~x#E", {"walls": "%"}, [1, 5], 4),
    ("[[3,49,7]]", {"walls": "50..100", "costs": "49:4"}, [0, 2], 5),
    ("0,2,0", {"open": "0, 2"}, [0, 2], 2),
    (". ~.", {"open": "., ", "costs": ".:1, ~:3"}, [0, 3], 5),
])
def test_values_name_ends_and_walls(server, body, query, ends, cost):
    answer = server.post("/v1/solve", body, query=query).ok()
    assert ([answer["source"][1], answer["destination"][1]], answer["cost"]) == (ends, cost)


@pytest.mark.parametrize("body", [
    "[[1,null,1],[1,1,1]]", "[[1.0, Infinity, 1.0], [1.0, 1.0, 1.0]]", "[[1, inf, 1], [1, 1, 1]]",
    "[[1, None, 1], [1, 1, 1]]", "1,Inf,1\n1,1,1", "[[1,0,1], // it's the top\n[1,1,1]]",
    "[[1,0,1],  # top\n[1,1,1]]", "{{1,0,1},{1,1,1}};"])
@pytest.mark.parametrize("query", [{}, {"costs": "values"}, {"walls": "0"}])
def test_walls_and_matrices_as_languages_write_them(server, body, query):
    assert server.post("/v1/solve", body, query=query | {"destination": "0,2"}).ok()["cost"] == 4


def test_infinity_in_a_request_is_told_to_be_null(server):
    body = '{"maze": [[1, Infinity], [1, 1]]}'
    assert "write null" in server.post("/v1/solve", body).problem(400, "invalid_json")["detail"]
    assert server.post("/v1/solve", body.replace("Infinity", "null")).ok()["length"] == 2


def test_two_gaps_are_the_ends_of_a_question_and_of_a_stored_map(server):
    assert server.post("/v1/solve", drawn(WALLED), query={"read": "cells"}).ok()["length"] == 8
    assert server.solve(map=server.post("/v1/maps", drawn(WALLED)).json["id"])["length"] == 8
