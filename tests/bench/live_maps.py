"""What live maps cost: being fresh, overlays, and indexing while cells keep opening."""

import contextlib
import itertools
import json
import os
import pathlib
import statistics
import tempfile
import time

import maps
from launcher import Launcher, wait_until
from measure import Run, race
from postgres import Postgres
from report import print_table
from service import EIGHT_WAY, TIMEOUT, Endpoint, encode, ends_of, inline, mazed
from serving import wrk

LIVE = "/v1/live/level"


@contextlib.contextmanager
def mazed_on(store):
    with Launcher("--store", store) as server:
        yield Endpoint(server.port, server.pid)


def put_prepared(server, fields):
    server.exchange("PUT", LIVE, encode(fields))
    wait_until(lambda: json.loads(server.exchange("GET", LIVE)[1])["prepared"], TIMEOUT)


def freshness(bench):
    """requests per second on a live map and on a stored one, on 32 connections"""
    map_ = maps.generate("rooms", 256)
    question = ends_of(map_.sample(1).queries[0]) | {"output": ["corners"]}
    rows = []
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        for kind, store in ("PostgreSQL", postgres.url), ("SQLite", f"{folder}/maps.db"):
            with mazed_on(store) as server:
                requests = {"stored": question | server.prepare(map_, {})[0],
                            "live": question | {"map": "level"}}
                put_prepared(server, inline(map_))
                times = race({name: lambda body=body: Run(1 / wrk(server, 32, body)["per_second"])
                              for name, body in requests.items()}, bench.rounds)
            rows.append([kind, 1 / times["stored"], 1 / times["live"],
                         times["stored"] / times["live"]])
    print_table("Requests per second on 32 connections",
                ["store", "stored map", "live map", "live ÷ stored"], rows)
    bench.targets.at_least("a live map's requests per second on PostgreSQL, as a share of a stored "
                           "map's", rows[0][-1], 0.7, "")


def building(number, side):
    top, left = (8 + 5 * place % (side - 16) for place in divmod(number, 40))
    return {"edits": [{"rect": [top, left, top + 2, left + 2], "cost": 0}]}


def preparations(server):
    lines = server.exchange("GET", "/metrics")[1].decode().splitlines()
    return next(int(line.split()[1]) for line in lines
                if line.startswith("mazed_map_preparations_total"))


def time_overlay(server, side):
    """The median seconds to add or remove a building, and those of the question after it."""
    patches, questions = [], []
    question = encode({"map": "level", "source": [0, 0], "destination": [4, 4], "output": []})
    for number in range(100):
        for overlay in building(number, side), None:
            body = encode({"overlays": {"new": overlay}})
            patches.append(server.exchange("PATCH", LIVE, body)[0])
            questions.append(server.post("/v1/solve", question)[0])
    return statistics.median(patches), statistics.median(questions)


def overlays(bench):
    """adding and removing an overlay of walls, on small and large maps"""
    rows = []
    for side, others in itertools.product([256, 4096], [0, 1000]):
        with mazed() as server:
            put_prepared(server, {"maze": [maps.OPEN * side] * side})
            standing = {f"old-{number}": building(number, side) for number in range(others)}
            server.exchange("PATCH", LIVE, encode({"overlays": standing}))
            before = preparations(server)
            patch, question = time_overlay(server, side)
            rows.append([f"{side}×{side}", str(others), 1e6 * patch, 1e6 * question,
                         str(preparations(server) - before)])
    print_table("A 3×3 overlay of walls, in a store in memory",
                ["map", "other overlays", "patch µs", "next question µs", "new indexes"], rows)
    bench.targets.at_most("an overlay's patch on a 4096×4096 map, in times that on a 256×256 one",
                          rows[2][2] / rows[0][2], 2)


def cpu_seconds(server):
    user, system = pathlib.Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def openings(bench):
    """the CPU that a server takes while one wall after another is opened"""
    map_ = maps.generate("rooms", 256).with_terrain()
    walls = ([row, col] for row, cells in enumerate(map_.rows)
             for col, cell in enumerate(cells) if cell == maps.WALL)
    rows = []
    with mazed() as server:
        began = time.perf_counter()
        put_prepared(server, inline(map_) | EIGHT_WAY)
        build = time.perf_counter() - began
        for pause in 0.05, 0.5:
            began, used = time.perf_counter(), cpu_seconds(server)
            while time.perf_counter() < began + 10:
                opening = {"cell": next(walls), "cost": 1}
                server.exchange("PATCH", LIVE, encode({"edits": [opening]}))
                time.sleep(pause)
            rows.append([1 / pause, (cpu_seconds(server) - used) / (time.perf_counter() - began)])
    print_table(f"Openings on a 256×256 map whose index takes {build:.1f} s",
                ["openings a second", "share of a core"], rows)
    bench.targets.at_most("the share of a core that openings keep busy",
                          max(row[1] for row in rows), 0.25, "")
