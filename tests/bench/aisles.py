"""A warehouse with one-way aisles and links: routes, the order of picks, and areas."""

import itertools
import random
import statistics

from maps import WALL
from measure import Run, race
from questions import table_of
from report import print_table
from service import EIGHT_WAY, FOUR_WAY, encode, inline, mazed_on_one_cpu, release_on_one_cpu

CORNERS = {"output": ["corners"]}


def one_way_world(map_):
    """The aisles between the rows of shelves go left and right in turn."""
    width = len(map_.rows[0])
    inside = [row[1:-1] for row in map_.rows]
    shelves = [row for row in inside if WALL in row and set(row) != {WALL}]
    first, last = shelves[0].index(WALL) + 1, shelves[0].rindex(WALL) + 1
    groups = itertools.groupby(range(len(inside)), lambda number: WALL in inside[number])
    aisles = [list(numbers) for has_walls, numbers in groups if not has_walls]
    top, bottom = aisles[0][0], aisles[-1][-1]
    return {
        "one_way": [{"rect": [rows[0], first, rows[-1], last], "direction": "RL"[number % 2]}
                    for number, rows in enumerate(aisles)],
        "links": [{"from": [top, 1], "to": [bottom, width - 2], "cost": 20},
                  {"from": [bottom, 1], "to": [top, width // 2], "cost": 20, "one_way": True}],
    }


def one_way_aisles(bench):
    """a stored warehouse with one-way aisles and two links, against unprepared"""
    map_ = bench.map_like(lambda map_: "warehouse" in map_.name, "warehouse", 340)
    rows = []
    with mazed_on_one_cpu() as server:
        for ways, rules in [(4, FOUR_WAY), (8, EIGHT_WAY)]:
            fields = rules | one_way_world(map_)
            stored, seconds = server.prepare(map_, fields)
            sides = {"stored": stored, "unprepared": inline(map_) | fields}
            for work, ask in [
                    ("a route of a batch", lambda side: server.batch(map_, side | CORNERS)),
                    ("a 100×100 table", lambda side: table_of(server, map_.sample(100), side))]:
                times = race({name: ask(side) for name, side in sides.items()}, bench.rounds)
                gain = times["unprepared"] / times["stored"]
                rows.append([f"{ways}-way, {work}", seconds,
                             *(1e6 * time for time in times.values()), gain])
                bench.targets.at_least(f"one-way aisles, {rows[-1][0]}, stored", gain, 10)
    print_table(f"One-way aisles on {map_.name}, µs",
                ["work", "seconds to prepare", "stored", "unprepared", "unprepared ÷ stored"], rows)


def open_cells(map_, top, left, bottom, right):
    return [[row, col] for row in range(top, bottom + 1) for col in range(left, right + 1)
            if map_.rows[row][col] != WALL]


def timed(server, target, fields):
    """A contestant that sends one request."""
    body = encode(fields)
    return server and (lambda: Run(server.post_warm(target, body)[0]))


def picks(bench):
    """the order of 60 picks in one-way aisles, against the best of many runs and the release"""
    map_ = bench.map_like(lambda map_: "warehouse" in map_.name, "warehouse", 170)
    world = inline(map_) | {"one_way": one_way_world(map_)["one_way"]}
    cells = [cell for aisle in world["one_way"] for cell in open_cells(map_, *aisle["rect"])]
    rows = []
    with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
        for seed in range(5):
            rng = random.Random(seed)
            stops = rng.sample(cells, 60)
            trip = world | {"source": [1, 1], "destination": [1, 1], "via": stops,
                            "optimize_order": True, "output": []}

            def cost(side, via):
                return side.post("/v1/solve", encode(trip | {"via": via}))[1]["cost"]
            # Each listing of the stops sends the local search another way.
            ours, *others = [cost(server, stops),
                             *(cost(server, rng.sample(stops, 60)) for _ in range(15))]
            old = release and cost(release, stops)
            best = min(ours, *others, old or ours)
            times = race({"mazed": timed(server, "/v1/solve", trip),
                          "release": timed(release, "/v1/solve", trip)}, bench.rounds)
            rows.append([str(seed), best, 100 * (ours / best - 1), 1e3 * times["mazed"],
                         old and 100 * (old / best - 1), old and 1e3 * times["release"]])
    print_table(f"60 picks in one-way aisles on {map_.name}",
                ["seed", "best of 16 runs", "% above", "ms", "release, % above", "release, ms"],
                rows)
    bench.targets.at_most("60 picks in one-way aisles, the worst order above the best",
                          100 + max(row[2] for row in rows), 100.5, "%")
    bench.targets.at_most("60 picks in one-way aisles, the whole request",
                          statistics.median(row[3] for row in rows), 50, " ms")


def areas(bench):
    """routes through large areas, against one search of the whole map for each leg"""
    map_ = bench.map_like(lambda map_: "warehouse" in map_.name, "warehouse", 340)
    height, width = len(map_.rows), len(map_.rows[0])
    right = {"rect": [0, width // 2, height - 1, width - 1]}
    disc = {"cell": [height // 2, width // 4], "within": height // 4}
    common = inline(map_) | EIGHT_WAY | {"output": []}
    flood = {"sources": [[1, 1]], "algorithm": "dijkstra"}
    rows = []
    with mazed_on_one_cpu() as server:
        for work, legs, ends in [
                ("to half of the map", 1, {"destination": right}),
                ("through three areas", 4, {"via": [right, disc, right], "destination": [1, 1]})]:
            times = race({"route": timed(server, "/v1/solve", common | ends | {"source": [1, 1]}),
                          "flood": timed(server, "/v1/field", common | flood)}, bench.rounds)
            rows.append([work, 1e3 * times["route"], 1e3 * times["flood"],
                         times["route"] / legs / times["flood"]])
    print_table(f"Areas on {map_.name}, ms", ["work", "route", "one search", "searches a leg"],
                rows)
