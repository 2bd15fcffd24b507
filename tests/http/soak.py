"""Sends a mix of requests to a server on loopback, and fails unless its memory stays flat."""

import argparse
import json
import multiprocessing
import time

from client import Server
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST
from traffic import EXAMPLE_BODY, Wire, head, metric, open_maze, padded_example, resident_bytes

ROUNDS, CLIENTS = 10, 4
REQUESTS_PER_CONNECTION = 200
MOST_SECONDS = 1800
MIB = 1 << 20
ALLOWED_GROWTH = 2 * MIB  # three bytes for each of a million requests


def request_mix(map_id):
    """(request, status, text that the answer holds) for one connection."""
    def post(target, body):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return head(len(body), target) + body

    maze = {"maze": EXAMPLE_REQUEST["maze"]}
    ends = {"source": [0, 0], "destination": [7, 5]}
    solved = f'"length":{EXAMPLE_LENGTH},'.encode()
    common = [
        (post("/v1/solve", EXAMPLE_BODY), 200, solved),
        (post("/v1/solve?output=moves", {"map": map_id, **ends}), 200, solved),
        (post("/v1/batch", {**maze, "queries": [ends] * 5}), 200, solved),
        (post("/v1/table", {**maze, "sources": [[0, 0], [7, 5]]}), 200, b"[[0,12],[12,0]]"),
        (post("/v1/field", {**maze, "sources": [[0, 0]]}), 200, b"[[0,1,2,"),
        (post("/v1/solve?diagonal=always", b"S..\n.#.\n..E\n"), 200, b'"length":3,'),
        (post("/v1/solve", b'{"maze": [[1,'), 400, b"invalid_json"),
        (post("/v1/solve", {**maze, "dest": [1, 1]}), 422, b"unknown_field"),
        (post("/nowhere", b"x"), 404, b"not_found"),
    ]
    rare = [
        (post("/v1/solve", padded_example(200_000)), 200, solved),
        (post("/v1/solve", {"maze": open_maze(200), "algorithm": "astar"}), 200, b'"length":398,'),
        (b"GET /metrics HTTP/1.1\r\nHost: test\r\n\r\n", 200, b"mazed_workers"),
    ]
    return rare + [common[i % len(common)] for i in range(REQUESTS_PER_CONNECTION - len(rare))]


class Target:
    """What a client process needs to know of the server."""

    def __init__(self, server):
        self.host, self.port = server.host, server.port
        self.mix = request_mix(server.post("/v1/maps", {"maze": EXAMPLE_REQUEST["maze"]})
                               .ok(201)["id"])

    def use_one_connection(self, _):
        """It ends with an upload that is given up."""
        with Wire(self) as wire, wire.socket.makefile("rb") as reader:
            for request, status, text in self.mix:
                wire.send(request)
                headers = b"".join(iter(lambda: reader.readline() or b"\r\n", b"\r\n"))
                body = reader.read(int(headers.split(b"Content-Length:")[1].split()[0]))
                assert int(headers.split()[1]) == status and text in body, (headers, body)
            wire.send(head(50_000) + b"{")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=int)
    connections = max(1, parser.parse_args().requests // REQUESTS_PER_CONNECTION // ROUNDS)
    until = time.monotonic() + MOST_SECONDS
    resident = []
    with open("/dev/null", "wb") as log, multiprocessing.Pool(CLIENTS) as clients, \
            Server(stdout=log) as server:
        target = Target(server)
        for _ in range(ROUNDS):
            work = clients.map_async(target.use_one_connection, range(connections))
            work.get(timeout=until - time.monotonic())
            resident.append(resident_bytes(server))
            print(f"{metric(server, 'mazed_requests_total'):9.0f} requests: "
                  f"{resident[-1] / MIB:.2f} MiB resident, "
                  f"{metric(server, 'mazed_memory_used_bytes') / MIB:.2f} MiB counted", flush=True)
    growth = max(resident[-3:]) - max(resident[:3])
    print(f"Resident memory grew by {growth / MIB:.2f} MiB from the first rounds to the last.")
    raise SystemExit("That is not flat." if growth > ALLOWED_GROWTH else 0)


if __name__ == "__main__":
    main()
