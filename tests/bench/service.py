"""Requests to mazed and the baseline servers, timed from outside."""

import contextlib
import json
import os
import pathlib
import re
import socket
import statistics
import subprocess
import time

from launcher import Launcher, wait_until
from maps import OPEN, WALL
from measure import Run

BUILD = pathlib.Path(os.environ["BENCH_BUILD"])
RELEASE = os.environ.get("RELEASE")
TIMEOUT = 300  # seconds
CONTENT_LENGTH = re.compile(rb"(?i)content-length: (\d+)")
STAGE = re.compile(rb"(\w+);dur=([\d.]+)")
ALL_CPUS = os.sched_getaffinity(0)
FOUR_WAY = {}
EIGHT_WAY = {"diagonal": "no_corner_cutting"}


def encode(fields):
    return json.dumps(fields, separators=(",", ":")).encode()


@contextlib.contextmanager
def running_on(cpus):
    """Confines this thread, and what it starts meanwhile."""
    os.sched_setaffinity(0, cpus)
    try:
        yield
    finally:
        os.sched_setaffinity(0, ALL_CPUS)


class Endpoint:
    """A server on loopback. http.client would add about 0.1 ms of its own to both sides of a
    ratio, so this writes to a bare socket."""

    def __init__(self, port, pid, cpus=ALL_CPUS):
        self.port = port
        self.pid = pid
        self.cpus = cpus
        self.stages = {}  # the seconds in the last answer's Server-Timing
        self.waited = 0  # the seconds from the end of the last upload to the end of its answer

    def exchange(self, method, target, body=b"", times=1, statuses=range(200, 300)):
        """Sends a request `times` times on one connection. Returns the seconds from the first byte
        sent to the last received, and the answer's bytes, both of the last time."""
        request = (f"{method} {target} HTTP/1.1\r\nHost: localhost\r\n"
                   f"Content-Length: {len(body)}\r\n\r\n").encode() + body
        answer = bytearray()
        with socket.create_connection(("127.0.0.1", self.port), TIMEOUT) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with connection.makefile("rb") as stream:
                for _ in range(times):
                    began = time.perf_counter()
                    connection.sendall(request)
                    sent = time.perf_counter()
                    head = b"\n".join(iter(lambda: stream.readline().rstrip(), b""))
                    size = int(length[1]) if (length := CONTENT_LENGTH.search(head)) else 0
                    answer = answer if len(answer) == size else bytearray(size)
                    stream.readinto(answer)
                    seconds = time.perf_counter() - began
        assert int(head.split()[1]) in statuses, f"{target}: {head[:12]} {answer[:500]}"
        self.waited = began + seconds - sent
        self.stages = {name.decode(): float(ms) / 1e3 for name, ms in STAGE.findall(head)}
        return seconds, answer

    def seconds(self):
        """The server's own time for the last request."""
        return sum(self.stages[stage] for stage in ("decode", "solve", "encode"))

    def post(self, target, body, times=1):
        seconds, answer = self.exchange("POST", target, body, times)
        return seconds, json.loads(answer)

    def post_warm(self, target, body):
        """Times the second of two requests, as the peers are timed on their second pass."""
        with running_on(self.cpus):
            return self.post(target, body, times=2)

    def peak_megabytes(self):
        status = pathlib.Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    def prepare(self, map_, rules):
        """Stores a map. Returns the fields that name it, and the seconds until it was prepared."""
        body = encode(inline(map_) | rules)
        began = time.perf_counter()
        map_id = self.post("/v1/maps", body)[1]["id"]
        wait_until(lambda: json.loads(self.exchange("GET", f"/v1/maps/{map_id}")[1])["prepared"],
                   TIMEOUT, f"{map_.name} to be prepared")
        return {"map": map_id}, time.perf_counter() - began

    def batch(self, map_, fields):
        """A contestant that asks the map's queries in one request."""
        body = batch_body(map_, fields)

        def run():
            seconds, answer = self.post_warm("/v1/batch", body)
            return Run(seconds / len(map_.queries), map_.queries, costs_of(answer))
        return run

    def singles(self, map_, fields):
        """A contestant that asks each of the map's queries in a request of its own."""
        common = encode(fields)

        def run():
            times, costs = [], []
            with running_on(self.cpus):
                for query in map_.queries[-1:] + map_.queries:  # the first warms the server
                    seconds, answer = self.post(
                        "/v1/solve", common[:-1] + b"," + encode(ends_of(query))[1:])
                    times.append((seconds, self.stages["solve"]))
                    costs.append(cost_of(answer))
            whole, solve = map(statistics.fmean, zip(*times[1:]))
            return Run(whole, map_.queries, costs[1:], {"solve": solve})
        return run


@contextlib.contextmanager
def mazed(workers=None, binary=None):
    flags = ["--workers", workers] if workers else []
    with Launcher("--timeout-ms", TIMEOUT * 1000, *flags, binary=binary) as server:
        yield Endpoint(server.port, server.pid)


@contextlib.contextmanager
def mazed_on_one_cpu(binary=None):
    """One worker, the I/O thread and the client take turns on one CPU, which is what a peer's
    search gets. Otherwise a short request mostly times how fast an idle CPU wakes."""
    cpus = {max(ALL_CPUS)}
    with contextlib.ExitStack() as stack:
        with running_on(cpus):
            server = stack.enter_context(mazed(workers=1, binary=binary))
        yield Endpoint(server.port, server.pid, cpus)


def release_on_one_cpu():
    """The same for the program that $RELEASE names. It gives None if there is none."""
    return mazed_on_one_cpu(RELEASE) if RELEASE else contextlib.nullcontext()


@contextlib.contextmanager
def baseline_server(kind):
    with subprocess.Popen([BUILD / "baseline_server", kind], stdout=subprocess.PIPE) as process:
        try:
            yield Endpoint(int(process.stdout.readline()), process.pid)
        finally:
            process.kill()


def inline(map_):
    """The fields that send a map as row strings."""
    weighted = not any(OPEN in row for row in map_.rows)
    costs = {"costs": {str(cost): cost for cost in range(1, 10)}} if weighted else {}
    return {"maze": map_.rows} | costs


def ends_of(query):
    return {"source": query.source, "destination": query.destination}


def batch_body(map_, fields):
    return encode(fields | {"queries": list(map(ends_of, map_.queries))})


def cost_of(result):
    return result["cost"] if result["reachable"] else -1


def costs_of(answer):
    return list(map(cost_of, answer["results"]))


def matrix_body(map_, query):
    """A request for the length alone, with the maze as a matrix of 0 and 1."""
    digits = str.maketrans(WALL + OPEN, "01")
    matrix = ",".join(f"[{','.join(row.translate(digits))}]" for row in map_.rows)
    rest = encode(ends_of(query) | {"output": []})
    return f'{{"maze":[{matrix}],'.encode() + rest[1:]
