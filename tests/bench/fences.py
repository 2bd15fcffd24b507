"""One maze, sent as the fences of its cells and as a grid of twice the size."""

import dataclasses
import random

import maps
from maps import OPEN, WALL, Map, Query
from measure import race
from report import print_table
from searches import MOVES
from service import inline, mazed_on_one_cpu

SIDE = 1000


def both_forms():
    """The maze as hexadecimal wall bits and as cells, with the same queries on each."""
    rng = random.Random(SIDE)
    rows = [WALL * (2 * SIDE + 1)] + [WALL + "".join(row) for row in maps.maze(rng, 2 * SIDE)]
    ends = [[(rng.randrange(SIDE), rng.randrange(SIDE)) for _ in range(2)] for _ in range(8)]

    def wall_bits(row, col):
        sides = rows[row - 1][col], rows[row][col + 1], rows[row + 1][col], rows[row][col - 1]
        return "%x" % sum(1 << bit for bit, side in enumerate(sides) if side != OPEN)

    places = range(1, 2 * SIDE, 2)
    return (Map("bits", ["".join(wall_bits(row, col) for col in places) for row in places],
                [Query(*pair) for pair in ends]),
            Map("cells", rows, [Query(*((places[row], places[col]) for row, col in pair))
                                for pair in ends]))


def fences(bench):
    """a 1000×1000 maze as wall bits, against the same maze as 2001×2001 cells"""
    bits, cells = both_forms()
    with mazed_on_one_cpu() as server:
        by_bits = server.singles(bits, {"maze": bits.rows, "wall_bits": "URDL"} | MOVES)

        def doubled():
            run = by_bits()
            return dataclasses.replace(run, questions=cells.queries,
                                       costs=[2 * cost for cost in run.costs])

        times = race({"bits": doubled, "cells": server.singles(cells, inline(cells) | MOVES)},
                     bench.rounds)
    rows = [[work, 1e3 * times["bits" + part], 1e3 * times["cells" + part],
             times["cells" + part] / times["bits" + part]]
            for work, part in [("the whole request", ""), ("its `solve` stage", " solve")]]
    print_table("A perfect maze in single requests, `moves`, ms",
                ["work", "1000×1000 wall bits", "2001×2001 cells", "cells ÷ bits"], rows)
    bench.targets.at_least("a maze as wall bits, against the same as cells", rows[0][3], 1)
