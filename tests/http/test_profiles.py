"""Profiles: one map for every kind of unit, against a plain maze made for each."""

import io
import json
import random

import numpy
import pytest
from PIL import Image

from launcher import wait_until
from levels import as_tmx, form, layer, level, pgm, ros_yaml, tileset

PROFILES = {"walker": {"costs": {"~": 5, "f": 2}, "diagonal": "no_corner_cutting"},
            "boat": {"open": ["~", "bridge"], "clearance": {"distance": 2, "cost": 1}},
            "tank": {"walls": ["~", "#"], "costs": {"f": 3}, "agent_size": 2},
            "cart": {"costs": {"bridge": 0.5}}}
COSTS = {"walker": {".": 1, "~": 5, "f": 2}, "boat": {"~": 1, "bridge": 1},
         "tank": {".": 1, "f": 3, "bridge": 1}, "cart": {".": 1, "bridge": 0.5}}
RULES = "diagonal", "agent_size", "clearance"
LAKE = {"maze": [".~~~.", "....."], "profiles": {"boat": {"open": ["~"]}, "cart": {}}}
SIDE = 9


def seen(answer):
    """The cost of each cell."""
    return answer.ok()["maze"]


def alone(cells, name):
    """The fields of a maze for one profile. A number among `cells` is an edit's cost."""
    costs = [[COSTS[name].get(cell, 0) if isinstance(cell, str) else cell for cell in row]
             for row in cells]
    return {"maze": costs, "costs": "values"} | {
        rule: PROFILES[name][rule] for rule in RULES if rule in PROFILES[name]}


def some_cell(chance):
    return [chance.randrange(SIDE), chance.randrange(SIDE)]


def some_edits(chance):
    edits = []
    for _ in range(chance.randint(1, 3)):
        (top, bottom), (left, right) = map(sorted, zip(some_cell(chance), some_cell(chance)))
        change = chance.choice([{"value": value} for value in (".", "~", "f", "#", "bridge")]
                               + [{"cost": 0}, {"cost": 1.5}])
        edits.append({"rect": [top, left, min(bottom, top + 2), min(right, left + 2)]} | change)
    return edits


def edited(cells, *edit_lists):
    cells = [list(row) for row in cells]
    for edit in (edit for edits in edit_lists for edit in edits):
        top, left, bottom, right = edit["rect"]
        for row in cells[top:bottom + 1]:
            row[left:right + 1] = [edit.get("value", edit.get("cost"))] * (right + 1 - left)
    return cells


def some_level(chance):
    return [chance.choices([".", "~", "f", "#", "bridge"], [8, 5, 2, 1, 1], k=SIDE)
            for _ in range(SIDE)]


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 8))


def check_questions(server, chance, fields, cells):
    """Asks each kind of question under each profile."""
    changes = {"edits": some_edits(chance)} if chance.random() < 0.4 else {}
    cells = edited(cells, changes.get("edits", []))
    fields = fields | changes
    occupied = {"occupied": [some_cell(chance) for _ in range(2)]}
    queries = [{"profile": name, "source": some_cell(chance), "destination": some_cell(chance),
                "blocked": [some_cell(chance)]} for name in PROFILES for _ in range(2)]
    results = server.post("/v1/batch", fields | occupied | {"queries": queries}).ok()["results"]
    for query, result in zip(queries, results, strict=True):
        ends = {key: query[key] for key in ("source", "destination", "blocked")}
        fresh = server.solve(**alone(cells, query["profile"]), **occupied, **ends)
        assert rounded([result.get(key) for key in ("cost", "reason")]) == rounded(
            [fresh.get(key) for key in ("cost", "reason")])
    name = chance.choice(list(PROFILES))
    places = [some_cell(chance) for _ in range(3)]
    for path, question, member in [("solve", {"output": ["maze"]}, "maze"),
                                   ("table", {"sources": places, "destinations": places}, "costs"),
                                   ("field", {"sources": places} | occupied, "costs")]:
        ours, fresh = (server.post(f"/v1/{path}", side | question).ok()[member]
                       for side in (fields | {"profile": name}, alone(cells, name)))
        assert rounded(ours) == rounded(fresh)


