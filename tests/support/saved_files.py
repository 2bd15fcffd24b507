"""A matrix of 0 and 1, written in each of the forms that people save."""

import struct
import zlib

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def serpentine(side):
    """A walled maze of an odd side, with a gap in its top and one in its bottom."""
    def wall(row):
        gap = side - 2 if row // 2 % 2 else 1
        return [0] * gap + [1] + [0] * (side - gap - 1)
    corridor = [0] + [1] * (side - 2) + [0]
    return [corridor if row % 2 else wall(row) for row in range(side)]


def as_png(maze, claimed_size=None):
    def chunk(name, data):
        return struct.pack(f">I4s{len(data)}sI", len(data), name, data, zlib.crc32(name + data))
    header = struct.pack(">IIBxxxx", *(claimed_size or (len(maze[0]), len(maze))), 8)
    rows = b"".join(b"\0" + bytes(row) for row in maze).replace(b"\1", b"\xff")
    return (PNG_SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1))
            + chunk(b"IEND", b""))


def png_size(png):
    """Width and height."""
    assert png.startswith(PNG_SIGNATURE)
    return struct.unpack(">II", png[16:24])


def as_text(maze, values="01", separator="", line="{}\n"):
    return "".join(line.format(separator.join(values[cell] for cell in row)) for row in maze)


def as_pgm(maze):
    greys = bytes(254 if cell else 205 for row in maze for cell in row)
    return b"P5\n# a robot's map\n%d %d\n255\n" % (len(maze[0]), len(maze)) + greys


def as_moving_ai(maze):
    return f"type octile\nheight {len(maze)}\nwidth {len(maze[0])}\nmap\n" + as_text(maze, "@.")


FORMS = {
    "csv": lambda maze: as_text(maze, separator=","),
    "excel": lambda maze: "\ufeffFloor 2;;\r\n" + as_text(maze, separator=";", line="{}\r\n"),
    "unicode text": lambda maze: as_text(maze, ["FALSE", "TRUE"], "\t", "{}\r\n").encode("utf-16"),
    "size line": lambda maze: f"{len(maze)} {len(maze[0])}\n" + as_text(maze, separator=" "),
    "brackets": lambda maze: as_text(maze, separator=" ", line="[ {} ]\n"),
    "drawing": lambda maze: as_text(maze, "█ "),
    "numpy": lambda maze: "[" + as_text(maze, ["0.", "1."], " ", " [{}] \r\n").strip() + "]",
    "python": lambda maze: str([[bool(cell) for cell in row] for row in maze]),
    "moving ai": as_moving_ai,
    "pgm": as_pgm,
    "png": as_png,
}
