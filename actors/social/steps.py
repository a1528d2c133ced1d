"""The steps that the social requests share."""

from collections.abc import Callable, Container

from actors.messages.entity import Entity, Kind
from actors.messages.requests import Outcome
from actors.requests.policy import Policy, Steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol.codec import GameAction
from protocol.messages.chat import SystemChat
from protocol.messages.objects import DeleteObject
from protocol.players import plain_name

SOCIAL = Policy("social", in_portal_space=True)
"""For what the server does or refuses at once."""
ANSWER_TIMEOUT = 40.0
"""Seconds that we wait for another player's answer. ACE gives them 30, and then tells us."""


def confirm(task: RequestTask, message: GameAction, effect: Callable[[], object]) -> Steps[None]:
    """Sends a message, and raises unless its effect shows by the end of the server's answer."""
    task.is_answered_in_text = True
    task.send(message)
    yield from task.ping()
    reasons = task.refusals() or [line.text for line in task.received(SystemChat)]
    if not (yield from task.look_for(effect, give_up=lambda: True)):
        raise RequestError(Outcome.REFUSED, " ".join(reasons) or "The server ignored it.")


def other_player(task: RequestTask, guid: int) -> Entity:
    player = task.entity(guid)
    if player.kind is not Kind.PLAYER or guid == task.world.player:
        raise not_sent(f"{player.name} is not another player.")
    return player


def refusal_by(
    task: RequestTask, player: Entity, codes: Container[int], phrases: tuple[str, ...] = ()
) -> RequestError | None:
    """Returns the error, if the server has refused what we asked of a player or the player has logged off.

    ACE refuses with one of the codes, or in a line of chat. `phrases` are such lines, with {} for the player's name.
    """
    starts = tuple(phrase.format(plain_name(player.name)).casefold() for phrase in phrases)
    lines = [
        each.text for each in task.recorded(SystemChat) if each.text.replace("+", "").casefold().startswith(starts)
    ]
    if reasons := lines or list(task.errors_among(codes).values()):
        return RequestError(Outcome.REFUSED, reasons[0])
    if any(each.guid == player.guid for each in task.recorded(DeleteObject)):
        return RequestError(Outcome.GONE, f"{player.name} has left.")
    return None
