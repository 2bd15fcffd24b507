"""A question about a live map sees every write that was acknowledged before it, on any replica."""

import concurrent.futures
import contextlib
import shutil
import sqlite3
import threading

import pytest

from client import Server
from launcher import wait_until
from mazes import corridor
from postgres import Postgres

HALL = "/v1/live/hall"


def recost(server, cost, col=1, name="hall", **options):
    edits = [{"cell": [0, col], "cost": cost}]
    return server.request("PATCH", f"/v1/live/{name}", {"edits": edits}, **options)


def ask(server, **fields):
    return server.post("/v1/solve", {"map": "hall", **fields})


def once_available(request):
    return wait_until(lambda: (answer := request()).status != 503 and answer)


def test_every_kind_of_write_is_seen_at_once_elsewhere(start_server, store):
    here, there = start_server("--store", store), start_server("--store", store)
    here.request("PUT", HALL, corridor(1)).ok(201)
    for cost in range(1, 30):
        recost(here, cost).ok()
        assert there.solve(map="hall")["cost"] == cost
    assert here.delete(HALL).status == 204
    here.request("PUT", HALL, corridor(20)).ok(201)
    recost(there, 5, col=20).ok()
    assert here.solve(map="hall")["cost"] == there.solve(map="hall")["cost"] == 24
    there.request("PUT", HALL, corridor(3)).ok(200)
    assert here.get(HALL).ok()["cols"] == 4
    assert here.delete(HALL).status == 204
    ask(there).problem(404, "map_not_found")


@pytest.mark.parametrize("maps", [1, 8])
def test_questions_that_share_looks_at_the_store_are_all_fresh(start_server, store, maps):
    replicas = [start_server("--store", store) for _ in range(2)]
    for name in range(maps):
        replicas[0].request("PUT", f"/v1/live/{name}", corridor(1)).ok(201)

    def play(client):
        name = str(client % maps)
        for step in range(25):
            version = recost(replicas[step % 2], 1 + step, name=name).ok()["version"]
            assert replicas[1 - step % 2].solve(map=name)["version"] >= version

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(play, range(8)))


def test_refused_writes_do_not_keep_a_replica_behind(start_server, store):
    here, there = start_server("--store", store), start_server("--store", store)
    here.request("PUT", HALL, corridor(1)).ok(201)
    there.solve(map="hall")
    done = threading.Event()

    def be_refused(method):
        while not done.is_set():
            there.request(method, HALL, corridor(1), {"If-Match": '"0"'}).problem(
                412, "version_conflict")

    with concurrent.futures.ThreadPoolExecutor(16) as pool, contextlib.ExitStack() as stack:
        refusals = pool.map(be_refused, ["PUT", "DELETE"] * 8)
        stack.callback(done.set)
        for cost in range(2, 7):
            once_available(lambda: recost(here, cost)).ok()
            assert there.solve(map="hall")["cost"] == cost
    list(refusals)


@pytest.mark.parametrize("flags", [[], ["--max-age-ms", 3_600_000]], ids=["default", "flag"])
def test_without_the_store_only_a_question_that_allows_some_age_is_answered(
        start_server, postgres, flags):
    server = start_server("--store", postgres.url, *flags)
    server.request("PUT", HALL, corridor(1)).ok(201)
    recost(server, 2).ok()
    postgres.crash()
    assert ask(server).status == server.get(HALL).status == (200 if flags else 503)
    assert server.solve(map="hall", max_age_ms=2**53)["cost"] == 2
    assert server.get(f"{HALL}?max_age_ms=3600000").ok()["version"] == 2
    for refused in [ask(server, max_age_ms=0), ask(server, max_age_ms=2**53, min_version=3),
                    recost(server, 3)]:
        refused.problem(503, "store_unavailable")
    wait_until(lambda: ask(server, max_age_ms=50).status == 503)
    postgres.start()
    assert once_available(lambda: recost(server, 3)).ok()["version"] == 3


def test_a_replica_that_may_lag_still_follows_and_sees_its_own_writes(start_server, store):
    here, there = (start_server("--store", store, "--max-age-ms", 3_600_000) for _ in range(2))
    here.request("PUT", HALL, corridor(1)).ok(201)
    for cost in range(2, 12):
        writer, other = (here, there) if cost % 2 else (there, here)
        recost(writer, cost).ok()
        assert writer.solve(map="hall")["cost"] == cost
        copy = other.post("/v1/maps", {"map": "hall"}).ok(201)["id"]
        assert other.solve(map=copy)["cost"] == cost
    recost(here, 20).ok()
    wait_until(lambda: there.solve(map="hall")["cost"] == 20)


