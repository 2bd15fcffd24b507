"""Forms of a request that HTTP allows and few clients use."""

import pytest

from mazes import EXAMPLE_LENGTH
from traffic import EXAMPLE_BODY, Wire, head


def send(server, target="/v1/solve", extra=""):
    with Wire(server) as wire:
        return wire.send(head(len(EXAMPLE_BODY), target, extra) + EXAMPLE_BODY).answer()


def test_a_target_in_absolute_form_names_the_path_and_the_host(server):
    assert send(server, f"{server.url}/v1/solve?output=moves").ok()["moves"]
    assert send(server, "HTTPS://maze.example/v1/solve").ok()["length"] == EXAMPLE_LENGTH
    send(server, f"http://rebound.example:{server.port}/v1/solve").problem(403, "host_not_allowed")
    with Wire(server) as wire:
        answer = wire.send(f"GET {server.url} HTTP/1.1\r\nHost: test\r\n\r\n".encode()).response()
        assert answer.headers.get_content_type() == "text/html"


@pytest.mark.parametrize("lines", [["application/json;q=0.1", "image/png"],
                                   ["image/png", "application/json;q=0.1"]])
def test_every_accept_line_counts(server, lines):
    answer = send(server, extra="".join(f"Accept: {line}\r\n" for line in lines))
    assert answer.headers["Content-Type"] == "image/png"


def test_every_encoding_line_counts(server):
    answer = send(server, extra="Content-Encoding: identity\r\nContent-Encoding: br\r\n")
    assert "br" in answer.problem(415, "unsupported_encoding")["detail"]
    assert answer.headers["Accept-Encoding"] == "gzip"


@pytest.mark.parametrize("tail", ["%00-copy", "%00", "\0-copy", "%2F", "%2f..%2fhall", "%0a", "%",
                                  "%2500", "#copy", ";copy", "?\0x"])
def test_no_byte_cuts_a_name_short(server, tail):
    server.request("PUT", "/v1/live/uncut", {"maze": [".."]})
    with Wire(server) as wire:
        wire.send(f"DELETE /v1/live/uncut{tail} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        assert wire.response().status in (404, 422)
    assert server.get("/v1/live/%75ncut").ok()["name"] == "uncut"
    assert server.post("/v1/solve", {"map": "uncut" + tail}).status in (400, 404, 422)
    assert server.post("/v1/solve", "{}", query={"map": "uncut" + tail}).status in (400, 404, 422)


def test_cookies_get_the_room_that_the_manual_gives_them(server):
    assert send(server, extra=f"Cookie: a={'b' * 30_000}\r\n").ok()["length"] == EXAMPLE_LENGTH


def test_each_kind_of_error_has_a_type_of_its_own(server):
    assert server.get("/nowhere").json["type"] == "urn:mazed:problem:not_found"
    assert server.post("/v1/solve", "{").json["type"] == "urn:mazed:problem:invalid_json"
