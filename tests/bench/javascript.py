"""The JavaScript package under Node.js, one call for each query, beside npm's pathfinders."""

import dataclasses
import gzip
import os
import pathlib

import maps
import peers
from measure import race
from report import Comparison, mean
from searches import MOVES
from service import inline, mazed_on_one_cpu

WARM_UP = 20  # passes over the queries, in which V8 compiles the hot code


def warm(name, map_):
    """As peers.npm(), for a contestant that is quick enough to be warmed up fully."""
    repeated = dataclasses.replace(map_, queries=map_.queries * WARM_UP)
    return peers.piped(["node", peers.SCRIPT, name], repeated, map_.queries)


def package(bench):
    """the JavaScript package, against PathFinding.js, l1-path-finder and a native batch"""
    table = Comparison()
    with mazed_on_one_cpu() as server:
        for map_ in bench.maps:
            table.add(map_, race({
                "moves": warm("mazed-moves", map_),
                "path": warm("mazed-path", map_),
                "prepared": warm("mazed-prepared", map_),
                "batch": peers.npm("mazed-batch", map_),
                "native batch": server.batch(map_, inline(map_) | MOVES),
                "PathFinding.js (sampled)": peers.npm("pathfinding-with-copy", map_.sample(5)),
                "l1": peers.npm("l1-path-finder", map_),
            }, rounds=1))
    plain = table.ratios("PathFinding.js ÷ moves", "moves", "PathFinding.js (sampled)")
    table.ratios("PathFinding.js ÷ path", "path", "PathFinding.js (sampled)")
    prepared = table.ratios("l1 ÷ prepared", "prepared", "l1")
    batch = table.ratios("batch ÷ native", "native batch", "batch")
    table.print("The JavaScript package, four-way")
    scripts = pathlib.Path(os.environ["NPM_FOLDER"]).glob("*.js")
    size = sum(len(gzip.compress(script.read_bytes())) for script in scripts)
    bench.targets.at_least("JavaScript, against PathFinding.js with its copy", mean(plain), 1000)
    bench.targets.at_least("JavaScript, prepared, against l1-path-finder", mean(prepared), 2)
    bench.targets.at_most("JavaScript, a batch, against the native one", mean(batch), 2)
    bench.targets.at_most("JavaScript, the code and the module, gzipped", size / 1e3, 250, " kB")


def small_maps(bench):
    """the JavaScript package on maps of about 30 by 30 cells, against easystar.js"""
    table = Comparison()
    for kind in "noise", "noise35", "corridors2", "small-rooms":
        map_ = maps.generate(kind, 30)
        table.add(map_, race({"map": warm("mazed-path", map_),
                              "inline": warm("mazed-inline", map_),
                              "easystar.js": warm("easystar", map_)}, bench.rounds))
    table.ratios("easystar.js ÷ map", "map", "easystar.js")
    table.ratios("easystar.js ÷ inline", "inline", "easystar.js")
    table.print("The JavaScript package on small maps, `path`")
