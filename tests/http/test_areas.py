"""Destinations and stops that are areas, as requests spell them and answers report them."""

import json
import random
import subprocess

import pytest
from launcher import mazed_binary

SHELF = ["......", ".####.", "......"]
FIELD = ["....."] * 3


def test_the_answer_names_the_cells_that_were_used(server):
    answer = server.solve(maze=SHELF, source=[2, 0], via=[[2, 1], {"cell": [1, 3], "within": 1}],
                          destination={"rect": [0, 5, 2, 5]})
    assert (answer["cost"], answer["via"], answer["destination"]) == (5, [[2, 1], [2, 3]], [2, 5])


def test_no_cell_of_an_area_is_named_without_a_route(server):
    walls = {"rect": [1, 1, 1, 4]}
    assert server.solve(maze=SHELF, destination=walls) == {
        "reachable": False, "length": -1, "reason": "destination_blocked", "source": [0, 0]}
    answer = server.solve(maze=SHELF, via=[[0, 1], walls])
    assert (answer["reason"], answer["via_index"], "via" in answer) == ("via_blocked", 1, False)
    assert server.solve(maze=SHELF, source=[2, 5], destination=walls, snap=1)["cost"] == 1


def test_occupied_cells_of_an_area_stay_closed(server):
    answer = server.solve(maze=FIELD, occupied=[[0, 0], [0, 3], [0, 4]],
                          destination={"cell": [0, 4], "within": 1})
    assert answer["destination"] == [1, 4]


@pytest.mark.parametrize("fields, area, end", [
    ({"coordinates": "xy"}, {"rect": [3, 1, 4, 2]}, [3, 1]),
    ({"offset": [-5, 10]}, {"rect": [-4, 13, -3, 14]}, [-4, 13]),
    ({"coordinates": "world", "frame": {"resolution": 0.05, "origin": [0, 0]}},
     {"cell": [0.225, 0.125], "within": 0.15}, [0.075, 0.125]),
    ({"wrap": "horizontal", "source": [0, 1]}, {"cell": [0, 4], "within": 1}, [0, 0]),
])
def test_areas_follow_the_coordinates(server, fields, area, end):
    assert server.solve(maze=FIELD, destination=area, **fields)["destination"] == end


def test_each_query_of_a_batch_has_its_own_areas(server):
    common = {"maze": SHELF, "via": [{"cell": [1, 2], "within": 1}], "destination": [2, 5]}
    queries = [{}, {"via": [[0, 1]]}, {"destination": {"rect": [0, 4, 0, 5]}}, {"via": []},
               {"source": [2, 0], "via": [[2, 1], {"rect": [0, 0, 0, 5]}]}]
    results = server.post("/v1/batch", common | {"queries": queries}).ok()["results"]
    assert results == [server.solve(**common | query) for query in queries]


def test_tables_and_fields(server):
    ends = [{"rect": [1, 2, 2, 4]}, [0, 1], {"cell": [0, 4], "within": 1}]
    body = {"maze": FIELD, "destinations": ends}
    table = server.post("/v1/table", body | {"sources": [[0, 0], [2, 3]], "snap": 1}).ok()
    assert (table["costs"], table["destinations"]) == ([[3, 1, 3], [0, 4, 2]], ends)
    assert server.post("/v1/field", body).ok()["costs"] == [
        [1, 0, 1, 0, 0], [2, 1, 0, 0, 0], [2, 1, 0, 0, 0]]


def test_tables_and_fields_snap_to_the_side_of_a_wall_that_has_a_route(server):
    body = {"maze": [".#.."], "snap": 1}
    table = server.post("/v1/table", body | {"sources": [[0, 1], [0, 3]]}).ok()
    assert (table["costs"], table["sources"]) == ([[0, 1], [1, 0]], [[0, 0], [0, 3]])
    field = server.post("/v1/field", body | {"destinations": [[0, 1]]}).ok()
    assert field["costs"] == [[0, None, 0, 1]]


