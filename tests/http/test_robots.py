"""`frame`, `coordinates`, `radius`, `clearance`, `snap` and `legs`, for every question."""

import itertools
import math
import random
import time

import pytest

FRAME = {"resolution": 0.05, "origin": [-0.125, 10]}
ROOM = ["........", "........", "#.##...#", "........", "...#....", "........"]
# For each member that holds points, how deep in lists they lie.
POINTS = {"source": 0, "destination": 0, "cell": 0, "from": 0, "to": 0, "path": 1, "corners": 1,
          "smooth": 1, "via": 1, "sources": 1, "destinations": 1, "blocked": 1, "occupied": 1,
          "cells": 1}
LENGTHS = {"radius", "distance", "snap", "max_cost", "turn_cost", "smooth_length"}


def point(cell, notation):
    row, col = cell
    if notation == "xy":
        return [col, row]
    return [round(-0.125 + (col + 0.5) * 0.05, 9), round(10 + (len(ROOM) - row - 0.5) * 0.05, 9)]


def converted(value, notation, name=None, owner=None):
    """A request or an answer that counts rows and columns, as it would be in that notation."""
    unit = FRAME["resolution"] if notation == "world" else 1
    if isinstance(value, dict):
        return {key: converted(item, notation, key, name) for key, item in value.items()}
    if name == "rect":
        return point(value[:2], notation) + point(value[2:], notation)
    if POINTS.get(name) == 0:
        return point(value, notation)
    if name in POINTS:
        return [point(cell[:2], notation) + [cost * unit for cost in cell[2:]] for cell in value]
    if isinstance(value, list):
        return [converted(item, notation, name, owner) for item in value]
    is_cost = name in ("cost", "costs") and owner not in ("edits", "clearance")
    return value * unit if value is not None and (is_cost or name in LENGTHS) else value


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items() if key != "algorithm"}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, 8) if isinstance(value, float) else value


ALL = ["path", "corners", "smooth", "legs", "maze"]
WORLD = {"fences": [{"rect": [0, 1, 1, 2], "sides": "R"}], "blocked": [[3, 1]],
         "one_way": [{"cell": [3, 4], "direction": "D"}],
         "edits": [{"rect": [4, 5, 5, 6], "cost": 0}],
         "links": [{"from": [0, 0], "to": [5, 1], "cost": 3}]}
QUESTIONS = [
    ("solve", WORLD | {"source": [0, 1], "via": [[4, 3]], "snap": 1, "turn_cost": 0.5,
                       "occupied": [[1, 5]], "max_cost": 40, "output": ALL}),
    ("solve", {"radius": 1, "clearance": {"distance": 3, "cost": 2}, "output": ALL}),
    ("solve", {"destination": [2, 2], "closest": True, "output": ALL}),
    ("solve", {"source": [0, 0], "destination": [0, 3], "max_cost": 3}),
    ("batch", {"snap": 2, "radius": 1, "queries": [
        {"source": [2, 2], "destinations": [[5, 7], [2, 7]]}, {"via": [[2, 0]]}]}),
    ("table", WORLD | {"sources": [[0, 0], [2, 3]], "destinations": [[5, 7]], "snap": 1}),
    ("field", WORLD | {"sources": [[2, 0]], "snap": 1, "max_cost": 6,
                       "output": ["cells", "costs"]}),
    ("fleet", WORLD | {"snap": 1, "output": "path", "agents": [
        {"source": [2, 0], "destination": [5, 7]}, {"source": [5, 0], "destination": [0, 7]}]}),
]


@pytest.mark.parametrize("notation", ["xy", "world"])
@pytest.mark.parametrize("route, fields", QUESTIONS)
def test_every_point_and_length_follows_the_notation(server, route, fields, notation):
    plain = server.post(f"/v1/{route}", {"maze": ROOM, "frame": FRAME} | fields).ok()
    asked = converted(fields, notation) | {"coordinates": notation}
    expected = rounded(converted(plain, notation))
    inline = server.post(f"/v1/{route}", {"maze": ROOM, "frame": FRAME} | asked).ok()
    assert rounded(inline) == expected
    stored = server.post("/v1/maps", {"maze": ROOM, "frame": FRAME}).json["id"]
    answer = rounded(server.post(f"/v1/{route}", {"map": stored} | asked).ok())
    for name in ("cost", "costs", "source", "sources", "via", "sum_of_costs"):
        assert answer.get(name) == expected.get(name)


