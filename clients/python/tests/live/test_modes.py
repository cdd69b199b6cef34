"""The commands and routes that no bot uses."""

import json

import pytest
from deepsix import Api, Busy, Forbidden, LinkError, Refused, Session, Unauthorized, play_match
from rig import PASSWORD, SMALL, sweep


async def test_pass_and_play_and_its_rematch(join):
    ada = await join("ada")
    match = await ada.local_start(rules=SMALL | {"timer": 60}, first=1)
    for seat in (0, 1):
        await ada.ready(match, seat=seat)
    await ada.take_seat(match, 1)

    view = await play_match(ada, match, sweep)
    rematch = await ada.rematch(match)

    assert (view.ended["reason"], view.seals_hold()) == ("sunk", True)
    assert ada.view(rematch).created["rematch_of"] == match


async def test_a_guest_plays_the_modes(rig):
    async with Api(rig.url) as api:
        await api.add_guest()
        async with Session(api) as guest:
            stage = await guest.campaign_start(1)
            with pytest.raises(Busy) as busy:
                await guest.daily_start()
            with pytest.raises(Refused, match="wrong_phase"):
                await guest.claim(stage)
            await guest.resign(stage, abort_only=True)
            daily = await guest.daily_start(practice=True)

            assert (busy.value.reason, busy.value.params["player"]) == ("in_match", guest.player["id"])
            assert (await play_match(guest, stage, sweep)).outcome == "aborted"
            assert guest.view(daily).created["practice"]


async def test_a_key_plays_but_does_not_export(rig, join):
    api = (await join("ada")).api
    key = await api.add_key("program", PASSWORD)

    assert "program" in str(json.loads(b"".join([chunk async for chunk in api.export()])))
    async with Api(rig.url, key["token"]) as keyed:
        assert (await keyed.me())["player"]["name"] == "ada"
        with pytest.raises(Forbidden):
            await anext(keyed.export())
        await api.revoke_key(key["id"])
        with pytest.raises(Unauthorized):
            await Session(keyed).open()


async def test_a_moderators_acts_reach_a_session(rig, join):
    ada, admin = await join("ada"), (await join("root_bot")).api.admin
    await rig.admin("role", "root_bot", "admin")

    await admin.rename(ada.player["id"], name="augusta")
    await admin.announce("Back soon")
    await admin.pause()
    await ada.until(lambda: ada.site["paused"] and ada.player["name"] == "augusta")

    assert ada.site["announcement"]["text"] == "Back soon"
    with pytest.raises(Refused, match="paused"):
        await ada.bot_start("easy")


async def test_a_server_that_is_down_is_a_link_error(rig):
    await rig.kill()

    async with Api(rig.url, "token") as api:
        with pytest.raises(LinkError, match="lobby"):
            await api.lobby()
        with pytest.raises(LinkError, match="can't connect"):
            await Session(api).open()
