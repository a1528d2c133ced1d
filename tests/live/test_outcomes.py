"""Outcomes that only ACE's own timing shows. They need an administrator, and the classes that docs/testing.md lists."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

import acdream
from acdream.messages import AttackerNotification, MagicUpdateSpell, UpdateTitle
from actors.messages.interaction import Select
from physics.coordinates import to_wire
from tests.live.conftest import on_ace
from tests.live.test_items import had, names, newcomer, seen, unused  # noqa: F401

pytestmark = pytest.mark.real_clock


@pytest.fixture
def me(newcomer):  # noqa: F811
    return newcomer.me


@asynccontextmanager
async def standing_by(me, class_name):
    """Creates a creature in front of us, and deletes it afterwards."""
    before = {each.guid for each in me.entities}
    if await me.command(f"@create {class_name}"):
        pytest.skip(f"the server has no {class_name}")
    npc = await me.wait_until(lambda: next((each for each in me.query(kind="npc") if each.guid not in before), None))
    try:
        yield npc
    finally:
        me.post(Select(guid=npc.guid))
        await me.examine(npc)
        await me.command("@delete")


async def made(me, class_name, count=1):
    before = {each.guid for each in me.inventory}
    if await me.command(f"@ci {class_name} {count}"):
        pytest.skip(f"the server has no {class_name}")
    (item,) = [each for each in me.inventory if each.guid not in before]
    return item


@pytest.mark.parametrize(
    ("class_name", "change", "notice"),
    [("herald", UpdateTitle, "title"), ("slowherald", UpdateTitle, "title"), ("teacher", MagicUpdateSpell, "spell")],
)
async def test_a_title_or_a_spell_is_good_news(me, class_name, change, notice):
    async with standing_by(me, class_name) as npc:
        reply = await me.use(npc)
        assert (change in map(type, reply.changes), notice in reply.text) == (True, True)
        await me.use(had(me, "Apple"))


@pytest.mark.parametrize("class_name", ["giver", "slowgiver"])
async def test_a_reply_has_the_npcs_words_and_gifts(me, class_name):
    async with standing_by(me, class_name) as npc:
        reply = await me.use(npc)
    assert (reply.lines[0].sender, names(reply.items)) == (npc.name, ["Amber"])


async def test_a_use_that_nothing_answers_raises(me):
    async with standing_by(me, "mute") as npc:
        with pytest.raises(acdream.ActionTimeoutError, match="nothing answered"):
            await me.use(npc)
    for thing in (had(me, "Pyreal"), me.entity(me.guid)):
        with pytest.raises(acdream.RefusedError, match="cannot be used"):
            await me.use(thing)


@pytest.mark.parametrize(("class_name", "taken"), [("taker", 1), ("hoarder", 5)])
async def test_give_says_how_many_were_taken(me, class_name, taken):
    async with standing_by(me, class_name) as npc:
        assert await me.give(had(me, "Apple"), npc, 5) == taken


async def test_any_action_can_follow_a_potion_or_a_scroll_at_once(me):
    potions, scroll, apples = await made(me, "potion", 9), await made(me, "scroll"), had(me, "Apple")
    for then in (me.use(potions), me.drop(apples, 1), me.split(apples, 1), me.equip(had(me, "Wand")), me.cast(6)):
        await me.use(potions)
        with suppress(acdream.FizzledError):  # A spell fizzles by chance, and only once ACE has accepted the cast.
            await then
    assert MagicUpdateSpell in map(type, (await me.use(scroll)).changes)
    await me.use(potions)
    await me.pick_up(await me.find("Apple"))


@pytest.mark.parametrize("class_name", ["greatsword", "levelbow"])
async def test_a_weapon_that_is_refused_leaves_the_old_one_in_hand(me, class_name):
    wand = await me.equip(had(me, "Wand"))
    with pytest.raises(acdream.RefusedError, match="too low"):
        await me.equip(await made(me, class_name))
    assert wand.guid in [each.guid for each in me.equipment]


async def test_two_who_drop_at_once_each_get_their_own_stack(me, login):
    async with on_ace(**unused(login)) as other:
        both = me, other.me
        dropped = await asyncio.gather(*(each.drop(had(each, "Apple"), 1) for each in both))
        assert dropped[0].guid != dropped[1].guid
        await asyncio.gather(*(each.pick_up(apple) for each, apple in zip(both, dropped, strict=True)))


@pytest.mark.parametrize(
    "take",
    [lambda me, stack: me.split(stack, 2), lambda me, stack: me.merge(stack, had(me, "Apple"))],
    ids=["split", "merge"],
)
async def test_whoever_loses_a_race_finds_it_gone(me, login, take):
    async with on_ace(**unused(login)) as other:
        stack = await me.drop(had(me, "Apple"), 3)
        await other.me.wait_until(lambda: other.me.pose_of(stack))
        results = await asyncio.gather(take(me, stack), take(other.me, stack), return_exceptions=True)
    assert set(map(type, results)) == {acdream.Entity, acdream.GoneError}


async def test_a_command_is_not_blamed_for_the_one_before(me):
    await me.say("@bogus")
    assert not any("bogus" in line.text for line in await me.command("@pop"))


async def test_a_teleport_has_begun_when_its_command_returns(me):
    start = me.pose
    cell, (x, y, z) = start.cell, to_wire(start).origin
    for step in (2, 0, 2, 0):
        await me.command(f"@teleloc 0x{cell:08X} [{x} {y + step} {z}]")
        assert me.phase is acdream.Phase.PORTAL_SPACE
        await me.arrival()
        assert me.pose.y == pytest.approx(start.y + step, abs=0.1)


async def test_part_of_a_stack_can_be_dropped_just_after_a_teleport(me):
    x, y, z = to_wire(me.pose).origin
    await me.command(f"@teleloc 0x{me.pose.cell:08X} [{x} {y} {z}]")
    await me.pick_up(await me.drop(had(me, "Apple"), 1))


async def test_the_answer_to_another_of_our_calls_does_not_answer_a_use(me):
    async with standing_by(me, "mute") as npc:
        used, lines = await asyncio.gather(me.use(npc), me.command("@myloc"), return_exceptions=True)
    assert (type(used), bool(lines)) == (acdream.ActionTimeoutError, True)


async def test_a_gift_has_been_answered_when_give_returns(me):
    collector, coins = await seen(me, "Collector"), me.coins
    for _ in range(2):
        await me.give(had(me, "Apple"), collector, 1)
        assert coins < (coins := me.coins)


async def test_a_fight_goes_on_after_a_potion(me):
    potions, drudge = await made(me, "potion", 2), await seen(me, "Drudge")
    fight = asyncio.create_task(me.attack(drudge, power=0))
    await anext(me.events(AttackerNotification, timeout=30))
    await me.use(potions)
    assert (await fight).killed


async def test_a_gag_is_a_refusal(me):
    await me.command(f"@gag {me.name.lstrip('+')}")
    tells = me.tell(me.name, "psst"), me.tell(me.entity(me.guid), "psst")
    for call in (me.say("hello"), me.emote("waves"), *tells, me.say_in("general", "hello")):
        with pytest.raises(acdream.RefusedError, match="gagged"):
            await call


async def test_dying_on_a_walk_is_a_death(me):
    walk = asyncio.create_task(me.walk_to(me.pose._replace(y=me.pose.y - 40), run=False))
    await asyncio.sleep(1)
    await me.command("@smite " + me.name.lstrip("+"))
    with pytest.raises(acdream.DiedError):
        await walk
    await me.revived()
