"""Yes-or-no questions to a player."""

from collections.abc import Callable

from app.sandbox.features.handlers import in_world
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import ConfirmationType
from protocol.messages.character import ConfirmationDone, ConfirmationRequest, ConfirmationResponse

TIMEOUT = 30.0


def ask(world: World, player: Player, text: str, then: Callable[[bool], None]) -> None:
    """Asks the player a question and calls `then` with the answer, unless another such question is open."""
    # As on ACE, a question that has timed out stays open until the client answers it.
    _ask(
        world,
        player,
        ConfirmationType.YES_OR_NO,
        text,
        then,
        lambda: player.send_chat("The time to answer has run out."),
    )


def ask_on_behalf(
    world: World, asker: Player, player: Player, kind: ConfirmationType, what: str, accepted: Callable[[], None]
) -> None:
    """Puts one player's offer of `what` to another, and tells the first if it comes to nothing."""

    def answer(yes: bool) -> None:
        if asker in world and yes:
            accepted()
        elif asker in world:
            asker.send_chat(f"{player.name} has declined your offer of {what}.")

    def expire() -> None:
        del player.questions[kind]
        if asker in world:
            asker.send_chat(f"{player.name} did not respond to your offer of {what}.")

    if not _ask(world, player, kind, asker.name, answer, expire):
        asker.send_chat(f"{player.name} is busy.")


def _ask(
    world: World, player: Player, kind: int, text: str, then: Callable[[bool], None], expire: Callable[[], None]
) -> bool:
    if kind in player.questions:
        return False
    player.questions_asked += 1
    context = player.questions_asked
    question = player.questions[kind] = context, then

    def time_out() -> None:
        if player.questions.get(kind) is question:
            player.send(ConfirmationDone(type=kind, context=context))
            expire()

    player.send(ConfirmationRequest(type=kind, context=context, text=text))
    world.after(TIMEOUT, player, time_out)
    return True


@in_world(ConfirmationResponse)
def _answer(world: World, player: Player, response: ConfirmationResponse) -> None:
    if (question := player.questions.get(response.type)) and question[0] == response.context:
        player.questions.pop(response.type)[1](bool(response.accepted))
