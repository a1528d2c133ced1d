"""The client's calls for chat and server commands."""

from actors.chat.channels import CHANNELS, find_channel
from actors.chat.verbs import VerbError, check_length
from actors.messages.chat import ChatLine, RunCommand, SayInChannel, SendEmote, SendMessage, SendTell, Speak
from actors.messages.entity import Entity
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.core import ClientCore
from app.client.world import DEFAULT_TIMEOUT, WorldQueries
from app.failures import BadInputError
from protocol.codec import ClientMessage, EncodeError
from protocol.link.fragments import MAX_MESSAGE_SIZE

CHAT_LIMIT = 1000


class ChatQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._chat: tuple[ChatLine, ...] = ()

    @property
    def chat(self) -> tuple[ChatLine, ...]:
        """The latest 1,000 lines, oldest first."""
        return self._chat

    @handles
    def _on_chat_line(self, line: ChatLine) -> None:
        self._chat = (*self._chat[1 - CHAT_LIMIT :], line)


@checking_arguments
class ChatMixin(ClientCore, ChatQueries):
    async def say(self, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Speaks aloud, and returns when we hear it. For an @ command, it returns when the server has read it."""
        await self.perform(Speak(text=checked_text(text)), "speak", timeout)

    async def tell(self, who: Entity | str, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Sends a tell to a player anywhere, or to anyone nearby. Returns when the server has passed it on."""
        name, address = (checked_text(who), who) if isinstance(who, str) else (who.name, who.guid)
        await self.perform(SendTell(who=address, text=checked_text(text)), f"tell {name}", timeout)

    async def emote(self, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Acts something out: those nearby see our name and then the text."""
        await self.perform(SendEmote(text=checked_text(text)), "emote", timeout)

    async def say_in(self, channel: str, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Speaks in a channel such as "general", "trade" or "fellowship". Returns when we hear it there."""
        chosen = find_channel(channel)
        if chosen is None:
            raise BadInputError(f"{channel!r} is not one of {', '.join(each.name for each in CHANNELS)}.")
        line = checked_text(f"/{chosen.verbs[0]} {text}")
        await self.perform(SayInChannel(channel=chosen.name, text=line), f"speak in {chosen.name}", timeout)

    async def command(self, line: str, *, timeout: float = DEFAULT_TIMEOUT) -> tuple[ChatLine, ...]:
        """Runs a verb such as "/loc" or a server command such as "@pop", and returns the notices that answer it.

        It returns when we have seen what the server did at once. What that only starts, such as a recall, ends later.
        It raises `RefusedError` for a command that is unknown, or that this account has no rights for.
        """
        line = line.strip()
        request = RunCommand(text=checked_text(line if line.startswith(("/", "@")) else f"@{line}"))
        return tuple(await self.perform(request, "run the command", timeout))

    async def send(self, message: ClientMessage, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Sends any typed message. Returns when the server has read it, whatever it did with it."""
        what = f"send {type(message).__name__}"
        try:
            size = len(message.encode())
        except EncodeError as error:
            raise BadInputError(f"Could not {what}: {error}") from None
        if size > MAX_MESSAGE_SIZE:
            raise BadInputError(f"Could not {what}: a message can have at most {MAX_MESSAGE_SIZE:,} bytes.")
        await self.perform(SendMessage(message=message), what, timeout)


def checked_text(text: str) -> str:
    try:
        check_length(text)
    except VerbError as error:
        raise BadInputError(str(error)) from None
    return text.encode(errors="replace").decode()  # A file's name can hold lone surrogates, which are not text.
