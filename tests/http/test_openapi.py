"""openapi.yaml tells the truth about the server."""

import pytest

from contract import DOCUMENT, check_value

SCHEMAS = DOCUMENT["components"]["schemas"]


def examples_of(path):
    """(name, request, its schema, status, answer), pairing the examples by name."""
    operation = DOCUMENT["paths"][path]["post"]
    answers = {name: (int(status), example["value"])
               for status, response in operation["responses"].items()
               for media in response.get("content", {}).values()
               for name, example in media.get("examples", {}).items()}
    body = operation["requestBody"]["content"]["application/json"]
    assert answers.keys() == body["examples"].keys()
    return [(name, example["value"], body["schema"], *answers[name])
            for name, example in body["examples"].items()]


def settled(answer):
    """Less what the server is free to vary: how soon it has prepared a map."""
    return {name: value for name, value in answer.items() if name != "prepared"}


def check_example(server, path, request, schema, status, answer):
    check_value(request, schema)
    assert settled(server.post(path, request).ok(status)) == settled(answer)


@pytest.mark.parametrize("path, example", [
    pytest.param(path, example, id=name)
    for path in ("/v1/solve", "/v1/batch", "/v1/table", "/v1/field", "/v1/fleet")
    for name, *example in examples_of(path)])
def test_a_question_gets_the_answer_of_its_example(server, path, example):
    check_example(server, path, *example)


def test_the_stored_map_examples_work_in_order(start_server):
    server = start_server()
    for _, *example in examples_of("/v1/maps"):
        check_example(server, "/v1/maps", *example)


@pytest.mark.parametrize("path", [
    path for path, item in DOCUMENT["paths"].items() if "get" in item and "{" not in path])
def test_a_documented_get_succeeds(server, path):
    assert server.get(path).status == 200


def test_the_version_and_algorithms_are_the_server_s(server):
    info = server.get("/v1/info").ok()
    assert info["version"] == DOCUMENT["info"]["version"]
    assert {*info["algorithms"], "auto", "index"} == {*SCHEMAS["Algorithm"]["enum"], "auto"}


def test_the_json_form_is_the_same_document(server):
    assert server.get("/openapi.json").ok() == DOCUMENT


@pytest.mark.parametrize("change", [{"extra": 1}, {"length": 1.5}, {"path": [[0]]}, {"cost": None}])
def test_the_schemas_refuse_a_wrong_answer(server, change):
    answer = server.solve(maze=[[1, 1]])
    with pytest.raises(AssertionError, match="against openapi.yaml"):
        check_value(answer | change, SCHEMAS["Solution"])
