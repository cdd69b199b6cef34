"""The driver for tests/conformance. It runs the package from this checkout."""

import asyncio
import contextlib
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))

from deepsix import (
    Api,
    BadLayout,
    Refused,
    Rewound,
    Session,
    SessionClosed,
    Timing,
    Turn,
    View,
    check_layout,
    commitment,
    play_match,
)


def describe(view):
    owed = view.owed
    return {
        "seq": view.seq,
        "grids": [{"rows": grid.rows, "afloat": grid.afloat} for grid in view.grids],
        "owed": {"step": owed.step, "shots": owed.shots, "fuel": owed.fuel} if isinstance(owed, Turn) else owed,
        "seals": view.seals_hold() if view.ended else None,
    }


async def play(request):
    waits = {"quiet": request["quiet_ms"] / 1000, "answer": request["answer_ms"] / 1000}
    told, view, error = [], None, None
    async with Api(request["server"], request["token"], timing=Timing(**waits, first_retry=0.002)) as api:
        async with Session(api) as session:
            try:
                if not session.activity:
                    await session.queue_join("classic")
                match = await session.next_match()
                view = describe(await play_match(session, match, lambda view: view.enemy.open[: view.shots]))
            except Rewound:
                pass
            except Refused as refusal:
                error = refusal.code
        with contextlib.suppress(SessionClosed, Refused):
            async for update in session:
                if update["type"] == "events":
                    told += [event["seq"] for event in update["events"]]
                elif update["type"] == "rewound":
                    told.append("gone" if update["gone"] else "rewound")
    return {"told": told, "view": view, "error": error}


def answer(request):
    match request["op"]:
        case "layout":
            try:
                return {"canonical": check_layout(request["rules"], request["layout"])}
            except BadLayout as fault:
                return {"error": fault.code}
        case "seal":
            return {"commitment": commitment(request["match"], request["seat"], request["layout"], request["salt"])}
        case "fold":
            return {"view": describe(View(request["match"], request["events"], request["viewer"]))}
        case "play":
            return asyncio.run(play(request))
    raise ValueError(f"no such op: {request['op']}")


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
