"""The rules for items, with the test playing the server."""

import math

import pytest

from actors.items.slots import conflicting_items, slots_for
from actors.messages.combat import Cast
from actors.messages.entity import Entity, Kind
from actors.messages.interaction import Request, Verb
from actors.messages.items import ContainerChanged, Drop, DropOn, Give, Inventory, Put, Use, UseOn
from actors.messages.movement import Escape
from actors.messages.questions import Answer, QuestionsChanged
from actors.messages.requests import CancelRequest, Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged
from actors.messages.vendors import Vendor, Ware
from protocol.enums import ChatType, ConfirmationType, DescriptionFlag, ItemType
from protocol.enums import EquipSlot as Slot
from protocol.messages.character import ConfirmationDone, ConfirmationRequest, ConfirmationResponse, UpdateTitle
from protocol.messages.chat import HearTell, SystemChat, TransientText, WeenieError
from protocol.messages.items import (
    Content,
    DropItem,
    GiveObjectRequest,
    InventoryPutObjInContainer,
    InventoryServerSaveFailed,
    PutItemInContainer,
    UseDone,
    UseItem,
    UseWithTarget,
    ViewContents,
    WieldItem,
)
from protocol.messages.magic import CastUntargetedSpell
from protocol.messages.movement import AutonomousPosition, Interpreted, PlayerTeleport, TurnParameters, TurnToObject
from protocol.messages.objects import Appearance, DeleteObject, GameDescription, PickupEvent, SetState, Sound
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PrivateUpdatePropertyInt, SetStackSize
from tests.actors.rig import ME, create, creature, motion, position, walk_to

STUCK = DescriptionFlag.STUCK
TURN = motion(ME, TurnToObject(target=7, parameters=TurnParameters()), 1)
TELL = HearTell(text="Well met.", sender_name="Thing", sender=7, target=ME)


def ours(guid, container=ME, **game):
    return create(guid, game={"container": container, **game})


def requests(rig):
    return [each for each in rig.sent if not isinstance(each, AutonomousPosition)]


def outcomes(rig):
    return [each.outcome for each in rig.seen[RequestFinished]]


def listen(rig, kind):
    heard = []
    rig.bus.tap(kind, heard.append)
    return heard


@pytest.mark.parametrize(
    ("thing", "replies", "outcome"),
    [
        (creature(7, 50, 51, 0), [TURN, UseDone(), TELL], Outcome.ANSWERED),
        (creature(7, 50, 51, 0), [TURN, UseDone()], Outcome.TIMED_OUT),
        (creature(7, 50, 51, 0), [TURN, UseDone(), TELL.replace(sender=8)], Outcome.TIMED_OUT),
        (creature(7, 50, 51, 0), [UpdateTitle(title=3), UseDone()], Outcome.TIMED_OUT),
        (
            creature(7, 50, 51, 0),
            [TURN, UpdateTitle(title=3), TransientText(text="Arise!"), UseDone()],
            Outcome.ANSWERED,
        ),
        (creature(7, 50, 51, 0), [TURN, TransientText(text="Unrelated"), UseDone(), TELL], Outcome.ANSWERED),
        (creature(7, 50, 51, 0), [TURN, SystemChat(text="Bob gives you Apple."), UseDone()], Outcome.TIMED_OUT),
        (creature(7, 50, 51, 0), [UseDone()], Outcome.TIMED_OUT),
        (creature(7, 50, 51, 0), [TURN, WeenieError(error=0x420), UseDone()], Outcome.REFUSED),
        (creature(7, 50, 51, 0), [TURN, WeenieError(error=0x51D), UseDone()], Outcome.TIMED_OUT),
        (creature(7, 50, 51, DescriptionFlag.VENDOR), [TURN, UseDone()], Outcome.TIMED_OUT),
        (create(7, flags=DescriptionFlag.DOOR), [TURN, UseDone()], Outcome.TIMED_OUT),
        (
            create(7, 50, 70, flags=DescriptionFlag.DOOR),
            [motion(ME, walk_to(7), 1), motion(7, Interpreted(forward=0x0C), 1), Escape(), UseDone()],
            Outcome.CANCELLED,
        ),
        (
            create(7, flags=DescriptionFlag.PORTAL),
            [UseDone(), PhaseChanged(phase=Phase.LOGGING_OFF)],
            Outcome.CANCELLED,
        ),
        (create(7, flags=DescriptionFlag.PORTAL), [WeenieError(error=0x4AB), UseDone()], Outcome.REFUSED),
        (create(7, item_type=ItemType.CONTAINER), [TURN, UseDone(), Sound(guid=7, sound=0x94)], Outcome.LOCKED),
    ],
)
async def test_use_done_alone_proves_nothing(rig, thing, replies, outcome):
    await rig.tell(thing)
    await rig.tell(Use(guid=7))
    for reply in replies:
        await rig.tell(reply)
    await rig.tell(wait=13)
    assert outcomes(rig) == [outcome]


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ([TransientText(text="Source item not found!"), InventoryServerSaveFailed(guid=7)], Outcome.GONE),
        (
            [PickupEvent(guid=7, instance_stamp=0, position_stamp=1), InventoryServerSaveFailed(guid=7, error=0x36)],
            Outcome.GONE,
        ),
        ([Escape(), InventoryServerSaveFailed(guid=7, error=0x36)], Outcome.CANCELLED),
        ([Escape(), InventoryPutObjInContainer(guid=7, container=ME)], Outcome.ANSWERED),
    ],
)
async def test_a_pickup_that_another_wins_or_that_is_cancelled_too_late(rig, replies, outcome):
    for message in (create(7), Put(guid=7), *replies):
        await rig.tell(message, wait=0.1)
    assert outcomes(rig) == [outcome]


