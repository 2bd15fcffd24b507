"""A map that changes between queries, as in the dynamic track of the Grid-based Path Planning
Competition: played on a live map, and by sending the whole maze each time."""

import dataclasses
import itertools
import pathlib
import random
import re

import maps
from maps import OPEN, WALL, Map, Query
from measure import Run, race
from report import print_table
from service import (EIGHT_WAY, batch_body, cost_of, costs_of, encode, ends_of, inline,
                     mazed_on_one_cpu, release_on_one_cpu, running_on)


@dataclasses.dataclass
class Round:
    """Patches, each a list of edits, and then the map as it is, with the queries about it."""

    patches: list
    map: Map


def lay(rows, patch, top, left):
    """Changes `rows`, and returns an edit for each run of cells that has changed."""
    edits = []
    for row, cells in enumerate(patch, top):
        changed = "".join(" " if new == old else new for new, old in zip(cells, rows[row][left:]))
        edits += [{"rect": [row, left + run.start(), row, left + run.end() - 1],
                   "cost": int(run[1] == OPEN)} for run in re.finditer(r"(\S)\1*", changed)]
        rows[row] = rows[row][:left] + cells + rows[row][left + len(cells):]
    return edits


def read_scenario(path):
    """The map starts all open. `P _ N x y` lays patch N, and `Q _ x y x y cost` is a query."""
    head, commands = path.read_text().split("commands\n")
    settings = dict(line.split(maxsplit=1) for line in head.splitlines())
    patches = [re.sub(r"[^.\s]", WALL, text.split("map\n")[1]).split() for text in
               re.split(r"(?m)^patch \d+$", path.with_name(settings["patch"]).read_text())[1:]]
    rows = [OPEN * int(settings["width"])] * int(settings["height"])
    rounds, laid = [], []
    lines = map(str.split, filter(str.strip, commands.splitlines()))
    for kind, group in itertools.groupby(lines, key=lambda words: words[0]):
        if kind == "P":
            laid = [lay(rows, patches[int(number)], int(y), int(x)) for *_, number, x, y in group]
        else:
            rounds.append(Round(laid, Map(path.stem, list(rows), [
                Query((int(y), int(x)), (int(to_y), int(to_x)), float(cost))
                for _, _, x, y, to_x, to_y, cost in group])))
    return rounds


def read_folder(folder):
    """Each scenario's rounds."""
    return [read_scenario(path) for path in sorted(pathlib.Path(folder).glob("*.scen"))]


def generate():
    """Rooms that come into view a square at a time."""
    rng, whole, side = random.Random(1), maps.generate("rooms", 256), 32
    corners = list(itertools.product(range(0, 256, side), repeat=2))
    rows, rounds = [OPEN * 256] * 256, []
    for top, left in rng.sample(corners, len(corners)):
        edits = lay(rows, [row[left:left + side] for row in whole.rows[top:top + side]], top, left)
        rounds.append(Round([edits], Map(whole.name, list(rows), rng.sample(whole.queries, 20))))
    return rounds


def play_live(server, rounds):
    """Yields each round's map, the fields that ask about it, and the time of its patches."""
    first = rounds[0].map.rows
    server.exchange("PUT", "/v1/live/dynamic",
                    encode({"maze": [OPEN * len(first[0])] * len(first)} | EIGHT_WAY))
    for each in rounds:
        seconds = 0
        for edits in each.patches:
            server.exchange("PATCH", "/v1/live/dynamic", encode({"edits": edits}))
            seconds += server.seconds()
        yield each.map, {"map": "dynamic"}, seconds
    server.exchange("DELETE", "/v1/live/dynamic")


def play_inline(_, rounds):
    return ((each.map, inline(each.map) | EIGHT_WAY, 0) for each in rounds)


def ask_singly(server, map_, fields):
    for query in map_.queries:
        _, answer = server.post("/v1/solve", encode(fields | ends_of(query)))
        yield server.seconds(), [cost_of(answer)]


def ask_in_a_batch(server, map_, fields):
    _, answer = server.post("/v1/batch", batch_body(map_, fields))
    yield server.seconds(), costs_of(answer)


def contestant(server, rounds, play, ask):
    def run():
        asking, patching, costs = 0, 0, []
        with running_on(server.cpus):
            for map_, fields, patch_seconds in play(server, rounds):
                patching += patch_seconds
                for seconds, some_costs in ask(server, map_, fields | {"output": ["corners"]}):
                    asking += seconds
                    costs += some_costs
        return Run(asking / len(costs), range(len(costs)), costs,
                   {"with patches": (asking + patching) / len(costs)})
    return run if server else None


def live(bench):
    """queries between patches on a live map, against sending the whole maze each time"""
    folder = bench.options.dynamic
    rows = []
    with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
        for rounds in read_folder(folder) if folder else [generate()]:
            for way, ask in [("one request each", ask_singly), ("a batch a round", ask_in_a_batch)]:
                times = race({"release": contestant(release, rounds, play_live, ask),
                              "inline": contestant(server, rounds, play_inline, ask),
                              "live": contestant(server, rounds, play_live, ask)}, bench.rounds)
                gain = release and times["release"] / times["live"]
                rows.append([rounds[0].map.name, way, *(
                    times.get(name) and times[name] * 1e6
                    for name in ("release", "inline", "live", "live with patches")), gain])
    print_table("A changing map, server µs per query",
                ["map", "asked as", "live, release", "whole maze", "live",
                 "live, with its patches", "release ÷ live"], rows)
