"""Who may call: routes and methods, origins, and API keys."""

import socket

import pytest

from contract import DOCUMENT
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST

KEY, OTHER_KEY = "k3y-for-the-tests", "another/key+1=="
APP = "https://app.example"


def from_page(server, origin, **headers):
    return server.post("/v1/solve", EXAMPLE_REQUEST, headers={"Origin": origin, **headers})


def preflight(server, origin, path="/v1/solve"):
    return server.request("OPTIONS", path, headers={
        "Origin": origin, "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,traceparent"})


@pytest.fixture
def key_file(tmp_path):
    path = tmp_path / "keys"
    path.write_bytes(f"\ufeff# the shop\r\n{KEY} \r\n\r\n{OTHER_KEY}".encode())
    return path


@pytest.mark.parametrize("path", ["/nowhere", "/v1/solve/", "/v1/maps/", "/v1/maps/a/b", "/%ff%0a",
                                  "/healthz%00", "%68ttp://a/healthz", "/v1%2finfo"])
def test_an_unknown_path_is_not_found(server, path):
    server.get(path).problem(404, "not_found")


@pytest.mark.parametrize("method, path, allowed", [
    ("GET", "/v1/solve", "POST, OPTIONS"),
    ("PUT", "/v1/maps", "GET, HEAD, POST, OPTIONS"),
    ("POST", "/v1/maps/abc", "GET, HEAD, DELETE, OPTIONS"),
    ("POST", "/", "GET, HEAD, OPTIONS"),
])
def test_a_wrong_method_is_told_the_right_ones(server, method, path, allowed):
    answer = server.request(method, path)
    answer.problem(405, "method_not_allowed")
    assert answer.headers["Allow"] == allowed


def test_head_is_get_without_the_body(server):
    answer = server.request("HEAD", "/healthz")
    assert (answer.status, answer.body) == (200, b"")
    assert int(answer.headers["Content-Length"]) == len(server.get("/healthz").body)


def test_by_default_loopback_and_the_servers_own_pages_may_call(server):
    for origin in "http://localhost:5173", "https://maze.example":
        answer = from_page(server, origin, Host="maze.example")
        assert answer.ok()["length"] == EXAMPLE_LENGTH
        assert answer.headers["Access-Control-Allow-Origin"] == origin
        assert "Server-Timing" in answer.headers["Access-Control-Expose-Headers"]
        assert answer.headers["Vary"] == "Origin"


@pytest.mark.parametrize("origin", [APP, "null", "http://localhost.example", "http://\xff"])
def test_a_foreign_page_is_refused_and_told_the_flag(server, origin):
    assert "--cors-origin" in from_page(server, origin).problem(403, "origin_not_allowed")["detail"]


@pytest.mark.parametrize("origin", [APP, "null"])
def test_a_foreign_page_can_read_its_refusal_and_nothing_else(server, origin):
    allowance = preflight(server, origin)
    assert (allowance.status, allowance.headers["Access-Control-Allow-Origin"]) == (204, origin)
    for method, path in [("POST", "/v1/solve"), ("GET", "/v1/maps"), ("GET", "/metrics"),
                         ("DELETE", "/v1/live/hall")]:
        answer = server.request(method, path, headers={"Origin": origin})
        answer.problem(403, "origin_not_allowed")
        assert answer.headers["Access-Control-Allow-Origin"] == origin


def test_listed_origins_may_call(start_server):
    server = start_server("--cors-origin", APP, "--cors-origin", "http://b.example:81")
    assert [from_page(server, origin).status for origin in
            [APP, "http://b.example:81", server.url, "http://b.example"]] == [200, 200, 200, 403]
    assert from_page(start_server(env={"MAZED_CORS_ORIGIN": "*"}), "null").status == 200


@pytest.mark.parametrize("origin", [APP, "null", "file://"])
def test_the_advice_to_a_refused_page_lets_it_in(server, start_server, origin):
    detail = from_page(server, origin).problem(403, "origin_not_allowed")["detail"]
    allowed = "*" if "--cors-origin '*'" in detail else origin
    assert (allowed == origin) == (origin == APP)
    assert from_page(start_server("--cors-origin", allowed), origin).status == 200


def as_host(server, name):
    return server.get("/v1/maps", headers={"Host": f"{name}:{server.port}"})


@pytest.mark.parametrize("name", ["rebound.example", "localhost.example", "127.0.0.1.example",
                                  "odd$name.example", socket.gethostname() + ".rebound.example"])