@pytest.mark.parametrize("order", [1, -1])
async def test_a_refusal_with_no_reason_for_what_has_just_gone_means_that_it_is_gone(rig, order):
    replies = DeleteObject(guid=7, instance_stamp=0), InventoryServerSaveFailed(guid=7)
    for message in (create(7), Put(guid=7), TURN, *replies[::order]):
        await rig.tell(message)
    await rig.tell(wait=0.1)
    assert outcomes(rig) == [Outcome.GONE]


async def test_a_ping_does_not_overtake_the_effect_that_follows_a_reply(rig):
    door = create(7, flags=STUCK | DescriptionFlag.DOOR, state=0x8)
    for message in (door, Use(guid=7), TURN):
        await rig.tell(message)
    await rig.tell(WeenieError(error=0x402), UseDone(), wait=0.03)
    await rig.tell(
        motion(7, Interpreted(forward=0x0B), 1), SetState(guid=7, state=0xC, instance_stamp=0, state_stamp=1)
    )
    await rig.tell(wait=0.1)
    assert outcomes(rig) == [Outcome.ANSWERED]


async def test_a_stale_motion_of_a_door_is_not_taken_for_the_effect_of_a_use(rig):
    door = create(7, flags=STUCK | DescriptionFlag.DOOR, state=0xC, movement=5)
    for message in (door, Use(guid=7), TURN, motion(7, Interpreted(forward=0x0C), 4), UseDone()):
        await rig.tell(message)
    await rig.tell(wait=11)
    assert outcomes(rig) == [Outcome.TIMED_OUT]


async def test_a_key_that_a_swinging_door_ignored_can_be_pressed_again_at_once(rig):
    press = Request(verb=Verb.INTERACT, guid=7)
    for message in (create(7, flags=STUCK | DescriptionFlag.DOOR), press, UseDone(), press, UseDone()):
        await rig.tell(message, wait=0.3)
    await rig.tell(wait=11)
    assert (requests(rig), rig.toasts) == ([UseItem(guid=7)] * 2, [])


@pytest.mark.parametrize(
    ("walked", "outcome"), [(5.5, Outcome.ANSWERED), (1, Outcome.CANCELLED)], ids=["it", "another"]
)
async def test_a_portal_that_is_touched_on_the_way_does_not_leave_the_server_waiting(rig, walked, outcome):
    def appear(state, stamp, phase):
        return SetState(guid=ME, state=state, instance_stamp=0, state_stamp=stamp), PhaseChanged(phase=phase)

    for message in (create(7, 50, 70, flags=DescriptionFlag.PORTAL), Use(guid=7), motion(ME, walk_to(7), 1)):
        await rig.tell(message)
    await rig.tell(wait=walked)
    await rig.tell(
        WeenieError(error=0x3C),
        PlayerTeleport(teleport_stamp=1),
        position(ME, 9, 9, 1, teleport=1),
        *appear(0x404410, 1, Phase.PORTAL_SPACE),
    )
    await rig.tell(*appear(0x400408, 2, Phase.IN_WORLD))
    await rig.tell(UseDone(), wait=0.1)
    assert [type(each).__name__ for each in requests(rig)] == ["UseItem", "LoginComplete", "MoveToState"]
    assert outcomes(rig) == [outcome]


async def test_a_recipe_that_does_not_exist_is_a_refusal(rig):
    await rig.tell(ours(7), ours(8))
    await rig.tell(UseOn(guid=7, target=8))
    await rig.tell(SystemChat(text="It cannot be used on that.", chat_type=ChatType.CRAFT), UseDone(), wait=0.1)
    assert (outcomes(rig), rig.toasts) == ([Outcome.REFUSED], [])


