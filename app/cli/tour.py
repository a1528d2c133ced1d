"""`acdream tour`: a script that plays the sandbox's scenarios and reports what happened."""

import asyncio
import math
from collections.abc import Callable

from actors.messages.entity import Entity
from actors.messages.interaction import Select, Toast
from actors.messages.movement import OrderStarted, PositionForced
from actors.messages.session import Phase, Traffic
from app.client import Client
from app.failures import AcdreamError, ActionFailedError
from physics.coordinates import bearing, shortest_turn
from physics.motion.locomotion import Keys
from protocol.messages.items import PutItemInContainer, UseItem
from protocol.messages.movement import AutonomousPosition, MoveToState

_PAUSE = 0.8
"""Seconds between scenes, for whoever is watching."""


class TourError(AcdreamError):
    pass


async def tour(me: Client, tell: Callable[[str], None]) -> None:
    for scene in (
        _far_pickup,
        _cancelled_walk,
        _teleport,
        _shut_door,
        _far_door,
        _far_npc,
        _near_npc,
        _forced_position,
    ):
        try:
            line = await scene(me)
        except (TimeoutError, ActionFailedError, TourError) as error:
            raise TourError(f"The tour stopped at {scene.__name__.replace('_', ' ').strip()}: {error}") from None
        tell(line)
        me.post(Toast(text=line))
        await asyncio.sleep(_PAUSE)


async def _far_pickup(me: Client) -> str:
    taper = await _select(me, "Prismatic Taper")
    distance = me.distance_to(taper)
    with me.watching(Traffic) as traffic:
        await me.pick_up(taper)
    _expect(taper.guid in [item.guid for item in me.inventory], "the taper is not in the pack")
    return f"Picked up the {taper.name} from {distance:.1f} m away, with {_describe_traffic(traffic)}."


async def _cancelled_walk(me: Client) -> str:
    door, start = await _select(me, "Door"), me.pose
    with me.watching(OrderStarted) as orders:
        using = asyncio.ensure_future(me.use(door))
        await me.wait_until(lambda: using.done() or (orders and math.dist(me.pose[1:3], start[1:3]) > 1))
    async with me.holding(Keys(forward=-1)):
        (outcome,) = await asyncio.gather(using, return_exceptions=True)
    _expect(isinstance(outcome, ActionFailedError) and not me.entity(door.guid).ethereal, "the door opened anyway")
    return "Set off for the door, then stepped back: the walk was cancelled and the door stayed shut."


async def _teleport(me: Client) -> str:
    start = me.pose
    await me.say("@tele spawn")
    await me.wait_until(lambda: me.pose != start and me.phase is Phase.IN_WORLD and _facing(me, 0.0))
    return f"Teleported {math.dist(me.pose[1:3], start[1:3]):.1f} m, back to where we began."


async def _shut_door(me: Client) -> str:
    door = await me.find("Door")
    async with me.holding(Keys(forward=1)):
        await me.wait_until(lambda: me.distance_to(door) < 1.2)
        await asyncio.sleep(_PAUSE)
    stopped = me.distance_to(door)
    _expect(not _is_past(me, door), "we ran through the shut door")
    async with me.holding(Keys(forward=-1)):
        await me.wait_until(lambda: me.distance_to(door) > 5)
    return f"Ran at the shut door, which blocked us {stopped:.2f} m from its centre."


async def _far_door(me: Client) -> str:
    door = await _select(me, "Door")
    distance = me.distance_to(door)
    with me.watching(Traffic) as traffic:
        await me.use(door)
        await me.wait_until(lambda: me.entity(door.guid).ethereal)
    await asyncio.sleep(_PAUSE)
    async with me.holding(Keys(forward=1, run=False)):
        await me.wait_until(lambda: _is_past(me, door) and me.distance_to(door) > 1.5)
    return f"Opened the door from {distance:.1f} m away, with {_describe_traffic(traffic)}, and walked through."


async def _far_npc(me: Client) -> str:
    npc = await _select(me, "Tirenia")
    distance = me.distance_to(npc)
    reply = await _talk_to(me, npc)
    return f'Walked from {distance:.1f} m to {me.distance_to(npc):.1f} m of {npc.name}, who said "{reply}"'


async def _near_npc(me: Client) -> str:
    npc = await me.find("Tirenia")
    async with me.holding(Keys(turn=1)):
        await me.wait_until(lambda: abs(shortest_turn(me.pose.heading, _bearing_to(me, npc))) > 150)
    await _talk_to(me, npc)
    await me.wait_until(lambda: _facing(me, _bearing_to(me, npc)))
    return f"Spoke to {npc.name} with our back to her: the server turned us round, and she answered."


async def _forced_position(me: Client) -> str:
    start = me.pose
    with me.watching(PositionForced) as forced:
        await me.say("@force")
        await me.wait_until(lambda: forced and me.pose != start)
    _expect(me.pose.heading == start.heading, "the correction turned us")
    return f"The server moved us {math.dist(me.pose[1:3], start[1:3]):.1f} m; we kept our heading and replied."


async def _select(me: Client, name: str) -> Entity:
    entity = await me.find(name)
    me.post(Select(guid=entity.guid))
    return entity


async def _talk_to(me: Client, npc: Entity) -> str:
    lines_before = len(me.chat)
    await me.use(npc)
    return await me.wait_until(
        lambda: next((line.text for line in me.chat[lines_before:] if line.sender == npc.name), None)
    )


def _bearing_to(me: Client, entity: Entity) -> float:
    there = me.pose_of(entity.guid) or me.pose
    return bearing(there.x - me.pose.x, there.y - me.pose.y)


def _facing(me: Client, heading: float) -> bool:
    return abs(shortest_turn(me.pose.heading, heading)) < 1


def _is_past(me: Client, door: Entity) -> bool:
    """Whether we are on the inn's side of its door, which is the north."""
    return me.pose.y > (me.pose_of(door.guid) or me.pose).y


def _describe_traffic(traffic: list[Traffic]) -> str:
    def count(kinds: type | tuple[type, ...]) -> int:
        return sum(isinstance(each.message, kinds) for each in traffic)

    return (
        f"{count((UseItem, PutItemInContainer))} request, {count(AutonomousPosition)} position reports "
        f"and {count(MoveToState)} MoveToState"
    )


def _expect(condition: bool, problem: str) -> None:
    if not condition:
        raise TourError(f"{problem}.")
