"""Describes the entities that were created before a capture began, from what its messages reveal of them."""

from collections.abc import Iterator

from protocol.codec import GameEvent, Message, Unreadable
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages.allegiance import AllegianceUpdate
from protocol.messages.chat import HearRangedSpeech, HearSpeech, HearTell
from protocol.messages.fellowship import FellowshipFullUpdate
from protocol.messages.items import InventoryPutObjInContainer, WieldItem
from protocol.messages.movement import AutonomousPosition, MoveToState, Position, UpdatePosition
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectDescription,
    ObjectStamps,
    PhysicsDescription,
    PlayerCreate,
)
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PublicUpdatePropertyString
from protocol.players import PLAYER_GUIDS
from protocol.properties import StringKey
from protocol.stamps import UNKNOWN_STAMP


class Placeholders:
    def __init__(self) -> None:
        self._saw_login = False
        self._player: int | None = None
        self._described: set[int] = set()
        self._unnamed: set[int] = set()
        self._names: dict[int, str] = {}
        self._last_report: Position | None = None

    def before(self, message: Message | Unreadable) -> Iterator[Message]:
        """Yields the messages that the capture missed, and that this one needs."""
        if self._saw_login:
            return
        for guid, name in _names_in(message):
            self._names[guid] = name
            if guid in self._unnamed:
                self._unnamed.remove(guid)
                yield PublicUpdatePropertyString(key=StringKey.NAME, guid=guid, value=name)
        match message:
            case PlayerCreate() | PlayerDescription():
                self._saw_login = True
            case ObjectDescription(guid=guid):
                self._described.add(guid)
                self._unnamed.discard(guid)
            case GameEvent(recipient=guid) if guid:
                yield from self._introduce_player(guid)
                if isinstance(message, InventoryPutObjInContainer | WieldItem):
                    yield from self._describe(message.guid)
            case AutonomousPosition(position=position, stamps=stamps) | MoveToState(position=position, stamps=stamps):
                self._last_report = position
                if self._player is not None:
                    known = _stamps(stamps.instance, stamps.teleport, stamps.force_position)
                    yield from self._describe(self._player, position, known)
            case UpdatePosition(guid=guid):
                if self._last_report and message.origin == self._last_report.origin:
                    yield from self._introduce_player(guid)
                known = _stamps(message.instance_stamp, message.teleport_stamp, message.force_position_stamp)
                yield from self._describe(guid, message.position, known)

    def _introduce_player(self, guid: int) -> Iterator[PlayerCreate]:
        if self._player is None:
            self._player = guid
            yield PlayerCreate(guid=guid)

    def _describe(
        self, guid: int, position: Position | None = None, stamps: ObjectStamps | None = None
    ) -> Iterator[CreateObject]:
        """Describes an entity unless the capture has: as a creature if it has a position, or else as an item."""
        if guid in self._described:
            return
        self._described.add(guid)
        if guid not in self._names:
            self._unnamed.add(guid)
        kind = DescriptionFlag.PLAYER if guid in PLAYER_GUIDS else DescriptionFlag.ATTACKABLE
        yield CreateObject(
            guid=guid,
            appearance=Appearance(),
            physics=PhysicsDescription(
                state=PhysicsState.GRAVITY if position else 0, position=position, stamps=stamps or _stamps()
            ),
            game=GameDescription(
                name=self._names.get(guid, f"Unknown 0x{guid:08X}"),
                class_id=0,
                item_type=ItemType.CREATURE if position else ItemType.MISC,
                description_flags=kind if position else 0,
            ),
        )


def _stamps(
    instance: int = UNKNOWN_STAMP, teleport: int = UNKNOWN_STAMP, force_position: int = UNKNOWN_STAMP
) -> ObjectStamps:
    known = {"instance": instance, "teleport": teleport, "force_position": force_position}
    return ObjectStamps().model_copy(update=dict.fromkeys(ObjectStamps.model_fields, UNKNOWN_STAMP) | known)


def _names_in(message: Message | Unreadable) -> list[tuple[int, str]]:
    match message:
        case HearSpeech() | HearRangedSpeech() | HearTell():
            return [(message.sender, message.sender_name)]
        case AllegianceUpdate(allegiance=allegiance) if allegiance.monarch:
            members = allegiance.monarch, *(vassal.member for vassal in allegiance.vassals or ())
            return [(member.guid, member.name) for member in members]
        case FellowshipFullUpdate() if message.fellowship:
            return [(guid, fellow.name) for guid, fellow in message.fellowship.members.items()]
    return []
