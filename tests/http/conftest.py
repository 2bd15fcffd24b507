import contextlib
import subprocess

import pytest

pytest.register_assert_rewrite("client")

from client import Server  # noqa: E402
from postgres import Postgres  # noqa: E402


def pytest_collection_modifyitems(items):
    """Files run side by side. The largest start first, so that none is left running alone."""
    items.sort(key=lambda item: -item.path.stat().st_size)


@pytest.fixture(scope="session")
def server():
    """A server with default flags, shared by all tests."""
    with Server() as shared:
        yield shared


@pytest.fixture
def start_server():
    """start_server(*flags, env=...) gives a server that is stopped when the test ends."""
    with contextlib.ExitStack() as servers:
        yield lambda *flags, **options: servers.enter_context(Server(*flags, **options))


@pytest.fixture(scope="session")
def postgres_server():
    with Postgres() as running:
        yield running


@pytest.fixture
def postgres(postgres_server):
    """A running PostgreSQL with no tables."""
    postgres_server.start()
    postgres_server.run("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgres_server


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """For --store: an empty one of each kind."""
    if request.param == "sqlite":
        return tmp_path / "maps.db"
    return request.getfixturevalue("postgres").url


@pytest.fixture
def small_disk(tmp_path):
    """small_disk("1m") gives a folder of that size. Name it before start_server, to outlast it."""
    with contextlib.ExitStack() as mounts:
        def mount(size):
            command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", tmp_path]
            if subprocess.run(command, capture_output=True).returncode != 0:
                pytest.skip("only root may mount a small disk")
            mounts.callback(subprocess.run, ["umount", tmp_path], check=True)
            return tmp_path
        yield mount
