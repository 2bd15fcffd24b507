"""HAProxy with the shipped docker/haproxy.cfg, on loopback."""

import collections
import concurrent.futures
import contextlib
import gzip
import http.server
import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time

import pytest

from client import Client, Server
from contract import ROOT
from launcher import MAX_WAIT, wait_until
from manual import EXAMPLE, check_examples, page
from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE, EXAMPLE_REQUEST
from postgres import Postgres
from traffic import Wire

HAPROXY = shutil.which("haproxy") or "/usr/sbin/haproxy"
DRAIN_DELAY_MS = 2500
SMALL = json.dumps(EXAMPLE_REQUEST)
LARGEST_REPLAYED = SMALL + " " * 250_000
NEVER_REPLAYED = SMALL + " " * 1_000_000


class Balancer(Client):
    def __init__(self, ports, log_path, cleanup):
        listener = cleanup.enter_context(socket.create_server(("127.0.0.1", 0), backlog=128))
        nameserver = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        nameserver.bind(("127.0.0.1", 0))  # never asked, since the replicas have addresses
        variables = {"LISTEN": f"fd@{listener.fileno()}",
                     "NAMESERVER": "127.0.0.1:%d" % nameserver.getsockname()[1],
                     "REPLICA_1": f"127.0.0.1:{ports[0]}", "REPLICA_2": f"127.0.0.1:{ports[1]}"}
        self.log_path = log_path
        with log_path.open("w") as log:
            process = subprocess.Popen([HAPROXY, "-f", "docker/haproxy.cfg"], stdout=log,
                                       env=os.environ | variables, pass_fds=[listener.fileno()])
        cleanup.callback(process.wait)
        cleanup.callback(process.terminate)
        super().__init__(*listener.getsockname())

    def wait_for(self, number, state):
        wait_until(lambda: f"mazed/replica-{number} is {state}" in self.log_path.read_text())


class Load:
    """A client for each body, which asks until the block ends. Every answer must be right."""

    def __init__(self, client, bodies):
        self.client = client
        self.done = threading.Event()
        self.pool = concurrent.futures.ThreadPoolExecutor(len(bodies))
        self.runs = [self.pool.submit(self.ask, body, keep_alive=place % 2)
                     for place, body in enumerate(bodies)]

    def ask(self, body, keep_alive):
        deadline = time.monotonic() + 2 * MAX_WAIT
        with contextlib.closing(self.client.connect()) as connection:
            while not self.done.is_set():
                assert time.monotonic() < deadline
                answer = self.client.post("/v1/solve", body,
                                          connection=connection if keep_alive else None)
                assert answer.ok()["length"] == EXAMPLE_LENGTH

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.done.set()
        self.pool.shutdown()
        for run in self.runs:
            run.result()


def wait_for_more_work(replica):
    before = replica.stdout().count("/v1/solve")
    wait_until(lambda: replica.stdout().count("/v1/solve") >= before + 50, what="50 more answers")


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


def test_a_rolling_restart_loses_no_request(cleanup, tmp_path):
    def start(port):
        return cleanup.enter_context(Server("--port", port, "--drain-delay-ms", DRAIN_DELAY_MS))

    replicas = [start(0), start(0)]
    balancer = Balancer([replica.port for replica in replicas], tmp_path / "log", cleanup)
    with Load(balancer, [SMALL] * 4 + [NEVER_REPLAYED] * 2):
        for number, old in enumerate(replicas, 1):
            wait_for_more_work(old)
            old.stop()
            new = start(old.port)
            cleanup.callback(new.kill)  # spares the test a last drain
            balancer.wait_for(number, "UP")
            wait_for_more_work(new)


def test_after_kill_9_the_other_replica_carries_on(cleanup, tmp_path):
    victim, survivor = cleanup.enter_context(Server()), cleanup.enter_context(Server())
    balancer = Balancer([victim.port, survivor.port], tmp_path / "log", cleanup)
    with Load(balancer, [SMALL] * 6):
        wait_for_more_work(victim)
        victim.kill()
        balancer.wait_for(1, "DOWN")
        wait_for_more_work(survivor)


def test_a_map_stored_on_one_replica_is_solved_on_the_other(shared):
    _, replicas, balancer = shared
    map_id = balancer.post("/v1/maps", {"maze": EXAMPLE_MAZE}).ok(201)["id"]
    [receiver] = wait_until(lambda: [each for each in replicas if "/v1/maps" in each.stdout()])
    receiver.kill()
    assert balancer.solve(map=map_id, destination=[7, 5])["length"] == EXAMPLE_LENGTH


@pytest.fixture
def balancer(cleanup, tmp_path):
    return Balancer([cleanup.enter_context(Server()).port] * 2, tmp_path / "log", cleanup)


def test_an_upload_may_take_longer_than_headers_may(balancer):
    body = SMALL.ljust(115_000).encode()

    def at_ten_kilobytes_a_second():
        for at in range(0, len(body), 1000):
            time.sleep(0.1)
            yield body[at:at + 1000]

    answer = balancer.post("/v1/solve", at_ten_kilobytes_a_second(),
                           headers={"Content-Length": len(body)})
    assert answer.ok()["length"] == EXAMPLE_LENGTH


@pytest.mark.parametrize("target", [
    "/metrics", "/metrics?x", "/%6detrics", "/metrics%00", "/metrics%00%", "/metrics?%",
    "//metrics", "%2fmetrics", "http://test/metrics", "http://test%2Fmetrics",
    "%68ttp://test/metrics", "http%3A//test/metrics", "http://test#/metrics"])
