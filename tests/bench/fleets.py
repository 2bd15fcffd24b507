"""Fleets, beside lacam3 if $LACAM3 names its program."""

import dataclasses
import random
import re
import statistics
import subprocess

import maps
import peers
from plans import agents_of, check_plans
from report import mean, print_table
from service import BUILD, encode, inline, mazed

IMPROVE_MS, PEER_SECONDS = 2500, 3

# How many agents to take of a given scenario. Of any other, they fill a tenth of the open cells.
GIVEN_COUNTS = {"random-32-32-20": (200, 400), "maze-32-32-2": (100,), "room-64-64-8": (300,)}


def aisles(_, side):
    """Shelves of 2 by 10 cells between aisles of 1, with a bay at each end."""
    return [[maps.WALL if row % 3 and 12 <= col < side - 12 and col % 11 else maps.OPEN
             for col in range(side)] for row in range(side // 6 * 3 + 1)]


def generated(name, make_cells, side, count):
    rng = random.Random(1)
    rows = ["".join(row) for row in make_cells(rng, side)]
    cells = [(row, col) for row, text in enumerate(rows)
             for col, cell in enumerate(text) if cell == maps.OPEN]
    return maps.Map(f"{name}-{side}", rows,
                    list(map(maps.Query, rng.sample(cells, count), rng.sample(cells, count))))


def given(folder):
    for map_ in maps.read_folder(folder):
        tenth = sum(row.count(maps.OPEN) for row in map_.rows) // 10
        for count in GIVEN_COUNTS.get(map_.name, (min(tenth, 1000),)):
            yield dataclasses.replace(map_, queries=map_.queries[:count])


def instances(options):
    found = list(given(options.fleet)) if options.fleet else [
        generated("noise", maps.noise, 32, 200),
        generated("corridors2", maps.KINDS["corridors2"], 32, 100),
        generated("small-rooms", maps.KINDS["small-rooms"], 64, 300),
        generated("open", maps.open_ground, 256, 1000)]
    found.append(generated("aisles", aisles, 112, 300))
    return [map_ for map_ in found if re.search(options.only, map_.name)]


def ask(server, map_, improve_ms=0, check=True):
    """The seconds of the whole request, and its answer."""
    agents = agents_of((query.source, query.destination) for query in map_.queries)
    body = encode(inline(map_) | {"agents": agents, "improve_ms": improve_ms})
    seconds, answer = server.post("/v1/fleet", body)
    if check:
        check_plans(map_.rows, agents, answer)
    return seconds, answer


def lacam3(map_, lower_bound, *flags):
    """Its own time in seconds, and its delay. Both are None without the program, or a plan."""
    if not (program := peers.program_named_by("LACAM3")):
        return None, None
    map_path, scen_path = map_.write(BUILD)
    log = BUILD / "lacam3.txt"
    command = [program, "-m", map_path, "-i", scen_path, "-N", str(len(map_.queries)),
               "-t", str(PEER_SECONDS), "-l", "-o", log, *flags]
    # With its threads on, it sometimes crashes.
    if all(subprocess.run(command, check=False, capture_output=True).returncode for _ in range(3)):
        return None, None
    facts = dict(re.findall(r"^(\w+)=(.*)", log.read_text(), re.M))
    if facts["solved"] != "1":
        return None, None
    assert int(facts["soc_lb"]) == lower_bound, (map_.name, facts["soc_lb"], lower_bound)
    return float(facts["comp_time"]) / 1e3, int(facts["soc"]) - lower_bound


def fleet(bench):
    """the first plan and the improved one, on two workers; LACAM3 names the peer"""
    rows = []
    with mazed(workers=2) as server:
        for map_ in instances(bench.options):
            _, first = ask(server, map_)
            bound = first["lower_bound"]
            ours = statistics.median(ask(server, map_, check=False)[0] for _ in range(bench.rounds))
            plain, _ = lacam3(map_, bound, "--no-all")
            delay = ask(server, map_, IMPROVE_MS)[1]["sum_of_costs"] - bound
            _, tuned = lacam3(map_, bound)
            rows.append([map_.name, f"{len(map_.queries):,}", bound, 1e3 * ours,
                         plain and 1e3 * plain, plain and plain / ours,
                         first["sum_of_costs"] - bound, delay, tuned,
                         max(delay, 1) / tuned if tuned else None])
    if not rows:
        return
    print_table("Fleets, one request; a delay is the sum of costs less the lower bound", [
        "map", "agents", "lower bound", "first plan, ms", "plain LaCAM, ms", "speed", "its delay",
        f"after {IMPROVE_MS / 1e3} s", f"lacam3 after {PEER_SECONDS} s", "÷ lacam3"], rows)
    bench.targets.at_least("a fleet's first plan, against plain LaCAM",
                           mean([row[5] for row in rows if row[5]]), 5)
    bench.targets.at_most("a fleet's delay, as a share of lacam3's",
                          mean([row[9] for row in rows if row[9]]), 0.8, "")


def large_fleet(_):
    """time and peak memory for 1,000 and 10,000 agents, under the default limits"""
    rows = []
    for name, side, count in ("open", 256, 1000), ("open", 512, 10000), ("noise", 512, 10000):
        map_ = generated(name, maps.KINDS[name], side, count)
        with mazed(workers=2) as server:
            seconds, answer = ask(server, map_, check=count <= 1000)
            assert answer["solved"], answer
            rows.append([map_.name, f"{count:,}", 1e3 * seconds, server.peak_megabytes()])
    print_table("Large fleets, the first plan", ["map", "agents", "ms", "peak MB"], rows)
