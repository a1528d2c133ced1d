"""Yes-or-no questions to a player."""

from collections.abc import Callable

from app.sandbox.features.handlers import in_world
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import ConfirmationType
from protocol.messages.character import ConfirmationDone, ConfirmationRequest, ConfirmationResponse

TIMEOUT = 30.0
_TYPE = ConfirmationType.YES_OR_NO


def ask(world: World, player: Player, text: str, then: Callable[[bool], None]) -> None:
    """Asks the player a question and calls `then` with the answer, unless another question is open."""
    # As on ACE, a question that has timed out stays open until the client answers it.
    if player.on_answer:
        return
    player.questions_asked += 1
    context, player.on_answer = player.questions_asked, then

    def time_out() -> None:
        if player.on_answer and player.questions_asked == context:
            player.send(ConfirmationDone(type=_TYPE, context=context))
            player.send_chat("The time to answer has run out.")

    player.send(ConfirmationRequest(type=_TYPE, context=context, text=text))
    world.after(TIMEOUT, player, time_out)


@in_world(ConfirmationResponse)
def _answer(world: World, player: Player, response: ConfirmationResponse) -> None:
    if player.on_answer and (response.type, response.context) == (_TYPE, player.questions_asked):
        then, player.on_answer = player.on_answer, None
        then(bool(response.accepted))
