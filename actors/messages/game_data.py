"""The game's data files, as the actors and the window hear of them."""

from actors.messages.base import ActorMessage
from resources.library import Library


class GameDataKnown(ActorMessage):
    """Sent once in a connection, before any entity. Never sent when there is no data for the server's world."""

    library: Library


class RecordDamaged(ActorMessage):
    """A record that is needed is missing or cannot be used. Sent once for each."""

    problem: str
