"""A script's requests: exactly what each sends, and that no outcome is claimed without its evidence."""

import asyncio

import pytest

from actors.messages.movement import OrderStarted
from actors.messages.session import Phase
from app.failures import ActionCancelledError, ActionTimeoutError, GoneError, LockedError, RefusedError
from physics.motion.locomotion import Keys
from protocol.enums import EquipSlot
from protocol.messages.items import PutItemInContainer, UseDone
from protocol.messages.objects import SetState
from tests.scenarios.conftest import NETWORKS, SETTLE

pytestmark = pytest.mark.parametrize("world", list(NETWORKS)[::2], indirect=True)

PUT, WIELD = "PutItemInContainer", "GetAndWieldItem"


def names(items):
    return [item.name for item in items]


def sent(player):
    """Returns the names of the messages sent since the last call."""
    messages = player.sent
    player.forget()
    return messages


async def seen(player, *guids):
    me = player.me
    await me.wait_until(lambda: {each.guid for each in me.entities} >= set(guids))
    return [me.entity(guid) for guid in guids]


async def given(world, player, goods):
    name = player.me.entity(player.me.guid).name
    return await seen(player, *(world.give(name, what, count) for what, count in goods.items()))


async def test_requests_made_at_once_take_turns_even_while_the_server_is_busy(world, alice):
    me = alice.me
    apple, gem, door = await seen(
        alice,
        world.add_item("Apple", at=(0, -1)),
        world.add_item("Amber", at=(1, -1)),
        world.add_door("Gate", at=(0, -3)),
    )
    await asyncio.gather(me.pick_up(apple), me.pick_up(gem), me.open(door), me.open(door), me.pick_up(gem))
    assert (names(me.inventory)[:2], me.entity(door.guid).ethereal) == (["Amber", "Apple"], True)
    # The third moves nothing: its answer says that the server has stood us up again.
    assert [each.guid for _, each in alice.traffic(PutItemInContainer)] == [apple.guid, gem.guid, gem.guid]
    assert sent(alice) == [PUT, PUT, PUT, "UseItem"]


async def test_a_door_is_never_asked_in_mid_swing(world, alice):
    me = alice.me
    (door,) = await seen(alice, world.add_door("Gate", at=(0, -2.8)))
    for act, is_open in ((me.open, True), (me.close, False), (me.close, False), (me.use, True), (me.open, True)):
        await act(door)
        assert me.entity(door.guid).ethereal is is_open
    await me.use(door)
    await me.open(door)
    await asyncio.sleep(SETTLE)
    assert (sent(alice), me.entity(door.guid).ethereal) == (["UseItem"] * 5, True)


async def test_locked_is_told_from_refused_and_a_key_opens_it(world, alice):
    me = alice.me
    door, chest = await seen(
        alice,
        world.add_door("Gate", at=(0, -3, 0), locked=True),
        world.add_chest("Coffer", at=(2, -1), holds={"Amber": 1, "Apple": 3}, locked=True),
    )
    key, kit = await given(world, alice, {"Iron Key": 1, "Healing Kit": 1})
    for thing in (door, chest):
        with pytest.raises(LockedError, match="is locked"):
            await me.use(thing)
    with pytest.raises(RefusedError):
        await me.use_on(kit, chest)
    await me.use_on(key, chest)
    assert names(await me.loot(chest, lambda item: item.name == "Amber")) == ["Amber"]
    refused = "UseWithTarget", "PingRequest"  # The ping makes sure that no effect is still on its way.
    assert sent(alice) == ["UseItem", "UseItem", *refused, "UseWithTarget", "UseItem", PUT, "NoLongerViewingContents"]
    assert (me.contents, names(await me.open(chest))) == ((), ["Apple"])


async def test_cancelled_withdrawn_and_gone_are_told_apart(world, alice):
    me = alice.me
    (npc,) = await seen(alice, world.add_npc("Hermit", at=(0, -7)))

    async def set_off():
        alice.forget()
        task = asyncio.create_task(me.use(npc))
        await alice.until(lambda: alice.seen(OrderStarted))
        return task

    walk = await set_off()
    await alice.hold(Keys(turn=1), 0.1)
    with pytest.raises(ActionCancelledError):
        await walk

    walk, queued = await set_off(), asyncio.create_task(me.use(npc))
    await asyncio.sleep(0.01)
    queued.cancel()
    walk.cancel()
    await asyncio.sleep(SETTLE)
    assert (alice.endings, sent(alice)) == ([("walk", "user-input")], ["UseItem", "MoveToState"])
    with pytest.raises(ActionTimeoutError):
        await me.use(npc, timeout=0.05)
    await asyncio.sleep(SETTLE)
    assert sent(alice) == ["UseItem", "MoveToState"]

    walk = await set_off()
    world.remove(npc.guid)
    with pytest.raises(GoneError):
        await walk
    assert not [line for line in me.chat if line.sender == "Hermit"]


