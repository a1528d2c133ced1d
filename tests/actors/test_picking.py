"""Selecting, and what R and F then send."""

import asyncio

import pytest

from actors.messages.appraisals import Examine
from actors.messages.interaction import (
    ActOnSelection,
    Click,
    Group,
    Picked,
    Request,
    Select,
    SelectionChanged,
    SelectNearby,
    SelectPrevious,
    Verb,
)
from actors.messages.items import DragToWorld, DropOn
from actors.messages.movement import Escape, Frame
from actors.messages.requests import Outcome, RequestFinished
from actors.picker import Picker
from actors.runtime.bus import Bus
from physics.coordinates import outdoor_pose
from physics.rays import ZERO_RAY, Ray
from protocol.enums import DescriptionFlag, ItemType
from protocol.messages.chat import SystemChat
from protocol.messages.items import PutItemInContainer, UseDone, UseItem
from protocol.messages.movement import Interpreted
from protocol.messages.objects import DeleteObject, PickupEvent, SetState
from tests.actors.rig import ME, create, creature, motion, walk_to
from tests.actors.traffic import with_traffic

R, F = ActOnSelection(verb=Verb.INTERACT), ActOnSelection(verb=Verb.PICK_UP)
STUCK = DescriptionFlag.STUCK


def click(x=50, up=0.1, *, double=False):
    """Northward from behind our own body."""
    return Click(ray=Ray(outdoor_pose(0xA9B4, x, 45, 94 + up)[1:4], (0, 1, 0)), double=double)


def selections(rig):
    return [each.guid for each in rig.seen[SelectionChanged]]


def requests(rig):
    return rig.sent_of((UseItem, PutItemInContainer))


@pytest.mark.parametrize(
    ("traits", "radius", "centre"),
    [
        ({}, 0.4, 0.1),
        ({"item_type": ItemType.CREATURE}, 1.0, 0.9),
        ({"flags": STUCK}, 1.0, 0.9),
        ({"flags": DescriptionFlag.DOOR}, 1.5, 1.2),
        ({"flags": DescriptionFlag.PORTAL}, 2.0, 1.2),
        ({"flags": DescriptionFlag.LIFESTONE}, 2.0, 1.2),
    ],
)
async def test_each_kind_has_its_sphere_and_a_miss_keeps_the_selection(rig, traits, radius, centre):
    await rig.tell(create(7, 50, 60, name="<b>It</b>", **traits))
    await rig.tell(
        click(50 + radius - 0.01, centre), click(50 + radius + 0.01, centre), click(50, centre + radius + 0.01)
    )
    assert rig.toasts == ["Selected: <b>It</b>", "Nothing to select", "Nothing to select"]
    assert selections(rig) == [7]


async def test_a_zero_ray_is_dropped_silently_and_a_missed_double_click_uses_nothing(rig):
    await rig.tell(create(7, 50, 60))
    await rig.tell(Select(guid=7), Click(ray=ZERO_RAY), click(70, double=True))
    assert (rig.toasts, requests(rig)) == (["Nothing to select"], [])


@pytest.mark.parametrize("state", [0x20, 0x4000])
async def test_what_is_not_drawn_is_not_picked(rig, state):
    await rig.tell(create(7, 50, 60), create(8, 50, 70))
    await rig.tell(click(), SetState(guid=7, state=state, instance_stamp=0, state_stamp=1))
    await rig.tell(click())
    assert selections(rig) == ([7, None, 8] if state == 0x4000 else [7, 8])


async def test_deleting_the_selection_clears_it(rig):
    await rig.tell(create(7))
    await rig.tell(Select(guid=7), DeleteObject(guid=7, instance_stamp=0))
    await rig.tell(R, F)
    assert (selections(rig), rig.toasts, requests(rig)) == ([7, None], ["Nothing selected"] * 2, [])