def test_metrics_are_not_public(balancer, target):
    with Wire(balancer) as wire:
        answer = wire.send(f"GET {target} HTTP/1.0\r\n\r\n".encode()).response()
        assert answer.status < 500 and b"mazed_build_info" not in answer.read()


def test_compose_names_the_version_that_is_tested():
    version = re.search(r"version (\d+\.\d+)", subprocess.check_output([HAPROXY, "-v"], text=True))
    assert f"image: haproxy:{version[1]} " in (ROOT / "docker/compose.yaml").read_text()


def test_answers_are_compressed_for_clients_that_ask(balancer):
    body = json.dumps({"maze": ["1" * 200] * 200, "output": ["matrix"]})
    plain = balancer.post("/v1/solve", body).body
    with contextlib.closing(balancer.connect()) as connection:
        connection.request("POST", "/v1/solve", body, {"Accept-Encoding": "gzip"})
        packed = connection.getresponse().read()
    assert gzip.decompress(packed) == plain and len(packed) < len(plain) / 10


def test_a_live_map_changes_through_either_replica(shared):
    _, replicas, balancer = shared
    balancer.request("PUT", "/v1/live/hall", {"maze": ["." * 61]}).ok(201)

    def raise_cost(col):
        patch = {"edits": [{"cell": [0, col], "cost": 2}]}
        version = balancer.request("PATCH", "/v1/live/hall", patch).ok()["version"]
        answer = balancer.solve(map="hall")
        assert answer["cost"] == 59 + answer["version"] and answer["version"] >= version

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(raise_cost, range(1, 60)))
    wait_until(lambda: all('"PATCH"' in replica.stdout() for replica in replicas))
    replicas[0].kill()
    tag = balancer.get("/v1/live/hall").headers["ETag"]
    balancer.request("PATCH", "/v1/live/hall", {"edits": [{"cell": [0, 60], "cost": 0}]},
                     headers={"If-Match": tag}).ok()
    assert not balancer.solve(map="hall")["reachable"]


@pytest.fixture
def shared(cleanup, tmp_path):
    """PostgreSQL, two replicas on it, and the balancer over them."""
    postgres = cleanup.enter_context(Postgres())
    replicas = [cleanup.enter_context(Server("--store", postgres.url)) for _ in range(2)]
    return postgres, replicas, Balancer([each.port for each in replicas], tmp_path / "log", cleanup)


def test_the_game_recipe_never_gets_a_stale_answer(shared, tmp_path):
    _, replicas, balancer = shared
    recipe = page("docs/recipes.md", "A game level from TypeScript")
    (tmp_path / "node_modules").symlink_to(ROOT / "tests/browser/node_modules")
    check_examples(recipe, tmp_path, [balancer])
    _, shown = EXAMPLE.findall(recipe)[-1]
    for _ in range(20):
        played = subprocess.run(["node", "--no-warnings", "game.mjs"], cwd=tmp_path, text=True,
                                capture_output=True, check=True)
        assert played.stdout == shown.partition("```")[0]
    assert all("/v1/" in replica.stdout() for replica in replicas)


@pytest.mark.parametrize("headers", [{}, {"If-Match": '"1"'}], ids=["plain", "If-Match"])
def test_a_write_whose_commit_timed_out_is_not_made_again(shared, headers):
    postgres, _, balancer = shared
    balancer.request("PUT", "/v1/live/hall", {"maze": [".."]}).ok(201)
    postgres.crash()
    with open(f"{postgres.host}/data/postgresql.auto.conf", "a") as settings:
        print("synchronous_standby_names = absent", file=settings)
    postgres.start()
    wait_until(lambda: all(replica.get("/v1/live/hall").status == 200 for replica in shared[1]))
    answer = balancer.request("PATCH", "/v1/live/hall", {"edits": []}, headers=headers)
    assert "may or may not" in answer.problem(504, "deadline_exceeded")["detail"]
    wait_until(lambda: postgres.run("SELECT version FROM mazed_live") != "1")
    assert postgres.run("SELECT version FROM mazed_live") == "2"


class Refuser(http.server.BaseHTTPRequestHandler):
    """Stands in for a ready replica that answers every write with the status in its path."""

    def answer(self, status):
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_GET(self):
        self.answer(200)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.tries[self.server.server_port] += 1
        self.answer(int(self.path[1:]))

    do_PATCH = do_POST

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("method, status, body, tries_by_replica", [
    ("POST", 503, SMALL, [1, 2]),
    ("POST", 503, LARGEST_REPLAYED, [1, 2]),
    ("POST", 503, NEVER_REPLAYED, [1]),
    ("POST", 504, SMALL, [1]),
    ("PATCH", 503, SMALL, [1]),
], ids=["503", "503 of a full buffer", "503 of a large body", "504", "503 of a patch"])
def test_which_answers_are_retried(cleanup, tmp_path, method, status, body, tries_by_replica):
    tries = collections.Counter()
    mocks = [cleanup.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Refuser))
             for _ in range(2)]
    for mock in mocks:
        mock.tries = tries
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        cleanup.callback(mock.shutdown)
    balancer = Balancer([mock.server_port for mock in mocks], tmp_path / "log", cleanup)
    with contextlib.closing(balancer.connect()) as connection:
        connection.request(method, f"/{status}", body)
        answer = connection.getresponse()
    assert (answer.status, answer.headers["Retry-After"]) == (status, "1")
    assert sorted(tries.values()) == tries_by_replica
