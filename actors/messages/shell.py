"""The window's requests for what to show next. Each first ends what is running, logging off if need be."""

from enum import Enum, auto
from pathlib import Path

from pydantic import Field, SecretStr

from actors.messages.base import ActorMessage

SANDBOX_NAME = "acdream sandbox"
"""The server name by which a client recognises the sandbox."""
GUEST = "guest"
"""The account that plays in the sandbox, unless another is chosen."""


class OpenCapture(ActorMessage):
    path: Path
    connection: int | None = Field(default=None, ge=0)
    """None is the busiest."""
    packet: int | None = None
    """The replay opens paused just after this packet's messages, and shows them in the Messages dock."""
    guid: int | None = Field(default=None, ge=0, le=0xFFFFFFFF)
    """The entity to select."""


class Connect(ActorMessage):
    """Logs in, and stops at the character list."""

    address: str | None
    """None is the built-in sandbox."""
    account: str
    password: SecretStr = SecretStr("")
    """If it is empty, the keyring's password is used."""
    remember: bool = False
    """Whether the keyring is to hold the password once the server has accepted it."""
    dat_dir: Path | None = None


class ConnectInNewWindow(ActorMessage):
    """Starts another window that logs in. What is running here is left alone."""

    request: Connect


class Disconnect(ActorMessage):
    pass


class Showing(ActorMessage):
    title: str


class PreparingSandbox(ActorMessage):
    """The sandbox is starting. The first time on a machine, that includes generating the village's files."""


class Stopped(ActorMessage):
    """Nothing is running, and nothing is about to."""

    problem: str = ""


class Reconnecting(ActorMessage):
    problem: str
    seconds: float


class ListSource(Enum):
    CACHE = auto()
    """The community's list as it was last fetched."""
    COMMUNITY = auto()
    THWARG = auto()


class ListServers(ActorMessage):
    """Asks for a list of servers. Unlike the other requests here, it leaves what is running alone."""

    source: ListSource
    place: str = ""
    """The community list's URL, or ThwargLauncher's file if it is not in its usual place."""


class ListedServer(ActorMessage):
    name: str
    address: str
    emulator: str = ""
    kind: str = ""
    description: str = ""


class ServersListed(ActorMessage):
    source: ListSource
    servers: tuple[ListedServer, ...]
    notice: str = ""