@pytest.fixture
def failing_over():
    """Two databases, of which the standby lacks versions 2 and 3, and a server that has both."""
    with Postgres() as primary, Postgres() as standby, contextlib.ExitStack() as servers:
        def start():
            return servers.enter_context(Server("--store", f"{primary.url},{standby.host}"))

        server = start()
        server.request("PUT", HALL, corridor(2)).ok(201)
        standby.become_standby_of(primary)
        assert once_available(lambda: recost(server, 2)).ok()["version"] == 2
        recost(server, 0).ok()
        server.request("PUT", "/v1/live/lost", corridor(1)).ok(201)
        primary.crash()
        wait_until(lambda: server.get("/v1/maps").status == 200)
        yield server, standby, start


def test_a_lagging_standby_is_not_believed(failing_over):
    server, _, start = failing_over
    for replica in [server, start()]:
        ask(replica).problem(503, "store_unavailable")
        replica.get("/v1/live").problem(503, "store_unavailable")
    ask(start(), max_age_ms=2**53).problem(503, "store_unavailable")
    answer = server.solve(map="hall", max_age_ms=2**53)
    assert (answer["version"], answer["reachable"]) == (3, False)


@pytest.mark.parametrize("restarts", [False, True])
def test_after_a_failover_that_lost_writes_no_version_is_given_again(failing_over, restarts):
    server, standby, start = failing_over
    standby.run("SELECT pg_promote()")
    writer = start() if restarts else server
    for _ in range(2):
        assert once_available(lambda: recost(writer, 7, col=2)).ok()["version"] > 3
    recost(writer, 9, headers={"If-Match": '"3"'}).problem(412, "version_conflict")
    assert writer.request("PUT", "/v1/live/lost", corridor(2)).ok(201)["version"] > 1
    assert once_available(lambda: ask(server)).ok()["cost"] == writer.solve(map="hall")["cost"] == 8


def test_a_replica_notices_that_an_older_copy_was_restored(start_server, tmp_path):
    path = tmp_path / "maps.db"
    here, there = start_server("--store", path), start_server("--store", path)
    here.request("PUT", HALL, corridor(1)).ok(201)
    shutil.copy(path, tmp_path / "backup")
    recost(here, 5).ok()
    assert there.solve(map="hall")["version"] == 2
    with contextlib.closing(sqlite3.connect(tmp_path / "backup")) as backup:
        with contextlib.closing(sqlite3.connect(path)) as database:
            backup.backup(database)
    restored = there.solve(map="hall")
    assert restored["cost"] == 1 and restored["version"] > 2
    assert here.solve(map="hall")["version"] == restored["version"]
    recost(here, 9, headers={"If-Match": '"2"'}).problem(412, "version_conflict")


def test_a_version_that_a_restore_has_undone_is_not_built_upon(start_server, postgres):
    outsider = start_server("--store", postgres.url.replace("//mazed:", "//outsider:"))
    postgres.run("CREATE ROLE outsider LOGIN SUPERUSER")
    with start_server("--store", postgres.url) as writer:
        writer.request("PUT", HALL, corridor(3)).ok(201)
        postgres.run("CREATE TABLE backup AS TABLE mazed_live")
        recost(writer, 0, col=0).ok()
    assert once_available(lambda: outsider.get(HALL)).ok()["version"] == 2

    postgres.run("ALTER ROLE outsider NOLOGIN; SELECT pg_terminate_backend(pid, 5000) "
                 "FROM pg_stat_activity WHERE usename = 'outsider'")
    ask(outsider).problem(503, "store_unavailable")
    postgres.run("BEGIN; DELETE FROM mazed_live; INSERT INTO mazed_live TABLE backup; COMMIT")
    writer = start_server("--store", postgres.url)
    for col in [1, 2]:
        recost(writer, 0, col=col).ok()
    postgres.run("ALTER ROLE outsider LOGIN")
    described = once_available(lambda: outsider.get(f"{HALL}?include=maze"))
    assert described.ok()["maze"] == [[1, 0, 0, 1]]
