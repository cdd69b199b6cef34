import pytest
from deepsix.state import ENDED_KEPT, State
from deepsix.updates import UPDATES_KEPT


@pytest.fixture
def welcome(history):
    return {"type": "welcome", "player": history[0]["players"][0], "activity": None, "now": history[0]["time"]}


def test_unread_updates_are_dropped_and_counted(welcome):
    state = State(welcome)
    for number in range(UPDATES_KEPT + 2):
        state.take({"type": "weather", "number": number})

    assert state.updates.take() == {"type": "lagged", "dropped": 2}
    assert state.updates.take()["number"] == 2


def test_only_the_latest_ended_matches_and_held_ones_are_kept(welcome, history):
    state = State(welcome)
    state.follow("0").holders += 1
    for match in range(20):
        state.take({"type": "events", "match": str(match), "events": history})

    assert [int(match) for match in state.tracks] == [0, *range(20 - ENDED_KEPT, 20)]


@pytest.mark.parametrize(("opened_after", "is_news"), [(-1, True), (1, False)])
def test_a_last_match_from_before_the_session_is_no_news(welcome, history, opened_after, is_news):
    state = State(welcome | {"now": welcome["now"] + opened_after})
    state.ticket = {"type": "queue_join"}

    state.welcome(welcome | {"last_match": "m"})
    state.take({"type": "events", "match": "m", "events": history})

    assert (bool(state.own_views()), state.ticket is None, state.awaits_own_match()) == (is_news, is_news, False)


def test_the_site_is_told_once_for_each_change(welcome):
    state = State(welcome)
    for pushes in ([{"type": "site", "paused": True}], [{"type": "site", "paused": True}], []):
        state.welcome(welcome)
        for push in pushes:
            state.take(push)
        state.greeted()

    assert [state.updates.take()["paused"] for _ in range(2)] == [True, False]
    assert not state.updates
