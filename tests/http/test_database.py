"""PostgreSQL as operators run it: locked, replicated, restricted, and upgraded under load."""

import concurrent.futures
import os
import time

import pytest

from contract import ROOT
from launcher import wait_until
from mazes import corridor
from postgres import Postgres

FIXTURES = ROOT / "tests/unit/store/fixtures"
TERRAIN = "b94bcc3d2d5d9d6ec61d21618953504556653a255dbcf417a1838e4da8c3bf60"
OUR_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'mazed'"
WAITING_CONNECTIONS = OUR_CONNECTIONS + " AND wait_event_type = 'Lock'"


def is_up(server):
    return "\nmazed_store_up 1" in server.get("/metrics").text


def stays_down(server):
    """Through the server's own polling, which reads only a table that still works."""
    until = time.monotonic() + 1.3
    while time.monotonic() < until and not is_up(server):
        time.sleep(0.05)
    return not is_up(server)


@pytest.fixture
def schema_1(postgres):
    postgres.run((FIXTURES / "schema-1.sql").read_text())
    return postgres


@pytest.fixture
def published(schema_1):
    schema_1.run("SET client_min_messages = error; CREATE PUBLICATION everything FOR ALL TABLES")
    yield schema_1
    schema_1.run("DROP PUBLICATION everything")


def test_abandoned_queries_are_cancelled_and_connections_stay_eight(start_server, postgres):
    server = start_server("--store", postgres.url, "--workers", 12)
    server.post("/v1/maps", corridor(1)).ok(201)

    def give_up(number):
        server.post("/v1/solve", {"map": f"{number:064x}", "timeout_ms": 50}).problem(
            504, "deadline_exceeded")

    with postgres.locked("mazed_maps"), concurrent.futures.ThreadPoolExecutor(12) as pool:
        requests = [pool.submit(give_up, number) for number in range(150)]
        while not requests[-1].done():
            assert int(postgres.run(OUR_CONNECTIONS)) <= 8
        for request in requests:
            request.result()
        wait_until(lambda: postgres.run(WAITING_CONNECTIONS) == "0")


def test_waits_for_a_locked_table_hold_no_worker(start_server, postgres):
    server = start_server("--store", postgres.url, "--workers", 1)
    server.post("/v1/maps", corridor(1)).ok(201)
    with concurrent.futures.ThreadPoolExecutor() as pool, postgres.locked("mazed_maps"):
        waiting = [pool.submit(server.get, "/v1/maps") for _ in range(3)]
        wait_until(lambda: postgres.run(WAITING_CONNECTIONS) == "3")
        assert server.solve(**corridor(2))["length"] == 2
        assert not any(request.done() for request in waiting)


def test_the_store_is_down_for_as_long_as_uploads_fail(start_server, postgres):
    server = start_server("--store", postgres.url)
    server.post("/v1/maps", corridor(1)).ok(201)
    postgres.run("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
                 "'BEGIN RAISE insufficient_privilege; END';"
                 "CREATE TRIGGER refuse BEFORE INSERT ON mazed_maps EXECUTE FUNCTION refuse()")
    server.post("/v1/maps", corridor(2)).problem(503, "store_unavailable")
    assert len(server.get("/v1/maps").ok()["maps"]) == 1
    assert stays_down(server)
    postgres.run("DROP TRIGGER refuse ON mazed_maps")
    wait_until(lambda: is_up(server))
    assert len(server.get("/v1/maps").ok()["maps"]) == 1


def test_the_store_is_down_for_as_long_as_reads_fail(start_server, postgres):
    server = start_server("--store", postgres.url)
    server.post("/v1/maps", corridor(1)).ok(201)
    postgres.run("ALTER TABLE mazed_maps RENAME TO elsewhere")
    server.get("/v1/maps").problem(503, "store_unavailable")
    assert stays_down(server)
    postgres.run("ALTER TABLE elsewhere RENAME TO mazed_maps")
    wait_until(lambda: is_up(server))


@pytest.mark.parametrize("setting, used", [("off", "on"), ("remote_apply", "remote_apply")])
def test_commits_are_synchronous_and_never_less_so_than_configured(start_server, schema_1, setting,
                                                                   used):
    schema_1.run("ALTER TABLE mazed_maps ADD setting TEXT "
                 "DEFAULT current_setting('synchronous_commit')")
    server = start_server("--store", f"{schema_1.url}&options=-csynchronous_commit%3D{setting}")
    map_id = server.post("/v1/maps", corridor(1)).ok(201)["id"]
    assert schema_1.run(f"SELECT setting FROM mazed_maps WHERE id = '{map_id}'") == used


def test_a_repeated_upload_still_waits_for_the_synchronous_standby(start_server, postgres):
    server = start_server("--store", postgres.url)
    server.post("/v1/maps", corridor(1)).ok(201)
    postgres.run("ALTER SYSTEM SET synchronous_standby_names = absent; SELECT pg_reload_conf()")
    try:
        lengths = iter(range(2, 1000))
        hasty = wait_until(lambda: server.post("/v1/maps", body := corridor(next(lengths)) | {
            "timeout_ms": 300}).status == 504 and body)
        wait_until(lambda: postgres.run(OUR_CONNECTIONS + " AND wait_event = 'SyncRep'") == "0")
        server.post("/v1/maps", hasty).problem(504, "deadline_exceeded")
    finally:
        postgres.run("ALTER SYSTEM RESET synchronous_standby_names; SELECT pg_reload_conf()")


