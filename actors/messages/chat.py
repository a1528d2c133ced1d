"""What is said, by us and to us."""

from pydantic import Field

from actors.messages.base import ActorMessage


class Say(ActorMessage):
    """A leading @ makes it a server command."""

    text: str = Field(max_length=30_000, repr=False)


class ChatLine(ActorMessage):
    text: str
    sender: str = ""
    chat_type: int = 0
    """The server's number for the kind of line: 2 speech, 3 a tell, 0 a notice, and so on."""
