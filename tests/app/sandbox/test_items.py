"""The sandbox's packs, equipment, stacks, gifts, containers, tools and shop."""

import asyncio

import pytest

from protocol.enums import EquipSlot, VitalId
from protocol.messages import items, login
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.messages.character import SetSingleCharacterOption
from protocol.messages.chat import HearTell, SystemChat, TransientText, WeenieErrorWithString
from protocol.messages.items import InventoryPutObjInContainer as Put
from protocol.messages.items import InventoryServerSaveFailed as Failed
from protocol.messages.objects import CreateObject, DeleteObject, ObjDescEvent, ParentEvent, SetState, Sound
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PrivateUpdateAttribute2ndLevel, PrivateUpdatePropertyInt, SetStackSize
from protocol.messages.vendors import ApproachVendor, BuyItems, Goods, SellItems
from protocol.properties import IntKey
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import kinds, playing

world, alice = bare_client.empty_world, bare_client.alice

NEAR = (0, 1)


async def given(world, *goods):
    guids = [world.give("Alice", *each) if isinstance(each, tuple) else world.give("Alice", each) for each in goods]
    await asyncio.sleep(0.1)
    return guids


def latest(client, key):
    return client.all(PrivateUpdatePropertyInt, key=key)[-1].value


def wield(guid, slot):
    return items.GetAndWieldItem(guid=guid, location=slot)


async def test_packs_and_equipment_outlast_a_login(world, alice):
    pack, apple, sword = await given(world, "Pack", "Apple", "Short Sword")
    moved = await alice.replies(items.PutItemInContainer(guid=apple, container=pack))
    assert (kinds(moved), moved[1].container) == (["PublicUpdateInstanceId", "InventoryPutObjInContainer"], pack)
    await alice.replies(wield(sword, EquipSlot.MELEE_WEAPON), login.LogOff(), within=1)
    await alice.enter("Alice")
    described = await alice.expect(PlayerDescription)
    assert described.inventory == (items.Content(guid=pack, container_type=1),)
    assert [(each.guid, each.location) for each in described.equipped] == [(sword, EquipSlot.MELEE_WEAPON)]
    assert described.ints[IntKey.ENCUMBRANCE_VAL] == 15 + 10 + 350
    assert alice.all(items.ViewContents, container=pack, contents=(items.Content(guid=apple),))
    assert alice.created("Short Sword")[0].physics.parent.guid == alice.guid


async def test_a_pack_holds_no_pack_and_no_more_than_its_slots(world, alice):
    pack, other, *_ = await given(world, "Pack", "Pack", ("Pebble", 25))
    assert kinds(await alice.replies(items.PutItemInContainer(guid=other, container=pack))) == [Failed.__name__]
    assert kinds(await alice.replies(items.PutItemInContainer(guid=pack, container=pack))) == [Failed.__name__]
    await alice.replies(*(items.PutItemInContainer(guid=other + n, container=pack) for n in range(1, 26)))
    assert (len(alice.all(Put)), len(alice.all(Failed))) == (24, 1)


async def test_three_times_capacity_is_the_most_that_can_be_lifted(world, alice):
    await given(world, ("Round Shield", 45))
    apple = world.add_item("Apple", at=NEAR)
    await alice.ask(items.PutItemInContainer(guid=apple, container=alice.guid), Failed)
    assert alice.all(TransientText, text="That would make your load too heavy.")


async def test_others_see_what_is_wielded_and_put_away(world, alice):
    (sword,) = await given(world, "Short Sword")
    async with playing(world, "Bob") as bob:
        await alice.ask(wield(sword, EquipSlot.MELEE_WEAPON), items.WieldItem, location=EquipSlot.MELEE_WEAPON)
        held = await bob.expect(ParentEvent)
        assert (held.parent, held.guid, held.location, held.placement) == (alice.guid, sword, 1, 1)
        assert (await bob.expect(CreateObject, guid=sword)).game.wielder == alice.guid
        assert (await bob.ask(IdentifyObject(guid=sword), IdentifyObjectResponse)).weapon.damage == 10
        await alice.ask(items.PutItemInContainer(guid=sword, container=alice.guid), Put)
        await bob.expect(DeleteObject, guid=sword)


async def test_a_tunic_changes_the_look_and_fills_all_its_slots(world, alice):
    before = alice.created("Alice")[0].appearance
    (tunic,) = await given(world, "Red Tunic")
    await alice.replies(wield(tunic, EquipSlot.CHEST_WEAR))
    assert alice.all(items.WieldItem, location=0xE)
    assert alice.all(ObjDescEvent)[0].appearance != before


