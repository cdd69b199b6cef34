"""What a session knows of its player. There is no I/O here."""

import time
from collections import deque
from typing import TypeVar

from . import wire
from .http import Fields
from .track import Track
from .updates import Push, Updates
from .view import View

_Item = TypeVar("_Item")

QUEUE_MODES = ("ranked", "casual", "weekly")
ENDED_KEPT = 8
# Well over the challenges and the entries that a server allows by default.
_LONGEST_LIST = 512


class State:
    def __init__(self, welcome: wire.WelcomeMessage) -> None:
        self.updates = Updates()
        self.player = welcome["player"]
        self.activity = welcome["activity"]
        self.ticket: Fields | None = None
        """The `queue_join` that would take the player's place again. The server drops it with their last socket."""
        self.tracks: dict[str, Track] = {}
        self.challenges: dict[str, wire.Challenge] = {}
        self.entries: dict[str, wire.TournamentMessage] = {}
        self.site: wire.SiteMessage = {"type": "site", "paused": False}
        self._opened = welcome["now"]
        self._forgotten = deque([welcome.get("last_match")], maxlen=_LONGEST_LIST)
        self.welcome(welcome)

    def now(self) -> int:
        return round(time.monotonic() * 1000 + self._clock_offset)

    def set_clock(self, now: int) -> None:
        self._clock_offset = now - time.monotonic() * 1000

    @property
    def active_match(self) -> str | None:
        return self.activity["match"] if self.activity and self.activity["kind"] == "match" else None

    def own_views(self) -> list[View]:
        return [track.view for track in self.tracks.values() if track.view and track.view.seats]

    def awaits_own_match(self) -> bool:
        return any(not (track.view or track.failure or track.is_watched) for track in self.tracks.values())

    def follow(self, match: str) -> Track:
        if match not in self.tracks:
            self.tracks[match] = Track(match, self.player["id"], self.updates)
        return self.tracks[match]

    def forget(self, match: str) -> None:
        del self.tracks[match]
        self._forgotten.append(match)

    def welcome(self, welcome: wire.WelcomeMessage) -> None:
        """Puts all that is held in doubt, until the new connection repeats it."""
        self.player = welcome["player"]
        self.set_clock(welcome["now"])
        self._unrepeated = {*self.challenges, *self.entries, "site"}
        if welcome["activity"] != self.activity:
            self.updates.put({"type": "activity", "activity": welcome["activity"]})
        lost_ticket = self.ticket
        self._set_activity(welcome["activity"])
        if not self.activity:
            self.ticket = lost_ticket
        for track in self.tracks.values():
            track.reconnect()
        if self.active_match:
            track, seq = self.follow(self.active_match), welcome.get("seq") or 0
            if seq < track.seq:
                track.rewind()
            track.expect(seq)
        # A whole match may have come and gone during the break.
        last = welcome.get("last_match")
        self._maybe_missed = None if last in self.tracks or last in self._forgotten else last
        if self._maybe_missed:
            self.follow(self._maybe_missed)

    def greeted(self) -> None:
        """All that follows the welcome has come, so what was not repeated has closed or must be asked for."""
        for track in self.tracks.values():
            if not track.is_confirmed:
                track.doubt()
        for closed in self._unrepeated.copy():
            if closed in self.challenges:
                self.take({"type": "challenge_closed", "challenge": closed})
            elif entry := self.entries.pop(closed, None):
                self.updates.put({"type": "entry_closed", "tournament": entry["tournament"]})
            elif closed == "site":
                self.take({"type": "site", "paused": False})

    def take(self, push: Push) -> None:
        if push["type"] == "events":
            self._take_events(push["match"], push["events"])
        elif self._note(push):
            self.updates.put(push)

    def _note(self, push: Push) -> bool:
        """Whether the push is news, and no repeat after a welcome."""
        if push["type"] == "activity":
            self._set_activity(push["activity"])
        elif push["type"] == "challenged" or push["type"] == "challenge_sent":
            return self._hold(self.challenges, push["challenge"]["id"], push["challenge"]) is None
        elif push["type"] == "challenge_closed":
            self.challenges.pop(push["challenge"], None)
        elif push["type"] == "tournament":
            return self._note_entry(push)
        elif push["type"] == "renamed":
            self.player = {**self.player, "name": push["name"]}
        elif push["type"] == "site":
            self._unrepeated.discard("site")
            earlier, self.site = self.site, push
            return (earlier["paused"], earlier.get("announcement")) != (push["paused"], push.get("announcement"))
        return True

    def _note_entry(self, push: wire.TournamentMessage) -> bool:
        tournament, status = push["tournament"], push["status"]
        earlier = self._hold(self.entries, tournament["id"], push)
        if tournament["state"] not in ("open", "running") or status not in ("active", "paused"):
            del self.entries[tournament["id"]]
        return not earlier or (earlier["tournament"]["state"], earlier["status"]) != (tournament["state"], status)

    def _hold(self, items: dict[str, _Item], key: str, item: _Item) -> _Item | None:
        """Gives the item that this one replaces."""
        self._unrepeated.discard(key)
        earlier, items[key] = items.get(key), item
        if len(items) > _LONGEST_LIST:
            del items[next(iter(items))]
        return earlier

    def _set_activity(self, activity: wire.Activity | None) -> None:
        self.activity = activity
        self.ticket = None
        if activity and activity["kind"] == "queue":
            terms = ("ruleset", "rulesets", "rated", "or_casual", "house")
            self.ticket = {"type": "queue_join", **{term: value for term, value in activity.items() if term in terms}}

    def _take_events(self, match: str, events: list[wire.Event]) -> None:
        created = events[0] if events and events[0]["kind"] == "created" else None
        if created and match == self._maybe_missed and created["time"] < self._opened:
            # After a restore, a welcome's last match may be one from long ago.
            if match in self.tracks:
                self.forget(match)
            return
        is_own = created is not None and any(player["id"] == self.player["id"] for player in created["players"])
        if not (is_own or match in self.tracks or match == self.active_match):
            return
        track = self.follow(match)
        if track.failure:
            return
        is_new, was_over = not (track.view or track.rewinds or track.is_watched), track.is_over
        track.take(events)
        if is_new and created and created["mode"] in QUEUE_MODES:
            self.ticket = None
        if track.is_over and not was_over:
            self.tracks[match] = self.tracks.pop(match)
            self.drop_old_tracks()

    def drop_old_tracks(self) -> None:
        for track in [track for track in self.tracks.values() if track.is_over][:-ENDED_KEPT]:
            if not track.holders:
                self.forget(track.id)
