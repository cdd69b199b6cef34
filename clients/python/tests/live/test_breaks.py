import asyncio

import pytest
from deepsix import Banned, Interrupted, NotFound, Rewound, Unauthorized, play_match
from rig import PASSWORD, SMALL, sweep

either_loss = pytest.mark.parametrize("lost", ["command", "reply"])


async def next_update(session, kind):
    async for update in session:
        if update["type"] == kind:
            return update


@either_loss
async def test_a_lost_frame_starts_one_match_or_room(rig, join, lost):
    ada = await join("ada")
    with rig.lose(lost):
        parked = await ada.bot_start("easy", parked=True)
    with rig.lose(lost):
        days = await ada.room_create(days=1)
    with rig.lose(lost):
        plain = await ada.room_create()
    bob = await join("bob")
    with rig.lose(lost):
        joined = await bob.room_join(plain["code"])

    own = await ada.api.own_matches()
    assert {match["id"] for match in own["matches"]} == {parked, joined}
    assert [room["code"] for room in own["rooms"]] == [days["code"]]


@either_loss
async def test_a_lost_frame_makes_and_answers_one_challenge(rig, join, lost):
    ada, bob = await join("ada"), await join("bob", direct=True)
    with rig.lose(lost):
        made = await ada.challenge(bob.player["id"], days=1)
    assert [challenge["id"] for challenge in await bob.until(lambda: bob.challenges)] == [made["challenge"]]
    with rig.lose(lost):
        await ada.challenge_cancel(made["challenge"])
    assert ada.challenges == []
    await bob.challenge(ada.player["id"], days=3)
    [offer] = await ada.until(lambda: ada.challenges)
    with rig.lose(lost):
        match = await ada.challenge_accept(offer["id"])

    assert await bob.next_match() == match


@either_loss
async def test_a_lost_frame_makes_one_move(rig, join, lost):
    ada, bob = await join("ada"), await join("bob", direct=True)
    match = await ada.room_join((await bob.room_create(rules={"shots": "salvo_3"}))["code"])
    await bob.ready(match)
    with rig.lose(lost):
        await ada.ready(match)
    turn = await ada.next_move(match)
    with rig.lose(lost):
        await ada.fire(match, turn.step, ["A1", "A2", "A3"])
    with rig.lose(lost), pytest.raises(Interrupted):
        await ada.say(match, "oops")
    await ada.until(lambda: ada.is_caught_up)
    with rig.lose(lost):
        await ada.resign(match)

    assert await ada.next_move(match) is None
    assert [event["kind"] for event in ada.view(match).events[3:]] == ["started", "locked", "ended"]


async def test_a_ticket_is_taken_again_with_its_terms(rig, join):
    ada = await join("ada")
    await ada.queue_join("salvo", "classic", rated=False)
    before = await ada.until(lambda: ada.activity)
    await rig.kill()
    await rig.start()

    after = await ada.until(lambda: ada.activity != before and ada.activity)

    assert after | {"since": 0} == before | {"since": 0}


async def test_what_happened_during_a_break_is_told(rig, join):
    ada, bob, adas_other = await join("ada"), await join("bob", direct=True), await join("ada", direct=True)
    challenge = (await bob.challenge(ada.player["id"]))["challenge"]
    terms = {"format": "arena", "starts": ada.now() + 3_600_000, "bots": True}
    cup = (await bob.api.create_tournament(name="Cup", **terms))["tournament"]["id"]
    await ada.tournament_join(cup)
    await ada.until(lambda: ada.challenges and ada.entries)

    with rig.outage():
        await bob.challenge_cancel(challenge)
        await bob.api.cancel_tournament(cup)
        missed = await play_match(adas_other, await adas_other.bot_start("easy", rules=SMALL), sweep)

    assert await ada.next_match() == missed.id
    assert await ada.next_move(missed.id) is None
    assert ada.view(missed.id).events == missed.events
    assert (await next_update(ada, "entry_closed"))["tournament"]["id"] == cup
    assert (ada.challenges, ada.entries) == ([], [])


async def test_a_restore_rewinds_one_match_and_loses_another(rig, join):
    ada = await join("ada")
    kept = await ada.bot_start("easy", parked=True)
    await ada.ready(kept)
    first = await ada.next_move(kept)
    rig.back_up()
    await ada.fire(kept, first.step, "A1")
    second = await ada.next_move(kept)
    lost = await ada.bot_start("easy")

    await rig.restore()
    rewinds = [await next_update(ada, "rewound") for _ in range(2)]

    assert {(update["match"], update["gone"]) for update in rewinds} == {(kept, False), (lost, True)}
    with pytest.raises(Rewound, match="was rewound"):
        await ada.fire(kept, second.step, "A2")
    assert await ada.next_move(kept) == first
    assert "A1" in ada.view(kept).enemy.open
    with pytest.raises(Rewound, match="no longer exists"):
        await ada.next_move(lost)


async def test_a_spectator_sees_a_match_across_a_break(rig, join):
    ada, fan = await join("ada", direct=True), await join("fan")
    match = await ada.bot_start("easy", rules=SMALL)
    await fan.watch(match)
    with rig.outage():
        played = await play_match(ada, match, sweep)

    assert await fan.next_move(match) is None
    assert [grid.rows for grid in fan.view(match).grids] == [grid.rows for grid in played.grids]
    await fan.unwatch(match)
    assert fan.view(match) is None
    with pytest.raises(NotFound):
        await fan.watch("no such match")


async def test_a_ban_or_a_revoked_token_ends_the_session(rig, join):
    ada, bob, admin = await join("ada"), await join("bob"), await join("root_bot")
    await rig.admin("role", "root_bot", "admin")
    waits = [asyncio.create_task(session.next_match()) for session in (ada, bob)]

    await admin.api.admin.ban(ada.player["id"], reason="spam")
    await bob.api.sign_out()

    banned, revoked = await asyncio.gather(*waits, return_exceptions=True)
    assert (type(banned), banned.params["reason"]) == (Banned, "spam")
    assert type(revoked) is Unauthorized
    with pytest.raises(Banned):
        await ada.api.sign_in_or_register("ada", PASSWORD)