@pytest.mark.parametrize(
    ("name", "slot", "replies"),
    [
        ("Dagger", EquipSlot.MELEE_WEAPON, ["TransientText"]),
        ("Training Wand", EquipSlot.HELD, []),
        ("Shortbow", EquipSlot.MISSILE_WEAPON, []),
        ("Round Shield", EquipSlot.HEAD, []),
        ("Apple", EquipSlot.HELD, ["WeenieError"]),
    ],
)
async def test_what_cannot_be_wielded_beside_a_sword(world, alice, name, slot, replies):
    sword, other = await given(world, "Short Sword", name)
    await alice.replies(wield(sword, EquipSlot.MELEE_WEAPON))
    assert kinds(await alice.replies(wield(other, slot))) == [*replies, Failed.__name__]


async def test_a_stack_is_split_dropped_and_merged_again(world, alice):
    (coins,) = await given(world, ("Pyreal", 100))
    part = await alice.ask(items.StackableSplitToContainer(guid=coins, container=alice.guid, amount=30), Put)
    assert (await alice.expect(SetStackSize, guid=coins)).size == 70
    merged = await alice.replies(items.StackableMerge(guid=part.guid, target=coins, amount=30))
    assert (kinds(merged), merged[1].size) == (["InventoryRemoveObject", "SetStackSize"], 100)
    dropped = await alice.ask(items.StackableSplitTo3D(guid=coins, amount=40), CreateObject)
    assert (dropped.game.stack_size, latest(alice, IntKey.COIN_VALUE)) == (40, 60)
    await alice.ask(items.StackableMerge(guid=dropped.guid, target=coins, amount=40), DeleteObject)
    assert latest(alice, IntKey.COIN_VALUE) == 100


@pytest.mark.parametrize("amount", [-1, 0, 5, 6])
async def test_only_a_part_can_be_split_off(world, alice, amount):
    (apples,) = await given(world, ("Apple", 5))
    await alice.ask(items.StackableSplitToContainer(guid=apples, container=alice.guid, amount=amount), Failed)
    assert alice.all(TransientText, text="Only a part of a stack can be split off.")


async def test_different_stacks_do_not_merge(world, alice):
    apples, arrows = await given(world, ("Apple", 5), ("Arrow", 5))
    await alice.ask(items.StackableMerge(guid=apples, target=arrows, amount=1), Failed, error=0x427)


async def test_an_npc_takes_one_of_what_it_wants_and_nothing_else(world, alice):
    cook = world.add_npc("Cook", at=(0, 2), accepts=["Apple"])
    apples, amber = await given(world, ("Apple", 5), "Amber")
    await alice.ask(items.GiveObjectRequest(target=cook, guid=apples, amount=3), HearTell)
    assert alice.all(SetStackSize, size=4)
    await alice.ask(items.GiveObjectRequest(target=cook, guid=amber), Failed)
    assert alice.all(WeenieErrorWithString, error=0x46A, text="Cook")


async def test_a_player_takes_gifts_unless_it_has_opted_out(world, alice):
    amber, apple = await given(world, "Amber", "Apple")
    async with playing(world, "Bob") as bob:
        await alice.ask(items.GiveObjectRequest(target=bob.guid, guid=amber), Put, container=bob.guid)
        await bob.expect(SystemChat, text="Alice gives you Amber.")
        assert bob.all(Put, guid=amber, container=bob.guid)
        await bob.replies(SetSingleCharacterOption(option=6, value=0))
        await alice.ask(items.GiveObjectRequest(target=bob.guid, guid=apple), WeenieErrorWithString, error=0x3EF)


async def test_a_chest_is_opened_emptied_filled_and_closed_by_one_player(world, alice):
    chest = world.add_chest(at=(0, 1.5), holds={"Pyreal": 7})
    (apple,) = await given(world, "Apple")
    await alice.ask(items.PutItemInContainer(guid=apple, container=chest), Failed, error=0x3EE)
    (coins,) = (await alice.ask(items.UseItem(guid=chest), items.ViewContents)).contents
    async with playing(world, "Bob") as bob:
        await bob.ask(items.UseItem(guid=chest), TransientText)
        await bob.ask(items.PutItemInContainer(guid=coins.guid, container=bob.guid), Failed)
    await alice.ask(items.PutItemInContainer(guid=coins.guid, container=alice.guid), Put)
    await alice.expect(PrivateUpdatePropertyInt, key=IntKey.COIN_VALUE, value=7)
    await alice.ask(items.PutItemInContainer(guid=apple, container=chest), Put, container=chest)
    await alice.ask(items.NoLongerViewingContents(container=chest), items.CloseGroundContainer)
    assert (await alice.ask(items.UseItem(guid=chest), items.ViewContents)).contents == (items.Content(guid=apple),)


