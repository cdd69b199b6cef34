"""Plays ranked matches: DEEPSIX_PASSWORD='a long password' python bot.py SERVER NAME RULESET [MATCHES]"""

import asyncio
import os
import random
import sys

from deepsix import Api, Bot, LinkError, Move, Refused, Session, View


def aim(view: View) -> Move:
    """Fires beside a hit if it can, and otherwise anywhere. Your strategy goes here."""
    beside_hits = {near for hit in view.enemy.hits for near in view.enemy.neighbours(hit)}
    return sorted(view.enemy.open, key=lambda at: (at not in beside_hits, random.random()))[: view.shots]


def report(view: View) -> None:
    print(f"Match {view.id} with {view.opponent['name']}: {view.outcome}. Rating: {view.rating}", flush=True)


async def main(server: str, name: str, ruleset: str, matches: str = "1") -> None:
    async with Api(server, os.environ.get("DEEPSIX_KEY")) as api:
        if not api.token:
            await api.sign_in_or_register(name, os.environ["DEEPSIX_PASSWORD"], bot=True)
        async with Session(api) as session:
            await Bot(aim, queue=ruleset, house=True).run(session, matches=int(matches), on_result=report)


if len(sys.argv) not in (4, 5) or not {"DEEPSIX_KEY", "DEEPSIX_PASSWORD"} & os.environ.keys():
    sys.exit(__doc__)
try:
    asyncio.run(main(*sys.argv[1:]))
except (Refused, LinkError, KeyboardInterrupt) as error:
    sys.exit(str(error))
