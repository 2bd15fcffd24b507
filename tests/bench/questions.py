"""Tables, fields and ordered stops on a warehouse, four-way, beside queue BFS floods."""

import dataclasses
import itertools

import peers
from maps import Query
from measure import Run, race
from report import print_table
from service import FOUR_WAY, encode, inline, mazed_on_one_cpu


def table_of(server, map_, fields):
    body = encode(fields | {"sources": [query.source for query in map_.queries],
                            "destinations": [query.destination for query in map_.queries]})

    def run():
        seconds, answer = server.post_warm("/v1/table", body)
        return Run(seconds, peers.table_pairs(map_),
                   [-1 if cost is None else cost for cost in itertools.chain(*answer["costs"])])
    return run


def field_of(server, map_, fields):
    query, = map_.queries
    body = encode(fields | {"sources": [query.source]})

    def run():
        seconds, answer = server.post_warm("/v1/field", body)
        row, col = query.destination
        return Run(seconds, peers.table_pairs(map_), [answer["costs"][row][col]])
    return run


def tour_of(server, map_, fields):
    """Its cost must be that of the floods, summed in the order it chose."""
    stops = [query.source for query in map_.queries]
    body = encode(fields | {"source": stops[0], "destination": stops[0], "via": stops,
                            "optimize_order": True, "output": ["corners"]})
    floods = peers.floods(map_)()
    lengths = dict(zip(floods.questions, floods.costs))

    def run():
        seconds, answer = server.post_warm("/v1/solve", body)
        assert sorted(answer["order"]) == list(range(len(stops))), "a stop is missing"
        visits = [stops[i] for i in [0, *answer["order"], 0]]
        assert answer["cost"] == sum(map(lengths.get, itertools.pairwise(visits))), "a wrong cost"
        return Run(seconds)
    return run


def questions(bench):
    """a table, a field and 200 ordered stops on a warehouse, against queue BFS floods"""
    warehouse = bench.map_like(lambda map_: "warehouse" in map_.name, "warehouse", 340)
    stops = dataclasses.replace(warehouse, queries=[
        Query(query.source, query.source) for query in warehouse.sample(200).queries])
    works = [("100×100 table", table_of, warehouse.sample(100)),
             ("distance field", field_of, warehouse.sample(1)),
             ("200 ordered stops", tour_of, stops)]
    rows = []
    with mazed_on_one_cpu() as server:
        stored, _ = server.prepare(warehouse, FOUR_WAY)
        for work, ours, map_ in works:
            times = race({"floods": peers.floods(map_), "inline": ours(server, map_, inline(map_)),
                          "stored": ours(server, map_, stored)}, 2 * bench.rounds + 1)
            rows.append([work, *(1e3 * seconds for seconds in times.values()),
                         times["floods"] / times["inline"], times["floods"] / times["stored"]])
    print_table(f"Questions on {warehouse.name}, ms",
                ["work", "a flood per source", "inline", "stored", "floods ÷ inline",
                 "floods ÷ stored"], rows)
    table, _, tour = rows
    bench.targets.at_least("a stored 100×100 table, against 100 floods", table[5], 20)
    bench.targets.at_most("200 ordered stops, inline", tour[2], 1000, " ms")
