"""Recalling to the lifestone or the marketplace."""

from actors.messages.combat import Place, Recall
from actors.messages.requests import Outcome
from actors.messages.session import Phase
from actors.requests.policy import ACTIONS, Policy, Steps, Stop, request_steps
from actors.requests.task import NO_ANSWER, RequestError, RequestTask
from protocol import errors
from protocol.enums import ChatType
from protocol.messages.chat import SystemChat
from protocol.messages.travel import TeleToLifestone, TeleToMarketplace
from protocol.players import plain_name

RECALL_TIMEOUT = 30.0
_ANIMATION = {Place.LIFESTONE: 15.0, Place.MARKETPLACE: 13.9}
"""Seconds before which the game's recalls do not teleport."""
_LONGEST_ANIMATION = 16.5
_ACTIONS = {Place.LIFESTONE: TeleToLifestone, Place.MARKETPLACE: TeleToMarketplace}


@request_steps(Policy(ACTIONS, stops_on=(Stop.DIED,)))
def _recall(request: Recall, task: RequestTask) -> Steps[None]:
    world = task.world
    yield from task.until_ready()
    task.send(_ACTIONS[request.place]())
    yield from _expect_start(task)
    began, earlier = world.now, len(task.teleported_from)

    def has_failed() -> bool:
        """One that is withdrawn goes on, since the server stays busy with it."""
        return bool(task.errors_among({errors.MOVED_TOO_FAR})) or task.stop not in (None, Stop.WITHDRAWN)

    def teleports() -> int:
        return len(task.teleported_from) - earlier

    yield from task.wait(lambda: teleports() or has_failed(), began + RECALL_TIMEOUT)
    if teleports() and (world.now < began + _ANIMATION[request.place] or task.errors_among({errors.TELEPORTED})):
        # Something else may have teleported us. If so, the server refuses the recall when its animation ends.
        yield from task.wait(lambda: teleports() > 1 or has_failed(), began + _LONGEST_ANIMATION)
        task.check_stop()
    while teleports() and world.phase is Phase.PORTAL_SPACE:  # Session limits the stay.
        yield None
    if teleports():
        yield from task.catch_up()
    if refusals := task.errors_among({errors.MOVED_TOO_FAR}):
        raise RequestError(*Stop.TELEPORTED.value) if teleports() else RequestError(Outcome.REFUSED, *refusals.values())
    if not teleports():
        raise RequestError(Outcome.TIMED_OUT, NO_ANSWER)


def _expect_start(task: RequestTask) -> Steps[None]:
    """Waits for the line that tells everyone nearby that we are recalling."""
    name = plain_name(task.entity(task.world.player or 0).name)

    def has_started() -> bool:
        lines = (line.text for line in task.received(SystemChat) if line.chat_type == ChatType.RECALL)
        return any(plain_name(text).startswith(f"{name} ") for text in lines)

    def reasons() -> list[str]:
        """With no lifestone, ACE refuses in an ordinary line of chat."""
        lines = [line.text for line in task.received(SystemChat) if line.chat_type == ChatType.BROADCAST]
        return task.refusals() or lines

    if not (yield from task.look_for(has_started, give_up=reasons)):
        raise RequestError(Outcome.REFUSED, reasons()[-1]) if reasons() else RequestError(Outcome.TIMED_OUT, NO_ANSWER)