def test_a_point_on_a_line_belongs_to_the_cell_above_and_right(server):
    ask = {"maze": ROOM, "frame": {"resolution": 0.05}, "coordinates": "world", "output": []}
    assert server.solve(**ask, source=[0.15, 0.25])["source"] == [0.175, 0.275]
    assert server.solve(**ask, source={"row": 0, "col": 3})["source"] == [0.175, 0.275]
    problem = server.post("/v1/solve", ask | {"source": [0.4, 0]}).problem(422, "out_of_bounds")
    assert "below 0.4" in problem["detail"]


def test_a_line_is_found_far_from_the_origin_too(server):
    frame = {"resolution": 0.05, "origin": [512345.65, 4649776.2]}
    lines = [[round(start + i * 0.05, 2) for start in frame["origin"]] for i in range(40)]
    answer = server.post("/v1/table", {"maze": ["." * 40] * 40, "frame": frame, "snap": 0,
                                       "coordinates": "world", "sources": lines}).ok()
    assert answer["sources"] == [[round(at + 0.025, 3) for at in line] for line in lines]


FOUR_BY_TWO_METRES = {"maze": ["." * 8] * 4, "frame": {"resolution": 0.5}}


@pytest.mark.parametrize("fields", [
    {"source": {"x": 3, "y": 1}}, {"source": [3, 1]}, {"radius": 0.5}, {"snap": 0.5}], ids=str)
def test_what_looks_meant_in_metres_gets_a_hint(server, fields):
    ask = FOUR_BY_TWO_METRES | fields
    assert "hint" not in server.solve(**ask, **server.solve(**ask)["hint_options"])
    assert "hint" not in server.solve(**ask, coordinates="xy")


@pytest.mark.parametrize("fields", [
    {"source": [0, 0], "destination": [3, 7]}, {"source": {"x": 1, "y": 3}},
    {"source": {"row": 1, "col": 1}}], ids=str)
def test_what_cannot_be_metres_gets_no_hint(server, fields):
    assert "hint" not in server.solve(**FOUR_BY_TWO_METRES, **fields)


def test_the_fields_have_short_spellings(server):
    query = "frame=2,-1,-1&coordinates=world&clearance=8,4&source=8,0&destination=2,0"
    assert server.post(f"/v1/solve?{query}", "#....").ok()["cost"] == 18


@pytest.mark.parametrize("fields, code, pointer", [
    ({"coordinates": "world"}, "missing_field", "/frame"),
    ({"frame": {"origin": [0, 0]}}, "missing_field", "/frame/resolution"),
    ({"frame": {"resolution": 0}}, "invalid_field", "/frame/resolution"),
    ({"frame": {"resolution": 1, "origin": [0]}}, "invalid_field", "/frame/origin"),
    ({"clearance": {"distance": 2}}, "missing_field", "/clearance/cost"),
    ({"clearance": 2}, "invalid_field", "/clearance"),
    ({"radius": -1}, "invalid_field", "/radius"),
    ({"snap": "far"}, "invalid_field", "/snap"),
    ({"radius": 1, "wrap": "both"}, "unsupported_combination", "/radius"),
    ({"clearance": {"distance": 2, "cost": 1}, "hex": "odd_r"}, "unsupported_combination",
     "/clearance")])
def test_a_bad_field_is_pointed_at(server, fields, code, pointer):
    problem = server.post("/v1/solve", {"maze": ROOM} | fields).problem(422, code)
    assert problem["pointer"] == pointer


def robot_costs(walls, size, radius, distance, cost):
    """A matrix of costs in which the radius and the clearance are already worked in."""
    def cost_of(cell):
        d = min((math.dist(cell, wall) for wall in walls), default=math.inf)
        return 0 if d <= radius else 1 + cost * max(0, 1 - d / distance)
    return [[cost_of((row, col)) for col in range(size)] for row in range(size)]


def test_a_stored_map_is_exact_whatever_a_question_changes(server):
    rng = random.Random(3)
    cells = list(itertools.product(range(24), repeat=2))
    walls = set(rng.sample(cells, 12))
    maze = [[int((row, col) not in walls) for col in range(24)] for row in range(24)]
    stored = server.post("/v1/maps", {"maze": maze, "radius": 1.5,
                                      "clearance": {"distance": 4, "cost": 3}}).json["id"]
    while not server.get(f"/v1/maps/{stored}").ok()["prepared"]:
        time.sleep(0.01)
    for _ in range(40):
        blocked, opened = rng.sample(cells, rng.randrange(3)), rng.sample(sorted(walls), 1)
        changes = dict(rng.sample([
            ("radius", rng.choice([0, 1, 2])), ("blocked", blocked),
            ("clearance", {"distance": rng.choice([2, 6]), "cost": rng.choice([0, 5])}),
            ("edits", [{"cell": opened[0], "cost": 1}])], rng.randrange(3)))
        now = walls - set(opened if "edits" in changes else []) | set(changes.get("blocked", []))
        plain = robot_costs(now, 24, changes.get("radius", 1.5),
                            **changes.get("clearance", {"distance": 4, "cost": 3}))
        ask = {"output": [], "queries": [dict(zip(("source", "destination"), rng.sample(cells, 2)))
                                         for _ in range(10)]}
        got, wanted = ([result.get("cost") for result in server.post("/v1/batch", ask | more).ok()[
            "results"]] for more in ({"map": stored} | changes, {"maze": plain, "costs": "values"}))
        assert got == pytest.approx(wanted), changes


