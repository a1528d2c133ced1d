"""The server messages that rebuild the actors' state in a report, once the recorder has dropped their packets.

It keeps each type of message that a stateful actor handles: see `Actor.current_state`. A feature needs no entry here,
since the latest messages of any type are kept. The rules below only save room, by saying which message replaces which.
"""

from collections import deque
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Final, NamedTuple

from actors.messages.session import Traffic
from protocol.character_options import changed_by
from protocol.codec import Direction, Message
from protocol.messages import appraisal, combat, decode, fellowship, items, login, magic, properties, social, vendors
from protocol.messages.animation import PlayScriptId
from protocol.messages.character import (
    ConfirmationRequest,
    ConfirmationResponse,
    SetCharacterOptions,
    SetSingleCharacterOption,
    UpdateTitle,
)
from protocol.messages.movement import (
    AutonomousPosition,
    MoveToState,
    PositionAndMovement,
    UpdateMotion,
    UpdatePosition,
    VectorUpdate,
)
from protocol.messages.objects import (
    DeleteObject,
    ObjDescEvent,
    ObjectDescription,
    ParentEvent,
    PhysicsDescription,
    PickupEvent,
    Script,
    SetState,
)
from protocol.messages.player import PlayerDescription
from protocol.stamps import is_newer, is_older, is_same_instance

MAX_PER_SUBJECT = 4_000
"""A character has about a tenth as many properties, skills and enchantments."""
MAX_PER_TYPE, MAX_BYTES_PER_TYPE = 200, 64 << 10
"""The limits for a type with no rule. The oldest messages are dropped first, and the latest never."""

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


class KeptMessage(NamedTuple):
    order: int
    body: bytes
    queue: int
    stamp: int = 0
    time: float = 0.0
    direction: Direction = "s2c"


Stored = tuple[int, bytes, int, int, float, Direction]
"""A `KeptMessage` as a plain tuple, which the garbage collector ignores. A crowd replaces thousands a second, and
otherwise that sets off full collections, each of which stalls every character in the process."""
_BODY: Final = 1
_STAMP: Final = 3


@dataclass(slots=True)
class _Subject:
    instance: int = 0
    unconfirmed: PhysicsDescription | None = None
    """The latest description, until WorldState has applied it. A removal before then is of an older instance."""
    messages: dict[Hashable, Stored] = field(default_factory=dict)


