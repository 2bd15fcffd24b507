"""Whole Tiled maps, as JSON and as XML."""

import base64
import json

import pytest

from levels import (COMPRESSORS, FLIPPED, as_tmx, as_tsx, chunked_layer, form, group, layer, level,
                    properties, tileset)

# Tile 1 is grass, 2 a rock, 3 mud, 4 a road and 5 a flower.
TERRAIN = tileset({1: {"collides": True}, 2: {"cost": 4.5}, 3: {"ge_cost": 0.5},
                   4: {"collides": False, "smell": "sweet"}})
YARD_COSTS = [[1, 0, 1], [4.5, 0.5, 0]]


def yard(stored="csv", tilesets=(TERRAIN,), **more):
    things = group("things", layer("rocks", [[0, 2 | FLIPPED, 0], [0, 0, 0]], stored),
                   group("plants", layer("flowers", [[0, 0, 5], [5, 0, 0]], stored)))
    return level((2, 3), layer("ground", [[1, 1, 4], [3, 4, 0]], stored), things,
                 {"type": "imagelayer", "name": "sky"}, tilesets=tilesets, **more)


@pytest.fixture(params=[json.dumps, as_tmx], ids=["json", "xml"])
def save(request):
    return request.param


@pytest.fixture
def ask(server, save):
    def post(saved, *parts, **query):
        body, headers = form(("map", "level", save(saved)), *parts) if parts else (save(saved), {})
        return server.post("/v1/solve", body, headers=headers, query={"output": "maze"} | query)
    return post


@pytest.mark.parametrize("stored", ["csv", *COMPRESSORS])
def test_each_way_of_storing_a_layer_gives_the_same_cells(ask, stored):
    answer = ask(yard(stored), destination="1,1").ok()
    assert answer["maze"] == YARD_COSTS and answer["cost"] == 5 and "hint" not in answer


@pytest.mark.parametrize("query, costs", [
    ({"layers": "ground"}, [[1, 1, 0.5], [4.5, 0.5, 0]]),
    ({"layers": "things"}, [[0, 0, 1], [1, 0, 0]]),
    ({"wall_layers": "plants"}, [[1, 0, 0], [0, 0.5, 0]]),
    ({"layers": "ground", "wall_layers": "flowers"}, [[1, 1, 0], [0, 0.5, 0]]),
    ({"layers": "rocks", "wall_layers": "rocks"}, [[1, 0, 1], [1, 1, 1]]),
    ({"layers": "things", "open": "0"}, [[1, 0, 0], [0, 1, 1]]),
    ({"open": "1,2,4"}, [[1, 0, 0], [0, 0.5, 0]]),
    ({"walls": "5", "wall_property": ""}, [[1, 1, 0], [0, 0.5, 0]]),
    ({"costs": "3:2,1:7"}, [[7, 0, 1], [2, 0.5, 0]]),
    ({"cost_property": "cost"}, [[1, 0, 1], [4.5, 1, 0]]),
    ({"wall_property": "ge_cost"}, [[1, 1, 0], [4.5, 0, 0]]),
], ids=str)
def test_the_fields_say_what_the_tiles_mean(ask, query, costs):
    assert ask(yard(), **query).ok()["maze"] == costs


def test_an_end_may_be_named_by_its_tile(ask):
    answer = ask(yard(), destination="3").ok()
    assert answer["destination"] == [1, 0] and answer["cost"] == 4.5


def test_a_map_may_be_the_maze_of_a_request(server):
    answer = server.post("/v1/table", {"maze": yard(), "sources": [[0, 0], [1, 1]],
                                       "layers": ["ground"], "cost_property": "none",
                                       "wall_layers": []}).ok()
    assert answer["costs"] == [[0, 2], [2, 0]] and "`cost_property`" in answer["hint"]


def test_a_map_has_the_id_of_its_cells(server, save):
    ids = {server.post("/v1/maps", body).json["id"] for body in (save(yard()), json.dumps(
        {"maze": YARD_COSTS, "costs": "values"}))}
    assert len(ids) == 1


@pytest.mark.parametrize("save_tileset", [json.dumps, as_tsx])
def test_a_tileset_is_matched_by_its_file_name(ask, save_tileset):
    saved = yard(tilesets=[{"firstgid": 1, "source": "..\\sets/terrain.x"}])
    other = ("a", "other.x", as_tsx(tileset({0: {"collides": True}})))
    assert ask(saved, other, ("b", "terrain.x", save_tileset(TERRAIN))).ok()["maze"] == YARD_COSTS


