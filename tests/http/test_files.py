"""Files as request bodies, and pictures as answers."""

import base64
import xml.etree.ElementTree as ElementTree

import pytest

from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE, EXAMPLE_REQUEST
from saved_files import FORMS, as_png, png_size, serpentine

ENDS = {"source": "0,0", "destination": "7,5"}
SVG = "{http://www.w3.org/2000/svg}"
PYAMAZE = ('  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0\n"(2, 1)",1,0,0,0\n"(1, 2)",0,1,0,1\n'
           '"(2, 2)",0,1,1,0\n')
XLINK = "{http://www.w3.org/1999/xlink}"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_answer_of_json(server, form):
    answer = server.post("/v1/solve", FORMS[form](EXAMPLE_MAZE), query=ENDS).ok()
    assert answer["length"] == EXAMPLE_LENGTH
    assert answer == server.solve(**EXAMPLE_REQUEST)


@pytest.mark.parametrize("heading", ["My maze\n2 2", "My maze\n=======\n\n2 2", "Level 1\n2 2",
                                     "My maze\n2x2", "My maze\n2\n2", "A small maze\n2 2"])
def test_a_title_as_wide_as_the_rows_does_not_hide_the_size_line(server, heading):
    answer = server.post("/v1/solve", heading + "\n1 1\n0 1\n").ok()
    assert answer == server.solve(maze=[[1, 1], [0, 1]])


def test_a_size_line_that_could_be_costs_is_refused_below_a_title_but_not_below_names(server):
    costs = {"costs": "values"}
    refusal = server.post("/v1/solve", "My maze\n2 2\n1 1\n0 1\n", query=costs)
    assert "Line 2" in refusal.problem(400, "unreadable_file")["detail"]
    assert server.post("/v1/solve", "left,right\n2,2\n1,1\n0,1\n", query=costs).ok()["length"] == 3


@pytest.mark.parametrize("maze", ["##\n#.\n", "S" + "." * 30 + "\n" + "#" * 30 + "E\n\n",
                                  "1,1\n0,1\n", "Title\n1 1 1\n0 0 1\n"])
@pytest.mark.parametrize("text", ["bye bye", "Thanks, and good luck\nBob\n"])
def test_text_below_the_maze_is_named_as_the_fault(server, maze, text):
    detail = server.post("/v1/solve", maze + text).problem(422, "ragged_maze")["detail"]
    assert detail.startswith(f'Line {len(maze.splitlines()) + 1}, "{text[:6]}')
    assert "below the maze" in detail
    server.post("/v1/solve", maze).ok()


def test_a_ragged_row_is_still_named_above_such_text(server):
    refusal = server.post("/v1/solve", "###\n#.\nbye bye").problem(422, "ragged_maze")
    assert "line 2 has 2 cells" in refusal["detail"]


def test_every_form_is_the_same_stored_map(server):
    saved = [write(EXAMPLE_MAZE) for write in FORMS.values()] + [{"maze": EXAMPLE_MAZE}]
    assert len({server.post("/v1/maps", body).json["id"] for body in saved}) == 1


def test_a_picture_gives_its_gaps_as_the_ends_and_can_be_inverted(server):
    negative = as_png([[1 - cell for cell in row] for row in serpentine(7)])
    answer = server.post("/v1/solve", negative, query={"open": "0"}).ok()
    assert (answer["source"], answer["destination"], answer["length"]) == ([0, 1], [6, 5], 18)


