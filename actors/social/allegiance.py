"""Allegiances: our part of the tree, swearing and breaking."""

from collections.abc import Iterator

from actors.messages.movement import Halt, OrderEnded
from actors.messages.requests import Outcome
from actors.messages.session import Send
from actors.messages.social import Allegiance, AllegianceChanged, AllegianceMember, BreakOath, RefreshAllegiance, Swear
from actors.requests.action import WALK_FAILURES
from actors.requests.policy import Policy, Steps, Stop, request_steps
from actors.requests.sources import StateSource
from actors.requests.task import NO_ANSWER, RequestError, RequestTask, not_sent
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from actors.social.steps import ANSWER_TIMEOUT, SOCIAL, confirm, other_player, refusal_by
from physics.motion.orders import WALK_TIMEOUT
from protocol.messages import allegiance as wire
from protocol.messages.login import LoggedOff, ServerReady
from protocol.messages.objects import DeleteObject
from protocol.messages.player import PlayerDescription

_RANK = 30
"""The key of the player's integer property."""
_ONLINE = 0x1
_SWEARING_CODES = (*range(0x040B, 0x0414), 0x048E, 0x04E7, 0x058C)
_IGNORED = "Your offer of allegiance was ignored"
_SWEARING_REFUSALS = (
    _IGNORED,
    "{} is busy.",
    "{} has declined your offer of allegiance",
    "{} did not respond to your offer of allegiance",
    "{} already has the maximum",
    "{} is not accepting allegiance requests",
    "You cannot swear allegiance to {}",
    "You are banned from joining {}",
)


class Allegiances(StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._update: wire.AllegianceUpdate | None = None
        self._logins: dict[int, bool] = {}
        """Whether each member who has come or gone since that update is online."""
        self._ours: Allegiance | None = None

    def current_state(self) -> Iterator[AllegianceChanged]:
        yield AllegianceChanged(allegiance=self._ours)

    @handles
    def _ask_at_login(self, description: PlayerDescription) -> None:
        if description.ints.get(_RANK):  # Unasked, ACE sends the tree only when it changes.
            self.emit(Send(message=wire.AllegianceUpdateRequest(on=True)))

    @handles
    def _describe(self, message: wire.AllegianceUpdate | ServerReady | LoggedOff) -> None:
        self._update, self._logins = message if isinstance(message, wire.AllegianceUpdate) else None, {}
        self._publish()

    @handles
    def _note_login(self, login: wire.AllegianceLoginNotification) -> None:
        if self._ours and any(each.guid == login.guid for each in self._ours.members):
            self._logins[login.guid] = bool(login.online)
            self._publish()

    def _publish(self) -> None:
        ours = self._tree(self._update) if self._update else None
        if ours != self._ours:
            self._ours = ours
            self.emit(AllegianceChanged(allegiance=ours))

    def _tree(self, update: wire.AllegianceUpdate) -> Allegiance | None:
        def member(sent: wire.Member, patron: int | None) -> AllegianceMember:
            is_online = self._logins.get(sent.guid, bool(sent.flags & _ONLINE))
            return AllegianceMember(sent.guid, sent.name, sent.level, sent.rank, is_online, patron)

        tree = update.allegiance
        if tree.monarch is None or not tree.vassals:
            return None
        members = (member(tree.monarch, None), *(member(each.member, each.patron) for each in tree.vassals))
        above = next((each.patron for each in members if each.guid == update.recipient), None)
        return Allegiance(
            name=tree.name,
            size=tree.total_members,
            followers=tree.total_vassals,
            rank=update.rank,
            monarch=members[0],
            patron=next((each for each in members if each.guid == above), None),
            vassals=tuple(each for each in members if each.patron == update.recipient),
            members=members,
        )


@request_steps(Policy("swearing", stops_on=(Stop.DIED,), receives=(OrderEnded, DeleteObject)))
def _swear(request: Swear, task: RequestTask) -> Steps[None]:
    world, patron = task.world, other_player(task, request.guid)
    if world.allegiance and world.allegiance.patron:
        raise not_sent(f"You are already sworn to {world.allegiance.patron.name}.")

    def is_sworn() -> object:
        return world.allegiance and world.allegiance.patron and world.allegiance.patron.guid == patron.guid

    def refusal() -> RequestError | None:
        """ACE says nothing if we do not get there."""
        walk = next((each for each in task.recorded(OrderEnded) if each.name == "walk"), None)
        if walk and walk.ending in WALK_FAILURES:
            return RequestError(*WALK_FAILURES[walk.ending])
        return refusal_by(task, patron, _SWEARING_CODES, _SWEARING_REFUSALS)

    task.send(wire.SwearAllegiance(patron=patron.guid))
    yield from task.wait(lambda: is_sworn() or refusal() or task.stop, world.now + WALK_TIMEOUT + ANSWER_TIMEOUT)
    if task.stop is Stop.WITHDRAWN and world.order and world.order.target == patron.guid:
        world.emit(Halt(cancel_request=True))
    if not (yield from task.look_for(is_sworn, give_up=lambda: True)):
        error = refusal() or RequestError(Outcome.TIMED_OUT, NO_ANSWER)
        if error.reason.startswith(_IGNORED):
            raise RequestError(error.outcome, f"{error.reason} Their option IGNORE_ALLEGIANCE_REQUESTS is on.")
        raise error


@request_steps(SOCIAL)
def _break(request: BreakOath, task: RequestTask) -> Steps[None]:
    def is_tied() -> bool:
        return any(each.guid == request.guid for each in (task.world.allegiance.ties if task.world.allegiance else ()))

    if not is_tied():
        raise not_sent("That is neither your patron nor your vassal.")
    yield from confirm(task, wire.BreakAllegiance(guid=request.guid), lambda: not is_tied())


@request_steps(SOCIAL._replace(receives=(wire.AllegianceUpdate,)))
def _refresh(request: RefreshAllegiance, task: RequestTask) -> Steps[None]:
    yield from confirm(task, wire.AllegianceUpdateRequest(on=True), lambda: task.recorded(wire.AllegianceUpdate))
