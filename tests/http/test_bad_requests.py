"""Bad input gets an error that names the cause, and the server carries on."""

import pytest

WIDE = [[1, 1, 1], [1, 1, 1]]


@pytest.mark.parametrize("body, words", [
    (b'{"maze":[[1,1],[1', "line 1, column 18 there is the end"),
    (b'{"maze":[[1]],"source":[0,', "column 27 there is the end"),
    (b'{"maze":[[1,1],\n  [1 1]]}', "line 2, column 6"),
    (b'{"maze":[[1,1],\n[1,1]],\n"source":[0,,0]}', "line 3, column 13"),
    (b'{"maze":[[1,1,]]}', "column 15"),
    (b"[[1,1],[1,1],]", "column 14"),
    (b"[[1 1],[1,1]]", "column 5"),
    ('{"maze":["██"]} x'.encode(), "column 17 there is text after"),
    (b'{"maze":[[1]]}\0', "text after"),
    (b'{"maze":[[1,\0 1]]}', "column 13"),
    (b'{"maze":["1\\u0000"]}', "\\u0000"),
    (b'{"maze":[[1]],"source\\u0000":1}', "\\u0000"),
    (b'{"maze":["1\\uZZZZ"]}', "hexadecimal"),
    (b'{"maze":["1\xff"]}', "not UTF-8"),
    (b'{"maze":[[1]],"\xed\xa0\x80":1}', "not UTF-8"),
    (b'{"maze":["1\n1"]}', "line break"),
    (b"{'maze': [[1]]}", "column 2 there is a single quote"),
    (b"[[1,1]\n[0,1]]", "line 2, column 1"),
    (b"[" * 100_000, "nested"),
    (b'{"via":' + b'{"a":' * 100_000, "nested"),
], ids=lambda value: repr(value)[:40])
def test_invalid_json_says_where(server, body, words):
    assert words in server.post("/v1/solve", body).problem(400, "invalid_json")["detail"]