@pytest.mark.parametrize("seed", range(6))
def test_inline_and_stored_maps_match_a_maze_for_each_profile(server, seed):
    chance = random.Random(seed)
    cells = some_level(chance)
    inline = {"maze": cells, "profiles": PROFILES}
    stored = server.post("/v1/maps", inline).json["id"]
    check_questions(server, chance, {"map": stored}, cells)
    wait_until(lambda: server.get(f"/v1/maps/{stored}").ok()["prepared"])
    for fields in inline, {"map": stored}, {"map": stored}:
        check_questions(server, chance, fields, cells)


def test_edits_and_overlays_hold_under_every_profile_on_every_replica(start_server, store):
    chance = random.Random(1)
    writer, reader = start_server("--store", store), start_server("--store", store)
    cells, overlays = some_level(chance), {}
    writer.request("PUT", "/v1/live/isle", {"maze": cells, "profiles": PROFILES}).ok(201)
    for step in range(16):
        name = chance.choice("abc")
        overlay = {"edits": some_edits(chance)} if chance.random() < 0.7 else None
        edits = some_edits(chance) if step % 3 == 0 else []
        writer.request("PATCH", "/v1/live/isle", {"edits": edits, "overlays": {name: overlay}}).ok()
        cells = edited(cells, edits)
        overlays = {key: each for key, each in (overlays | {name: overlay}).items() if each}
        now = edited(cells, *(overlays[key]["edits"] for key in sorted(overlays)))
        check_questions(chance.choice([writer, reader]), chance, {"map": "isle"}, now)
    wait_until(lambda: reader.get("/v1/live/isle").ok()["prepared"])
    for replica in reader, start_server("--store", store):
        check_questions(replica, chance, {"map": "isle"}, now)


def test_a_bridge_that_comes_and_goes_leaves_every_profile_prepared(start_server):
    server = start_server()
    server.request("PUT", "/v1/live/lake", LAKE).ok(201)
    bridge = {"edits": [{"cell": [0, 2], "value": "."}]}
    server.request("PATCH", "/v1/live/lake", {"overlays": {"bridge": bridge}}).ok()
    wait_until(lambda: server.get("/v1/live/lake").ok()["prepared"])
    assert server.get("/v1/live/lake?include=overlays").ok()["overlays"] == {"bridge": bridge}
    assert server.request("PATCH", "/v1/live/lake", {"overlays": {"bridge": None}}).ok()["prepared"]
    answer = server.solve(map="lake", profile="boat", source=[0, 1], destination=[0, 3])
    assert (answer["cost"], answer["algorithm"]) == (2, "index")


@pytest.mark.parametrize("beside, own, costs", [
    ({"costs": {"~": 3}}, {}, [1, 3, 0, 1, 0]),
    ({"costs": {"~": 3}}, {"walls": ["~"]}, [1, 0, 1, 1, 1]),
    ({"walls": ["~", "#"]}, {"costs": {"~": 2}}, [1, 2, 0, 1, 1]),
    ({"walls": ["~"]}, {"open": ["~"]}, [0, 1, 0, 1, 0]),
    ({"open": ["~"], "costs": {"~": 3}}, {"costs": {"#": 2}}, [0, 1, 2, 1, 0]),
    ({}, {}, [1, 0, 0, 1, 0]),
])
def test_a_profile_inherits_what_it_leaves_out(server, beside, own, costs):
    fields = {"maze": [".~#SG"], "profiles": {"own": own, "other": {"costs": {"~": 9, "G": 9}}}}
    stored = {"map": server.post("/v1/maps", fields | beside).json["id"]}
    for side in fields | beside, stored:
        assert server.solve(**side, profile="own", output=["maze"])["maze"] == [costs]
    if own:
        assert server.solve(**stored, **own, output=["maze"])["maze"] == [costs]


def test_a_question_s_rules_override_a_stored_profile_s(server):
    fields = {"maze": ["..."] * 3, "diagonal": "always", "diagonal_cost": 1,
              "profiles": {"king": {}, "rook": {"diagonal": "never"}, "tank": {"agent_size": 2}}}
    stored = {"map": server.post("/v1/maps", fields).json["id"]}
    queries = {"queries": [{}, {"profile": "rook"}, {"profile": "tank"}], "profile": "king"}
    for side, lengths in (fields, [2, 4, 1]), (stored, [2, 4, 1]), (
            stored | {"diagonal": "never"}, [4, 4, 2]):
        results = server.post("/v1/batch", side | queries).ok()["results"]
        assert [result["length"] for result in results] == lengths


