"""Holds answers against openapi.yaml."""

import functools
import json
import pathlib
import re

import jsonschema
import yaml

ROOT = pathlib.Path(__file__).resolve().parents[2]
DOCUMENT = yaml.load((ROOT / "openapi.yaml").read_text(), Loader=yaml.CSafeLoader)

# Validation costs some 100 µs an item, so a long array is judged by this many at each end.
ITEMS_AT_EACH_END = 15


def resolve(node):
    """What a {"$ref": ...} points to; any other node as it is."""
    if "$ref" not in node:
        return node
    return resolve(functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], DOCUMENT))


def find_operation(method, path):
    for template, item in DOCUMENT["paths"].items():
        if re.fullmatch(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(template)), path):
            return item.get("get" if method == "HEAD" else method.lower())
    return None


def _abridged(value):
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) > 2 * ITEMS_AT_EACH_END:
        value = value[:ITEMS_AT_EACH_END] + value[-ITEMS_AT_EACH_END:]
    return [_abridged(item) for item in value]


@functools.cache
def _validator(schema_json):
    """Making one takes longer than checking most answers."""
    return jsonschema.Draft202012Validator(
        json.loads(schema_json) | {"components": DOCUMENT["components"]})


def check_value(value, schema):
    validator = _validator(json.dumps(schema))
    error = jsonschema.exceptions.best_match(validator.iter_errors(_abridged(value)))
    assert error is None, f"against openapi.yaml, at {list(error.absolute_path)}: {error.message}"


def check_answer(method, path, status, headers, body):
    """Asserts that the status, media type, headers and body are as documented."""
    where = f"{method} {path} answered {status}"
    if operation := find_operation(method, path):
        assert str(status) in operation["responses"], f"{where}, not in openapi.yaml: {body[:300]}"
        response = resolve(operation["responses"][str(status)])
    elif status >= 400:
        response = DOCUMENT["components"]["responses"]["NotFound"]  # any problem has this shape
    else:
        return  # a preflight, or a file of the playground

    for name, header in response.get("headers", {}).items():
        assert name in headers or not resolve(header).get("required"), f"{where} without {name}"
    if "content" not in response:
        assert not body, f"{where} with a body"
        return
    media_type = headers.get_content_type()
    documented = response["content"] | response.get("x-on-accept", {})
    assert media_type in documented, f"{where} as {media_type}, not in openapi.yaml"
    if media_type.endswith("json") and method != "HEAD":
        value = json.loads(body.decode())
        check_value(value, response["content"][media_type]["schema"])
        assert status < 400 or value["status"] == status, f"{where}, but its body says {value}"
