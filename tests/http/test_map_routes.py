"""The /v1/maps routes, and questions that name a map."""

import pytest

from launcher import wait_until

MAZE = ["S..", "##.", "E.."]


@pytest.fixture
def server(start_server):
    return start_server()


def store(server, **fields):
    return server.post("/v1/maps", fields).ok(201)["id"]


def cells(server, map_id):
    return server.get(f"/v1/maps/{map_id}?include=maze").ok()["maze"]


def test_a_map_from_upload_to_delete(server):
    created = server.post("/v1/maps", {"maze": MAZE, "name": 'Aisle "7"\n█'})
    map_id = created.ok(201)["id"]
    assert created.headers["Location"] == f"/v1/maps/{map_id}"
    again = server.post("/v1/maps?name=other", "S,1,1\n0,0,1\nE,1,1\n").ok(200)
    assert (again["id"], again["name"]) == (map_id, 'Aisle "7"\n█')

    wait_until(lambda: server.get(f"/v1/maps/{map_id}").ok()["prepared"])
    facts = server.get(f"/v1/maps/{map_id}").ok()
    assert (facts["source"], facts["destinations"]) == ([0, 0], [[2, 0]])
    answer = server.post(f"/v1/solve?map={map_id}", "").ok()
    assert (answer["length"], answer["algorithm"]) == (6, "index")

    assert server.delete(f"/v1/maps/{map_id}").status == 204
    server.get(f"/v1/maps/{map_id}").problem(404, "map_not_found")
    problem = server.post("/v1/solve", {"map": map_id}).problem(404, "map_not_found")
    assert problem["pointer"] == "/map"


def test_the_maps_rules_are_defaults(server):
    map_id = store(server, maze=["111"] * 3, diagonal="always", diagonal_cost=1.5)
    assert server.solve(map=map_id)["cost"] == 3
    assert server.solve(map=map_id, diagonal="never")["cost"] == 4
    assert server.solve(map=map_id, blocked=[[1, 1]])["cost"] == 3.5
    assert server.solve(map=map_id, agent_size=2)["cost"] == 1.5


def test_edits_derive_a_new_map(server):
    base = store(server, maze=MAZE)
    edits = [{"rect": [1, 0, 2, 1], "cost": 2.5}, {"cell": [2, 1], "cost": 0}]
    derived = store(server, map=base, edits=edits)
    assert cells(server, derived) == [[1, 1, 1], [2.5, 2.5, 1], [2.5, 0, 1]]
    assert server.solve(map=derived)["cost"] == 5
    undo = [{"rect": [1, 0, 1, 1], "cost": 0}, {"rect": [2, 0, 2, 1], "cost": 1}]
    assert server.post("/v1/maps", {"map": derived, "edits": undo}).ok(200)["id"] == base


def test_a_mark_stays_under_a_new_wall(start_server, tmp_path):
    with_store = ("--store", tmp_path / "maps.db")
    map_id = store(start_server(*with_store), maze=MAZE, edits=[{"cell": [2, 0], "cost": 0}])
    answer = start_server(*with_store).solve(map=map_id)
    assert (answer["reason"], answer["destination"]) == ("destination_blocked", [2, 0])


def test_a_maps_costs_come_back_exactly(server):
    maze = [[0.1 + 0.2, 1 / 3, 0, 1e-7]]
    assert cells(server, store(server, maze=maze, costs="values")) == maze


def test_the_list_comes_in_pages(server):
    ids = sorted(store(server, maze=["1" * size]) for size in range(1, 5))
    first = server.get("/v1/maps?limit=2").ok()
    second = server.get(f"/v1/maps?limit=2&after={first['next']}").ok()
    assert [facts["id"] for facts in first["maps"] + second["maps"]] == ids
    assert second["next"] is None


def test_bad_requests_about_maps(server):
    map_id = store(server, maze=MAZE)
    for route, fields, code, pointer in [
        ("solve", {"open": [0]}, "unsupported_combination", "/open"),
        ("solve", {"costs": "values"}, "unsupported_combination", "/costs"),
        ("solve", {"maze": MAZE}, "unsupported_combination", "/map"),
        ("solve", {"source": [3, 3]}, "out_of_bounds", "/source"),
        ("maps", {"edits": [{"cell": [0, 3], "cost": 1}]}, "out_of_bounds", "/edits/0/cell"),
        ("maps", {"edits": [{"rect": [1, 1, 0, 0], "cost": 1}]}, "invalid_field", "/edits/0/rect"),
        ("maps", {"edits": [{"cell": [0, 0], "cost": -1}]}, "invalid_field", "/edits/0/cost"),
        ("maps", {"edits": [{"cell": [0, 0]}]}, "missing_field", "/edits/0/cost"),
        ("maps", {"edits": [[0, 0]]}, "invalid_field", "/edits/0"),
        ("maps", {"name": "n" * 201}, "invalid_field", "/name"),
    ]:
        problem = server.post(f"/v1/{route}", {"map": map_id} | fields).problem(422, code)
        assert problem["pointer"] == pointer
    server.get("/v1/maps/nonsense").problem(404, "map_not_found")
    server.get("/v1/maps?after=nonsense").problem(422, "invalid_field")
