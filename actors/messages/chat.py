"""Chat messages, sent and received."""

from enum import StrEnum

from pydantic import Field

from actors.messages.base import ActorMessage
from protocol.enums import ChatType

LONGEST_LINE = 30_000


class Say(ActorMessage):
    """Speaks the text aloud, unparsed. A leading @ makes it a server command."""

    text: str = Field(max_length=LONGEST_LINE, repr=False)


class TypeLine(ActorMessage):
    """A line typed into the chat box: speech, or a verb such as /tell."""

    text: str = Field(max_length=LONGEST_LINE, repr=False)


class ChatLine(ActorMessage):
    text: str
    sender: str = ""
    chat_type: int = 0
    """The server's number for the kind of line: 2 speech, 3 a tell, 0 a notice, and so on."""
    sender_guid: int = 0
    channel: str = ""
    """Such as "General" or "Fellowship"."""

    def __str__(self) -> str:
        """Formats the line as the chat box shows it."""
        form = _FORMS.get(self.chat_type, '{sender} says, "{text}"') if self.sender else "{text}"
        line = form.format(sender=self.sender, text=self.text.strip())
        return f"[{self.channel}] {line}" if self.channel else line


_FORMS: dict[int, str] = {ChatType.TELL: '{sender} tells you, "{text}"', ChatType.EMOTE: "{sender} {text}"}


class VerbRefused(ActorMessage):
    """A typed line was not sent. Follows the chat line that says why."""

    reason: str


class WindowVerb(StrEnum):
    CLEAR = "clear"
    LOG = "log"
    FRAME_RATE = "framerate"
    SAVE_LAYOUT = "saveui"
    LOAD_LAYOUT = "loadui"
    LOCK_LAYOUT = "lockui"


class WindowAsked(ActorMessage):
    """A verb that only a window can carry out."""

    verb: WindowVerb
    argument: str = ""