async def test_a_cast_and_a_use_each_get_their_own_use_done_and_wait_out_portal_space(rig):
    await rig.tell(PlayerDescription(spells={1: 2.0, 2: 2.0}), ours(7), ours(8))
    await rig.tell(WieldItem(guid=8, location=Slot.HELD, recipient=ME), PrivateUpdatePropertyInt(key=40, value=8))
    cast, abandoned = Cast(spell=1, ticket=1), Cast(spell=2, ticket=2)
    await rig.tell(PhaseChanged(phase=Phase.PORTAL_SPACE), Use(guid=7), cast, abandoned, wait=1)
    assert requests(rig) == []
    await rig.tell(CancelRequest(request=abandoned), PhaseChanged(phase=Phase.IN_WORLD), wait=1)
    assert requests(rig) == [UseItem(guid=7)]
    await rig.tell(Sound(guid=ME, sound=1), SetStackSize(guid=7, size=1, value=1), UseDone())
    await rig.tell(WeenieError(error=0x402), UseDone(), wait=0.1)
    assert requests(rig) == [UseItem(guid=7), CastUntargetedSpell(spell=1)]
    assert outcomes(rig) == [Outcome.CANCELLED, Outcome.ANSWERED, Outcome.FIZZLED]


async def test_a_pickup_goes_to_the_first_pack_with_room_and_a_refusal_is_shown_once(rig):
    await rig.tell(*(ours(100 + n) for n in range(102)), ours(8, item_capacity=1), create(7), create(9))
    await rig.tell(Request(verb=Verb.PICK_UP, guid=7))
    await rig.tell(InventoryServerSaveFailed(guid=0, error=0x43E))
    await rig.tell(Put(guid=7), Put(guid=9))
    await rig.tell(InventoryPutObjInContainer(guid=7, container=8))
    assert requests(rig) == [PutItemInContainer(guid=7, container=8)] * 2
    assert outcomes(rig) == [Outcome.REFUSED, Outcome.ANSWERED, Outcome.NOT_SENT]
    assert rig.toasts == ["It is too soon to repeat this quest.", "Your packs are full."]


async def test_a_chest_is_shown_once_it_is_described_and_without_what_has_since_been_taken(rig):
    shown = listen(rig, ContainerChanged)
    await rig.tell(create(7, item_type=ItemType.CONTAINER, flags=STUCK), ours(1, 7))
    await rig.tell(ViewContents(container=7, contents=(Content(guid=3), Content(guid=2))), ours(2, 7))
    assert shown == []
    await rig.tell(ours(3, 7))
    assert [[item.guid for item in each.container.items] for each in shown] == [[3, 2]]


async def test_packs_inside_each_other_and_wild_positions_do_no_harm(rig):
    seen = listen(rig, Inventory)
    await rig.tell(ours(1, item_capacity=9), ours(2, 1, item_capacity=9), ours(3))
    await rig.tell(ViewContents(container=1, contents=(Content(guid=1), Content(guid=2), Content(guid=2))))
    await rig.tell(
        *(
            InventoryPutObjInContainer(guid=guid, container=into, placement=2**32 - 1)
            for guid, into in [(1, 2), (3, ME)]
        )
    )
    assert [item.guid for item in seen[-1].inventory] == [3]


A_KEY = {"usable": 0x200008, "target_type": ItemType.MISC}
A_KIT = {"usable": 0x220008, "target_type": ItemType.CREATURE}
A_DOOR = create(8, flags=STUCK | DescriptionFlag.DOOR)


@pytest.mark.parametrize(
    ("item", "there", "target", "sent"),
    [
        ({}, A_DOOR, None, [DropItem(guid=7)]),
        ({}, create(8), 8, [DropItem(guid=7)]),
        (A_KEY, creature(8, 50, 52), 8, [GiveObjectRequest(target=8, guid=7, amount=4)]),
        (A_KEY, A_DOOR, 8, [UseWithTarget(guid=7, target=8)]),
        (A_KEY, create(8, flags=STUCK, item_type=ItemType.CONTAINER), 8, [UseItem(guid=8)]),
        (A_KIT, creature(8, 50, 52), 8, [UseWithTarget(guid=7, target=8)]),
        (A_KIT, A_DOOR, ME, [UseWithTarget(guid=7, target=ME)]),
        (A_KIT, A_DOOR, None, []),
        (A_KIT, A_DOOR, 8, []),
        ({}, A_DOOR, 8, []),
        ({}, A_DOOR, ME, []),
        ({}, A_DOOR, 9, []),
    ],
)
async def test_an_item_dragged_onto_the_landscape(rig, item, there, target, sent):
    await rig.tell(ours(7, stack_size=4, **item), there)
    await rig.tell(DropOn(guid=7, target=target))
    assert (requests(rig), len(rig.toasts)) == (sent, 0 if sent else 1)


