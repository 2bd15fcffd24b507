"""Whole requests, beside a server that does nothing and one that does the obvious."""

import concurrent.futures
import contextlib
import json
import pathlib
import threading

import maps
import peers
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from measure import Run, race
from report import print_table
from service import EIGHT_WAY, baseline_server, batch_body, encode, inline, matrix_body, mazed

FLOOR, PLAIN, OURS = "floor: the body is discarded", "plain: cJSON and a queue BFS", "mazed"


@contextlib.contextmanager
def three_servers():
    with baseline_server("floor") as floor, baseline_server("plain") as plain, mazed() as ours:
        yield {FLOOR: floor, PLAIN: plain, OURS: ours}


def matrix(bench):
    """a 1024×1024 matrix request, against the floor and the plain service"""
    map_ = bench.map_like(lambda map_: len(map_.rows) == len(map_.rows[0]) == 1024, "rooms", 1024)
    query = map_.sample(1).queries[0]
    body = matrix_body(map_, query)

    def contestant(server, solves):
        def run():
            seconds, answer = server.post_warm("/v1/solve", body)
            return Run(seconds, [query], [answer["length"]]) if solves else Run(seconds)
        return run

    with three_servers() as servers:
        times = race({name: contestant(server, name != FLOOR) for name, server in servers.items()},
                     15 * bench.rounds)
        rows = [[name, 1e3 * times[name], times[name] / times[FLOOR], server.peak_megabytes()]
                for name, server in servers.items()]
    print_table(f"{map_.name} as a matrix, length only", ["server", "ms", "÷ floor", "peak MB"],
                rows)
    bench.targets.at_least("a 1024×1024 matrix, against the plain service",
                           times[PLAIN] / times[OURS], 25)
    bench.targets.at_most("the same, in times the floor's", times[OURS] / times[FLOOR], 2)


def serpentine(bench):
    """peak memory for a 4096×4096 serpentine sent as a matrix"""
    map_ = maps.serpentine(4096)
    with mazed() as server:
        seconds, answer = server.post("/v1/solve", matrix_body(map_, map_.queries[0]))
        megabytes = server.peak_megabytes()
    assert answer["length"] == sum(row.count(maps.OPEN) for row in map_.rows) - 1, answer
    print_table("A serpentine as a matrix, length only", ["map", "ms", "peak MB"],
                [[map_.name, 1e3 * seconds, megabytes]])
    bench.targets.at_most("a 4096×4096 serpentine, peak memory", megabytes, 300, " MB")


def wrk(server, connections, request=EXAMPLE_REQUEST):
    """Sends the request for two seconds, and returns what wrk.lua prints."""
    output = peers.output_of([
        "wrk", "-t1", f"-c{connections}", "-d2s", "--timeout", "10s",
        "-s", pathlib.Path(__file__).with_name("wrk.lua"),
        f"http://127.0.0.1:{server.port}/v1/solve", "--", encode(request)])
    figures = json.loads(output.splitlines()[-1])
    assert figures["errors"] == 0, output
    return figures


def small(bench):
    """10×10 requests per second on 32 connections, against the floor and the plain service"""
    with three_servers() as servers:
        for name in PLAIN, OURS:
            _, answer = servers[name].post("/v1/solve", encode(EXAMPLE_REQUEST))
            assert answer["length"] == EXAMPLE_LENGTH, answer
        times = race({name: lambda server=server: Run(1 / wrk(server, 32)["per_second"])
                      for name, server in servers.items()}, bench.rounds)
    print_table("10×10 requests on 32 connections", ["server", "requests/s", "÷ floor"],
                [[name, 1 / seconds, times[FLOOR] / seconds] for name, seconds in times.items()])


@contextlib.contextmanager
def repeating(request, clients):
    """Keeps that many requests under way."""
    done = threading.Event()

    def client():
        while not done.is_set():
            request()

    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = [pool.submit(client) for _ in range(clients)]
        try:
            yield
        finally:
            done.set()
        for future in running:
            future.result()


def latency(bench):
    """small requests while large batches run"""
    map_ = maps.generate("noise", 512, query_count=500)
    body = batch_body(map_, inline(map_) | EIGHT_WAY | {"output": []})
    rows = []
    with mazed(workers=2) as server:
        alone, _ = server.exchange("POST", "/v1/batch", body)
        for clients in range(3):
            with repeating(lambda: server.exchange("POST", "/v1/batch", body), clients):
                figures = wrk(server, 1)
            rows.append([str(clients), figures["per_second"], figures["p50_us"] / 1e3,
                         figures["p99_us"] / 1e3])
    print_table(f"10×10 requests on two workers, beside batches that take {1e3 * alone:.0f} ms",
                ["batches under way", "requests/s", "p50 ms", "p99 ms"], rows)
