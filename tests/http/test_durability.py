"""Stored maps through crashes, outages, full disks and replicas."""

import concurrent.futures
import contextlib
import http.client
import re
import resource
import sqlite3

import pytest

from launcher import wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_REQUEST, corridor
from postgres import PASSWORD


def bulky(number, side=200):
    """Its record takes about a byte for each cell: 40 kB by default."""
    return {"maze": ["12" * (side // 2)] * side, "costs": {"1": 1, "2": 2 + number}}


def upload(server, body):
    return server.post("/v1/maps", body).ok(201)["id"]


def solve(server, map_id, **fields):
    return server.post("/v1/solve", {"map": map_id, **fields})


def test_acknowledged_maps_survive_kill_9(start_server, store):
    acknowledged = {}

    def upload_until_killed(first):
        with contextlib.suppress(ConnectionError, http.client.IncompleteRead):
            for length in range(first, 10_000, 3):
                acknowledged[upload(server, corridor(length))] = length

    server = start_server("--store", store)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        uploads = pool.map(upload_until_killed, [1, 2, 3])
        wait_until(lambda: len(acknowledged) >= 15)
        server.kill()
        list(uploads)

    server = start_server("--store", store)
    for map_id, length in acknowledged.items():
        assert solve(server, map_id).ok()["length"] == length
    wait_until(lambda: server.get(f"/v1/maps/{map_id}").ok()["prepared"])


def test_replicas_share_maps_and_deletes(start_server, store):
    first, second = start_server("--store", store), start_server("--store", store)
    map_id = upload(first, corridor(7))
    assert solve(second, map_id).ok()["length"] == 7
    assert second.post("/v1/maps", corridor(7)).ok(200)["id"] == map_id
    assert first.delete(f"/v1/maps/{map_id}").status == 204
    solve(first, map_id).problem(404, "map_not_found")
    wait_until(lambda: solve(second, map_id).status == 404)


def test_the_quota_is_named(start_server, store):
    server = start_server("--store", store, "--store-quota", 60_000)
    upload(server, bulky(0))
    assert "--store-quota" in server.post("/v1/maps", bulky(1)).problem(507, "store_full")["detail"]


def test_maps_beyond_the_memory_budget_are_reloaded(start_server, store):
    server = start_server("--store", store, "--memory", 6_000_000, "--workers", 1)

    def admitted(target, body):
        """On a busy machine, an index build may be slow to give up its memory."""
        return wait_until(lambda: (answer := server.post(target, body)).status != 503 and answer)

    ids = [admitted("/v1/maps", bulky(number, 500)).ok(201)["id"] for number in range(24)]
    assert int(re.search(r"^mazed_cached_maps (\d+)", server.get("/metrics").text, re.M)[1]) < 24
    for number, map_id in enumerate(ids):
        answer = admitted("/v1/solve", {"map": map_id, "destination": [0, 1]})
        assert answer.ok()["cost"] == 2 + number


def test_a_question_that_could_never_fit_beside_its_map_is_too_large(start_server, tmp_path):
    server = start_server("--store", tmp_path / "maps.db", "--memory", "16MiB")
    map_id = upload(server, {"maze": ["12" * 500] * 1000, "costs": {"1": 1, "2": 2}})
    field = {"map": map_id, "sources": [[0, 0]]}
    answer = wait_until(lambda: (each := server.post("/v1/field", field)).status != 503 and each)
    assert "--memory" in answer.problem(413, "too_large")["detail"]


def fill_and_recover(server):
    ids = []
    for number in range(50):
        answer = server.post("/v1/maps", bulky(number))
        if answer.status != 201:
            break
        ids.append(answer.json["id"])
    assert "disk" in answer.problem(507, "store_full")["detail"]
    assert [each["id"] for each in server.get("/v1/maps").ok()["maps"]] == sorted(ids)
    assert server.delete(f"/v1/maps/{ids[0]}").status == 204
    upload(server, bulky(number))


def test_a_file_that_cannot_grow_is_full_until_a_map_is_deleted(start_server, tmp_path):
    server = start_server("--store", tmp_path / "maps.db")
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (300_000, 300_000))
    fill_and_recover(server)


def test_a_full_disk_is_full_until_a_map_is_deleted(small_disk, start_server):
    fill_and_recover(start_server("--store", small_disk("300k") / "maps.db"))


@pytest.mark.parametrize("side, size", [(300, "1m"), (12, "300k")])
def test_every_map_on_a_full_disk_can_be_deleted(small_disk, start_server, side, size):
    disk = small_disk(size)
    server = start_server("--store", disk / "maps.db")
    ids = []
    while True:
        walls = [{"cell": divmod(bit, side), "cost": 0} for bit in range(20) if len(ids) >> bit & 1]
        answer = server.post("/v1/maps", {"maze": ["." * side] * side, "edits": walls})
        if answer.status != 201:
            break
        ids.append(answer.json["id"])
    answer.problem(507, "store_full")
    with contextlib.suppress(OSError):
        (disk / "the rest").write_bytes(bytes(1 << 20))
    assert len(ids) > 20
    assert {server.delete(f"/v1/maps/{map_id}").status for map_id in ids} == {204}
    upload(server, corridor(1))


def test_a_file_that_is_no_database_is_left_as_it_is(start_server, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("not a database\n" * 100)
    server = start_server("--store", notes)
    server.post("/v1/maps", corridor(1)).problem(503, "store_unavailable")
    assert notes.read_text() == "not a database\n" * 100
    wait_until(lambda: f"{notes}: file is not a database" in server.stdout() + server.stderr())


def test_a_locked_file_holds_a_request_only_until_its_deadline(start_server, tmp_path):
    server = start_server("--store", tmp_path / "maps.db")
    cached = upload(server, corridor(1))
    with contextlib.closing(sqlite3.connect(tmp_path / "maps.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        solve(server, "0" * 64, timeout_ms=50).problem(504, "deadline_exceeded")
        solve(server, cached).ok()
    solve(server, "0" * 64).problem(404, "map_not_found")


def check_outage(server, cached, stored_only):
    assert "Retry-After" in (answer := solve(server, stored_only)).headers
    assert PASSWORD not in answer.problem(503, "store_unavailable")["detail"]
    # Now that it is known, nothing waits: a wait would run into this deadline.
    solve(server, stored_only, timeout_ms=1000).problem(503, "store_unavailable")
    server.post("/v1/maps", corridor(3)).problem(503, "store_unavailable")
    server.get("/v1/maps").problem(503, "store_unavailable")
    server.delete(f"/v1/maps/{cached}").problem(503, "store_unavailable")
    assert solve(server, cached).ok()["length"] == 1
    assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
    assert server.get("/readyz").status == 200


@pytest.mark.parametrize("fault", ["crash", "freeze"])
def test_an_outage_spares_cached_maps_and_ends_by_itself(start_server, postgres, fault):
    stored_only = upload(start_server("--store", postgres.url), corridor(2))
    server = start_server("--store", postgres.url)
    cached = upload(server, corridor(1))
    if fault == "crash":
        postgres.crash()
        check_outage(server, cached, stored_only)
        postgres.start()
    else:
        with postgres.frozen():
            solve(server, stored_only, timeout_ms=50).problem(504, "deadline_exceeded")
            check_outage(server, cached, stored_only)
    wait_until(lambda: solve(server, stored_only).status == 200)
    upload(server, corridor(3))
    wait_until(lambda: "answers again" in server.stdout() + server.stderr())
    assert PASSWORD not in server.stdout() + server.stderr() + server.get("/v1/info").text


def test_the_database_may_start_after_the_server(start_server, postgres):
    postgres.crash()
    server = start_server("--store", postgres.url)
    server.post("/v1/maps", corridor(1)).problem(503, "store_unavailable")
    postgres.start()
    wait_until(lambda: server.post("/v1/maps", corridor(1)).status == 201)


def test_connections_that_the_database_closed_cost_no_request(start_server, postgres):
    server = start_server("--store", postgres.url)
    upload(server, corridor(1))
    postgres.run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                 "WHERE application_name = 'mazed' AND state = 'idle'")
    upload(server, corridor(2))


def test_a_full_database_is_store_full(start_server, postgres):
    server = start_server("--store", postgres.url)
    upload(server, corridor(1))
    postgres.run("CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
                 "'BEGIN RAISE disk_full; END';"
                 "CREATE TRIGGER no_room BEFORE INSERT ON mazed_maps EXECUTE FUNCTION no_room()")
    server.post("/v1/maps", corridor(2)).problem(507, "store_full")
    assert len(server.get("/v1/maps").ok()["maps"]) == 1
