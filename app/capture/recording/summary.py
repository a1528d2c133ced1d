"""The server messages that rebuild the actors' state in a report, once the recorder has dropped their packets.

It keeps each type of message that a stateful actor handles: see `Actor.current_state`. A feature needs no entry here,
since the latest messages of any type are kept. The rules below only save room, by saying which message replaces which.
"""

from collections import deque
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from protocol.codec import Message
from protocol.messages import appraisal, combat, decode, fellowship, items, login, magic, properties, vendors
from protocol.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import (
    DeleteObject,
    ObjDescEvent,
    ObjectDescription,
    ParentEvent,
    PhysicsDescription,
    PickupEvent,
    SetState,
)
from protocol.stamps import is_newer, is_older

MOST_PER_SUBJECT = 4_000
"""A character has about a tenth as many properties, skills and enchantments."""
MOST_OF_A_TYPE, MOST_BYTES_OF_A_TYPE = 200, 64 << 10
"""For a type with no rule. The oldest messages are dropped first, and the latest never."""

_OF_AN_ENTITY = (
    DeleteObject,
    PickupEvent,
    ParentEvent,
    items.InventoryPutObjInContainer,
    items.InventoryPutObjIn3D,
    items.WieldItem,
    items.InventoryRemoveObject,
    properties.SetStackSize,
    combat.UpdateHealth,
    appraisal.IdentifyObjectResponse,
)
_ABOUT_ONE_SPELL = (
    magic.MagicUpdateSpell,
    magic.MagicRemoveSpell,
    magic.MagicRemoveEnchantment,
    magic.MagicDispelEnchantment,
)
_STAMPS: dict[type, str] = {
    UpdatePosition: "position_stamp",
    UpdateMotion: "movement_stamp",
    VectorUpdate: "vector_stamp",
    SetState: "state_stamp",
    ObjDescEvent: "appearance_stamp",
}


class Kept(NamedTuple):
    order: int
    body: bytes
    queue: int
    stamp: int = 0


@dataclass(slots=True)
class _Subject:
    instance: int = 0
    unconfirmed: PhysicsDescription | None = None
    """The latest description, until WorldState has taken it in. A removal before then is of an earlier life."""
    news: dict[Hashable, Kept] = field(default_factory=dict)


