"""Fellowships: ours, with its members' vitals, and the requests about it."""

from collections.abc import Iterator

from actors.messages.character import Vital, Vitals
from actors.messages.requests import Outcome
from actors.messages.session import Send
from actors.messages.social import (
    CreateFellowship,
    Dismiss,
    Fellow,
    Fellowship,
    FellowshipChanged,
    LeaveFellowship,
    OpenFellowship,
    PassLead,
    Recruit,
)
from actors.requests.policy import Order, Policy, Steps, request_steps
from actors.requests.sources import StateSource
from actors.requests.task import NO_ANSWER, RequestError, RequestTask, not_sent
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from actors.social.steps import ANSWER_TIMEOUT, SOCIAL, confirm, other_player, refusal_by
from protocol.character_options import Option
from protocol.messages import fellowship as wire
from protocol.messages.login import LoggedOff, ServerReady
from protocol.messages.objects import DeleteObject

_NOT_LEADER_FULL_OR_LOCKED = (0x041D, 0x041E, 0x0518)
_IGNORING = "{} is not accepting fellowship requests"
_RECRUITING_REFUSALS = (
    _IGNORING,
    "{} is busy.",
    "{} is already a member of a fellowship",
    "{} has declined your offer of fellowship",
    "{} did not respond to your offer of fellowship",
)


class Fellowships(StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._ours: Fellowship | None = None

    def current_state(self) -> Iterator[FellowshipChanged]:
        yield FellowshipChanged(fellowship=self._ours)

    @handles
    def _describe(self, update: wire.FellowshipFullUpdate) -> None:
        if (described := update.fellowship) is None:
            self._set(None)
            return
        if self._ours is None:  # ACE sends vitals only to a client that says it is showing them.
            self.emit(Send(message=wire.FellowshipUpdateRequest(on=True)))
        members = {guid: _fellow(guid, each) for guid, each in described.members.items()}
        flags = map(bool, (described.open, described.locked, described.shares_experience))
        self._set(Fellowship(described.name, tuple(members.values()), members.get(described.leader), *flags))

    @handles
    def _update(self, update: wire.FellowshipUpdateFellow) -> None:
        members = {each.guid: each for each in (self._ours.members if self._ours else ())}
        self._set_members(members | {update.guid: _fellow(update.guid, update.fellow)})

    @handles
    def _remove(self, left: wire.FellowQuit | wire.FellowDismissed) -> None:
        if left.guid == left.recipient:
            self._set(None)
        elif self._ours:
            self._set_members({each.guid: each for each in self._ours.members if each.guid != left.guid})

    @handles
    def _end(self, _: wire.FellowshipDisband | ServerReady | LoggedOff) -> None:
        self._set(None)

    def _set_members(self, members: dict[int, Fellow]) -> None:
        ours = self._ours or Fellowship()
        self._set(ours._replace(members=tuple(members.values()), leader=ours.leader and members.get(ours.leader.guid)))

    def _set(self, ours: Fellowship | None) -> None:
        if ours != self._ours:
            self._ours = ours
            self.emit(FellowshipChanged(fellowship=ours))


def _fellow(guid: int, sent: wire.Fellow) -> Fellow:
    health, stamina = Vital(sent.health, sent.max_health), Vital(sent.stamina, sent.max_stamina)
    return Fellow(guid, sent.name, sent.level, Vitals(health, stamina, Vital(sent.mana, sent.max_mana)))


@request_steps(SOCIAL)
def _create(request: CreateFellowship, task: RequestTask) -> Steps[Fellowship]:
    if task.world.fellowship:  # ACE would make a second one, and leave us listed in the first.
        raise not_sent("Leave your fellowship first.")
    if not request.name.strip():
        raise not_sent("A fellowship needs a name.")
    shares = Option.SHARE_EXPERIENCE in task.world.options
    create = wire.FellowshipCreate(name=request.name.strip(), shares_experience=shares)
    yield from confirm(task, create, lambda: _latest(task).is_led_by(task.world.player))
    return _latest(task)


@request_steps(Policy("recruiting", Order.AT_ONCE, receives=(FellowshipChanged, DeleteObject)))
def _recruit(request: Recruit, task: RequestTask) -> Steps[None]:
    world = task.world
    ahead = world.tasks[: world.tasks.index(task)]
    earlier = [each for each in ahead if isinstance(each.request, Recruit) and each.request.guid == request.guid]
    while not all(each.finished for each in earlier):  # The server would call the player busy, and both would fail.
        task.check_stop()
        yield None
    if _ours(task).member(request.guid) and request.guid != world.player:
        return
    if not _ours(task).is_open:
        _check_leading(task)
    player = other_player(task, request.guid)

    def has_joined() -> bool:
        return any(each.fellowship and each.fellowship.member(player.guid) for each in task.recorded(FellowshipChanged))

    def refusal() -> RequestError | None:
        if world.fellowship is None:
            return RequestError(Outcome.GONE, "You are no longer in the fellowship.")
        return refusal_by(task, player, _NOT_LEADER_FULL_OR_LOCKED, _RECRUITING_REFUSALS)

    task.send(wire.FellowshipRecruit(guid=player.guid))
    yield from task.wait(lambda: has_joined() or refusal() or task.stop, world.now + ANSWER_TIMEOUT)
    if not (yield from task.look_for(has_joined, give_up=lambda: True)):
        error = refusal() or RequestError(Outcome.TIMED_OUT, NO_ANSWER)
        if _IGNORING.format("") in error.reason:
            raise RequestError(error.outcome, f"{error.reason} Their option IGNORE_FELLOWSHIP_REQUESTS is on.")
        raise error


@request_steps(SOCIAL)
def _dismiss(request: Dismiss, task: RequestTask) -> Steps[None]:
    _check_leading(task, request.guid)
    yield from confirm(task, wire.FellowshipDismiss(guid=request.guid), lambda: not _latest(task).member(request.guid))


@request_steps(SOCIAL)
def _pass_lead(request: PassLead, task: RequestTask) -> Steps[None]:
    _check_leading(task, request.guid)
    assign = wire.FellowshipAssignNewLeader(guid=request.guid)
    yield from confirm(task, assign, lambda: _latest(task).is_led_by(request.guid))


@request_steps(SOCIAL)
def _open(request: OpenFellowship, task: RequestTask) -> Steps[None]:
    _check_leading(task)
    change = wire.FellowshipChangeOpenness(open=request.is_open)
    yield from confirm(task, change, lambda: task.world.fellowship and _latest(task).is_open == request.is_open)


@request_steps(SOCIAL)
def _leave(request: LeaveFellowship, task: RequestTask) -> Steps[None]:
    _ours(task)
    if request.disband:
        _check_leading(task)
    yield from confirm(task, wire.FellowshipQuit(disband=request.disband), lambda: task.world.fellowship is None)


def _latest(task: RequestTask) -> Fellowship:
    return task.world.fellowship or Fellowship()


def _ours(task: RequestTask) -> Fellowship:
    if task.world.fellowship is None:
        raise not_sent("You belong to no fellowship.")
    return task.world.fellowship


def _check_leading(task: RequestTask, other_member: int | None = None) -> None:
    ours = _ours(task)
    if not ours.is_led_by(task.world.player):
        raise not_sent("Only the fellowship's leader can do that.")
    if other_member is not None and (other_member == task.world.player or not ours.member(other_member)):
        raise not_sent("That is not another member of the fellowship.")
