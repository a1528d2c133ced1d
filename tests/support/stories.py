"""Builds a connection's traffic by hand, and explains it."""

from itertools import count

from app.capture.explaining import explain_messages
from physics.coordinates import outdoor_pose, to_wire
from protocol.capture.log import MessageLog
from protocol.codec import GameEvent
from protocol.enums import Command, DescriptionFlag, ItemType
from protocol.messages import movement, objects

ME, DOOR, ITEM = 0x50000001, 0x7A9B4001, 0x80000001
STAMPS = movement.ReportStamps()


def place(x, y, z=94.0):
    return to_wire(outdoor_pose(0xA9B4, x, y, z))


def creation(guid, name, position, flags=0, item_type=ItemType.MISC, state=0):
    return objects.CreateObject(
        guid=guid,
        appearance=objects.Appearance(),
        physics=objects.PhysicsDescription(state=state, position=position, stamps=objects.ObjectStamps()),
        game=objects.GameDescription(name=name, class_id=1, item_type=item_type, description_flags=flags),
    )


class Wire:
    """Traffic in which we stand at (100, 60) from the start. Times are in seconds."""

    def __init__(self, *others, start=(100, 60)):
        self.log, self._stamps = MessageLog(), count(1)
        us = creation(ME, "Alice", place(*start), DescriptionFlag.PLAYER, ItemType.CREATURE)
        self.at(0, objects.PlayerCreate(guid=ME), us, *others)

    def at(self, time, *messages, lateness=0.0):
        for message in messages:
            message = message.replace(recipient=ME) if isinstance(message, GameEvent) else message
            self.log.append(time, message.direction, message.encode(), lateness=lateness)

    def motion(self, guid, what, autonomous=0):
        what = movement.Interpreted(forward=what.short) if isinstance(what, Command) else what
        stamps = {"instance_stamp": 0, "movement_stamp": next(self._stamps), "server_control_stamp": 0}
        return movement.UpdateMotion(guid=guid, autonomous=autonomous, movement=what, **stamps)

    def walk_to(self, guid, position, reach=2.0):
        parameters = movement.MoveParameters(distance_to_object=reach)
        order = movement.MoveToObject(target=guid, cell=position.cell, origin=position.origin, parameters=parameters)
        return self.motion(ME, order)

    def position(self, guid, position, **stamps):
        usual = {"instance_stamp": 0, "position_stamp": next(self._stamps), "teleport_stamp": 0}
        stamps = usual | {"force_position_stamp": 0} | stamps
        return movement.UpdatePosition(guid=guid, cell=position.cell, origin=position.origin, rotation_w=1.0, **stamps)

    def state(self, guid, state, stamp=None):
        return objects.SetState(guid=guid, state=state, instance_stamp=0, state_stamp=stamp or next(self._stamps))

    def rows(self, until=None):
        return explain_messages(self.log, until or self.log.times[-1])

    def problems(self, until=None):
        return [row for row in self.rows(until) if row.problem]


def report(position):
    return movement.AutonomousPosition(position=position, stamps=STAMPS)


def keys(position):
    return movement.MoveToState(motion=movement.RawMotion(), position=position, stamps=STAMPS)


def door(position):
    return creation(DOOR, "Door", position, DescriptionFlag.DOOR | DescriptionFlag.STUCK)