def test_of_several_hosts_the_primary_is_used_and_else_a_standby(start_server, postgres):
    with Postgres() as standby:
        standby.run((FIXTURES / "schema-1.sql").read_text())
        standby.become_standby()
        with start_server("--store", f"{standby.url},{postgres.host}") as server:
            written = server.post("/v1/maps", corridor(1)).ok(201)["id"]

            def ids():
                return [each["id"] for each in server.get("/v1/maps").json.get("maps", [])]

            postgres.crash()
            wait_until(lambda: TERRAIN in ids())
            postgres.start()
            wait_until(lambda: ids() == [written])


def test_a_name_that_the_database_cannot_hold_is_the_clients_to_change(start_server, postgres):
    postgres.run("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    server = start_server("--store", postgres.url.replace("/postgres?", "/latin?"))
    problem = server.post("/v1/maps", corridor(1) | {"name": "迷路"}).problem(422, "invalid_field")
    assert problem["pointer"] == "/name" and "LATIN1" in problem["detail"]
    assert is_up(server)
    server.post("/v1/maps", corridor(1) | {"name": "Süd"}).ok(201)
    assert server.get("/v1/maps").ok()["maps"][0]["name"] == "Süd"


def check_schema_1_works(server):
    assert {each["name"] for each in server.get("/v1/maps").ok()["maps"]} == {
        "terrain", "plain", "ramp"}
    assert server.solve(map=TERRAIN)["reachable"]
    map_id = server.post("/v1/maps", corridor(1)).ok(201)["id"]
    assert server.delete(f"/v1/maps/{map_id}").status == 204


def test_schema_1_is_migrated_to_work_under_logical_replication(start_server, published):
    quota_in_use = published.run("SELECT bytes FROM mazed_store")
    for replica in [start_server("--store", published.url) for _ in range(3)]:
        check_schema_1_works(replica)
    assert published.run("SELECT version, revision, bytes FROM mazed_store") == (
        f"2|3|{quota_in_use}")


def test_schema_2_is_migrated_even_during_a_backup(start_server, postgres):
    postgres.run((FIXTURES / "schema-2.sql").read_text())
    with postgres.locked("mazed_store, mazed_live", "ACCESS SHARE"):
        server = start_server("--store", postgres.url)
        answer = server.solve(map="hall")
        assert (answer["cost"], answer["version"]) == (5, 2)
        server.request("PATCH", "/v1/live/hall", {"overlays": {"door": {}}}).ok()
    assert postgres.run("SELECT version, revision FROM mazed_store") == "3|3"


def test_a_key_that_an_operator_added_is_kept(start_server, schema_1):
    schema_1.run("ALTER TABLE mazed_store ADD PRIMARY KEY (deletions)")
    check_schema_1_works(start_server("--store", schema_1.url))
    assert schema_1.run("SELECT revision FROM mazed_store") == "3"


def test_stored_maps_work_while_a_backup_holds_up_the_migration(start_server, schema_1):
    with schema_1.locked("mazed_store", "ACCESS SHARE"):
        server = start_server("--store", schema_1.url)
        check_schema_1_works(server)
        wait_until(lambda: "cannot migrate to schema 3 yet" in server.stdout())
        assert is_up(server)


@pytest.mark.skipif(not os.path.isfile(os.environ.get("RELEASE", "")), reason="make upgrade-test")
def test_the_last_release_works_beside_this_one_until_there_are_overlays(start_server, store):
    def start_release():
        return start_server("--store", store, binary=os.environ["RELEASE"])

    def recost(server, cost):
        edits = [{"cell": [0, 1], "cost": cost}]
        return server.request("PATCH", "/v1/live/hall", {"edits": edits}).ok()["version"]

    old = start_release()
    kept = old.post("/v1/maps", corridor(9)).ok(201)["id"]
    old.request("PUT", "/v1/live/hall", corridor(1)).ok(201)
    assert recost(old, 7) == 2
    new = start_server("--store", store)
    assert (new.solve(map=kept)["cost"], new.solve(map="hall")["cost"]) == (9, 7)
    pairs = [(old, new), (new, old), (new, start_release())]
    for number, (writer, reader) in enumerate(pairs, 3):
        assert recost(writer, number) == number
        assert reader.solve(map="hall", min_version=number)["cost"] == number
        map_id = writer.post("/v1/maps", corridor(number)).ok(201)["id"]
        assert reader.solve(map=map_id)["length"] == number
        assert writer.delete(f"/v1/maps/{map_id}").status == 204
        wait_until(lambda: reader.get(f"/v1/maps/{map_id}").status == 404)
    new.request("PATCH", "/v1/live/hall", {"overlays": {"door": {}}}).ok()
    refused = start_release().get("/v1/live/hall")
    assert "Upgrade" in refused.problem(500, "map_unreadable")["detail"]
