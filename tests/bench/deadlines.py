"""How long a body that is one long run of something holds a worker past its deadline."""

from measure import Run, race
from report import print_table
from service import baseline_server, mazed

BODY_BYTES = 60 << 20
TIMEOUT_MS = 2
FRAMES = {
    "after a sheet": "1,1{}",
    "before a sheet": "{}1,1",
    "between rows": "1,1\n{}\n1,1",
    "in source code": "m = [[1,{}1]]",
    "in a matrix": "[[1,{}1]]",
    "in a request": '{"maze":[[1]],"via":[{}1]}',
    "in a line drawing": "+-+-+\n|{}|\n+-+-+",
}
RUNS = {"commas": ",", "spaces": " ", "line feeds": "\n", "digits": "1", "blocks": "█",
        "quoted cells": '"1",'}


def waiting_for(server, body):
    """A contestant that times the answer from the end of the upload. A refusal is an answer."""
    def run():
        server.exchange("POST", f"/v1/solve?timeout_ms={TIMEOUT_MS}", body,
                        statuses=(200, 400, 413, 422, 504))
        return Run(server.waited)
    return run


def deadlines(bench):
    """how late the answer to a 60 MiB run of one thing comes, after a deadline of 2 ms"""
    rows = []
    with baseline_server("floor") as floor, mazed() as ours:
        for place, frame in FRAMES.items():
            rows.append([place])
            for unit in map(str.encode, RUNS.values()):
                body = frame.encode().replace(b"{}", unit * (BODY_BYTES // len(unit)))
                times = race({"floor": waiting_for(floor, body), "ours": waiting_for(ours, body)},
                             bench.rounds)
                rows[-1].append(max(0, 1e3 * (times["ours"] - times["floor"]) - TIMEOUT_MS))
    print_table("Milliseconds past the deadline, less the floor's wait", ["run", *RUNS], rows)
    bench.targets.at_most("a long run of anything, time past the deadline",
                          max(max(row[1:]) for row in rows), 50, " ms")
