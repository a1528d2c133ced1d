"""Questions: the server's open yes-or-no confirmations."""

from collections.abc import Iterator

from actors.messages.items import Answer, Question, QuestionsChanged
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Send
from actors.messages.world import PlayerKnown
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
from protocol.enums import ConfirmationType
from protocol.messages.character import ConfirmationDone, ConfirmationRequest, ConfirmationResponse

_SETTLED_BY_THE_SERVER = (ConfirmationType.SWEAR_ALLEGIANCE, ConfirmationType.FELLOWSHIP)
"""Kinds that ACE closes on expiry. Any other blocks the next of its kind until the client declines it."""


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
            self._settle(question, None if done.type in _SETTLED_BY_THE_SERVER else False)

    @handles
    def _answer(self, answer: Answer) -> None:
        if self._open.get(answer.question.kind) == answer.question:
            self._settle(answer.question, answer.accept)
            self.emit(RequestFinished(request=answer, outcome=Outcome.ANSWERED))
        else:
            self.emit(RequestFinished(request=answer, outcome=Outcome.GONE, reason="The question has lapsed."))

    def _settle(self, question: Question, accept: bool | None) -> None:
        del self._open[question.kind]
        if accept is not None:
            self.emit(Send(message=ConfirmationResponse(type=question.kind, context=question.context, accepted=accept)))
        self.emit(self._snapshot())

    def _snapshot(self) -> QuestionsChanged:
        return QuestionsChanged(questions=tuple(self._open.values()))
