"""Chat messages, sent and received."""

from enum import StrEnum

from pydantic import Field

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from protocol.codec import ClientMessage
from protocol.enums import ChatType

LONGEST_LINE = 30_000
UNKNOWN_COMMAND = "unknown command: "
"""How ACE's reply to a command that it does not know begins, in lower case."""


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
    is_own: bool = False
    """Whether our character is the sender."""
    is_evasion: bool = False
    """Whether it tells of an attack that missed."""

    def __str__(self) -> str:
        """Formats the line as the chat box shows it."""
        speech = 'You say, "{text}"' if self.is_own else '{sender} says, "{text}"'
        form = _FORMS.get(self.chat_type, speech) if self.sender else "{text}"
        line = form.format(sender=self.sender, text=self.text.strip())
        return f"[{self.channel}] {line}" if self.channel else line


_FORMS: dict[int, str] = {ChatType.TELL: '{sender} tells you, "{text}"', ChatType.EMOTE: "{sender} {text}"}


class LineHandled(ActorMessage):
    """Follows all else that Chat publishes for a typed line."""

    typed: TypeLine
    was_sent: bool = False
    lines: tuple[ChatLine, ...] = ()
    """The client's own answer."""
    refusal: str = ""


class ChatIntent(Intent):
    text: str = Field(repr=False)


class Speak(ChatIntent):
    """Speaks aloud, word for word. A leading @ makes it a server command."""


class SendTell(ChatIntent):
    who: str | int
    """A name, or the guid of someone nearby."""


class SendEmote(ChatIntent):
    pass


class SayInChannel(ChatIntent):
    """Types a line that starts with the channel's verb."""

    channel: str


class RunCommand(ChatIntent):
    """Types a line that starts with / or @."""


class SendMessage(Intent):
    message: ClientMessage = Field(repr=False)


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
