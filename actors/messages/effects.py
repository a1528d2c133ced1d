"""The effect scripts that entities play."""

from actors.messages.base import ActorMessage


class ScriptPlayed(ActorMessage):
    """An entity began an effect script: either the one with this id, or its own table's for this effect."""

    guid: int
    time: float
    """When it began. In a replay this is the capture's time, and it may be long ago."""
    script: int | None = None
    effect: int = 0
    """A `PlayScript`."""
    intensity: float = 1.0
