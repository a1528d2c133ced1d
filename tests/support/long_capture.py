"""Generates a capture of any length: a crowd that wanders, with the mix of messages that real play shows."""

import math
import random
from ipaddress import IPv4Address

from protocol.capture.writer import Entry, EntryKind, file_header, packet_block
from protocol.enums import Command, DescriptionFlag, ItemType, PhysicsState
from protocol.link.fragments import split_message
from protocol.link.packet import make_packet
from protocol.messages.chat import SystemChat
from protocol.messages.movement import Interpreted, Position, UpdateMotion, UpdatePosition
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    PlayerCreate,
    SetState,
    Sound,
)

PLAYER = 0x50000001
_CELL = 0xA9B40019


def _place(guid, time):
    angle = guid * 2.4 + time / 20
    return 84 + (guid % 9 + 1) * math.cos(angle), 12 + (guid % 9 + 1) * math.sin(angle), 94.0


def crowd_messages(count, *, crowd, per_second):
    """Yields (time, message). A tenth of the crowd is under way at any time."""
    rng, guids = random.Random(1), [PLAYER, *range(0x80000001, 0x80000000 + crowd)]
    stamps = dict.fromkeys(guids, 0)
    yield 0.0, PlayerCreate(guid=PLAYER)
    for guid in guids:
        physics = PhysicsDescription(
            state=PhysicsState.GRAVITY, position=Position(cell=_CELL, origin=_place(guid, 0)), stamps=ObjectStamps()
        )
        flags = DescriptionFlag.PLAYER if guid == PLAYER else DescriptionFlag.ATTACKABLE
        game = GameDescription(
            name=f"Cow {guid % 9999}", class_id=14, item_type=ItemType.CREATURE, description_flags=flags
        )
        yield 0.0, CreateObject(guid=guid, appearance=Appearance(), physics=physics, game=game)
    for number in range(count - crowd - 1):
        time, roll = number / per_second, rng.random()
        guid = guids[(int(time / 60) * (crowd // 10) + rng.randrange(crowd // 10)) % crowd]
        stamp = stamps[guid] = (stamps[guid] + 1) % 0x10000
        if roll < 0.4:
            rest = {"instance_stamp": 0, "teleport_stamp": 0, "force_position_stamp": 0, "rotation_w": 1.0}
            yield time, UpdatePosition(guid=guid, cell=_CELL, origin=_place(guid, time), position_stamp=stamp, **rest)
        elif roll < 0.8:
            movement = Interpreted(forward=Command.WALK_FORWARD.short if roll < 0.55 and time % 60 < 50 else None)
            rest = {"instance_stamp": 0, "server_control_stamp": 0, "autonomous": 0}
            yield time, UpdateMotion(guid=guid, movement_stamp=stamp, movement=movement, **rest)
        elif roll < 0.85:
            state = PhysicsState.GRAVITY | (PhysicsState.ETHEREAL if stamp % 2 else 0)
            yield time, SetState(guid=guid, state=state, instance_stamp=0, state_stamp=stamp)
        else:
            yield time, Sound(guid=guid, sound=1) if roll < 0.98 else SystemChat(text=f"Line {number}")


def write_capture(path, timed_messages, port=9000):
    with path.open("ab") as file:
        file.write(file_header())
        for number, (time, message) in enumerate(timed_messages):
            for fragment in split_message(number, message.encode(), message.queue):
                packet = make_packet(fragments=[fragment])._replace(sequence=number + 2)
                entry = Entry(1.7e9 + time, EntryKind.RECEIVED, packet.encode())
                file.write(packet_block(entry, IPv4Address("127.0.0.1"), port))
    return path
