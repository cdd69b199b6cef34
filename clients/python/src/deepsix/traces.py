"""Tells whether a command worked although its reply was lost. There is no I/O here."""

from collections.abc import Callable

from . import wire
from .http import Fields
from .state import QUEUE_MODES, State
from .view import View

_MODES = {"bot_start": "bot", "local_start": "local", "campaign_start": "campaign", "daily_start": "daily"}

STARTERS = {*_MODES, "queue_join", "room_create", "room_join", "challenge", "challenge_accept", "challenge_cancel"}
"""The commands whose traces could be mistaken for each other's, if two were under way."""
MOVES = {"ready", "fire", "radar", "resign", "claim", "take_seat"}


class Traces:
    """It is made before the first copy is sent. Commands that are harmless twice have no trace, and are sent again."""

    def __init__(self, command: Fields, state: State, rooms: list[wire.Room]) -> None:
        self._command = command
        self._state = state
        self._matches = set(state.tracks)
        self._challenges = dict(state.challenges)
        self._rooms = {room["code"] for room in rooms}
        self._showed_before = self._find(rooms) is not None

    def reply(self, rooms: list[wire.Room]) -> wire.OkMessage | None:
        """The reply that the command would have had, if its effect shows."""
        return None if self._showed_before else self._find(rooms)

    def queue_match(self) -> View | None:
        return self._new_match(*QUEUE_MODES)

    def _find(self, rooms: list[wire.Room]) -> wire.OkMessage | None:
        kind, activity = self._command["type"], self._state.activity
        if kind in MOVES:
            return self._of_move()
        if kind == "queue_join":
            return {"type": "ok"} if (activity and activity["kind"] == "queue") or self.queue_match() else None
        if kind == "room_create":
            return self._of_room(rooms)
        if kind == "room_join":
            return _naming(self._new_match("room", fits=lambda view: view.seats == [1]))
        if kind == "challenge":
            return self._of_challenge()
        if kind in ("challenge_accept", "challenge_cancel"):
            return self._of_answer()
        view = self._new_match(_MODES[kind]) if kind in _MODES else None
        if view and kind == "daily_start":
            return {"type": "ok", "match": view.id, "counted": not view.created.get("practice")}
        return _naming(view)

    def _of_move(self) -> wire.OkMessage | None:
        track = self._state.tracks.get(self._command["match"])
        if not (track and (view := track.view) and view.seats):
            return None
        seat = self._command.get("seat")
        shows = _shows(self._command, view, view.seats[0] if seat is None else seat)
        return {"type": "ok", "seq": view.seq} if shows else None

    def _of_room(self, rooms: list[wire.Room]) -> wire.OkMessage | None:
        days, activity = self._command.get("days"), self._state.activity
        if not days and activity and activity["kind"] == "room" and not activity.get("days"):
            return {"type": "ok", "code": activity["code"]}
        for room in rooms:
            if room["code"] not in self._rooms and room.get("days") == days:
                return {"type": "ok", "code": room["code"]}
        # Only a listed room can be joined before its host knows the code. An older one may explain the match.
        if not self._command.get("listed") or not self._rooms <= {room["code"] for room in rooms}:
            return None
        return _naming(self._new_match("room", fits=lambda view: view.seats == [0] and self._has_days(view.created)))

    def _of_challenge(self) -> wire.OkMessage | None:
        players = [self._state.player["id"], self._command["player"]]
        for challenge in self._state.challenges.values():
            if challenge["id"] not in self._challenges and _parties(challenge) == players and self._has_days(challenge):
                return {"type": "ok", "challenge": challenge["id"]}
        # It may have been made and accepted unseen, and a second copy would then ask again.
        view = self._new_match("challenge", fits=lambda view: _seated(view) == players and self._has_days(view.created))
        closed = [earlier for key, earlier in self._challenges.items() if key not in self._state.challenges]
        return None if view and any(_came_of(view, earlier) for earlier in closed) else _naming(view)

    def _of_answer(self) -> wire.OkMessage | None:
        challenge = self._challenges.get(self._command["challenge"])
        if not challenge or challenge["id"] in self._state.challenges:
            return None
        view = self._new_match("challenge", fits=lambda view: _came_of(view, challenge))
        if self._command["type"] == "challenge_accept":
            return _naming(view)
        return None if view else {"type": "ok"}

    def _has_days(self, terms: wire.Challenge | wire.CreatedEvent) -> bool:
        return terms.get("days") == self._command.get("days")

    def _new_match(self, *modes: str, fits: Callable[[View], bool] = lambda _: True) -> View | None:
        for view in self._state.own_views():
            is_new = view.id not in self._matches and not self._state.tracks[view.id].is_watched
            if is_new and view.created["mode"] in modes and fits(view):
                return view
        return None


def _naming(view: View | None) -> wire.OkMessage | None:
    return {"type": "ok", "match": view.id} if view else None


def _parties(challenge: wire.Challenge) -> list[str]:
    return [challenge["from"]["id"], challenge["to"]["id"]]


def _seated(view: View) -> list[str]:
    return [player["id"] for player in view.players]


def _came_of(view: View, challenge: wire.Challenge) -> bool:
    terms = (_parties(challenge), challenge["rules"], challenge.get("days"))
    return (_seated(view), view.rules, view.created.get("days")) == terms


def _shows(move: Fields, view: View, seat: int) -> bool:
    ending = (view.ended["reason"], view.ended["winner"], view.ended.get("cause")) if view.ended else None
    match move["type"]:
        case "ready":
            return seat in view.commitments
        case "fire" | "radar":
            return _moved_at(view, seat, move["step"])
        case "resign":
            return ending in (("resigned", 1 - seat, None), ("aborted", None, "resigned"))
        case "claim":
            return ending == ("abandoned", seat, None)
    return False


def _moved_at(view: View, seat: int, step: int) -> bool:
    """Whether that step was spent on a move, and not on a time-out."""
    is_simultaneous = view.rules["shots"] in ("salvo", "salvo_3")
    due = 0
    for event in view.events:
        if event["kind"] == "locked" or event["kind"] == "scanned":
            is_own_move = event["seat"] == seat
        else:
            is_own_move = event["kind"] == "fired" and not is_simultaneous and event["strikes"][0]["seat"] == seat
        if is_own_move:
            if due == step:
                return True
            due += 1
        elif event["kind"] == "timed_out" and seat in event["seats"]:
            due += 1
    return False
