"""The cases that are made of the rules' vectors."""

import copy
import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cases import MATCH, PLAYERS, START, Case, Driver, Json, expect

HERE = Path(__file__).parent
SALTS = ["0a" * 32, "1b" * 32]
SECRETS = {"sealed": ("layout", "salt"), "locked": ("shots",)}


def read_lines(path: str) -> list[Json]:
    return [json.loads(line) for line in (HERE / path).read_text().splitlines()]


def commitment(seat: int, layout: Json) -> str:
    ships = ",".join(f"{ship['at']}:{ship['len']}:{ship['dir']}" for ship in layout["ships"])
    fields = ["deepsix-seal-1", MATCH, seat, ships, layout.get("mine", "-"), layout.get("aa", "-"), SALTS[seat]]
    return hashlib.sha256("|".join(map(str, fields)).encode()).hexdigest()


def events_of(battle: Json, viewer: int | None) -> list[Json]:
    """A worked battle with all that the vectors leave out, as that seat or a spectator is told it."""
    reveal = [{"layout": layout, "salt": salt} for layout, salt in zip(battle["layouts"], SALTS, strict=True)]
    events: list[Json] = [
        {"kind": "created", "mode": "room", "players": PLAYERS, "rules": battle["rules"], "deadline": None},
        *(
            {"kind": "sealed", "seat": seat, "commitment": commitment(seat, secret["layout"]), **secret}
            for seat, secret in enumerate(reveal)
        ),
        battle["started"],
        *(event for move in battle["moves"] for event in move.get("events", [])),
    ]
    events = copy.deepcopy(events)
    for seq, event in enumerate(events, 1):
        event |= {"seq": seq, "time": START + seq}
        if event.get("next"):
            event["next"]["deadline"] = START + 60_000 if battle["rules"]["timer"] else None
        if event["kind"] == "ended":
            event |= {"reveal": copy.deepcopy(reveal), "ratings": None}
        if event.get("seat") != viewer:
            for secret in SECRETS.get(event["kind"], ()):
                del event[secret]
    return events


async def fold(driver: Driver, events: list[Json], viewer: int | None) -> Json:
    player = None if viewer is None else PLAYERS[viewer]["id"]
    view: Json = (await driver.ask("fold", match=MATCH, viewer=player, events=events))["view"]
    return view


async def check_layout(vector: Json, driver: Driver) -> None:
    answer = await driver.ask("layout", rules=vector["rules"], layout=vector["layout"])
    expect("the answer", answer, {key: vector[key] for key in ("canonical", "error") if key in vector})


async def check_seal(vector: Json, driver: Driver) -> None:
    # The vector names a preset, which a client may know only from a server.
    layout = vector["layout"]
    fleet = sorted((ship["len"] for ship in layout["ships"]), reverse=True)
    rules = {"grid": 10, "fleet": fleet, "touching": True, "shots": "hit_streak", "timer": None}
    rules |= {"advanced": "mine" in layout, "fog": False, "wrecks": "shown", "repeats": "refuse"}
    answer = await driver.ask("seal", rules=rules, **{key: vector[key] for key in ("match", "seat", "layout", "salt")})
    expect("the commitment", answer["commitment"], vector["commitment"])


async def check_view(battle: Json, case: Json, driver: Driver) -> None:
    events = events_of(battle, case["viewer"])[: case["view"]["seq"]]
    expect("the view", await fold(driver, events, case["viewer"]), case["view"])


async def check_forgery(battle: Json, forgery: Json, driver: Driver) -> None:
    events = events_of(battle, None)
    for edit in forgery["edits"]:
        *path, last = edit["path"]
        holder = events[edit["seq"] - 1]
        for key in path:
            holder = holder[key]
        holder[last] = edit["value"]
    expect("`seals`", (await fold(driver, events, None))["seals"], False)


def cases() -> Iterator[tuple[str, Case]]:
    for line, vector in enumerate(read_lines("../vectors/layouts.jsonl"), 1):
        yield f"layout {line}", partial(check_layout, vector)
    for line, vector in enumerate(read_lines("../vectors/seals.jsonl"), 1):
        yield f"seal {line}", partial(check_seal, vector)
    battles = dict(enumerate(read_lines("../vectors/battles.jsonl"), 1))
    for line, case in enumerate(read_lines("views.jsonl"), 1):
        yield f"view {line}", partial(check_view, battles[case["battle"]], case)
    for forgery in json.loads((HERE / "forgeries.json").read_text()):
        yield f"forgery: {forgery['name']}", partial(check_forgery, battles[forgery["battle"]], forgery)
