import struct

import pytest

from actors.messages.entity import Kind
from actors.messages.movement import HoldKeys
from actors.messages.world import EntityChanged, Ignored
from physics.motion.locomotion import Keys
from protocol.enums import Command, DescriptionFlag, ItemType
from protocol.messages import decode
from protocol.messages import properties as keyed
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.items import InventoryPutObjIn3D, InventoryPutObjInContainer, WieldItem
from protocol.messages.login import ServerReady
from protocol.messages.movement import Interpreted, PositionAndMovement
from protocol.messages.objects import DeleteObject, ParentEvent, PickupEvent, SetState
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PublicUpdatePropertyInt, SetStackSize
from protocol.properties import BoolKey, DataIdKey, FloatKey, IntKey, StringKey
from tests.actors.rig import ME, create, creature, motion, position
from tests.actors.traffic import with_traffic

DOOR = 0x7A9B4001


def set_state(state, stamp, instance=0):
    return SetState(guid=DOOR, state=state, instance_stamp=instance, state_stamp=stamp)


@pytest.mark.parametrize(("state", "passes"), [(0x4, True), (0x14, True), (0x10, False), (0x20, False)])
async def test_set_state_decides_from_the_next_step_whether_a_door_blocks(rig, state, passes):
    await rig.tell(create(DOOR, 50, 52, flags=DescriptionFlag.DOOR, state=0), HoldKeys(keys=Keys(forward=1)), wait=1)
    await rig.tell(set_state(state, 1), wait=1)
    assert (rig.where()[1] > 52) == passes


@pytest.mark.parametrize(
    ("state", "drawn", "hidden", "lit"),
    [(0x20, False, False, False), (0x4000, False, True, False), (0x800, True, False, True)],
)
async def test_state_effects(rig, state, drawn, hidden, lit):
    await rig.tell(create(DOOR), set_state(state, 1))
    entity = rig.entity(DOOR)
    assert (entity.drawn, entity.hidden, entity.lit) == (drawn, hidden, lit)


async def test_only_a_newer_state_of_the_same_instance_counts_across_the_wrap(rig):
    await rig.tell(set_state(0x1, 1), create(DOOR, instance=2))
    await rig.tell(*(set_state(0x8, stamp, 2) for stamp in (30000, 60000)), set_state(0xC, 3, 2))
    await rig.tell(set_state(0x10, 3, 2), set_state(0x10, 65535, 2), set_state(0x10, 4, 1))
    assert rig.entity(DOOR).state == 0xC


async def test_retails_combined_update_moves_and_opens(rig):
    fields = position(DOOR, 41, 40, 1).__dict__ | motion(DOOR, Interpreted(forward=Command.ON.short), 1).__dict__
    await rig.tell(create(DOOR, 40, 40, flags=DescriptionFlag.DOOR), PositionAndMovement(**fields), wait=1)
    assert (rig.where(DOOR), rig.entity(DOOR).is_open) == ((41, 40, 94), True)


async def test_an_older_instance_is_ignored_and_the_same_one_restarts_its_stamps(rig):
    await rig.tell(create(DOOR, name="First", instance=2, position=900), create(DOOR, name="Older", instance=1))
    await rig.tell(DeleteObject(guid=DOOR, instance_stamp=1))
    assert (rig.entity(DOOR).name, rig.removed) == ("First", [])
    await rig.tell(create(DOOR, 40, 40, name="Reloaded", instance=2), position(DOOR, 41, 40, 1, instance=2), wait=1)
    assert (rig.entity(DOOR).name, rig.where(DOOR)) == ("Reloaded", (41, 40, 94))


async def test_a_position_right_behind_a_creation_is_not_lost(rig):
    await rig.tell(create(7, 10, 10), position(7, 20, 20, 1, teleport=1))
    assert rig.where(7) == (20, 20, 94)


async def test_an_item_goes_into_a_pack_and_out_again(rig):
    await rig.tell(create(7), InventoryPutObjInContainer(guid=7, container=ME))
    assert (rig.entity(7).container, rig.entity(7).loose) == (ME, False)
    await rig.tell(InventoryPutObjIn3D(guid=7))
    assert (rig.entity(7).container, rig.entity(7).loose) == (None, True)


