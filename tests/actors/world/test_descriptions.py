"""What a description sets, what a second one keeps, and which held items go with their holder."""

import math

import pytest

from actors.messages.world import EntityChanged, EntitySpawned, Ignored, PlayerKnown
from actors.runtime.bus import Bus
from actors.world.property_tables import MAX_KEYS
from actors.world.world_state import WorldState
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.items import InventoryPutObjIn3D, InventoryRemoveObject
from protocol.messages.login import ServerReady
from protocol.messages.movement import Interpreted
from protocol.messages.objects import (
    Appearance,
    Attachment,
    DeleteObject,
    ObjDescEvent,
    ParentEvent,
    PlayerCreate,
    UpdateObject,
)
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PublicUpdatePropertyInt
from tests.actors.rig import ME, create, creature, motion, position
from tests.actors.traffic import with_traffic

GUARD, SWORD, SHIELD = 7, 8, 9


def with_physics(description, **fields):
    return description.replace(physics=description.physics.replace(**fields))


def as_update(description):
    return UpdateObject(**dict(description))


def held_by(holder, guid):
    return with_physics(create(guid), parent=Attachment(guid=holder, location=1), position=None)


@pytest.mark.parametrize(
    ("sent", "scale"), [(None, 1), (0, 1), (-2, 1), (math.nan, 1), (101, 1), (0.5, 0.5), (100, 100)]
)
async def test_an_impossible_scale_becomes_1(rig, sent, scale):
    await rig.tell(with_physics(create(7), scale=sent))
    assert rig.entity(7).scale == scale


@pytest.mark.parametrize(("sent", "table"), [(0, None), (0x09000001, 0x09000001)])
async def test_motion_table_0_is_none(rig, sent, table):
    await rig.tell(with_physics(create(7), motion_table=sent))
    assert rig.entity(7).motion_table == table


async def test_only_a_door_is_open_for_being_ethereal(rig):
    await rig.tell(create(7, state=0xC))
    assert not rig.entity(7).is_open


@pytest.mark.parametrize(("holder", "expected"), [(GUARD, (GUARD, GUARD, 1)), (0, (None, None, None))])
async def test_a_described_parent_is_the_wielder_unless_it_is_0(rig, holder, expected):
    await rig.tell(held_by(holder, SWORD))
    sword = rig.entity(SWORD)
    assert (sword.wielder, sword.parent, sword.parent_location) == expected


async def test_what_another_takes_in_hand_is_wielded_by_them(rig):
    taken = ParentEvent(parent=GUARD, guid=SWORD, location=1, placement=2, parent_instance_stamp=0, position_stamp=1)
    await rig.tell(create(SWORD, game={"container": GUARD}), taken)
    assert (rig.entity(SWORD).wielder, rig.entity(SWORD).container) == (GUARD, None)


@pytest.mark.parametrize(
    ("again", "in_place", "keeps_appraisal"),
    [(create(7), True, True), (as_update(create(7)), False, True), (create(7, instance=1), False, False)],
)
async def test_a_second_description_keeps_the_appraisal_of_the_same_instance(rig, again, in_place, keeps_appraisal):
    await rig.tell(create(7), IdentifyObjectResponse(guid=7), again)
    assert (rig.seen[EntitySpawned][-1].in_place, rig.entity(7).appraisal is not None) == (in_place, keeps_appraisal)


@pytest.mark.parametrize(
    ("holder", "is_update", "removed"), [(GUARD, False, [SHIELD]), (GUARD, True, []), (ME, False, [])]
)
async def test_another_who_is_created_again_loses_what_is_no_longer_in_hand(rig, holder, is_update, removed):
    await rig.tell(held_by(holder, SWORD), held_by(holder, SHIELD), create(10, game={"container": holder}))
    again = with_physics(creature(holder, 50, 50), children=(Attachment(guid=SWORD, location=1),))
    await rig.tell(creature(GUARD, 50, 60))
    await rig.tell(as_update(again) if is_update else again)
    assert rig.removed == removed


async def test_a_pack_takes_with_it_only_what_is_still_inside(rig):
    await rig.tell(create(7), *(create(guid, game={"container": 7}) for guid in (8, 9, 10, 11)))
    await rig.tell(InventoryPutObjIn3D(guid=8), InventoryRemoveObject(guid=9), create(9))
    await rig.tell(DeleteObject(guid=7, instance_stamp=0))
    assert rig.removed == [9, 7, 10, 11]