class Summary:
    def __init__(self, kinds: Collection[type]) -> None:
        self._kinds = kinds
        self._others: dict[type, deque[Kept]] = {}
        self._order = count()
        self._server, self._character = _Subject(), _Subject()
        self._entities: dict[int, _Subject] = {}
        self._unborn = _Subject()
        """ACE gives a new item its place in a pack before describing it."""

    def kept(self) -> list[Kept]:
        """In no order."""
        subjects = (self._server, self._character, self._unborn, *self._entities.values())
        return list(chain(*(subject.news.values() for subject in subjects), *self._others.values()))

    def note(self, message: Message, body: bytes) -> None:
        if stamp_name := _STAMPS.get(type(message)):
            self._note_stamped(message, body, getattr(message, stamp_name))
        elif isinstance(message, ObjectDescription):
            self._describe(message, body)
        elif isinstance(message, login.ServerReady | login.LoggedOff):
            self._character, self._unborn, self._entities, self._others = _Subject(), _Subject(), {}, {}
        elif isinstance(message, items.InventoryPutObjInContainer) and message.guid not in self._entities:
            self._keep(self._unborn, message.guid, message, body)
        elif type(message) in self._kinds:
            match self._place(message):
                case None:
                    self._keep_without_rule(message, body)
                case _Subject() as subject, topic:
                    self._keep(subject, (type(message), topic), message, body)

    def confirm(self, guid: int, physics: PhysicsDescription) -> None:
        if (subject := self._entities.get(guid)) and subject.unconfirmed is physics:
            subject.unconfirmed = None

    def forget(self, guid: int) -> None:
        """The server says nothing when an entity passes out of sight, so the client has the last word on removals."""
        if (subject := self._entities.get(guid)) and subject.unconfirmed is None:
            del self._entities[guid]

    def _describe(self, message: ObjectDescription, body: bytes) -> None:
        """What a new description of the same instance does not cover stays, and the first must come before that."""
        known, instance = self._entities.get(message.guid), message.physics.stamps.instance
        if known and is_older(instance, known.instance) and (DeleteObject, None) not in known.news:
            return
        subject = self._entities[message.guid] = _Subject(instance, message.physics)
        if known and known.instance == instance:
            subject.news = {topic: kept for topic, kept in known.news.items() if topic not in _STAMPS}
        if placement := self._unborn.news.pop(message.guid, None):
            subject.news[items.InventoryPutObjInContainer, None] = placement
        self._keep(subject, "described again" if "described" in subject.news else "described", message, body)

    def _note_stamped(self, message: Message, body: bytes, stamp: int) -> None:
        values = message.__dict__
        subject = self._entities.get(values["guid"])
        if subject and subject.instance == values["instance_stamp"]:
            before = subject.news.get(type(message))
            if before is None or is_newer(stamp, before.stamp):
                self._keep(subject, type(message), message, body, stamp)

    def _place(self, message: Message) -> tuple[_Subject | None, Hashable] | None:
        """Whom it is about, and what besides its type tells it from other news of them."""
        values = message.__dict__
        if isinstance(message, _OF_AN_ENTITY):
            return self._entities.get(values["guid"]), None
        if isinstance(message, _ABOUT_ONE_SPELL):
            return self._character, (values["spell"], values["layer"])
        match message:
            case login.ServerName():
                return self._server, None
            case vendors.ApproachVendor(vendor=guid):
                return self._entities.get(guid), None
            case properties.PrivateUpdate(key=key):
                return self._character, key
            case (
                properties.PublicUpdate(guid=guid, key=key) | properties.PublicUpdatePropertyString(guid=guid, key=key)
            ):
                return self._entities.get(guid), key
            case items.ViewContents(container=guid) | items.CloseGroundContainer(container=guid):
                return self._entities.get(guid), None
            case magic.MagicUpdateEnchantment(enchantment=one):
                return self._character, (one.spell, one.layer)
            case magic.MagicUpdateMultipleEnchantments(enchantments=enchantments):
                return self._character, tuple((each.spell, each.layer) for each in enchantments)
            case (
                magic.MagicRemoveMultipleEnchantments(spells=spells)
                | magic.MagicDispelMultipleEnchantments(spells=spells)
            ):
                return self._character, tuple((each.spell, each.layer) for each in spells)
            case fellowship.FellowshipUpdateFellow() | fellowship.FellowQuit() | fellowship.FellowDismissed():
                return self._character, message.guid
        return None

    def _keep_without_rule(self, message: Message, body: bytes) -> None:
        latest = self._others.setdefault(type(message), deque(maxlen=MOST_OF_A_TYPE))
        latest.append(Kept(next(self._order), body, message.queue))
        while len(latest) > 1 and sum(len(kept.body) for kept in latest) > MOST_BYTES_OF_A_TYPE:
            latest.popleft()

    def _keep(self, subject: _Subject, topic: Hashable, message: Message, body: bytes, stamp: int = 0) -> None:
        if topic in subject.news or len(subject.news) < MOST_PER_SUBJECT:
            subject.news[topic] = Kept(next(self._order), body, message.queue, stamp)


def retell(kept: list[Kept]) -> list[Kept]:
    """In their order, with each entity described where it last was: it might not get there by walking."""
    told = sorted(kept)
    places: dict[int, UpdatePosition] = {}
    for index in reversed(range(len(told))):
        match message := decode(told[index].body, "s2c"):
            case UpdatePosition():
                places[message.guid] = message
            case ObjectDescription(guid=guid, physics=physics) if guid in places and physics.position:
                moved = physics.model_copy(update={"position": places[guid].position})
                told[index] = told[index]._replace(body=message.model_copy(update={"physics": moved}).encode())
    return told