class Summary:
    def __init__(self, kinds: Collection[type]) -> None:
        self._kinds = kinds
        self._others: dict[type, deque[Stored]] = {}
        self._order, self._time = count(), 0.0
        self._server, self._character = _Subject(), _Subject()
        self._entities: dict[int, _Subject] = {}
        self._undescribed = _Subject()
        """Placements of items not yet described: ACE puts a new item in a pack before describing it."""

    def kept(self) -> list[KeptMessage]:
        """Returns the kept messages, in no order."""
        return list(map(KeptMessage._make, self.stored()))

    def stored(self) -> list[Stored]:
        """Returns them as plain tuples, for a caller that holds on to them."""
        subjects = (self._server, self._character, self._undescribed, *self._entities.values())
        return list(chain(*(subject.messages.values() for subject in subjects), *self._others.values()))

    def note_traffic(self, traffic: Traffic) -> None:
        message, self._time = traffic.message, traffic.time
        if traffic.direction == "s2c":
            if isinstance(message, Message):
                self.note(message, traffic.body)
        elif isinstance(message, AutonomousPosition | MoveToState):  # In a replay, the player's body follows these.
            self._character.messages[type(message)] = self._stored(message, traffic.body)
        elif isinstance(message, SetSingleCharacterOption | SetCharacterOptions):
            self._change_options(message)
        elif isinstance(message, ConfirmationResponse):
            self._character.messages.pop((ConfirmationRequest, message.type), None)

    def note(self, message: Message, body: bytes) -> None:
        if stamp_name := _STAMPS.get(type(message)):
            self._note_stamped(message, body, getattr(message, stamp_name))
        elif isinstance(message, PositionAndMovement):
            for part in message.split():
                self.note(part, part.encode())
        elif isinstance(message, ObjectDescription):
            self._describe(message, body)
        elif isinstance(message, login.ServerReady | login.LoggedOff):
            self._character, self._undescribed, self._entities, self._others = _Subject(), _Subject(), {}, {}
        elif isinstance(message, items.InventoryPutObjInContainer) and message.guid not in self._entities:
            self._keep(self._undescribed, message.guid, message, body)
        elif type(message) in self._kinds:
            match self._rule_for(message):
                case None:
                    self._keep_without_rule(message, body)
                case _Subject() as subject, topic:
                    self._keep(subject, (type(message), topic), message, body)

    def add_placeholder(self, guid: int, instance: int, first: Traffic) -> None:
        """Follows an entity whose description a capture missed. The message that first revealed it stands in."""
        assert isinstance(first.message, Message)
        kept = self._stored(first.message, first.body)
        self._entities[guid] = _Subject(instance, messages={"described": kept})
        self._undescribed.messages.pop(guid, None)

    def confirm(self, guid: int, physics: PhysicsDescription) -> None:
        if (subject := self._entities.get(guid)) and subject.unconfirmed is physics:
            subject.unconfirmed = None

    def forget(self, guid: int) -> None:
        """Drops an entity that WorldState removed. The server does not report one that passes out of sight."""
        if (subject := self._entities.get(guid)) and subject.unconfirmed is None:
            del self._entities[guid]

    def _change_options(self, change: SetSingleCharacterOption | SetCharacterOptions) -> None:
        """Writes a change into the player's description, since the server never reports it."""
        kept = self._others.get(PlayerDescription)
        if kept and isinstance(described := decode(kept[-1][_BODY], "s2c"), PlayerDescription):
            body = described.replace(options=changed_by(described.options, change)).encode()
            kept[-1] = KeptMessage._make(kept[-1])._replace(body=body)

    def _describe(self, message: ObjectDescription, body: bytes) -> None:
        """Keeps a description. For a known instance it also keeps the first, and the updates that it does not cover."""
        known, instance = self._entities.get(message.guid), message.physics.stamps.instance
        if known and is_older(instance, known.instance) and (DeleteObject, None) not in known.messages:
            return
        subject = self._entities[message.guid] = _Subject(instance, message.physics)
        if known and known.instance == instance:
            subject.messages = {topic: kept for topic, kept in known.messages.items() if topic not in _STAMPS}
        if placement := self._undescribed.messages.pop(message.guid, None):
            subject.messages[items.InventoryPutObjInContainer, None] = placement
        self._keep(subject, "described again" if "described" in subject.messages else "described", message, body)

    def _note_stamped(self, message: Message, body: bytes, stamp: int) -> None:
        values = message.__dict__
        subject = self._entities.get(values["guid"])
        if subject and is_same_instance(values["instance_stamp"], subject.instance):
            before = subject.messages.get(type(message))
            if before is None or is_newer(stamp, before[_STAMP]):
                self._keep(subject, type(message), message, body, stamp)

    def _rule_for(self, message: Message) -> tuple[_Subject | None, Hashable] | None:
        """Returns a message's subject, and the key by which it replaces an earlier one of its type; None if no rule."""
        values = message.__dict__
        if isinstance(message, _OF_AN_ENTITY):
            return self._entities.get(values["guid"]), None
        if isinstance(message, _ABOUT_ONE_SPELL):
            return self._character, (values["spell"], values["layer"])
        match message:
            case login.ServerName():
                return self._server, None
            case Script() | PlayScriptId():  # If kept, it would play again as the report begins.
                return None, None
            case ConfirmationRequest():
                return self._character, message.type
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
            case social.FriendsListUpdate(friends=friends, change=change):
                return self._character, change and tuple(each.guid for each in friends)
            case UpdateTitle(title=title):
                return self._character, title
        return None

    def _keep_without_rule(self, message: Message, body: bytes) -> None:
        latest = self._others.setdefault(type(message), deque(maxlen=MAX_PER_TYPE))
        latest.append(self._stored(message, body))
        while len(latest) > 1 and sum(len(kept[_BODY]) for kept in latest) > MAX_BYTES_PER_TYPE:
            latest.popleft()

    def _keep(self, subject: _Subject, topic: Hashable, message: Message, body: bytes, stamp: int = 0) -> None:
        if topic in subject.messages or len(subject.messages) < MAX_PER_SUBJECT:
            subject.messages[topic] = self._stored(message, body, stamp)

    def _stored(self, message: Message, body: bytes, stamp: int = 0) -> Stored:
        return next(self._order), body, int(message.queue), stamp, self._time, message.direction
