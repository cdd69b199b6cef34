"""Plays one match with a function from a view to a move."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TypeVar

from . import wire
from .commands import Shots
from .errors import BadLayout, IllegalMove, Refused, Rewound, StrategyError
from .layouts import check_layout
from .session import Session
from .view import Turn, View

_Choice = TypeVar("_Choice")

# The clock or the opponent came first.
_OVERTAKEN = ("already_sealed", "not_your_turn", "stale_step", "wrong_phase")
_ILLEGAL = (
    "already_fired",
    "bad_request",
    "bad_square",
    "not_enough_fuel",
    "off_grid",
    "weapon_unavailable",
    "wrong_shot_count",
)


@dataclass(frozen=True)
class Radar:
    """The move that scans the area centred on a square."""

    at: str


@dataclass(frozen=True)
class Resign:
    """The move that gives up."""


Move = Shots | Radar | Resign
Strategy = Callable[[View], Move | Awaitable[Move]]
Placer = Callable[[View], wire.Layout | Awaitable[wire.Layout]]


async def play_match(session: Session, match: str, strategy: Strategy, layout: Placer | None = None) -> View:
    """Gives the view once the match has ended. Without `layout` the server draws a random one.

    A plain function runs in a thread, so it may take its time. It raises `StrategyError` if a function raises or
    gives something illegal, and leaves the match live. It raises `Rewound` only if the match is gone.
    """
    with session.holding(match):
        while True:
            owed = await session.next_move(match)
            view = session.view(match)
            assert view, "`next_move` returns only when there is one"
            if owed is None:
                return view
            asked = view.copy()
            try:
                if isinstance(owed, Turn):
                    await _move(session, asked, owed, await _ask(strategy, asked))
                else:
                    chosen = _checked(asked, await _ask(layout, asked)) if layout else None
                    await session.ready(match, chosen, seat=asked.seat)
            except Rewound:
                continue
            except Refused as refusal:
                if refusal.code not in _OVERTAKEN:
                    raise
                await _await_change(session, view, asked.seq)


async def _await_change(session: Session, view: View, seq: int) -> None:
    await session.until(lambda: view.seq > seq or session.view(view.id) is not view)


async def _ask(function: Callable[[View], _Choice | Awaitable[_Choice]], view: View) -> _Choice:
    outcome: Future[_Choice | Awaitable[_Choice]] = Future()
    outcome.set_running_or_notify_cancel()

    def call() -> None:
        try:
            outcome.set_result(function(view))
        except BaseException as error:  # noqa: BLE001
            # Wrapped here, since asyncio's futures can't carry the `StopIteration` of a bare `next`.
            outcome.set_exception(_failure(view, error))

    # An executor's threads are waited for at exit, so Ctrl-C would not end a function that never returns.
    threading.Thread(target=call, name="deepsix-strategy", daemon=True).start()
    choice = await asyncio.wrap_future(outcome)
    try:
        return await choice if inspect.isawaitable(choice) else choice
    except Exception as error:
        raise _failure(view, error) from error


def _failure(view: View, error: BaseException) -> StrategyError:
    failure = StrategyError(f"in match {view.id}, the bot's function raised {error!r}")
    failure.__cause__ = error
    return failure


def _checked(view: View, layout: wire.Layout) -> wire.Layout:
    try:
        return check_layout(view.rules, layout)
    except BadLayout as fault:
        raise IllegalMove(f"in match {view.id}, the bot's layout is illegal: {fault}") from fault
    except (AttributeError, LookupError, TypeError) as error:
        shape = "{'ships': [{'at': 'A1', 'len': 5, 'dir': 'across'}, ...]}"
        raise IllegalMove(f"in match {view.id}, the bot's layout is {layout!r}, and not like {shape}") from error


async def _move(session: Session, view: View, turn: Turn, move: Move) -> None:
    def illegal(why: object) -> IllegalMove:
        return IllegalMove(f"in match {view.id}, the bot's move {move!r} is illegal: {why}")

    try:
        if isinstance(move, Radar):
            await session.radar(view.id, turn.step, move.at, seat=view.seat)
        elif isinstance(move, Resign):
            await session.resign(view.id, seat=view.seat)
        else:
            await session.fire(view.id, turn.step, move, seat=view.seat)
    except TypeError as error:
        raise illegal(error) from None
    except Refused as refusal:
        if refusal.code in _ILLEGAL:
            raise illegal(refusal) from refusal
        raise
