"""The questions about a maze beside the searches that they build on, and the generators."""

import statistics

from measure import Run, race
from report import mean, print_table
from service import EIGHT_WAY, FOUR_WAY, encode, ends_of, inline, mazed_on_one_cpu

QUERIES = 10
ROOMS = 1000
MAP_KINDS = ("braided", "thin_walls", "two_floors", "rooms", "caves", "landscape", "scatter",
             "warehouse")


def solve_stage(server, target, bodies):
    """A contestant that times the `solve` stage alone, so that no JSON blurs the ratios."""
    bodies = list(map(encode, bodies))

    def seconds(body):
        server.exchange("POST", target, body, times=2)
        return server.stages["solve"]
    return lambda: Run(statistics.fmean(map(seconds, bodies)))


def question_times(server, map_, rules, rounds):
    def asking(**fields):
        return solve_stage(server, "/v1/solve",
                           [rules | ends_of(query) | fields for query in map_.queries])

    return race({
        "field": solve_stage(server, "/v1/field", [rules | {"sources": [query.source]}
                                                   for query in map_.queries]),
        "count": asking(output=["count"]),
        "chokepoints": asking(output=["chokepoints"]),
        "astar": asking(algorithm="astar", output=["moves"]),
        "routes": asking(routes=10, output=["moves"])}, rounds)


def maze_questions(bench):
    """count, chokepoints and ten routes, against a field's search and one astar route"""
    maps = [map_.sample(QUERIES) for map_ in bench.maps if len(map_.rows) == 512]
    targets = [("count", "field", 3), ("chokepoints", "field", 3), ("routes", "astar", 20)]
    with mazed_on_one_cpu() as server:
        for name, rules, has_terrain in [("4-way", FOUR_WAY, False), ("8-way", EIGHT_WAY, False),
                                         ("8-way, terrain", EIGHT_WAY, True)]:
            rows = []
            for map_ in maps:
                cells = inline(map_.with_terrain() if has_terrain else map_)
                times = question_times(server, map_, cells | rules, bench.rounds)
                rows.append([map_.name, *(1e3 * seconds for seconds in times.values()),
                             *(times[ours] / times[base] for ours, base, _ in targets)])
            means = [mean(column) for column in list(zip(*rows))[1:]]
            print_table(f"Questions about a maze, {name}, ms in the `solve` stage",
                        ["map", "field", "count", "chokepoints", "astar", "10 routes",
                         *(f"{ours} ÷ {base}" for ours, base, _ in targets)],
                        [*rows, ["geometric mean", *means]])
            for (ours, base, most), ratio in zip(targets, means[-len(targets):]):
                bench.targets.at_most(f"`{ours}`, {name}, against {base}", ratio, most)


def generators(bench):
    """making a maze of each kind, against a field's search over the result"""
    rows = []
    with mazed_on_one_cpu() as server:
        for kind in "backtracker", "prim", "wilson", *MAP_KINDS:
            fields = {"kind": kind, "rows": ROOMS, "cols": ROOMS, "seed": 1}
            request = server.post("/v1/generate", encode(fields))[1]["request"]
            del request["destination"]
            request["sources"] = [request.pop("source")]
            times = race({"generate": solve_stage(server, "/v1/generate", [fields]),
                          "field": solve_stage(server, "/v1/field", [request])}, bench.rounds)
            rows.append([kind, 1e3 * times["generate"], 1e3 * times["field"],
                         times["generate"] / times["field"]])
    print_table(f"Generating and solving {ROOMS}×{ROOMS}, ms in the `solve` stage",
                ["kind", "generate", "field", "generate ÷ field"], rows)
    bench.targets.at_most("`backtracker`, against a field over the result", rows[0][3], 3)