async def test_only_a_newer_appearance_counts(rig):
    looks = Appearance(version=0x12)
    changes = (
        ObjDescEvent(guid=7, appearance=each, instance_stamp=0, appearance_stamp=1) for each in (looks, Appearance())
    )
    await rig.tell(create(7), *changes)
    assert (rig.entity(7).appearance, len(rig.seen[Ignored])) == (looks, 1)


async def test_a_position_sets_the_placement_only_if_it_has_one_and_is_for_this_instance(rig):
    await rig.tell(create(7), position(7, 50, 50, 1).replace(placement=101), position(7, 50, 50, 2))
    await rig.tell(position(7, 50, 50, 3, instance=1).replace(placement=52))
    assert rig.entity(7).placement == 101


async def test_a_stale_property_and_one_too_many_are_ignored(rig):
    await rig.tell(
        create(7), *(PublicUpdatePropertyInt(guid=7, key=5000 + n, stamp=2, value=1) for n in range(MAX_KEYS))
    )
    await rig.tell(*(PublicUpdatePropertyInt(guid=7, key=key, stamp=1, value=2) for key in (5000, 4999)))
    assert rig.entity(7).properties.ints == dict.fromkeys(range(5000, 5000 + MAX_KEYS), 1)
    assert len(rig.seen[Ignored]) == 2


@pytest.mark.parametrize(
    ("message", "unknown"),
    [
        (create(7, instance=1), False),
        (motion(7, Interpreted(forward=7, forward_speed=math.inf), 1), False),
        (motion(7, Interpreted(), 1, control=65535), False),
        (DeleteObject(guid=7, instance_stamp=1), False),
        (motion(8, Interpreted(), 1), True),
        (InventoryRemoveObject(guid=8), True),
    ],
)
async def test_a_message_that_cannot_apply_is_reported_once(rig, message, unknown):
    await rig.tell(create(7, instance=2), message)
    assert ([each.unknown for each in rig.seen[Ignored]], rig.removed) == ([unknown], [])


async def test_a_message_that_changes_nothing_publishes_nothing(rig):
    await rig.tell(create(7))
    rig.seen[EntityChanged].clear()
    await rig.tell(InventoryPutObjIn3D(guid=7), motion(7, Interpreted(), 1))
    assert rig.seen[EntityChanged] == []


async def test_a_change_is_not_put_down_to_an_earlier_message(rig):
    await rig.tell(*with_traffic(create(7), first=5), create(8))
    assert [each.cause for each in rig.seen[EntityChanged][-2:]] == [5, None]


PROPERTIES = PlayerDescription(ints={25: 3})


@pytest.mark.parametrize(
    ("messages", "ints"),
    [
        ([PROPERTIES, create(ME), PlayerCreate(guid=ME)], {25: 3}),
        ([PlayerCreate(guid=ME), create(ME), PROPERTIES, PlayerCreate(guid=ME)], {25: 3}),
        ([PROPERTIES, ServerReady(), PlayerCreate(guid=ME), create(ME)], {}),
    ],
)
async def test_our_properties_may_come_in_any_order_but_do_not_outlast_the_login(offline, messages, ints):
    await offline.tell(*messages)
    assert offline.entity(ME).properties.ints == ints


def test_the_current_state_is_the_player_and_then_every_entity():
    world = WorldState(Bus())
    assert list(world.current_state()) == []
    for message in (PlayerCreate(guid=ME), create(ME), create(7)):
        world.handle(message)
    player, *changes = world.current_state()
    assert (player, [each.entity.guid for each in changes]) == (PlayerKnown(guid=ME), [ME, 7])


async def test_anothers_properties_do_not_outlast_a_second_description(rig):
    await rig.tell(create(7), PublicUpdatePropertyInt(guid=7, key=5000, value=1), create(7))
    assert rig.entity(7).properties.ints == {}


async def test_a_weapon_described_again_on_the_ground_no_longer_goes_with_its_wielder(rig):
    await rig.tell(creature(GUARD, 50, 60), held_by(GUARD, SWORD), create(SWORD))
    await rig.tell(DeleteObject(guid=GUARD, instance_stamp=0))
    assert rig.removed == [GUARD]
