"""An HTTP client that holds every answer against openapi.yaml. It never uses a proxy."""

import contextlib
import dataclasses
import functools
import http.client
import json
import urllib.parse

import contract
from launcher import MAX_WAIT, Launcher


@dataclasses.dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @functools.cached_property
    def json(self):
        return json.loads(self.text)

    def ok(self, status=200):
        """The JSON, after asserting the status."""
        assert self.status == status, f"{self.status}, not {status}: {self.body[:500]}"
        return self.json

    def problem(self, status, code):
        """The JSON, after asserting that it is this error."""
        assert self.ok(status)["code"] == code, self.json
        return self.json


def read_answer(response, method, target):
    """Reads an http.client response to the end, and checks it."""
    answer = Answer(response.status, response.headers, response.read())
    path = urllib.parse.urlsplit(target).path
    contract.check_answer(method, path, answer.status, answer.headers, answer.body)
    return answer


class Client:
    """Each request has a connection of its own unless given one, so threads may share a client."""

    def __init__(self, host, port):
        self.host = host
        self.port = port

    def connect(self, timeout=MAX_WAIT):
        return http.client.HTTPConnection(self.host, self.port, timeout=timeout)

    def request(self, method, target, body=None, headers=None, query=None, connection=None):
        """A dict or list goes as JSON, text or bytes as they are, and an iterator in chunks."""
        headers = dict(headers or {})
        if isinstance(body, (dict, list)):
            body = json.dumps(body, separators=(",", ":"))
            headers.setdefault("Content-Type", "application/json")
        if isinstance(body, str):
            body = body.encode()
        if query:
            target += "?" + urllib.parse.urlencode(query, quote_via=urllib.parse.quote)
        with contextlib.ExitStack() as stack:
            connection = connection or stack.enter_context(contextlib.closing(self.connect()))
            connection.request(method, target, body, headers)
            return read_answer(connection.getresponse(), method, target)

    def get(self, target, **options):
        return self.request("GET", target, **options)

    def post(self, target, body, **options):
        return self.request("POST", target, body, **options)

    def delete(self, target, **options):
        return self.request("DELETE", target, **options)

    def solve(self, **fields):
        """The JSON of a 200 from /v1/solve."""
        return self.post("/v1/solve", fields).ok()


class Server(Launcher, Client):
    """A running server, with the methods of a client of it."""
