"""Maps with their queries: read from Moving AI files, or generated from a seed."""

import dataclasses
import itertools
import json
import math
import pathlib
import random
import re
import subprocess

from launcher import mazed_binary

WALL, OPEN = "@", "."


@dataclasses.dataclass(frozen=True)
class Query:
    source: tuple
    destination: tuple
    published: float = None  # the eight-way cost, good to 0.01


@dataclasses.dataclass(frozen=True)
class Map:
    name: str
    rows: list  # strings of WALL, OPEN and digits, which are costs
    queries: list

    def sample(self, count):
        """The middle query of each of `count` equal parts, since files go from short to long."""
        total = len(self.queries)
        count = min(count, total)
        picked = [self.queries[(2 * i + 1) * total // (2 * count)] for i in range(count)]
        return dataclasses.replace(self, queries=picked)

    def twice(self):
        return dataclasses.replace(self, queries=self.queries * 2)

    def with_terrain(self):
        """The same walls, with costs from 1 to 9 in patches of 16 by 16 cells."""
        rng = random.Random(1)
        rows = []
        for number, row in enumerate(self.rows):
            if number % 16 == 0:
                costs = rng.choices("1112359", k=len(row) // 16 + 1)
            rows.append("".join(row[16 * i:16 * i + 16].replace(OPEN, cost)
                                for i, cost in enumerate(costs)))
        return dataclasses.replace(self, rows=rows)

    def with_smooth_terrain(self):
        """The same walls, with costs from 1 to 9 that rise and fall like hills."""
        def cost(row, col):
            return str(round(5 + 2 * math.sin(row / 23 + 2 * math.sin(col / 71))
                             + 2 * math.sin(col / 31 + 2 * math.sin(row / 53))))

        return dataclasses.replace(self, name=f"{self.name}-hills", rows=[
            "".join(cell if cell == WALL else cost(row, col) for col, cell in enumerate(cells))
            for row, cells in enumerate(self.rows)])

    def write(self, folder):
        """Saves it in Moving AI's formats, and returns the paths of the .map and the .scen."""
        height, width = len(self.rows), len(self.rows[0])
        map_path, scen_path = folder / f"{self.name}.map", folder / f"{self.name}.scen"
        map_path.write_text(f"type octile\nheight {height}\nwidth {width}\nmap\n"
                            + "\n".join(self.rows) + "\n")
        scen_path.write_text("version 1\n" + "".join(
            "\t".join(map(str, [0, map_path.name, width, height, *query.source[::-1],
                                *query.destination[::-1], query.published or 0])) + "\n"
            for query in self.queries))
        return map_path, scen_path


def read_queries(path):
    queries = []
    for line in filter(str.strip, path.read_text().splitlines()[1:]):
        *cells, cost = line.split()[-5:]
        x, y, to_x, to_y = map(int, cells)
        queries.append(Query((y, x), (to_y, to_x), float(cost)))
    return queries


def read_folder(folder, suffixes=(".scen", ".map.scen")):
    """Each NAME.map that has queries, taken from the first NAME + suffix that exists."""
    maps = []
    for path in sorted(pathlib.Path(folder).glob("*.map"), key=lambda path: path.name.lower()):
        scenarios = [scen for scen in map(path.with_suffix, suffixes) if scen.exists()]
        if scenarios:
            rows = [re.sub("[GS]", OPEN, re.sub("[^.GS]", WALL, row))
                    for row in path.read_text().splitlines()[4:] if row]
            maps.append(Map(path.stem, rows, read_queries(scenarios[0])))
    if not maps:
        raise SystemExit(f"{folder} holds no .map file with a .scen file beside it")
    return maps


def maze(rng, side, width=1):
    """A depth-first maze without loops, whose corridors are `width` cells wide."""
    count = side // (width + 1)
    made = subprocess.check_output([mazed_binary(), "generate", "--json", f"--rows={count}",
                                    f"--cols={count}", f"--seed={rng.getrandbits(32)}"])
    plan = json.loads(made)["request"]["maze"]
    # Rooms are widened. The outer wall stands only below and on the right, if there is space.
    places = [min(2 * (at // (width + 1)) + 1 + (at % (width + 1) == width), 2 * count)
              for at in range(side)]
    return [[OPEN if plan[row][col] == OPEN else WALL for col in places] for row in places]


def rooms(rng, side, step=32):
    """Square rooms with a door in each wall."""
    lines = range(step, side - 1, step)
    cells = [[OPEN] * side for _ in range(side)]
    for line in lines:
        for i in range(side):
            cells[line][i] = cells[i][line] = WALL
        for first, end in zip([-1, *lines], [*lines, side]):
            cells[line][rng.randrange(first + 1, end)] = OPEN
            cells[rng.randrange(first + 1, end)][line] = OPEN
    return cells


def noise(rng, side, share=0.25):
    """That share of the cells are walls, and so are those cut off from the open middle row."""
    unseen = [rng.choices((True, False), (1 - share, share), k=side) + [False]
              for _ in range(side)]
    unseen[side // 2][:side] = [True] * side
    unseen.append([False] * side)
    cells = [[WALL] * side for _ in range(side)]
    stack = [(side // 2, 0)]
    while stack:
        row, col = stack.pop()
        if unseen[row][col]:
            unseen[row][col], cells[row][col] = False, OPEN
            stack += (row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)
    return cells


def warehouse(_, side):
    """Shelves of 2 by 10 cells between aisles of 2, with a bay at each end."""
    bay = side // 7
    return [[WALL if row % 4 >= 2 and bay <= col < side - bay and col % 12 >= 2 else OPEN
             for col in range(side)] for row in range(side // 2)]


def open_ground(rng, side):
    """A few solid buildings, each on a plot of its own."""
    plot = side // 8
    cells = [[OPEN] * side for _ in range(side)]
    for top, left in rng.sample(list(itertools.product(range(0, 8 * plot, plot), repeat=2)), 16):
        height, width = rng.randrange(2, plot - 1), rng.randrange(2, plot - 1)
        for row in cells[top + 1:top + 1 + height]:
            row[left + 1:left + 1 + width] = WALL * width
    return cells


KINDS = {
    "maze": maze,
    "corridors2": lambda rng, side: maze(rng, side, width=2),
    "corridors16": lambda rng, side: maze(rng, side, width=16),
    "rooms": rooms,
    "small-rooms": lambda rng, side: rooms(rng, side, step=8),
    "noise": noise,
    "noise35": lambda rng, side: noise(rng, side, share=0.35),
    "open": open_ground,
    "warehouse": warehouse,
}


def generate(kind, side, query_count=200):
    """Every open cell of the map can reach every other."""
    rng = random.Random(side)
    rows = ["".join(row) for row in KINDS[kind](rng, side)]

    def open_cell():
        while True:
            row, col = rng.randrange(len(rows)), rng.randrange(side)
            if rows[row][col] == OPEN:
                return row, col

    return Map(f"{kind}-{side}", rows,
               [Query(open_cell(), open_cell()) for _ in range(query_count)])


def serpentine(side):
    """One corridor that winds through every second row, and the query from end to end."""
    gaps = [WALL * (side - 1) + OPEN, OPEN + WALL * (side - 1)]
    rows = [gaps[row // 2 % 2] if row % 2 else OPEN * side for row in range(side)]
    return Map(f"serpentine-{side}", rows, [Query((0, 0), (side - 1, rows[-1].index(OPEN)))])


def pillars(cols):
    """Eight rows. Every corner of a line of pillars looks along the whole map, and a wall hides
    the destination, so a search that scans from each corner grows with the square of `cols`."""
    rows = [OPEN * cols] * 4 + [(OPEN + WALL + 2 * OPEN) * (cols // 4), OPEN * cols, WALL * cols,
                                OPEN * cols]
    return Map(f"pillars-{cols}", rows, [Query((0, 0), (7, cols - 1))])


def pillars_with_door(cols, height):
    """The same under more open rows, and the destination is reached by a door at the far end."""
    rows = [OPEN * cols] * (height - 8) + pillars(cols).rows
    rows[-2] = WALL * (cols - 1) + OPEN
    return Map(f"pillars-{height}x{cols}-door", rows, [Query((0, 0), (height - 1, cols - 1))])
