"""Overlays: named changes of a live map that can be taken back."""

import concurrent.futures
import itertools
import random

import pytest

from launcher import wait_until
from traffic import metric

HALL = "/v1/live/hall"
OPEN = {"maze": ["....."] * 3}
LISTS = "edits", "fences", "one_way", "links"


def lay(server, overlays, **fields):
    return server.request("PATCH", HALL, {"overlays": overlays, **fields})


def at(cell, cost):
    return {"edits": [{"cell": cell, "cost": cost}]}


def described(server, **query):
    return server.get(HALL, query={"include": "maze,overlays", **query}).ok()


@pytest.fixture
def hall(start_server):
    server = start_server()
    server.request("PUT", HALL, OPEN).ok(201)
    return server


def test_removing_an_overlay_shows_what_is_underneath(hall):
    lay(hall, {"b": at([0, 1], 3), "B": at([0, 1], 0)}, edits=[{"cell": [0, 1], "cost": 9}]).ok()
    assert described(hall)["maze"][0][1] == 3
    for name, cost in ("b", 0), ("B", 9), ("never", 9):
        lay(hall, {name: None}).ok()
        assert described(hall)["maze"][0][1] == cost
    assert described(hall)["overlays"] == {} and "overlays" not in hall.get(HALL).ok()


def test_overlays_come_back_as_they_were_sent_until_a_put(start_server, store):
    overlays = {
        "all": {"edits": [{"rect": [0, 1, 1, 2], "cost": 0.1}, {"cell": [2, 0], "cost": 0}],
                "fences": [{"cell": [0, 3], "sides": "UL"},
                           {"rect": [1, 0, 1, 4], "sides": "D", "blocks": "out"}],
                "one_way": [{"rect": [2, 1, 2, 3], "direction": "L"}],
                "links": [{"from": [0, 0], "to": [2, 4], "cost": 2.5, "one_way": True},
                          {"from": [0, 4], "to": [1, 0]}]},
        "nothing": {}}
    with start_server("--store", store) as server:
        server.request("PUT", HALL, OPEN).ok(201)
        lay(server, overlays).ok()
        server.kill()
    server = start_server("--store", store)
    assert described(server)["overlays"] == overlays
    assert described(server, coordinates="xy")["overlays"]["all"]["edits"][1]["cell"] == [0, 2]
    copy = server.post("/v1/maps", {"map": "hall"}).ok(201)["id"]
    assert server.post("/v1/maps", OPEN | overlays["all"]).ok(200)["id"] == copy
    server.get(f"/v1/maps/{copy}?include=overlays").problem(422, "unsupported_combination")
    server.request("PUT", HALL, OPEN).ok(200)
    for replica in server, start_server("--store", store):
        assert described(replica)["overlays"] == {}


@pytest.mark.parametrize("overlays, code, pointer", [
    ([], "invalid_field", "/overlays"),
    ({"a b": {}}, "invalid_field", "/overlays"),
    ({"a" * 64: None}, "invalid_field", "/overlays"),
    ({"x": []}, "invalid_field", "/overlays/x"),
    ({"x": {"edit": []}}, "unknown_field", "/overlays/x/edit"),
    ({"x": at([3, 0], 0)}, "out_of_bounds", "/overlays/x/edits/0/cell"),
    ({"x": {"fences": [{"cell": [0, 0]}]}}, "missing_field", "/overlays/x/fences/0/sides")])
def test_a_bad_overlay_changes_nothing(server, overlays, code, pointer):
    name = "/v1/live/bad-overlays"
    version = server.request("PUT", name, OPEN).json["version"]
    good = {"good": at([0, 0], 0)} | overlays if isinstance(overlays, dict) else overlays
    refused = server.request("PATCH", name, at([1, 1], 0) | {"overlays": good})
    assert refused.problem(422, code)["pointer"].startswith(pointer)
    assert server.get(name).ok()["version"] == version
    server.delete(name)


def test_a_name_given_twice_is_refused(hall):
    refused = hall.request("PATCH", HALL, '{"overlays": {"a": {}, "b": {}, "a": null}}')
    assert refused.problem(422, "invalid_field")["pointer"] == "/overlays/a"


def test_an_overlay_that_the_map_s_rules_cannot_follow_is_refused(hall):
    hall.request("PUT", HALL, OPEN | {"hex": "odd_r"}).ok()
    refused = lay(hall, {"gate": {"fences": [{"cell": [0, 0], "sides": "R"}]}})
    assert "fences" in refused.problem(422, "unsupported_combination")["detail"]
    assert hall.solve(map="hall")["reachable"]


