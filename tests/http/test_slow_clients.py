"""Clients that drip bytes, never read or stay idle are cut off; slow but steady ones are not."""

import contextlib
import time

import pytest

from launcher import wait_until
from mazes import EXAMPLE_LENGTH
from traffic import (EXAMPLE_BODY, Wire, busy_workers, head, metric, open_maze, padded_example,
                     wait_for_metric, wires)

IMPATIENT = "--client-timeout-ms", 400, "--timeout-ms", 0


@pytest.mark.parametrize("opening", [b"GET /", b"GET / HTTP/1.1\r\nX-Slow: ", head(100_000)],
                         ids=["request line", "headers", "body"])
def test_a_dripping_client_is_cut_off(start_server, opening):
    server = start_server(*IMPATIENT)

    def drip():
        with contextlib.suppress(ConnectionError):
            wire.send(b"a")
        return wire.is_closed()

    with Wire(server) as wire:
        wire.send(opening)
        wait_until(drip)
    wait_for_metric(server, "mazed_rejections_total", 1, reason="slow_client")


def test_a_client_that_never_reads_is_cut_off_and_its_answer_freed(start_server):
    server = start_server(*IMPATIENT)
    with Wire(server, receive_buffer=4096) as wire:
        wire.post({"maze": open_maze(1500), "sources": [[0, 0]]}, "/v1/field")
        wait_for_metric(server, "mazed_requests_total", 1, route="/v1/field", status=408)
        wait_for_metric(server, "mazed_connections", 1)
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") < 1_000_000)
        with pytest.raises(ConnectionResetError):
            wire.response().read()


def test_a_slow_but_steady_upload_is_served(start_server):
    server = start_server("--client-timeout-ms", 1000)
    body = padded_example(800_000)
    with Wire(server) as wire:
        wire.send(head(len(body)))
        for at in range(0, len(body), 10_000):
            wire.send(body[at:at + 10_000])
            time.sleep(0.03)
        assert wire.answer().ok()["length"] == EXAMPLE_LENGTH


def test_only_the_idle_timeout_ends_an_idle_connection_and_none_a_working_one(start_server):
    server = start_server(*IMPATIENT, "--idle-timeout-ms", 1200)
    with busy_workers(server) as (working,), Wire(server) as idle:
        idle.post(EXAMPLE_BODY).answer().ok()
        wait_until(idle.is_closed)
        assert not working.is_closed()
    assert metric(server, "mazed_rejections_total", reason="slow_client") == 0


def test_idle_connections_make_room_at_the_limit(start_server):
    server = start_server("--max-connections", 4)
    with wires(server, 4) as idlers:
        assert server.get("/healthz").status == 200
        assert any(idler.is_closed() for idler in idlers)
    wait_until(lambda: "crowded" in [line["event"] for line in server.logs()])
