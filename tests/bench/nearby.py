"""Questions whose answers lie nearby, on stored maps with diagonals, beside the release. The time
is the server's: its decode, solve and encode stages."""

import dataclasses
import itertools

from measure import Run, race
from report import Comparison, mean
from searches import CORNERS
from service import EIGHT_WAY, batch_body, costs_of, encode, mazed_on_one_cpu, release_on_one_cpu

BATCH = 200
SLOW_BATCH = 50  # with terrain costs, where the release takes a tenth of a second for each


def ring(map_, centre, radius):
    """The cells of the map at this many moves from `centre`."""
    rows, cols = (range(max(0, at - radius), min(size, at + radius + 1))
                  for at, size in zip(centre, (len(map_.rows), len(map_.rows[0]))))
    return [[row, col] for row, col in itertools.product(rows, cols)
            if radius in (abs(row - centre[0]), abs(col - centre[1]))]


def timed(server, route, body, figure):
    """A contestant. `figure` takes from the answer a number on which all must agree."""
    def run():
        answer = server.post_warm(route, body)[1]
        seconds = sum(server.stages[stage] for stage in ("decode", "solve", "encode"))
        return Run(seconds, [route], [figure(answer)])
    return run


def walled_in(radius, count):
    def work(server, map_, stored):
        target = map_.queries[-1].destination
        queries = [dataclasses.replace(query, destination=target) for query in map_.queries]
        fields = stored | CORNERS | {"blocked": ring(map_, target, radius)}
        return timed(server, "/v1/batch",
                     batch_body(dataclasses.replace(map_, queries=queries).sample(count), fields),
                     lambda answer: sum(costs_of(answer)))
    return work


def small_field(server, map_, stored):
    fields = {"sources": [map_.queries[-1].source], "max_cost": 6, "output": ["cells"]}
    return timed(server, "/v1/field", encode(stored | fields), lambda answer: len(answer["cells"]))


def closest(server, map_, stored):
    query = map_.queries[-1]
    route = {"source": query.source, "destination": query.destination, "algorithm": "dijkstra"}
    path = server.post("/v1/solve", encode(stored | route))[1]["path"]
    fields = {"source": path[-4], "destination": path[-1], "closest": True,
              "blocked": ring(map_, path[-1], 1)}
    return timed(server, "/v1/solve", encode(stored | fields),
                 lambda answer: answer["closest"]["cost"])


def race_works(bench, maps, title, count):
    works = [(f"{count} routes to a walled-in cell", walled_in(1, count), 20),
             (f"{count} routes to a walled-in hall", walled_in(20, count), 20),
             ("a field with `max_cost: 6`", small_field, 10),
             ("`closest` from three cells away", closest, 10)]
    tables = [Comparison() for _ in works]
    for map_ in maps:
        with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
            servers = {name: (one, one.prepare(map_, EIGHT_WAY)[0])
                       for name, one in [("auto", server), ("release", release)] if one}
            for table, (_, work, _) in zip(tables, works):
                table.add(map_, race({name: work(one, map_, stored)
                                      for name, (one, stored) in servers.items()}, bench.rounds))
    for table, (name, _, target) in zip(tables, works):
        ratios = table.ratios("release ÷ auto", "auto", "release")
        table.print(f"{title}, {name}, as one query")
        bench.targets.at_least(f"{title}, {name}, against the release", mean(ratios), target)


def nearby(bench):
    """a walled-in target, a small field and a close `closest`, against the release"""
    race_works(bench, bench.maps, "Stored", BATCH)


def nearby_weighted(bench):
    """the same with terrain costs"""
    race_works(bench, [map_.with_terrain() for map_ in bench.maps], "With terrain", SLOW_BATCH)
