"""One map for several kinds of unit, beside a map for each, in server time."""

import dataclasses
import json
import random

from launcher import wait_until
from measure import Run, race
from report import mean, print_table
from service import (EIGHT_WAY, FOUR_WAY, TIMEOUT, costs_of, encode, mazed_on_one_cpu,
                     release_on_one_cpu, running_on)

Cell = tuple[int, int]

PROFILES = {"infantry": {"open": [".", "="], "costs": {"f": 2, "m": 4}},
            "boat": {"open": ["~", "="]},
            "tank": {"open": [".", "=", "m"], "agent_size": 2}}
MOVES = {"output": ["moves"]}
WAYS = {"four-way": FOUR_WAY, "eight-way": EIGHT_WAY}


@dataclasses.dataclass
class Level:
    """Fields, forests, marshes and buildings, crossed by rivers with bridges."""

    rows: list[str]
    chance: random.Random

    @classmethod
    def generate(cls, side: int) -> "Level":
        chance = random.Random(side)
        cells = [["."] * side for _ in range(side)]

        def paint(value: str, top: int, left: int, height: int, width: int) -> None:
            for row in cells[top:top + height]:
                row[left:left + width] = value * len(row[left:left + width])

        for value, size in ("f", 14), ("m", 9), ("#", 6):
            for _ in range(side * side // 700):
                paint(value, chance.randrange(side), chance.randrange(side),
                      chance.randint(2, size), chance.randint(2, size))
        for start in range(40, side, 85):
            row = col = start
            for along in range(side):
                row = min(max(row + chance.randint(-1, 1), 0), side - 6)
                col = min(max(col + chance.randint(-1, 1), 0), side - 6)
                value = "=" if along % 85 in range(78, 84) else "~"
                paint(value, row, along, 6, 1)
                paint(value, along, col, 1, 6)
        return cls(["".join(row) for row in cells], chance)

    def place(self, profile: str, taken: set[Cell]) -> Cell:
        """A place for a unit, with a cell to spare all round it."""
        values = {*PROFILES[profile]["open"], *PROFILES[profile].get("costs", ())}
        while True:
            top, left = (self.chance.randrange(len(self.rows) - 3) for _ in range(2))
            cells = {(top + row, left + col) for row in range(4) for col in range(4)}
            if taken.isdisjoint(cells) and all(self.rows[row][col] in values for row, col in cells):
                taken |= cells
                return top + 1, left + 1

    def orders(self, count: int) -> list[dict]:
        taken: set[Cell] = set()
        names = [list(PROFILES)[unit * len(PROFILES) // count] for unit in range(count)]
        return [{"profile": name, "source": self.place(name, taken),
                 "destination": self.place(name, taken)} for name in names]


def keep(server, fields: dict) -> dict:
    """Stores a map, and returns the fields that name it."""
    map_id = server.post("/v1/maps", encode(fields))[1]["id"]
    wait_until(lambda: json.loads(server.exchange("GET", f"/v1/maps/{map_id}")[1])["prepared"],
               TIMEOUT, "the level to be prepared")
    return {"map": map_id}


def asking(server, target: str, requests: list[dict]):
    """A contestant that sends the requests twice, and takes the server's time of the second."""
    bodies = list(map(encode, requests))

    def run() -> Run:
        with running_on(server.cpus):
            for _ in range(2):
                seconds, costs = 0, []
                for body in bodies:
                    answer = server.post(target, body)[1]
                    seconds += server.seconds()
                    costs += costs_of(answer if "results" in answer else {"results": [answer]})
        return Run(seconds, range(len(costs)), costs)
    return run


def of_kind(orders: list[dict], profile: str) -> list[dict]:
    return [{"source": order["source"], "destination": order["destination"]}
            for order in orders if order["profile"] == profile]


def prepared_rows(server, level: Level, shared: dict, rounds: int) -> list[list]:
    orders = level.orders(300)
    rows = []
    for name, profile in PROFILES.items():
        batch = MOVES | {"queries": of_kind(orders, name)}
        alone = keep(server, {"maze": level.rows} | profile)
        times = race({"profile": asking(server, "/v1/batch", [shared | batch | {"profile": name}]),
                      "alone": asking(server, "/v1/batch", [alone | batch])}, rounds)
        rows.append([f"100 routes as {name}, beside its own map", times["profile"], times["alone"]])
    return rows


def own_costs_row(server, level: Level, shared: dict, rounds: int) -> list:
    own = MOVES | {"open": [".", "="], "costs": {"f": 3, "m": 1.5}}
    ends = of_kind(level.orders(30), "infantry")
    sides = {"stored": shared, "sent": {"maze": level.rows}}
    times = race({name: asking(server, "/v1/solve", [side | own | each for each in ends])
                  for name, side in sides.items()}, rounds)
    return [f"10 questions with own costs at {len(level.rows)}², beside sending the maze",
            times["stored"], times["sent"]]


def tick_row(server, release, level: Level, way: str, rounds: int) -> list:
    orders = level.orders(200)
    maze = {"maze": level.rows} | WAYS[way]
    tick = MOVES | {"occupied": [order["source"] for order in orders]}
    three = release and asking(release, "/v1/batch", [
        keep(release, maze | profile) | tick | {"queries": of_kind(orders, name)}
        for name, profile in PROFILES.items()])
    shared = keep(server, maze | {"profiles": PROFILES})
    times = race({"one": asking(server, "/v1/batch", [shared | tick | {"queries": orders}]),
                  "three": three}, rounds)
    return [f"a tick of 200 occupied units, {way}", times["one"], times.get("three")]


def print_rows(title: str, other: str, rows: list[list]) -> None:
    print_table(f"{title}, ms", ["work", "with profiles", other],
                [[work, 1e3 * ours, theirs and 1e3 * theirs] for work, ours, theirs in rows])


def profiles(bench) -> None:
    """three kinds of unit on one stored level, against a map for each"""
    level, large = Level.generate(256), Level.generate(1024)
    rounds = 2 * bench.rounds + 1
    with mazed_on_one_cpu() as server:
        shared = keep(server, {"maze": level.rows, "profiles": PROFILES})
        prepared = prepared_rows(server, level, shared, rounds)
        own = [own_costs_row(server, level, shared, rounds),
               own_costs_row(server, large, keep(server, {
                   "maze": large.rows, "profiles": {"boat": PROFILES["boat"]}}), rounds)]
    print_rows("Profiles", "without", prepared + own)
    bench.targets.at_most("a prepared profile ÷ a map of its own",
                          mean([ours / other for _, ours, other in prepared]), 1.2)
    bench.targets.at_most("a question's own costs ÷ sending the maze",
                          max(ours / other for _, ours, other in own), 1)


def ticks(bench) -> None:
    """200 units of three kinds on a 256×256 level, against the release's three batches"""
    with mazed_on_one_cpu() as server, release_on_one_cpu() as release:
        rows = [tick_row(server, release, Level.generate(256), way, 2 * bench.rounds + 1)
                for way in WAYS]
    print_rows("Ticks", "the release", rows)
    for work, ours, theirs in rows:
        bench.targets.at_least(f"{work}: the release ÷ now", theirs and theirs / ours, 5)