@pytest.mark.parametrize("body, status, code, words", [
    ("0,1,2\n1,1,0\n0,1,1\n", 400, "unreadable_file", "Line 1"),
    ("Floor two\n1,1,0\n0,1\n", 422, "ragged_maze", "line 3"),
    ("S.#\n#.S\n", 422, "bad_cell", "line 2"),
    (b"\xff\xd8\xff\xe0\0\x10JFIF", 400, "unreadable_file", "JPEG"),
    (as_png(EXAMPLE_MAZE)[:60], 400, "unreadable_file", "cut short"),
    (as_png([[1]], claimed_size=(50000, 50000)), 413, "too_large", "--max-cells"),
    ('<?xml version="1.0"?>\n<!-- drawn -->\n<svg/>', 400, "unreadable_file", "SVG"),
    ('<!DOCTYPE svg PUBLIC "">\n<svg/>', 400, "unreadable_file", "SVG"),
    ("<!DOCTYPE html>\n<html><svg/>", 400, "unreadable_file", "web page"),
    (b"%PDF-1.7\n", 400, "unreadable_file", "PDF"),
    ('{"__header__": {}, "jsonVersion": "1.5.3", "levels": []}', 400, "unreadable_file", "LDtk"),
    ('{"maze": [["\\u0000"]]}', 400, "invalid_json", "That is valid JSON"),
    ("S.#\n....\n...E\n", 422, "ragged_maze", "line 1"),
    ("..#\n....\n....\n", 422, "ragged_maze", "line 1"),
    (PYAMAZE[:-17], 422, "ragged_maze", "cut short"),
    (PYAMAZE.replace("(2, 1)", "(1, 1)"), 400, "unreadable_file", "second time"),
    (PYAMAZE.replace("0,1,0,1", "0,1,0,2"), 400, "unreadable_file", "line 4"),
    ("maze.txt", 400, "unreadable_file", "--data-binary"),
    ("[[1,1],\n [1 1]]", 400, "invalid_json", "line 2"),
    ("[[1,1],\n [1,1]", 400, "invalid_json", "line 2"),
], ids=lambda value: "bytes" if isinstance(value, bytes) else None)
def test_a_file_that_cannot_be_read_says_why(server, body, status, code, words):
    assert words in server.post("/v1/solve", body).problem(status, code)["detail"]


WALLED = ["#.###", "#...#", "###.#", "#...#", "#.###"]


@pytest.mark.parametrize("body, query, words", [
    ("\n".join(WALLED), {"open": "0"}, "No cell is open"),
    (b"P2 5 5 255" + b" 0 1" * 12 + b" 1", {}, "`threshold`"),
    ("".join(WALLED), {}, "--data-binary"),
], ids=["wrong open", "dark picture", "joined lines"])
def test_a_maze_that_was_meant_otherwise_gets_a_hint(server, body, query, words):
    assert words in server.post("/v1/solve", body, query=query).ok()["hint"]


@pytest.mark.parametrize("body, is_refused", [
    ("11111111", True), ("1,0,11,1,1", True), ("+--+|S |+--+", True), ("[1 1 1]", True),
    ("type octileheight 1width 1map.", True), (PYAMAZE.replace("\n", ""), True),
    ("image: a.pgmresolution: 1", True), ("1111\n", False), ("[[1 1] [0 1]]", False),
    ("[[1,1]]", False)])
