"""Each test creates an account, and skips unless the world has the things that it names. One needs an admin."""

import asyncio
import random
import string

import pytest

from actors.messages.interaction import Select
from actors.messages.session import Send
from app.failures import LockedError, RefusedError
from protocol.enums import CombatMode, EquipSlot
from protocol.messages.combat import ChangeCombatMode, UpdateHealth
from tests.live.conftest import on_ace

pytestmark = pytest.mark.real_clock


def unused(login):
    name = "".join(random.choices(string.ascii_lowercase, k=9))
    return login | {"account": f"{login['account']}{name}", "character": name.title()}


@pytest.fixture
async def newcomer(login, no_logged_errors):
    async with on_ace(**unused(login)) as player:
        yield player


async def seen(me, name):
    try:
        return await me.find(name, timeout=5)
    except TimeoutError:
        pytest.skip(f"no {name} in sight")


def had(me, name):
    try:
        return me.carried(name)
    except LookupError:
        pytest.skip(f"a new character has no {name}")


def names(items):
    return [item.name for item in items]


async def test_stacks_packs_and_the_ground(newcomer):
    me = newcomer.me
    apples, pack, burden = had(me, "Apple"), had(me, "Pack"), me.burden
    assert me.coins == me.carried("Pyreal").stack_size
    three = await me.split(apples, 3, into=pack)
    assert (three.stack_size, three.container, me.packs[1].items) == (3, pack.guid, (three,))
    assert (await me.merge(three, apples, 1)).stack_size == apples.stack_size - 2
    assert (await me.merge(three, apples)).stack_size == apples.stack_size
    await me.move(apples, me.packs[0], 2)
    assert me.packs[0].items[2].guid == apples.guid

    two, cap = await me.drop(apples, 2), await me.drop(had(me, "Leather Cap"))
    assert (two.stack_size, me.burden < burden, me.pose_of(cap.guid) is not None) == (2, True, True)
    newcomer.forget()
    await asyncio.gather(me.pick_up(two), me.pick_up(cap), me.use(two))
    assert newcomer.sent == ["PutItemInContainer"] * 3 + ["UseItem"]
    assert (me.entity(two.guid).stack_size, names(me.packs[0].items[:2])) == (1, ["Leather Cap", "Apple"])
    assert ("Burden", str(cap.burden)) in (await me.examine(cap)).facts


async def test_the_order_of_the_pack_is_the_servers(login, no_logged_errors):
    login = unused(login)
    async with on_ace(**login) as player:
        me = player.me
        await me.move(me.packs[0].items[0], me.packs[0], 3)
        await me.split(had(me, "Apple"), 4)
        await me.unequip(me.equipment[0])
        await me.move(me.packs[0].items[-1], me.packs[0], 1)
        order = [item.guid for item in me.inventory]
    async with on_ace(**login) as player:
        assert [item.guid for item in player.me.inventory] == order


