"""Speaking and listening."""

from collections import deque

from actors.messages.chat import ChatLine, Say
from app.client.core import DEFAULT_TIMEOUT, ClientCore
from app.connection import Connection
from protocol.messages.chat import HearSpeech

CHAT_LIMIT = 1000


class Chatting(ClientCore):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LIMIT)
        self._follow(ChatLine, self._chat.append)

    @property
    def chat(self) -> tuple[ChatLine, ...]:
        """The latest 1,000 lines, oldest first."""
        return tuple(self._chat)

    async def say(self, text: str, *, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Returns when we hear it said. A server command, which starts with @, has no such echo and is only sent."""
        with self.watching(HearSpeech) as heard:
            self.post(Say(text=text))
            await self._wait(
                lambda: text.startswith("@") or any(each.sender == self.guid for each in heard),
                timeout,
                "The server did not repeat what we said",
            )
