"""Stored maps with a few changed cells, against the release, in server time."""

import collections
import itertools
import statistics

from maps import WALL
from measure import Run, race
from report import mean, print_table
from service import (EIGHT_WAY, cost_of, costs_of, encode, ends_of, mazed_on_one_cpu,
                     release_on_one_cpu, running_on)

CORNERS = {"output": ["corners"]}
ROUTES = 16
LANDMARKS = "unchanged, where the release has only landmarks"


def asking(server, stored, target, requests, costs_in):
    """A contestant that sends each request once. Its time is the mean of their Server-Timing."""
    def run():
        times, costs = [], []
        with running_on(server.cpus):
            for fields in requests:
                costs += costs_in(server.post(target, encode(stored | fields))[1])
                times.append(sum(server.stages.values()) - server.stages["queue"])
        return Run(statistics.fmean(times), range(len(costs)), costs)
    return run


def table_costs(answer):
    return [-1 if cost is None else cost for cost in itertools.chain(*answer["costs"])]


def ring(map_, cell, radius):
    """The cells at that distance, as far as they lie on the map."""
    return [(row, col) for row in range(cell[0] - radius, cell[0] + radius + 1)
            for col in range(cell[1] - radius, cell[1] + radius + 1)
            if max(abs(row - cell[0]), abs(col - cell[1])) == radius
            and 0 <= row < len(map_.rows) and 0 <= col < len(map_.rows[0])]


class Works:
    """Each method gives a route, its requests, and what to compare of an answer."""

    def __init__(self, map_, path_of):
        self.map = map_
        self.path_of = path_of
        self.paths = [path for path in map(path_of, map(ends_of, map_.sample(ROUTES).queries))
                      if len(path) > 8]

    def places(self, count):
        """Some cells, and the middle of the route between the first and the last."""
        cells = [query.source for query in self.map.sample(count).queries]
        path = self.path_of({"source": cells[0], "destination": cells[-1]})
        return cells, {"blocked": [path[len(path) // 2]]}

    def unchanged(self):
        queries = list(map(ends_of, self.map.sample(100).queries))
        return "/v1/batch", [CORNERS | {"queries": queries}], costs_of

    def route(self):
        return "/v1/solve", [
            CORNERS | {"source": path[0], "destination": path[-1],
                       "blocked": [path[len(path) * (1 + number % 3) // 4]]}
            for number, path in enumerate(self.paths)], lambda answer: [cost_of(answer)]

    def stops(self, count=14):
        cells, blocked = self.places(count + 1)
        return "/v1/solve", [CORNERS | blocked | {
            "source": cells[0], "via": cells[1:], "optimize_order": True,
        }], lambda answer: [cost_of(answer)]

    def tour(self):
        """The order of so many stops need not be the best, so its cost is not compared."""
        return *self.stops(100)[:2], lambda answer: []

    def table(self):
        cells, blocked = self.places(20)
        return "/v1/table", [blocked | {"sources": cells, "destinations": cells}], table_costs

    def walled_in(self):
        target = self.paths[-1][-1]
        queries = [{"source": path[0], "destination": target} for path in self.paths]
        return "/v1/batch", [{"blocked": ring(self.map, target, 2), "queries": queries}], costs_of

    def near_field(self):
        return "/v1/field", [{"sources": [path[0]], "max_cost": 6, "output": ["cells"]}
                             for path in self.paths[:4]], lambda answer: [len(answer["cells"])]

    def closest(self):
        return "/v1/solve", [
            {"source": path[0], "destination": path[3], "blocked": [path[3]], "closest": True}
            for path in self.paths[:4]], lambda answer: []

    def far_door(self):
        """Not a work: the fields that open one wall and close one cell."""
        path = self.paths[len(self.paths) // 2]
        walls = (cell for radius in itertools.count(1) for cell in ring(self.map, path[0], radius)
                 if self.map.rows[cell[0]][cell[1]] == WALL)
        door = next(walls) if any(WALL in row for row in self.map.rows) else path[0]
        return {"edits": [{"cell": door, "cost": 1}, {"cell": path[1], "cost": 0}]}


TARGETS = {"route": 4, "stops": 10, "tour": 10, "table": 10, "walled_in": 20, "near_field": 10,
           "closest": 10, "unchanged": 1}


def door_slowdown(server, stored, works, rounds):
    """The time of the queries whose cost an edit leaves alone, with it over without."""
    target, (batch,), _ = works.unchanged()
    both = [batch, batch | works.far_door()]
    before, after = (costs_of(server.post(target, encode(stored | fields))[1]) for fields in both)
    kept = [query for query, old, new in zip(batch["queries"], before, after) if old == new]
    times = race({name: asking(server, stored, target, [fields | {"queries": kept}], costs_of)
                  for name, fields in zip(("without", "with"), both)}, rounds)
    return times["with"] / times["without"]


def measure_map(server, release, map_, rounds):
    """The seconds of each work, by side, and what else goes in the map's row."""
    sides = {name: (side, side.prepare(map_, EIGHT_WAY)[0])
             for name, side in (("now", server), ("release", release)) if side}
    stored = sides["now"][1]
    works = Works(map_, lambda ends: server.post(
        "/v1/solve", encode(stored | ends | {"output": ["path"]}))[1]["path"])
    times = {work: race({name: asking(*side, *getattr(works, work)())
                         for name, side in sides.items()}, 1 if work == "tour" else rounds)
             for work in TARGETS}
    cell = works.paths[0][0]
    pair = encode(stored | {"sources": [cell], "destinations": [cell]})
    if release and release.post("/v1/table", pair)[1]["algorithm"] != "index":
        times[LANDMARKS] = times["unchanged"]
    return times, door_slowdown(server, stored, works, 2 * rounds + 1)


def compare_changes(bench, title, maps):
    rows = collections.defaultdict(list)
    gains = collections.defaultdict(list)
    for map_ in maps:
        with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
            times, slowdown = measure_map(server, release, map_, bench.rounds)
        ratios = {work: "release" in pair and pair["release"] / pair["now"] or None
                  for work, pair in times.items()}
        rows["µs"].append([map_.name, *(1e6 * times[work]["now"] for work in TARGETS)])
        rows["release ÷ now"].append([map_.name, *map(ratios.get, TARGETS)])
        gains["door"].append(slowdown)
        for work in filter(ratios.get, ratios):
            gains[work].append(ratios[work])
    names = [work.replace("_", " ") for work in TARGETS]
    for unit, table in rows.items():
        print_table(f"{title}, {unit}", ["map", *names], table)
    for name, (work, target) in zip(names, TARGETS.items()):
        bench.targets.at_least(f"{title}: {name}, against the release", mean(gains[work]), target)
    if gains[LANDMARKS]:
        bench.targets.at_least(f"{title}: {LANDMARKS}", mean(gains[LANDMARKS]), 5)
    bench.targets.at_most(f"{title}: queries beside the way of a door", mean(gains["door"]), 1.5)


def changes(bench):
    """a few changed cells on stored maps, eight-way, against the release"""
    compare_changes(bench, "Changed maps", bench.maps)


def changes_weighted(bench):
    """the same with terrain costs"""
    compare_changes(bench, "Changed maps with terrain costs",
                    [map_.with_terrain() for map_ in bench.maps])
