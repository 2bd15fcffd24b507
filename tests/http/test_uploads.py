"""The size of a body, and the memory that it may hold."""

import json
import socket

import pytest

from client import read_answer
from launcher import wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from traffic import (EXAMPLE_BODY, Wire, head, metric, open_maze, padded_example, wait_for_metric,
                     wires)

KIB, MIB = 1 << 10, 1 << 20


def chunks(body, size=50_000):
    return (body[at:at + size] for at in range(0, len(body), size))


@pytest.mark.parametrize("frame", [bytes, chunks])
def test_the_limit_is_exact_and_the_client_sees_the_413(start_server, frame):
    server = start_server("--max-body", "100KiB")
    at_the_limit = server.post("/v1/solve", frame(padded_example(100 * KIB)))
    assert at_the_limit.ok()["length"] == EXAMPLE_LENGTH
    for size in 100 * KIB + 1, 20 * MIB:
        problem = server.post("/v1/solve", frame(padded_example(size))).problem(413, "too_large")
        assert "102400" in problem["detail"] and "--max-body" in problem["detail"]
    assert metric(server, "mazed_memory_peak_bytes") < MIB
    assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH


@pytest.mark.parametrize("extra", ["", "Expect: 100-continue\r\n"])
def test_a_claim_past_the_limit_is_refused_before_the_body(server, extra):
    with Wire(server) as wire:
        wire.send(head(10**12, extra=extra)).answer().problem(413, "too_large")


def test_many_refusals_at_once_are_all_seen(start_server):
    server = start_server("--max-body", "1KiB")
    with wires(server, 100) as clients:
        for client in clients:
            client.post(padded_example(40 * KIB))
        for client in clients:
            client.answer().problem(413, "too_large")


def test_expect_continue_gets_its_go_ahead(server):
    with Wire(server) as wire:
        wire.send(head(len(EXAMPLE_BODY), extra="Expect: 100-continue\r\n"))
        assert wire.socket.recv(100).startswith(b"HTTP/1.1 100 ")
        assert wire.send(EXAMPLE_BODY).answer().ok()["length"] == EXAMPLE_LENGTH


def test_a_refused_body_is_discarded_and_the_connection_kept(server):
    with Wire(server) as wire:
        wire.post(padded_example(MIB), "/nowhere").answer("/nowhere").problem(404, "not_found")
        assert wire.post(EXAMPLE_BODY).answer().ok()["length"] == EXAMPLE_LENGTH


def test_an_unknown_transfer_encoding_is_refused_by_name(server):
    with Wire(server) as wire:
        response = wire.send(head(2, extra="Transfer-Encoding: gzip\r\n") + b"..").response()
        if "X-Request-Id" not in response.headers:
            assert response.status in (400, 501)  # libmicrohttpd 1.0 refuses it before mazed can
        else:
            answer = read_answer(response, "POST", "/v1/solve")
            assert '"gzip"' in answer.problem(400, "unreadable_file")["detail"]


@pytest.mark.parametrize("frame", [bytes, chunks])
def test_a_body_that_could_never_fit_the_budget_is_too_large(start_server, frame):
    server = start_server("--memory", "8MiB")
    problem = server.post("/v1/solve", frame(padded_example(9 * MIB))).problem(413, "too_large")
    assert "--memory" in problem["detail"]
    assert server.post("/v1/solve", frame(padded_example(7 * MIB // 2))).ok()["reachable"]


def test_a_search_that_could_never_fit_the_budget_is_too_large(start_server):
    server = start_server("--memory", "8MiB")
    answer = server.post("/v1/field", {"maze": open_maze(1500), "sources": [[0, 0]]})
    assert "--memory" in answer.problem(413, "too_large")["detail"]
    assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH


def test_claims_alone_do_not_hold_the_budget(start_server):
    server = start_server("--memory", "32MiB")
    with wires(server, 50) as idlers:
        for idler in idlers:
            idler.send(head(3 * MIB) + b"{")
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") > 3 * MIB)
        assert server.post("/v1/solve", padded_example(10 * MIB)).ok()["reachable"]


def test_a_body_that_must_wait_for_memory_gets_503_while_small_ones_pass(start_server):
    server = start_server("--memory", "32MiB")
    body = padded_example(12 * MIB)
    with Wire(server) as first:
        first.send(head(len(body)) + body[:-1])
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") > len(body))
        server.post("/v1/solve", body).problem(503, "overloaded")
        assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        assert first.send(body[-1:]).answer().ok()["length"] == EXAMPLE_LENGTH
    assert server.post("/v1/solve", body).ok()["length"] == EXAMPLE_LENGTH
    wait_for_metric(server, "mazed_rejections_total", 1, reason="memory")


def test_an_upload_that_is_given_up_is_freed(start_server):
    server = start_server()
    at_rest = metric(server, "mazed_memory_used_bytes")
    with Wire(server) as wire:
        wire.send(head(2 * MIB) + b" " * MIB)
        wait_until(lambda: metric(server, "mazed_memory_used_bytes") > MIB)
    wait_for_metric(server, "mazed_memory_used_bytes", at_rest)


def test_a_hang_up_right_behind_the_last_bytes_is_noticed(start_server):
    server = start_server("--client-timeout-ms", 600_000)
    with Wire(server) as wire:
        wire.socket.send(head(MIB) + b"{", socket.MSG_MORE)  # held back, to travel with the FIN
    wait_for_metric(server, "mazed_requests_total", 1, status=499)


def test_pipelined_requests_are_answered_in_order(server):
    bodies = [json.dumps({"maze": open_maze(side), "output": []}).encode() for side in (9, 2, 5)]
    with Wire(server) as wire:
        wire.send(b"".join(head(len(body)) + body for body in bodies))
        wire.send(b"GET /healthz HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n")
        lines = wire.socket.makefile("rb").read().splitlines()
    assert [json.loads(line)["length"] for line in lines if b'"length"' in line] == [16, 2, 8]


def test_a_client_that_closes_its_sending_half_is_still_answered(server):
    def is_answered():  # past 10 ms the job counts as abandoned, so one try may fail
        with Wire(server) as wire:
            wire.post(EXAMPLE_BODY).socket.shutdown(socket.SHUT_WR)
            return wire.answer().status == 200

    wait_until(is_answered)
