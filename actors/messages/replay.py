"""Replays, the flight recorder, and links into the Messages dock."""

from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from actors.messages.base import ActorMessage
from protocol.capture.log import MessageLog

SLOWEST, FASTEST = 0.01, 100.0

SCRUBBED_REPORT_HOLDS = (
    "It holds the character that was played, its belongings, the world and players around it, public chat, what NPCs"
    " said, and markers and notes. It leaves out the account's name, passwords, other characters, players' tells, and"
    " fellowship, allegiance, society and friends' chat and lists."
)
WHOLE_REPORT_HOLDS = (
    "It holds everything but passwords, including the account's name, its other characters and private chat."
    " Do not post it in public."
)


class Marker(NamedTuple):
    time: float
    text: str


class CapturedConnection(NamedTuple):
    character: str
    """Empty if the capture does not name one."""
    messages: int
    start: float
    end: float


class ReplayOpened(ActorMessage):
    """Describes the capture. Sent again after every `WorldReset` of the replay, and as the file is read."""

    log: MessageLog
    """Every message of the connection, played or not. It grows until the file has been read."""
    markers: tuple[Marker, ...]
    connections: tuple[CapturedConnection, ...]
    connection: int


class ReplayProgress(ActorMessage):
    time: float
    """Seconds since the file's first packet."""
    played: int
    """How many messages have been played."""
    playing: bool
    speed: float
    end: float
    indexed: float
    """Seeking is quick up to this time."""
    seeking: float | None = None
    """The target time of a seek in progress."""
    live: bool = False
    """Whether the capture is still growing, as the proxy's or a pipe's does."""
    following: bool = False
    """Whether the newest moment of a live capture is shown."""


class SetPlaying(ActorMessage):
    playing: bool


class FollowLive(ActorMessage):
    """Returns to the newest moment of a live capture, and stays there."""


class SetSpeed(ActorMessage):
    speed: float = Field(ge=SLOWEST, le=FASTEST)


class Seek(ActorMessage):
    time: float = Field(allow_inf_nan=False)


class SeekMessage(ActorMessage):
    """Pauses just after that message, even if the next came at the same instant."""

    number: int


class StepMessages(ActorMessage):
    count: int
    """Negative to go back."""


class ChooseConnection(ActorMessage):
    connection: int


class DropMarker(ActorMessage):
    text: str = ""


class SaveReport(ActorMessage):
    path: Path
    note: str = ""
    scrub: bool = True
    """Whether to leave out private names and messages."""
    stretch: tuple[float, float] | None = None
    """In a replay, the start and end times of what to save. None is all of it."""


class ShowMessage(ActorMessage):
    """Within the window: opens a message in the Messages dock, with the bytes of one field highlighted."""

    number: int
    field: tuple[str | int, ...] = ()


class FilterMessages(ActorMessage):
    """Within the window: sets the filter of the Messages dock."""

    text: str
