"""The client's calls for chat and server commands."""

import asyncio
from collections import deque

from pydantic import BaseModel

from actors.chat.channels import CHANNELS, find_channel
from actors.messages.chat import ChatLine, Say, TypeLine, VerbRefused
from actors.messages.entity import Entity
from actors.messages.session import Send
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.core import DEFAULT_TIMEOUT, ClientCore
from app.connection import Connection
from app.failures import BadInputError, GoneError, RefusedError
from protocol.codec import ClientMessage
from protocol.enums import ChatType
from protocol.errors import describe_error
from protocol.messages.chat import Emote, HearSpeech, Talk, TalkDirect, Tell
from protocol.messages.login import PingRequest, PingResponse

CHAT_LIMIT = 1000

_NOT_AVAILABLE = describe_error(0x052B)
_UNKNOWN_COMMAND = "Unknown command"


@checking_arguments
class ChatMixin(ClientCore):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LIMIT)
        self._pings_pending = 0
        self._lock = asyncio.Lock()

    @property
    def chat(self) -> tuple[ChatLine, ...]:
        """The latest 1,000 lines, oldest first."""
        return tuple(self._chat)

    async def say(self, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Speaks aloud, and returns when we hear it. An @ server command has no echo, so it is only sent."""
        said = Talk(text=text).redacted().text

        def is_echo(speech: HearSpeech) -> bool:
            """Matches by text, since spell words and earlier lines are ours too. The server may alter non-ASCII."""
            letters = iter(speech.text)
            return speech.sender == self.guid and all(each in letters for each in said if "!" <= each <= "~")

        async with self._lock:
            with self.watching(HearSpeech) as received:
                self.post(Say(text=text))
                await self._wait(
                    lambda: text.startswith("@") or any(map(is_echo, received)),
                    timeout,
                    "The server did not repeat what we said",
                )

    async def tell(self, who: Entity | str, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Sends a tell to a player anywhere, by name, or to anyone nearby. Returns when the server has passed it on."""
        name = who if isinstance(who, str) else who.name
        message = Tell(text=text, name=who) if isinstance(who, str) else TalkDirect(text=text, target=who.guid)
        lines = await self._round_trip(Send(message=message), timeout)
        if any(line.text == _NOT_AVAILABLE for line in lines):
            raise GoneError(f"Could not tell {name}: they are not there.")
        if not any(line.chat_type == ChatType.OUTGOING_TELL or line.sender_guid == self.guid for line in lines):
            raise RefusedError(f"Could not tell {name}. {_notices(lines)}".strip())

    async def emote(self, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Acts something out: those nearby see our name and then the text."""
        lines = await self._round_trip(Send(message=Emote(text=text)), timeout)
        if not any(line.sender_guid == self.guid for line in lines):
            raise RefusedError(f"Could not emote. {_notices(lines)}".strip())

    async def say_in(self, channel: str, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Speaks in a channel such as "general", "trade" or "fellowship". Returns when we hear it there."""
        chosen = find_channel(channel)
        if chosen is None:
            raise BadInputError(f"{channel!r} is not one of {', '.join(each.name for each in CHANNELS)}.")
        lines = await self._round_trip(TypeLine(text=f"/{chosen.verbs[0]} {text}"), timeout)
        if not any(line.channel == chosen.name and line.sender == self.name for line in lines):
            raise RefusedError(f"We did not hear ourselves in {chosen.name}. {_notices(lines)}".strip())

    async def command(self, line: str, *, timeout: float = DEFAULT_TIMEOUT) -> tuple[ChatLine, ...]:
        """Runs a verb such as "/loc" or a server command such as "@pop", and returns the notices that answer it.

        It returns when the server has handled the command. What that sets off, such as a teleport, may come later.
        """
        line = line.strip()
        lines = await self._round_trip(TypeLine(text=line if line.startswith(("/", "@")) else f"@{line}"), timeout)
        notices = tuple(each for each in lines if not each.sender)
        if unknown := next((each for each in notices if each.text.startswith(_UNKNOWN_COMMAND)), None):
            raise RefusedError(unknown.text)
        return notices

    async def send(self, message: ClientMessage, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Sends any typed message. Returns when the server has read it, whether or not it accepted it."""
        await self._round_trip(Send(message=message), timeout)

    async def _round_trip(self, request: BaseModel, timeout: float) -> list[ChatLine]:
        """Posts a request and returns the lines that answer it. Replies are in order, so a ping marks their end."""
        async with self._lock:
            with self.watching(ChatLine) as lines, self.watching(VerbRefused) as refusals:
                self.post(request)
                await self._connection.settled()
                if refusals:
                    raise RefusedError(refusals[0].reason)
                self._pings_pending += 1
                self.post(Send(message=PingRequest()))
                await self._wait(lambda: self._pings_pending == 0, timeout, "The server did not answer")
        return lines

    @handles
    def _on_chat_line(self, line: ChatLine) -> None:
        self._chat.append(line)

    @handles
    def _on_ping_response(self, _: PingResponse) -> None:
        self._pings_pending = max(self._pings_pending - 1, 0)


def _notices(lines: list[ChatLine]) -> str:
    return " ".join(line.text for line in lines if not line.sender)
