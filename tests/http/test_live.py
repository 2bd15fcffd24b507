"""Live maps: their routes, and what replicas make of them."""

import concurrent.futures
import contextlib
import http.client
import itertools
import random
import re
import sqlite3

import pytest

from launcher import wait_until
from mazes import corridor

ROOMS = {"maze": ["S.#..", "....E", "..#.."]}
DOOR = [1, 2]
PLAINLY = {"costs": "values", "algorithm": "dijkstra"}
_names = (f"map-{number}" for number in itertools.count())


def put(server, name, body, **options):
    return server.request("PUT", f"/v1/live/{name}", body, **options)


def patch(server, name, *edits, **options):
    return server.request("PATCH", f"/v1/live/{name}", {"edits": edits}, **options)


def door(cost):
    return {"cell": DOOR, "cost": cost}


def cells(server, name, **query):
    return server.get(f"/v1/live/{name}", query={"include": "maze", **query}).ok()["maze"]


def metric(server, name):
    return int(re.search(rf"^mazed_{name} (\d+)", server.get("/metrics").text, re.M)[1])


@pytest.fixture
def rooms(server):
    """The name and version of a new live map on the shared server."""
    name = next(_names)
    yield name, put(server, name, ROOMS).ok(201)["version"]
    server.delete(f"/v1/live/{name}")


@pytest.fixture
def sql(store, request):
    """Runs a statement behind the store's back, and returns its first value as text."""
    def run(statement):
        if isinstance(store, str):
            return request.getfixturevalue("postgres").run(statement)
        with contextlib.closing(sqlite3.connect(store, isolation_level=None)) as database:
            return str((database.execute(statement).fetchone() or [""])[0])
    return run


def test_a_map_is_created_changed_replaced_and_deleted(start_server, store):
    server = start_server("--store", store)
    assert server.get("/v1/live").ok() == {"maps": [], "next": None}
    patch(server, "hall", door(0)).problem(404, "map_not_found")
    created = put(server, "hall", ROOMS)
    assert created.ok(201) | {"prepared": False} == {
        "name": "hall", "version": 1, "rows": 3, "cols": 5, "prepared": False}
    assert (created.headers["ETag"], created.headers["Location"]) == ('"1"', "/v1/live/hall")
    assert server.solve(map="hall")["length"] == 5

    patched = patch(server, "hall", door(0))
    assert (patched.ok()["version"], patched.headers["ETag"]) == (2, '"2"')
    assert not server.solve(map="hall")["reachable"]
    described = server.get("/v1/live/hall")
    assert (described.ok()["source"], described.headers["ETag"]) == ([0, 0], '"2"')

    assert put(server, "hall", "...\n", query={"diagonal": "always"}).ok(200)["version"] == 3
    assert server.get("/v1/live/hall").ok()["diagonal"] == "always"
    assert server.delete("/v1/live/hall").status == 204
    for gone in [server.get("/v1/live/hall"), server.delete("/v1/live/hall"),
                 server.post("/v1/solve", {"map": "hall"})]:
        gone.problem(404, "map_not_found")
    assert server.get("/v1/live").ok()["maps"] == []
    patch(server, "hall", door(0)).problem(404, "map_not_found")
    assert put(server, "hall", ROOMS).ok(201)["version"] == 4
    assert put(server, "other", ROOMS).ok(201)["version"] == 1


def test_versions_still_grow_once_a_deleted_name_is_forgotten(start_server, store, sql):
    server = start_server("--store", store)
    put(server, "hall", ROOMS).ok(201)
    patch(server, "hall", door(0)).ok()
    sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1024) "
        "INSERT INTO mazed_live SELECT 'gone-' || i, 9, 0, 0, 0, 0, 0, 0, '' FROM n")
    assert server.delete("/v1/live/hall").status == 204
    assert sql("SELECT count(*) FROM mazed_live") == "1024"
    assert put(server, "hall", ROOMS).ok(201)["version"] == 3
    assert put(server, "gone-1", ROOMS).ok(201)["version"] == 10


def test_maps_are_listed_in_pages(start_server, store):
    server = start_server("--store", store)
    for name in ["b", "a.2", "Z", "a-1", "_"]:
        put(server, name, ROOMS).ok(201)
    first = server.get("/v1/live?limit=3").ok()
    rest = server.get("/v1/live", query={"after": first["next"]}).ok()
    assert [each["name"] for each in first["maps"] + rest["maps"]] == ["Z", "_", "a-1", "a.2", "b"]
    assert rest["next"] is None and server.get("/v1/maps").ok()["maps"] == []
    wait_until(lambda: all(each["prepared"] for each in server.get("/v1/live").ok()["maps"]))