async def test_buying_wielding_and_selling(newcomer):
    me = newcomer.me
    await me.open(await seen(me, "Shopkeeper"))
    coins = me.coins
    price = sum(me.vendor.ware(name).price for name in ("Dagger", "Buckler", "Shortbow"))
    price += me.vendor.ware("Arrow").cost(7)
    (dagger,), (buckler,), (bow,), (arrows,) = await asyncio.gather(
        me.buy("Dagger"), me.buy("Buckler"), me.buy("Shortbow"), me.buy("Arrow", 7)
    )
    assert (me.coins, arrows.stack_size) == (coins - price, 7)
    assert "Damage" in dict((await me.examine(me.vendor.ware("Dagger"))).facts)

    clothes = names(me.equipment)
    await asyncio.gather(me.equip(dagger), me.equip(buckler), me.equip(arrows))
    assert names(me.equipment) == [*clothes, "Dagger", "Buckler", "Arrow"]
    await me.equip(bow)
    assert names(me.equipment) == [*clothes, "Shortbow", "Arrow"]
    assert (await me.equip(dagger, EquipSlot.SHIELD)).wielded_location == EquipSlot.SHIELD

    offer = me.vendor.offer(dagger) + me.vendor.offer(arrows)
    assert await me.sell(dagger, arrows) == offer
    assert (me.coins, names(me.equipment)) == (coins - price + offer, clothes)
    second_hand = next(ware for ware in me.vendor.stock if ware.guid == dagger.guid)
    assert [item.guid for item in await me.buy(second_hand)] == [dagger.guid]
    with pytest.raises(RefusedError, match="you have"):
        await me.buy("Wand", me.coins // me.vendor.ware("Wand").price + 1)


async def test_a_chest(newcomer):
    me, chest = newcomer.me, await seen(newcomer.me, "Chest")
    before = await me.open(chest)
    assert await me.open(chest) == before
    cap = await me.move(had(me, "Leather Cap"), chest)
    part = await me.split(had(me, "Apple"), 2, into=chest)
    assert me.contents == (part, cap, *before)
    await me.close(chest)
    assert me.contents == ()
    taken = await me.loot(chest, lambda item: item.guid in (cap.guid, part.guid))
    assert set(names(taken)) == {"Leather Cap", "Apple"} <= set(names(me.inventory))


async def test_changing_weapons_in_combat_and_looting_a_corpse(newcomer):
    me = newcomer.me
    await me.open(await seen(me, "Shopkeeper"))
    await me.equip((await me.buy("Dagger"))[0])
    me.post(Send(message=ChangeCombatMode(mode=CombatMode.MELEE)))
    assert (await me.equip(had(me, "Wand"))).wielded_location == EquipSlot.HELD
    await me.say("@create drudge")
    await me.wait_until(lambda: any(each.name == "Drudge" and me.distance_to(each) < 10 for each in me.entities))
    me.post(Select(guid=(await me.find("Drudge")).guid))
    await newcomer.until(lambda: newcomer.traffic(UpdateHealth))
    await me.say("@smite")
    coins = me.coins
    assert "Pyreal" in names(await me.loot(await me.find("Corpse of Drudge", within=15)))
    assert (me.coins > coins, me.contents) == (True, ())


async def test_a_lock_a_key_and_a_door(newcomer):
    me, door = newcomer.me, await seen(newcomer.me, "Locked Door")
    with pytest.raises(LockedError):
        await me.open(door)
    await me.use_on(had(me, "Key"), door)
    await me.open(door)
    await me.open(door)
    assert me.entity(door.guid).ethereal
    await me.close(door)
    assert not me.entity(door.guid).ethereal
    with pytest.raises(RefusedError):
        await me.use_on(had(me, "Healing Kit"), door)


async def test_gifts_and_a_question(newcomer):
    me, collector = newcomer.me, await seen(newcomer.me, "Collector")
    apples, coins = had(me, "Apple"), me.coins
    await me.give(apples, collector, 1)
    assert me.entity(apples.guid).stack_size == apples.stack_size - 1
    await me.wait_until(lambda: me.coins > coins)
    with pytest.raises(RefusedError):
        await me.give(had(me, "Key"), collector)
    await me.use(collector)
    question, lines = await me.question(), len(me.chat)
    await me.answer(question, True)
    assert me.questions == ()
    await me.wait_until(lambda: me.chat[lines:])


async def test_a_cancelled_use_stops_the_walk_and_a_portal_returns_on_the_far_side(newcomer):
    me, door, portal = newcomer.me, await seen(newcomer.me, "Door"), await seen(newcomer.me, "Portal")
    newcomer.forget()
    with pytest.raises(TimeoutError):
        await me.use(door, timeout=0.4)
    await me.use(portal, timeout=12)
    # What follows depends on whether ACE first sees us touch the portal, or come within reach of it.
    assert newcomer.sent[:4] == ["UseItem", "MoveToState", "UseItem", "LoginComplete"]
    assert (me.entity(door.guid).ethereal, me.distance_to(portal) > 20) == (False, True)
