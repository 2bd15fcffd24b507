"""Bodies that are compressed, or multipart forms."""

import gzip
import json
import random

import pytest

from levels import form, pgm, ros_yaml

GZIP = {"Content-Encoding": "gzip"}
MAZE = "S.#\n#.#\n#.E\n"


@pytest.mark.parametrize("body", [
    gzip.compress(MAZE.encode()),
    gzip.compress(json.dumps({"maze": MAZE.split()}).encode()),
    gzip.compress(MAZE[:5].encode()) + gzip.compress(MAZE[5:].encode()),
    gzip.compress(b" " * 200000 + json.dumps(MAZE.split()).encode())], ids=range(4))
def test_a_compressed_body_is_the_body(server, body):
    assert server.post("/v1/solve", body, headers=GZIP).ok()["length"] == 4


@pytest.mark.parametrize("body", [
    MAZE, gzip.compress(MAZE.encode())[:-3], gzip.compress(MAZE.encode()) + b"more"], ids=range(3))
def test_a_body_that_is_not_whole_gzip_is_refused(server, body):
    answer = server.post("/v1/solve", body, headers=GZIP)
    assert "gzip" in answer.problem(400, "unreadable_file")["detail"]


@pytest.mark.parametrize("flag, size", [("--max-body", "1M"), ("--memory", "16M")])
def test_what_is_inflated_counts_against_the_limits(start_server, flag, size):
    server = start_server(flag, size)
    bomb = gzip.compress(bytes(1 << 20)) * 100
    assert flag in server.post("/v1/solve", bomb, headers=GZIP).problem(413, "too_large")["detail"]
    assert server.post("/v1/solve", gzip.compress(MAZE.encode()), headers=GZIP).ok()["length"] == 4


def test_a_form_may_be_compressed(server):
    body, headers = form(map=MAZE)
    assert server.post("/v1/solve", gzip.compress(body), headers=headers | GZIP).ok()["length"] == 4


def test_parts_without_a_file_name_are_options(server):
    body, headers = form(("queries", None, '[{"source": [1, 1]}]'), ("output", None, ""), map=MAZE)
    result, = server.post("/v1/batch?destination=0,0", body, headers=headers).ok()["results"]
    assert result["length"] == 2 and "path" not in result


@pytest.mark.parametrize("file_name", ["blocked", "blob", "cells.json"])
def test_a_field_that_comes_as_a_file_is_not_dropped(server, file_name):
    body, headers = form(("blocked", file_name, "[[1, 1]]\n"), map=MAZE)
    assert server.post("/v1/solve", body, headers=headers).ok()["reason"] == "no_path"


@pytest.mark.parametrize("image, name, file_name", [
    ("walls.pgm", "walls", "walls.pgm"), ("a b.pgm", "image", "a%20b.pgm"),
    ("a%20b.pgm", "image", "a%20b.pgm"), ("a.pgm", "image", "maps%2Fa.pgm"),
    ("a.pgm", "a.pgm", "blob"), ("art/a", "art/a", "blob"), ("a.pgm", "a.pgm", None),
    ("a.pgm", "image", "C:\\maps\\a.pgm"), ("a;b.pgm", "image", "a;b.pgm")])
def test_a_named_file_is_found(server, image, name, file_name):
    body, headers = form((name, file_name, pgm([[254, 254]])), map=ros_yaml(image=image))
    assert server.post("/v1/solve", body, headers=headers).ok()["length"] == 1


@pytest.mark.parametrize("content_type", [
    'multipart/form-data; boundary="cut"', "multipart/form-data; boundary=cut; charset=UTF-8",
    "Multipart/Form-Data;charset=UTF-8;boundary=cut", "multipart/form-data; BOUNDARY = cut ",
    'multipart/form-data; note="boundary=x;"; boundary=cut', "multipart/form-data"])
def test_the_content_type_may_be_spelled_otherwise(server, content_type):
    body, _ = form(map=MAZE)
    headers = {"Content-Type": content_type}
    assert server.post("/v1/solve", body, headers=headers).ok()["length"] == 4


def raw_form(*parts, boundary="cut", line_end="\r\n"):
    """(body, headers). A part is (its header lines, its content)."""
    lines = [line for headers, content in parts
             for line in [f"--{boundary}", *headers, "", content]]
    return (line_end.join([*lines, f"--{boundary}--"]),
            {"Content-Type": f'multipart/form-data; boundary="{boundary}"'})


def disposition(parameters):
    return [f"Content-Disposition: form-data; {parameters}"]


