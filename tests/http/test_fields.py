"""The table of fields, and the table of what cannot be combined."""

import itertools

import pytest

MAZE = ["S...", "....", "....", "...E"]

USES = {
    "diagonal": {"diagonal": "always"},
    "agent_size": {"agent_size": 2},
    "radius": {"radius": 0.5},
    "clearance": {"clearance": {"distance": 2, "cost": 1}, "edits": [{"cell": [0, 3], "cost": 0}]},
    "costs": {"costs": {".": 3}},
    "fences": {"fences": [{"cell": [1, 1], "sides": "U"}]},
    "one_way": {"one_way": [{"cell": [1, 1], "direction": "R"}]},
    "wrap": {"wrap": "both"},
    "hex": {"hex": "odd_r"},
    "turn_cost": {"turn_cost": 1},
    "fewest_turns": {"fewest_turns": True},
    "optimize_order": {"optimize_order": True},
    "smooth": {"output": ["smooth"]},
    "via": {"via": [[1, 1]]},
    "free_links": {"links": [{"from": [0, 1], "to": [2, 2], "cost": 0}]},
    "count": {"output": ["count"]},
    "routes": {"routes": 2},
    "chokepoints": {"output": ["chokepoints"]},
    "visited": {"output": ["visited"], "algorithm": "astar"},
}
QUESTIONS = {
    "table": {"sources": [[0, 0]]},
    "field": {"sources": [[0, 0]]},
    "fleet": {"agents": [{"source": [0, 0], "destination": [2, 2]}]},
}


def test_just_the_published_pairs_are_refused(server):
    conflicts = {frozenset(pair) for pair in server.get("/v1/info").ok()["conflicts"]}
    assert set().union(*conflicts) <= {*USES, *QUESTIONS}
    for first, second in [*itertools.combinations(USES, 2), *itertools.product(USES, QUESTIONS)]:
        body = {"maze": MAZE, **USES[first], **(USES | QUESTIONS)[second]}
        reply = server.request("POST", f"/v1/{second if second in QUESTIONS else 'solve'}", body)
        code = reply.json.get("code")
        if code not in ("unknown_field", "invalid_field"):
            is_refused = code == "unsupported_combination"
            assert is_refused == ({first, second} in conflicts), (first, second)


@pytest.mark.parametrize("path, fields, suggestion", [
    ("/v1/solve", {"start": [0, 0]}, "source"),
    ("/v1/solve", {"start": [0, 0], "source": [0, 0]}, None),
    ("/v1/solve?source=0,0", {"start": [0, 0]}, None),
    ("/v1/solve?start=0,0", {"source": [0, 0]}, None),
    ("/v1/solve", {"grid": MAZE}, None),
    ("/v1/batch", {"queries": [{"start": [0, 0]}]}, "source"),
    ("/v1/batch", {"queries": [{"start": [0, 0], "source": [0, 0]}]}, None),
])
def test_no_suggestion_names_a_field_that_is_given(server, path, fields, suggestion):
    problem = server.request("POST", path, {"maze": MAZE, **fields}).json
    assert problem["code"] == "unknown_field"
    suggested = problem["detail"].partition("Did you mean ")[2]
    assert suggested == (f"`{suggestion}`?" if suggestion else "")
