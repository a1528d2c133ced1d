import asyncio
import gc

import pytest

import acdream
from protocol.codec import ClientMessage
from protocol.messages.character import QueryAge
from protocol.messages.chat import Talk
from tests.support.player import playing


@pytest.fixture
async def pair(world, alice):
    async with playing(world.address, "zoe", character="Zoë d'Arc") as zoe:
        yield alice.me, zoe.me


async def test_speech_tells_emotes_and_channels_reach_the_other(pair):
    alice, zoe = pair
    heard = zoe.events(acdream.ChatLine, lambda line: line.sender, timeout=30)
    await asyncio.gather(alice.say("ça va?"), alice.tell("zoë d'arc", "psst"), alice.emote("bows."))
    await alice.tell(await alice.find(kind="player"), "again")
    await alice.say_in("trade", "买 a taper")
    assert [str(await anext(heard)) for _ in range(5)] == [
        'Alice says, "ça va?"',
        'Alice tells you, "psst"',
        "Alice bows.",
        'Alice tells you, "again"',
        '[Trade] Alice says, "买 a taper"',
    ]


async def test_what_does_not_get_through_raises(alice):
    me = alice.me
    with pytest.raises(acdream.GoneError, match="Could not tell Nobody"):
        await me.tell("Nobody", "psst")
    with pytest.raises(acdream.RefusedError, match="did not hear ourselves in Fellowship"):
        await me.say_in("fellowship", "go")
    with pytest.raises(acdream.RefusedError, match="Unknown command: dance"):
        await me.command("dance")
    with pytest.raises(acdream.RefusedError, match="not a chest or a corpse"):
        await me.loot(await me.find("Door"))
    with pytest.raises(acdream.RefusedError, match="/die yes"):
        await me.command("/die")


async def test_a_command_returns_its_answer(alice):
    me = alice.me
    location, commands = await asyncio.gather(me.command("/loc"), me.command("@acehelp"))
    assert [line.text[:26] for line in location] == ["Your location is: 0xA9B400"]
    assert "@tele" in " ".join(line.text for line in commands)
    await me.send(QueryAge())
    assert me.chat[-1].text.startswith("You have played for")


async def test_a_stream_takes_a_base_class_ends_with_the_connection_and_is_dropped_with_its_reader(world):
    async with playing(world.address) as player:
        me = player.me
        sent = me.events(ClientMessage, lambda message: isinstance(message, Talk))
        with pytest.raises(TimeoutError, match="No EntityRemoved came within 2 s"):
            await anext(me.events(acdream.EntityRemoved, timeout=2))
        listeners = len(me._bus._listeners[acdream.ChatLine])
        me.events(acdream.ChatLine)
        gc.collect(0)
        assert len(me._bus._listeners[acdream.ChatLine]) == listeners
        await me.say("hello")
    assert [message.text async for message in sent] == ["hello"]


async def test_queries(alice):
    me = alice.me
    assert [each.name for each in me.query(kind=acdream.Kind.DOOR)][:2] == ["Door", "Locked Door"]
    for name in ("Prismatic Taper", "Signpost"):
        await me.find(name)
    assert [each.name for each in me.query(within=6)] == ["Prismatic Taper", "Signpost"]
    assert (await me.find(class_id=(await me.find("LIFE stone")).game.class_id)).name == "Life Stone"
    assert me.query(kind="player") == ()