def test_a_fleet_moves_as_its_profile(server):
    agents = [{"source": [0, 1], "destination": [0, 3]}]
    assert server.post("/v1/fleet", LAKE | {"agents": agents, "profile": "boat"}).ok()[
        "sum_of_costs"] == 2


def test_a_map_can_be_stored_again_from_its_description(server):
    fields = {"maze": [[".", "~", 7], ["bridge", -2.5, "#"]], "profiles": PROFILES | {
        "ant": {"open": {"min": -3, "max": 9}, "radius": 0.5}},
        "edits": [{"cell": [0, 0], "cost": 4}, {"cell": [1, 2], "cost": 0}]}
    first = server.post("/v1/maps", fields).json["id"]
    reordered = dict(reversed(fields["profiles"].items()))
    assert server.post("/v1/maps", fields | {"profiles": reordered}).ok()["id"] == first
    assert server.post("/v1/maps", {"map": first}).ok()["id"] == first
    described = server.get(f"/v1/maps/{first}?include=maze").ok()
    assert described["maze"] == [[None, "~", 7], ["bridge", -2.5, None]]
    again = {key: described[key] for key in ("maze", "profiles", "edits")}
    for name in fields["profiles"]:
        assert len({str(server.solve(**side, profile=name, output=["maze"])["maze"])
                    for side in (again, {"map": first})}) == 1


def npy(rows, dtype):
    saved = io.BytesIO()
    numpy.save(saved, numpy.array(rows, dtype))
    return saved.getvalue()


def png(rows):
    saved = io.BytesIO()
    Image.fromarray(numpy.array(rows, numpy.uint8)).save(saved, "PNG")
    return saved.getvalue()


# Tile 1 is grass, 2 a rock, 3 mud and 4 water. Tiles from 1000 on are flowers.
ISLAND = level((2, 4), layer("ground", [[1, 3, 4, 4], [1, 1, 4, 0]]),
               layer("things", [[0, 1000, 0, 2], [2, 3, 1001, 0]]),
               tilesets=[tileset({1: {"collides": True}, 2: {"cost": 4.5}})])