async def test_stacks_packs_and_the_ground(world, alice):
    me = alice.me
    pack, apples = await given(world, alice, {"Pack": 1, "Apple": 10})
    burden = me.burden
    three = await me.split(apples, 3, into=pack)
    assert (me.packs[1].items, three.stack_size, me.entity(apples.guid).stack_size) == ((three,), 3, 7)
    assert (await me.merge(three, apples)).stack_size == 10
    await me.move(apples, me.packs[0], 1)
    assert (me.packs[0].items[1].guid, me.packs[1].items) == (apples.guid, ())
    two = await me.drop(apples, 2)
    rest = await me.drop(apples)
    assert (two.stack_size, rest.stack_size, me.burden, me.distance_to(rest) < 2) == (2, 8, burden - 100, True)
    with pytest.raises(RefusedError, match="do not have"):
        await me.drop(apples)
    assert sent(alice) == ["StackableSplitToContainer", "StackableMerge", PUT, "StackableSplitTo3D", "DropItem"]


async def test_equipping_puts_away_what_is_in_the_way(world, alice):
    me = alice.me
    sword, shield, bow = await given(world, alice, {"Short Sword": 1, "Round Shield": 1, "Shortbow": 1})
    await asyncio.gather(me.equip(sword), me.equip(shield), me.equip(sword))
    assert (names(me.equipment), sent(alice)) == (["Short Sword", "Round Shield"], [WIELD, WIELD])
    assert (await me.equip(bow)).wielded_location == EquipSlot.MISSILE_WEAPON
    assert (names(me.equipment), sent(alice)) == (["Shortbow"], [PUT, PUT, WIELD])
    assert ((await me.unequip(bow)).container, me.equipment) == (me.guid, ())
    with pytest.raises(RefusedError, match="cannot be worn"):
        await me.equip(me.carried("Pyreal"))
    assert "Damage" in dict((await me.examine(sword)).facts)
    assert sent(alice) == [PUT, "IdentifyObject"]


async def test_buying_selling_giving_and_walking_away(world, alice):
    me = alice.me
    grocer, beggar = await seen(
        alice,
        world.add_vendor("Grocer", at=(0, -2), sells=["Apple", "Arrow", "Dagger"]),
        world.add_npc("Beggar", at=(10, -8), accepts=["Apple"]),
    )
    with pytest.raises(RefusedError, match="No vendor"):
        await me.buy("Apple")
    await me.open(grocer)
    left = me.coins - me.vendor.ware("Arrow").cost(7) - me.vendor.ware("Apple").cost(2)
    (arrows,), (apples,) = await asyncio.gather(me.buy("Arrow", 7), me.buy("apple", 2))
    assert (arrows.stack_size, me.coins) == (7, left)
    with pytest.raises(RefusedError, match=f"you have {left}"):
        await me.buy("Dagger", 10)
    offer = me.vendor.offer(arrows)
    assert (await me.sell(arrows), me.coins, "Arrow" in names(me.inventory)) == (offer, left + offer, False)
    await me.give(apples, beggar, 1)
    assert (me.entity(apples.guid).stack_size, me.vendor) == (1, None)
    with pytest.raises(RefusedError, match="Beggar"):
        await me.give(me.carried("Pyreal"), beggar)
    assert sent(alice) == [
        "UseItem",
        *["BuyItems"] * 3,
        "SellItems",
        "GiveObjectRequest",
        "PingRequest",
        "GiveObjectRequest",
    ]


async def test_a_portal_returns_on_the_far_side_and_a_chest_is_closed_behind_us(world, alice):
    me = alice.me
    chest, portal = await seen(
        alice, world.add_chest("Coffer", at=(0, -2), holds=["Apple"]), world.add_portal("Gap", at=(7, -6), to=(0, -20))
    )
    await me.open(chest)
    await me.use(portal)
    assert (me.phase, me.contents, me.distance_to(chest) > 15) == (Phase.IN_WORLD, (), True)
    # If we reappear before the Use is answered, the server may still be waiting for the walk, and is told to stop.
    _, last = alice.traffic((SetState, UseDone))[-1]
    stop = ["MoveToState"] if isinstance(last, UseDone) else []
    assert sent(alice) == ["UseItem", "UseItem", "NoLongerViewingContents", "LoginComplete", *stop]