def test_tilesets_of_one_name_need_their_paths(ask):
    saved = level((1, 2), layer("all", [[1, 21]]), tilesets=[
        {"firstgid": 1, "source": "a/set.tsx"}, {"firstgid": 21, "source": "b/set.tsx"}])
    mud, solid = as_tsx(tileset({0: {"cost": 2}})), as_tsx(tileset({0: {"collides": True}}))
    assert ask(saved, ("f", "b/set.tsx", solid), ("f", "a/set.tsx", mud)).ok()["maze"] == [[2, 0]]
    ask(saved, ("f", "set.tsx", solid), ("f", "set.tsx", mud)).problem(422, "invalid_field")
    ask(saved, ("f", "set.tsx", solid)).problem(400, "unreadable_file")


def test_the_server_opens_no_path_that_a_map_names(ask, tmp_path):
    (tmp_path / "terrain.tsx").write_text(as_tsx(TERRAIN))
    saved = yard(tilesets=[{"firstgid": 1, "source": str(tmp_path / "terrain.tsx")}])
    assert '"terrain.tsx"' in ask(saved).problem(422, "missing_field")["detail"]
    assert '"terrain.tsx" is missing' in ask(saved, wall_layers="rocks").ok()["hint"]


def test_without_a_word_on_walls_the_error_lists_what_could_be_one(ask):
    saved = yard(tilesets=[tileset({1: {"solid": True}})])
    detail = ask(saved, costs="1:2").problem(422, "missing_field")["detail"]
    assert all(f'"{name}"' in detail for name in ("ground", "things", "rocks", "solid"))
    assert "Commonest tiles: 1 (2 times), 4 (2 times), 5 (2 times), 2 (once, solid=1)" in detail
    assert ask(saved, wall_property="solid").ok()["maze"] == [[1, 0, 1], [1, 1, 0]]


def test_the_error_lists_all_layers_of_a_large_level(ask):
    saved = level((1, 1), *(layer(f"Tile Layer {i}", [[1]]) for i in range(25)))
    assert '"Tile Layer 24".' in ask(saved).problem(422, "missing_field")["detail"]


@pytest.mark.parametrize("other, costs", [({}, [1, 0, 1]), ({"blocked": "true"}, [1, 1, 0])])
def test_a_blank_property_marks_a_wall_if_no_tile_gives_it_a_value(ask, other, costs):
    saved = level((1, 3), layer("a", [[1, 2, 3]]),
                  tilesets=[tileset({1: {"blocked": ""}, 2: other})])
    assert ask(saved, wall_property="blocked").ok()["maze"] == [costs]


def test_a_class_is_neither_true_nor_false(server):
    saved = level((1, 1), layer("a", [[1]]), tilesets=[tileset({0: {"collides": {"on": True}}})])
    xml = as_tmx(saved).replace("""value='{"on": true}'""", 'type="class"')
    for body in (saved, xml):
        assert "{...}" in server.post("/v1/solve", body).problem(422, "bad_cell")["detail"]


def test_costs_by_direction_are_not_dropped_without_a_word(ask):
    saved = yard(tilesets=[tileset({1: {"ge_collide": True, "ge_cost_up": 3}})])
    assert "by direction" in ask(saved, destination="1,1").ok()["hint"]


def test_a_level_drawn_on_nothing_says_how_to_cross_it(ask):
    saved = level((2, 3), layer("rocks", [[0, 2, 0], [0, 0, 0]]), tilesets=[TERRAIN])
    assert ask(saved, **ask(saved).ok()["hint_options"]).ok()["maze"] == [[1, 0, 1], [1, 1, 1]]
    assert "`costs`" in ask(saved, walls="2").ok()["hint"]


def test_a_question_may_be_added_to_the_map_itself(server):
    answer = server.post("/v1/solve", yard() | {"source": [1, 1], "destination": [1, 0]}).ok()
    assert answer["cost"] == 4.5


def test_a_ledge_can_be_left_but_not_entered(ask):
    saved = level((3, 2), layer("all", [[1, 1], [2, 1], [1, 1]]),
                  tilesets=[tileset({1: {"ge_collide_down": True}})])
    assert ask(saved, source="0,0", destination="2,0").ok()["length"] == 2
    assert ask(saved, source="2,0", destination="0,0").ok()["length"] == 4


