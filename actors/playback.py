"""Playback: stands in for Session and its socket, giving the other actors a capture's messages at their times."""

from collections import deque
from collections.abc import Iterable

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.messages.interaction import Toast
from actors.messages.session import ConnectionEnded, Leave, Phase, PhaseChanged, Traffic
from protocol.capture import CapturedMessage
from protocol.codec import GameEvent, Message, Unreadable
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages import decode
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

_BURST = 16
"""Messages played before the other actors get their turn."""
_PLAYER_GUIDS = range(0x50000001, 0x60000000)


class Playback(Actor):
    """A capture can begin in mid-play, so it also makes up for the introductions that it missed."""

    def __init__(self, bus: Bus, messages: Iterable[CapturedMessage], began: float) -> None:
        super().__init__(bus)
        self._messages = deque(messages)
        self._began = began
        self._described: set[int] = set()
        self._player: int | None = None
        self._last_report: Position | None = None

    @property
    def deadline(self) -> float | None:
        return self._began + self._messages[0].time if self._messages else None

    def start(self) -> None:
        self.emit(PhaseChanged(phase=Phase.REPLAYING))

    def wake(self) -> None:
        for _ in range(_BURST):
            if self.deadline is None or self.deadline > self.now:
                break
            self._play(self._messages.popleft())
        if not self._messages:
            self.emit(Toast(text="The capture ends here"))

    @handles
    def _stop(self, _: Leave) -> None:
        self._messages.clear()
        self.emit(ConnectionEnded())

    def _play(self, captured: CapturedMessage) -> None:
        message = decode(captured.body, captured.direction)
        self.emit(Traffic(direction=captured.direction, body=captured.body, message=message))
        self._catch_up(message)
        if captured.direction == "s2c":
            self.emit(message)

    def _catch_up(self, message: Message | Unreadable) -> None:
        match message:
            case PlayerCreate(guid=guid):
                self._player = guid
            case ObjectDescription(guid=guid):
                self._described.add(guid)
            case GameEvent(recipient=guid) if guid:
                self._introduce_player(guid)
            case AutonomousPosition(position=position) | MoveToState(position=position):
                self._last_report = position
            case UpdatePosition(guid=guid):
                if self._last_report and message.origin == self._last_report.origin:
                    self._introduce_player(guid)
                if guid not in self._described:
                    self._described.add(guid)
                    self.emit(_stand_in(message))

    def _introduce_player(self, guid: int) -> None:
        if self._player is None:
            self._player = guid
            self.emit(PlayerCreate(guid=guid))


def _stand_in(first: UpdatePosition) -> CreateObject:
    """For an entity that moves but was described before the capture began. Its other stamps are taken as 0."""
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
            description_flags=DescriptionFlag.PLAYER if first.guid in _PLAYER_GUIDS else DescriptionFlag.ATTACKABLE,
        ),
    )
