"""Each rule and question as one inline request, in server time, beside a heap Dijkstra."""

import dataclasses
import itertools
import math
import random
import re
import statistics
import subprocess

import numpy

from maps import WALL
from measure import Run, race
from report import Comparison, mean, print_table
from service import (BUILD, EIGHT_WAY, cost_of, encode, ends_of, inline, mazed_on_one_cpu,
                     release_on_one_cpu, running_on)

ROUTES = 12  # queries a map
CORNERS = {"output": ["corners"]}
CLEARANCE = {"clearance": {"distance": 4, "cost": 2}}
# Clockwise from the move up, as baseline_rules.c numbers them.
STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
SIDES = {"U": 0, "R": 2, "D": 4, "L": 6}
TINY_TURN_COST = 1e-8  # it only breaks ties


def shifted(cells, down, right, outside=False):
    """For each cell, the value of the one so far from it."""
    reach = max(abs(down), abs(right))
    padded = numpy.pad(cells, reach, constant_values=outside)
    return padded[reach + down:, reach + right:][:cells.shape[0], :cells.shape[1]]


def legal_moves(is_open, fields):
    """A plane of cells for each of STEPS."""
    ends = [is_open & shifted(is_open, *step) for step in STEPS]
    if "hex" in fields:
        odd = (numpy.arange(len(is_open)) % 2 == 1)[:, None]
        return [end & (odd == (right > 0)) if down and right else end
                for end, (down, right) in zip(ends, STEPS)]
    for fence in fields.get("fences", []):
        way, (row, col) = SIDES[fence["sides"]], fence["cell"]
        ends[way][row, col] = ends[way ^ 4][row + STEPS[way][0], col + STEPS[way][1]] = False
    for lane in fields.get("one_way", []):
        ends[SIDES[lane["direction"]] ^ 4][lane["rect"][0]] = False
    rule = fields.get("diagonal", "never")
    for way in 1, 3, 5, 7:
        one, other = (ends[first] & shifted(ends[second], *STEPS[first])
                      for first, second in itertools.permutations([way - 1, (way + 1) % 8]))
        ends[way] &= {"never": False, "no_corner_cutting": one & other,
                      "corner_cutting": one | other, "always": True}[rule]
    return ends


def cell_costs(is_open, fields):
    costs = numpy.ones(is_open.shape)
    if clearance := fields.get("clearance"):
        reach = clearance["distance"]
        for step in itertools.product(range(-reach, reach + 1), repeat=2):
            cost = 1 + clearance["cost"] * (1 - math.hypot(*step) / reach)
            costs = numpy.maximum(costs, cost * ~shifted(is_open, *step, outside=True))
    return costs


def dijkstra(map_, fields, searches):
    """Runs (source, how many goals end it, goals) triples. Returns the seconds of them all, and the
    costs of each one's goals."""
    is_open = numpy.array([list(row) for row in map_.rows]) != WALL
    moves = sum(plane.astype(int) << way for way, plane in enumerate(legal_moves(is_open, fields)))
    links = [(link[one], link[other], link["cost"]) for link in fields.get("links", [])
             for one, other in itertools.permutations(["from", "to"])]

    def number(cell):
        return cell[0] * is_open.shape[1] + cell[1]

    searches = searches[-1:] + searches  # the first touches the memory
    problem = numpy.concatenate([
        [*is_open.shape, 1 if "hex" in fields else math.sqrt(2),
         fields.get("turn_cost", TINY_TURN_COST * ("fewest_turns" in fields)),
         len(links), len(searches)],
        numpy.stack([cell_costs(is_open, fields), moves], axis=-1).ravel(),
        *([number(one), number(other), cost] for one, other, cost in links),
        *([number(source), enough, len(goals), *map(number, goals)]
          for source, enough, goals in searches)])
    output = subprocess.run([BUILD / "baseline_rules"], input=problem.tobytes(), check=True,
                            capture_output=True).stdout
    lines = [list(map(float, line.split())) for line in output.splitlines()[1:]]
    return sum(line[0] for line in lines) / 1e9, [line[1:] for line in lines]


@dataclasses.dataclass
class Work:
    """Requests, the baseline's searches for the same, and the costs to compare of each side."""

    target: str
    fields: dict
    requests: list
    searches: list
    costs_in_answer: callable
    costs_in_searches: callable = lambda found: list(itertools.chain(*found))


def some_cells(map_, count):
    cells = sorted({cell for query in map_.queries for cell in (query.source, query.destination)})
    return random.Random(count).sample(cells, count)


def routes(map_, fields):
    queries = map_.sample(ROUTES).queries
    return Work("/v1/solve", fields | CORNERS, list(map(ends_of, queries)),
                [(query.source, 1, [query.destination]) for query in queries],
                lambda answer: [cost_of(answer)])


def links(map_, count=3):
    cells = some_cells(map_, 2 * count)
    return {"links": [{"from": one, "to": other, "cost": 20}
                      for one, other in zip(cells[::2], cells[1::2])]}


