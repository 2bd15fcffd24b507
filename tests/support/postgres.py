"""A real PostgreSQL server on a private socket, for tests that stop, freeze or share a store."""

import contextlib
import os
import pathlib
import shutil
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
        self.host = self._folder.name
        self.url = f"postgresql://mazed:{PASSWORD}@/postgres?host={self.host}"

    def start(self):
        if not self._script:
            self._script = subprocess.Popen([SCRIPT, self._folder.name], stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE)
            assert self._script.stdout.readline() == b"ready\n"

    def crash(self):
        if self._script:
            self._script.communicate()
            self._script = None

    def _psql(self):
        return ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", self.url]

    def run(self, sql):
        """What it prints, with | between columns."""
        return subprocess.run(self._psql(), input=sql, stdout=subprocess.PIPE, text=True,
                              check=True).stdout.strip()

    @contextlib.contextmanager
    def locked(self, table, mode="ACCESS EXCLUSIVE"):
        with subprocess.Popen(self._psql(), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as holder:
            print(f"BEGIN; LOCK {table} IN {mode} MODE; SELECT 1;", file=holder.stdin, flush=True)
            assert holder.stdout.readline() == "1\n"
            yield

    def become_standby(self):
        """Of no primary: it serves reads of what it has."""
        self.crash()
        pathlib.Path(self.host, "data/standby.signal").touch()
        self.start()

    def become_standby_of(self, primary):
        """One that lags for good: it has what the primary has now, and follows no further."""
        self.crash()
        shutil.rmtree(pathlib.Path(self.host, "data"))
        primary.crash()
        subprocess.run(["cp", "-a", pathlib.Path(primary.host, "data"), self.host], check=True)
        primary.start()
        self.become_standby()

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