async def test_nearest_next_and_previous(rig):
    monsters = [creature(guid, 50, y, game={"radar_behavior": 4}) for guid, y in [(1, 70), (2, 55), (3, 60), (4, 130)]]
    await rig.tell(*monsters, create(5, 50, 51), creature(6, 50, 52, 0, game={"radar_behavior": 4}))
    await rig.tell(*(SelectNearby(group=Group.MONSTER, step=step) for step in (0, 1, 1, 1, -1)))
    await rig.tell(*(SelectNearby(group=group) for group in (Group.ITEM, Group.RADAR, Group.PLAYER)), SelectPrevious())
    assert selections(rig) == [2, 3, 1, 2, 1, 5, 6, 5]
    assert rig.toasts[-2] == "Nothing to select"


async def test_stepping_starts_at_either_end_and_step_0_returns_to_the_nearest(rig):
    await rig.tell(create(1, 50, 52), create(2, 50, 54), create(3, 50, 56))
    for step in (1, -1):
        await rig.tell(Select(guid=ME), SelectNearby(group=Group.ITEM, step=step))
    await rig.tell(SelectNearby(group=Group.ITEM))
    assert selections(rig) == [ME, 1, ME, 3, 1]


async def test_previous_looks_past_an_empty_selection_but_not_to_what_has_gone(rig):
    await rig.tell(create(7), create(8))
    await rig.tell(Select(guid=7), Select(guid=99), Select(guid=8), SelectPrevious())
    await rig.tell(DeleteObject(guid=8, instance_stamp=0))
    await rig.tell(SelectPrevious())
    assert (selections(rig), rig.toasts[-1]) == ([7, None, 8, 7], "Nothing to select")


async def test_a_click_says_what_it_hit_and_an_examining_one_examines_only_that(rig):
    examined = []
    rig.bus.route(Examine, examined.append)
    await rig.tell(create(7, 50, 60))
    await rig.tell(click(), *(click(x).model_copy(update={"examine": True}) for x in (50, 70)))
    assert (rig.seen[Picked], [each.guid for each in examined]) == ([Picked(guid=7, name="Thing")] * 2, [7])


async def test_a_drag_drops_on_what_is_under_the_pointer(rig):
    drops = []
    rig.bus.route(DropOn, drops.append)
    await rig.tell(create(7, 50, 60))
    await rig.tell(*(DragToWorld(guid=9, ray=ray) for ray in (click().ray, click(70).ray, ZERO_RAY)))
    assert [(each.guid, each.target) for each in drops] == [(9, 7), (9, None)]


@pytest.mark.parametrize("world", [[], [create(7, 70, 60)]], ids=["no frame", "no body of ours"])
async def test_before_we_are_in_the_world_nothing_is_found(offline, world):
    await offline.tell(*world)
    await offline.tell(click(), SelectNearby(group=Group.ITEM), DragToWorld(guid=9, ray=click().ray))
    assert (offline.toasts[:2], selections(offline)) == (["Nothing to select"] * 2, [])


async def test_what_has_gone_since_the_last_frame_is_not_found(rig):
    await rig.tell(create(7, 50, 60))
    await rig.tell(DeleteObject(guid=7, instance_stamp=0), wait=1e-6)
    await rig.tell(click(), SelectNearby(group=Group.ITEM))
    assert rig.toasts == ["Nothing to select"] * 2


def test_the_current_state_is_the_selection():
    assert list(Picker(Bus()).current_state()) == [SelectionChanged(guid=None)]


PICKUP, USE = PutItemInContainer(guid=7, container=ME, placement=0), UseItem(guid=7)


@pytest.mark.parametrize(
    ("traits", "key", "sent"),
    [
        ({}, R, [PICKUP]),
        ({}, F, [PICKUP]),
        ({"flags": STUCK}, R, [USE]),
        ({"game": {"container": ME}}, R, [USE]),
        ({"game": {"wielder": 9}}, R, [USE]),
        ({"game": {"item_capacity": 24}}, R, [USE]),
        ({"game": {"item_capacity": 24}}, F, [PICKUP]),
        ({"item_type": ItemType.CREATURE}, R, [USE]),
        ({"item_type": ItemType.CREATURE}, F, []),
    ],
)
async def test_r_is_smart_and_f_picks_up(rig, traits, key, sent):
    await rig.tell(create(7, 50, 90, **traits))
    await rig.tell(Select(guid=7), key, wait=10)
    assert (requests(rig), rig.toasts) == (sent, [])


