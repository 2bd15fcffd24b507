"""Fleets that keep running, beside plain PIBT and stronger planners."""

import collections
import dataclasses
import functools
import pathlib
import random
import re
import statistics

import fleets
import maps
import shift_peers
from plans import STEPS, next_cells
from report import mean, print_table
from service import encode, mazed

SHIFT_STEPS, IMPROVE_MS, GOALS_PER_AGENT = 500, 20, 60

# Agents, and the most goals a step that WPPL, EPIBT or Guided-PIBT reached on one core with these
# same goals: within 3.5 ms a step, and within about 20 ms. Most had lanes made for the map.
PEER_FIGURES = {"sortation_small": (600, 12.72, 14.35), "random-32-32-20": (400, 6.05, 10.52),
                "room-64-64-8": (1000, 3.24, 4.06)}

# The best entry of the League of Robot Runners 2023, with turns, at a second a step.
RECORD_MAP, RECORD_AGENTS, RECORD = "random-32-32-20", 400, 7.43

Cell = tuple[int, int]


@dataclasses.dataclass
class Shift:
    """An agent sees one goal, and gets the next on arrival. On a map with E and S cells, half of
    the goals are of each kind."""
    name: str
    marked_rows: list[str]
    count: int

    def __post_init__(self):
        self.rows = [re.sub("[^.ES]", maps.WALL, row).translate(str.maketrans("ES", ".."))
                     for row in self.marked_rows]
        rng = random.Random(0)
        pools = [pool for pool in (self.cells("E"), self.cells("S")) if pool] or [self.cells(".")]
        drawn = rng.sample(self.cells(".ES"), self.count)
        while len(drawn) < (GOALS_PER_AGENT + 1) * self.count:
            goal = rng.choice(rng.choice(pools))
            if goal != drawn[-self.count]:
                drawn.append(goal)
        self.sources, self.goals = drawn[:self.count], drawn[self.count:]

    def cells(self, kinds: str) -> list[Cell]:
        return [(row, col) for row, text in enumerate(self.marked_rows)
                for col, kind in enumerate(text) if kind in kinds]

    def run(self, plan_step, steps: int = SHIFT_STEPS) -> float:
        """The goals a step, where plan_step(cells, goals) gives a letter for each agent."""
        at, finished = self.sources, [0] * self.count
        for _ in range(steps):
            aims = [self.goals[(done * self.count + agent) % len(self.goals)]
                    for agent, done in enumerate(finished)]
            at = next_cells(self.rows, at, plan_step(at, aims))
            finished = [done + (cell == aim) for done, cell, aim in zip(finished, at, aims)]
        return sum(finished) / steps


class PlainPibt:
    """PIBT on shortest distances. The longer an agent has had its goal, the sooner it chooses."""

    def __init__(self, shift: Shift):
        cells = set(shift.cells(".ES"))
        self.options = {(row, col): {(row + down, col + right): letter
                                     for letter, (down, right) in STEPS.items()
                                     if (row + down, col + right) in cells} for row, col in cells}
        self.rng = random.Random(0)
        self.ages = [self.rng.random() for _ in range(shift.count)]
        self.distances = functools.cache(self.search_from)

    def search_from(self, goal: Cell) -> dict[Cell, int]:
        distances, queue = {goal: 0}, collections.deque([goal])
        while queue:
            cell = queue.popleft()
            for other in self.options[cell]:
                if other not in distances:
                    distances[other] = distances[cell] + 1
                    queue.append(other)
        return distances

    def __call__(self, at: list[Cell], aims: list[Cell]) -> list[str]:
        occupants, targets, taken = {cell: agent for agent, cell in enumerate(at)}, {}, set()

        def move(agent: int) -> bool:
            distances = self.distances(aims[agent])
            for cell in sorted(self.options[at[agent]],
                               key=lambda cell: distances[cell] + self.rng.random()):
                other = occupants.get(cell, agent)
                if cell not in taken and (other == agent or targets.get(other) != at[agent]):
                    targets[agent] = cell
                    taken.add(cell)
                    if other in targets or move(other):
                        return True
            targets[agent] = at[agent]
            return False

        for agent in sorted(range(len(at)), key=lambda agent: -self.ages[agent]):
            if agent not in targets:
                move(agent)
        self.ages = [age % 1 if targets[agent] == aims[agent] else age + 1
                     for agent, age in enumerate(self.ages)]
        return [self.options[cell][targets[agent]] for agent, cell in enumerate(at)]


class Client:
    """Asks mazed for each step, and keeps the server's time for each."""

    def __init__(self, server, shift: Shift, **fields):
        self.server, self.seconds = server, []
        map_id = server.post("/v1/maps", encode({"maze": shift.rows}))[1]["id"]
        self.fields = {"map": map_id} | fields
        self.headings = ["R"] * shift.count if fields.get("rotate") else []

    def __call__(self, at: list[Cell], aims: list[Cell]) -> list[str]:
        agents = [{"source": cell, "goals": [aim]} for cell, aim in zip(at, aims)]
        for agent, heading in zip(agents, self.headings):
            agent["heading"] = heading
        answer = self.server.post("/v1/fleet/next", encode(self.fields | {"agents": agents}))[1]
        self.fields["state"] = answer["state"]
        self.seconds.append(self.server.seconds())
        letters = [plan["moves"] for plan in answer["plans"]]
        assert all(letter in "W<>" + heading for letter, heading in zip(letters, self.headings))
        self.headings = ["URDL"[("URDL".index(heading) + {">": 1, "<": 3}.get(letter, 0)) % 4]
                         for heading, letter in zip(self.headings, letters)]
        return [letter if letter in STEPS else "W" for letter in letters]