def test_the_limits_hold_and_a_removal_makes_way(hall):
    hall.request("PUT", HALL, {"maze": ["." * 1024] * 1024}).ok()
    whole = {"rect": [0, 0, 1023, 1023], "cost": 0}
    for full in [{str(number): {} for number in range(10_000)},
                 {"0": {"edits": at([0, 0], 0)["edits"] * 100_000}},
                 {"0": {"edits": [whole] * 64}}]:
        lay(hall, full).ok()
        refused = lay(hall, {"more": at([1, 1], 0)})
        assert refused.problem(413, "too_large")["pointer"] == "/overlays"
        lay(hall, dict.fromkeys(full) | {"more": at([1, 1], 0)}).ok()
        lay(hall, {"more": None}).ok()


def test_patches_that_race_keep_the_limits_together(start_server, store):
    replicas = [start_server("--store", store) for _ in range(2)]
    over_half = {"edits": [{"rect": [0, 0, 255, 255], "cost": 0}] * 513}

    def add(number):
        return lay(replicas[number], {str(number): over_half}).status

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            replicas[0].request("PUT", HALL, {"maze": ["." * 256] * 256})
            replicas[1].solve(map="hall")
            assert sorted(pool.map(add, range(2))) == [200, 413]


def test_overlays_that_come_and_go_keep_within_the_quota(start_server, store):
    server = start_server("--store", store, "--store-quota", 4000)
    server.request("PUT", HALL, OPEN).ok(201)
    for number in range(60):
        lay(server, {str(number): at([0, 0], 0), str(number - 1): None}).ok()
    count = next(number for number in itertools.count()
                 if lay(server, {f"more-{number}": at([0, 1], 0)}).status == 507)
    for number in range(count):
        lay(server, {f"more-{number}": None}).ok()
    lay(server, {"last": at([0, 1], 0)}).ok()
    assert server.delete(HALL).status == 204
    server.request("PUT", HALL, {"maze": ["." * 128] * 128}).ok(201)


def test_racing_overlays_all_take_effect_and_none_is_seen_in_part(start_server, store):
    replicas = [start_server("--store", store) for _ in range(2)]
    replicas[0].request("PUT", HALL, {"maze": ["." * 40] * 2}).ok(201)

    def build(col):
        for cost in 2, 3, 0:
            lay(replicas[col % 2], {f"top-{col}": at([0, col], cost),
                                    f"bottom-{col}": at([1, col], cost)}).ok()
            top, bottom = described(replicas[1 - col % 2])["maze"]
            assert top == bottom and top[col] == cost

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        list(pool.map(build, range(40)))
    assert described(start_server("--store", store))["maze"] == [[0] * 40] * 2


@pytest.mark.parametrize("overlay", [
    at([1, 1], 1), {"links": [{"from": [1, 0], "to": [1, 2], "cost": 2}]}], ids=["bridge", "link"])
def test_an_overlay_that_opens_a_way_is_prepared_and_can_still_be_removed(hall, overlay):
    hall.request("PUT", HALL, {"maze": [".#.", "S#E", "..."]}).ok()
    lay(hall, {"way": overlay}).ok()
    wait_until(lambda: hall.get(HALL).ok()["prepared"])
    assert hall.solve(map="hall")["cost"] == 2
    lay(hall, {"way": None}).ok()
    assert hall.solve(map="hall")["cost"] == 4


def test_overlays_of_walls_keep_the_index(hall):
    wait_until(lambda: metric(hall, "mazed_map_preparations_total") == 1)
    for overlay in at([0, 1], 0), at([1, 1], 0), None:
        assert lay(hall, {"hut": overlay}).ok()["prepared"]
        assert hall.solve(map="hall", source=[2, 0], destination=[2, 4])["cost"] == 4


SIDE = 24


def random_overlay(rng, kinds):
    def cell():
        return [rng.randrange(SIDE), rng.randrange(SIDE)]

    def rect():
        corner = cell()
        return corner + [min(SIDE - 1, each + rng.randrange(5)) for each in corner]

    make = {"edits": lambda: {"rect": rect(), "cost": rng.choice([0, 0, 1, 1, 0.5, 4])},
            "fences": lambda: {"rect": rect(), "sides": rng.choice(["U", "LD", "R"]),
                               "blocks": rng.choice(["both", "in", "out"])},
            "one_way": lambda: {"rect": rect(), "direction": rng.choice("UDLR")},
            "links": lambda: {"from": cell(), "to": cell(), "cost": rng.randrange(1, 9)}}
    return {kind: [make[kind]() for _ in range(rng.randrange(1, 4))]
            for kind in rng.choices(kinds, k=2)}