def test_a_stored_map_tells_its_frame_and_rules(server):
    rules = {"frame": FRAME, "radius": 0.15, "clearance": {"distance": 0.3, "cost": 2}}
    stored = server.post("/v1/maps", {"maze": ROOM, "coordinates": "world"} | rules).json["id"]
    assert rules.items() <= server.get(f"/v1/maps/{stored}?coordinates=world").ok().items()
    in_cells = {name: server.get(f"/v1/maps/{stored}").ok()[name] for name in rules}
    assert in_cells["radius"] == 3
    assert server.post("/v1/maps", {"maze": ROOM} | in_cells).ok()["id"] == stored


def test_a_live_map_is_patched_in_its_frame(server):
    server.request("PUT", "/v1/live/robots", {
        "maze": ["....."] * 4, "frame": {"resolution": 2}, "radius": 1}).ok(201)
    patch = {"coordinates": "world", "edits": [{"rect": [4.5, 5, 5, 7.9], "cost": 0}]}
    server.request("PATCH", "/v1/live/robots", patch).ok()
    assert server.solve(map="robots", destination=[0, 4])["length"] == 10
    server.delete("/v1/live/robots")


def test_a_robot_does_not_keep_clear_of_itself(server):
    ask = {"maze": ["....."] * 3, "radius": 1, "occupied": [[0, 0], [0, 2]], "destination": [0, 4]}
    assert server.solve(**ask)["length"] == 8


def test_a_cell_too_near_a_wall_says_how_to_leave_it(server):
    ask = {"maze": ["#...."], "radius": 2, "source": [0, 1]}
    assert "`snap`" in server.solve(**ask)["hint"]
    assert server.solve(**ask, snap=1.9)["reason"] == "source_blocked"
    assert server.solve(**ask, snap=2)["source"] == [0, 3]


def test_agents_may_not_snap_to_one_cell(server):
    agents = [{"source": [0, 0], "destination": [0, 2]}, {"source": [0, 1], "destination": [0, 3]}]
    answer = server.post("/v1/fleet", {"maze": ["#..."], "agents": agents, "snap": 1})
    assert answer.problem(422, "invalid_field")["pointer"] == "/agents/1/source"


@pytest.mark.parametrize("fields, lengths", [
    ({"destination": [0, 5]}, [4, 3, 4]),
    ({}, [4, 3]),
    ({"destination": [0, 5], "optimize_order": True}, [1, 3, 1]),
    ({"optimize_order": True}, [1, 3]),
    ({"destination": [0, 1], "fewest_turns": True}, [4, 3, 0]),
    ({"destination": [0, 5], "turn_cost": 3}, [4, 3, 4])], ids=str)
def test_legs_come_in_the_order_travelled_and_add_up(server, fields, lengths):
    answer = server.solve(maze=[[1, 2, 3, 4, 5, 6]], costs="values", via=[[0, 4], [0, 1]],
                          output=["legs"], **fields)
    assert [leg["length"] for leg in answer["legs"]] == lengths
    assert sum(leg["cost"] for leg in answer["legs"]) == answer["cost"]


@pytest.mark.parametrize("diagonal", ["never", "no_corner_cutting"])
def test_smooth_keeps_few_waypoints_and_its_distance(server, diagonal):
    rng = random.Random(4)
    walls = {(row + down, col + across) for row, col in
             ((rng.randrange(5, 90), rng.randrange(5, 90)) for _ in range(25))
             for down in range(5) for across in range(5)}
    maze = [[int((row, col) not in walls) for col in range(100)] for row in range(100)]
    ask = {"maze": maze, "diagonal": diagonal, "output": ["smooth", "path"]}
    answer = server.solve(**ask, clearance={"distance": 12, "cost": 5})
    assert len(answer["smooth"]) <= 20 < len(answer["path"]) / 5
    along = [[a + (b - a) * i / 50 for a, b in zip(*ends)]
             for ends in itertools.pairwise(answer["smooth"]) for i in range(50)]
    nearest, nearest_of_path = (min(math.dist(at, wall) for at in line for wall in walls)
                                for line in (along, answer["path"]))
    assert nearest >= nearest_of_path - 0.71 > 2