@pytest.mark.parametrize("stored", ["csv", "zlib"])
def test_an_infinite_map_is_cut_to_its_tiles(ask, stored):
    chunks = {(-2, -4): [[0, 0], [0, 1]], (0, -4): [[0, 0], [3, 0]]}
    ground = chunked_layer("ground", chunks, stored)
    rocks = chunked_layer("rocks", {(0, -2): [[1, 0], [0, 0]]}, stored)
    saved = level((9, 9), ground, rocks, tilesets=[TERRAIN], infinite=True)
    answer = ask(saved).ok()
    assert answer["maze"] == [[1, 4.5], [0, 1]] and answer["world"] == {"offset": [-3, -1]}
    assert ask(saved, coordinates="xy", destination="0,-3").ok()["source"] == [-1, -3]
    assert ask(saved, offset="0,0").ok()["source"] == [0, 0]
    assert ask(saved, layers="ground").ok()["maze"] == [[1, 4.5], [0, 0]]


@pytest.mark.parametrize("axis, index, x, y, hex_", [
    ("y", "odd", 0, 0, "odd_r"), ("y", "even", 1, 0, "even_r"), ("y", "odd", 0, -3, "even_r"),
    ("x", "odd", 0, 1, "odd_q"), ("x", "even", 0, 0, "even_q"), ("x", "even", -1, 0, "odd_q")])
def test_a_hexagonal_map_sets_hex(server, save, axis, index, x, y, hex_):
    saved = level((9, 9), chunked_layer("all", {(x, y): [[1] * 3] * 3}), tilesets=[TERRAIN],
                  infinite=True, orientation="hexagonal", staggeraxis=axis, staggerindex=index)
    costs = [server.post("/v1/field?sources=1,1&offset=0,0" + more, body).ok()["costs"]
             for body, more in ((save(saved), ""), ("111\n111\n111", "&hex=" + hex_))]
    assert costs[0] == costs[1]


