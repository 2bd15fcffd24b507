"""`offset` and `frame.y_down`: how the cells of a map are numbered."""

import pytest

ROOM = ["......", "..#...", "......", "#....."]
ROW, COL = -3, 70000
POINTS = {"source", "destination", "cell", "from", "to"}
LISTS = {"path", "corners", "smooth", "via", "sources", "destinations", "blocked", "occupied",
         "cells"}


def moved(value, name=None):
    """A request or an answer as it would be under the offset."""
    if isinstance(value, dict):
        return {key: moved(item, key) for key, item in value.items()}
    if name == "rect":
        return moved(value[:2], "cell") + moved(value[2:], "cell")
    if name in POINTS:
        return [value[0] + ROW, value[1] + COL, *value[2:]]
    if isinstance(value, list):
        return [moved(item, "cell" if name in LISTS else name) for item in value]
    return value


@pytest.mark.parametrize("route, fields", [
    ("solve", {"source": [0, 1], "via": [[1, 2]], "snap": 1, "blocked": [[0, 3]],
               "occupied": [[2, 4]], "edits": [{"rect": [3, 2, 3, 3], "cost": 4}],
               "output": ["path", "corners", "smooth"]}),
    ("solve", {"fences": [{"cell": [0, 0], "sides": "D"}], "destinations": [[3, 5], [0, 5]],
               "one_way": [{"rect": [2, 0, 2, 3], "direction": "R"}],
               "links": [{"from": [0, 1], "to": [3, 4]}], "output": ["path", "maze"]}),
    ("solve", {"destination": [3, 0], "closest": True}),
    ("batch", {"queries": [{"source": [0, 0], "destination": [2, 2]}], "output": ["path"]}),
    ("table", {"sources": [[0, 0], [1, 2]], "snap": 1}),
    ("field", {"sources": [[0, 0]], "max_cost": 2, "output": ["cells"]}),
    ("fleet", {"agents": [{"source": [0, 0], "destination": [0, 2]}], "output": ["path"]}),
])
def test_every_point_counts_from_the_offset(server, route, fields):
    plain = server.post(f"/v1/{route}", {"maze": ROOM} | fields).ok()
    answer = server.post(f"/v1/{route}", {"maze": ROOM, "offset": [ROW, COL]} | moved(fields)).ok()
    assert answer.get("world", {}).pop("offset", [ROW, COL]) == [ROW, COL]
    assert answer == moved(plain)


@pytest.mark.parametrize("fields, words", [
    ({"source": [0, 0]}, "rows are -3 to -2 and columns 5 to 6"),
    ({"source": [0, 0], "coordinates": "xy"}, "x is 5 to 6 and y -3 to -2"),
    ({"maze": ["..", ".?"]}, "row -2, column 6"),
    ({"offset": [0.5, 0]}, "whole"), ({"offset": [2e9, 0]}, "1000000000"), ({"offset": 1}, "row")])
def test_errors_count_from_it_too(server, fields, words):
    request = {"maze": ["..", ".."], "offset": [-3, 5]} | fields
    assert words in server.post("/v1/solve", request).ok(422)["detail"]


def test_y_may_grow_downward(server):
    request = {"maze": ROOM, "coordinates": "world", "source": [10, 20], "destination": [27, 37]}
    answer = server.solve(**request, frame={"resolution": 16, "origin": [10, 20], "y_down": True})
    assert (answer["source"], answer["destination"], answer["cost"]) == ([18, 28], [34, 44], 32)
    assert server.post("/v1/solve?frame=16,10,20,y_down&offset=5,5", request).ok() == answer


def test_both_are_stored_with_a_map(start_server, tmp_path):
    placed = {"offset": [ROW, COL], "frame": {"resolution": 2, "origin": [0, 0], "y_down": True}}
    with start_server("--store", tmp_path / "maps.db") as first:
        stored = first.post("/v1/maps", {"maze": ROOM} | placed).ok(201)["id"]
        first.request("PUT", "/v1/live/room", {"maze": ROOM} | placed).ok(201)
        plain = first.post("/v1/maps", {"maze": ROOM}).ok(201)["id"]
        assert first.post("/v1/maps", {"maze": ROOM, "offset": [0, 0]}).ok()["id"] == plain
    server = start_server("--store", tmp_path / "maps.db")
    assert server.get(f"/v1/maps/{stored}").ok().items() >= placed.items()
    assert server.solve(map=stored)["source"] == [ROW, COL]
    assert server.solve(map=stored, offset=[1, 1])["source"] == [1, 1]
    server.request("PATCH", "/v1/live/room", {"edits": [{"cell": [ROW, COL], "cost": 0}]}).ok()
    assert server.solve(map="room")["reason"] == "source_blocked"
