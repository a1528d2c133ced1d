"""The Python console."""

from pydantic import Field

from actors.messages.base import ActorMessage


class RunCode(ActorMessage):
    source: str = Field(repr=False)


class InterruptCode(ActorMessage):
    """Cancels what the console is awaiting, and whatever was typed ahead."""


class CodeOutput(ActorMessage):
    text: str = Field(repr=False)
    is_error: bool = False


class ConsoleBusy(ActorMessage):
    busy: bool
