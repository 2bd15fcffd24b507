"""Pictures of mazes as people download them, each with the rooms that its one route crosses."""
import io
import math
import random
from collections import defaultdict

from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

# Whether a point of the square from -1 to 1 belongs to the outline.
OUTLINES = {
    "box": lambda x, y: True,
    "disc": lambda x, y: x * x + y * y <= 1,
    "L": lambda x, y: x < 0 or y > 0,
    "U": lambda x, y: abs(x) > 0.35 or y > 0.1,
    "cross": lambda x, y: min(abs(x), abs(y)) < 0.45,
    "triangle": lambda x, y: 2 * abs(x) <= y + 1,
    "heart": lambda x, y: x * x + (0.3 - 1.2 * y - math.sqrt(abs(x)) * 0.8) ** 2 <= 1,
}


def squares(size):
    return [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
            for x in range(size) for y in range(size)]


def hexagons(size):
    turns = [math.pi / 6 + math.pi / 3 * i for i in range(6)]
    return [[(x + y % 2 / 2 + 0.5 + math.cos(turn) / 3 ** 0.5,
              y * 3 ** 0.5 / 2 + 0.6 + math.sin(turn) / 3 ** 0.5) for turn in turns]
            for x in range(size) for y in range(size)]


def triangles(size):
    height = 3 ** 0.5 / 2 * 1.5
    return [[(x * 0.75, (y + up) * height), (x * 0.75 + 1.5, (y + up) * height),
             (x * 0.75 + 0.75, (y + 1 - up) * height)]
            for x in range(size * 4 // 3) for y in range(size * 3 // 4) for up in [(x + y) % 2]]


def rings(size):
    def arc(radius, first, end):
        return [(size / 2 + radius * math.cos(i * math.pi / 96),
                 size / 2 + radius * math.sin(i * math.pi / 96)) for i in range(first, end)]

    rooms = [arc(1, 0, 192)]
    for ring in range(1, size // 2):
        step = 32 >> (ring.bit_length() - 1)
        rooms += [arc(ring, i, i + step + 1) + arc(ring + 1, i, i + step + 1)[::-1]
                  for i in range(0, 192, step)]
    return rooms


TILINGS = {tiling.__name__: tiling for tiling in (squares, hexagons, triangles, rings)}


def middle(points):
    return tuple(sum(axis) / len(points) for axis in zip(*points))


class Maze:
    """A perfect maze. `sides` maps two rooms, or a room and None, to the lines between them."""

    def __init__(self, seed, tiling="squares", outline="box", size=12, openings=2):
        self.random = random.Random(seed)
        self.rooms = [room for room in TILINGS[tiling](size)
                      if OUTLINES[outline](*(2 * axis / size - 1 for axis in middle(room)))]
        owners = defaultdict(list)
        for index, room in enumerate(self.rooms):
            corners = [(round(x + 1e-7, 4), round(y + 1e-7, 4)) for x, y in room]
            for line in zip(corners, corners[1:] + corners[:1]):
                owners[tuple(sorted(line))].append(index)
        self.sides = defaultdict(list)
        for line, rooms in owners.items():
            outer = None if tiling == "rings" else line
            self.sides[(*rooms, outer)[:2]].append(line)
        self.carve()
        self.openings = []
        outer = [side for side in self.sides if not isinstance(side[1], int)
                 and side[0] in self.parent]
        while len(self.openings) < openings:
            side = self.random.choice(outer)
            place = middle([point for line in self.sides[side] for point in line])
            if all(math.dist(place, other) > size / 3 for _, other in self.openings):
                self.openings.append((side[0], place))
                self.sides[side] = []
                outer.remove(side)

    def carve(self):
        neighbours = defaultdict(list)
        for a, b in (side for side in self.sides if isinstance(side[1], int)):
            neighbours[a].append(b)
            neighbours[b].append(a)
        stack = [len(self.rooms) // 2]
        self.parent = {stack[0]: None}
        branching = self.random.choice([0, 0.3])
        while stack:
            at = self.random.randrange(len(stack)) if self.random.random() < branching else -1
            unseen = [room for room in neighbours[stack[at]] if room not in self.parent]
            if not unseen:
                stack.pop(at)
                continue
            room = self.random.choice(unseen)
            self.parent[room] = stack[at]
            self.sides[tuple(sorted((room, stack[at])))] = []
            stack.append(room)

    def rooms_between(self, first, last):
        def ancestors(room):
            line = [room]
            while self.parent[line[-1]] is not None:
                line.append(self.parent[line[-1]])
            return line

        up, down = ancestors(first), ancestors(last)
        shared = len(set(up) & set(down))
        return up[:len(up) - shared + 1] + down[:len(down) - shared][::-1]


class Drawing:
    """`ends` are where the route must start and end, as (x, y), and `way` is its rooms."""

    def __init__(self, maze, pitch=16, wall=2, margin=30, smooth=False, ink="black", paper="white"):
        self.maze, self.pitch, self.margin = maze, pitch, margin + wall / 2
        far = [max(axis) for axis in zip(*(point for room in maze.rooms for point in room))]
        self.size = tuple(math.ceil(axis * pitch + 2 * self.margin) for axis in far)
        fine = 4 if smooth else 1
        image = Image.new("RGB", [side * fine for side in self.size], paper)
        draw = ImageDraw.Draw(image)
        for line in (line for lines in maze.sides.values() for line in lines):
            ends = [complex(*self.pixel(point)) * fine for point in line]
            along = (ends[1] - ends[0]) / abs(ends[1] - ends[0]) * (wall * fine - 1) / 2
            corners = [ends[0] - along * (1 + 1j), ends[0] - along * (1 - 1j),
                       ends[1] + along * (1 + 1j), ends[1] + along * (1 - 1j)]
            corners = [(round(z.real - 0.5), round(z.imag - 0.5)) for z in corners]
            draw.polygon(corners, ink)
            draw.line(corners, ink)  # a polygon one pixel wide has holes
        self.image = image.reduce(fine)
        openings = sorted(maze.openings, key=lambda opening: opening[1][::-1])
        self.ends = [self.pixel(place) for _, place in openings]
        self.way = maze.rooms_between(openings[0][0], openings[-1][0]) if openings else []

    def pixel(self, point):
        return tuple(axis * self.pitch + self.margin for axis in point)

    def mark(self, colours=("red", "lime"), radius=0.25, outline=None):
        rooms = self.maze.random.sample(sorted(self.maze.parent), 2)
        while math.dist(*(middle(self.maze.rooms[room]) for room in rooms)) < 2:
            rooms = self.maze.random.sample(sorted(self.maze.parent), 2)
        self.way = self.maze.rooms_between(*rooms)
        self.ends = [self.pixel(middle(self.maze.rooms[room])) for room in rooms]
        reach = radius * self.pitch
        for (x, y), colour in zip(self.ends, colours):
            ImageDraw.Draw(self.image).ellipse([x - reach, y - reach, x + reach - 1, y + reach - 1],
                                               fill=colour, outline=outline)
        return self

    def paint_solution(self, colour="red", width=0.25):
        """Through the middles of the rooms, and of the sides that part them."""
        corners = [{(round(x, 3), round(y, 3)) for x, y in self.maze.rooms[room]}
                   for room in self.way]
        points = [self.ends[0]]
        for room, own, following in zip(self.way, corners, corners[1:] + [None]):
            points.append(self.pixel(middle(self.maze.rooms[room])))
            if following and own & following:
                points.append(self.pixel(middle(own & following)))
        ImageDraw.Draw(self.image).line(points + [self.ends[-1]], colour,
                                        max(1, round(width * self.pitch)), "curve")
        return self

    def write(self, text, place, height, colour="black", opacity=255):
        font = ImageFont.load_default()
        mask = Image.new("L", (6 * len(text), 11))
        ImageDraw.Draw(mask).text((0, 0), text, fill=opacity, font=font)
        mask = mask.resize((mask.width * height // 11, height), Image.BILINEAR)
        self.image.paste(colour, (int(place[0] - mask.width / 2), int(place[1] - height / 2)), mask)
        return self

    def caption(self):
        height = int(self.margin * 0.6)
        self.write("Can you find the way?", (self.size[0] / 2, self.margin / 2), height)
        return self.write("Finish", (self.ends[-1][0], self.size[1] - self.margin / 2), height)

    def arrows(self, length=2, depth=0, head=0.3):
        """One at each opening, which reaches `depth` rooms into it. All sizes are in rooms."""
        for (room, place) in self.maze.openings:
            inward = complex(*middle(self.maze.rooms[room])) - complex(*place)
            inward *= self.pitch / abs(inward)
            tip = complex(*self.pixel(place)) + depth * inward
            shape = [0, -0.6 + head * 1j, -0.6 + head / 3 * 1j, -length + head / 3 * 1j]
            shape += [z.conjugate() for z in shape[:0:-1]]
            ImageDraw.Draw(self.image).polygon(
                [((tip + z * inward).real, (tip + z * inward).imag) for z in shape], "black")
        return self

    def watermark(self, colour="grey"):
        centre = [side / 2 for side in self.size]
        return self.write("sample", centre, self.size[0] // 4, colour, 120)

    def frame(self):
        ImageDraw.Draw(self.image).rectangle([2, 2, self.size[0] - 3, self.size[1] - 3],
                                             outline="black", width=2)
        return self

    def illustrate(self):
        """Adds a heap of pebbles below the maze, with more lines than that has."""
        width, height = self.size
        self.image = ImageOps.expand(self.image, (0, 0, 0, width // 2), "white")
        self.size = self.image.size
        for _ in range(40):
            x, y, side = (self.maze.random.uniform(*span) * width
                          for span in [(0.1, 0.7), (0, 0.3), (0.05, 0.18)])
            ImageDraw.Draw(self.image).ellipse([x, height + y, x + side, height + y + side],
                                               "white", "black", 2)
        return self

    def grain(self):
        noise = self.maze.random.randbytes(self.size[0] * self.size[1])
        noise = Image.frombytes("L", self.size, noise).convert("RGB")
        self.image = Image.blend(self.image, noise, 0.35)
        return self

    def blur(self):
        self.image = self.image.filter(ImageFilter.GaussianBlur(self.pitch / 20))
        return self

    def shade(self):
        light = Image.linear_gradient("L").resize(self.size).point(lambda level: level * 0.65)
        self.image.paste("black", mask=light)
        return self

    def negative(self):
        self.image = ImageOps.invert(self.image)
        return self

    def saved(self, format="PNG", **options):
        return saved(self.image, format, **options)

    def rooms_near(self, pixels):
        rooms = Image.new("I", self.size, -1)
        for index, room in enumerate(self.maze.rooms):
            ImageDraw.Draw(rooms).polygon([self.pixel(point) for point in room], fill=index)
        return {rooms.getpixel((x + i, y + j)) for x, y in pixels for i in (-1, 1) for j in (-1, 1)
                if 0 <= x + i < self.size[0] and 0 <= y + j < self.size[1]}

    def fault(self, answer):
        """What is wrong with an answer that has its path; None if it follows the maze."""
        if not answer.get("path"):
            return f"no route: {answer}"
        path = [(col, row) for row, col in answer["path"]]
        if math.dist(path[0], self.ends[0]) > math.dist(path[-1], self.ends[0]):
            path.reverse()
        if max(map(math.dist, (path[0], path[-1]), self.ends)) > self.pitch + 1:
            return f"ends at {path[0]} and {path[-1]}, not {self.ends}"
        missed = set(self.way[1:-1]) - self.rooms_near(path)
        return f"it misses {len(missed)} of {len(self.way)} rooms" if missed else None


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