async def test_a_key_opens_locks_until_it_is_used_up(world, alice):
    door, chest = world.add_door(at=(0, 2), locked=True), world.add_chest(at=(1.5, 0), locked=True)
    (key,) = await given(world, "Iron Key")
    await alice.ask(items.UseItem(guid=chest), Sound, sound=0x94)
    await alice.expect(items.UseDone)
    for target, error in ((chest, 0), (chest, 0x4AF), (door, 0)):
        assert (await alice.ask(items.UseWithTarget(guid=key, target=target), items.UseDone)).error == error
    await alice.ask(items.UseItem(guid=door), SetState, guid=door)
    await asyncio.sleep(35)
    await alice.ask(items.UseWithTarget(guid=key, target=door), items.InventoryRemoveObject, guid=key)


async def test_a_potion_and_a_kit_heal(world, alice):
    potion, kit = await given(world, "Health Potion", "Healing Kit")
    await alice.ask(items.UseWithTarget(guid=kit, target=alice.guid), WeenieErrorWithString, error=0x4FF)
    rat = world.add_monster(at=(0, 1.2), damage=50)
    alice.send(bare_client.report(world.pose_of("Alice")))
    await alice.expect(PrivateUpdateAttribute2ndLevel, key=VitalId.HEALTH)
    world.remove(rat)
    await alice.ask(items.UseWithTarget(guid=kit, target=alice.guid), items.UseDone, error=0)
    assert alice.all(SystemChat)[0].text.endswith("Healing Kit uses remaining: 9.")
    await alice.ask(items.UseItem(guid=potion), items.UseDone)
    assert alice.all(items.InventoryRemoveObject, guid=potion)
    assert alice.all(PrivateUpdateAttribute2ndLevel, key=VitalId.HEALTH)


async def test_examining(world, alice):
    rat, door = world.add_monster(at=(0, 9), health=33), world.add_door(at=(3, 3), locked=True)
    (shield,) = await given(world, "Round Shield")
    found = await alice.replies(*(IdentifyObject(guid=guid) for guid in (rat, alice.guid, door, shield, 0xDEAD, 0)))
    assert (found[0].creature.max_health, found[1].creature.stats.strength) == (33, 60)
    assert (found[2].bools, found[3].ints[IntKey.ARMOR_LEVEL]) == ({2: 0, 3: 1}, 20)
    assert [each.success for each in found] == [1, 1, 1, 1, 0]


async def test_buying_selling_and_buying_back(world, alice):
    shop = world.add_vendor(at=(0, 2), sells=["Arrow"])
    _, amber = await given(world, ("Pyreal", 400), "Amber")
    (arrows,) = (await alice.ask(items.UseItem(guid=shop), ApproachVendor)).stock
    assert arrows.amount == -1
    await alice.ask(BuyItems(vendor=shop, goods=(Goods(guid=arrows.guid, amount=300),)), items.UseDone)
    assert latest(alice, IntKey.COIN_VALUE) == 400 - 313 - 63
    await alice.ask(SellItems(vendor=shop, goods=(Goods(guid=amber, amount=1),)), items.UseDone)
    assert (latest(alice, IntKey.COIN_VALUE), alice.all(Put, guid=amber)[0].container) == (24 + 90, shop)
    buy_back = BuyItems(vendor=shop, goods=(Goods(guid=amber, amount=1),))
    assert kinds(await alice.replies(buy_back)) == [Failed.__name__, "UseDone"]
    await given(world, ("Pyreal", 36))
    await alice.ask(buy_back, items.UseDone)
    assert (latest(alice, IntKey.COIN_VALUE), alice.all(Put, guid=amber)[0].container) == (0, alice.guid)


async def test_a_vendor_refuses_absurd_orders_and_money(world, alice):
    shop = world.add_vendor(at=(0, 2), sells=["Dagger"])
    (coins,) = await given(world, ("Pyreal", 10))
    (dagger,) = (await alice.ask(items.UseItem(guid=shop), ApproachVendor)).stock
    for request in (
        BuyItems(vendor=shop, goods=(Goods(guid=dagger.guid, amount=8_000_000),)),
        BuyItems(vendor=shop, goods=(Goods(guid=dagger.guid, amount=-1),)),
        SellItems(vendor=shop, goods=(Goods(guid=coins, amount=10),)),
    ):
        assert kinds(await alice.replies(request)) == ["TransientText", Failed.__name__, "UseDone"]
