"""Holds mazed against the published cost of every line of a folder's .scen files: inline under
`auto` and `jps`, and through a prepared stored map. A changing map is played on a live map."""

import argparse
import dataclasses
import sys

import dynamic
import maps
from measure import TOLERANCE
from service import EIGHT_WAY, batch_body, costs_of, inline, mazed

BATCH_SIZE = 2000


def faults(server, map_, fields, algorithm=None):
    """Yields a line for each wrong answer. `algorithm` is the one that must have answered."""
    for first in range(0, len(map_.queries), BATCH_SIZE):
        part = dataclasses.replace(map_, queries=map_.queries[first:first + BATCH_SIZE])
        _, answer = server.post("/v1/batch", batch_body(part, fields | {"output": []}))
        for query, cost, result in zip(part.queries, costs_of(answer), answer["results"],
                                       strict=True):
            if abs(cost - query.published) > TOLERANCE:
                yield f"{query}: the cost is {cost}"
            elif algorithm and result["algorithm"] != algorithm:
                yield f"{query}: {result['algorithm']} answered, not {algorithm}"


def report(what, total, found):
    print(f"{what}: {total - len(found)} of {total} match", *found[:5], sep="\n  ", flush=True)
    return len(found)


def check(server, map_):
    """Prints a line for each way of asking, and returns how many answers were wrong."""
    stored, _ = server.prepare(map_, EIGHT_WAY)
    ways = {"auto": (inline(map_) | EIGHT_WAY, None),
            "jps": (inline(map_) | EIGHT_WAY | {"algorithm": "jps"}, "jps"),
            "stored": (stored, "index")}
    wrong = 0
    for way, (fields, algorithm) in ways.items():
        wrong += report(f"{map_.name}, {way}", len(map_.queries),
                        list(faults(server, map_, fields, algorithm)))
    server.exchange("DELETE", f"/v1/maps/{stored['map']}")
    return wrong


def check_changing(server, rounds):
    found = [fault for map_, fields, _ in dynamic.play_live(server, rounds)
             for fault in faults(server, map_, fields)]
    return report(f"{rounds[0].map.name}, live", sum(len(each.map.queries) for each in rounds),
                  found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--sample", type=int, help="this many lines of each file, evenly spread")
    parser.add_argument("--dynamic", metavar="FOLDER", help="of .scen and .patch files")
    options = parser.parse_args()
    if not options.folder:
        sys.exit("name a folder of Moving AI .map and .scen files: make conformance MAPS=folder")
    with mazed() as server:
        wrong = sum(check(server, map_.sample(options.sample or len(map_.queries)))
                    for map_ in maps.read_folder(options.folder))
        if options.dynamic:
            wrong += sum(check_changing(server, rounds)
                         for rounds in dynamic.read_folder(options.dynamic))
    sys.exit(f"{wrong} answers are wrong" if wrong else 0)


if __name__ == "__main__":
    main()