@pytest.mark.parametrize("name", ["a" * 64, "a%20b", "caf%C3%A9", "a'b"])
def test_a_name_has_a_form(server, name):
    assert "63" in put(server, name, ROOMS).problem(422, "invalid_field")["detail"]
    server.get(f"/v1/live/{name}").problem(404, "map_not_found")


@pytest.mark.parametrize("route, fields", [
    ("solve", {}), ("batch", {"queries": [{}]}), ("table", {"sources": [[0, 0], [1, 4]]}),
    ("field", {"sources": [[0, 0]]})])
@pytest.mark.parametrize("extra", [{}, {"blocked": [[1, 1]], "diagonal": "always"}])
def test_every_question_sees_a_version_and_says_which(server, rooms, route, fields, extra):
    name, version = rooms
    patch(server, name, door(7)).ok()
    live = server.post(f"/v1/{route}", {"map": name, **fields, **extra})
    inline = server.post(f"/v1/{route}", {
        "maze": ["S.#..", "..7.E", "..#.."], "costs": {"7": 7}, **fields, **extra})
    assert live.ok()["version"] == version + 1 and "version" not in inline.ok()
    costs = re.compile(r'"cost":[\d.]+|"costs":.*\]\]')
    assert costs.findall(live.text) == costs.findall(inline.text) != []


def test_a_world_and_a_question_s_own_changes_hold_on_a_live_map(start_server, store):
    here, there = start_server("--store", store), start_server("--store", store)
    world = ROOMS | {"links": [{"from": [0, 0], "to": [0, 4], "cost": 9}]}
    put(here, "hall", world).ok(201)
    patch(here, "hall", door(0)).ok()
    for replica in [here, there]:
        assert replica.solve(map="hall")["cost"] == 10
        assert replica.solve(map="hall", edits=[door(2)])["cost"] == 6
        assert not replica.solve(map="hall", occupied=[[0, 4]])["reachable"]
    frozen = there.post("/v1/maps", {"map": "hall"}).ok(201)["id"]
    assert here.post("/v1/maps", world | {"edits": [door(0)]}).ok(200)["id"] == frozen
    assert there.get("/v1/live/hall?include=maze").ok().keys() - {"name", "version"} == (
        there.get(f"/v1/maps/{frozen}?include=maze").ok().keys() - {"id"})


def test_a_picture_has_its_version_in_a_header(server, rooms):
    name, version = rooms
    answer = server.post("/v1/solve", {"map": name}, headers={"Accept": "image/png"})
    assert answer.headers["Map-Version"] == str(version)


def test_a_live_map_is_the_base_of_uploads(server, rooms):
    name, _ = rooms
    patch(server, name, door(0)).ok()
    frozen = server.post("/v1/maps", {"map": name}).json
    assert frozen["id"] == server.post("/v1/maps", ROOMS | {"edits": [door(0)]}).ok(200)["id"]
    put(server, name, {"map": name, "edits": [door(2)]}).ok(200)
    assert server.solve(map=name)["cost"] == 6
    put(server, name, {"map": frozen["id"], "name": "ignored"}).ok(200)
    assert not server.solve(map=name)["reachable"]


def test_a_patch_applies_in_order_and_whole_or_not_at_all(server, rooms):
    name, version = rooms
    refused = patch(server, name, door(0), {"cell": [3, 0], "cost": 0})
    assert refused.problem(422, "out_of_bounds")["pointer"].startswith("/edits/1")
    for body in [{}, '[{"cell": [0, 0], "cost": 0}]', "edits=1", None]:
        assert '{"edits"' in server.request("PATCH", f"/v1/live/{name}", body).json["detail"]
    assert server.solve(map=name)["version"] == version
    patch(server, name, door(9), {"rect": [0, 2, 2, 2], "cost": 0}, door(3)).ok()
    assert [row[2] for row in cells(server, name)] == [0, 3, 0]


