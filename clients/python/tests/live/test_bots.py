import asyncio
import itertools
import sys
import threading
from pathlib import Path

import pytest
from deepsix import Api, Bot, IllegalMove, Radar, Resign, SessionClosed, StrategyError, View, play_match
from rig import PASSWORD, SMALL, sweep

EXAMPLE = Path(__file__).parents[2] / "examples" / "bot.py"


async def results(bot, session, matches=None):
    views = []
    await bot.run(session, matches=matches, on_result=views.append)
    return views


async def test_a_ranked_match_is_played_through_a_kill(rig, join):
    ada, bob = await join("ada"), await join("bob")
    first_server = rig.process

    async def saboteur(view):
        if view.seq > 20 and rig.process is first_server:
            await rig.kill()
            await rig.start()
        return sweep(view)

    bots = [
        results(Bot(strategy, queue="classic"), session, 1) for strategy, session in [(saboteur, ada), (sweep, bob)]
    ]
    [adas], [bobs] = await asyncio.gather(*bots)

    assert first_server.returncode == -9
    assert "resumed" in [event["kind"] for event in adas.events]
    assert (adas.created["mode"], adas.ended["reason"]) == ("ranked", "sunk")
    assert {adas.outcome, bobs.outcome} == {"won", "lost"}
    assert {adas.rating, bobs.rating} == {1662.31, 1337.69}
    stored = View.of_replay(await ada.api.replay(adas.id))
    assert [grid.rows for grid in stored.grids] == [grid.rows for grid in adas.grids]


async def run_example(rig, *args, **secrets):
    pipe = asyncio.subprocess.PIPE
    example = await asyncio.create_subprocess_exec(
        sys.executable, EXAMPLE, rig.url, *args, env=secrets, stdout=pipe, stderr=pipe
    )
    try:
        return [output.decode() for output in await example.communicate()]
    finally:
        if example.returncode is None:
            example.kill()


async def test_the_example_earns_a_rating_from_the_house(rig, join):
    keyed = await join("keyed")
    key = await keyed.api.add_key("example", PASSWORD)
    runs = {"fresh": ("classic", {"DEEPSIX_PASSWORD": PASSWORD}), "keyed": ("salvo", {"DEEPSIX_KEY": key["token"]})}

    outputs = await asyncio.gather(*(run_example(rig, name, ruleset, **env) for name, (ruleset, env) in runs.items()))

    for (name, (ruleset, _)), (printed, errors) in zip(runs.items(), outputs, strict=True):
        rating = (await keyed.api.profile(name))["ratings"][ruleset]
        assert (errors, rating["games"]) == ("", 1)
        assert printed.endswith(f"Rating: {rating['rating']}\n")
        [replay] = [replay async for replay in keyed.api.replays(name, ruleset=ruleset)]
        assert replay["match"]["id"] in printed
        assert any(player.get("level") for player in replay["match"]["players"])
    _, errors = await run_example(rig, "fresh", "classic", DEEPSIX_PASSWORD="another password")
    assert errors.endswith("(bad_credentials)\n")


async def test_challenges_are_played_at_once_or_declined(join):
    host = await join("host")
    guests = [await join(name) for name in ("ada", "bob", "cyd")]
    all_begun, begun = asyncio.Event(), set()

    async def patient(view):
        begun.add(view.id)
        if len(begun) == 3:
            all_begun.set()
        await all_begun.wait()
        return (await host.api.draw_layout(view.rules))["layout"]

    async def challenge(guest, days):
        await guest.challenge(host.player["id"], rules=SMALL, days=days)
        return await play_match(guest, await guest.next_match(), sweep)

    bot = Bot(sweep, layout=patient, challenges=lambda offer: offer["rules"]["grid"] == 7)
    hosting = asyncio.create_task(results(bot, host, 3))
    picky = await join("dee")
    await picky.challenge(host.player["id"], rules={"grid": 8})
    closed = await anext(update async for update in picky if update["type"] == "challenge_closed")
    played = await asyncio.gather(*map(challenge, guests, [None, None, 3]))

    assert closed["outcome"] == "declined"
    assert {view.id for view in await hosting} == {view.id for view in played} == begun


async def test_a_plan_that_cannot_work_is_an_error(rig, join):
    async def picky(offer):
        return False

    host, ada = await join("host"), await join("ada")
    await ada.challenge(host.player["id"])
    with pytest.raises(TypeError, match="must not be async"):
        await Bot(sweep, challenges=picky).run(host)

    async with Api(rig.url) as api:
        await api.register("person", PASSWORD)
    _, errors = await run_example(rig, "person", "classic", DEEPSIX_PASSWORD=PASSWORD)
    assert errors.startswith("`house` is for bot accounts")


async def test_many_matches_share_a_sockets_rate(rig, join):
    await rig.kill()
    rig.flags = []
    await rig.start()
    ada = await join("ada")
    matches = {await ada.bot_start("easy", rules=SMALL, parked=True) for _ in range(16)}

    views = await results(Bot(lambda view: sweep(view) if len(view.enemy.open) > 47 else Resign()), ada)

    assert {view.id for view in views} == matches
    await ada.close()
    with pytest.raises(SessionClosed):
        async for update in ada:
            assert update["type"] != "disconnected"