@pytest.mark.parametrize("seed", range(10))
def test_each_snapped_cost_of_a_table_or_field_is_that_of_its_route(server, seed):
    rng = random.Random(seed)
    cells = [[row, col] for row in range(6) for col in range(7)]
    body = {"maze": [rng.choices([0, 0, 1, 1, 3], k=7) for _ in range(6)], "costs": "values",
            "snap": rng.choice([1, 2])}
    ends = rng.sample(cells, 4) + [{"rect": [row, col, row + 1, col]}
                                   for row, col in rng.sample(cells[:-7], seed % 3 * 2)]
    queries = [{"source": source, "destination": end} for source in cells for end in ends]
    routes = server.post("/v1/batch", body | {"queries": queries}).ok()["results"]
    table = server.post("/v1/table", body | {"sources": cells, "destinations": ends}).ok()["costs"]
    assert sum(table, []) == [route.get("cost") for route in routes]
    field = server.post("/v1/field", body | {"destinations": ends[-1:]}).ok()["costs"]
    for (row, col), costs in zip(cells, table):
        assert field[row][col] == (costs[-1] if body["maze"][row][col] else None)


@pytest.mark.parametrize("seed", range(30))
def test_closest_takes_the_best_cells_in_the_best_order(server, seed):
    rng = random.Random(seed)
    body = {"maze": ["........#."] * 8, "optimize_order": True, "source": [rng.randrange(8), 3]}
    areas = [{"cell": [rng.randrange(8), rng.randrange(6)], "within": rng.choice([1, 2])}
             for _ in range(2 + seed % 5)]
    beyond = [[], [{"rect": [0, 9, 1, 9]}], [[4, 8]]][seed % 3]
    row = rng.randrange(8)
    answer = server.solve(**body, via=beyond + areas, destination=[row, 9], closest=True)
    direct = server.solve(**body, via=areas, destination=[row, 7])
    assert answer["closest"]["cost"] == direct["cost"]
    assert answer.get("via_index") == (0 if beyond else None)


def test_a_smooth_line_passes_the_cells_chosen_in_areas(server):
    body = {"maze": ["......", "..#...", "......", "......"], "output": ["smooth"]}
    answer = server.solve(**body, via=[{"rect": [3, 1, 3, 2]}], destination={"rect": [0, 5, 1, 5]})
    cells = server.solve(**body, via=answer["via"], destination=[1, 5])
    assert (answer["cost"], answer["smooth"]) == (10, cells["smooth"])
    assert answer["via"][0] in answer["smooth"] and answer["smooth"][-1] == [1, 5]


def test_stored_and_live_maps_with_profiles(server):
    level = {"maze": ["..~~.", "..~~.", "....."],
             "profiles": {"walker": {}, "hover": {"open": [".", "~"]}}}
    stored = server.post("/v1/maps", level).json["id"]
    server.request("PUT", "/v1/live/areas", level).ok(201)
    trip = {"via": [{"cell": [0, 4], "within": 1}], "destination": {"rect": [2, 0, 2, 1]}}
    for where in (level, {"map": stored}, {"map": "areas"}):
        answers = [server.solve(**where, **trip, profile=name) for name in ("walker", "hover")]
        assert [(each["cost"], each["via"]) for each in answers] == [(11, [[1, 4]]), (7, [[0, 3]])]


def test_the_query_string_and_flags(server):
    answer = server.post("/v1/solve?via=1,3~1;2,0&destination=0,5..2,5", {"maze": SHELF}).ok()
    assert answer == server.solve(maze=SHELF, via=[{"cell": [1, 3], "within": 1}, [2, 0]],
                                  destination={"rect": [0, 5, 2, 5]})
    flags = ["--via", "1,3~1", "--via", "2,0", "-d", "0,5..2,5", "--json"]
    run = subprocess.run([mazed_binary(), "solve", "-", *flags], input="\n".join(SHELF), text=True,
                         capture_output=True, check=True)
    assert json.loads(run.stdout)["via"] == answer["via"]


@pytest.mark.parametrize("fields, pointer", [
    ({"source": {"rect": [0, 0, 1, 1]}}, "/source"),
    ({"destination": {"within": 1}}, "/destination"),
    ({"destination": {"rect": [0, 0, 1, 1], "within": 1}}, "/destination/within"),
    ({"via": [{"cell": [0, 0], "within": -1}]}, "/via/0/within"),
    ({"via": [{"cell": [0, 0], "witin": 1}]}, "/via/0/witin"),
    ({"destinations": [[0, 0], {"rect": [0, 0, 9, 9]}]}, "/destinations/1/rect"),
])
def test_a_bad_area_is_pointed_at(server, fields, pointer):
    reply = server.post("/v1/solve", {"maze": FIELD} | fields)
    assert (reply.status, reply.json["pointer"]) == (422, pointer)
