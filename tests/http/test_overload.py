"""The queue, deadlines, bursts and the memory budget, under pressure."""

import collections
import json
import resource
import signal

import pytest

from launcher import wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from traffic import (EXAMPLE_BODY, MEASURES_MEMORY, SPARES, Wire, busy_workers, endless_request,
                     head, metric, open_maze, padded_example, resident_bytes, wait_for_metric,
                     wires)

MIB = 1 << 20
NO_DEADLINE = "--timeout-ms", 0
ONE_QUERY = {"maze": ["...."], "queries": [{}]}


@pytest.fixture(autouse=True, scope="module")
def many_files():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def lengths_of(clients):
    """The next answer of each; checking so many against the contract would be slow."""
    return collections.Counter(json.load(client.response()).get("length") for client in clients)


def test_a_full_queue_answers_503_and_probes_still_answer(start_server):
    server = start_server("--workers", 2, "--queue", SPARES + 3, *NO_DEADLINE)
    with wires(server, 3) as queued:
        with busy_workers(server, 2):
            for client in queued:
                client.post(EXAMPLE_BODY)
            wait_for_metric(server, "mazed_queue_depth", 3)
            for body in EXAMPLE_BODY, padded_example(8 * MIB):
                problem = server.post("/v1/solve", body).problem(503, "overloaded")
                assert "--queue" in problem["detail"]
            server.post("/v1/solve", "{").problem(400, "invalid_json")
            for path in "/healthz", "/readyz", "/v1/info", "/":
                assert server.get(path).status == 200
            wait_for_metric(server, "mazed_rejections_total", 2, reason="queue_full")
        assert lengths_of(queued) == {EXAMPLE_LENGTH: 3}


def test_a_running_job_stops_at_its_deadline(start_server):
    server = start_server("--timeout-ms", 50)
    server.post("/v1/solve", endless_request(timeout_ms=10**7)).problem(504, "deadline_exceeded")
    assert metric(server, "mazed_workers_busy") == 0


@pytest.mark.parametrize("fields", [EXAMPLE_REQUEST, endless_request()], ids=["small", "large"])
def test_a_queued_job_is_answered_at_its_deadline(start_server, fields):
    server = start_server("--workers", 1, *NO_DEADLINE)
    with busy_workers(server):
        server.post("/v1/solve", fields | {"timeout_ms": 30}).problem(504, "deadline_exceeded")
        assert metric(server, "mazed_queue_depth") == 0
        assert metric(server, "mazed_workers_busy") == 1


def test_jobs_end_when_their_clients_leave(start_server):
    server = start_server("--workers", 1, *NO_DEADLINE)
    with busy_workers(server):
        with Wire(server) as queued:
            queued.post(endless_request())
            wait_for_metric(server, "mazed_queue_depth", 1)
        wait_for_metric(server, "mazed_queue_depth", 0)
        assert metric(server, "mazed_workers_busy") == 1
    wait_for_metric(server, "mazed_workers_busy", 0)
    wait_for_metric(server, "mazed_requests_total", 2 + SPARES, status=499)


@pytest.mark.parametrize("spares", range(SPARES))
def test_long_searches_let_small_requests_pass(start_server, spares):
    server = start_server("--workers", 1, *NO_DEADLINE)
    with busy_workers(server, spares=spares):
        assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        assert server.post("/v1/batch", ONE_QUERY).ok()["results"][0]["length"] == 3


@pytest.mark.parametrize("count", [1, 2, 3])
def test_batches_take_every_worker_and_let_small_requests_pass(start_server, count):
    server = start_server("--workers", 2, *NO_DEADLINE)
    with wires(server, count) as batches:
        for batch in batches:
            batch.post({"maze": open_maze(300), "algorithm": "dijkstra", "output": [],
                        "queries": [{}] * 50_000}, "/v1/batch")
        wait_for_metric(server, "mazed_workers_busy", 2)
        wait_for_metric(server, "mazed_queue_depth", max(0, count - 2))
        assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        assert metric(server, "mazed_requests_total", route="/v1/batch") == 0
        assert server.post("/v1/batch", ONE_QUERY).ok()["results"][0]["length"] == 3
        wait_for_metric(server, "mazed_workers_busy", 2)
    wait_for_metric(server, "mazed_workers_busy", 0)


