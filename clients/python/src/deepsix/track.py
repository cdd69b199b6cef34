"""Keeps one match's view in step with the server's history. There is no I/O here."""

from . import wire
from .errors import DeepsixError, NotFound, Refused, Rewound
from .updates import Updates
from .view import View


class Track:
    def __init__(self, match: str, viewer: str, updates: Updates) -> None:
        self.id = match
        self.view: View | None = None
        self.rewinds = 0
        self.rewinds_at_turn: int | None = None
        """`rewinds` when the program last learnt what it owes."""
        self.failure: DeepsixError | None = None
        """Why the match can be followed no further."""
        self.is_watched = False
        """Whether the program asked for it, in which case it is no trace of any other command."""
        self.holders = 0
        self._viewer = viewer
        self._updates = updates
        # How many of the events held this connection has vouched for, and the latest `seq` that it has named.
        self._confirmed = 0
        self._latest = 0
        # A `watch` settles only the doubts from before it was sent.
        self.doubts = 0
        self._doubts_settled = 0

    @property
    def seq(self) -> int:
        return self.view.seq if self.view else 0

    @property
    def is_confirmed(self) -> bool:
        return self.view is not None and self._confirmed == self.seq >= self._latest

    @property
    def needs_watch(self) -> bool:
        return self.doubts > self._doubts_settled and not self.failure

    @property
    def is_over(self) -> bool:
        return bool(self.failure or (self.view and self.view.ended))

    def reconnect(self) -> None:
        self._confirmed = self._latest = 0

    def doubt(self) -> None:
        self.doubts += 1

    def expect(self, seq: int) -> None:
        self._latest = max(self._latest, seq)

    def settle(self, doubts: int) -> None:
        self._doubts_settled = doubts

    def rewind(self, gone: bool = False) -> None:
        self.view = None
        self.rewinds += 1
        self._confirmed = 0
        self._updates.put({"type": "rewound", "match": self.id, "gone": gone})

    def fail(self, cause: Refused) -> None:
        """Takes in a `watch` that was refused for good."""
        self.failure = cause
        if isinstance(cause, NotFound) and (self.view or self.rewinds):
            self.rewind(gone=True)
            self.failure = Rewound(self.id, gone=True)
        elif self.view:
            self._updates.put({"type": "not_restored", "match": self.id, "cause": cause})

    def take(self, events: list[wire.Event]) -> None:
        """Folds and tells the events that are new, and compares the rest with those held."""
        unseen: list[wire.Event] = []
        for event in events:
            seq = event["seq"]
            if self.view and seq <= self.seq:
                if self.view.events[seq - 1]["time"] == event["time"]:
                    self._confirmed = max(self._confirmed, seq)
                    continue
                # What this connection has vouched for is in the new history too, and needn't be fetched.
                unseen = self.view.events[: min(self._confirmed, seq - 1)]
                self.rewind()
                self._fold(unseen)
            if seq != self.seq + 1 or self._confirmed < self.seq:
                self.doubt()
                break
            self._fold([event])
            unseen.append(event)
        if unseen:
            self._updates.put({"type": "events", "match": self.id, "events": unseen})

    def _fold(self, events: list[wire.Event]) -> None:
        for event in events:
            if self.view:
                self.view.apply(event)
            else:
                self.view = View(self.id, [event], self._viewer)
            self._confirmed = self.seq