def test_a_write_may_name_the_version_that_it_replaces(server, rooms):
    name, version = rooms
    for spelling in ['"{}"', '"0", "{}"', 'W/"{}"', "{}", "*"]:
        version = patch(server, name, door(2),
                        headers={"If-Match": spelling.format(version)}).ok()["version"]
    for stale in [f'"{version - 1}"', f'"{version}0"', "nonsense"]:
        headers = {"If-Match": stale}
        for refused in [patch(server, name, door(0), headers=headers),
                        put(server, name, ROOMS, headers=headers),
                        server.delete(f"/v1/live/{name}", headers=headers)]:
            assert f"version {version}," in refused.problem(412, "version_conflict")["detail"]
    put(server, name, ROOMS, headers={"If-None-Match": "*"}).problem(412, "version_conflict")
    assert server.solve(map=name)["cost"] == 6
    assert server.delete(f"/v1/live/{name}", headers={"If-Match": f'"{version}"'}).status == 204
    put(server, name, ROOMS, headers={"If-Match": "*"}).problem(412, "version_conflict")
    put(server, name, ROOMS, headers={"If-None-Match": "*"}).ok(201)


def test_a_get_of_the_version_that_the_client_has_is_not_modified(server, rooms):
    name, version = rooms
    headers = {"If-None-Match": f'"0", W/"{version}"'}
    answer = server.get(f"/v1/live/{name}?include=maze", headers=headers)
    assert (answer.status, answer.headers["ETag"], answer.body) == (304, f'"{version}"', b"")
    patch(server, name, door(0)).ok()
    assert server.get(f"/v1/live/{name}", headers=headers).ok()["version"] == version + 1


def test_min_version_is_for_a_live_map_and_a_version_that_exists(server, rooms):
    name, version = rooms
    assert server.solve(map=name, min_version=version)["version"] == version
    ahead = server.post("/v1/solve", {"map": name, "min_version": version + 1})
    assert ahead.problem(409, "version_conflict")["pointer"] == "/min_version"
    for other in [ROOMS, {"map": server.post("/v1/maps", ROOMS).json["id"]}]:
        server.post("/v1/solve", other | {"min_version": 1}).problem(422, "unsupported_combination")


def test_pages_may_write_and_read_the_tag(server, rooms):
    origin = {"Origin": "http://localhost:3000"}
    allowed = server.request("OPTIONS", f"/v1/live/{rooms[0]}", headers=origin).headers
    assert {"PUT", "PATCH", "DELETE"} <= set(allowed["Access-Control-Allow-Methods"].split(", "))
    assert "If-Match" in allowed["Access-Control-Allow-Headers"]
    exposed = patch(server, rooms[0], door(0), headers=origin).headers
    assert "ETag" in exposed["Access-Control-Expose-Headers"]


def test_racing_patches_all_take_effect_and_none_is_seen_in_part(start_server, store):
    replicas = [start_server("--store", store) for _ in range(2)]
    width = 80
    put(replicas[0], "race", {"maze": ["." * width] * 2}).ok(201)

    def wall_column(col):
        edits = [{"cell": [row, col], "cost": 0} for row in range(2)]
        version = patch(replicas[col % 2], "race", *edits).ok()["version"]
        seen = replicas[col // 2 % 2].get("/v1/live/race?include=maze").ok()
        top, bottom = seen["maze"]
        assert top == bottom and top.count(0) == seen["version"] - 1
        return version

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(wall_column, range(width))) == list(range(2, width + 2))
    for replica in replicas:
        assert cells(replica, "race") == [[0] * width] * 2


def test_of_racing_creators_one_wins(start_server, store):
    replicas = [start_server("--store", store) for _ in range(2)] * 3
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda replica: put(replica, "race", ROOMS), replicas))
    assert sorted((each.json["version"], each.status) for each in answers) == [
        (1, 201), *((version, 200) for version in range(2, 7))]


def test_acknowledged_patches_survive_kill_9(start_server, store):
    server = start_server("--store", store)
    put(server, "hall", corridor(9999)).ok(201)
    acknowledged = []

    def patch_until_killed(first):
        with contextlib.suppress(ConnectionError, http.client.IncompleteRead):
            for col in range(first, 10_000, 3):
                patch(server, "hall", {"cell": [0, col], "cost": 0}).ok()
                acknowledged.append(col)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        patching = pool.map(patch_until_killed, range(3))
        wait_until(lambda: len(acknowledged) >= 60)
        server.kill()
        list(patching)
    [row] = cells(start_server("--store", store), "hall")
    assert not any(row[col] for col in acknowledged)


def random_edit(rng, side):
    row, col = rng.randrange(side), rng.randrange(side)
    reach = rng.choice([0, 0, 0, 4])
    return {"rect": [row, col, min(row + reach, side - 1), min(col + reach, side - 1)],
            "cost": rng.choice([0, 0, 1, 1, 1, 0.5, 3])}


@pytest.mark.parametrize("seed, rules", enumerate([
    {}, {"diagonal": "no_corner_cutting"}, {"diagonal": "always", "agent_size": 2}]))
