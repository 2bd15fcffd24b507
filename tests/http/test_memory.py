"""Who gives way when the memory budget is short."""

import concurrent.futures
import contextlib
import json
import random

import pytest

from launcher import wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from traffic import Wire, head, metric, open_maze, padded_example, wait_for_metric, wires

MIB = 1 << 20
NO_DEADLINE = "--timeout-ms", 0, "--client-timeout-ms", 600_000


def noise(side, seed):
    draw = random.Random(seed)
    return ["".join(draw.choices("01", [1, 3], k=side)) for _ in range(side)]


def store(server, maze, **fields):
    return server.post("/v1/maps", {"maze": maze, **fields}).ok(201)["id"]


def is_prepared(server, map_id):
    return server.get(f"/v1/maps/{map_id}").ok()["prepared"]


def cache_two_maps(server):
    for map_id in [store(server, noise(64, seed)) for seed in range(2)]:
        wait_until(lambda: is_prepared(server, map_id))


def large_batch(start_server):
    """A body, and the memory that it takes alone."""
    body = json.dumps({"maze": open_maze(8), "output": [],
                       "queries": [{"source": [0, 0], "destination": [7, 7]}] * 50_000}).encode()
    server = start_server(*NO_DEADLINE)
    with Wire(server) as wire:
        assert wire.post(body, "/v1/batch").response().status == 200
    return body, int(metric(server, "mazed_memory_peak_bytes"))


def test_of_jobs_that_each_fit_alone_one_finishes_and_the_cache_stays(start_server):
    body, peak = large_batch(start_server)
    server = start_server("--workers", 4, "--memory", peak * 3 // 2, *NO_DEADLINE)
    cache_two_maps(server)
    for _ in range(3):
        with wires(server, 4) as clients, concurrent.futures.ThreadPoolExecutor(4) as readers:
            for client in clients:
                client.send(head(len(body), "/v1/batch") + body[:-1])
            for client in clients:
                client.send(body[-1:])
            statuses = set(readers.map(lambda client: client.response().status, clients))
        assert 200 in statuses and statuses <= {200, 503}
        wait_for_metric(server, "mazed_connections", 1)
    assert metric(server, "mazed_cached_maps") == 2


def test_a_body_that_is_still_coming_gives_way_to_a_job(start_server):
    body, peak = large_batch(start_server)
    server = start_server("--memory", peak * 5 // 4, *NO_DEADLINE)
    slow = padded_example(peak * 2 // 5)
    with Wire(server) as uploader, Wire(server) as job:
        uploader.send(head(len(slow)) + slow[:-1])
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") > len(slow))
        assert job.post(body, "/v1/batch").response().status == 200
        uploader.send(slow[-1:]).answer().problem(503, "overloaded")


@pytest.mark.parametrize("path, fields", [
    ("/v1/batch", {"maze": open_maze(512), "output": ["path"], "queries": [{}] * 5000}),
    ("/v1/field", {"maze": open_maze(900), "sources": [[0, 0]], "output": ["costs", "cells"]}),
    ("/v1/field", {"maze": open_maze(1400), "sources": [[0, 0]]}),
], ids=["batch", "field's text", "field"])
def test_a_request_that_is_too_large_leaves_the_cache_alone(start_server, path, fields):
    server = start_server("--memory", "16MiB", *NO_DEADLINE)
    cache_two_maps(server)
    assert "--memory" in server.post(path, fields).problem(413, "too_large")["detail"]
    assert metric(server, "mazed_cached_maps") == 2


@pytest.mark.parametrize("path, fields", [
    ("/v1/batch", {"maze": open_maze(512), "output": ["path"],
                   "queries": [{"source": [0, n % 9]} for n in range(1400)]}),
    ("/v1/field", {"maze": open_maze(640), "sources": [[0, 0]], "output": ["costs", "cells"]}),
], ids=["batch", "field"])
def test_an_answer_that_only_just_fits_is_the_same(start_server, server, path, fields):
    def answer_of(asked):
        with Wire(asked) as wire:
            return wire.post(fields, path).response().read()

    expected = answer_of(server)
    assert len(expected) > 6 * MIB
    assert answer_of(start_server("--memory", "16MiB", *NO_DEADLINE)) == expected


def test_slow_readers_hold_a_share_of_the_budget_at_their_answers_size(start_server):
    server = start_server("--memory", "96MiB", *NO_DEADLINE)
    request = {"maze": open_maze(1800), "output": ["matrix", "path"]}
    with contextlib.ExitStack() as stack:
        readers = [stack.enter_context(Wire(server, receive_buffer=4096)) for _ in range(8)]
        answers = [reader.post(request).response() for reader in readers]
        assert [answer.status for answer in answers] == [200] * 4 + [503] * 4
        unsent = sum(answer.length for answer in answers[:4])
        assert metric(server, "mazed_unsent_bytes") == unsent
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") < unsent + MIB)
        assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        assert len(server.solve(maze=open_maze(300), output=["matrix"])["matrix"]) == 300
        for answer in answers:
            answer.close()
    wait_for_metric(server, "mazed_unsent_bytes", 0)


def test_maps_in_use_share_the_cache_and_all_stay_prepared(start_server):
    server = start_server("--memory", "12MiB", *NO_DEADLINE)
    ids = [store(server, noise(64, seed), diagonal="no_corner_cutting") for seed in range(20)]
    wait_until(lambda: all([is_prepared(server, map_id) for map_id in ids]))
    assert metric(server, "mazed_map_preparations_total") == len(ids)
    assert metric(server, "mazed_cached_maps") == len(ids)


def test_a_cache_that_is_too_small_says_so(start_server, tmp_path):
    server = start_server("--memory", "4MiB", "--store", tmp_path / "maps.db")
    for extra_rows in range(12):
        store(server, ["12" * 400] * (800 + extra_rows), costs={"2": 2.5})
    assert metric(server, "mazed_cache_evictions_total") > 0
    line = wait_until(lambda: [each for each in server.logs() if each["level"] == "warn"])[0]
    assert line["event"] == "cache_too_small" and "--memory" in line["message"]
