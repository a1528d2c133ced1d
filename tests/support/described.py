"""Builds descriptions of objects, and captures of them, for the tests of searching."""

from protocol.enums import ItemType
from protocol.messages.movement import Position
from protocol.messages.objects import Appearance, CreateObject, GameDescription, ObjectStamps, PhysicsDescription
from tests.protocol.test_capture import CLIENT, SERVER, carrying, ip, written


def described(guid, name, wcid, *, cell=None, state=0, **game):
    position = Position(cell=cell, origin=(guid % 100, 2, 3)) if cell else None
    return CreateObject(
        guid=guid,
        appearance=Appearance(),
        physics=PhysicsDescription(state=state, position=position, stamps=ObjectStamps(instance=guid % 100)),
        game=GameDescription(name=name, class_id=wcid, **{"item_type": ItemType.MISC} | game),
    )


def capture_of(*messages):
    """Returns a pcap whose packets are a quarter of a second apart. Bytes stand for a message from the server."""
    packets = []
    for number, message in enumerate(messages):
        ends = (CLIENT, SERVER) if getattr(message, "direction", "s2c") == "c2s" else (SERVER, CLIENT)
        packets.append(ip(*ends, carrying(number, message if isinstance(message, bytes) else message.encode())))
    return written(packets)
