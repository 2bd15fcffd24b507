"""Other pathfinders as contestants. Each times its searches itself, in a process of its own, so
loading and preparing a map are not counted."""

import csv
import dataclasses
import itertools
import os
import pathlib
import statistics
import subprocess
import sys

from maps import WALL
from measure import Run
from service import BUILD

SCRIPT = pathlib.Path(__file__).with_name("peers.js")
SGCH_TIMEOUT = 90  # seconds to prepare one map


def output_of(command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def run_of(questions, answers):
    """From (cost, nanoseconds) pairs. Those of a warm-up come first, and are dropped."""
    costs, nanoseconds = zip(*[map(float, answer) for answer in answers[-len(questions):]])
    return Run(statistics.fmean(nanoseconds) / 1e9, questions, costs)


def piped(command, map_, questions):
    """A program with the input and output of baseline_search.c."""
    problem = "\n".join([
        f"{len(map_.rows)} {len(map_.rows[0])} {len(map_.queries)}", *map_.rows,
        *(" ".join(map(str, query.source + query.destination)) for query in map_.queries)])
    return lambda: run_of(
        questions, [line.split() for line in output_of(command, input=problem).splitlines()])


def baseline(method, map_):
    return piped([BUILD / "baseline_search", method], map_, map_.queries)


def table_pairs(map_):
    return list(itertools.product([query.source for query in map_.queries],
                                  [query.destination for query in map_.queries]))


def floods(map_):
    """A queue BFS flood from the source of each query. Its time is that of them all."""
    pairs = table_pairs(map_)
    per_pair = piped([BUILD / "baseline_search", "floods"], map_, pairs)

    def run():
        result = per_pair()
        return dataclasses.replace(result, seconds=result.seconds * len(pairs))
    return run


def npm(package, map_):
    return piped(["node", SCRIPT, package], map_.twice(), map_.queries)


def program_named_by(variable):
    return os.environ.get(variable) and os.path.abspath(os.environ[variable])


def warthog(algorithm, map_):
    """None unless $WARTHOG names the warthog-jps program."""
    if not (program := program_named_by("WARTHOG")):
        return None

    def run():
        map_path, scen_path = map_.twice().write(BUILD)
        table = output_of([program, "--alg", algorithm, "--map", map_path, "--scen", scen_path])
        return run_of(map_.queries, [(row["pcost"], row["nanos"]) for row in
                                     csv.DictReader(table.splitlines(), delimiter="\t")])
    return run


def jpsw(map_):
    """None unless $JPSW names the warthog program that has it. A move there costs the mean of the
    cells that it touches, so only its times are compared."""
    if not (program := program_named_by("JPSW")):
        return None

    def run():
        costs = BUILD / "jpsw.costs"
        costs.write_text("".join(f"{cost} {cost}\n" for cost in range(1, 10)) + f"{WALL} 0\n")
        _, scen_path = map_.twice().write(BUILD)
        table = output_of([program, "--alg", "jpsw", "--scen", scen_path, "--costs", costs],
                          cwd=BUILD)
        lines = table.splitlines()[-len(map_.queries):]
        return Run(statistics.fmean(float(line.split("\t")[-4]) for line in lines) / 1e9)
    return run


def sgch_prepare(program, folder, map_path):
    """Whether the map has an index. Either outcome is kept in `folder` for later runs."""
    (folder / "index_data").mkdir(parents=True, exist_ok=True)
    outcome = folder / f"{map_path.stem}.outcome"
    if not outcome.exists():
        print(f"SGCH-JPD is preparing {map_path.stem}", file=sys.stderr)
        try:
            output_of([program, "-pre", map_path], cwd=folder, timeout=SGCH_TIMEOUT)
            outcome.write_text("prepared\n")
        except subprocess.TimeoutExpired:
            outcome.write_text("too slow\n")
    return outcome.read_text() == "prepared\n"


def sgch(map_):
    """None unless $SGCH names the SGCH-JPD program and it prepares the map in time."""
    program = program_named_by("SGCH")
    folder = pathlib.Path(os.environ.get("SGCH_DATA", BUILD / "sgch"))
    if not program or not sgch_prepare(program, folder, map_.write(BUILD)[0]):
        return None

    def run():
        output_of([program, "-run", *map_.twice().write(BUILD)], cwd=folder)
        rows = csv.DictReader((folder / "result.csv").read_text().splitlines())
        return run_of(map_.queries, [(row["path_length"], row["time_cost"]) for row in rows])
    return run
