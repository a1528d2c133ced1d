"""ItemRequests: runs item requests one after another, and reports how each ended."""

from collections import deque

from pydantic import BaseModel

from actors.items import examining, gestures, moving, trading, using  # noqa: F401  Each registers its steps.
from actors.items.request_task import Guids, ItemWorldView, RequestError, RequestTask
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
from actors.requests.refusals import Notice
from actors.runtime.actor import earliest, handles
from actors.runtime.bus import Bus
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.chat import SystemChat
from protocol.messages.items import InventoryPutObjInContainer, UseDone
from protocol.messages.movement import UpdateMotion
from protocol.messages.objects import CreateObject

_Queued = Use | UseOn | Open | Close | Put | Equip | Drop | Give | Split | Merge | Buy | Sell | DropOn
_Replies = ServerActionSent | ServerActionEnded | UseDone | IdentifyObjectResponse | InventoryPutObjInContainer


class ItemRequests(ItemWorldView):
    """A request picks its packs and slots only when its turn comes, so it sees what earlier requests did."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._waiting: deque[Intent] = deque()
        self._running: list[RequestTask] = []

    @property
    def deadline(self) -> float | None:
        return earliest(*(task.due for task in self._running))

    def wake(self) -> None:
        self._advance()

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
        if self._running or self._waiting:
            for task in self._running:
                task.record(message)
            self._advance()

    @handles
    def _subscribe(self, _: SystemChat | Notice | _Replies | using.UseEffect | CreateObject | UpdateMotion) -> None:
        """Subscribes to these messages, so that `handle` adds them to the tasks' logs."""

    @handles
    def _queue(self, request: _Queued) -> None:
        self._waiting.append(request)

    @handles
    def _examine(self, request: Examine) -> None:
        self._begin(request)

    @handles
    def _act_at_once(self, request: Request) -> None:
        if any(getattr(task.request, "guid", None) == request.guid for task in self._blocking_tasks()):
            # ACE would carry out both, and so shut a door again.
            reason = "The last request for it is still waiting."
            self.emit(RequestFinished(request=request, outcome=Outcome.NOT_SENT, reason=reason))
        else:
            self._begin(request)

    @handles
    def _cancel(self, cancel: CancelRequest) -> None:
        if cancel.request in self._waiting:
            self._waiting.remove(cancel.request)
            self._fail(cancel.request, RequestError(Outcome.CANCELLED, "It was withdrawn."))
        for task in self._running:
            if task.request == cancel.request:
                self._stop(task)

    @handles
    def _escape(self, _: Escape) -> None:
        """Cancels running requests and the player's queued ones. A script's queued requests stay."""
        for request in [each for each in self._waiting if not each.ticket]:
            self._cancel(CancelRequest(request=request))
        for task in self._blocking_tasks():
            self._stop(task)

    def _stop(self, task: RequestTask) -> None:
        task.cancelled = True
        if task.server_action:
            self.emit(CancelServerAction(server_action=task.server_action))

    def _blocking_tasks(self) -> list[RequestTask]:
        """Returns the tasks that hold up the queue. A key's or click's does so only until its reply, not its effect."""
        return [each for each in self._running if each.server_action or not isinstance(each.request, Examine | Request)]

    def _begin(self, request: Intent) -> None:
        if self.phase is Phase.IN_WORLD or (self.phase is Phase.PORTAL_SPACE and isinstance(request, Examine)):
            self._running.append(task := RequestTask(request, self))
            self._resume(task)
        else:
            self._fail(request, RequestError(Outcome.NOT_SENT, "Not in world"))

    def _advance(self) -> None:
        for task in list(self._running):
            self._resume(task)
        while self._waiting and not self._blocking_tasks() and self.phase is not Phase.PORTAL_SPACE:
            self._begin(self._waiting.popleft())

    def _resume(self, task: RequestTask) -> None:
        try:
            task.due = next(task.steps)
            return
        except StopIteration as done:
            guids: Guids = done.value
            self.emit(RequestFinished(request=task.request, outcome=Outcome.ANSWERED, guids=guids))
        except RequestError as failure:
            in_chat = (*task.refusals(), *(line.text for line in task.received(SystemChat)))
            failure.quiet |= failure.reason in in_chat or any(done.error for done in task.received(UseDone))
            self._fail(task.request, failure)
        self._running.remove(task)

    def _fail(self, request: Intent, failure: RequestError) -> None:
        if not (request.ticket or failure.quiet or failure.outcome is Outcome.CANCELLED):
            self.emit(Toast(text=failure.reason))
        self.emit(RequestFinished(request=request, outcome=failure.outcome, reason=failure.reason))
