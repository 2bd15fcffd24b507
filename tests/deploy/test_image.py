"""Builds the Dockerfile and runs the image, with the engine that `make image-test` chose."""

import contextlib
import json
import os
import pathlib
import re
import signal
import subprocess
import tempfile

import pytest

from client import Client
from launcher import MAX_WAIT, wait_until
from mazes import EXAMPLE_LENGTH, EXAMPLE_MAZE, EXAMPLE_REQUEST

IMAGE = "localhost/mazed-image-test"
VOLUME = "/var/lib/mazed"
QUICK_DRAIN = "MAZED_DRAIN_DELAY_MS=100"


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def announced_port(read_log):
    return int(wait_until(lambda: re.search(r"listening on http://\S+:(\d+)\D", read_log()))[1])


class Docker:
    def __init__(self, folder, cleanup):
        output("docker", "build", "--tag", IMAGE, ".")
        cleanup.callback(output, "docker", "image", "rm", IMAGE)
        self.volume = output("docker", "volume", "create")
        cleanup.callback(output, "docker", "volume", "rm", self.volume)
        self.config = json.loads(output("docker", "image", "inspect", IMAGE))[0]["Config"]

    def execute(self, *command):
        return output("docker", "exec", self.container, *command)

    @contextlib.contextmanager
    def serving(self):
        self.container = output(
            "docker", "run", "--detach", "--read-only", "--cap-drop=ALL", "--env", QUICK_DRAIN,
            "--volume", f"{self.volume}:{VOLUME}", "--publish", "127.0.0.1::8080", IMAGE)
        try:
            port = announced_port(lambda: subprocess.getoutput(f"docker logs {self.container}"))
            published = output("docker", "port", self.container, str(port))
            yield Client("127.0.0.1", int(published.rpartition(":")[2]))
            output("docker", "stop", self.container)
            assert output("docker", "wait", self.container) == "0"
        finally:
            output("docker", "rm", "--force", self.container)


class Buildah:
    """Runs the image in a chroot, which shares this machine's network and process ids."""

    def __init__(self, folder, cleanup):
        self.buildah = ["buildah", f"--root={folder}/images", f"--runroot={folder}/run",
                        "--storage-driver=vfs"]
        base = output(*self.buildah, "from", "scratch")
        output(*self.buildah, "add", base, os.environ["BASE_ARCHIVE"], "/")
        output(*self.buildah, "commit", "--quiet", "--rm", base, "localhost/base")
        subprocess.run([*self.buildah, "build", "--isolation=chroot", "--pull-never",
                        "--format=docker", "--build-arg=BASE=localhost/base", "--tag", IMAGE, "."],
                       check=True)
        self.config = json.loads(output(*self.buildah, "inspect", IMAGE))["Docker"]["config"]
        self.container = output(*self.buildah, "from", "--pull-never", IMAGE)
        self.root = output(*self.buildah, "mount", self.container)
        self.log = folder / "log"
        self.volume = folder / "volume"
        output("cp", "--archive", self.root + VOLUME, self.volume)  # as an engine fills a new one

    def command(self, port):
        return [*self.buildah, "run", "--isolation=chroot", f"--volume={self.volume}:{VOLUME}",
                "--env=MAZED_HOST=127.0.0.1", f"--env=MAZED_PORT={port}", f"--env={QUICK_DRAIN}",
                self.container, "--"]

    def execute(self, *command):
        return output(*self.command(self.port), *command)

    @contextlib.contextmanager
    def serving(self):
        # buildah passes no signal on, so the server tells its own process id.
        serve = ["sh", "-c", 'echo $$; exec "$@"', "sh", *self.config["Entrypoint"],
                 *self.config["Cmd"]]
        with self.log.open("w") as log:
            process = subprocess.Popen(self.command(0) + serve, stdin=subprocess.DEVNULL,
                                       stdout=log, stderr=log)
        pid = int(wait_until(lambda: re.search(r"^\d+$", self.log.read_text(), re.M))[0])
        try:
            self.port = announced_port(self.log.read_text)
            yield Client("127.0.0.1", self.port)
        finally:
            os.kill(pid, signal.SIGTERM)
        assert process.wait(MAX_WAIT) == 0
        # A chroot's root cannot be made read-only; this shows that it might as well have been.
        assert output("find", self.root, "-user", self.config["User"].split(":")[0],
                      "-newer", self.volume.parent / "started") == ""


@pytest.fixture(scope="module")
def engine():
    with contextlib.ExitStack() as cleanup:
        folder = pathlib.Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        built = {"docker": Docker, "buildah": Buildah}[os.environ["IMAGE_ENGINE"]](folder, cleanup)
        (folder / "started").touch()
        yield built


def test_the_image_is_set_up_for_a_balancer(engine):
    assert {"MAZED_HOST=0.0.0.0", "MAZED_DRAIN_DELAY_MS=5000"} <= set(engine.config["Env"])
    assert VOLUME in engine.config["Volumes"]


def test_it_solves_without_root_or_a_compiler_and_passes_its_health_check(engine):
    with engine.serving() as client:
        assert client.solve(**EXAMPLE_REQUEST)["length"] == EXAMPLE_LENGTH
        assert client.get("/").status == 200
        assert engine.execute("id", "-u") != "0"
        assert engine.execute("sh", "-c", "command -v cc make || true") == ""
        form, *probe = engine.config["Healthcheck"]["Test"]
        assert form == "CMD"
        engine.execute(*probe)


def test_maps_outlive_the_container(engine):
    with engine.serving() as client:
        map_id = client.post("/v1/maps", {"maze": EXAMPLE_MAZE}).ok(201)["id"]
    with engine.serving() as client:
        assert client.solve(map=map_id, destination=[7, 5])["length"] == EXAMPLE_LENGTH
