"""Traffic that an ordinary client cannot make, and what the server says of itself meanwhile."""

import contextlib
import gzip
import http.client
import json
import os
import pathlib
import re
import socket

from client import read_answer
from launcher import MAX_WAIT, wait_until
from mazes import EXAMPLE_REQUEST

EXAMPLE_BODY = json.dumps(EXAMPLE_REQUEST).encode()
SPARES = 3  # threads that run small jobs while every worker has a long one

# A sanitizer's own memory hides the server's.
MEASURES_MEMORY = not os.environ.get("SANITIZE")


def open_maze(side):
    return ["1" * side] * side


def endless_request(**fields):
    """Keeps a worker busy for minutes: backtracking tries an open maze with no way to its end."""
    side = 700
    maze = open_maze(side)[2:] + ["1" * (side - 2) + "00", "1" * (side - 2) + "01"]
    return {"maze": maze, "algorithm": "backtracking", "output": [], **fields}


def padded_example(size):
    return EXAMPLE_BODY.ljust(size)


def head(length, target="/v1/solve", extra=""):
    return (f"POST {target} HTTP/1.1\r\nHost: test\r\nContent-Length: {length}\r\n{extra}\r\n"
            .encode())


class Wire:
    """A connection that sends exactly the bytes it is given."""

    def __init__(self, server, receive_buffer=None):
        self.socket = socket.socket()
        self.socket.settimeout(MAX_WAIT)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect((server.host, server.port))

    def send(self, data):
        self.socket.sendall(data)
        return self

    def post(self, body, target="/v1/solve"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.send(head(len(body), target) + body)

    def response(self):
        """The next answer, with its body unread."""
        response = http.client.HTTPResponse(self.socket)
        response.begin()
        return response

    def answer(self, target="/v1/solve", method="POST"):
        return read_answer(self.response(), method, target)

    def is_closed(self):
        """Whether the server has ended the connection. It does not wait."""
        self.socket.setblocking(False)
        try:
            return self.socket.recv(1, socket.MSG_PEEK) == b""
        except BlockingIOError:
            return False
        except ConnectionError:
            return True
        finally:
            self.socket.settimeout(MAX_WAIT)

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


@contextlib.contextmanager
def wires(server, count):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(Wire(server)) for _ in range(count)]


def metric(server, name, **labels):
    """The sum of the samples that have this name and these labels."""
    samples = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", server.get("/metrics").text, re.MULTILINE)
    return sum(float(value) for found, value in samples
               if all(f'{key}="{wanted}"' in found for key, wanted in labels.items()))


def wait_for_metric(server, name, value, **labels):
    wait_until(lambda: metric(server, name, **labels) == value, what=f"{name} to be {value}")


@contextlib.contextmanager
def busy_workers(server, count=1, spares=SPARES):
    """Keeps that many workers and spare threads busy, and gives the connections that do so."""
    body = gzip.compress(json.dumps(endless_request()).encode())  # a spare takes only small bodies
    with wires(server, count + spares) as clients:
        for client in clients:
            client.send(head(len(body), extra="Content-Encoding: gzip\r\n") + body)
        wait_for_metric(server, "mazed_workers_busy", count)
        wait_for_metric(server, "mazed_spares_busy", spares)
        yield clients


def resident_bytes(server, peak=False):
    status = pathlib.Path(f"/proc/{server.pid}/status").read_text()
    return 1024 * int(re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[1])
