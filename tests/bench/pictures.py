"""How long it takes to see the maze in a large picture."""

from maze_pictures import Drawing, Maze, saved
from measure import Run, race
from report import print_table
from service import mazed

SIZE = 4000, 3000


def timed(server, target, picture):
    return lambda: Run(server.post(target, picture)[0])


def pictures(bench):
    """a maze in a picture of 4000×3000 pixels, as a person sees it and as cells"""
    rows = []
    with mazed(workers=1) as server:
        for rooms, pitch, wall in (15, 190, 20), (200, 14, 3):
            drawing = Drawing(Maze(1, size=rooms), pitch, wall, margin=60).caption()
            page = drawing.image.resize(SIZE)
            for name, options in [("PNG", {"compress_level": 1}), ("JPEG", {}), ("GIF", {}),
                                  ("WEBP", {"method": 0})]:
                picture = saved(page.convert("L") if name == "GIF" else page, name, **options)
                times = race({read: timed(server, f"/v1/solve?output=&read={read}", picture)
                              for read in ("maze", "cells")}, bench.rounds)
                rows.append([f"{rooms}×{rooms} rooms, {name}", 1e3 * times["maze"],
                             1e3 * times["cells"], times["maze"] / times["cells"]])
    bench.targets.at_most("a 4000×3000 picture", max(row[1] for row in rows), 1000, " ms")
    print_table("One request with a 4000×3000 picture",
                ["picture", "ms", "ms as cells", "ratio"], rows)
