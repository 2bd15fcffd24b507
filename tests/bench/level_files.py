"""How long arrays and levels take to decode, and what a robot's rules add to a question."""

import io
import json

import numpy

from levels import as_tmx, layer, level
from measure import Run, race
from report import print_table
from service import encode, mazed

SIDE = 2000
NEXT_DOOR = "source=0,0&destination=0,1&output="


def npy(array):
    file = io.BytesIO()
    numpy.save(file, array)
    return file.getvalue()


def timed(server, target, body):
    def run():
        seconds, _ = server.post_warm(target, body)
        return Run(seconds, parts={"decode": server.stages["decode"]})
    return run


def levels(bench):
    """decoding 2000×2000 cells from .npy and from Tiled's formats, beside JSON"""
    rng = numpy.random.default_rng(1)
    raster = rng.uniform(1, 9, (SIDE, SIDE)).astype("f4")
    tiles = rng.integers(1, 10, (SIDE, SIDE))
    files = {
        "float32 .npy": npy(raster),
        "the same, by columns and big-endian": npy(raster.astype(">f4", order="F")),
        "costs 1 to 9, uint8 .npy": npy(tiles.astype("u1")),
        "the same, a JSON matrix": encode(tiles.tolist()),
        "the same, Tiled JSON": json.dumps(level(tiles.shape, layer("a", tiles.tolist()))).encode(),
        "the same, TMX with zlib": as_tmx(
            level(tiles.shape, layer("a", tiles.tolist(), "zlib"))).encode()}
    with mazed(workers=1) as server:
        times = race({name: timed(server, f"/v1/solve?costs=values&{NEXT_DOOR}", body)
                      for name, body in files.items()}, bench.rounds)
    bench.targets.at_most("a 2000×2000 float32 .npy, decoded", 1e3 * times["float32 .npy decode"],
                          50, " ms")
    print_table("One request with 2000×2000 costs", ["file", "MB", "decode, ms", "whole, ms"],
                [[name, len(body) / 1e6, 1e3 * times[f"{name} decode"], 1e3 * times[name]]
                 for name, body in files.items()])


def robots(bench):
    """a short route on a 2000×2000 map under `radius` and `clearance`, inline and stored"""
    floor = numpy.ones((SIDE, SIDE), "u1")
    for row, col in numpy.random.default_rng(1).integers(50, SIDE, (600, 2)):
        floor[row:row + 10, col:col + 40] = 0
    body, rows = npy(floor), []
    for rules in "", "radius=6", "radius=6&clearance=20,4":
        with mazed(workers=1) as server:
            server.exchange("PUT", f"/v1/live/floor?{rules}", body)
            stored = f"/v1/solve?map=floor&{NEXT_DOOR}"
            times = race({"inline": timed(server, f"/v1/solve?{rules}&{NEXT_DOOR}", body),
                          "stored": timed(server, stored, b""),
                          "blocked": timed(server, stored + "&blocked=1000,1000", b"")},
                         bench.rounds)
        rows.append([f"`{rules}`" if rules else "none",
                     *(1e3 * times[name] for name in ("inline", "stored", "blocked"))])
    print_table("One step on a robot's map of 2000×2000 cells, ms",
                ["rules", "sent as .npy", "stored", "stored, one cell `blocked`"], rows)