def test_any_sequence_of_patches_answers_as_a_fresh_solve(start_server, store, seed, rules):
    rng, side = random.Random(seed), 30
    replicas = [start_server("--store", store) for _ in range(2)]
    grid = [[int(rng.random() > 0.15) for _ in range(side)] for _ in range(side)]
    put(replicas[0], "any", {"maze": grid, **rules}).ok(201)
    doors = [random_edit(rng, side) for _ in range(3)]
    for step in range(40):
        edits = [random_edit(rng, side) for _ in range(rng.choice([0, 1, 1, 5, 60]))]
        edits.append(rng.choice(doors) | {"cost": step % 2})
        for edit in edits:
            top, left, bottom, right = edit["rect"]
            for row in grid[top:bottom + 1]:
                row[left:right + 1] = [edit["cost"]] * (right + 1 - left)
        patch(rng.choice(replicas), "any", *edits).ok()
        asked = rng.choice(replicas)
        if step % 10 == 9:
            wait_until(lambda: asked.get("/v1/live/any").ok()["prepared"])
        points = [[rng.randrange(side), rng.randrange(side)] for _ in range(8)]
        queries = [{"source": a, "destination": b} for a, b in itertools.pairwise(points)]
        batch = {"queries": queries, "output": [],
                 "blocked": [[rng.randrange(side), rng.randrange(side)]][:step % 3]}
        live, fresh = (
            [result.get("cost", -1) for result in asked.post("/v1/batch", body).ok()["results"]]
            for body in [batch | {"map": "any"},
                         batch | rules | PLAINLY | {"maze": grid}])
        assert live == pytest.approx(fresh), step
    for replica in [*replicas, start_server("--store", store)]:
        assert cells(replica, "any") == grid


def test_a_door_neither_grows_the_store_nor_fills_the_quota(start_server, store, sql):
    server = start_server("--store", store, "--store-quota", 2000)
    put(server, "hall", ROOMS).ok(201)
    put(server, "more", ROOMS).problem(507, "store_full")
    size = ("SELECT pg_total_relation_size('mazed_live')" if isinstance(store, str)
            else "PRAGMA page_count")
    before = sql(size), sql("SELECT bytes FROM mazed_store")
    for step in range(200):
        patch(server, "hall", door(step % 2)).ok()
    assert (sql(size), sql("SELECT bytes FROM mazed_store")) == before
    server.delete("/v1/live/hall")
    assert sql("SELECT bytes FROM mazed_store") == "0"


def test_many_edits_go_into_the_record(start_server, store, sql):
    here, there = start_server("--store", store), start_server("--store", store)
    put(here, "hall", corridor(9999)).ok(201)
    bare = sql("SELECT bytes FROM mazed_store")
    cells(there, "hall")
    patch(here, "hall", *({"cell": [0, col], "cost": 0} for col in range(0, 10_000, 2))).ok()
    patch(here, "hall", {"cell": [0, 0], "cost": 1}).ok()
    assert sql("SELECT bytes FROM mazed_store") != bare
    wait_until(lambda: sql("SELECT bytes FROM mazed_store") == bare)
    for replica in [here, there, start_server("--store", store)]:
        assert cells(replica, "hall") == [[1, 1] + [0, 1] * 4999]


def test_a_small_patch_leaves_the_record_alone(start_server, postgres):
    server = start_server("--store", postgres.url)
    put(server, "hall", {"maze": ["12" * 500] * 1000, "costs": {"1": 1, "2": 2}}).ok(201)
    before = postgres.run("SELECT pg_current_wal_insert_lsn()")
    for col in range(100):
        patch(server, "hall", {"cell": [0, col], "cost": 0}).ok()
    assert int(postgres.run(f"SELECT pg_current_wal_insert_lsn() - '{before}'")) < 100 * 2000


def test_edits_that_have_settled_are_prepared(start_server):
    server = start_server()
    put(server, "hall", {"maze": ["." * 20] * 20}).ok(201)
    patch(server, "hall", *({"cell": [row, 10], "cost": 0} for row in range(19))).ok()

    def table():
        return server.post("/v1/table", {"map": "hall", "sources": [[0, 0], [0, 19]]}).ok()

    wait_until(lambda: table() and metric(server, "cached_maps") == 1)
    wait_until(lambda: table()["algorithm"] == "index")
    assert table()["costs"][0][1] == 57


@pytest.mark.parametrize("route, fields", [
    ("solve", {"algorithm": "bfs"}),
    ("fleet", {"agents": [{"source": [0, 0], "destination": [1, 2]}]})])