async def test_what_a_holder_carries_has_no_body_and_goes_with_it(rig):
    await rig.tell(creature(7, 9, 9), create(8, game={"wielder": 7}))
    assert rig.where(8) is None
    await rig.tell(DeleteObject(guid=7, instance_stamp=0))
    assert rig.removed == [7, 8]


async def test_another_login_starts_with_an_empty_world(rig):
    await rig.tell(create(7), ServerReady(), wait=3)
    assert (rig.removed, rig.where(), rig.sent) == ([ME, 7], None, [])


async def test_two_players_block_each_other_once_both_are_player_killers(rig):
    await rig.tell(creature(0x50000002, 50, 52, DescriptionFlag.PLAYER))
    await rig.tell(*(PublicUpdatePropertyInt(guid=guid, key=134, value=4) for guid in (ME, 0x50000002)))
    await rig.tell(HoldKeys(keys=Keys(forward=1)), wait=2)
    assert rig.where()[1] < 51.05


@pytest.mark.parametrize(
    ("item_type", "flags", "kind", "height"),
    [
        (ItemType.CREATURE, 0x18, Kind.PLAYER, 1.8),
        (ItemType.CREATURE, 0x14, Kind.MONSTER, 1.8),
        (ItemType.CREATURE, 0x214, Kind.NPC, 1.8),
        (ItemType.MISC, 0x1014, Kind.DOOR, 2.4),
        (ItemType.LIFESTONE, 0x4014, Kind.LIFESTONE, 2.4),
        (ItemType.PORTAL, 0x40014, Kind.PORTAL, 2.4),
        (ItemType.MISC, 0x14, Kind.SIGN, 2.5),
        (ItemType.WRITABLE, 0x4, Kind.SIGN, 2.5),
        (ItemType.SPELL_COMPONENT, 0x10, Kind.ITEM, 0.8),
        (ItemType.GAMEBOARD, 0x4, Kind.OTHER, 1.5),
    ],
)
async def test_kinds(rig, item_type, flags, kind, height):
    await rig.tell(create(7, item_type=item_type, flags=flags))
    assert (rig.entity(7).kind, rig.entity(7).size.indicator_height) == (kind, height)


async def test_a_stale_or_misdirected_message_is_reported_with_its_number(rig):
    await rig.tell(create(DOOR, instance=2))
    await rig.tell(*with_traffic(set_state(0xC, 5, 2), set_state(0x8, 4, 2), set_state(0x8, 6, 1), first=10))
    await rig.tell(*with_traffic(position(0x99, 1, 1, 1), first=13))
    assert rig.seen[EntityChanged][-1].cause == 10
    assert [(each.cause, each.guid, each.unknown, each.reason) for each in rig.seen[Ignored]] == [
        (11, DOOR, False, "its state stamp is 4, and 5 has already been seen"),
        (12, DOOR, False, "it is for instance 1, and this is instance 2"),
        (13, 0x99, True, "no entity has the guid 0x00000099"),
    ]


async def test_a_stack_keeps_its_size_value_and_burden_across_the_wrap_of_its_stamp(rig):
    await rig.tell(create(7, game={"stack_size": 10, "value": 50, "burden": 60}))
    await rig.tell(
        *(SetStackSize(guid=7, stamp=stamp, size=n, value=5 * n) for stamp, n in [(255, 9), (0, 4), (254, 8)])
    )
    assert (rig.entity(7).stack_size, rig.entity(7).value, rig.entity(7).burden) == (4, 20, 24)


async def test_an_update_by_key_reaches_its_table_and_the_description(rig):
    await rig.tell(
        create(7),
        keyed.PublicUpdatePropertyInt(guid=7, key=IntKey.STRUCTURE, value=19),
        keyed.PublicUpdatePropertyInt(guid=7, key=IntKey.ENCUMBRANCE_VAL, value=70_000),
        keyed.PublicUpdatePropertyString(guid=7, key=StringKey.NAME, value="Kit"),
        keyed.PublicUpdatePropertyDataId(guid=7, key=DataIdKey.ICON, value=0x06001234),
        keyed.PublicUpdatePropertyBool(guid=7, key=BoolKey.STUCK, value=1),
        keyed.PublicUpdatePropertyFloat(guid=7, key=FloatKey.TRANSLUCENCY, value=float("nan")),
    )
    kit = rig.entity(7)
    assert (kit.structure, kit.name, kit.icon, kit.loose, kit.translucency) == (19, "Kit", 0x06001234, False, 0)
    assert kit.properties.ints == {92: 19, 5: 70_000}
    assert kit in {kit}


