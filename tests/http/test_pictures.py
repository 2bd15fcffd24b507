"""Pictures of mazes: each format, the maze that a person sees, hints, and the solved picture."""

import io
import math
import random
import struct

import pytest
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageOps

from maze_pictures import OUTLINES, TILINGS, Drawing, Maze, middle, saved

ORANGE = (0xd5, 0x5e, 0)


def solve(server, picture, **query):
    return server.post("/v1/solve", picture, query={"output": "path"} | query)


def assert_solved(server, drawing, format="PNG", **options):
    answer = solve(server, drawing.saved(format, **options)).ok()
    assert drawing.fault(answer) is None
    assert "hint" not in answer
    return answer


def point(x, y):
    return f"{int(y)},{int(x)}"


def cells_of(server, picture):
    """As text, with the ends painted over."""
    text = server.post("/v1/solve?read=cells&source=0,0&destination=0,0", picture,
                       headers={"Accept": "text/plain"}).text
    return text.replace("S", "?", 1).split()


def blocks():
    """Black and white, with no symmetry, in JPEG's blocks."""
    chance = random.Random(1)
    image = Image.new("L", (5, 3))
    image.putdata([chance.choice([0, 255]) for _ in range(15)])
    return image.resize((40, 24), Image.NEAREST)


def text_of(image):
    text = "".join("#."[level > 127] for level in image.convert("L").getdata())
    text = "?" + text[1:]
    return [text[i:i + image.width] for i in range(0, len(text), image.width)]


