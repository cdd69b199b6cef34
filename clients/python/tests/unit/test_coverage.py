"""Fails when the schemas have a route, a command or a push that the package lacks."""

import inspect
import re
import typing

import httpx
from deepsix import Api, Session, updates, wire

RENAMED = {"overview": "lobby"}


def tags(union):
    return {tag for member in typing.get_args(union) for tag in typing.get_args(typing.get_type_hints(member)["type"])}


def arguments(method):
    """An "x" for each that is needed."""
    parameters = inspect.signature(method).parameters.values()
    return ["x" for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL)]


async def test_every_route_has_a_method_that_calls_it(schema):
    requests = []

    def answer(request):
        requests.append(request)
        return httpx.Response(200, text='{"token": "t", "match": {"id": "m"}}\n')

    async with httpx.AsyncClient(transport=httpx.MockTransport(answer)) as client:
        api = Api("http://127.0.0.1", client=client)
        for route, operations in schema("openapi.json")["paths"].items():
            for verb, operation in operations.items():
                name = operation["operationId"]
                method = getattr(api.admin if "/admin/" in route else api, RENAMED.get(name, name))
                query = {p["name"]: "x" for p in operation.get("parameters", []) if p["in"] == "query"}
                given = dict(zip(inspect.signature(method).parameters, arguments(method), strict=False))
                call = method(**given | query)
                await call if inspect.isawaitable(call) else [part async for part in call]

                request = requests.pop()
                assert (request.method, request.url.path) == (verb.upper(), re.sub("{.*?}", "x", route)), name
                assert dict(request.url.params) == query, name
                assert bool(request.content) == ("requestBody" in operation), name


async def test_every_command_has_a_method_that_sends_it():
    sent = []

    class Recorder(Session):
        async def send(self, command):
            sent.append(command["type"])
            return {"match": "m", "tournament": "t", "now": 0}

    commands = sorted(tags(wire.ClientMessage) - {"hello"})
    async with Api("http://127.0.0.1") as api:
        for command in commands:
            method = getattr(Recorder(api), command)
            await method(*arguments(method))

    assert sent == commands
    assert "fire" in sent


def test_every_push_is_an_update():
    assert tags(updates.Push) == tags(wire.ServerMessage) - {"welcome", "ok", "error"}
