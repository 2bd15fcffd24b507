"""Worlds and changes for one request, as the API reads, stores and writes them."""

import json
import random

import pytest

from launcher import wait_until

OPEN = ["....."] * 4
WORLD = {"fences": [{"rect": [0, 1, 2, 1], "sides": "R"},
                    {"cell": [3, 3], "sides": "UL", "blocks": "in"}],
         "one_way": [{"rect": [3, 0, 3, 2], "direction": "L"}],
         "links": [{"from": [0, 0], "to": [2, 4], "cost": 2.5, "one_way": True}],
         "wrap": "vertical"}
CELLS = [[row, col] for row in range(4) for col in range(5)]


def table(server, **fields):
    return server.post("/v1/table", {"sources": CELLS, **fields}).ok()["costs"]


def store(server, **fields):
    return server.post("/v1/maps", fields).json["id"]


def random_world(rng):
    def area():
        (top, bottom), (left, right) = (sorted(rng.choices(range(n), k=2)) for n in (4, 5))
        return {"rect": [top, left, bottom, right]}
    return {"fences": [area() | {"sides": rng.choice("UDLR"),
                                 "blocks": rng.choice(["both", "in", "out"])} for _ in range(2)],
            "one_way": [area() | {"direction": rng.choice("UDLR")} for _ in range(2)],
            "links": [{"from": rng.choice(CELLS), "to": rng.choice(CELLS)}],
            "wrap": rng.choice(["both", "horizontal", None])}


def test_a_stored_world_answers_as_it_does_inline_after_a_restart(start_server, tmp_path):
    first = start_server("--store", tmp_path / "maps.db")
    map_id = store(first, maze=OPEN, **WORLD)
    server = start_server("--store", tmp_path / "maps.db")
    wait_until(lambda: server.get(f"/v1/maps/{map_id}").ok()["prepared"])
    wanted = table(server, maze=OPEN, **WORLD)
    assert table(server, map=map_id) == wanted != table(server, maze=OPEN)


def test_each_field_counts_in_the_id_and_an_empty_one_does_not(server):
    ids = [store(server, maze=OPEN, **{name: value}) for name, value in WORLD.items()]
    ids += [store(server, maze=OPEN), store(server, maze=OPEN, hex="odd_r")]
    assert len(set(ids)) == len(ids)
    assert store(server, maze=OPEN, fences=[], one_way=[], links=[]) == store(server, maze=OPEN)


def test_a_request_adds_to_a_stored_world_and_leaves_it_as_it_was(server):
    map_id = store(server, maze=OPEN, **WORLD)
    more = {"fences": [{"cell": [1, 3], "sides": "D"}], "links": [{"from": [0, 4], "to": [3, 0]}],
            "one_way": [{"cell": [1, 0], "direction": "U"}]}
    both = WORLD | {name: WORLD[name] + items for name, items in more.items()}
    assert table(server, map=map_id, **more) == table(server, maze=OPEN, **both)
    answer = server.solve(map=map_id, source=[0, 4], destination=[3, 0], output=[], **more)
    assert answer["links"] == [1]
    assert table(server, map=map_id) == table(server, maze=OPEN, **WORLD)
    assert store(server, map=map_id, **more) == store(server, maze=OPEN, **both)


@pytest.mark.parametrize("seed", range(20))
def test_the_world_that_comes_back_is_the_same_world(server, seed):
    world = random_world(random.Random(seed))
    wanted = table(server, maze=OPEN, diagonal="corner_cutting", **world)
    answer = server.solve(maze=OPEN, output=["maze"], **world)
    assert table(server, maze=OPEN, diagonal="corner_cutting", **answer["world"]) == wanted
    stored = server.get(f"/v1/maps/{store(server, maze=OPEN, **world)}?include=maze").ok()
    assert {name: stored.get(name) for name in answer["world"]} == answer["world"]


def test_the_frame_and_several_destinations_come_back_with_the_maze(server):
    frame = {"resolution": 0.5, "origin": [-1, 2]}
    answer = server.solve(maze=["S#EE"], frame=frame, output=["maze"])
    assert (answer["world"], answer["destinations"]) == ({"frame": frame}, [[0, 2], [0, 3]])
    assert not {"world", "destinations"} & server.solve(maze=["S#E"], output=["maze"]).keys()
    assert server.solve(maze=["S.."], via=[[0, 2]], output=["maze"])["destinations"] == []


