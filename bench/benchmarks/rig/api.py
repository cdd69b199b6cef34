"""Calling a server's HTTP routes."""

import json
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any

from .process import BenchError
from .servers import Target


def connect(target: Target) -> HTTPConnection:
    return HTTPConnection("127.0.0.1", target.port, timeout=30)


def timed(
    connection: HTTPConnection, route: str, method: str = "GET", token: str = "", form: object = None
) -> tuple[int, dict[str, Any], float]:
    """The status, the body, and the milliseconds until all of it had arrived."""
    start = time.perf_counter()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    connection.request(method, f"/api/v1/{route}", json.dumps(form) if form else None, headers)
    response = connection.getresponse()
    body = response.read()
    elapsed = time.perf_counter() - start
    return response.status, json.loads(body), elapsed * 1000


def fetch(
    connection: HTTPConnection, route: str, method: str = "GET", token: str = "", form: object = None
) -> tuple[dict[str, Any], float]:
    """Like `timed`, for a request that must succeed."""
    status, body, ms = timed(connection, route, method, token, form)
    if status not in (HTTPStatus.OK, HTTPStatus.CREATED):
        raise BenchError(f"{route} gave {status}: {body}")
    return body, ms


def call(target: Target, route: str, method: str = "GET", token: str = "", form: object = None) -> dict[str, Any]:
    """One request, on a connection of its own."""
    with closing(connect(target)) as connection:
        return fetch(connection, route, method, token, form)[0]
