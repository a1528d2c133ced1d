"""Random play in the sandbox, which sends odd messages between its own."""

import asyncio
import os
from contextlib import suppress
from random import Random

from actors.messages import appraisals, combat, interaction, items, movement, vendors
from actors.messages.chat import TypeLine
from actors.messages.inspector import Inspected, ServerPositionsWanted
from actors.messages.probes import ProbesListed, SwitchProbe
from actors.messages.session import Traffic
from actors.messages.walking import WalkTo
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.client import enter_world
from app.connection import Options
from app.sandbox.net.server import Sandbox
from physics.motion.locomotion import Keys
from physics.rays import Ray
from protocol.capture import read_messages
from protocol.codec import GameEvent, Message
from protocol.enums import ContainerType, DescriptionFlag, ItemType
from protocol.messages import decode
from protocol.messages.items import Content, InventoryPutObjInContainer, ViewContents, WieldItem
from protocol.messages.login import ServerReady
from protocol.messages.movement import PlayerTeleport, UpdatePosition
from protocol.messages.objects import DeleteObject, ObjectDescription, ParentEvent, PickupEvent, PlayerCreate, SetState
from tests.actors.rig import create
from tests.fuzz.odd_messages import FAREWELLS, OddMessages

SEEDS = range(1, 1 + int(os.environ.get("ACDREAM_FUZZ_SEEDS", "1")))
MESSAGES_A_ROUND = 6

_WITH_A_GUID = (items.Use, items.Open, items.Close, items.Put, items.Equip, items.Drop, appraisals.Examine, vendors.Buy)
_WITH_TWO = (items.UseOn, items.Give, items.Merge)
_PLAIN = (combat.ToggleStance, combat.SelectLastAttacker, movement.ChargeJump, movement.ReleaseJump, movement.Escape)
_OF_A_BODY = (ObjectDescription, DeleteObject, PickupEvent, ParentEvent, SetState, UpdatePosition)
_LINES = ("/loc", "/friends", "/r hello", "/squelch", "/cg hello", "/tell , hello")


def _random_request(rng, guid, me):
    x, y, z = (me.pose_of(guid()) or (0, 0, 0, 0))[1:4]
    return rng.choice(
        [
            lambda: interaction.Select(guid=guid()),
            lambda: interaction.Select(guid=guid()),
            lambda: interaction.SelectNearby(group=rng.choice(list(interaction.Group)), step=rng.randint(-1, 1)),
            lambda: interaction.ActOnSelection(verb=rng.choice(list(interaction.Verb))),
            lambda: interaction.Click(ray=Ray((x, y, z + 9), (0, 0, -1)), double=True),
            lambda: rng.choice(_WITH_A_GUID)(guid=guid()),
            lambda: rng.choice(_WITH_A_GUID)(guid=guid()),
            lambda: rng.choice(_WITH_TWO)(guid=guid(), target=guid()),
            lambda: vendors.Sell(guids=(guid(),)),
            lambda: items.Split(guid=guid(), amount=1),
            lambda: combat.Attack(target=guid()),
            lambda: combat.Cast(spell=rng.choice([1, *(spell.id for spell in me.spells)]), target=guid()),
            lambda: rng.choice(_PLAIN)(),
            lambda: movement.HoldKeys(keys=Keys(forward=rng.randint(-1, 1), turn=rng.randint(-1, 1))),
            lambda: movement.ShapesWanted(center=(x, y, z), radius=20, guid=guid()),
            lambda: ServerPositionsWanted(guids=(guid(),)),
            lambda: WalkTo(target=guid()),
            lambda: TypeLine(text=rng.choice(_LINES)),
        ]
    )()


async def play_with_an_odd_server(seed, rounds, *, prelude=lambda guid: (), bus=None, between=lambda: None):
    """Plays at random among odd messages, after those from `prelude(player_guid)`. Raises if the connection ends."""
    rng, bus = Random(seed), bus or Bus()
    odd = OddMessages(rng)

    def switch_on(listed):
        stop_switching()
        for probe in listed.probes:
            bus.publish(SwitchProbe(name=probe.name, on=True))

    stop_switching = bus.tap(ProbesListed, switch_on)
    stop_learning = bus.tap(Traffic, lambda traffic: traffic.direction == "s2c" and odd.learn(traffic.message))
    bus.tap(Inspected, lambda _: None)  # The inspector runs only while it has a subscriber.
    async with Sandbox() as world:
        login = Login(world.address, "alice", "secret", "Alice", Creation.IF_MISSING)
        # So small a recorder wraps, and has to sum up the world.
        async with enter_world(bus, Address.parse(world.address), login, Options(recorder_capacity=6 << 10)) as me:
            odd.player = me.guid
            for message in prelude(me.guid):
                world.send("Alice", message)
                await asyncio.sleep(0.002)
            await asyncio.sleep(0.5)
            stop_learning()
            for count in range(rounds):
                for _ in range(MESSAGES_A_ROUND):
                    message = odd.message(bus.wanted)
                    if count > rounds * 2 / 3 or not _may_end_play(message, odd.player):
                        world.send("Alice", message)
                me.post(_random_request(rng, odd.guid, me))
                await asyncio.sleep(rng.choice([0.01, 0.04, 0.04, 0.2]))
                await _assert_connected(me)
                me.query()
                between()
    return me


def _may_end_play(message, player):
    """Returns whether a message can take away the body or hide it. Those go last, since little can be tried after."""
    is_about_our_body = isinstance(message, _OF_A_BODY) and message.guid == player
    return is_about_our_body or isinstance(message, PlayerCreate | PlayerTeleport | ServerReady)


async def _assert_connected(me):
    with suppress(TimeoutError):
        await me.wait_until(lambda: None, timeout=0.001)


def from_capture(path, most=600):
    """Returns a prelude that replays what a server sent to the capture's player, as if that player were ours."""
    bodies = [each.body for each in read_messages(path) if each.direction == "s2c"][:most]
    player = next(body[4:8] for body in bodies if isinstance(decode(body, "s2c"), GameEvent))

    def prelude(guid):
        messages = (decode(body.replace(player, guid.to_bytes(4, "little")), "s2c") for body in bodies)
        return [each for each in messages if isinstance(each, Message) and not isinstance(each, FAREWELLS)]

    return prelude


def cyclic_containers(player):
    """A prelude: packs that hold, wear and carry themselves, one another and the player."""
    first, second, third = packs = (0x80001001, 0x80001002, 0x80001003)
    for guid in packs:
        room = {"container": player, "item_capacity": 255, "container_capacity": 255, "burden": 0xFFFF}
        yield create(guid, item_type=ItemType.CONTAINER, flags=DescriptionFlag.OPENABLE, game=room)
    rings = ((first, first), (first, second), (second, third), (third, first), (second, player), (player, second))
    for stamp, (guid, holder) in enumerate(rings, 1):
        yield ViewContents(container=holder, contents=(Content(guid=guid),))
        yield InventoryPutObjInContainer(guid=guid, container=holder, container_type=ContainerType.PACK)
        if guid != player:
            stamps = {"parent_instance_stamp": 0, "position_stamp": stamp}
            yield ParentEvent(parent=holder, guid=guid, location=1, placement=1, **stamps)
    yield WieldItem(guid=third, location=0xFFFFFFFF)