async def test_our_own_properties_may_come_before_our_entity_and_outlast_a_new_description(rig):
    await rig.tell(ServerReady(), PlayerDescription(ints={IntKey.LEVEL: 3}))
    await rig.tell(keyed.PrivateUpdatePropertyInt(key=IntKey.COIN_VALUE, value=500))
    await rig.enter()
    await rig.tell(keyed.PrivateUpdatePropertyInt(key=IntKey.LEVEL, value=4), creature(ME, 50, 50))
    assert rig.entity(ME).properties.ints == {IntKey.LEVEL: 4, IntKey.COIN_VALUE: 500}


async def test_a_sword_is_wielded_appraised_and_put_away(rig):
    appraisal = IdentifyObjectResponse(guid=7, ints={IntKey.VALUE: 340})
    held = ParentEvent(parent=ME, guid=7, location=1, placement=2, parent_instance_stamp=0, position_stamp=1)
    await rig.tell(create(7), WieldItem(recipient=ME, guid=7, location=0x100000), held, appraisal)
    sword = rig.entity(7)
    assert (sword.wielder, sword.wielded_location, sword.parent, sword.parent_location) == (ME, 0x100000, ME, 1)
    await rig.tell(InventoryPutObjInContainer(guid=7, container=ME))
    sword = rig.entity(7)
    assert (sword.wielder, sword.wielded_location, sword.parent, sword.appraisal) == (None, 0, None, appraisal)


async def test_a_long_ring_of_containers_goes_with_any_of_them(rig):
    await rig.tell(*(create(100 + n, game={"container": 100 + (n + 1) % 1200}) for n in range(1200)))
    await rig.tell(DeleteObject(guid=100, instance_stamp=0))
    assert len(rig.removed) == 1200


async def test_a_parent_event_that_comes_after_the_item_was_put_away_leaves_it_in_the_pack(rig):
    held = ParentEvent(parent=ME, guid=7, location=1, placement=2, parent_instance_stamp=0, position_stamp=1)
    await rig.tell(create(7), WieldItem(recipient=ME, guid=7, location=0x100000))
    await rig.tell(InventoryPutObjInContainer(guid=7, container=ME), held)
    await rig.tell(PickupEvent(guid=7, instance_stamp=0, position_stamp=2))
    assert (rig.entity(7).container, rig.entity(7).wielder, rig.entity(7).parent) == (ME, None, None)


@pytest.mark.parametrize("radius", [float("inf"), float("nan")])
async def test_an_odd_number_in_a_description_does_not_stop_its_updates(rig, radius):
    body = create(7, game={"use_radius": 1.5}).encode().replace(struct.pack("<f", 1.5), struct.pack("<f", radius))
    await rig.tell(decode(body, "s2c"), WieldItem(recipient=ME, guid=7, location=1), SetStackSize(guid=7, size=3))
    assert (rig.entity(7).wielded_location, rig.entity(7).stack_size) == (1, 3)


OPENING, CLOSING = (Interpreted(forward=command.short) for command in (Command.ON, Command.OFF))


@pytest.mark.parametrize(
    ("movement", "state", "is_open"),
    [(OPENING, 0x8, True), (CLOSING, 0xC, False), (None, 0xC, True), (None, 0x8, False)],
)
async def test_a_door_is_described_open_by_its_motion_or_else_by_being_ethereal(rig, movement, state, is_open):
    door = create(7, flags=DescriptionFlag.DOOR, state=state)
    await rig.tell(door.replace(physics=door.physics.replace(movement=movement)))
    assert rig.entity(7).is_open is is_open


async def test_a_door_follows_its_motions_but_not_stale_ones(rig):
    await rig.tell(create(7, flags=DescriptionFlag.DOOR))
    states = []
    for movement, stamp in ((OPENING, 2), (CLOSING, 1), (Interpreted(), 3), (CLOSING, 4), (OPENING, 4)):
        await rig.tell(motion(7, movement, stamp))
        states.append(rig.entity(7).is_open)
    assert states == [True, True, True, False, False]
