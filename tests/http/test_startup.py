"""The program's commands, flags and variables."""

import json
import re
import socket
import subprocess

import pytest

from contract import DOCUMENT, ROOT
from launcher import MAX_WAIT, environment, mazed_binary
from mazes import EXAMPLE_LENGTH
from traffic import metric


def run(*words, env=None):
    return subprocess.run([mazed_binary(), *map(str, words)], env=environment(env), text=True,
                          capture_output=True, timeout=MAX_WAIT)


def complaint(*flags, env=None):
    """The one line with which `serve` refuses to start."""
    result = run("serve", "--port", 0, "--store", "memory", *flags, env=env)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result
    return result.stderr


def test_the_printed_curl_line_solves_the_example(server):
    line = re.search("curl .*", server.stderr())[0]
    output = subprocess.check_output(line + " --silent --noproxy '*'", shell=True)
    assert json.loads(output)["length"] == EXAMPLE_LENGTH


def test_help_and_version():
    assert run("--version").stdout == f"mazed {DOCUMENT['info']['version']}\n"
    assert all(name in run("--help").stdout for name in ("serve", "solve", "health"))
    assert run("help", "serve").stdout == run("serve", "-h").stdout
    assert (run().returncode, run("sevre").returncode) == (2, 2)


def test_every_flag_and_metric_is_in_the_manual(server):
    manual = (ROOT / "docs/operations.md").read_text()
    flags = re.findall(r"^  (--[a-z-]+)", run("serve", "--help").stdout, re.MULTILINE)
    metrics = re.findall(r"^# TYPE (\w+)", server.get("/metrics").text, re.MULTILINE)
    assert "--port" in flags and "mazed_workers" in metrics
    assert [name for name in flags + metrics if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("flags, words", [
    (["--wrokers", 2], "--wrokers"),
    (["--workers", 0], "--workers must be at least 1"),
    (["--port", 65536], "--port must be at most 65535"),
    (["--queue", -1], "--queue takes a whole number"),
    (["--memory", "lots"], "--memory takes a size"),
    (["--timeout-ms"], "--timeout-ms needs a value"),
    (["--log-level", "loud"], "debug|info|warn"),
    (["--cors-origin", "app.example/page"], "--cors-origin"),
    (["--api-key-file", "/nonexistent"], "No such file"),
    (["--api-key-file", "/dev/null"], "holds no key"),
    (["--api-key-file", "/"], "Is a directory"),
    (["--host", ""], "--host"),
    (["--memory", "1MiB", "--io-threads", 1000], "--memory"),
    (["8080"], "unexpected argument"),
])
def test_a_bad_flag_fails_with_a_clear_line(flags, words):
    assert words in complaint(*flags)


@pytest.mark.parametrize("line", ["k3y raed", "k3y read only", "k3y\xa0read", "k3y # the shop"])
def test_a_line_that_is_no_key_is_named_and_not_quoted(tmp_path, line):
    (tmp_path / "keys").write_text(f"first\n{line}\n")
    said = complaint("--api-key-file", tmp_path / "keys")
    assert "line 2" in said and "k3y" not in said


def test_a_bad_variable_is_named():
    assert "MAZED_MAX_BODY" in complaint(env={"MAZED_MAX_BODY": "big"})


def test_a_port_in_use_is_named(server):
    assert f"port {server.port}: Address already in use" in complaint("--port", server.port)


def test_a_password_is_not_repeated():
    url = "postgresql://mazed:hunter2@[malformed/maps"
    for flags in ["--store", url], [f"--stroe={url}"], [url]:
        assert "hunter2" not in complaint(*flags)


def test_flags_beat_variables_and_kubernetes_own_are_ignored(start_server):
    server = start_server("--workers", 3, env={
        "MAZED_WORKERS": "many", "MAZED_QUEUE": 7, "MAZED_MEMORY": "1.5GiB", "PORT": 0,
        "MAZED_PORT": "tcp://127.0.0.1:80", "MAZED_SERVICE_HOST": "127.0.0.1"})
    assert server.port not in (80, 8080)
    assert [metric(server, "mazed_" + name) for name in
            ("workers", "queue_capacity", "memory_budget_bytes")] == [3, 7, 3 << 29]


def test_the_portable_path_can_be_chosen(start_server):
    assert metric(start_server("--cpu", "portable"), "mazed_build_info", cpu="portable") == 1


def test_health_fails_when_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run("health", "--port", unused.getsockname()[1])
    assert result.returncode == 1 and "refused" in result.stderr