def test_a_world_may_come_in_the_query_string(server):
    query = {"fences": json.dumps([{"cell": [0, 0], "sides": "R"}]), "turn_cost": "1",
             "heading": "R", "read": "cells"}
    assert server.post("/v1/solve", "SE\n..\n", query=query).ok()["cost"] == 6


def test_corners_and_smooth_keep_both_ends_of_a_jump(server):
    answer = server.solve(maze=[".S#..#E."], wrap="horizontal", output=["corners", "smooth"])
    assert answer["corners"] == answer["smooth"] == [[0, 1], [0, 0], [0, 7], [0, 6]]
    assert answer["smooth_length"] == 3


def test_edits_hold_for_every_question_and_for_one_request(server):
    map_id = store(server, maze=["S#E"])
    door = {"map": map_id, "edits": [{"cell": [0, 1], "cost": 2}]}
    assert server.solve(**door)["cost"] == 3
    assert table(server, **door, sources=[[0, 0], [0, 2]]) == [[0, 3], [3, 0]]
    assert server.post("/v1/field", door | {"sources": [[0, 0]]}).ok()["costs"] == [[0, 2, 3]]
    assert server.solve(map=map_id)["reason"] == "no_path"


def test_closest_keeps_within_max_cost(server):
    answer = server.solve(maze=["S....E"], max_cost=3, closest=True)
    assert (answer["reason"], answer["closest"]["destination"]) == ("too_far", [0, 3])


@pytest.mark.parametrize("fields, code, pointer", [
    ({"fences": [{"cell": [0, 0], "sides": "N"}]}, "invalid_field", "/fences/0/sides"),
    ({"fences": [{"cell": [0, 0]}]}, "missing_field", "/fences/0/sides"),
    ({"fences": [{"cell": [9, 0], "sides": "U"}]}, "out_of_bounds", "/fences/0/cell"),
    ({"fences": [{"cell": [0, 0], "side": "U"}]}, "unknown_field", "/fences/0/side"),
    ({"fences": [[0, 0]]}, "invalid_field", "/fences/0"),
    ({"one_way": [{"cell": [0, 0], "direction": "UR"}]}, "invalid_field", "/one_way/0/direction"),
    ({"one_way": [{"cell": [0, 0], "sides": "U"}]}, "unknown_field", "/one_way/0/sides"),
    ({"links": [{"from": [0, 0]}]}, "missing_field", "/links/0/to"),
    ({"links": [{"from": [0, 0], "to": [1, 1], "cost": -1}]}, "invalid_field", "/links/0/cost"),
    ({"wrap": True}, "invalid_field", "/wrap"),
    ({"hex": "odd-r"}, "invalid_field", "/hex"),
    ({"turn_cost": -1}, "invalid_field", "/turn_cost"),
    ({"heading": "J"}, "invalid_field", "/heading"),
    ({"max_cost": -1}, "invalid_field", "/max_cost"),
    ({"hex": "odd_r", "diagonal": "always"}, "unsupported_combination", "/diagonal"),
    ({"hex": "odd_r", "output": ["smooth"]}, "unsupported_combination", "/output"),
    ({"wrap": "both", "agent_size": 2}, "unsupported_combination", "/agent_size"),
    ({"turn_cost": 1, "fewest_turns": True}, "unsupported_combination", "/turn_cost"),
    ({"wrap": "both", "algorithm": "rat"}, "unsupported_combination", "/algorithm"),
    ({"turn_cost": 1, "algorithm": "bfs"}, "unsupported_combination", "/algorithm"),
])
def test_a_bad_world_is_refused_at_its_place(server, fields, code, pointer):
    problem = server.post("/v1/solve", {"maze": OPEN, **fields}).problem(422, code)
    assert problem["pointer"] == pointer


def test_a_table_cannot_pay_for_turns(server):
    server.post("/v1/table", {"maze": OPEN, "sources": CELLS, "turn_cost": 1}).problem(
        422, "unsupported_combination")