@pytest.mark.parametrize("fields, code, pointer, words", [
    ({"maze": None}, "missing_field", "/maze", "no maze"),
    ({"maze": "111"}, "invalid_field", "/maze", 'the string "111"'),
    ({"maze": [1, 1]}, "invalid_field", "/maze/0", "width"),
    ({"maze": [[]]}, "empty_maze", "/maze", "no cells"),
    ({"maze": [[1, 1], [1, 1, 1]]}, "ragged_maze", "/maze/1", "3 wide, but row 0 is 2"),
    ({"maze": ["██", "█"]}, "ragged_maze", "/maze/1", "1 wide, but row 0 is 2"),
    ({"maze": [[1, 1], [1, 2]]}, "bad_cell", "/maze/1/1", "value 2 at row 1, column 1"),
    ({"maze": [[1, {}]]}, "bad_cell", "/maze/0/1", "an object"),
    ({"maze": ["1?"]}, "bad_cell", "/maze/0", '"?" at row 0, column 1'),
    ({"maze": ["S.S"]}, "bad_cell", "/maze/0", "second source"),
    ({"maze": [[1, 1e200]], "costs": "values"}, "bad_cell", "/maze/0/1", "out of range"),
    ({"maze": {"width": 2, "data": [1, 1, 1, 3]}}, "bad_cell", "/maze/data/3", "value 3"),
    ({"maze": {"width": 2, "data": [1, 1, 1]}}, "ragged_maze", "/maze/data", "3 cells"),
    ({"maze": {"data": [1]}}, "missing_field", "/maze/width", "width"),
    ({"maze": {"width": 1, "data": "AQ==", "encoding": "base64"}}, "invalid_field",
     "/maze/encoding", "csv"),
    ({"maze": {"width": 1, "data": [1], "type": "tilelayer"}}, "missing_field", "/open", "[0]"),
    ({"maze": {"type": "group", "layers": []}}, "missing_field", "/maze/data",
     "whole Tiled map"),
    ({"maze": {"width": 1, "chunks": []}}, "missing_field", "/maze/data", "infinite"),
    ({"destination": [[0, 1], [0, 2]]}, "invalid_field", "/destination", "`destinations`"),
    ({"via": [0, 1]}, "invalid_field", "/via", "[[0, 1]]"),
    ({"source": {"x": 0, "y": 0, "z": 0}}, "unknown_field", "/source/z", "The fields are"),
    ({"source": [2, 1]}, "out_of_bounds", "/source", "swapped"),
    ({"source": [0, 1e300]}, "out_of_bounds", "/source", "1e+300"),
    ({"source": [0, 0.5]}, "invalid_field", "/source", "0.5"),
    ({"source": [0, 0, 0]}, "invalid_field", "/source", "[row, col]"),
    ({"source": {"row": 0, "x": 0}}, "invalid_field", "/source", "[row, col]"),
    ({"goal": [0, 0]}, "unknown_field", "/goal", "`destination`"),
    ({"Source": [0, 0]}, "unknown_field", "/Source", "`source`"),
    ({"algorihtm": "bfs"}, "unknown_field", "/algorihtm", "`algorithm`"),
    ({"a/b~": 1}, "unknown_field", "/a~1b~0", "The fields are: maze"),
    ({"algorithm": "index"}, "invalid_field", "/algorithm", "bitboard"),
    ({"output": ["path", "route"]}, "invalid_field", "/output/1", "moves"),
    ({"open": 0}, "invalid_field", "/open", "[0]"),
    ({"open": {"min": 2, "max": 1}}, "invalid_field", "/open", "empty range"),
    ({"costs": {"2": 0}}, "invalid_field", "/costs/2", "positive"),
    ({"costs": {"1": 1, "1.0": 2}}, "invalid_field", "/costs", "two different"),
    ({"diagonal": True}, "invalid_field", "/diagonal", "no_corner_cutting"),
    ({"diagonal_cost": 2.5}, "invalid_field", "/diagonal_cost", "1 to 2"),
    ({"agent_size": 0}, "invalid_field", "/agent_size", "whole number"),
    ({"agent_size": 1e10}, "invalid_field", "/agent_size", "1 to 2147483647"),
    ({"open": {"min": "0"}}, "invalid_field", "/open/min", "must be a number;"),
    ({"timeout_ms": 0}, "invalid_field", "/timeout_ms", "whole number, 1 or more"),
    ({"closest": "yes"}, "invalid_field", "/closest", "true or false"),
    ({"threshold": 9}, "unsupported_combination", "/threshold", "pictures"),
    ({"destination": [0, 0], "destinations": [[0, 0]]}, "unsupported_combination",
     "/destinations", "Keep one"),
    ({"algorithm": "bitboard", "diagonal": "always"}, "unsupported_combination", "/algorithm",
     '`diagonal` when it is "always"'),
    ({"algorithm": "bfs", "maze": [[1, 2]], "costs": "values"}, "unsupported_combination",
     "/algorithm", "`costs` that differ"),
])
def test_a_bad_field_is_named(server, fields, code, pointer, words):
    problem = server.post("/v1/solve", {"maze": WIDE} | fields).problem(422, code)
    assert problem["pointer"] == pointer and words in problem["detail"], problem


@pytest.mark.parametrize("query, body, code", [
    ("", '{"maze":[[1]],"maze":[[1]]}', "unknown_field"),
    ("", '{"maze":[[1e999]],"open":[1]}', "bad_cell"),
    ("", '{"maze":[[1]],"source":[0,1e999]}', "invalid_field"),
    ("", '{"maze":[[1]],"' + "█" * 500 + '":1}', "unknown_field"),
    ("", "", "missing_field"),
    ("start=0,0", "[[1]]", "unknown_field"),
    ("source=0,0&source=0,0", "[[1]]", "unknown_field"),
    ("source=0,0", '{"maze":[[1]],"source":[0,0]}', "invalid_field"),
    ("source=a,b", "[[1]]", "invalid_field"),
    ("source=[0,", "[[1]]", "invalid_field"),
    ("source=0,0%00junk", "[[1]]", "invalid_field"),
    ("algorithm=%ff", "[[1]]", "invalid_field"),
    ("%ff=1", "[[1]]", "unknown_field"),
], ids=lambda value: ascii(value)[:40])
def test_bad_text_is_refused(server, query, body, code):
    server.post(f"/v1/solve?{query}", body).problem(422, code)


def test_too_many_cells_in_any_form(start_server):
    server = start_server("--max-cells", 6)
    assert server.solve(maze=WIDE)["length"] == 3
    for maze in ([[1] * 7], ["1"] * 7, {"width": 1, "data": [1] * 7}):
        problem = server.post("/v1/solve", {"maze": maze}).problem(413, "too_large")
        assert "6 cells (--max-cells)" in problem["detail"]


def test_a_flood_of_values_is_refused_before_it_is_parsed(server):
    body = '{"maze":[[1]],"via":[' + "0," * 3_000_000 + "0]}"
    assert "--max-list" in server.post("/v1/solve", body).problem(413, "too_large")["detail"]