RASTER = [[1 + (row * 30 + col) / 8 for col in range(30)] for row in range(30)]
FILES = {
    "csv": ("grass,deep water,1\n0,grass,2\n", [
        {"open": ["grass", 2]}, {"walls": ["deep water"], "costs": {"2": 3}}]),
    "text with gaps": ("#.###\n#.~.#\n###.#\n", [{"costs": {"~": 2}}, {"open": ["."]}]),
    "moving ai": ("type octile\nheight 1\nwidth 5\nmap\n.GSW@\n", [{}, {"open": ["W", "S"]}]),
    "float32": (npy([[0.1, 0.2], [0.3, 7]], "f4"), [{"open": [0.1, 7]}, {"costs": "values"}]),
    "many numbers": (npy(RASTER, "f8"), [{"costs": "values"}, {"open": {"max": 50}}]),
    "picture": (png([[255, 0, 255], [255, 255, 255]]), [{"costs": {"0": 9}}, {"open": [0]}]),
    "ros": (form(("map", "m.yaml", ros_yaml(image="m.pgm")), ("i", "m.pgm", pgm([[254, 205, 0]]))),
            [{}, {"costs": {"-1": 4}}]),
    "tiled": (json.dumps(ISLAND), [{"walls": [4], "costs": {"0": 2}}, {"open": [4, 1001]},
                                   {"costs": {"3": 2, "4": 6, "1001": 7}}]),
    "tmx": (as_tmx(ISLAND), [{"open": {"min": 0, "max": 3}}, {"walls": [1]}]),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_file_keeps_its_values(server, kind):
    content, legends = FILES[kind]
    body, headers = content if isinstance(content, tuple) else (content, {})
    profiles = {"profiles": json.dumps({f"p{i}": legend for i, legend in enumerate(legends)})}
    stored = server.post("/v1/maps", body, headers=headers, query=profiles).json["id"]
    for i, legend in enumerate(legends):
        options = {key: value if isinstance(value, str) else json.dumps(value)
                   for key, value in legend.items()}
        fresh = server.post("/v1/solve", body, headers=headers, query=options | {"output": "maze"})
        inline = server.post("/v1/solve", body, headers=headers,
                             query=profiles | {"profile": f"p{i}", "output": "maze"})
        assert seen(inline) == seen(fresh)
        assert kind != "text with gaps" or inline.json["source"] == fresh.json["source"]
        for unit in filter(None, [{"profile": f"p{i}"}, legend]):
            assert server.solve(map=stored, **unit, output=["maze"])["maze"] == seen(fresh)


def test_a_tile_that_an_edit_places_means_what_the_level_declares(server):
    edits = [{"cell": [0, 0], "value": 2}, {"cell": [1, 0], "value": 3},
             {"cell": [1, 3], "value": "1+3"}]
    answer = server.solve(maze=ISLAND, profiles={"walker": {}, "boat": {"open": [4]}},
                          profile="walker", edits=edits, output=["maze"])
    assert answer["maze"] == [[0, 4.5, 0, 0], [4.5, 4.5, 0, 4.5]]


@pytest.mark.parametrize("fields, status, code, pointer", [
    ({}, 422, "missing_field", "/profile"),
    ({"profile": "ship"}, 422, "invalid_field", "/profile"),
    ({"profiles": None, "costs": {"~": 1}, "profile": "boat"}, 422, "invalid_field", "/profile"),
    ({"profiles": {}}, 422, "invalid_field", "/profiles"),
    ({"profiles": {"a b": {}}}, 422, "invalid_field", "/profiles/a b"),
    ({"profiles": {"a": {"speed": 1}}}, 422, "unknown_field", "/profiles/a/speed"),
    ({"profiles": {"a": {"open": ["~"], "agent_size": 0}}}, 422, "invalid_field",
     "/profiles/a/agent_size"),
    ({"profiles": {"a": {"open": [], "walls": []}}}, 422, "invalid_field", "/profiles/a/walls"),
    ({"profiles": {f"p{i}": {} for i in range(33)}}, 413, "too_large", "/profiles"),
    ({"maze": [".~?"], "profile": "boat"}, 422, "bad_cell", "/maze/0"),
    ({"maze": [[1, 1e60]], "profile": "boat"}, 422, "bad_cell", "/maze/0/1"),
    ({"profile": "boat", "edits": [{"cell": [0, 0], "value": "?"}]}, 422, "invalid_field",
     "/edits/0/value"),
    ({"profile": "boat", "edits": [{"cell": [0, 0], "value": ".", "cost": 1}]}, 422,
     "invalid_field", "/edits/0/value"),
    ({"profiles": None, "costs": {"~": 1}, "edits": [{"cell": [0, 0], "value": "."}]}, 422,
     "unsupported_combination", "/edits/0/value"),
    ({"maze": [[9, 3]], "wall_bits": "URDL"}, 422, "unsupported_combination", "/profiles"),
])
def test_a_bad_request_names_its_fault(server, fields, status, code, pointer):
    assert server.post("/v1/solve", LAKE | fields).problem(status, code)["pointer"] == pointer


def test_a_kept_map_refuses_what_its_profiles_cannot_follow(start_server):
    server = start_server()
    tanks = LAKE | {"profiles": LAKE["profiles"] | {"tank": {"agent_size": 2}}}
    fences = {"fences": [{"cell": [1, 1], "sides": "R"}]}
    server.request("PUT", "/v1/live/lake", tanks | fences).problem(422, "unsupported_combination")
    server.request("PUT", "/v1/live/lake", tanks).ok(201)
    for method, path, fields in [
            ("PATCH", "/v1/live/lake", {"overlays": {"fence": fences}}),
            ("POST", "/v1/solve", {"map": "lake", "profile": "boat", "costs": {"~": 2}}),
            ("POST", "/v1/solve", {"map": "lake", "profiles": LAKE["profiles"]}),
            ("POST", "/v1/maps", {"map": "lake", "diagonal": "always"})]:
        server.request(method, path, fields).problem(422, "unsupported_combination")
    assert server.solve(map="lake", profile="cart", **fences)["reason"] == "no_path"
    problem = server.post("/v1/batch", {"map": "lake", "queries": [{"profile": "boat"}, {}]})
    assert problem.problem(422, "missing_field")["pointer"] == "/queries/1/profile"
    assert "boat, cart, tank" in problem.json["detail"]
