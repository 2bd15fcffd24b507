"""A real PostgreSQL server on a private socket, for tests that stop, freeze or share a store."""

import contextlib
import os
import pathlib
import signal
import subprocess
import tempfile

SCRIPT = pathlib.Path(__file__).with_name("postgres-server")
PASSWORD = "never-to-be-shown"


class Postgres:
    """Running inside its `with` block. `url` is for --store."""

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="mazed-postgres-")
        self._script = None
        self.url = f"postgresql://mazed:{PASSWORD}@/postgres?host={self._folder.name}"

    def start(self):
        if not self._script:
            self._script = subprocess.Popen([SCRIPT, self._folder.name], stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE)
            assert self._script.stdout.readline() == b"ready\n"

    def crash(self):
        if self._script:
            self._script.communicate()
            self._script = None

    def run(self, sql):
        subprocess.run(["psql", "-X", "-c", sql, self.url], check=True)

    @contextlib.contextmanager
    def frozen(self):
        """Its sockets stay open, and nothing answers on them."""
        leader = int(pathlib.Path(self._folder.name, "data/postmaster.pid").read_text().split()[0])
        os.kill(leader, signal.SIGSTOP)
        children = pathlib.Path(f"/proc/{leader}/task/{leader}/children").read_text().split()
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for pid in [*children, leader]:
                os.kill(int(pid), signal.SIGCONT)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        with self._folder:
            self.crash()
