"""Recalls: to the lifestone or the marketplace."""

from actors.messages.combat import Place, Recall
from actors.messages.requests import Outcome
from actors.messages.session import Phase, PhaseChanged, Send
from actors.requests.refusals import Notice, refusal_text
from actors.requests.sequential import SequentialRequests
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol.enums import ChatType
from protocol.messages.chat import SystemChat, TransientText
from protocol.messages.travel import TeleToLifestone, TeleToMarketplace

MAX_RECALL_TIME = 30.0
_ACTIONS = {Place.LIFESTONE: TeleToLifestone, Place.MARKETPLACE: TeleToMarketplace}


class Recalls(SequentialRequests[Recall]):
    waits_for_pickup = True

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._begun = False
        self._last_broadcast = ""

    def begin(self, request: Recall) -> None:
        self._begun, self._last_broadcast = False, ""
        self.emit(Send(message=_ACTIONS[request.place]()))

    def wake(self) -> None:
        """Times out, or fails with the last broadcast: with no lifestone, ACE refuses in an ordinary line of chat."""
        if self._last_broadcast and not self._begun:
            self.finish(Outcome.REFUSED, self._last_broadcast)
        super().wake()

    @handles
    def _queue(self, request: Recall) -> None:
        self.waiting.append(request)

    @handles
    def _on_system_chat(self, line: SystemChat) -> None:
        if self.current and self.due and not self._begun:
            if line.chat_type == ChatType.RECALL:
                self._begun, self.due = True, self.now + MAX_RECALL_TIME
            elif line.chat_type == ChatType.BROADCAST:
                self._last_broadcast = line.text

    @handles
    def _on_notice(self, notice: Notice) -> None:
        if self.phase is Phase.IN_WORLD and not isinstance(notice, TransientText) and (reason := refusal_text(notice)):
            self.finish(Outcome.REFUSED, reason)

    @handles
    def _travel(self, changed: PhaseChanged) -> None:
        if changed.phase is Phase.PORTAL_SPACE:
            self.due = None  # Session has a timeout for this.
        elif self.due is None:
            self.finish(Outcome.ANSWERED)
