"""A warehouse with one-way aisles and links: stored, against the same map unprepared."""

import itertools

from maps import WALL
from measure import race
from questions import table_of
from report import print_table
from service import EIGHT_WAY, FOUR_WAY, inline, mazed_on_one_cpu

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
