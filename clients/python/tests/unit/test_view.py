import pytest
from deepsix import BrokenSeal, Cell, ProtocolError, Turn, View, position, square


def seat_0(events):
    return View("3f2b8c1e-5a47-4d09-9e61-7c0a2b4d6f88", events, events[0]["players"][0]["id"])


def test_a_strategy_sees_both_grids(history):
    view = seat_0(history[:7])

    assert (view.owed, view.shots, view.fuel) == (Turn(step=2, shots=1, fuel=0, left=1), 1, 0)
    assert (view.enemy.open[:2], view.enemy.hits, view.enemy.afloat) == (["C1", "D1"], ["B1"], [2])
    assert view.enemy.neighbours("B1") == ["A1", "C1", "B2"]
    assert (view.own["d 4"], view.own["G7"], view.opponent["name"]) == (Cell.SHIP, Cell.MISS, "one")
    with pytest.raises(ValueError, match="off a grid"):
        view.enemy["H1"]


def test_a_copy_stays_as_it_was(history):
    view = seat_0(history[:7])
    copy = view.copy()

    for event in history[7:]:
        view.apply(event)

    assert (view.outcome, view.enemy.afloat, view.enemy["B1"]) == ("won", [], Cell.SUNK)
    assert (copy.outcome, copy.enemy.afloat, copy.enemy["B1"], copy.seq) == (None, [2], Cell.HIT, 7)


def test_events_must_come_in_order(history):
    with pytest.raises(ProtocolError, match="event 3 follows event 1"):
        seat_0([history[0], history[2]])
    with pytest.raises(ProtocolError, match="don't start with"):
        View("m", history[1:])


@pytest.mark.parametrize(
    ("seq", "forge", "words"),
    [
        (5, lambda event: event["strikes"][0]["shots"][0].update(impacts=[]), "event 5"),
        (5, lambda event: event["strikes"][0]["shots"][0].update(impacts=[], intercepted=True), "event 5"),
        (5, lambda event: event["strikes"][0].update(marked=["C1"]), "event 5"),
        (9, lambda event: event.update(winner=1), "event 9"),
        (9, lambda event: event.update(reveal=[None, None]), "doesn't reveal"),
    ],
)
def test_a_forgery_is_named(history, seq, forge, words):
    seat_0(history).check_seals()
    forge(history[seq - 1])

    with pytest.raises(BrokenSeal, match=words):
        seat_0(history).check_seals()


def test_squares_are_read_as_the_server_reads_them():
    assert [square(*position(at)) for at in ("b 7", "B-7", "В3", "z99")] == ["B7", "B7", "C3", "Z99"]
    for bad in ("A0", "Й1", "", "A100"):
        with pytest.raises(ValueError, match="not a square"):
            position(bad)
