"""Stored maps with a few changed cells, against a search of the changed map, in server time."""

import itertools
import statistics

from maps import WALL
from measure import Run, race
from report import mean, print_table
from service import (EIGHT_WAY, cost_of, costs_of, encode, ends_of, inline, mazed_on_one_cpu,
                     running_on)

CORNERS = {"output": ["corners"]}
ROUTES = 16


def asking(server, stored, target, requests, costs_in):
    """A contestant that sends each request once. Its time is the mean of their `solve` stages."""
    def run():
        times, costs = [], []
        with running_on(server.cpus):
            for fields in requests:
                costs += costs_in(server.post(target, encode(stored | fields))[1])
                times.append(server.stages["solve"])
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

    def barrier(self):
        """Not a work: routes past a square that is closed, which is more often left to a search."""
        return "/v1/solve", [
            CORNERS | {"source": path[0], "destination": path[-1],
                       "blocked": ring(self.map, path[len(path) // 2], radius)}
            for path in self.paths for radius in (1, 4, 12)], lambda answer: [cost_of(answer)]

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


WORKS = "route", "stops", "tour", "table", "walled_in", "near_field", "closest", "unchanged"


def door_slowdown(server, stored, works, rounds):
    """The time of the queries whose cost an edit leaves alone, with it over without."""
    target, (batch,), _ = works.unchanged()
    both = [batch, batch | works.far_door()]
    before, after = (costs_of(server.post(target, encode(stored | fields))[1]) for fields in both)
    kept = [query for query, old, new in zip(batch["queries"], before, after) if old == new]
    times = race({name: asking(server, stored, target, [fields | {"queries": kept}], costs_of)
                  for name, fields in zip(("without", "with"), both)}, rounds)
    return times["with"] / times["without"]


def giving_up_slowdown(server, sides, works, rounds):
    """The time of the routes whose repair gave way to a search, over that of the search alone."""
    target, requests, costs_in = works.barrier()
    searched = [fields for fields in requests if server.post(
        target, encode(sides["stored"] | fields))[1].get("algorithm", "index") != "index"]
    if not searched:
        return None
    times = race({name: asking(server, side, target, searched, costs_in)
                  for name, side in sides.items()}, rounds)
    return times["stored"] / times["unprepared"]


def measure_map(server, map_, rounds):
    """The seconds of each work, by side, and the two slowdowns."""
    stored = server.prepare(map_, EIGHT_WAY)[0]
    sides = {"stored": stored, "unprepared": inline(map_) | EIGHT_WAY}
    works = Works(map_, lambda ends: server.post(
        "/v1/solve", encode(stored | ends | {"output": ["path"]}))[1]["path"])
    times = [race({name: asking(server, side, *getattr(works, work)())
                   for name, side in sides.items()}, 1 if work == "tour" else rounds)
             for work in WORKS]
    return (times, door_slowdown(server, stored, works, 2 * rounds + 1),
            giving_up_slowdown(server, sides, works, 2 * rounds + 1))


def compare_changes(bench, title, maps):
    micros, gains, doors, given_up = [], [], [], []
    for map_ in maps:
        with mazed_on_one_cpu() as server:
            times, door, slowdown = measure_map(server, map_, bench.rounds)
        micros.append([map_.name, *(1e6 * pair["stored"] for pair in times)])
        gains.append([map_.name, *(pair["unprepared"] / pair["stored"] for pair in times),
                      slowdown])
        doors.append(door)
        given_up += [slowdown] if slowdown else []
    names = [work.replace("_", " ") for work in WORKS]
    means = [mean(list(filter(None, column))) for column in list(zip(*gains))[1:]]
    print_table(f"{title}, µs", ["map", *names], micros)
    print_table(f"{title}, unprepared ÷ stored", ["map", *names, "given up ÷ searched"],
                [*gains, ["geometric mean", *means]])
    bench.targets.at_most(f"{title}: queries beside the way of a door", mean(doors), 1.5)
    bench.targets.at_most(f"{title}: repairs that give up, on the worst map",
                          max(given_up, default=None), 1.25)


def changes(bench):
    """a few changed cells on stored maps, eight-way, against searching them"""
    compare_changes(bench, "Changed maps", bench.maps)


def changes_weighted(bench):
    """the same with terrain costs"""
    compare_changes(bench, "Changed maps with terrain costs",
                    [map_.with_terrain() for map_ in bench.maps])
