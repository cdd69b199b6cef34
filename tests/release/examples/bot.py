"""Plays one ranked match as a bot account, then checks the opponent's seal.

    pip install websockets
    DEEPSIX_PASSWORD='a long password' python bot.py http://127.0.0.1:8080 my_bot classic

Run it again after a crash, and it carries on with the same match.
"""

import argparse
import hashlib
import json
import os
import random
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]


def sign_in(api: str, name: str, password: str) -> str:
    """Registers the name, or signs in to it if it is taken."""
    body = json.dumps({"name": name, "password": password, "bot": True}).encode()
    for route in ("accounts", "tokens"):
        try:
            with urlopen(Request(f"{api}/{route}", body, {"Content-Type": "application/json"})) as answer:
                return str(json.load(answer)["token"])
        except HTTPError as refusal:
            problem = json.load(refusal)
            if problem["code"] != "name_taken":
                break
    sys.exit(problem["detail"])


def square(column: int, row: int) -> str:
    return f"{chr(ord('A') + column)}{row}"


def squares_of(ship: Json) -> list[str]:
    column, row, across = ord(ship["at"][0]) - ord("A"), int(ship["at"][1:]), ship["dir"] == "across"
    return [square(column + i, row) if across else square(column, row + i) for i in range(ship["len"])]


class Match:
    """A match is its list of events."""

    def __init__(self, match_id: str, created: Json, player_id: str) -> None:
        self.id = match_id
        self.seat = [player["id"] for player in created["players"]].index(player_id)
        grid = created["rules"]["grid"]
        self.open = {square(column, row + 1) for column in range(grid) for row in range(grid)}
        self.held_ship: dict[str, bool] = {}
        self.seals: dict[int, str] = {}
        self.next: Json | None = None

    def apply(self, event: Json) -> None:
        self.next = event.get("next", self.next)
        if event["kind"] == "sealed":
            self.seals[event["seat"]] = event["commitment"]
        for strike in event.get("strikes", []):
            if strike["seat"] == self.seat:
                impacts = [impact for shot in strike["shots"] for impact in shot["impacts"]]
                self.held_ship |= {impact["at"]: impact["result"] in ("hit", "sunk") for impact in impacts}
                self.held_ship |= dict.fromkeys(strike["marked"], False)
                self.open -= self.held_ship.keys()

    def move(self) -> Json | None:
        if self.seat not in self.seals:
            return {"type": "ready", "id": "ready", "match": self.id}
        if not self.next or not (me := self.next["seats"][self.seat])["shots"]:
            return None
        shots = [{"at": at} for at in random.sample(sorted(self.open), me["shots"])]  # Your strategy goes here.
        return {"type": "fire", "id": me["step"], "match": self.id, "step": me["step"], "shots": shots}

    def seal_holds(self, reveal: Json) -> bool:
        """Whether the opponent's fleet is the one sealed, and gives the results that were announced."""
        layout, seat = reveal["layout"], 1 - self.seat
        ships = ",".join(f"{ship['at']}:{ship['len']}:{ship['dir']}" for ship in layout["ships"])
        defenses = f"{layout.get('mine', '-')}|{layout.get('aa', '-')}"
        text = f"deepsix-seal-1|{self.id}|{seat}|{ships}|{defenses}|{reveal['salt']}"
        fleet = {at for ship in layout["ships"] for at in squares_of(ship)}
        honest = all((at in fleet) == held for at, held in self.held_ship.items())
        return honest and hashlib.sha256(text.encode()).hexdigest() == self.seals[seat]


def play(socket: ClientConnection, token: str, ruleset: str) -> tuple[Match, Json]:
    """Gives the match and its `ended` event."""
    socket.send(json.dumps({"type": "hello", "token": token}))
    sent: Json = {"type": "queue_join", "id": "queue", "ruleset": ruleset}
    for frame in socket:
        message = json.loads(frame)
        if message["type"] == "welcome":
            welcome = message
            if not welcome["activity"]:
                socket.send(json.dumps(sent))
        elif message["type"] == "error" and message["code"] in ("rate_limited", "unavailable"):
            time.sleep(message.get("retry_after_ms", 1000) / 1000)
            socket.send(json.dumps(sent))  # `step` makes a move safe to send twice.
        elif message["type"] == "error" and message["code"] not in ("stale_step", "already_sealed", "wrong_phase"):
            sys.exit(message["message"])
        elif message["type"] == "events":
            for event in message["events"]:
                if event["kind"] == "created":
                    match = Match(message["match"], event, welcome["player"]["id"])
                match.apply(event)
                if event["kind"] == "ended":
                    return match, event
            if event["seq"] >= welcome.get("seq", 0) and (move := match.move()) and move["id"] != sent["id"]:
                socket.send(json.dumps(sent := move))
    sys.exit("The server closed the socket.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("server", "name", "ruleset"):
        parser.add_argument(name)
    args = parser.parse_args()
    api = f"{args.server.rstrip('/')}/api/v1"
    token = sign_in(api, args.name, os.environ.get("DEEPSIX_PASSWORD") or sys.exit("Set DEEPSIX_PASSWORD."))
    with connect(f"{api.replace('http', 'ws', 1)}/ws") as socket:
        match, ended = play(socket, token, args.ruleset)
    result = "Nobody won" if ended["winner"] is None else "Won" if ended["winner"] == match.seat else "Lost"
    print(f"{result} match {match.id} ({ended['reason']}).")
    if reveal := ended["reveal"][1 - match.seat]:
        if not match.seal_holds(reveal):
            sys.exit("The opponent's seal is broken.")
        print("The opponent's seal holds.")


if __name__ == "__main__":
    main()