def test_a_map_whose_only_costly_cell_is_closed_has_one_cost_at_once(start_server, route, fields):
    server = start_server()
    put(server, "hall", {"maze": ["151", "111"], "costs": {"1": 1, "5": 5}}).ok(201)
    patch(server, "hall", {"cell": [0, 1], "cost": 0}).ok()
    server.post(f"/v1/{route}", {"map": "hall", **fields}).ok()


def test_many_large_overlapping_edits_are_served(start_server):
    server, rng, side = start_server(), random.Random(1), 2048
    put(server, "hall", {"maze": ["." * side] * side}).ok(201)
    edits = [{"rect": [rng.randrange(1, 200), rng.randrange(200), side - 1 - rng.randrange(200),
                       side - 1 - rng.randrange(200)], "cost": 0} for _ in range(100_000)]
    patch(server, "hall", *edits).ok()
    assert server.solve(map="hall", destination=[0, side - 1])["length"] == side - 1
    assert not server.solve(map="hall", destination=[1000, 1000])["reachable"]


@pytest.mark.parametrize("memory", ["12MiB", "32MiB", "128MiB"])
def test_a_patch_is_accepted_only_if_questions_still_fit(start_server, tmp_path, memory):
    path, flags, side = tmp_path / "maps.db", ["--memory", memory, "--workers", 1], 2048
    server = start_server("--store", path, *flags)

    def admitted(method, target, body, asked=server):
        return wait_until(
            lambda: (answer := asked.request(method, target, body)).status != 503 and answer)

    admitted("PUT", "/v1/live/hall", {"maze": ["." * side] * side}).ok(201)
    wait_until(lambda: server.get("/v1/live/hall").json.get("prepared"))
    recosted = admitted("PATCH", "/v1/live/hall", {"edits": [{"cell": [9, 9], "cost": 0.5}]})
    assert recosted.status == {"12MiB": 413, "128MiB": 200}.get(memory, recosted.status)
    for replica in server, start_server("--store", path, *flags):
        answer = admitted("POST", "/v1/solve", {"map": "hall", "output": []}, replica).ok()
        assert answer["cost"] == 2 * side - 2 - 0.5 * (recosted.status == 200)
    admitted("PATCH", "/v1/live/hall", {"edits": [{"cell": [9, 9], "cost": 1}]}).ok()


def test_an_evicted_map_is_loaded_again(start_server, tmp_path):
    server = start_server("--store", tmp_path / "maps.db", "--memory", 4_000_000, "--workers", 1)
    bulky = {"maze": ["12" * 150] * 300, "costs": {"1": 1, "2": 2}}

    def admitted(*request):
        return wait_until(lambda: (answer := server.request(*request)).status != 503 and answer)

    for number in range(24):
        admitted("PUT", f"/v1/live/{number}", bulky).ok(201)
        edit = {"cell": [0, 1], "cost": 1 + number / 16}
        admitted("PATCH", f"/v1/live/{number}", {"edits": [edit]}).ok()
    assert metric(server, "cached_maps") < 24
    for number in range(24):
        answer = admitted("POST", "/v1/solve", {"map": str(number), "destination": [0, 1]})
        assert answer.ok()["cost"] == 1 + number / 16


@pytest.mark.parametrize("damage", [
    "UPDATE mazed_live SET recent = substr(recent, 33)", "UPDATE mazed_live SET width = 9",
    "UPDATE mazed_live_records SET record = substr(record, 2)", "DELETE FROM mazed_live_edits"])
def test_damage_is_named_and_repaired_by_a_put(start_server, store, sql, damage):
    with start_server("--store", store) as server:
        put(server, "hall", ROOMS).ok(201)
        patch(server, "hall", door(0)).ok()
    sql(damage)
    server = start_server("--store", store)
    assert '"hall"' in server.post("/v1/solve", {"map": "hall"}).problem(
        500, "map_unreadable")["detail"]
    put(server, "hall", ROOMS).ok(200)
    assert server.solve(map="hall")["reachable"]


def test_a_live_map_on_a_full_disk_can_change_and_be_deleted(small_disk, start_server):
    disk = small_disk("400k")
    server = start_server("--store", disk / "maps.db")
    count = next(number for number in itertools.count()
                 if put(server, number, {"maze": ["." * 300] * 300}).status != 201)
    with contextlib.suppress(OSError):
        (disk / "the rest").write_bytes(bytes(1 << 20))
    patch(server, 0, door(0)).ok()
    assert {server.delete(f"/v1/live/{number}").status for number in range(count)} == {204}
