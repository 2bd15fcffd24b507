"""Mazes with lines between their cells: line drawings, `wall_bits` and `passage_bits`."""

import pytest

DRAWING = "+--+--+--+\n|S       |\n+--+--+  +\n|E       |\n+--+--+--+\n"
BOX = "┌───────────┐\n│ S         │\n├───────╴   │\n│ E         │\n└───────────┘\n"
MASKS = [[13, 5, 3], [9, 5, 6], [12, 5, 7]]


def ask(server, body, **query):
    return server.post("/v1/solve", body, query=query | {"output": "moves"})


@pytest.mark.parametrize("body", [DRAWING, BOX])
def test_a_line_drawing_counts_rooms(server, body):
    answer = ask(server, body).ok()
    assert (answer["moves"], answer["destination"]) == ("RRDLL", [1, 0]) and "hint" not in answer


@pytest.mark.parametrize("body", [DRAWING, BOX])
def test_coordinates_count_rooms_too(server, body):
    assert ask(server, body, source="0,0", destination="1,0").ok() == ask(server, body).ok()
    assert ask(server, body, source="0,2").ok()["moves"] == "DLL"


def test_characters_are_cells_on_request(server):
    answer = ask(server, DRAWING, read="cells", source="1,1", destination="3,1").ok()
    assert answer["length"] == 14 and "hint" not in answer


def test_a_stored_drawing(server):
    rooms = server.post("/v1/maps", DRAWING).json
    assert rooms["id"] == server.post("/v1/maps", BOX).json["id"]
    assert server.solve(map=rooms["id"], output=["moves"])["moves"] == "RRDLL"


@pytest.mark.parametrize("body", [
    DRAWING.replace("S", "A").replace("E", "B"), DRAWING.replace("S", "@").replace("E", "X"),
    DRAWING.replace("S       ", "S  *  * "), BOX.replace(" S ", "IN ").replace(" E ", "OUT")])
def test_following_the_advice_on_what_is_written_in_rooms(server, body):
    options = ask(server, body).problem(422, "bad_cell")["hint_options"]
    assert ask(server, body, **options).ok()["moves"] == "RRDLL"


def test_a_drawing_whose_ends_cannot_be_told_says_so(server):
    one_gap = "+  +--+\n|     |\n+--+--+\n"
    assert "only one gap" in ask(server, one_gap).ok()["hint"]
    assert "hint" not in ask(server, one_gap, source="0,1", destination="0,0").ok()


def test_a_mark_in_a_doorway_is_placed_with_a_hint(server):
    answer = ask(server, "+--+--+--+\n|  S    E|\n+--+--+--+\n").ok()
    assert answer["source"] == [0, 1] and "row 0, column 1" in answer["hint"]


def test_the_rules_of_a_table_are_no_fences(server):
    rule = "+---+---+\n"
    assert ask(server, f"{rule}| 1 | 0 |\n{rule}| 1 | 1 |\n{rule}").ok()["moves"] == "DR"
    assert not ask(server, f"{rule}| S | E |\n{rule}").ok()["reachable"]


def test_a_damaged_drawing_says_where(server):
    damaged = DRAWING.replace("|E       |", "|E|      |")
    assert "line 4 is out of step" in ask(server, damaged).ok()["hint"]


@pytest.mark.parametrize("body", [
    MASKS, ["D53", "956", "C57"], {"maze": {"width": 3, "data": sum(MASKS, [])}}, "d53\n956\nc57\n",
    "13,5,3\n9,5,6\n12,5,7", "D 5 3\n9 5 6\nC 5 7", "[[13  5  3]\n [ 9  5  6]\n [12  5  7]]"])
def test_wall_bits_in_every_form(server, body):
    answer = ask(server, body, wall_bits="URDL").ok()
    assert answer["moves"] == "RRDLLDRR" and "hint" not in answer


def test_a_fence_of_either_neighbour_stands_but_a_passage_leads_one_way(server):
    back = {"source": [0, 1], "destination": [0, 0]}
    for maze in [[2, 0]], [[0, 8]]:
        assert not server.solve(maze=maze, wall_bits="URDL")["reachable"]
        assert not server.solve(maze=maze, wall_bits="URDL", **back)["reachable"]
    assert server.solve(maze=[[1, 0]], passage_bits="RLUD")["length"] == 1
    assert not server.solve(maze=[[1, 0]], passage_bits="RLUD", **back)["reachable"]


@pytest.mark.parametrize("fields, code, words", [
    ({"wall_bits": "URD"}, "invalid_field", "URDL"),
    ({"wall_bits": "UURD"}, "invalid_field", "URDL"),
    ({"passage_bits": True}, "invalid_field", "URDL"),
    ({"wall_bits": "URDL", "passage_bits": "URDL"}, "invalid_field", "`passage_bits`"),
    ({"wall_bits": "URDL", "open": [0]}, "invalid_field", "`open`"),
    ({"wall_bits": "URDL", "maze": [[1, 16]]}, "bad_cell", "0 to 15"),
    ({"wall_bits": "URDL", "maze": ["1G"]}, "bad_cell", "column 1"),
])
def test_wrong_masks_are_explained(server, fields, code, words):
    assert words in server.post("/v1/solve", {"maze": MASKS} | fields).problem(422, code)["detail"]
