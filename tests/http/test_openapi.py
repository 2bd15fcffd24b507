"""openapi.yaml tells the truth about the server."""

import pytest

from contract import DOCUMENT, check_value

SCHEMAS = DOCUMENT["components"]["schemas"]


def examples_of(path, method):
    """By name: (method, path, the request's schema, its example, status, answer)."""
    item = DOCUMENT["paths"][path]
    answers = {name: (int(status), example["value"])
               for status, response in item[method]["responses"].items()
               for media in response.get("content", {}).values()
               for name, example in media.get("examples", {}).items()}
    body = item[method]["requestBody"]["content"]["application/json"]
    assert answers.keys() == body["examples"].keys()
    path = path.format(**{one["name"]: one["example"] for one in item.get("parameters", [])})
    return {name: (method.upper(), path, body["schema"], example, *answers[name])
            for name, example in body["examples"].items()}


EXAMPLES = {name: example for path, item in DOCUMENT["paths"].items()
            for method in item if "requestBody" in item[method]
            for name, example in examples_of(path, method).items()}


def settled(answer):
    """Less what the server is free to vary: how soon it has prepared a map, and a fleet's state."""
    return {name: value for name, value in answer.items() if name not in ("prepared", "state")}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gets_its_answer(server, start_server, name):
    *_, example, status, _ = EXAMPLES[name]
    if "x-after" in example or status == 201:
        server = start_server()
    for step in [*example.get("x-after", []), name]:
        method, path, schema, example, status, answer = EXAMPLES[step]
        check_value(example["value"], schema)
        assert settled(server.request(method, path, example["value"]).ok(status)) == settled(answer)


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
