"""Runs the real `mazed serve` on a free loopback port, for tests and benchmarks."""

import json
import os
import pathlib
import re
import signal
import subprocess
import tempfile
import time

MAX_WAIT = 30  # seconds; generous, since sanitizers and busy machines are slow


def wait_until(condition, timeout=MAX_WAIT, what=None):
    """Polls `condition` and returns its first true value; fails after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    pause = 0.001
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what or condition}"
        time.sleep(pause)
        pause = min(1.3 * pause, 0.02)
    return value


def mazed_binary():
    return os.environ["MAZED_BINARY"]


def environment(extra=None):
    """This process's environment, less the variables that configure mazed, plus `extra`."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith("MAZED_") and name != "PORT"}
    return kept | {name: str(value) for name, value in (extra or {}).items()}


class Launcher:
    """A running server. Leaving its `with` block stops it and asserts a clean exit.

    `--port 0` and `--store memory` are added unless the flags or `env` set them, or `defaults` is
    false. `binary` names another build of mazed. Other keywords go to subprocess.Popen.
    """

    def __init__(self, *flags, env=None, defaults=True, binary=None, **popen):
        flags = [str(flag) for flag in flags]
        given = {flag.split("=")[0] for flag in flags} | set(env or ())
        if defaults and not given & {"--port", "MAZED_PORT", "PORT"}:
            flags += ["--port", "0"]
        if defaults and not given & {"--store", "MAZED_STORE"}:
            flags += ["--store", "memory"]

        self._folder = tempfile.TemporaryDirectory(prefix="mazed-")
        self.stdout_path = pathlib.Path(self._folder.name, "stdout")
        self.stderr_path = pathlib.Path(self._folder.name, "stderr")
        self._killed = False
        with self.stdout_path.open("wb") as stdout, self.stderr_path.open("wb") as stderr:
            self.process = subprocess.Popen(
                [binary or mazed_binary(), "serve", *flags], env=environment(env),
                **{"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr, **popen})
        try:
            address = wait_until(self._announced_address, what="the server to listen")
        except BaseException:
            self.kill()
            self._folder.cleanup()
            raise
        self.pid = self.process.pid
        self.url = address[1]
        self.host = address[2].strip("[]")
        self.port = int(address[3])

    def _announced_address(self):
        assert self.process.poll() is None, f"the server did not start:\n{self.stderr()}"
        return re.search(r"listening on (http://(\S+):(\d+))\D", self.stderr())

    def stderr(self):
        return self.stderr_path.read_text(errors="replace")

    def stdout(self):
        return self.stdout_path.read_text()

    def logs(self):
        """The whole JSON lines written so far."""
        return [json.loads(line) for line in self.stdout().split("\n")[:-1]]

    def terminate(self):
        """Sends SIGTERM and does not wait."""
        self.process.send_signal(signal.SIGTERM)

    def wait(self):
        """Asserts exit status 0, which a sanitizer's report would change."""
        try:
            status = self.process.wait(MAX_WAIT)
        except subprocess.TimeoutExpired:
            self.kill()
            raise
        assert status == 0, f"the server exited with {status}:\n{self.stderr()}"

    def stop(self):
        if not self._killed:
            self.terminate()
            self.wait()

    def kill(self):
        """kill -9; no clean exit is expected afterwards."""
        self._killed = True
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._folder:
            self.stop()
