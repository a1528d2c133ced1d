"""The stories of speech and of server commands."""

from actors.actions.context import earliest_time, one_line, quote
from actors.actions.stories.simple import Unconfirmed
from actors.actions.story import Clue, Role, Verdict
from actors.messages.actions import Status
from actors.messages.chat import UNKNOWN_COMMAND
from actors.messages.session import Traffic
from actors.requests.action import AROUND_REPLY
from protocol.enums import ChatType
from protocol.messages.channels import ChannelBroadcast, ChatChannel, RoomReceipt, TurbineChat, TurbineChatRequest
from protocol.messages.chat import Emote, EmoteText, HearSpeech, HearTell, SystemChat, Talk, TalkDirect, Tell

Line = Talk | Tell | TalkDirect | Emote | ChatChannel | TurbineChatRequest

_NEVER_ANSWERS = (ChatType.COMBAT, ChatType.COMBAT_ENEMY, ChatType.COMBAT_SELF, ChatType.OUTGOING_TELL)


class Talking(Unconfirmed, starts_with=Line):
    def begin(self, message: Line) -> Clue:
        self._request, self._command = message, ""
        match message:
            case Talk(text=text) if text.startswith("@"):
                self.title = f"Command {one_line(message.redacted().text)}"
                self._command = "".join(text[1:].split()[:1]).casefold() or "@"
            case Talk():
                self.title = f"Say {quote(message.redacted().text)}"
            case Tell():
                self.title = f"Tell {one_line(message.name)}"
            case TalkDirect():
                self.title, self.guid = f"Tell {self.context.name(message.target)}", message.target
            case _:
                self.title = "Emote" if isinstance(message, Emote) else "Say a line in a channel"
        return Clue(Role.REQUEST, "The client sent it.")

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if self._command:
            return self._read_output(message, traffic) if isinstance(message, SystemChat) else super().read(traffic)
        if not self.reply and self._is_echo(message):
            return Clue(Role.REPLY, "The server passed it on.")
        return None if self.reply else super().read(traffic)

    def _read_output(self, line: SystemChat, traffic: Traffic) -> Clue | None:
        """Output does not name its command, so it is taken to be the lines that come straight after it."""
        if line.text.casefold() == UNKNOWN_COMMAND + self._command and not self.reply:
            return Clue(Role.REPLY, f"The server said {quote(line.text)}")
        output = self.find(Role.HINT)
        is_in_time = earliest_time(traffic) <= output.step.time + AROUND_REPLY if output else self.is_at_once(traffic)
        is_output = (
            is_in_time and line.chat_type not in _NEVER_ANSWERS and not line.text.casefold().startswith(UNKNOWN_COMMAND)
        )
        return Clue(Role.HINT, f"The server then said {quote(line.text)}", self.rank) if is_output else None

    def _is_echo(self, message: object) -> bool:
        is_ours = self.context.is_player
        match self._request, message:
            case Talk(), HearSpeech(chat_type=ChatType.SPEECH, sender=sender):
                return is_ours(sender)
            case (Emote(), EmoteText(sender=sender)) | (Tell() | TalkDirect(), HearTell(sender=sender)):
                return sender == self.context.player
            case Tell() | TalkDirect(), SystemChat(chat_type=ChatType.OUTGOING_TELL):
                return True
            case ChatChannel(channel=channel), ChannelBroadcast(channel=heard_in, sender_name=""):
                return channel == heard_in
            case TurbineChatRequest(payload=sent), TurbineChat(payload=RoomReceipt(context=context)):
                return sent.context == context
        return False

    def verdict(self) -> Verdict:
        if self.reply:
            return Verdict(Status.REFUSED if self._command else Status.DONE, self.reply.step.text)
        return super().verdict()
