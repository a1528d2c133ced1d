"""The server's yes-or-no questions, and our answers."""

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent


class Question(ActorMessage):
    """The server wants a yes or a no, and waits about 30 s for it."""

    kind: int
    """A `ConfirmationType`."""
    context: int
    text: str
    asker: str = ""
    """The name of the player who invites us to a fellowship or offers an oath."""


class QuestionsChanged(ActorMessage):
    questions: tuple[Question, ...]


class Answer(Intent):
    question: Question
    accept: bool


class QuestionAnswered(ActorMessage):
    """The answer has been sent, so Questions can close it."""

    question: Question
