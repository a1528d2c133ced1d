"""The recorder's summary, on orders of events that a calm connection does not show."""

import gc

import pytest

from actors.messages.items import Inventory
from actors.messages.session import Traffic
from actors.messages.world import EntityRemoved, EntitySpawned
from actors.playback import Moment, ReplayRunner
from actors.runtime.actor import state_inputs
from actors.runtime.bus import Bus
from app.capture.recording.summary import MAX_PER_TYPE, Summary
from app.capture.recording.updating import replay_order
from protocol.capture.log import MessageLog
from protocol.enums import ItemType
from protocol.messages.chat import SystemChat, TransientText
from protocol.messages.items import InventoryPutObjInContainer
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    DeleteObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    PlayerCreate,
    SetState,
)
from protocol.messages.properties import PublicUpdatePropertyInt
from tests.actors.rig import create, position
from tests.support.replaying import WindowBus, replay_actors

ME = 0x50000001


def created(guid, instance=0, **game):
    physics = PhysicsDescription(state=0, stamps=ObjectStamps(instance=instance))
    game = GameDescription(name="Thing", class_id=1, item_type=ItemType.MISC, **game)
    return CreateObject(guid=guid, appearance=Appearance(), physics=physics, game=game)


def state(value, stamp, instance=0):
    return SetState(guid=1, state=value, instance_stamp=instance, state_stamp=stamp)


def put(guid):
    return InventoryPutObjInContainer(recipient=ME, guid=guid, container=ME)


def played(bodies, window):
    log = MessageLog()
    for body in bodies:
        log.append(0, "s2c", body)
    runner = ReplayRunner(log, replay_actors)
    runner.attach(window)
    runner.advance(Moment(1))
    return window.entities, window.latest[Inventory]


@pytest.mark.parametrize("lags", [False, True], ids=["in step", "the actors lag"])
@pytest.mark.parametrize(
    "messages",
    [
        [created(1), state(4, 2), state(8, 1), state(16, 3, instance=9)],
        [created(1), state(4, 9), created(1), state(8, 1)],
        [created(1), DeleteObject(guid=1, instance_stamp=0), created(1), state(4, 1)],
        [created(1), DeleteObject(guid=1, instance_stamp=7), created(2), DeleteObject(guid=2, instance_stamp=0)],
        [created(1, instance=5), created(1, instance=4, value=9), state(4, 1, instance=5)],
        [created(1), PublicUpdatePropertyInt(guid=1, key=25, value=3), created(1, value=9)],
        [created(1, container=ME), put(1), put(2), created(2, container=ME)],
    ],
    ids=["stale", "reloaded", "reborn", "deleted", "older instance", "described again", "placed before described"],
)
def test_the_summary_gives_the_world_that_all_the_messages_gave(messages, lags):
    summary, live, events = Summary(state_inputs(replay_actors(Bus(), float))), WindowBus(), []
    bodies = [message.encode() for message in (PlayerCreate(guid=ME), *messages)]
    for kind in (Traffic, EntitySpawned, EntityRemoved):
        live.tap(kind, events.append)
    expected = played(bodies, live)
    for each in sorted(events, key=lambda each: lags and not isinstance(each, Traffic)):
        match each:
            case Traffic():
                summary.note(each.message, each.body)
            case EntitySpawned():
                summary.confirm(each.guid, each.physics)
            case EntityRemoved():
                summary.forget(each.guid)
    assert played([kept.body for kept in replay_order(summary.kept())], WindowBus()) == expected


@pytest.mark.parametrize(("length", "kept"), [(1, MAX_PER_TYPE), (30_000, 2)])
def test_without_a_rule_the_latest_messages_are_kept_and_only_those_that_a_state_needs(length, kept):
    summary = Summary({TransientText})
    wanted = [TransientText(text=f"{number}" + "x" * length) for number in range(MAX_PER_TYPE + 5)]
    for message in (*wanted, SystemChat(text="unwanted", chat_type=0)):
        summary.note(message, message.encode())
    assert [each.body for each in replay_order(summary.kept())] == [each.encode() for each in wanted[-kept:]]


def test_what_is_kept_gives_the_garbage_collector_no_work():
    summary = Summary(set())
    for message in (create(5), position(5, 1, 1, 1)):
        summary.note(message, message.encode())
    gc.collect()
    assert list(map(gc.is_tracked, summary.stored())) == [False, False]
