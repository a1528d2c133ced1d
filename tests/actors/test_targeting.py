"""The combat target, and tools that ask for theirs."""

import pytest

from actors.messages.combat import SelectLastAttacker
from actors.messages.interaction import Click, HoldTool, Select, SelectionChanged, TargetChanged, ToolChanged
from actors.messages.items import DragToWorld
from physics.rays import Ray
from protocol.enums import Command, DescriptionFlag, ItemType
from protocol.messages.combat import EvasionDefenderNotification, QueryHealth
from protocol.messages.items import UseItem, UseWithTarget
from protocol.messages.movement import Interpreted
from protocol.messages.objects import DeleteObject
from protocol.messages.properties import PrivateUpdatePropertyInstanceId
from tests.actors.rig import ME, create, creature, motion
from tests.actors.test_items import A_KEY, A_KIT, ours
from tests.actors.test_picking import R, click

KIT, KEY, DOOR, NEAR_RAT, FAR_RAT = 1, 2, 3, 4, 5
BITE = EvasionDefenderNotification(name="Rat")
AT_US = click(up=1.1)
"""The ray goes through our body, and on to the door."""


@pytest.fixture
async def hunt(rig):
    door = create(DOOR, 50, 60, name="Door", flags=DescriptionFlag.DOOR, item_type=ItemType.MISC)
    rats = creature(FAR_RAT, 58, 50, name="Rat"), creature(NEAR_RAT, 53, 50, name="Rat")
    await rig.tell(ours(KIT, **A_KIT), ours(KEY, **A_KEY), door, *rats)
    return rig


async def one_by_one(rig, *steps):
    for step in steps:
        await rig.tell(step)


def guids(rig, kind):
    return [each.guid for each in rig.seen[kind]]


def uses(rig):
    return rig.sent_of((UseItem, UseWithTarget))


async def test_the_target_outlasts_touching_an_item_and_is_selected_again_when_that_is_used_up(hunt):
    await one_by_one(hunt, *(Select(guid=guid) for guid in (FAR_RAT, DOOR, ME, KIT)), BITE)
    await hunt.tell(DeleteObject(guid=KIT, instance_stamp=0))
    assert (guids(hunt, TargetChanged), guids(hunt, SelectionChanged)[-1]) == ([FAR_RAT], FAR_RAT)
    await hunt.tell(Select(guid=None))
    assert [each.guid for each in hunt.sent_of(QueryHealth)] == [FAR_RAT, 0]


async def test_an_attacker_is_targeted_when_there_is_none_and_the_next_when_it_dies(hunt):
    await one_by_one(hunt, BITE, motion(NEAR_RAT, Interpreted(forward=Command.DEAD.short), 1), BITE)
    assert guids(hunt, TargetChanged) == [NEAR_RAT, None, FAR_RAT]
    assert guids(hunt, SelectionChanged) == [NEAR_RAT, FAR_RAT]


async def test_the_servers_word_on_the_attacker_outweighs_distance_and_a_door_stays_selected(hunt):
    await one_by_one(hunt, Select(guid=DOOR), PrivateUpdatePropertyInstanceId(key=11, value=FAR_RAT), BITE)
    assert (guids(hunt, TargetChanged), guids(hunt, SelectionChanged)) == ([FAR_RAT], [DOOR])
    await hunt.tell(SelectLastAttacker())
    assert guids(hunt, SelectionChanged) == [DOOR, FAR_RAT]


@pytest.mark.parametrize(
    ("tool", "then", "target"),
    [
        (KIT, [AT_US, AT_US.model_copy(update={"double": True})], ME),
        (KIT, [R], ME),
        (KIT, [Select(guid=DOOR), Select(guid=NEAR_RAT)], NEAR_RAT),
        (KEY, [AT_US], DOOR),
        (KEY, [Click(ray=Ray((0, 0, 0), (0, 0, 1)), name_plate=DOOR)], DOOR),
    ],
)
async def test_a_tool_asks_for_its_target_and_leaves_the_selection_alone(hunt, tool, then, target):
    await one_by_one(hunt, Select(guid=tool), R, *then)
    assert uses(hunt) == [UseWithTarget(guid=tool, target=target)]
    assert (guids(hunt, ToolChanged), guids(hunt, SelectionChanged)) == ([tool, None], [tool])


@pytest.mark.parametrize("end", [HoldTool(guid=None), DeleteObject(guid=KIT, instance_stamp=0)])
async def test_a_tool_that_is_put_away_or_gone_is_not_used(hunt, end):
    await one_by_one(hunt, HoldTool(guid=KIT), end, AT_US)
    assert (uses(hunt), guids(hunt, SelectionChanged)) == ([], [DOOR])


async def test_a_kit_dragged_onto_our_own_body_heals_us(hunt):
    await hunt.tell(DragToWorld(guid=KIT, ray=AT_US.ray))
    assert uses(hunt) == [UseWithTarget(guid=KIT, target=ME)]