@pytest.mark.parametrize("lines", [
    ["Content-Type: text/plain", *disposition("name=map; filename=a.txt; filename*=utf-8''a.txt")],
    ['Content-Disposition:form-data;name="map"'],
    ['content-disposition: Form-Data; filename="a; name=b"; NAME = "map"'],
    disposition(r'filename="a\"; name=\"b"; name="map"'),
    ["Content-Disposition: form-data;", '\tname="map"', "Content-Transfer-Encoding: binary"],
    disposition(f'filename="{"a" * 5000}"; name=map')], ids=range(6))
@pytest.mark.parametrize("line_end", ["\r\n", "\n"], ids=["crlf", "lf"])
def test_a_parts_headers_may_be_spelled_otherwise(server, lines, line_end):
    body, headers = raw_form((lines, MAZE), line_end=line_end)
    for whole in body, f"a preamble{line_end}{body}{line_end}an epilogue":
        assert server.post("/v1/solve", whole, headers=headers).ok()["length"] == 4


@pytest.mark.parametrize("boundary", ["x", "-", "a b;c=d", "b" * 70])
def test_any_boundary_will_do_and_a_line_that_begins_with_it_is_content(server, boundary):
    body, headers = raw_form((disposition("name=map"), "------\r\n--x---\r\n------"),
                             (disposition("name=open"), "-"), boundary=boundary)
    assert server.post("/v1/solve?read=cells", body, headers=headers).ok()["length"] == 7


def test_an_encoded_file_name_is_preferred(server):
    names = "name=image; filename=\"=?utf-8?B?w6QucGdt?=\"; filename*=utf-8''%C3%A4.pgm"
    body, headers = raw_form((disposition("name=map"), ros_yaml(image="\xe4.pgm")),
                             (disposition(names), "P2 2 1 255 254 254"))
    assert server.post("/v1/solve", body, headers=headers).ok()["length"] == 1


@pytest.mark.parametrize("name", ["tileset", "walls", "map"])
@pytest.mark.parametrize("file_name", ['; filename=""', ""], ids=["browser", "node"])
def test_a_file_input_that_was_left_empty_is_ignored(server, name, file_name):
    empty = [*disposition(f'name="{name}"{file_name}'), "Content-Type: application/octet-stream"]
    body, headers = raw_form((empty, ""), (disposition("name=map"), MAZE))
    assert server.post("/v1/solve", body, headers=headers).ok()["length"] == 4


@pytest.mark.parametrize("more", ["", "; boundary=cut", "; boundary=", '; boundary="'])
def test_a_body_that_only_claims_to_be_a_form_is_read_as_it_is(server, more):
    headers = {"Content-Type": "multipart/form-data" + more}
    assert server.post("/v1/solve", {"maze": MAZE.split()}, headers=headers).ok()["length"] == 4


def test_parts_keep_every_byte_wherever_they_fall(server):
    rng = random.Random(1)
    for size in range(3700, 4100, 7):
        shades = [byte for _ in range(size) for byte in rng.choice([b"\r\n--cu", b"\xfe"])][:size]
        body, headers = form(("pad", "pad", bytes(size)), ("image", "map.pgm", pgm([shades])),
                             ("empty", "empty", ""), map=ros_yaml())
        answer = server.post("/v1/solve?output=maze", body, headers=headers).ok()
        assert answer["maze"] == [[shade == 254 for shade in shades]]


@pytest.mark.parametrize("body, status, words", [
    (form(file=MAZE)[0], 422, '"map"'),
    (form(("map", "a", MAZE), map=MAZE)[0], 422, "two parts"),
    (form(map=pgm([[205]]), yaml=ros_yaml())[0], 422, "its YAML"),
    (form(map=ros_yaml(), image=pgm([[205]]))[0], 422, "that file name"),
    (form(map=MAZE)[0][:-9], 400, "last boundary"),
    (form(map=MAZE)[0].replace(b'name="map";', b""), 400, "no name"),
    (form(map=MAZE)[0].replace(b'"map";', b'"map\0x";'), 400, "damaged"),
    (raw_form(([*disposition("name=map"), "Content-Transfer-Encoding: base64"], "Li4="))[0], 400,
     "Content-Transfer-Encoding"),
    (form(("colour", None, "red"), map=MAZE)[0], 422, "colour"),
    (form(*[("f", "f", "x")] * 5000)[0], 413, "parts"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_fault_in_a_form_is_named(server, body, status, words):
    assert words in server.post("/v1/solve", body, headers=form()[1]).ok(status)["detail"]


def test_a_damaged_form_always_gets_an_answer(server):
    rng = random.Random(2)
    whole, headers = form(("image", "map.pgm", pgm([[254]])), ("output", None, ""), map=ros_yaml())
    for _ in range(200):
        start, other = rng.randrange(len(whole)), rng.randrange(len(whole))
        body = whole[:start] + whole[other:other + rng.randrange(60)] + whole[start + 2:]
        assert server.post("/v1/solve", body, headers=headers).status in (200, 400, 422)