def shelves(rows: int, cols: int) -> list[str]:
    """Shelves of 2 by 3 cells between aisles of 1, inside a margin of 4."""
    def is_shelf(row: int, col: int) -> bool:
        return 4 <= row < rows - 4 and 4 <= col < cols - 4 and row % 3 != 0 and col % 4 != 3
    return ["".join(maps.WALL if is_shelf(row, col) else maps.OPEN for col in range(cols))
            for row in range(rows)]


def given(folder: str | None, name: str, count: int) -> list[Shift]:
    path = pathlib.Path(folder or "", f"{name}.map")
    return [Shift(name, path.read_text().split()[7:], count)] if folder and path.exists() else []


def instances(options) -> list[Shift]:
    found = [shift for name, (count, *_) in PEER_FIGURES.items()
             for shift in given(options.fleet, name, count)]
    found += [Shift(f"{kind}-{side}", fleets.generated(kind, maps.KINDS[kind], side, 0).rows, count)
              for kind, side, count in (("noise", 40, 400), ("small-rooms", 48, 500))]
    found.append(Shift("shelves-60", shelves(34, 60), 500))
    return [shift for shift in found if re.search(options.only, shift.name)]


def compare_with_peers(bench, ours: list[tuple[Shift, float, float]]):
    """Runs the peers that are present. Ours are the goals a step without and with improvement."""
    rows, quick_ratios, improved_ratios = [], [], []
    for shift, quick, improved in ours:
        plain = [shift_peers.epibt(shift, SHIFT_STEPS), shift_peers.guided_pibt(shift, SHIFT_STEPS)]
        searching = shift_peers.epibt(shift, SHIFT_STEPS, IMPROVE_MS)
        if not (goals := [peer.goals_per_step for peer in plain if peer.goals_per_step]):
            return
        quick_ratios.append(quick / max(goals))
        improved_ratios.append(improved / max(*goals, searching.goals_per_step or 0))
        rows.append([shift.name, *plain[0], *plain[1], quick_ratios[-1],
                     *searching, improved_ratios[-1]])
    print_table("The peers in this run, in goals a step on one core", [
        "map", "EPIBT", "ms a step", "Guided-PIBT", "ms a step", "mazed ÷ the better",
        "EPIBT with LNS", "ms a step", f"mazed with {IMPROVE_MS} ms ÷ the best"], rows)
    bench.targets.at_least("goals a step, against this run's peers", mean(quick_ratios), 1)
    bench.targets.at_least("improved, against this run's peers", mean(improved_ratios), 1.15)


def shifts(bench):
    """goals a step of fleets that keep running, on two workers; EPIBT and GUIDED_PIBT name peers"""
    rows, chosen = [], instances(bench.options)
    with mazed(workers=2) as server:
        for shift in chosen:
            quick = Client(server, shift)
            rows.append([shift.name, f"{shift.count:,}", shift.run(PlainPibt(shift)),
                         shift.run(quick),
                         1e3 * statistics.fmean(quick.seconds),
                         shift.run(Client(server, shift, improve_ms=IMPROVE_MS)),
                         *PEER_FIGURES.get(shift.name, [None] * 3)[1:]])
    print_table(f"Fleets that keep running, in goals a step over {SHIFT_STEPS} steps", [
        "map", "agents", "plain PIBT", "mazed", "its ms a step", f"with {IMPROVE_MS} ms",
        "quick peer", "best peer"], rows)
    if known := [row for row in rows if row[6]]:
        bench.targets.at_least("goals a step, against the quick peers",
                               mean([row[3] / row[6] for row in known]), 1)
        bench.targets.at_most("the time of that step", mean([row[4] for row in known]), 2.5, " ms")
        bench.targets.at_least("improved, against the best peers",
                               mean([row[5] / row[7] for row in known]), 1.15)
        bench.targets.at_least("the same on the worst map", min(row[5] / row[7] for row in known),
                               1)
    compare_with_peers(bench, [(shift, row[3], row[5]) for shift, row in zip(chosen, rows)])


def turning_shift(bench):
    """goals a step of agents that must turn, beside a competition's record; WPPL names a peer"""
    with mazed(workers=2) as server:
        for shift in given(bench.options.fleet, RECORD_MAP, RECORD_AGENTS):
            rows = [[str(ms), shift.run(Client(server, shift, rotate=True, improve_ms=ms)),
                     *shift_peers.wppl(shift, SHIFT_STEPS, ms), RECORD]
                    for ms in (0, IMPROVE_MS)]
            print_table("A fleet that must turn, in goals a step", [
                "improve_ms", "mazed", "WPPL", "its ms a step", "the record, at 1,000 ms"], rows)


def large_shift(bench):
    """10,000 agents on a warehouse of 140 by 500 cells, under the default limits"""
    shift = Shift("shelves-500", shelves(140, 500), 10000)
    with mazed(workers=2) as server:
        client = Client(server, shift)
        shift.run(client, 60)
        warm = 1e3 * statistics.fmean(client.seconds[1:])
        print_table("A large fleet that keeps running",
                    ["first step, ms", "later steps, ms", "peak MB"],
                    [[1e3 * client.seconds[0], warm, server.peak_megabytes()]])
    bench.targets.at_most("a step of 10,000 agents", warm, 100, " ms")