async def test_logging_off_answers_every_request(rig):
    await rig.tell(ours(7), creature(8, 50, 52))
    await rig.tell(Drop(guid=7), Give(guid=7, target=8))
    await rig.tell(PhaseChanged(phase=Phase.LOGGING_OFF), wait=31)
    assert outcomes(rig) == [Outcome.NOT_SENT, Outcome.CANCELLED]


async def test_a_question_is_answered_once_and_one_that_lapses_is_declined(rig):
    asked, kind = listen(rig, QuestionsChanged), ConfirmationType.YES_OR_NO
    await rig.tell(ConfirmationRequest(type=kind, context=1, text="Sure?"))
    answer = Answer(question=asked[-1].questions[0], accept=True)
    await rig.tell(answer, answer, ConfirmationRequest(type=kind, context=2, text="Still?"))
    await rig.tell(ConfirmationDone(type=kind, context=2))
    assert (outcomes(rig), asked[-1].questions) == ([Outcome.ANSWERED, Outcome.GONE], ())
    assert requests(rig) == [ConfirmationResponse(type=kind, context=n, accepted=n == 1) for n in (1, 2)]


def gear(name, fits=0, worn=None, item_type=ItemType.MISC, **more):
    game = GameDescription(
        name=name, class_id=1, item_type=item_type, valid_locations=fits, wielded_location=worn, **more
    )
    return Entity(guid=hash(name) & 0xFFFFFFFF, kind=Kind.ITEM, game=game, appearance=Appearance(), state=0)


FINGERS = Slot.LEFT_FINGER | Slot.RIGHT_FINGER
WORN = (
    gear("pants", 196, 196, priority=22),
    gear("shoes", 256, 256, priority=0x10000),
    gear("ring", FINGERS, Slot.LEFT_FINGER),
    gear("sword", Slot.MELEE_WEAPON, Slot.MELEE_WEAPON),
    gear("shield", Slot.SHIELD, Slot.SHIELD),
    gear("arrows", Slot.AMMUNITION, Slot.AMMUNITION, ammo_type=1),
)


@pytest.mark.parametrize(
    ("item", "wanted", "slots", "removed"),
    [
        (gear("tunic", 14, priority=40), None, 14, []),
        (gear("boots", 384, priority=0x10000), Slot.FEET, 384, ["shoes"]),
        (gear("band", FINGERS), None, Slot.RIGHT_FINGER, []),
        (gear("band", FINGERS), Slot.LEFT_FINGER, Slot.LEFT_FINGER, ["ring"]),
        (gear("band", FINGERS), Slot.HEAD, 0, []),
        (gear("knife", Slot.MELEE_WEAPON), None, Slot.MELEE_WEAPON, ["sword"]),
        (gear("knife", Slot.MELEE_WEAPON), Slot.SHIELD, Slot.SHIELD, ["shield"]),
        (gear("darts", Slot.MISSILE_WEAPON), None, Slot.MISSILE_WEAPON, ["sword"]),
        (gear("wand", Slot.HELD), None, Slot.HELD, ["sword", "shield"]),
        (gear("bow", Slot.MISSILE_WEAPON, ammo_type=1), None, Slot.MISSILE_WEAPON, ["sword", "shield"]),
        (gear("crossbow", Slot.MISSILE_WEAPON, ammo_type=2), None, Slot.MISSILE_WEAPON, ["sword", "shield", "arrows"]),
    ],
)
def test_slots_and_what_is_in_the_way(item, wanted, slots, removed):
    assert slots_for(item, WORN, wanted) == slots
    assert [each.name for each in conflicting_items(item, slots, WORN)] == removed


@pytest.mark.parametrize(
    ("game", "rate", "amount", "cost"),
    [
        ({"value": 10}, 1.1, 3, 33),
        ({"value": 1, "max_stack_size": 250}, 1.2, 1, 2),
        ({"value": 1, "max_stack_size": 250}, 1.2, 257, 300 + 9),
        ({"value": 100, "item_type": ItemType.PROMISSORY_NOTE}, 3.0, 1, 115),
        ({}, 1.2, 2, 2),
        ({"value": 5}, math.nan, 1, 2**32 - 1),
    ],
)
def test_prices_are_rounded_for_each_stack(game, rate, amount, cost):
    assert Ware(guid=1, game=gear("ware", **game).game, supply=None, rate=rate).cost(amount) == cost


def test_what_a_vendor_pays():
    vendor = Vendor(guid=1, name="V", stock=(), buys_types=ItemType.MISC | ItemType.PROMISSORY_NOTE, buy_rate=0.7)
    traits = [{"value": 10}, {"value": 1}, {"value": 10, "item_type": ItemType.PROMISSORY_NOTE}, {}]
    traits += [{"value": 10, "item_type": ItemType.KEY}, {"value": 10, "description_flags": DescriptionFlag.RETAINED}]
    assert [vendor.offer(gear("item", **each)) for each in traits] == [7, 1, 10, None, None, None]
