"""How time and memory change with the size of the map and with the number of workers."""

import maps
from measure import race
from questions import table_of
from report import print_table
from searches import CORNERS
from service import EIGHT_WAY, FOUR_WAY, inline, mazed, mazed_on_one_cpu

SIDES = 512, 1619  # the second has ten times the cells


def search_cost(bench, map_, rules):
    """Milliseconds a query and peak megabytes, on a new server."""
    with mazed(workers=1) as server:
        times = race({"auto": server.batch(map_, inline(map_) | rules | CORNERS)}, bench.rounds)
        return 1e3 * times["auto"], server.peak_megabytes()


def preparation_cost(_, map_, rules):
    with mazed(workers=1) as server:
        return 1e3 * server.prepare(map_, rules)[1], server.peak_megabytes()


def growth(bench):
    """time and memory at ten times the cells, on generated maps"""
    works = [("4-way query", search_cost, FOUR_WAY), ("8-way query", search_cost, EIGHT_WAY),
             ("8-way preparation", preparation_cost, EIGHT_WAY)]
    rows = []
    for kind in "maze", "rooms", "noise":
        sizes = [maps.generate(kind, side, query_count=40) for side in SIDES]
        for work, cost, rules in works:
            (ms, mb), (large_ms, large_mb) = (cost(bench, map_, rules) for map_ in sizes)
            rows.append([kind, work, ms, large_ms, large_ms / ms, mb, large_mb, large_mb / mb])
    print_table("From {0}×{0} to {1}×{1} cells".format(*SIDES),
                ["map", "work", "ms", "ms at 10×", "ratio", "peak MB", "MB at 10×", "ratio"], rows)


def query_growth(bench):
    """query time at ten times the cells, on the shapes where it grows fastest"""
    mazes = [maps.generate("maze", side, query_count=40) for side in SIDES]
    works = [(mazes, "4-way", FOUR_WAY), (mazes, "8-way", EIGHT_WAY),
             *(([maps.pillars(cols), maps.pillars(10 * cols)], "8-way", EIGHT_WAY)
               for cols in (2_000, 20_000)),
             *(([maps.pillars_with_door(size, height) for size in (cols, 10 * cols)], "8-way",
                EIGHT_WAY) for height in (8, 20) for cols in (2_000, 20_000)),
             *(([maps.generate(kind, side, query_count=40) for side in SIDES], "`fewest_turns`",
                {"fewest_turns": True}) for kind in ("maze", "rooms", "noise", "open"))]
    rows = []
    with mazed_on_one_cpu() as server:
        for sizes, name, rules in works:
            ms, large_ms = (1e3 * seconds for seconds in race(
                {map_.name: server.batch(map_, inline(map_) | rules | CORNERS) for map_ in sizes},
                2 * bench.rounds + 1).values())
            rows.append([f"{sizes[0].name}, {name}", ms, large_ms, large_ms / ms])
            bench.targets.at_most(f"{rows[-1][0]}, time at ten times the cells", large_ms / ms, 15)
    print_table("Queries at ten times the cells", ["map", "ms", "ms at 10×", "ratio"], rows)


def workers(bench):
    """one worker against two, on a single large request"""
    map_ = maps.generate("noise", 512)
    works = {
        "4-way batch": lambda server: server.batch(map_, inline(map_) | CORNERS),
        "8-way batch": lambda server: server.batch(map_, inline(map_) | EIGHT_WAY | CORNERS),
        "4-way 100×100 table": lambda server: table_of(server, map_.sample(100), inline(map_)),
    }
    rows = []
    with mazed(workers=1) as one, mazed(workers=2) as two:
        for work, contestant in works.items():
            times = race({"one": contestant(one), "two": contestant(two)}, bench.rounds)
            rows.append([work, times["one"] / times["two"]])
    print_table(f"Two workers against one, on {map_.name}", ["work", "speed-up"], rows)
