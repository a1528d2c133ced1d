"""Messages about the game's data files."""

from actors.messages.base import ActorMessage
from resources.library import Library


class GameDataExpected(ActorMessage):
    """Game data is being prepared. Our body waits for `GameDataKnown` or `GameDataFailed`."""


class GameDataKnown(ActorMessage):
    """The game data is ready. Sent again after each patch, and never if there is none for the server's world."""

    library: Library
    old_damage: int = 0
    """How many entries of `library.damage` predate this connection, and are not reported again."""


class GameDataFailed(ActorMessage):
    problem: str


class RecordDamaged(ActorMessage):
    """A record that is needed is missing or cannot be used. Sent once for each."""

    problem: str


class WorkFailed(ActorMessage):
    """A worker thread raised an exception. It ends the connection, as a crash in an actor does."""

    error: BaseException


class PatchFailed(ActorMessage):
    """A server's patch cannot be applied. The connection ends, since we would play in another world than its own."""

    reason: str
