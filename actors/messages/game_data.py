"""The game's data files, as the actors and the window hear of them."""

from actors.messages.base import ActorMessage
from resources.library import Library


class GameDataExpected(ActorMessage):
    """It is being made ready. Our body waits for `GameDataKnown` or `GameDataFailed`."""


class GameDataKnown(ActorMessage):
    """Sent once in a connection. Never sent when there is no data for the server's world."""

    library: Library
    old_damage: int = 0
    """How much of the library's list of damage was there before this connection, and is not news."""


class GameDataFailed(ActorMessage):
    problem: str


class RecordDamaged(ActorMessage):
    """A record that is needed is missing or cannot be used. Sent once for each."""

    problem: str


class WorkFailed(ActorMessage):
    """A bug in work on another thread. It ends the connection, as it would have on the actors' own."""

    error: BaseException