def lanes(map_):
    return {"one_way": [{"rect": [row, 0, row, len(map_.rows[0]) - 1],
                         "direction": "RL"[row // 8 % 2]} for row in range(4, len(map_.rows), 8)]}


def fences(map_, count=24):
    return {"fences": [{"cell": cell, "sides": "UL"[number % 2]}
                       for number, cell in enumerate(some_cells(map_, count)) if all(cell)]}


def two_destinations(map_):
    queries = map_.sample(ROUTES).queries
    pairs = [(query.source, [query.destination, other.destination])
             for query, other in zip(queries, queries[1:] + queries)]
    return Work("/v1/solve", EIGHT_WAY | CORNERS,
                [{"source": source, "destinations": ends} for source, ends in pairs],
                [(source, 1, ends) for source, ends in pairs], lambda answer: [cost_of(answer)],
                lambda found: [min([cost for cost in costs if cost >= 0], default=-1)
                               for costs in found])


def cheapest_order(costs):
    """The cost from the first place through all the others, by Held and Karp's method."""
    legs = numpy.where(numpy.array(costs) < 0, math.inf, costs)
    stops = numpy.arange(len(legs) - 1)
    best = numpy.full((1 << len(stops), len(stops)), math.inf)
    best[1 << stops, stops] = legs[0, 1:]
    for passed in range(1, len(best)):
        left = stops[passed >> stops & 1 == 0]
        best[passed | 1 << left, left] = (best[passed, :, None] + legs[1:, 1 + left]).min(axis=0)
    return [best[-1].min() if best[-1].min() < math.inf else -1]


def ordered_stops(map_):
    cells = some_cells(map_, 15)
    return Work("/v1/solve", EIGHT_WAY | CORNERS,
                [{"source": cells[0], "via": cells[1:], "optimize_order": True}],
                [(cell, len(cells), cells) for cell in cells], lambda answer: [cost_of(answer)],
                cheapest_order)


def table(map_):
    cells = some_cells(map_, 40)
    return Work("/v1/table", EIGHT_WAY, [{"sources": cells[:20], "destinations": cells[20:]}],
                [(cell, 20, cells[20:]) for cell in cells[:20]],
                lambda answer: [-1 if cost is None else cost
                                for cost in itertools.chain(*answer["costs"])])


def field(map_, output):
    """A flow's cost is that of following it."""
    origin, *cells = some_cells(map_, 9)

    def cost_at(answer, row, col):
        if output == "costs":
            return answer["costs"][row][col] or -1
        cost = 0
        while (way := "UERCDZLQ".find(answer["flow"][row][col])) >= 0:
            row, col = row + STEPS[way][0], col + STEPS[way][1]
            cost += math.hypot(*STEPS[way])
        return cost or -1

    return Work("/v1/field", EIGHT_WAY, [{"destinations": [origin], "output": [output]}],
                [(origin, len(cells) + 1, cells)],
                lambda answer: [cost_at(answer, *cell) for cell in cells])


WORKS = {
    "corner_cutting": lambda map_: routes(map_, {"diagonal": "corner_cutting"}),
    "always": lambda map_: routes(map_, {"diagonal": "always"}),
    "hex": lambda map_: routes(map_, {"hex": "odd_r"}),
    "three links": lambda map_: routes(map_, links(map_)),
    "three links, 8": lambda map_: routes(map_, links(map_) | EIGHT_WAY),
    "one-way lanes": lambda map_: routes(map_, lanes(map_)),
    "24 fences, 8": lambda map_: routes(map_, fences(map_) | EIGHT_WAY),
    "two destinations, 8": two_destinations,
    "fewest_turns": lambda map_: routes(map_, {"fewest_turns": True}),
    "turn_cost": lambda map_: routes(map_, {"turn_cost": 2}),
    "turn_cost, 8": lambda map_: routes(map_, {"turn_cost": 2} | EIGHT_WAY),
    "clearance, 8": lambda map_: routes(map_, CLEARANCE | EIGHT_WAY),
    "14 ordered stops, 8": ordered_stops,
    "20×20 table, 8": table,
    "field, 8": lambda map_: field(map_, "costs"),
    "flow, 8": lambda map_: field(map_, "flow"),
}


def asking(server, map_, work):
    common = encode(inline(map_) | work.fields)[:-1] + b","

    def run():
        times, costs = [], []
        with running_on(server.cpus):
            server.exchange("POST", work.target, common + encode(work.requests[-1])[1:])
            for request in work.requests:
                costs += work.costs_in_answer(server.post(work.target,
                                                          common + encode(request)[1:])[1])
                times.append(server.seconds())
        return Run(statistics.fmean(times), range(len(costs)), costs)
    return run if server else None


def baseline(map_, work):
    """It runs once, since it is slow."""
    seconds, found = dijkstra(map_, work.fields, work.searches)
    costs = work.costs_in_searches(found)
    return lambda: Run(seconds / len(work.requests), range(len(costs)), costs)


def rules(bench):
    """each rule and question as one request, against a heap Dijkstra; --rules picks some"""
    summary = []
    with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
        for name in filter(re.compile(bench.options.rules).search, WORKS):
            times = Comparison()
            for map_ in bench.maps:
                work = WORKS[name](map_)
                times.add(map_, race({"Dijkstra": baseline(map_, work),
                                      "mazed": asking(server, map_, work),
                                      "release": asking(release, map_, work)}, bench.rounds))
            summary.append([name, mean([row["mazed"] for row in times.rows.values()]),
                            *(mean(times.ratios(f"{peer} ÷ mazed", "mazed", peer))
                              for peer in ("Dijkstra", "release"))])
            times.print(f"{name}, server time")
    print_table("Rules and questions, geometric means",
                ["work", "µs", "Dijkstra ÷ mazed", "release ÷ mazed"], summary)
