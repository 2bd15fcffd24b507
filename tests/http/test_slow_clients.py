"""Clients that drip bytes, never read or stay idle are cut off.

The exact limits are tested with given times, in tests/unit/http/watchdog_test.c.
"""

import contextlib
import gzip
import json

import pytest

from launcher import wait_until
from traffic import Wire, head, metric, open_maze, wires

IMPATIENT = "--client-timeout-ms", 400, "--timeout-ms", 0


def wait_for(server, name, is_right, **labels):
    """On a busy machine, the request for the metrics may itself be cut off, and counted."""
    def holds():
        with contextlib.suppress(ConnectionError):
            return is_right(metric(server, name, **labels))
    wait_until(holds, what=name)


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
    wait_for(server, "mazed_rejections_total", lambda count: count >= 1, reason="slow_client")


def test_a_client_that_never_reads_is_cut_off_and_its_answer_freed(start_server):
    server = start_server(*IMPATIENT)
    # It goes in one packet, so that it is not the upload that is too slow.
    body = gzip.compress(json.dumps({"maze": open_maze(1500), "sources": [[0, 0]]}).encode())
    request = head(len(body), "/v1/field", "Content-Encoding: gzip\r\n") + body
    with Wire(server, receive_buffer=4096) as wire:
        wire.send(request)
        wait_for(server, "mazed_requests_total", lambda count: count == 1, route="/v1/field",
                 status=408)
        wait_for(server, "mazed_connections", lambda count: count == 1)
        wait_for(server, "mazed_memory_used_bytes", lambda used: used < 1_000_000)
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
