"""Chat: what is said to us, as lines, and what we say."""

from actors.actor import Actor, handles
from actors.messages.chat import ChatLine, Say
from actors.messages.session import Send
from protocol.enums import ChatType
from protocol.errors import describe_error
from protocol.messages.chat import (
    HearSpeech,
    HearTell,
    PopupText,
    SystemChat,
    Talk,
    TransientText,
    WeenieError,
    WeenieErrorWithString,
)
from protocol.messages.items import UseDone


class Chat(Actor):
    @handles
    def _say(self, say: Say) -> None:
        self.emit(Send(message=Talk(text=say.text)))

    @handles
    def _hear(self, message: HearSpeech | HearTell) -> None:
        self.emit(ChatLine(text=message.text, sender=message.sender_name, chat_type=message.chat_type))

    @handles
    def _read_announcement(self, message: SystemChat) -> None:
        self.emit(ChatLine(text=message.text, chat_type=message.chat_type))

    @handles
    def _read_notice(self, message: TransientText | PopupText) -> None:
        self.emit(ChatLine(text=message.text, chat_type=ChatType.SYSTEM))

    @handles
    def _explain(self, message: WeenieError | WeenieErrorWithString | UseDone) -> None:
        if message.error:
            text = message.text if isinstance(message, WeenieErrorWithString) else None
            self.emit(ChatLine(text=describe_error(message.error, text), chat_type=ChatType.BROADCAST))
