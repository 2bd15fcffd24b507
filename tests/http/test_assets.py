"""The files that are built into the program."""

import contextlib
import subprocess

from contract import ROOT

PAGES = {"index.html": "/", "reference.html": "/reference"}
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css",
               ".svg": "image/svg+xml", ".yaml": "application/yaml"}


def test_every_file_is_served_without_the_checkout_or_a_key(start_server, tmp_path):
    (tmp_path / "key").write_text("a-key-for-this-test\n")
    server = start_server("--api-key-file", "key", cwd=tmp_path)
    files = {PAGES.get(file.name, f"/assets/{file.name}"): file
             for file in (ROOT / "src/web/page").iterdir()}
    for path, file in (files | {"/openapi.yaml": ROOT / "openapi.yaml"}).items():
        answer = server.get(path)
        assert (answer.status, answer.body) == (200, file.read_bytes()), path
        assert answer.headers.get_content_type() == MEDIA_TYPES[file.suffix]
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert "unsafe" not in answer.headers["Content-Security-Policy"]
    assert server.get("/openapi.json").status == 200


def test_the_files_survive_link_time_optimisation(tmp_path):
    (tmp_path / "main.c").write_text(
        '#include "web/assets.h"\nint main(int, char **argv) { return !web_asset_find(argv[1]); }')
    subprocess.run(["gcc", "-std=c2x", "-O1", "-flto", "-flto-partition=max", "-Isrc",
                    "src/web/assets.c", tmp_path / "main.c", "-o", tmp_path / "find"],
                   cwd=ROOT, check=True)
    assert subprocess.run([tmp_path / "find", "/openapi.yaml"]).returncode == 0


def test_an_unknown_asset_is_not_found(server):
    server.get("/assets/missing.js").problem(404, "not_found")


def test_a_file_that_the_client_holds_is_not_sent_again(server):
    tags = {path: server.get(path).headers["ETag"] for path in ["/", "/reference", "/openapi.json"]}
    assert len(set(tags.values())) == len(tags)
    for path, tag in tags.items():
        with contextlib.closing(server.connect()) as connection:
            for held, status in [(tag, 304), (f'"old", W/{tag}', 304), ("*", 304), ('"old"', 200)]:
                answer = server.get(path, headers={"If-None-Match": held}, connection=connection)
                assert (answer.status, answer.headers["ETag"]) == (status, tag)
                assert bool(answer.body) == (status == 200)