def test_a_foreign_name_for_loopback_is_refused_and_told_the_flag(server, name):
    assert "--allow-host" in as_host(server, name).problem(403, "host_not_allowed")["detail"]


def test_names_that_no_page_can_rebind_are_served(server):
    for name in "LocalHost", "localhost.", "app.localhost", "10.1.2.3", "[::1]":
        assert as_host(server, name).status == 200, name
    assert as_host(server, socket.gethostname()).status == 200
    for from_a_proxy in "maze.example", f"maze.example:{server.port - 1}":
        assert server.get("/v1/maps", headers={"Host": from_a_proxy}).status == 200


def test_listed_names_and_those_of_listed_origins_are_served(start_server):
    server = start_server("--allow-host", "a.test,B.test", "--cors-origin", APP)
    assert [as_host(server, name).status
            for name in ["a.test", "b.test", "app.example", "c.test"]] == [200, 200, 200, 403]
    assert as_host(start_server(env={"MAZED_ALLOW_HOST": "*"}), "c.test").status == 200


def test_a_preflight_needs_no_key_and_a_page_can_read_the_401(start_server, key_file):
    server = start_server("--cors-origin", APP, "--api-key-file", key_file)
    answer = preflight(server, APP)
    assert answer.status == 204
    assert answer.headers["Access-Control-Allow-Origin"] == APP
    assert "POST" in answer.headers["Access-Control-Allow-Methods"]
    assert "traceparent" in answer.headers["Access-Control-Allow-Headers"]
    assert "DELETE" in preflight(server, APP, "/v1/maps/a").headers["Access-Control-Allow-Methods"]
    answer = from_page(server, APP)
    assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (401, APP)


def test_keys_guard_the_api_alone_and_are_never_logged(start_server, key_file):
    server = start_server("--api-key-file", key_file, "--log-level", "debug")

    def solve(authorization):
        return server.post("/v1/solve", EXAMPLE_REQUEST, headers={"Authorization": authorization})

    for right in f"Bearer {KEY}", f"bearer  {OTHER_KEY}":
        assert solve(right).ok()["length"] == EXAMPLE_LENGTH
    for wrong in KEY, f"Basic {KEY}", f"Bearer {KEY}x", f"Bearer {KEY[:-1]}", "Bearer ", "Bearer #":
        answer = solve(wrong)
        assert KEY[:-1] not in answer.problem(401, "unauthorized")["detail"]
        assert answer.headers["WWW-Authenticate"] == "Bearer"
    for path in "/v1/info", "/v1/maps", "/v1/nowhere", "/%761/info", f"/v1/info?key={KEY}":
        server.get(path).problem(401, "unauthorized")
    for path in "/healthz", "/readyz", "/metrics", "/openapi.yaml", "/":
        assert server.get(path).status == 200
    server.stop()
    assert KEY[:-1] not in server.stdout() + server.stderr()


def test_a_read_only_key_asks_and_reads_but_never_writes(start_server, tmp_path):
    (tmp_path / "keys").write_text(f"{KEY}\n{OTHER_KEY} \tread \r\ntwice\ntwice read\n")
    server = start_server("--api-key-file", tmp_path / "keys")

    def send(key, method, path, body=None):
        return server.request(method, path, body, headers={"Authorization": f"Bearer {key}"})

    map_id = send(KEY, "POST", "/v1/maps", {"maze": ["..."]}).ok(201)["id"]
    send(KEY, "PUT", "/v1/live/hall", {"maze": ["..."]}).ok(201)
    refused = set()
    for path, item in DOCUMENT["paths"].items():
        for method in {"get", "post", "put", "patch", "delete"} & set(item):
            answer = send(OTHER_KEY, method.upper(), path.format(id=map_id, name="hall"))
            assert answer.status != 401
            if answer.status == 403:
                answer.problem(403, "forbidden")
                refused.add(f"{method} {path}")
    assert refused == {"post /v1/maps", "delete /v1/maps/{id}", "put /v1/live/{name}",
                       "patch /v1/live/{name}", "delete /v1/live/{name}"}
    send("twice", "DELETE", "/v1/live/hall").problem(403, "forbidden")
    send(f"{OTHER_KEY} read", "GET", "/v1/maps").problem(401, "unauthorized")
    for name in map_id, "hall":
        assert send(OTHER_KEY, "POST", "/v1/solve", {"map": name}).ok()["length"] == 2