@pytest.mark.parametrize("seed, rules, kinds", [
    (1, {}, LISTS), (2, {"diagonal": "no_corner_cutting"}, ["edits"]),
    (3, {"diagonal": "always", "agent_size": 2}, ["edits", "one_way", "links"]),
    (4, {"clearance": {"distance": 2, "cost": 3}}, ["edits"])])
def test_any_sequence_of_overlays_answers_as_a_fresh_solve(start_server, store, seed, rules, kinds):
    rng = random.Random(seed)
    replicas = [start_server("--store", store) for _ in range(2)]
    level = rules | {"maze": [[int(rng.random() > 0.12) for _ in range(SIDE)] for _ in range(SIDE)]}
    replicas[0].request("PUT", HALL, level).ok(201)
    edits, overlays = [], {}
    for step in range(30):
        changed = {name: rng.choice([None, *[random_overlay(rng, kinds)] * 2])
                   for name in rng.sample(["a", "B", "a.1", "_", "9", "a-"], rng.randrange(1, 3))}
        plain = random_overlay(rng, ["edits"])["edits"][:step % 3]
        lay(rng.choice(replicas), changed, edits=plain).ok()
        edits += plain
        overlays = {name: each for name, each in sorted((overlays | changed).items()) if each}
        asked = rng.choice(replicas)
        if step % 15 == 9:
            wait_until(lambda: asked.get(HALL).ok()["prepared"])
        laid = {kind: [change for each in [{"edits": edits}, *overlays.values()]
                       for change in each.get(kind, [])] for kind in LISTS}
        points = [[rng.randrange(SIDE), rng.randrange(SIDE)] for _ in range(12)]
        batch = {"queries": [{"source": a, "destination": b}
                             for a, b in itertools.pairwise(points)]}
        live, fresh = (
            [result.get("cost", -1) for result in asked.post("/v1/batch", body).ok()["results"]]
            for body in [batch | {"map": "hall"}, batch | level | laid | {"algorithm": "dijkstra"}])
        assert live == pytest.approx(fresh), step
    for replica in [*replicas, start_server("--store", store)]:
        assert list(described(replica)["overlays"]) == list(overlays)


PROFILES = {"boat": {"open": ["~"]}, "walker": {"open": ["."], "costs": {"~": 5}},
            "tank": {"walls": ["~", "#"], "agent_size": 2, "diagonal": "no_corner_cutting"}}


def test_overlays_of_values_answer_as_a_fresh_solve_under_every_profile(start_server, store):
    rng = random.Random(5)
    replicas = [start_server("--store", store) for _ in range(2)]
    rows = ["".join(rng.choices(".~#", [30, 6, 1] if row % 8 < 6 else [1, 9, 0], k=SIDE))
            for row in range(SIDE)]
    replicas[0].request("PUT", HALL, {"maze": rows, "profiles": PROFILES}).ok(201)
    overlays = {}
    for step in range(24):
        edits = [{"rect": edit["rect"], "value": rng.choice(".~#")}
                 for edit in random_overlay(rng, ["edits"])["edits"]]
        changed = {rng.choice("abc"): rng.choice([None, {"edits": edits}, {"edits": edits}])}
        lay(rng.choice(replicas), changed).ok()
        overlays = {name: each for name, each in sorted((overlays | changed).items()) if each}
        cells = [list(row) for row in rows]
        for edit in (edit for each in overlays.values() for edit in each["edits"]):
            top, left, bottom, right = edit["rect"]
            for row in cells[top:bottom + 1]:
                row[left:right + 1] = edit["value"] * (right + 1 - left)
        asked = rng.choice(replicas)
        if step % 12 == 7:
            wait_until(lambda: asked.get(HALL).ok()["prepared"])
        assert list(asked.get(f"{HALL}?include=overlays").ok()["overlays"]) == list(overlays)
        points = [[rng.randrange(SIDE), rng.randrange(SIDE)] for _ in range(20)]
        table = {"sources": points, "destinations": points}
        for name, profile in PROFILES.items():
            legend = profile | ({"open": ["."]} if "walls" in profile else {})
            legend.pop("walls", None)
            fresh = {"maze": list(map("".join, cells)), "algorithm": "dijkstra"} | legend
            live, expected = (asked.post("/v1/table", table | fields).ok()["costs"]
                              for fields in [{"map": "hall", "profile": name}, fresh])
            assert sum(live, []) == pytest.approx(sum(expected, [])), (step, name)