def test_the_pickup_message_has_the_bytes_that_the_original_client_sends():
    assert PICKUP.encode().hex(" ", 4) == "b1f70000 00000000 19000000 07000000 01000050 00000000"


async def test_out_of_the_world_nothing_is_sent(offline):
    await offline.tell(create(7))
    await offline.tell(Select(guid=7), R, F)
    assert (offline.toasts, offline.sent) == (["Not in world"] * 2, [])


async def test_uses_are_200_ms_apart(rig):
    await rig.tell(create(7), create(8))
    await rig.tell(Request(verb=Verb.USE, guid=7), Request(verb=Verb.USE, guid=8), wait=0.1)
    await rig.tell(UseDone(), wait=0.09)
    assert requests(rig) == [USE]
    await asyncio.sleep(0.02)
    assert requests(rig) == [USE, UseItem(guid=8)]


async def test_a_repeat_is_ignored_until_the_reply_or_a_timeout(rig):
    use = Request(verb=Verb.USE, guid=7)
    await rig.tell(create(7))
    await rig.tell(use, use)
    await rig.tell(UseDone(error=0x1D))
    await rig.tell(use, wait=31)
    await rig.tell(use)
    assert [each.outcome for each in rig.seen[RequestFinished]] == [
        Outcome.NOT_SENT,
        Outcome.REFUSED,
        Outcome.TIMED_OUT,
    ]
    assert requests(rig) == [USE] * 3


async def test_a_refusal_that_overtakes_a_cancelled_walks_answer_goes_to_its_own_request(rig):
    await rig.tell(create(7, 50, 70), create(8))
    await rig.tell(Request(verb=Verb.USE, guid=7))
    await rig.tell(motion(ME, walk_to(7), 1), wait=0.5)
    await rig.tell(Request(verb=Verb.USE, guid=8))
    await rig.tell(UseDone(error=0x1D), UseDone(), wait=0.1)
    finished = [(each.request.guid, each.outcome) for each in rig.seen[RequestFinished]]
    assert finished == [(7, Outcome.CANCELLED), (8, Outcome.REFUSED)]


async def test_what_another_picks_up_is_deselected(rig):
    await rig.tell(create(7))
    await rig.tell(Select(guid=7), PickupEvent(guid=7, instance_stamp=0, position_stamp=1))
    assert selections(rig) == [7, None]


async def test_the_selection_stays_when_another_picks_up_something_else(rig):
    await rig.tell(create(7), create(8))
    await rig.tell(Select(guid=7), PickupEvent(guid=8, instance_stamp=0, position_stamp=1))
    assert selections(rig) == [7]


@pytest.mark.parametrize(
    ("between", "wait", "outcome"),
    [
        ([Escape()], 1, Outcome.CANCELLED),
        ([], 15.1, Outcome.TIMED_OUT),
        ([], 1, Outcome.ANSWERED),
    ],
)
async def test_an_order_and_its_reply_that_arrive_together_are_read_as_if_apart(rig, between, wait, outcome):
    answer = SystemChat(text="Click."), UseDone()
    await rig.tell(create(7, 50, 70))
    await rig.tell(Request(verb=Verb.USE, guid=7), *between, wait=wait)
    await rig.tell(*with_traffic(motion(ME, walk_to(7), 1), lateness=wait), *with_traffic(*answer), wait=1)
    assert [each.outcome for each in rig.seen[RequestFinished]] == [outcome]
    assert (rig.where() == (50, 50, 94)) == (outcome is Outcome.CANCELLED)


async def test_a_pickup_plays_even_if_its_ready_arrives_with_it(rig):
    await rig.tell(motion(ME, Interpreted(forward=0x136), 1), motion(ME, Interpreted(forward=3), 2), wait=0.45)
    assert rig.seen[Frame][-1].commands[0] == 0x136
    await asyncio.sleep(0.15)
    assert rig.seen[Frame][-1].commands[0] == 3
