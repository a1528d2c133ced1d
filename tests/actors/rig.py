"""The game's actors with no link: a test plays the server, one message at a time."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager

from actors.messages import chat, interaction, movement, probes, requests, session, world
from actors.messages.base import ActorMessage
from actors.outbound import Heartbeat
from actors.runtime.bus import Bus
from actors.runtime.runner import Runner
from app.wiring import game_actors
from physics.coordinates import rotation_of, to_wire
from protocol.enums import DescriptionFlag, ItemType
from protocol.messages.login import PingRequest, PingResponse
from protocol.messages.movement import MoveParameters, MoveToObject, Position, UpdateMotion, UpdatePosition
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    PlayerCreate,
)
from tests.actors.traffic import with_traffic

ME = 0x50000001
CELL = 0xA9B40013
TOPICS = (chat, interaction, movement, probes, requests, session, world)
KINDS = {
    kind
    for topic in TOPICS
    for kind in vars(topic).values()
    if isinstance(kind, type) and issubclass(kind, ActorMessage)
}


def create(
    guid, x=50, y=50, *, z=94, name="Thing", item_type=ItemType.MISC, flags=0, state=0x408, cell=CELL, game=(), **stamps
):
    return CreateObject(
        guid=guid,
        appearance=Appearance(),
        physics=PhysicsDescription(
            state=state, position=Position(cell=cell, origin=(x, y, z)), stamps=ObjectStamps(**stamps)
        ),
        game=GameDescription(name=name, class_id=1, item_type=item_type, description_flags=flags, **dict(game)),
    )


def creature(guid, x, y, flags=DescriptionFlag.ATTACKABLE, **rest):
    return create(guid, x, y, item_type=ItemType.CREATURE, flags=flags, **rest)


def position(guid, x, y, stamp, *, z=94, heading=0, teleport=0, force=0, instance=0, cell=CELL, grounded=True):
    w, _, _, about_z = rotation_of(heading)
    return UpdatePosition(
        guid=guid,
        flags=0x4 * grounded,
        cell=cell,
        origin=(x, y, z),
        rotation_w=w,
        rotation_z=about_z,
        instance_stamp=instance,
        position_stamp=stamp,
        teleport_stamp=teleport,
        force_position_stamp=force,
    )


def motion(guid, what, stamp, *, control=None, autonomous=0):
    return UpdateMotion(
        guid=guid,
        instance_stamp=0,
        movement_stamp=stamp,
        server_control_stamp=stamp if control is None else control,
        autonomous=autonomous,
        movement=what,
    )


def walk_to(guid, cell=0, origin=(0, 0, 0), **parameters):
    """Returns an order to walk to an entity. With no cell, it does not say where the target is."""
    return MoveToObject(target=guid, cell=cell, origin=origin, parameters=MoveParameters(**parameters))


class Rig:
    def __init__(self):
        self.bus = Bus()
        self.runner = Runner(self.bus, game_actors(self.bus, Heartbeat()))
        self.seen = defaultdict(list)
        self.bus.tap(session.Send, self._answer_ping)
        for kind in KINDS:
            self.bus.tap(kind, lambda message: self.seen[type(message)].append(message))

    def _answer_ping(self, send):
        """Just after whatever the test is sending at this moment."""
        if isinstance(send.message, PingRequest):
            for message in with_traffic(PingResponse()):
                asyncio.get_running_loop().call_later(0.01, self.bus.publish, message)

    async def tell(self, *messages, wait=0.04):
        """Publishes the messages, then lets one step pass, so that a frame shows the result."""
        for message in messages:
            self.bus.publish(message)
        await asyncio.sleep(wait)

    async def enter(self, **stamps):
        me = creature(ME, 50, 50, DescriptionFlag.PLAYER, name="Me", state=0x400408, **stamps)
        await self.tell(PlayerCreate(guid=ME), me, session.PhaseChanged(phase=session.Phase.IN_WORLD), wait=0.2)
        del self.seen[session.Send]

    @property
    def sent(self):
        return [send.message for send in self.seen[session.Send] if not isinstance(send.message, PingRequest)]

    def sent_of(self, kind):
        return [message for message in self.sent if isinstance(message, kind)]

    @property
    def toasts(self):
        return [toast.text for toast in self.seen[interaction.Toast]]

    def pose(self, guid=ME):
        return self.seen[movement.Frame][-1].pose(guid)

    def where(self, guid=ME):
        pose = self.pose(guid)
        return pose and tuple(round(part, 2) for part in to_wire(pose).origin)

    def entity(self, guid):
        return next(each.entity for each in reversed(self.seen[world.EntityChanged]) if each.entity.guid == guid)

    @property
    def removed(self):
        return [each.guid for each in self.seen[world.EntityRemoved]]


@asynccontextmanager
async def running_rig():
    rig = Rig()
    async with asyncio.TaskGroup() as group:
        actors = group.create_task(rig.runner.run())
        yield rig
        actors.cancel()
