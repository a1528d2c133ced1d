"""Playback: replaces Session and its socket, and publishes a capture's messages at their times."""

from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.session import Phase, PhaseChanged, Traffic
from actors.messages.world import Ignored
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
from protocol.capture.log import MessageLog
from protocol.codec import GameEvent, Message, Unreadable
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages.items import InventoryPutObjInContainer, WieldItem
from protocol.messages.login import ServerName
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
from protocol.players import PLAYER_GUIDS


class Playback(Actor):
    """Plays the log. A capture can begin in mid-play, so it creates placeholders for the entities that it missed."""

    def __init__(self, bus: Bus, log: MessageLog) -> None:
        super().__init__(bus)
        self.log = log
        self.played = 0
        self._described: set[int] = set()
        self._player: int | None = None
        self._server_name: ServerName | None = None
        self._saw_login = False
        self._last_report: Position | None = None

    @property
    def deadline(self) -> float | None:
        return self.log.times[self.played] if self.played in self.log else None

    def current_state(self) -> Iterator[BaseModel]:
        yield PhaseChanged(phase=Phase.REPLAYING)
        if self._server_name:
            yield self._server_name

    def start(self) -> None:
        self.emit(PhaseChanged(phase=Phase.REPLAYING))

    def wake(self) -> None:
        logged = self.log[self.played]
        self.played += 1
        direction, message = logged.direction, logged.message
        self.emit(
            Traffic(
                number=logged.number,
                time=logged.time,
                lateness=logged.lateness,
                direction=direction,
                body=logged.body,
                message=message,
            )
        )
        if not self._saw_login:
            self._catch_up(message)
        if isinstance(message, ServerName):
            self._server_name = message
        if direction == "s2c":
            self.emit(message)

    @handles
    def _on_ignored(self, ignored: Ignored) -> None:
        if ignored.cause is not None:
            self.log.stale[ignored.cause] = ignored.reason

    def _catch_up(self, message: Message | Unreadable) -> None:
        match message:
            case PlayerCreate() | PlayerDescription():
                self._saw_login = True
            case ObjectDescription(guid=guid):
                self._described.add(guid)
            case GameEvent(recipient=guid) if guid:
                self._introduce_player(guid)
                if isinstance(message, InventoryPutObjInContainer | WieldItem) and self._is_undescribed(message.guid):
                    self.emit(_placeholder_item(message.guid))
            case AutonomousPosition(position=position) | MoveToState(position=position):
                self._last_report = position
            case UpdatePosition(guid=guid):
                if self._last_report and message.origin == self._last_report.origin:
                    self._introduce_player(guid)
                if self._is_undescribed(guid):
                    self.emit(_placeholder_creature(message))

    def _is_undescribed(self, guid: int) -> bool:
        """True once for each guid that the capture has not described."""
        is_new = guid not in self._described
        self._described.add(guid)
        return is_new

    def _introduce_player(self, guid: int) -> None:
        if self._player is None:
            self._player = guid
            self.emit(PlayerCreate(guid=guid))


def _placeholder_item(guid: int) -> CreateObject:
    return CreateObject(
        guid=guid,
        appearance=Appearance(),
        physics=PhysicsDescription(state=0, stamps=ObjectStamps()),
        game=GameDescription(name=f"Unknown 0x{guid:08X}", class_id=0, item_type=ItemType.MISC),
    )


def _placeholder_creature(first: UpdatePosition) -> CreateObject:
    """Describes an entity that moves but was created before the capture began. Its other stamps are taken as 0."""
    return CreateObject(
        guid=first.guid,
        appearance=Appearance(),
        physics=PhysicsDescription(
            state=PhysicsState.GRAVITY,
            position=first.position,
            stamps=ObjectStamps(
                instance=first.instance_stamp,
                position=first.position_stamp,
                teleport=first.teleport_stamp,
                force_position=first.force_position_stamp,
            ),
        ),
        game=GameDescription(
            name=f"Unknown 0x{first.guid:08X}",
            class_id=0,
            item_type=ItemType.CREATURE,
            description_flags=DescriptionFlag.PLAYER if first.guid in PLAYER_GUIDS else DescriptionFlag.ATTACKABLE,
        ),
    )
