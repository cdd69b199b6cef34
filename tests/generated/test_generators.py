import importlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def replay(served):
    replay = json.loads(served.text(f"matches/{served.match}"))
    kinds = {"created", "sealed", "started", "locked", "fired", "scanned", "ended"}
    assert {event["kind"] for event in replay["events"]} == kinds
    return replay


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a tool in a folder from which Python imports, and gives what it printed."""
    monkeypatch.syspath_prepend(tmp_path)

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        importlib.invalidate_caches()
        return done.stdout

    return run


def assert_typed(events, replay):
    assert [type(event).__name__ for event in events] == [
        event["kind"].title().replace("_", "") + "Event" for event in replay["events"]
    ]
    assert [shot.at for shot in next(event for event in events if hasattr(event, "strikes")).strikes[0].shots]


def test_openapi_python_client(served, replay, run, tmp_path):
    # It knows no NDJSON, and its hooks only format the code.
    config = {"content_type_overrides": {"application/x-ndjson": "text/plain"}, "post_hooks": []}
    (tmp_path / "config.json").write_text(json.dumps(config))
    schema = served.save("openapi.json", tmp_path)
    options = ["--meta", "none", "--output-path", "generated", "--config", "config.json", "--fail-on-warning"]
    run("openapi-python-client", "generate", "--path", schema, *options)

    routes = {path.stem for path in tmp_path.glob("generated/api/*/[!_]*.py")}
    paths = json.loads(schema.read_text())["paths"]
    assert routes == {operation["operationId"] for path in paths.values() for operation in path.values()}
    one, all_ = (importlib.import_module(f"generated.api.default.{name}") for name in ("replay", "replays"))
    with importlib.import_module("generated").AuthenticatedClient(served.url, token=served.token) as client:
        read = one.sync(served.match, client=client)
        assert json.loads(all_.sync(served.name, client=client)) == replay
    assert_typed(read.events, replay)
    assert read.to_dict() == replay


@pytest.mark.parametrize(("route", "kind"), [("openapi.json", "openapi"), ("protocol.schema.json", "jsonschema")])
def test_datamodel_code_generator(served, replay, run, tmp_path, route, kind):
    output = tmp_path / f"{kind}_models.py"
    options = ["--input-file-type", kind, "--output-model-type", "pydantic_v2.BaseModel", "--output", output]
    run("datamodel-codegen", "--input", served.save(route, tmp_path), *options)

    # The root is named after the schema's title, which ends with the protocol's version.
    assert re.findall(r"^class (?!Deepsix)(\w*\d)\(", output.read_text(), re.MULTILINE) == []
    models = importlib.import_module(output.stem)
    if kind == "openapi":
        read = models.Replay.model_validate(replay)
    else:
        push = {"type": "events", "match": served.match, "events": replay["events"]}
        read = models.ServerMessage.model_validate(push).root
    assert_typed([event.root for event in read.events], replay)


def tsc(run, tmp_path, *args):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run("tsc", "--strict", "--target", "es2023", "--module", "nodenext", *args)


def test_openapi_typescript(served, replay, run, tmp_path):
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")
    run("openapi-typescript", served.save("openapi.json", tmp_path), "--output", "openapi.ts")
    tsc(run, tmp_path, "--skipLibCheck", shutil.copy(HERE / "read-replay.ts", tmp_path))

    printed = run("node", "read-replay.js", served.url, served.match)

    def describe(event):
        shots = " ".join(shot["at"] for strike in event.get("strikes", []) for shot in strike["shots"])
        return shots or event.get("reason", event["kind"])

    assert printed.splitlines() == [describe(event) for event in replay["events"]]


def test_the_served_typescript_types_fit_a_replay(served, replay, run, tmp_path):
    served.save("protocol.d.ts", tmp_path)
    (tmp_path / "replay.ts").write_text(f"""
        import type {{ Replay, ServerMessage }} from './protocol.js';
        const replay: Replay = {json.dumps(replay)};
        export const push: ServerMessage = {{ type: 'events', match: replay.match.id, events: replay.events }};
        export const strikes = replay.events.flatMap((event) => (event.kind === 'fired' ? event.strikes : []));
        // @ts-expect-error Only `fired` has them, so the types are not `any`.
        replay.events[0].strikes;
    """)

    tsc(run, tmp_path, "--noEmit", "--lib", "es2023", "replay.ts")
