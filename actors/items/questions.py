"""Questions: the server's open yes-or-no confirmations."""

from collections.abc import Iterator

from actors.messages.items import Answer, Question, QuestionAnswered, QuestionsChanged
from actors.messages.requests import Outcome
from actors.messages.session import Send, Traffic
from actors.messages.world import PlayerKnown
from actors.requests.policy import Policy, Steps, request_steps
from actors.requests.task import RequestError, RequestTask
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
from protocol.enums import ConfirmationType
from protocol.messages.character import ConfirmationDone, ConfirmationRequest, ConfirmationResponse

_SETTLED_BY_THE_SERVER = (ConfirmationType.SWEAR_ALLEGIANCE, ConfirmationType.FELLOWSHIP)
"""Kinds that ACE closes on expiry. Any other blocks the next of its kind until the client declines it."""


@request_steps(Policy("questions", in_portal_space=True))
def _answer(request: Answer, task: RequestTask) -> Steps[None]:
    if request.question not in task.world.questions:
        raise RequestError(Outcome.GONE, "The question has lapsed.", quiet=True)
    task.send(_response(request.question, request.accept))
    task.world.emit(QuestionAnswered(question=request.question))
    yield from task.expect(lambda: request.question not in task.world.questions)


def _response(question: Question, accept: bool) -> ConfirmationResponse:
    return ConfirmationResponse(type=question.kind, context=question.context, accepted=accept)


class Questions(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._open: dict[int, Question] = {}
        """The open questions by kind: the server asks one of each kind at a time."""

    def current_state(self) -> Iterator[QuestionsChanged]:
        yield self._snapshot()

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        if known.guid is None and self._open:
            self._open.clear()
            self.emit(self._snapshot())

    @handles
    def _ask(self, request: ConfirmationRequest) -> None:
        self._open[request.type] = Question(kind=request.type, context=request.context, text=request.text)
        self.emit(self._snapshot())

    @handles
    def _expire(self, done: ConfirmationDone) -> None:
        question = self._open.get(done.type)
        if question and question.context == done.context:
            if done.type not in _SETTLED_BY_THE_SERVER:
                self.emit(Send(message=_response(question, accept=False)))
            self._close(question)

    @handles
    def _on_answered(self, answered: QuestionAnswered) -> None:
        if self._open.get(answered.question.kind) == answered.question:
            self._close(answered.question)

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        """Closes a question that a replayed client has answered."""
        if isinstance(response := traffic.message, ConfirmationResponse):
            question = self._open.get(response.type)
            if question and question.context == response.context:
                self._close(question)

    def _close(self, question: Question) -> None:
        del self._open[question.kind]
        self.emit(self._snapshot())

    def _snapshot(self) -> QuestionsChanged:
        return QuestionsChanged(questions=tuple(self._open.values()))
