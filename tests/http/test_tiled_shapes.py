"""The walls of a Tiled map that are not whole tiles: shapes, objects, templates and classes."""

import json
import math
import random
import subprocess

import pytest

from launcher import mazed_binary
from levels import (as_tmx, as_tsx, as_tx, chunked_layer, form, group, layer, level, objects,
                    properties, tileset)

SOLID = properties({"collides": True})
FLIP_X, FLIP_Y, SWAP = 0x80000000, 0x40000000, 0x20000000


def box(x, y, width, height, **more):
    return {"x": x, "y": y, "width": width, "height": height} | more


def outline(kind, x, y, *points, **more):
    return {"x": x, "y": y, kind: [{"x": px, "y": py} for px, py in points]} | more


def shaped(*shapes, **more):
    """A tileset whose tile 2 has these collision shapes."""
    return tileset({}, more={1: {"objectgroup": objects("", *shapes)}}) | more


def field(*layers, size=(3, 4), **more):
    return level(size, layer("ground", [[1] * size[1]] * size[0]), *layers, **more)


def drawing(answer):
    return "/".join("".join(".#"[not cost] for cost in row) for row in answer.ok()["maze"])


@pytest.fixture(params=[json.dumps, as_tmx], ids=["json", "xml"])
def ask(server, request):
    def post(saved, files=None, **query):
        body, headers = form(("map", "level", request.param(saved)), **(files or {}))
        return server.post("/v1/solve", body, headers=headers, query={"output": "maze"} | query)
    return post


@pytest.mark.parametrize("item, cells", [
    (box(16, 0, 32, 16), ".##./..../...."),
    (box(16, 0, 8, 8), ".#../..../...."),
    (box(24, 8, 8, 8), ".#../..../...."),
    (box(-100, 30, 1000, 1000), "..../..../####"),
    (box(32, 0, 48, 16, rotation=90), ".#../.#../.#.."),
    (box(0, 0, 64, 48, ellipse=True), ".##./####/.##."),
    (box(4, 4, 56, 40, capsule=True), ".##./####/.##."),
    (box(35, 20, 0, 0, point=True), "..../..#./...."),
    (outline("polygon", 0, 0, (0, 0), (48, 48), (0, 48)), "#.../##../###."),
    (outline("polygon", 0, 0, (0, 0), (64, 0), (64, 48), (48, 48), (48, 16), (16, 16), (16, 48),
             (0, 48)), "####/#..#/#..#"),
    (outline("polyline", 16, 16, (0, 0), (16, 0), (16, 16), (0, 16), (0, 0)), "..../.#../...."),
    (box(16, 32, 32, 32, gid=1), ".##./.##./...."),
    ({"x": 16, "y": 32, "gid": 1 | FLIP_X}, "..../.#../...."),
], ids=str)
def test_an_object_closes_the_cells_whose_centres_it_covers(ask, item, cells):
    sets = {"tilesets": [tileset({})]}
    assert drawing(ask(field(objects("a", item | SOLID, box(0, 0, 64, 48)), **sets))) == cells
    assert drawing(ask(field(objects("a", item) | SOLID, **sets))) == cells
    assert drawing(ask(field(group("g", objects("a", item)) | SOLID, **sets))) == cells
    assert drawing(ask(field(objects("a", item), **sets), wall_layers="a")) == cells


def test_random_turned_shapes_agree_with_a_test_of_each_centre(ask):
    rng = random.Random(1)
    for _ in range(60):
        item = box(*(rng.uniform(0, 190) for _ in range(4)), rotation=rng.uniform(-360, 360),
                   ellipse=rng.random() < 0.5)
        turn = math.radians(item["rotation"])

        def covers(row, col):
            x, y = 16 * col + 8 - item["x"], 16 * row + 8 - item["y"]
            u = 2 * (x * math.cos(turn) + y * math.sin(turn)) / item["width"] - 1
            v = 2 * (y * math.cos(turn) - x * math.sin(turn)) / item["height"] - 1
            return (math.hypot(u, v) if item["ellipse"] else max(abs(u), abs(v))) <= 1
        maze = ask(field(objects("a", item | SOLID), size=(12, 12))).ok()["maze"]
        assert maze == [[int(not covers(row, col)) for col in range(12)] for row in range(12)], item


def test_the_offsets_of_layers_and_groups_move_their_objects(ask):
    inner = objects("a", box(0, 0, 16, 16) | SOLID, offsetx=16)
    saved = field(group("g", inner) | {"offsetx": 16, "offsety": 32})
    assert drawing(ask(saved)) == "..../..../..#."
    assert "Nothing says" in ask(saved, layers="ground").problem(422, "missing_field")["detail"]


@pytest.mark.parametrize("flips, cells", [
    (0, "..../.#../.#.."), (FLIP_X, "..../..#./..#."), (FLIP_Y, ".#../.#../...."),
    (SWAP, "..../..##/...."), (SWAP | FLIP_X, "..../.##./...."), (SWAP | FLIP_Y, "..../..../..##")])
def test_the_shapes_of_a_large_tile_turn_with_it(ask, flips, cells):
    trees = layer("trees", [[0] * 4, [0] * 4, [0, 2 | flips, 0, 0]])
    tiles = shaped(box(0, 16, 16, 32), tilewidth=32, tileheight=48)
    assert drawing(ask(field(trees, tilesets=[tiles]))) == cells


def test_a_tile_object_brings_its_shapes_scaled_and_aligned(ask):
    tiles = shaped(box(0, 8, 8, 8), box(12, 2, 0, 0, point=True))
    tree = objects("a", box(16, 32, 32, 32, gid=2))
    assert drawing(ask(field(tree, tilesets=[tiles]))) == "..../.#../...."
    moved = tiles | {"objectalignment": "center", "tileoffset": {"x": 0, "y": -8}}
    assert drawing(ask(field(tree, tilesets=[moved]))) == "..../#.../...."


