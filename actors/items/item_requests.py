"""ItemRequests: carries out requests about things, one after another, and says how each ended."""

from collections import deque

from pydantic import BaseModel

from actors.items import examining, gestures, moving, trading, using  # noqa: F401  Each registers its steps.
from actors.items.request_task import Guids, RequestError, RequestTask, Surroundings
from actors.messages.interaction import CancelServerAction, Request, ServerActionEnded, ServerActionSent, Toast
from actors.messages.items import (
    Buy,
    Close,
    Drop,
    DropOn,
    Equip,
    Examine,
    Give,
    Merge,
    Open,
    Put,
    Sell,
    Split,
    Use,
    UseOn,
)
from actors.messages.movement import Escape
from actors.messages.requests import CancelRequest, Intent, Outcome, RequestFinished
from actors.messages.session import Phase
from actors.runtime.actor import earliest, handles
from actors.runtime.bus import Bus
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.chat import SystemChat, TransientText, WeenieError, WeenieErrorWithString
from protocol.messages.items import InventoryPutObjInContainer, UseDone
from protocol.messages.movement import UpdateMotion
from protocol.messages.objects import CreateObject

_InTurn = Use | UseOn | Open | Close | Put | Equip | Drop | Give | Split | Merge | Buy | Sell | DropOn
_Words = SystemChat | TransientText | WeenieError | WeenieErrorWithString
_Replies = ServerActionSent | ServerActionEnded | UseDone | IdentifyObjectResponse | InventoryPutObjInContainer


class ItemRequests(Surroundings):
    """An errand chooses its packs and slots only when its turn comes, from what the ones before it have left."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._waiting: deque[Intent] = deque()
        self._running: list[RequestTask] = []

    @property
    def deadline(self) -> float | None:
        return earliest(*(errand.due for errand in self._running))

    def wake(self) -> None:
        self._advance()

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
        if self._running or self._waiting:
            for errand in self._running:
                errand.hear(message)
            self._advance()

    @handles
    def _listen(self, _: _Words | _Replies | using.Sign | CreateObject | UpdateMotion) -> None:
        """These only go in the errands' logs."""

    @handles
    def _queue(self, request: _InTurn) -> None:
        self._waiting.append(request)

    @handles
    def _examine(self, request: Examine) -> None:
        self._begin(request)

    @handles
    def _act_at_once(self, request: Request) -> None:
        if any(getattr(errand.request, "guid", None) == request.guid for errand in self._acting()):
            # ACE would carry out both, and so shut a door again.
            reason = "The last request for it is still waiting."
            self.emit(RequestFinished(request=request, outcome=Outcome.NOT_SENT, reason=reason))
        else:
            self._begin(request)

    @handles
    def _withdraw(self, withdraw: CancelRequest) -> None:
        if withdraw.request in self._waiting:
            self._waiting.remove(withdraw.request)
            self._fail(withdraw.request, RequestError(Outcome.CANCELLED, "It was withdrawn."))
        for errand in self._running:
            if errand.request == withdraw.request:
                self._stop(errand)

    @handles
    def _escape(self, _: Escape) -> None:
        """Ends what is under way, and whatever else the player has asked for. A script's later requests stand."""
        for request in [each for each in self._waiting if not each.ticket]:
            self._withdraw(CancelRequest(request=request))
        for errand in self._acting():
            self._stop(errand)

    def _stop(self, errand: RequestTask) -> None:
        errand.withdrawn = True
        if errand.exchange:
            self.emit(CancelServerAction(exchange=errand.exchange))

    def _acting(self) -> list[RequestTask]:
        """A key or a click that has had its reply holds nothing up, though its effect may be still to come."""
        return [each for each in self._running if each.exchange or not isinstance(each.request, Examine | Request)]

    def _begin(self, request: Intent) -> None:
        if self.phase is Phase.IN_WORLD or (self.phase is Phase.PORTAL_SPACE and isinstance(request, Examine)):
            self._running.append(errand := RequestTask(request, self))
            self._resume(errand)
        else:
            self._fail(request, RequestError(Outcome.NOT_SENT, "Not in world"))

    def _advance(self) -> None:
        for errand in list(self._running):
            self._resume(errand)
        while self._waiting and not self._acting() and self.phase is not Phase.PORTAL_SPACE:
            self._begin(self._waiting.popleft())

    def _resume(self, errand: RequestTask) -> None:
        try:
            errand.due = next(errand.steps)
            return
        except StopIteration as done:
            guids: Guids = done.value
            self.emit(RequestFinished(request=errand.request, outcome=Outcome.ANSWERED, guids=guids))
        except RequestError as failure:
            in_chat = (*errand.complaints(), *(line.text for line in errand.heard(SystemChat)))
            failure.quiet |= failure.reason in in_chat or any(done.error for done in errand.heard(UseDone))
            self._fail(errand.request, failure)
        self._running.remove(errand)

    def _fail(self, request: Intent, failure: RequestError) -> None:
        if not (request.ticket or failure.quiet or failure.outcome is Outcome.CANCELLED):
            self.emit(Toast(text=failure.reason))
        self.emit(RequestFinished(request=request, outcome=failure.outcome, reason=failure.reason))
