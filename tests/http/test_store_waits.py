"""While the database is locked, only the requests that need it wait."""

from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE, EXAMPLE_REQUEST
from traffic import metric, wait_for_metric, wires


def test_cached_maps_and_inline_mazes_pass_requests_that_wait_for_a_map(start_server, postgres):
    server = start_server("--store", postgres.url, "--workers", 1, "--queue", 1)
    cached = server.post("/v1/maps", {"maze": EXAMPLE_MAZE}).ok(201)["id"]
    elsewhere = start_server("--store", postgres.url)
    uncached = elsewhere.post("/v1/maps", {"maze": ["111"]}).ok(201)["id"]
    with wires(server, 6) as waiting:
        with postgres.locked("mazed_maps"):
            for count, client in enumerate(waiting, 1):
                client.post({"map": uncached})
                wait_for_metric(server, "mazed_store_waits", count)
            assert server.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
            assert server.solve(map=cached, destination=[7, 5])["length"] == EXAMPLE_LENGTH
            assert metric(server, "mazed_store_waits") == len(waiting)
        assert [client.answer().ok()["length"] for client in waiting] == [2] * len(waiting)