@pytest.mark.parametrize("format, mode, options", [
    ("JPEG", "L", {}), ("JPEG", "RGB", {}), ("JPEG", "CMYK", {}),
    ("JPEG", "RGB", {"progressive": True}),
    ("GIF", "P", {"interlace": False}), ("GIF", "P", {"interlace": True}),
    ("BMP", "1", {}), ("BMP", "P", {}), ("BMP", "RGB", {}), ("BMP", "RGBA", {}),
    ("WEBP", "RGB", {}), ("WEBP", "RGB", {"lossless": True}),
])
def test_each_format_gives_the_same_cells(server, format, mode, options):
    picture = saved(blocks().convert(mode), format, **options)
    assert cells_of(server, picture) == text_of(blocks())
    solve(server, picture[:len(picture) * 3 // 4]).problem(400, "unreadable_file")


@pytest.mark.parametrize("format", ["PNG", "GIF", "WEBP", "BMP"])
def test_transparency_lies_on_white(server, format):
    shape = ImageOps.expand(blocks(), (0, 2000), 255)  # more than one band of a BMP is clear
    image = Image.new("RGBA", shape.size)
    image.putalpha(ImageOps.invert(shape))
    assert cells_of(server, saved(image, format)) == text_of(shape)


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_upright(server, format, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    picture = saved(blocks(), format, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(picture)))
    assert cells_of(server, picture) == text_of(upright)


@pytest.mark.parametrize("format", ["JPEG", "GIF", "BMP", "WEBP"])
def test_the_size_is_checked_first(start_server, format):
    picture = saved(Image.effect_noise((100, 100), 50), format)
    refusal = solve(start_server("--max-cells", "9999"), picture[:1200]).problem(413, "too_large")
    assert "--max-cells" in refusal["detail"]


def webp_of_many_tables(groups):
    """A lossless picture of one colour, in which each block of 4 by 4 has its own Huffman codes."""
    bits = []

    def put(value, count):
        bits.extend(value >> i & 1 for i in range(count))

    def put_code_of_one_symbol():
        put(0b0001, 4)

    def put_code_of_all_bytes():
        put(0, 1)
        put(8, 4)  # twelve lengths of the code for lengths, of which only the last, 8, is used
        put(1 << 33, 36)
        put(1, 1)
        put(3, 3)
        put(254, 8)  # it stops after 256 symbols

    put(0x2f, 8)
    put(1023, 14)
    put(groups // 64 - 1, 14)
    put(0, 5)  # no alpha, version 0, no transform
    put(1, 1)
    put(11, 4)  # the largest colour cache, which makes each table larger
    put(1, 1)
    put(0, 4)  # blocks of 4 pixels, whose groups are a picture without a cache
    for is_used in (True, True, False, False, False):
        put_code_of_all_bytes() if is_used else put_code_of_one_symbol()
    for group in range(groups):
        for byte in (group & 255, group >> 8):
            bits.extend(byte >> i & 1 for i in reversed(range(8)))
    for _ in range(5 * groups):
        put_code_of_one_symbol()
    data = int("".join(map(str, reversed(bits))), 2).to_bytes(len(bits) // 16 * 2 + 2, "little")
    return b"RIFF" + struct.pack("<I8sI", len(data) + 12, b"WEBPVP8L", len(data)) + data


def test_a_webps_tables_count_against_the_budget(start_server):
    server = start_server("--memory", "64MiB")
    ends = {"source": "0,0", "destination": "0,0", "read": "cells"}
    solve(server, webp_of_many_tables(256), **ends).ok()
    solve(server, webp_of_many_tables(8192), **ends).problem(413, "too_large")


def test_exif_entries_cannot_multiply_their_block(server):
    entries = struct.pack("<HHII", 0x10e, 2, 60000, 8) * 5000
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 5000) + entries + bytes(100)
    refusal = solve(server, saved(blocks(), "JPEG", exif=exif)).problem(400, "unreadable_file")
    assert "Exif" in refusal["detail"]


def test_what_cannot_be_decoded_is_named(server):
    compressed = bytearray(saved(blocks(), "BMP"))
    struct.pack_into("<I", compressed, 30, 1)
    moving = saved(blocks(), "WEBP", save_all=True, append_images=[ImageOps.flip(blocks())])
    for picture, word in [(bytes(compressed), "compressed"), (moving, "animation")]:
        assert word in solve(server, picture).problem(400, "unreadable_file")["detail"]


@pytest.mark.parametrize("tiling, outline", [(tiling, "box") for tiling in TILINGS] + [
    (tiling, outline) for tiling in ("squares", "hexagons") for outline in list(OUTLINES)[1:]])
def test_an_outline_may_have_any_shape(server, tiling, outline):
    for seed in range(2):
        assert_solved(server, Drawing(Maze(seed, tiling, outline), pitch=20, smooth=seed))


@pytest.mark.parametrize("pitch, wall, margin", [
    (2, 1, 1), (2, 1, 9), (4, 2, 3), (5, 1, 0), (11.3, 0.75, 5), (12, 8, 20), (60, 2, 200)])
def test_walls_and_margins_may_have_any_width(server, pitch, wall, margin):
    assert_solved(server, Drawing(Maze(3), pitch, wall, margin, smooth=wall < 1))


@pytest.mark.parametrize("seed", range(12))
def test_a_tiny_maze_is_never_passed_round(server, seed):
    drawing = Drawing(Maze(seed, size=3 + seed % 2), pitch=16, wall=(1, 4, 8)[seed % 3])
    answer = solve(server, drawing.saved()).json
    assert answer.get("code") == "missing_field" or drawing.fault(answer) is None


@pytest.mark.parametrize("wall, lines", [
    (8, ["0030", "3032", "1232", "0121", "0103", "0333"]),
    (2, ["0040", "1013", "3033", "4043", "0104", "2124", "0444"])])
def test_two_combs_are_never_passed_round(server, wall, lines):
    """Neither piece of the walls encloses any floor. A line is x, y, x, y."""
    image = Image.new("L", (220, 220), "white")
    for line in lines:
        ImageDraw.Draw(image).line([30 + 40 * int(axis) for axis in line], "black", wall)
    answer = solve(server, saved(image)).json
    assert answer.get("code") == "missing_field" or math.dist(answer["source"], (50, 30)) < 20


@pytest.mark.parametrize("format, quality", [("PNG", 0), ("JPEG", 30), ("WEBP", 50)])
@pytest.mark.parametrize("effect", [
    "caption", "watermark", "frame", "illustrate", "blur", "grain", "shade", "negative"])
def test_what_is_no_wall_does_no_harm(server, effect, format, quality):
    drawing = Drawing(Maze(4), pitch=17.4, smooth=True)
    assert_solved(server, getattr(drawing, effect)(), format, quality=quality)


@pytest.mark.parametrize("ink, paper", [
    ("navy", "white"), ("skyblue", "white"), ("#ccc", "white"), ("red", "black"),
    ("darkgreen", "khaki")])
def test_walls_may_have_any_colour(server, ink, paper):
    assert_solved(server, Drawing(Maze(5), ink=ink, paper=paper), "JPEG")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("depth", [-0.5, 0.3])
def test_an_arrow_may_point_at_an_opening(server, seed, depth):
    assert_solved(server, Drawing(Maze(seed), 26, margin=70, smooth=True).arrows(2, depth, 0.2))
    assert_solved(server, Drawing(Maze(seed, "rings"), 26, margin=70).arrows(2, depth, 0.2))


def test_a_pale_watermark_opens_no_wall(server):
    assert_solved(server, Drawing(Maze(6), wall=3).watermark("white"))


@pytest.mark.parametrize("colours", [("red", "lime"), ("red", "blue"), ("green", "blue")])
@pytest.mark.parametrize("openings, radius, format", [
    (0, 0.25, "PNG"), (2, 0.44, "PNG"), (0, 0.44, "JPEG"), (3, 0.25, "JPEG")])
def test_two_marks_are_the_ends_in_order(server, colours, openings, radius, format):
    drawing = Drawing(Maze(7, openings=openings), pitch=20).mark(colours, radius)
    answer = assert_solved(server, drawing, format)
    assert math.dist(answer["source"][::-1], drawing.ends[0]) < 3


def test_marks_may_be_outlined_or_stand_outside(server):
    assert_solved(server, Drawing(Maze(8, openings=0), pitch=24).mark(outline="black"))
    drawing = Drawing(Maze(8))
    for (x, y), colour in zip(drawing.ends, ["green", "red"]):
        x, y = (14 if axis < 32 else axis + 17 if axis > 220 else axis for axis in (x, y))
        ImageDraw.Draw(drawing.image).ellipse([x - 6, y - 6, x + 6, y + 6], colour)
    assert math.dist(assert_solved(server, drawing)["source"][::-1], drawing.ends[1]) < 3


@pytest.mark.parametrize("ink", ["#6b4f43", "#264d00"])
def test_a_mark_may_have_the_hue_of_the_walls(server, ink):
    assert_solved(server, Drawing(Maze(8, openings=0), pitch=24, wall=4, ink=ink).mark())


def enlarged(rows, colours, scale):
    image = Image.new("RGB", (len(rows[0]), len(rows)))
    image.putdata([ImageColor.getrgb(colours[cell]) for row in rows for cell in row])
    return saved(image.resize((image.width * scale, image.height * scale), Image.NEAREST))


def test_marks_in_the_corners_of_a_maze_without_an_outer_wall(server):
    rows = ["E#.......#", ".#.####.##", "...#..#..#", "##.#..##.#", ".#.#..#..#",
            "...#..#..#", "########.#", "...#.....#", ".#...###.#", "S####.####"]
    colours = {"#": "black", ".": "white", "S": "red", "E": "lime"}
    answer = solve(server, enlarged(rows, colours, 10)).ok()
    assert (answer["source"], answer["destination"]) == ([94, 4], [4, 4])
    assert answer["length"] > 200


def test_a_solution_is_open_in_a_maze_without_an_outer_wall(server):
    rows = ["*#.......#", "*#.####.##", "***#..#..#", "##*#..##.#", ".#*#..#..#",
            "..*#..#..#", "#.*#####.#", "..*******#", ".#...###*#", ".####.##**"]
    picture = enlarged(rows, {"#": "black", ".": "white", "*": "blue"}, 20)
    assert solve(server, picture, source="10,10", destination="190,190").ok()["length"] == 360


def test_a_negative_with_a_pixel_per_cell(server):
    drawing = Drawing(Maze(8), pitch=2, wall=1, margin=0)
    expected = solve(server, drawing.saved()).ok()
    assert solve(server, drawing.negative().saved()).ok() == expected


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("ink, paper", [("black", "white"), ("white", "black")])
@pytest.mark.parametrize("colour, width, margin", [
    ("red", 0.1, 30), ("blue", 0.3, 0), ("yellow", 0.6, 30), ("lime", 0.8, 0)])
def test_a_painted_solution_is_floor(server, format, ink, paper, colour, width, margin):
    drawing = Drawing(Maze(15), 20, 3, margin, ink=ink, paper=paper).paint_solution(colour, width)
    path = assert_solved(server, drawing, format)["path"]
    on_paint = point(*drawing.pixel(middle(drawing.maze.rooms[drawing.way[3]])))
    answer = solve(server, drawing.saved(format), source=on_paint).ok()
    assert 0 < answer["length"] < len(path) and "hint" not in answer


def test_walls_of_several_colours_are_no_paint(server):
    drawing = Drawing(Maze(16), wall=3)
    stripes = Image.new("RGB", (5, 1))
    stripes.putdata([(0, 0, 0), (220, 0, 0), (0, 150, 0), (0, 0, 255), (160, 0, 160)])
    drawing.image.paste(stripes.resize(drawing.size, Image.NEAREST),
                        mask=ImageOps.invert(drawing.image.convert("L")))
    assert_solved(server, drawing)


def test_thin_walls_are_not_proposed_as_the_floor(server):
    image = Image.new("L", (60, 60), 255)
    ImageDraw.Draw(image).line([0, 0, 59, 59], 0)
    answer = solve(server, saved(image), source="0,0", destination="59,59").ok()
    assert answer["reason"] == "source_blocked" and "hint_options" not in answer


def test_the_advice_on_a_dark_floor_works(server):
    image = Image.new("L", (120, 120), 0)
    for x in range(10, 120, 20):
        ImageDraw.Draw(image).line([x, 10, x, 110], 255, 2)
        ImageDraw.Draw(image).line([x, x, x + 20, x], 255, 2)
    ends = {"source": "2,2", "destination": "116,116"}
    options = solve(server, saved(image), **ends).ok()["hint_options"]
    assert solve(server, saved(image), **ends, **options).ok()["length"] == 228


def test_one_opening_leads_to_the_centre_of_a_round_maze(server):
    drawing = Drawing(Maze(9, "rings", openings=1), pitch=20, smooth=True)
    answer = solve(server, drawing.saved()).ok()
    drawing.ends[1:] = [drawing.pixel((6, 6))]
    drawing.way = drawing.maze.rooms_between(drawing.way[0], 0)
    assert drawing.fault(answer) is None
    assert "centre" in answer["hint"]


def test_the_centre_of_a_triangle_is_its_central_room(server):
    drawing = Drawing(Maze(17, outline="triangle", size=24, openings=1), pitch=12)
    x, y = drawing.pixel((12, 16))
    ImageDraw.Draw(drawing.image).rectangle([x - 22, y - 22, x + 22, y + 22], "white")
    assert math.dist(solve(server, drawing.saved()).ok()["destination"], (y, x)) < 12


def test_a_maze_without_a_solution_has_none(server):
    drawing = Drawing(Maze(10), smooth=True)
    rooms = [drawing.maze.rooms[room] for room in drawing.way]
    ImageDraw.Draw(drawing.image).polygon(list(map(drawing.pixel, rooms[len(rooms) // 2])), "black")
    answer = solve(server, drawing.saved("JPEG")).ok()
    assert answer["reason"] == "no_path" and "two openings" in answer["hint"]


@pytest.mark.parametrize("seed", [0, 4, 14])  # a short solution can look like marks
@pytest.mark.parametrize("darkest", [0.5, 1], ids=["on the way", "at an end"])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_solution_that_fades_to_black_bars_no_way(server, seed, darkest, format):
    drawing = Drawing(Maze(seed), 20, 3)
    walls = ImageOps.invert(drawing.image.convert("L"))
    points = [drawing.pixel(middle(drawing.maze.rooms[room])) for room in drawing.way]
    for i in range(len(points) - 1):
        red = int(255 * abs(i / len(points) / darkest - 1))
        ImageDraw.Draw(drawing.image).line(points[i:i + 2], (red, 0, 0), 19)
    drawing.image.paste("black", mask=walls)
    ends = {"source": point(*drawing.ends[0]), "destination": point(*drawing.ends[1])}
    for query in ({}, ends):
        answer = solve(server, drawing.saved(format), **query).json
        assert "painted" in answer.get("detail", "") or drawing.fault(answer) is None


@pytest.mark.parametrize("openings, found", [
    (0, "no opening"), (1, "no central room"), (3, "3 openings")])
def test_ends_that_cannot_be_told_are_asked_for(server, openings, found):
    drawing = Drawing(Maze(11, openings=openings))
    picture = drawing.saved()
    refusal = solve(server, picture).problem(422, "missing_field")
    assert found in refusal["detail"]
    drawing.mark()
    ends = {"source": point(*drawing.ends[0]), "destination": point(*drawing.ends[1])}
    assert drawing.fault(solve(server, picture, **ends).ok()) is None
    assert_solved(server, drawing)


def test_an_end_just_outside_an_opening_leads_through_it(server):
    drawing = Drawing(Maze(12))
    picture = drawing.saved()
    outside = [point(*(axis - 12 if axis < 32 else axis + 12 if axis > 220 else axis
                       for axis in end)) for end in drawing.ends]
    for query in [{"source": outside[0], "destination": outside[1]}, {"source": outside[1]},
                  {"destination": outside[0]}]:
        answer = solve(server, picture, **query).ok()
        assert drawing.fault(answer) is None and "hint" not in answer


def test_the_rest_of_the_outside_is_closed(server):
    drawing = Drawing(Maze(12), margin=100)
    answer = solve(server, drawing.saved(), source="0,0").ok()
    assert answer["reason"] == "source_blocked" and "outside" in answer["hint"]


@pytest.mark.parametrize("tiling, seed, size", [("hexagons", 264, 8), ("triangles", 219, 6)])
def test_no_route_leaves_by_one_opening_to_return_by_the_other(server, tiling, seed, size):
    assert_solved(server, Drawing(Maze(seed, tiling, size=size), pitch=30, margin=20))


def test_a_map_is_stored_as_a_maze(server):
    drawing = Drawing(Maze(13))
    stored = server.post("/v1/maps", drawing.saved()).json
    assert drawing.fault(server.solve(map=stored["id"], output=["path"])) is None


def obstacles(seed=0):
    chance = random.Random(seed)
    image = Image.new("RGB", (120, 90), "white")
    draw = ImageDraw.Draw(image)
    for _ in range(chance.choice([2, 12, 40])):
        x, y = chance.randrange(9, 94), chance.randrange(9, 64)
        box = [x, y, x + chance.randrange(1, 17), y + chance.randrange(1, 17)]
        chance.choice([draw.rectangle, draw.ellipse])(box, "black")
    return image


def with_dots(image, *dots):
    for x, y, colour in dots:
        ImageDraw.Draw(image).ellipse([x - 3, y - 3, x + 3, y + 3], colour)
    return image


def window():
    image = Image.new("RGB", (300, 200), "#eee")
    ImageDraw.Draw(image).rectangle([0, 0, 299, 20], "#39f")
    ImageDraw.Draw(image).rectangle([60, 40, 280, 180], "white", "black")
    return with_dots(image, (20, 50, "lime"), (20, 150, "red"))


def track():
    image = Image.new("L", (400, 300), 255)
    for line in [(0, 20, 340, 20, 340, 280, 40, 280, 40, 220), (120, 80, 120, 160, 340, 160),
                 (200, 160, 200, 220, 100, 220), (120, 100, 260, 100)]:
        ImageDraw.Draw(image).line(line, 0, 8)
    return image


def logo():
    image = Image.new("L", (256, 256), 255)
    ImageDraw.Draw(image).line([20, 90, 20, 236, 236, 236, 236, 40], 90, 3)
    ImageDraw.Draw(image).line([175, 50, 75, 145], 90, 28)
    ImageDraw.Draw(image).line([175, 125, 130, 165, 175, 205], 90, 28)
    return image.filter(ImageFilter.GaussianBlur(1))


def robots_map():
    image = Image.new("L", (9, 9), 254)
    ImageDraw.Draw(image).line([4, 0, 4, 7], 205)
    return image


def photo():
    noise = Image.frombytes("L", (16, 12), random.Random(2).randbytes(16 * 12))
    return noise.resize((320, 240), Image.BICUBIC)


def test_a_stored_picture_without_ends_has_no_default_ones(server):
    stored = server.post("/v1/maps", saved(obstacles())).json["id"]
    for path, question in [("/v1/solve", {}), ("/v1/solve", {"blocked": [[0, 5]]}),
                           ("/v1/batch", {"queries": [{"source": [0, 0]}]})]:
        server.post(path, {"map": stored} | question).problem(422, "missing_field")
    assert server.solve(map=stored, source=[0, 0], destination=[0, 9])["length"] == 9


@pytest.mark.parametrize("seed", range(12))
def test_what_is_no_maze_reads_as_cells_but_has_no_ends(server, seed):
    picture = saved(obstacles(seed))
    assert "no outline" in solve(server, picture).problem(422, "missing_field")["detail"]
    answer = solve(server, picture, source="0,0", destination="89,119").ok()
    assert answer == solve(server, picture, read="cells").ok()


@pytest.mark.parametrize("image", [
    window(), track(), logo(), photo(), Image.new("L", (200, 200), 255),
    Drawing(Maze(18, size=30, openings=5)).image,
    with_dots(obstacles(), (4, 4, "red"), (114, 84, "lime"), (4, 84, "gold"), (114, 4, "purple")),
], ids=["window", "track", "logo", "photo", "blank", "many openings", "zones"])
def test_no_ends_are_invented(server, image):
    solve(server, saved(image)).problem(422, "missing_field")


def test_a_photo_is_a_map_only_with_a_threshold(server):
    ends = {"source": "0,0", "destination": "0,1"}
    refusal = solve(server, saved(photo()), **ends).problem(422, "missing_field")
    assert "threshold" in refusal["detail"]
    assert solve(server, saved(photo()), threshold="1", **ends).ok()["length"] == 1


def test_two_marks_on_open_ground_are_the_ends(server):
    answer = solve(server, saved(with_dots(obstacles(), (4, 4, "lime"), (114, 84, "red")))).ok()
    assert (answer["source"], answer["destination"]) == ([84, 114], [4, 4])


@pytest.mark.parametrize("query, length", [
    ({}, 24), ({"read": "cells"}, 24), ({"open": "-1,1"}, 8), ({"costs": "-1:2"}, 8),
    ({"threshold": "127"}, 8)])
def test_a_robots_unknown_space_is_a_wall_unless_allowed(server, query, length):
    answer = solve(server, saved(robots_map()), source="0,0", destination="0,8", **query).ok()
    assert answer["length"] == length and "hint" not in answer


@pytest.mark.parametrize("end_colour, length", [("white", 6), ("blue", 10)])
def test_a_red_start_pixel_is_open(server, end_colour, length):
    image = Image.new("RGB", (5, 3), "white")
    ImageDraw.Draw(image).line([0, 1, 3, 1], "black")
    image.putpixel((0, 0), (255, 0, 0))
    image.paste(end_colour, (0, 2, 1, 3))
    assert solve(server, saved(image)).ok()["length"] == length
    assert "colour" in solve(server, saved(image), read="cells").ok()["hint"]


def test_pale_walls_are_walls(server):
    image = Image.new("L", (200, 200), 250)
    ImageDraw.Draw(image).rectangle([50, 0, 80, 199], 180)
    answer = solve(server, saved(image), source="0,0", destination="0,199").ok()
    assert answer["reason"] == "no_path"


KINDS = {
    "on a margin": lambda seed: Drawing(Maze(seed)).saved(),
    "without a margin": lambda seed: Drawing(Maze(seed), 10, 2, 0).saved("GIF"),
    "a pixel per cell": lambda seed: Drawing(Maze(seed), 2, 1, 0).saved("BMP"),
    "photographed": lambda seed: Drawing(Maze(seed), smooth=True).shade().saved("JPEG"),
    "hexagons": lambda seed: Drawing(Maze(seed, "hexagons"), 20).caption().saved("WEBP"),
    "round": lambda seed: Drawing(Maze(seed, "rings", openings=1), 20).saved(),
    "marked": lambda seed: Drawing(Maze(seed, openings=0), 20).mark().saved(),
    "solved": lambda seed: Drawing(Maze(seed)).paint_solution().saved(),
    "white on black": lambda seed: Drawing(Maze(seed)).paint_solution().negative().saved(),
    "obstacles": lambda seed: saved(with_dots(obstacles(seed), (4, 4, "red"), (114, 84, "blue"))),
    "a robot's map": lambda seed: saved(robots_map(), "PPM"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_neither_its_own_ends_nor_an_idle_option_changes_an_answer(server, kind, seed):
    picture = KINDS[kind](seed)
    plain = solve(server, picture).ok()
    source, destination = ("{},{}".format(*plain[end]) for end in ("source", "destination"))
    width, height = Image.open(io.BytesIO(picture)).size
    aside = next([row, col] for row, col in [(0, width - 1), (height - 1, 0)]
                 if [row, col] not in plain["path"])
    for query in [{"source": source}, {"destination": destination},
                  {"source": source, "destination": destination}, {"read": "maze"},
                  {"blocked": "{},{}".format(*aside)}, {"occupied": source},
                  {"via": source, "destination": destination},
                  {"max_cost": "1000000"}, {"algorithm": "bfs"}]:
        answer = solve(server, picture, **query).ok()
        for field in ("length", "source", "destination"):
            assert answer[field] == plain[field], query
    stored = server.post("/v1/maps", picture).json["id"]
    assert server.solve(map=stored)["length"] == plain["length"]


@pytest.mark.parametrize("tiling", ["squares", "rings"])
def test_the_route_is_drawn_on_the_picture_clear_of_its_walls(server, tiling):
    drawing = Drawing(Maze(14, tiling), pitch=24, paper="wheat").caption()
    answer = server.post("/v1/solve", drawing.saved(), headers={"Accept": "image/png"})
    solved = Image.open(io.BytesIO(answer.body)).resize(drawing.size, Image.NEAREST)
    pairs = list(zip(drawing.image.getdata(), solved.getdata()))
    assert sum(old == new for old, new in pairs) > 0.8 * len(pairs)
    assert not any(old == (0, 0, 0) and new == ORANGE for old, new in pairs)
    line = [divmod(i, solved.width) for i, (_, new) in enumerate(pairs) if new == ORANGE]
    assert set(drawing.way[1:-1]) <= drawing.rooms_near((x, y) for y, x in line)
    svg = server.post("/v1/solve", drawing.saved(), headers={"Accept": "image/svg+xml"}).text
    assert "<image" in svg and 'class="route"' in svg
