"""Stopping: readiness fails, the delay passes, accepted requests are answered, and it exits 0."""

import concurrent.futures
import http.client
import json
import signal
import subprocess

import pytest

from launcher import environment, mazed_binary, wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from traffic import (EXAMPLE_BODY, Wire, busy_workers, head, metric, open_maze, wait_for_metric,
                     wires)


def refuses_connections(server):
    try:
        Wire(server).close()
    except ConnectionError:
        return True
    return False


def health(server, *flags):
    return subprocess.run([mazed_binary(), "health", *flags], capture_output=True,
                          env=environment({"MAZED_PORT": server.port})).returncode


def test_readiness_fails_first_while_work_is_still_accepted(start_server):
    server = start_server("--drain-delay-ms", 600_000)
    assert (health(server), health(server, "--ready")) == (0, 0)
    server.terminate()
    wait_until(lambda: server.get("/readyz").status == 503)
    server.terminate()
    server.get("/readyz").problem(503, "draining")
    assert (health(server), health(server, "--ready")) == (0, 1)
    answer = server.post("/v1/solve", EXAMPLE_REQUEST)
    assert answer.ok()["length"] == EXAMPLE_LENGTH
    assert answer.headers["Connection"] == "close"
    server.process.send_signal(signal.SIGINT)
    server.wait()


def test_every_accepted_request_is_answered_in_full(start_server):
    server = start_server("--workers", 1, "--io-threads", 2, "--timeout-ms", 0)
    with wires(server, 4) as (uploading, queued, late, idle), Wire(server, 4096) as reading:
        reading.post({"maze": open_maze(1200), "sources": [[0, 0]]}, "/v1/field")
        large = reading.response()
        uploading.send(head(len(EXAMPLE_BODY), extra="Expect: 100-continue\r\n"))
        assert b" 100 " in uploading.socket.recv(100)
        with busy_workers(server) as (running, *_):
            queued.post(EXAMPLE_BODY)
            wait_for_metric(server, "mazed_queue_depth", 1)
            server.terminate()
            wait_until(lambda: refuses_connections(server))
            wait_until(lambda: "closed" in [line["event"] for line in server.logs()])
            late.post(EXAMPLE_BODY).answer().problem(503, "draining")
            assert not running.is_closed()
        assert queued.answer().ok()["length"] == EXAMPLE_LENGTH
        assert uploading.send(EXAMPLE_BODY).answer().ok()["length"] == EXAMPLE_LENGTH
        assert json.load(large)["costs"][-1][-1] == 2398
        server.wait()
        assert idle.is_closed()
    assert "giving_up" not in [line["event"] for line in server.logs()]


def test_past_the_drain_timeout_jobs_are_refused_and_it_still_exits_cleanly(start_server):
    server = start_server("--workers", 1, "--timeout-ms", 0, "--drain-timeout-ms", 50)
    with busy_workers(server) as (running, *_), wires(server, 2) as (queued, stuck):
        stuck.send(head(1000))
        queued.post(EXAMPLE_BODY)
        wait_for_metric(server, "mazed_queue_depth", 1)
        server.terminate()
        running.answer().problem(503, "draining")
        assert queued.answer().status in (200, 503)
        server.wait()


@pytest.mark.parametrize("io_threads", [1, 4])
def test_a_stop_under_load_cuts_no_answer_short(start_server, io_threads):
    server = start_server("--io-threads", io_threads, "--workers", 3)

    def keep_asking(wire):
        """Until the server says that it is closing, which it must before it does."""
        for answered in range(10**6):
            response = wire.post(EXAMPLE_BODY).response()
            answer = json.load(response)
            assert answer.get("length") == EXAMPLE_LENGTH or answer["code"] == "draining"
            if response.will_close:
                return answered

    def outcome(wire):
        try:
            return keep_asking(wire)
        except (http.client.RemoteDisconnected, ConnectionError):
            return None  # it was idle when the server left, and so had nothing accepted

    with wires(server, 16) as clients, concurrent.futures.ThreadPoolExecutor(16) as threads:
        outcomes = threads.map(outcome, clients)
        wait_until(lambda: metric(server, "mazed_requests_total", route="/v1/solve") > 300)
        server.terminate()
        assert any(list(outcomes))
    server.wait()
    requests = [line for line in server.logs() if line.get("path") == "/v1/solve"]
    assert {line["status"] for line in requests} <= {200, 503}