async def test_a_knockout_is_played_to_its_end(join):
    sessions = [await join(name) for name in ("ada", "bob", "cyd")]
    api = sessions[0].api
    terms = {"format": "knockout", "rules": SMALL, "starts": sessions[0].now() + 3_600_000, "bots": True}
    cup = (await api.create_tournament(name="Cup", **terms))["tournament"]
    runs = asyncio.gather(*(results(Bot(sweep, tournaments=cup["code"]), session) for session in sessions))
    for session in sessions:
        await session.until(lambda session=session: session.entries)

    await api.start_tournament(cup["id"])
    played = await runs

    details = await api.tournament(cup["id"])
    assert details["tournament"]["state"] == "finished"
    assert {view.id for views in played for view in views} == {match["id"] for match in details["matches"]}
    assert sum(map(len, played)) == 4


async def test_weapons_radar_and_a_layout_of_ones_own(join):
    ada = await join("ada")
    rules = {"grid": 12, "fleet": [6, 6], "advanced": True, "shots": "one_shot"}
    layout = {"ships": [{"at": "a1", "len": 6, "dir": "down"}, {"at": "L7", "len": 6, "dir": "down"}], "aa": 3}

    def gunner(view):
        if view.fuel >= 2 and not view.enemy.scans:
            return Radar("C3")
        return {"at": view.enemy.open[0], "weapon": "bomber" if view.fuel >= 3 else "cannon"}

    await ada.bot_start("easy", rules=rules)
    [view] = await results(Bot(gunner, layout=lambda view: layout), ada)

    assert (view.own.layout["ships"][0]["at"], view.own.layout["aa"]) == ("A1", 3)
    strikes = [strike for event in view.events for strike in event.get("strikes", []) if strike["seat"] == 0]
    assert "bomber" in {shot["weapon"] for strike in strikes for shot in strike["shots"]}
    assert [(scan["seat"], scan["at"]) for scan in view.enemy.scans] == [(0, "C3")]


async def test_a_slow_function_leaves_the_link_running(join):
    ada = await join("ada")
    thinking, answered = asyncio.Event(), threading.Event()
    loop = asyncio.get_running_loop()

    def slow(view):
        loop.call_soon_threadsafe(thinking.set)
        assert answered.wait(30)
        return Resign()

    playing = asyncio.create_task(play_match(ada, await ada.bot_start("easy"), slow))
    await thinking.wait()
    await ada.ping()
    answered.set()

    assert (await playing).ended["reason"] == "resigned"


async def test_a_faulty_function_stops_the_bot_and_leaves_the_match(join):
    ada = await join("ada")
    match = await ada.bot_start("easy")
    faults = [
        (Bot(sweep, layout=lambda view: {"ships": []}), IllegalMove, "layout is illegal: the ships' lengths"),
        (Bot(sweep, layout=lambda view: None), IllegalMove, "layout is None"),
        (Bot(lambda view: None), IllegalMove, "None is not a square"),
        (Bot(lambda view: (1, 2)), IllegalMove, "1 is neither a square"),
        (Bot(lambda view: "Z9"), IllegalMove, "off_grid"),
        (Bot(lambda view: ["A1", "A2"]), IllegalMove, "wrong_shot_count"),
        (Bot(lambda view: Radar("A1")), IllegalMove, "weapon_unavailable"),
        (Bot(lambda view: "A1"), IllegalMove, "already_fired"),
        (Bot(lambda view: 1 / 0), StrategyError, "ZeroDivisionError"),
        (Bot(lambda view: next(iter([]))), StrategyError, "StopIteration"),
    ]
    for bot, error, words in faults:
        with pytest.raises(error, match=words):
            await bot.run(ada)

    assert [view.id for view in await results(Bot(sweep), ada)] == [match]


async def test_an_arena_comes_before_the_queue(join):
    ada, bob = await join("ada"), await join("bob")
    terms = {"format": "arena", "rules": SMALL, "starts": ada.now(), "bots": True}
    arena = (await ada.api.create_tournament(name="Arena", **terms))["tournament"]["id"]
    await ada.api.start_tournament(arena)
    await bob.queue_join("salvo", rated=False)
    bobs = asyncio.create_task(results(Bot(sweep, queue="salvo", rated=False, tournaments=arena), bob, 1))
    await bob.until(lambda: bob.entries and not bob.is_queued)

    [view] = await results(Bot(sweep, tournaments=arena), ada, 1)

    assert view.created["tournament"] == arena
    assert [played.id for played in await bobs] == [view.id]
    await ada.until(lambda: [entry["status"] for entry in ada.entries] == ["paused"])


async def test_matches_go_on_through_a_break_at_every_few_moves(rig, join):
    ada, bob = await join("ada"), await join("bob")
    moves = itertools.count(1)

    async def cutter(view):
        if next(moves) % 25 == 0:
            rig.cut()
        return sweep(view)

    runs = asyncio.gather(*(results(Bot(cutter, challenges=True), session, 3) for session in (ada, bob)))
    for shots in ("salvo", "hit_streak", "chainfire"):
        await ada.challenge(bob.player["id"], rules={"preset": "quick_7", "shots": shots}, days=1)
        await ada.until(lambda shots=shots: any(view.rules["shots"] == shots for view in ada.matches))
    adas, bobs = await runs

    assert {view.id: view.ended for view in adas} == {view.id: view.ended for view in bobs}
    assert len(adas) == 3
