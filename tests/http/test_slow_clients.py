"""Clients that drip bytes, never read or stay idle are cut off.

The exact limits are tested with given times, in tests/unit/http/watchdog_test.c.
"""

import contextlib

import pytest

from launcher import wait_until
from traffic import Wire, head, metric, open_maze, wait_for_metric, wires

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


def test_an_idle_connection_is_closed_and_not_counted_as_slow(start_server):
    server = start_server("--idle-timeout-ms", 100)
    with Wire(server) as idle:
        wait_until(idle.is_closed)

    def ask_until_answered():
        """On a busy machine this connection may itself stay idle for too long."""
        with contextlib.suppress(ConnectionError):
            return server.get("/metrics").text

    assert 'reason="slow_client"} 0' in wait_until(ask_until_answered)


def test_idle_connections_make_room_at_the_limit(start_server):
    server = start_server("--max-connections", 4)
    with wires(server, 4) as idlers:
        assert server.get("/healthz").status == 200
        assert any(idler.is_closed() for idler in idlers)
    wait_until(lambda: "crowded" in [line["event"] for line in server.logs()])
