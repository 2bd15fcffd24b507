import contextlib

import pytest

pytest.register_assert_rewrite("client")

from client import Server  # noqa: E402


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