def test_a_text_whose_line_ends_curl_may_have_dropped_is_refused(server, body, is_refused):
    answer = server.post("/v1/solve", body,
                         headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert answer.status == (400 if is_refused else 200)
    assert ("--data-binary" in answer.text) == is_refused


@pytest.mark.parametrize("title", ["0", "12", "3x7# .SE", "~~ 1 ~~~~", "№1"])
def test_a_first_line_that_is_no_row_is_a_title(server, title):
    assert server.post("/v1/solve", title + "\n#######\n#S...E#\n#######\n").ok()["length"] == 4


@pytest.mark.parametrize("text", [PYAMAZE, PYAMAZE.replace("\n", "\r\n"),
                                  f"Week 3\n\n```\n{PYAMAZE.title()}```\n",
                                  PYAMAZE.replace('"', "").replace(",", ";")])
def test_a_maze_saved_by_pyamaze(server, text):
    assert server.post("/v1/solve?destination=1,0&output=moves", text).ok()["moves"] == "RDL"


def sides(names, *masks):
    return [[dict(zip(names, map(bool, mask))) for mask in row] for row in masks]


WALLS = [(1, 0, 1, 1), (1, 1, 0, 0)], [(1, 0, 1, 1), (0, 1, 1, 0)]
WAYS = [[[1 - wall for wall in cell] for cell in row] for row in WALLS]


@pytest.mark.parametrize("maze, field", [
    (sides(["north", "east", "south", "west"], *WALLS), "wall_keys"),
    (sides(["topWall", "rightWall", "bottomWall", "leftWall"], *WALLS), "wall_keys"),
    (sides("NESW", *WAYS), "passage_keys"),
    ([[{"i": 0, "walls": cell} for cell in row] for row in WALLS], "wall_keys"),
    ({"width": 2, "data": [{"walls": cell} for row in sides("URDL", *WALLS) for cell in row]},
     "wall_keys")])
def test_cells_as_objects_are_read_by_the_keys_that_the_error_proposes(server, maze, field):
    request = {"maze": maze, "destination": [1, 0], "output": ["moves"]}
    options = server.post("/v1/solve", request).problem(422, "bad_cell")["hint_options"]
    assert list(options) == [field]
    assert server.post("/v1/solve", request, query=options).ok()["moves"] == "RDL"


@pytest.mark.parametrize("maze, keys, words", [
    (sides("NESW", *WALLS), list("NESX"), '"X" is missing'),
    (sides("NESW", *WALLS), ["N"], "four of true or false"),
    (sides("NESW", *WALLS), list("NE"), "one that lists all four"),
    ([[1, 0]], ["walls"], "JSON objects"), (["9a"], ["walls"], "JSON objects")])
def test_keys_that_do_not_fit_the_cells_are_refused(server, maze, keys, words):
    assert words in server.post("/v1/solve", {"maze": maze, "wall_keys": keys}).ok(422)["detail"]


def test_a_maze_that_just_has_no_path_gets_no_hint(server):
    answer = server.post("/v1/solve", "S1011\n11011\n11011\n11011\n1101E").ok()
    assert answer["reason"] == "no_path" and "hint" not in answer


def picture(server, route, body, media_type):
    answer = server.post(route, body, headers={"Accept": media_type})
    assert answer.status == 200
    assert answer.headers.get_content_type() == media_type
    return answer.body


def test_a_route_is_drawn_in_each_format(server):
    request = {"maze": ["S..#", "##.#", "E..."], "via": [[2, 3]], "blocked": [[0, 3]]}
    assert picture(server, "/v1/solve", request, "text/plain") == b"S**X\n##*#\nE**V\n"
    assert png_size(picture(server, "/v1/solve", request, "image/png")) == (4 * 48, 3 * 48)
    svg = ElementTree.fromstring(picture(server, "/v1/solve", request, "image/svg+xml"))
    drawn = {group.get("class") for group in svg.iter(SVG + "g")}
    assert drawn >= {"ground", "blocked", "route", "stop", "source", "destination"}


def test_a_field_is_drawn_as_a_heat_map(server):
    request = {"maze": ["...#."], "sources": [[0, 0]]}
    assert picture(server, "/v1/field", request, "text/plain") == b"S59#.\n"
    svg = ElementTree.fromstring(picture(server, "/v1/field", request, "image/svg+xml"))
    assert [text.text for text in svg.iter(SVG + "text")] == ["1", "2", "cost 0", "2"]


def test_a_large_maze_makes_a_small_picture(server):
    maze = as_png(serpentine(2001))
    png = picture(server, "/v1/solve", maze, "image/png")
    svg = picture(server, "/v1/solve", maze, "image/svg+xml")
    assert png_size(png) == (2001, 2001)
    assert max(len(png), len(svg)) < 100_000
    link = ElementTree.fromstring(svg).find(f".//{SVG}image").get(XLINK + "href")
    assert png_size(base64.b64decode(link.split(",")[1], validate=True)) == (2001, 2001)