def test_a_shape_that_covers_no_centre_says_so(ask):
    answer = ask(field(layer("a", [[2, 0, 0, 0]] * 3), tilesets=[shaped(box(0, 0, 16, 3))]))
    assert drawing(answer) == "..../..../...." and "tile 2 covers" in answer.json["hint"]


def test_an_open_polyline_is_refused_by_name(ask):
    saved = field(objects("a", outline("polyline", 0, 0, (0, 0), (40, 9), name="fence") | SOLID))
    assert '"fence"' in ask(saved).problem(422, "unsupported_combination")["detail"]


def test_a_tile_with_an_open_polyline_is_read_once_the_request_says_what_it_is(ask):
    saved = field(layer("a", [[0, 2, 0, 0]] * 3),
                  tilesets=[shaped(outline("polyline", 0, 0, (0, 0), (16, 16)))])
    assert "tile 2" in ask(saved).problem(422, "unsupported_combination")["detail"]
    assert drawing(ask(saved, walls="2")) == ".#../.#../.#.."


def test_shapes_keep_their_places_on_an_infinite_map(ask):
    saved = level((9, 9), chunked_layer("a", {(-3, -2): [[1, 1, 1], [1, 1, 2]]}),
                  objects("b", box(-48, -32, 16, 16) | SOLID), infinite=True,
                  tilesets=[shaped(box(2, 2, 12, 12))])
    assert drawing(ask(saved)) == "#../..#"


def test_isometric_objects_count_tile_heights_and_shapes_count_pixels(ask):
    tiles = shaped(box(14, 22, 4, 4), tilewidth=32, tileheight=32)
    saved = field(layer("a", [[0] * 4, [0] * 4, [2, 0, 0, 0]]),
                  objects("b", box(32, 0, 16, 32) | SOLID), tilesets=[tiles],
                  orientation="isometric", tilewidth=32)
    assert drawing(ask(saved)) == "..#./..#./#..."
    saved["tilesets"] = [shaped(box(6, 6, 4, 4), tilewidth=32, tileheight=32,
                                grid={"orientation": "isometric", "width": 32, "height": 16})]
    assert drawing(ask(saved)) == "..#./..#./#..."


@pytest.mark.parametrize("axis, item", [("y", box(30, 18, 4, 4)), ("x", box(18, 30, 4, 4))])
def test_hexagons_have_their_own_centres(ask, axis, item):
    saved = field(layer("a", [[0, 0, 0, 2], [2, 0, 0, 0], [0, 0, 2, 0]]),
                  objects("b", item | SOLID), tilesets=[shaped(box(7, 7, 2, 2))],
                  orientation="hexagonal", staggeraxis=axis, staggerindex="odd", hexsidelength=8)
    assert drawing(ask(saved)) == "...#/##../..#."


def test_a_layer_of_tiles_may_have_the_wall_property(ask):
    assert drawing(ask(field(layer("a", [[0, 7, 0, 0]] * 3) | SOLID))) == ".#../.#../.#.."


def test_a_map_may_have_only_objects(ask):
    assert drawing(ask(level((1, 3), objects("a", box(16, 0, 16, 16) | SOLID)))) == ".#."


@pytest.mark.parametrize("save", [json.dumps, as_tx])
def test_a_template_gives_what_its_object_leaves_out(ask, save):
    files = {"wall.tx": save({"type": "template", "object": box(0, 0, 32, 16) | SOLID}),
             "tree.tx": save({"tileset": {"firstgid": 1, "source": "../set.tsx"},
                              "object": {"gid": 2}}),
             "set.tsx": as_tsx(shaped(box(4, 4, 8, 8)))}
    wall = {"template": "parts/wall.tx"}
    saved = field(objects("a", wall | {"x": 16, "y": 0}, wall | {"x": 0, "y": 16, "width": 16},
                          wall | {"x": 0, "y": 32} | properties({"collides": False}),
                          {"template": "parts/tree.tx", "x": 48, "y": 48}),
                  tilesets=[tileset({5: {"collides": True}})])
    assert drawing(ask(saved, files)) == ".##./#.../...#"
    for query in ({}, {"wall_layers": "a"}):
        assert ".tx" in ask(saved, **query).problem(422, "missing_field")["detail"]


PROJECT = json.dumps({"propertyTypes": [{"name": "Crate", "type": "class", "members": [
    {"name": "collides", "type": "bool", "value": True}]}]})
CRATES = level((1, 4), layer("a", [[1, 2, 3, 1]]), objects("b", box(48, 0, 16, 16, type="Crate")),
               tilesets=[tileset({2: {"collides": False}},
                                 more={1: {"type": "Crate"}, 2: {"class": "Crate"}})])


def test_a_class_gives_its_defaults_or_is_refused_by_name(ask):
    assert drawing(ask(CRATES, {"game.tiled-project": PROJECT})) == ".#.#"
    assert drawing(ask(CRATES, {"project": PROJECT})) == ".#.#"
    assert '"Crate"' in ask(CRATES).problem(422, "missing_field")["detail"]
    assert drawing(ask(CRATES, layers="a", walls="2")) == ".#.."


def test_the_command_finds_the_project_above_the_level(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/crates.tmx").write_text(as_tmx(CRATES))
    (tmp_path / "game.tiled-project").write_text(PROJECT)
    run = subprocess.run([mazed_binary(), "solve", "crates.tmx", "--output", "maze"],
                         cwd=tmp_path / "maps", capture_output=True)
    assert json.loads(run.stdout)["maze"] == [[1, 0, 1, 0]]