@pytest.mark.parametrize("saved, query, status, words", [
    (yard(orientation="staggered"), {}, 400, "staggered"),
    (yard(), {"wall_layers": "Rocks"}, 422, '"rocks"'),
    (yard(), {"layers": "sky"}, 422, "image"),
    (yard(), {"threshold": "9"}, 422, "pictures"),
    (yard(tilesets=[tileset({0: {"collides": "maybe"}})]), {}, 422, "true or false"),
    (yard(tilesets=[tileset({0: {"collides": False, "cost": 0}})]), {}, 422, "positive"),
    (level((1, 2), layer("a", [[1, 1]]) | {"width": 3}), {"open": "1"}, 400, "has 2 tiles"),
    (level((1, 1), layer("a", [[1.5]])), {"open": "1"}, 400, "1.5"),
    (level((1, 1), layer("a", [[1]], "") | {"data": "AQ!A"}), {"open": "1"}, 400, "base64"),
    (level((1, 1), layer("a", [[1]], "") | {"compression": "zlib"}), {"open": "1"}, 400, "zlib"),
    (level((1, 1), layer("a", [[1]], "") | {"compression": "zstd"}), {"open": "1"}, 400, "zstd"),
    (level((1, 1), layer("a", [[1]], "") | {"compression": "lz4"}), {"open": "1"}, 400, "lz4"),
    (level((9000, 9000), layer("a", [[1]])), {"open": "1"}, 413, "--max-cells"),
    (level((1, 1), chunked_layer("a", {(-2**31, 0): [[1]], (2**31 - 1, 0): [[1]]}), infinite=True),
     {"open": "1"}, 413, "--max-cells"),
    (level((1, 1), *[layer("a", [[1]], "zlib") | {"width": 4096, "height": 4096}] * 2),
     {"open": "1"}, 413, "--max-body"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_fault_is_named(ask, saved, query, status, words):
    assert words in ask(saved, **query).ok(status)["detail"]


@pytest.mark.parametrize("stored", ["zlib", "gzip", "zstd"])
def test_a_layer_that_inflates_hugely_is_too_large(ask, stored):
    data = base64.b64encode(COMPRESSORS[stored](bytes(1 << 22))).decode()
    saved = level((1, 1), layer("a", [[1]], stored) | {"data": data})
    ask(saved, open="0").problem(413, "too_large")


@pytest.mark.parametrize("data", ["[1 1]", "[1,,1]", "[1,1,]", "[,1,1]", "[1,1"])
def test_the_tiles_of_a_json_map_must_be_json(server, data):
    text = json.dumps(level((1, 2), layer("a", [[1, 1]]))).replace("[1, 1]", data)
    server.post("/v1/solve?walls=9", text).problem(400, "invalid_json")


def test_a_missing_tileset_is_refused_unless_the_request_names_the_walls(ask):
    saved = level((1, 2), layer("a", [[1, 21]]),
                  tilesets=[TERRAIN, {"firstgid": 21, "source": "more.tsx"}])
    assert ask(saved).problem(422, "missing_field")["hint_values"]["file"] == ["more.tsx"]
    assert ask(saved, open="1,21").ok()["length"] == 1


def test_a_character_walks_on_the_lowest_character_layer(ask):
    saved = level((1, 3), layer("grass", [[1, 1, 1]]),
                  layer("ground", [[0, 3, 0]]) | properties({"ge_charLayer": "ground"}),
                  layer("railing", [[0, 2, 0]]),
                  layer("bridge", [[1, 1, 1]]) | properties({"ge_charLayer": "bridge"}),
                  tilesets=[TERRAIN])
    assert ask(saved).ok()["maze"] == [[1, 4.5, 1]]
    assert ask(saved, layers="railing,bridge").ok()["maze"] == [[1, 0, 1]]


def test_a_ge_cost_of_0_is_the_usual_cost(ask):
    saved = level((1, 2), layer("a", [[1, 1]]),
                  tilesets=[tileset({0: {"ge_cost": 0, "ge_collide": False}})])
    assert ask(saved).ok()["maze"] == [[1, 1]]


@pytest.mark.parametrize("fences, sound", [
    ([], {"never"}), (["up"], {"never", "no_corner_cutting"}),
    (["up", "left"], {"never", "no_corner_cutting", "corner_cutting", "always"})])
def test_a_diagonal_flag_is_kept_or_the_rule_refused(server, save, fences, sound):
    flags = {f"ge_collide_{side}": True for side in ["up-left", *fences]}
    body = save(level((3, 3), layer("a", [[1, 1, 1], [1, 2, 1], [1, 1, 1]]),
                      tilesets=[tileset({1: flags})]))
    stored = {"map": server.post("/v1/maps", body).json["id"]}
    for rule in ("never", "no_corner_cutting", "corner_cutting", "always"):
        for sent in (body, stored):
            answer = server.post(f"/v1/solve?destination=1,1&diagonal={rule}", sent)
            if rule in sound:
                assert answer.ok()["length"] > 1
            else:
                assert "up-left" in answer.problem(422, "unsupported_combination")["detail"]


def test_a_tileset_is_no_map(server):
    for body in (as_tsx(TERRAIN), TERRAIN):
        assert "tileset" in server.post("/v1/solve", body).problem(400, "unreadable_file")["detail"]


def test_the_fields_are_refused_for_other_mazes(server):
    server.post("/v1/solve?layers=a", "..\n..").problem(422, "unsupported_combination")


def test_old_files_are_read(server):
    xml = ('<?xml version="1.0"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n<map width="3" height="1">'
           '<layer name="a"><data><tile gid="1"/><tile/><tile gid="2"/></data></layer></map>')
    old = level((1, 3), layer("a", [[1, 0, 2]]),
                tilesets=[{"firstgid": 1, "tileproperties": {"1": {"collides": "true"}}}])
    assert server.post("/v1/solve?open=1&output=maze", xml).ok()["maze"] == [[1, 0, 0]]
    assert server.post("/v1/solve?output=maze", old).ok()["maze"] == [[1, 0, 0]]


def test_no_entity_is_expanded(server):
    xml = ('<?xml version="1.0"?><!DOCTYPE map [<!ENTITY one "1">]><map width="1">'
           '<layer><data encoding="csv">&one;</data></layer></map>')
    assert "entity" in server.post("/v1/solve", xml).problem(400, "unreadable_file")["detail"]


def test_a_json_map_may_have_more_tiles_than_a_request_has_values(start_server):
    server = start_server("--max-queries", "1", "--max-list", "1")
    saved = level((200, 200), layer("a", [[1] * 200] * 200), tilesets=[TERRAIN])
    for body in (json.dumps(saved, indent=1), {"maze": saved}):
        assert server.post("/v1/solve", body).ok()["length"] == 398


@pytest.mark.parametrize("csv, query", [
    ("9,-2147483639,9\n", "open=9"), ("9,1073741833,9\n", "open=9"), ("-1,4,-1\n", "open=0")])
def test_a_csv_export_gets_a_hint(server, csv, query):
    assert "Tiled" in server.post(f"/v1/solve?{query}", csv).ok()["hint"]


def test_a_single_layer_says_that_tile_1_became_a_floor(server):
    request = {"maze": {"type": "tilelayer", "width": 3, "data": [7, 1, 7]}, "costs": {"7": 3}}
    assert "`open`" in server.solve(**request)["hint"]
    assert "hint" not in server.solve(**request, open=[1])
