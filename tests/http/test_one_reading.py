"""Every kind of file but pictures is read in one way: neither its own ends, nor an option that
does not touch the route, changes the answer."""

import io
import json
import random

import numpy
import pytest

from levels import (as_tmx, chunked_layer, form, layer, level, objects, pgm, properties, ros_yaml,
                    tileset)
from saved_files import FORMS


def carved(rng, rows, cols):
    """A maze of 0 and 1 with a few loops, in an outer wall with a gap at the top and the bottom."""
    cells = [[0] * (2 * cols + 1) for _ in range(2 * rows + 1)]
    for row in range(1, 2 * rows, 2):
        for col in range(1, 2 * cols, 2):
            ways = [(row - 1, col)] * (row > 1) + [(row, col - 1)] * (col > 1)
            cells[row][col] = 1
            for way_row, way_col in ways if rng.random() < 0.1 else rng.sample(ways, len(ways))[:1]:
                cells[way_row][way_col] = 1
    cells[0][2 * rng.randrange(cols) + 1] = cells[-1][2 * rng.randrange(cols) + 1] = 1
    return cells


def joined(rows, between=""):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def drawn(cells, wall="#", floor=".", between=""):
    return joined([[floor if cell else wall for cell in row] for row in cells], between)


def dashes(cells):
    def glyph(row, col):
        if col % 2:
            return "  " if cells[row][col] else "--"
        return "+" if row % 2 == 0 else " " if cells[row][col] else "|"
    return joined([[glyph(row, col) for col in range(len(cells[0]))] for row in range(len(cells))])


def ways_out(cells):
    """By room: north, east, south and west."""
    return [[[cells[row - 1][col], cells[row][col + 1], cells[row + 1][col], cells[row][col - 1]]
             for col in range(1, len(cells[0]), 2)] for row in range(1, len(cells), 2)]


def pyamaze(cells):
    return "  cell  ,E,W,N,S\n" + "".join(
        f'"({row + 1}, {col + 1})",{east},{west},{north},{south}\n'
        for row, rooms in enumerate(ways_out(cells))
        for col, (north, east, south, west) in enumerate(rooms))


def tiled(cells, save, infinite=False):
    ids = [[2 - cell for cell in row] for row in cells]
    ground = chunked_layer("a", {(-5, -3): ids}) if infinite else layer("a", ids)
    return save(level((len(ids), len(ids[0])), ground, infinite=infinite,
                      tilesets=[tileset({1: {"collides": True}})]))


def tiled_objects(cells):
    walls = [{"x": 16 * col, "y": 16 * row, "width": 16, "height": 16}
             for row, line in enumerate(cells) for col, cell in enumerate(line) if not cell]
    return as_tmx(level((len(cells), len(cells[0])),
                        objects("a", *walls) | properties({"collides": True})))


def npy(cells):
    file = io.BytesIO()
    numpy.save(file, cells)
    return file.getvalue()


def marked(cells):
    head, _, tail = drawn(cells).replace(".", "S", 1).rpartition(".")
    return head + "E" + tail


# Each gives a body, or that with its headers and the options without which it cannot be read.
KINDS = {name: write for name, write in FORMS.items() if name not in ("png", "pgm")} | {
    "marked drawing": marked,
    "titled drawing": lambda cells: "0\n" + drawn(cells),
    "spaced drawing": lambda cells: drawn(cells, "#", " ", " "),
    "line drawing": dashes,
    "pyamaze": pyamaze,
    "npy": npy,
    "tmx": lambda cells: tiled(cells, as_tmx),
    "infinite tmj": lambda cells: tiled(cells, json.dumps, infinite=True),
    "objects": tiled_objects,
    "ros": lambda cells: (*form(map=ros_yaml(), **{"map.pgm": pgm(
        [[254 if cell else 205 for cell in row] for row in cells])}), {}),
    "cells as objects": lambda cells: (
        json.dumps([[{"ways": room} for room in row] for row in ways_out(cells)]), {},
        {"passage_keys": "ways"}),
}


def spelled(cell):
    return f"{cell[0]},{cell[1]}"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_the_answer_stays_the_same(server, kind, seed):
    rng = random.Random(seed)
    saved = KINDS[kind](carved(rng, rng.randint(3, 6), rng.randint(3, 6)))
    body, headers, needed = saved if isinstance(saved, tuple) else (saved, {}, {})

    def ask(route="/v1/solve", **query):
        return server.post(route, body, headers=headers, query=needed | query).json

    first = ask(output="path,maze")
    top, left = first.get("world", {}).get("offset", [0, 0])
    if not first["reachable"]:  # JSON takes no gaps for ends
        needed = needed | {"source": "1,1", "destination": "5,5"}
        first = ask(output="path,maze")
    source, destination = spelled(first["source"]), spelled(first["destination"])
    aside = rng.choice([[top + row, left + col] for row, line in enumerate(first["maze"])
                        for col in range(len(line))
                        if [top + row, left + col] not in first["path"]])

    def gist(answer):
        return [answer.get(name) for name in ("length", "cost", "source", "destination")]

    for options in [{"source": source}, {"destination": destination},
                    {"source": source, "destination": destination},
                    {"via": source, "destination": destination},
                    {"blocked": spelled(aside)}, {"occupied": spelled(aside)},
                    {"edits": json.dumps([{"cell": aside, "cost": 0}])},
                    {"links": json.dumps([{"from": aside, "to": first["source"], "cost": 999}])},
                    {"read": "maze"}, {"frame": "0.5,3,4"}, {"algorithm": "dijkstra"},
                    {"offset": f"{top},{left}"}, {"max_cost": 9999}, {"snap": 0}]:
        answer = ask(output="maze", **options)
        assert gist(answer) == gist(first), options
        assert "edits" in options or answer["maze"] == first["maze"], options

    ends = {name: first[name] for name in ("source", "destination") if name in needed}
    needed = {name: value for name, value in needed.items() if name not in ends}
    assert gist(server.solve(map=ask("/v1/maps")["id"], **ends)) == gist(first)
    assert ask("/v1/table", sources=source, destinations=destination)["costs"] == [[first["cost"]]]


def test_one_gap_as_the_given_end_leaves_the_other(server):
    text = "#.###\n#...#\n###.#\n#...#\n#.###\n"
    assert server.post("/v1/solve?source=4,1", text).ok()["destination"] == [0, 1]
    assert server.post("/v1/solve?destination=0,1", text).ok()["source"] == [4, 1]
