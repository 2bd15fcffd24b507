"""Logs, request ids, timings and metrics."""

import datetime
import json
import os
import re
import shutil
import subprocess

import pytest

from launcher import wait_until
from mazes import EXAMPLE_REQUEST
from traffic import EXAMPLE_BODY, Wire, head, metric, wait_for_metric


def log_line(server, request_id):
    return wait_until(lambda: next((line for line in server.logs()
                                    if line.get("request_id") == request_id), None))


def test_a_request_is_logged_under_its_id(start_server):
    server = start_server()
    answer = server.post("/v1/solve?output=moves", EXAMPLE_BODY, headers={"X-Request-Id": "job-7"})
    assert answer.headers["X-Request-Id"] == "job-7"
    line = log_line(server, "job-7")
    assert datetime.datetime.fromisoformat(line.pop("time").replace("Z", "+00:00")).year >= 2020
    assert line.pop("duration_ms") > 0
    assert line == {"level": "info", "event": "request", "request_id": "job-7",
                    "client": "127.0.0.1", "method": "POST", "path": "/v1/solve", "status": 200,
                    "bytes_in": len(EXAMPLE_BODY), "bytes_out": len(answer.body)}
    refused = server.post("/v1/solve", "{")
    assert log_line(server, refused.headers["X-Request-Id"])["code"] == "invalid_json"


def test_made_ids_differ(server):
    assert len({server.get("/healthz").headers["X-Request-Id"] for _ in range(70)}) == 70


def test_a_clients_text_stays_text(start_server):
    server = start_server()
    quoted = 'a","status":0,"b":"\\'
    answer = server.get("/%0a%22%5c%ff%1b" + "%ff" * 2000, headers={"X-Request-Id": quoted})
    line = log_line(server, quoted)
    assert (answer.headers["X-Request-Id"], line["status"]) == (quoted, 404)
    assert line["path"].startswith('/%0A"\\%FF%1B')
    for hostile in "a\rSet-Cookie: b", "\x1b[2J", "é", "x" * 5000:
        with Wire(server) as wire:
            answer = wire.send(head(0, extra=f"X-Request-Id: {hostile}\r\n")).response()
        if "\r" in hostile and "X-Request-Id" not in answer.headers:
            assert answer.status == 400  # libmicrohttpd 1.0 refuses a bare CR before mazed sees it
        else:
            assert re.fullmatch("[0-9a-f]{24}", answer.headers["X-Request-Id"])
        assert "Set-Cookie" not in answer.headers


@pytest.mark.parametrize("level, paths", [
    ("debug", ["/healthz", "/v1/info", "/v1/solve"]), ("info", ["/v1/info", "/v1/solve"]),
    ("warn", ["/v1/solve"]), ("error", []), ("off", [])])
def test_the_level_chooses_the_lines(start_server, level, paths):
    server = start_server("--log-level", level, "--io-threads", 1, "--timeout-ms", 1)
    server.get("/healthz")
    server.get("/v1/info")
    slow = {"maze": ["1" * 2000] * 2000, "algorithm": "dijkstra"}
    server.post("/v1/solve", slow).problem(504, "deadline_exceeded")
    server.stop()
    assert [line["path"] for line in server.logs() if line["event"] == "request"] == paths


def test_a_stalled_log_reader_holds_up_nothing(start_server):
    server = start_server(stdout=subprocess.PIPE)
    request = f"GET /{'%ff' * 200} HTTP/1.1\r\nHost: test\r\n\r\n".encode()

    def has_dropped_lines():
        for _ in range(500):
            assert wire.send(request).response().read()
        return metric(server, "mazed_log_dropped_lines_total")

    with Wire(server) as wire, server.process.stdout as reader:
        wait_until(has_dropped_lines)
        assert server.solve(**EXAMPLE_REQUEST)["reachable"]
        server.terminate()
        assert all(json.loads(line) for line in reader)


def test_a_closed_log_reader_does_not_end_the_server(start_server):
    server = start_server(stdout=subprocess.PIPE)
    server.process.stdout.close()
    server.get("/v1/info")
    wait_until(lambda: metric(server, "mazed_log_dropped_lines_total"))


def test_timings_are_in_a_header(server):
    timings = server.post("/v1/solve", EXAMPLE_REQUEST).headers["Server-Timing"]
    assert re.sub(r";dur=\d+\.\d{3}", "", timings) == "decode, queue, solve, encode"


def test_metrics_count_by_route_and_status_across_threads(start_server):
    server = start_server("--io-threads", 3)
    with Wire(server) as first, Wire(server) as second:
        for wire in first, second, first:
            wire.post(EXAMPLE_BODY).answer().ok()
    server.post("/v1/solve", "{")
    server.get("/v1/maps/" + "0" * 64)
    server.get('/odd"path')
    wait_for_metric(server, "mazed_requests_total", 3, route="/v1/solve", status=200)
    wait_for_metric(server, "mazed_requests_total", 1, route="/v1/solve", status=400)
    wait_for_metric(server, "mazed_requests_total", 1, route="/v1/maps/{id}", status=404)
    wait_for_metric(server, "mazed_requests_total", 1, route="unmatched")
    wait_for_metric(server, "mazed_request_duration_seconds_bucket", 4,
                    route="/v1/solve", le="+Inf")
    assert 0 < metric(server, "mazed_request_duration_seconds_sum", route="/v1/solve") < 100
    assert "odd" not in server.get("/metrics").text


@pytest.mark.skipif(not shutil.which("promtool") and not os.environ.get("NEEDS_PROMTOOL"),
                    reason="`make metrics-test` installs promtool and runs this")
def test_metrics_pass_promtool(server):
    server.solve(**EXAMPLE_REQUEST)
    server.get("/nowhere")
    check = subprocess.run(["promtool", "check", "metrics"], input=server.get("/metrics").body,
                           capture_output=True)
    assert check.returncode == 0, check.stderr