def test_fleets_that_improve_their_plans_give_way_to_other_jobs(start_server):
    server = start_server("--workers", 2, *NO_DEADLINE)
    cells = [[row, col] for row in range(20) for col in range(20)]
    agents = [{"source": cell, "destination": goal} for cell, goal in zip(cells[:200], cells[::-1])]
    with wires(server, 2) as fleets:
        for fleet in fleets:
            fleet.post({"maze": open_maze(20), "agents": agents, "improve_ms": 600_000},
                       "/v1/fleet")
        wait_for_metric(server, "mazed_workers_busy", 2)
        wait_for_metric(server, "mazed_queue_depth", 0)
        assert server.post("/v1/batch", ONE_QUERY).ok()["results"][0]["length"] == 3
        many = {"maze": open_maze(300), "algorithm": "dijkstra", "output": [], "queries": [{}] * 60}
        assert len(server.post("/v1/batch", many).ok()["results"]) == 60
        assert metric(server, "mazed_requests_total", route="/v1/fleet") == 0
    wait_for_metric(server, "mazed_requests_total", 2, route="/v1/fleet", status=499)


def test_many_workers_do_not_cost_a_table_its_memory(start_server):
    server = start_server("--workers", 32, "--memory", "24MiB", *NO_DEADLINE)
    request = {"maze": open_maze(300), "diagonal": "always", "costs": {"1": 1.5},
               "sources": [[0, col] for col in range(40)],
               "destinations": [[299, col] for col in range(40)]}
    assert server.post("/v1/table", request).ok()["costs"][0][0] == 299 * 1.5


@pytest.mark.parametrize("size", [127, 128, 256])
def test_bursts_are_served(server, size):
    with wires(server, size) as clients:
        for _ in range(3):
            for client in clients:
                client.post(EXAMPLE_BODY)
            assert lengths_of(clients) == {EXAMPLE_LENGTH: size}


def test_a_burst_of_tiny_jobs_may_be_larger_than_the_queue(start_server):
    server = start_server("--queue", 8, "--io-threads", 1)

    def is_served_whole():
        """Stopped meanwhile, the server finds all at once. A busy machine may refuse some."""
        server.process.send_signal(signal.SIGSTOP)
        try:
            for client in clients:
                client.post(EXAMPLE_BODY)
        finally:
            server.process.send_signal(signal.SIGCONT)
        return lengths_of(clients) == {EXAMPLE_LENGTH: len(clients)}

    with wires(server, 60) as clients:
        wait_for_metric(server, "mazed_connections", len(clients) + 1)
        wait_until(is_served_whole)


def test_thousands_of_idle_connections_are_kept_and_served(start_server):
    count = min(5000, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - 200)
    server = start_server("--io-threads", 3, "--queue", count, "--log-level", "warn")
    with wires(server, count) as clients:
        wait_for_metric(server, "mazed_connections", count + 1)
        assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        for client in clients:
            client.post(EXAMPLE_BODY)
        assert lengths_of(clients) == {EXAMPLE_LENGTH: count}
        assert not MEASURES_MEMORY or resident_bytes(server) < count * 36 * 1024 + 24 * MIB
    wait_for_metric(server, "mazed_requests_total", count + 1, route="/v1/solve", status=200)


def test_at_ten_times_capacity_answers_are_right_or_503_within_the_budget(start_server):
    budget = 48 * MIB
    server = start_server("--workers", 2, "--queue", 2, "--memory", budget, *NO_DEADLINE,
                          "--client-timeout-ms", 600_000)
    at_rest = resident_bytes(server)
    sides = [10, 300, 600, 1200] * 10
    bodies = {side: json.dumps({"maze": open_maze(side), "algorithm": "bfs", "output": []})
              .ljust(4 * side * side).encode() for side in set(sides)}
    statuses = collections.Counter()
    with busy_workers(server, spares=0), wires(server, len(sides)) as clients:
        for _ in range(3):
            # The last bytes go together, so all 40 are under way at once on any machine.
            for client, side in zip(clients, sides):
                client.send(head(len(bodies[side])) + bodies[side][:-1])
            for client, side in zip(clients, sides):
                client.send(bodies[side][-1:])
            for client, side in zip(clients, sides):
                answer = client.answer()
                statuses[answer.status] += 1
                if answer.status == 200:
                    assert answer.json["length"] == 2 * side - 2
                else:
                    answer.problem(503, "overloaded")
    assert set(statuses) == {200, 503}
    assert metric(server, "mazed_rejections_total", reason="memory") > 0
    assert not MEASURES_MEMORY or resident_bytes(server, peak=True) < at_rest + budget


def test_scratch_is_given_back_after_a_large_job(start_server):
    server = start_server("--workers", 2, "--memory", "128MiB", *NO_DEADLINE)
    at_rest = resident_bytes(server)
    assert server.solve(maze=open_maze(2000), algorithm="dijkstra", output=[])["length"] == 3998
    assert metric(server, "mazed_memory_peak_bytes") > 20 * MIB
    assert metric(server, "mazed_memory_used_bytes") < MIB
    wait_until(lambda: not MEASURES_MEMORY or resident_bytes(server) < at_rest + 12 * MIB)
