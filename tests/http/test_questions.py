"""Batches, tables and fields, and the parts of a route's answer that questions add."""

import pytest

RING = ["111", "101", "111"]
ISLAND = ["1101"]


def test_each_result_of_a_batch_is_as_from_solve(server):
    queries = [{"source": [i % 3, i // 3 % 3], "destination": [i // 9 % 3, i // 27]}
               for i in range(81)] + [{}, {"via": [[2, 0]]}, {"destinations": [[2, 2], [0, 2]]}]
    options = {"maze": RING, "closest": True, "output": ["moves", "smooth"]}
    results = server.post("/v1/batch", options | {"queries": queries}).ok()["results"]
    assert results == [server.solve(**options, **query) for query in queries]


def test_a_batch_fills_queries_in_from_its_own_fields(server):
    queries = [{"destination": [0, 0]}, {"source": [2, 1]}]
    body = {"maze": RING, "source": [2, 0], "queries": queries}
    results = server.post("/v1/batch", body).ok()["results"]
    assert [(each["source"], each["length"]) for each in results] == [([2, 0], 2), ([2, 1], 1)]
    assert server.post("/v1/batch", body | {"queries": []}).ok() == {"results": []}


def test_stops_and_their_order(server):
    answer = server.solve(maze=["11111"], via=[[0, 3], [0, 1]], optimize_order=True,
                          output=["corners"])
    assert (answer["order"], answer["destination"]) == ([1, 0], [0, 3])
    assert answer["corners"] == [[0, 0], [0, 1], [0, 3]]
    answer = server.solve(maze=ISLAND, via=[[0, 1], [0, 3]])
    assert (answer["reason"], answer["via_index"]) == ("via_unreachable", 1)


def test_the_closest_route_has_the_outputs(server):
    assert server.solve(maze=ISLAND, closest=True, output=["moves"])["closest"] == {
        "destination": [0, 1], "length": 1, "cost": 1, "moves": "R"}


def test_a_wide_mover_heads_for_the_last_place_it_fits(server):
    assert server.solve(maze=["1111"] * 3, agent_size=2)["destination"] == [1, 2]
    assert server.solve(maze=["1111"] * 3, agent_size=4)["reason"] == "source_blocked"


def test_a_table(server):
    body = {"maze": [[1, 2.5, 0, 1]], "costs": "values", "sources": [[0, 0], [0, 1], [0, 2]]}
    assert server.post("/v1/table", body).ok()["costs"] == [
        [0, 2.5, None], [1, 0, None], [None, None, None]]
    assert server.post("/v1/table", body | {"destinations": [[0, 1]]}).ok()["costs"] == [
        [2.5], [0], [None]]


def test_a_field(server):
    body = {"maze": [[1, 3, 1, 1]], "costs": "values", "max_cost": 4}
    outward = server.post("/v1/field", body | {"sources": [[0, 0]]}).ok()
    assert outward["costs"] == [[0, 3, 4, None]]
    inward = server.post("/v1/field?output=cells,flow&destinations=0,0", body).ok()
    assert (inward["cells"], inward["flow"]) == ([[0, 0, 0], [0, 1, 1], [0, 2, 4]], ["*LL#"])
    assert "costs" not in inward


@pytest.mark.parametrize("route, fields, code, pointer", [
    ("batch", {}, "missing_field", "/queries"),
    ("batch", {"queries": [{}, {"source": [9, 9]}]}, "out_of_bounds", "/queries/1/source"),
    ("batch", {"queries": [{"goal": [0, 0]}]}, "unknown_field", "/queries/0/goal"),
    ("batch", {"queries": [[[0, 0], [1, 1]]]}, "invalid_field", "/queries/0"),
    ("batch", {"queries": [{}], "algorithm": "jps"}, "unsupported_combination", "/algorithm"),
    ("table", {}, "missing_field", "/sources"),
    ("table", {"sources": []}, "invalid_field", "/sources"),
    ("table", {"sources": [[0, 0], None]}, "invalid_field", "/sources/1"),
    ("table", {"sources": [[0, 0]], "via": []}, "unknown_field", "/via"),
    ("field", {}, "missing_field", "/sources"),
    ("field", {"sources": [[0, 0]], "max_cost": -1}, "invalid_field", "/max_cost"),
    ("field", {"sources": [[0, 0]], "output": ["flow"]}, "unsupported_combination", "/output"),
    ("field", {"sources": [[0, 0]], "destinations": [[0, 0]]}, "unsupported_combination",
     "/destinations"),
])
def test_a_bad_question_names_its_field(server, route, fields, code, pointer):
    problem = server.post(f"/v1/{route}", {"maze": RING} | fields).problem(422, code)
    assert problem["pointer"] == pointer


@pytest.mark.parametrize("route, field, item, most, flag", [
    ("batch", "queries", {"source": [0, 0], "destination": [0, 0]}, 100_000, "--max-queries"),
    ("table", "sources", [0, 0], 1000, "--max-table-cells"),
    ("solve", "via", [0, 0], 500, "--max-stops"),
    ("solve", "blocked", [0, 0], 100_000, "--max-list"),
])
def test_each_count_is_served_up_to_its_limit(server, route, field, item, most, flag):
    assert server.post(f"/v1/{route}", {"maze": ["1"], field: [item] * most}).status == 200
    answer = server.post(f"/v1/{route}", {"maze": ["1"], field: [item] * (most + 1)})
    assert flag in answer.problem(413, "too_large")["detail"]


@pytest.mark.parametrize("output", ["path", "matrix"])
def test_a_batch_whose_answers_could_never_fit_is_too_large(start_server, output):
    server = start_server("--memory", "32MiB", "--max-body", "1MiB")
    body = {"maze": ["1" * 5000], "queries": [{}] * 5000, "output": [output]}
    assert "--memory" in server.post("/v1/batch", body).problem(413, "too_large")["detail"]
