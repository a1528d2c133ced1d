"""Targets: whose health we follow, and who attacked us last. The server reports on one creature at a time."""

from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.combat import (
    Attacked,
    HealthMeasured,
    HealthWanted,
    MeasureHealth,
    SelectLastAttacker,
)
from actors.messages.entity import Kind, fraction
from actors.messages.interaction import Select, TargetChanged, Toast
from actors.messages.movement import Frame
from actors.messages.requests import Outcome
from actors.messages.session import Phase, PhaseChanged, Send
from actors.messages.world import PlayerKnown
from actors.requests.policy import Order, Policy, Steps, request_steps
from actors.requests.task import NO_ANSWER, RequestError, RequestTask, not_sent
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.messages.combat import DefenderNotification, EvasionDefenderNotification, QueryHealth, UpdateHealth
from protocol.messages.properties import PrivateUpdatePropertyInstanceId

_CURRENT_ATTACKER = 11


@request_steps(Policy("health", Order.AT_ONCE, receives=(HealthMeasured,), in_portal_space=True))
def _measure(request: MeasureHealth, task: RequestTask) -> Steps[float]:
    creature = task.entity(request.guid)
    if not creature.is_creature:
        raise not_sent(f"{creature.name} is not a creature.")

    def answers() -> list[HealthMeasured]:
        return [each for each in task.received(HealthMeasured) if each.guid == creature.guid]

    task.world.emit(HealthWanted(guid=creature.guid))
    if not (yield from task.look_for(answers, give_up=lambda: creature.guid not in task.world.entities)):
        task.entity(creature.guid)
        raise RequestError(Outcome.TIMED_OUT, NO_ANSWER)
    return answers()[-1].fraction


class Targets(WorldReader):
    """Follows the health of the combat target. Like the original client, it never queries NPCs."""

    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._phase = Phase.CONNECTING
        self._frame: Frame | None = None
        self._target: int | None = None
        self._last_attacker: int | None = None
        self._followed = 0
        self._latest: HealthMeasured | None = None

    def current_state(self) -> Iterator[BaseModel]:
        if self._latest:
            yield self._latest

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._phase = changed.phase

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _on_target_changed(self, changed: TargetChanged) -> None:
        self._target = changed.guid
        self._follow()

    @handles
    def _on_health_wanted(self, wanted: HealthWanted) -> None:
        self._query(wanted.guid)

    @handles
    def _on_update_health(self, update: UpdateHealth) -> None:
        self._latest = HealthMeasured(guid=update.guid, fraction=fraction(update.fraction))
        self.emit(self._latest)
        self._follow()

    @handles
    def _on_attacker(self, update: PrivateUpdatePropertyInstanceId) -> None:
        if update.key == _CURRENT_ATTACKER and update.value:
            self._note_attacker(update.value)

    @handles
    def _on_blow(self, blow: DefenderNotification | EvasionDefenderNotification) -> None:
        """A blow has only a name, and ACE gives the guid only when it changes. Of namesakes, the nearest is taken."""
        last = self.entities.get(self._last_attacker)
        if last and last.name == blow.name and not last.is_dead:
            self._note_attacker(last.guid)
        elif (nearest := self._nearest_called(blow.name)) is not None:
            self._note_attacker(nearest)

    def _nearest_called(self, name: str) -> int | None:
        distances = {
            each.guid: distance
            for each in self.entities.values()
            if each.name == name and each.kind in (Kind.MONSTER, Kind.PLAYER) and not each.is_dead
            if self._frame and (distance := self._frame.distance(self.player, each.guid)) is not None
        }
        return min(distances, key=distances.__getitem__, default=None)

    def _note_attacker(self, guid: int) -> None:
        self._last_attacker = guid
        if self._phase.is_playing:  # A replay's viewer chooses what is selected.
            self.emit(Attacked(attacker=guid))

    @handles
    def _on_player_known(self, _: PlayerKnown) -> None:
        self._last_attacker = self._latest = None

    @handles
    def _select_last_attacker(self, _: SelectLastAttacker) -> None:
        if self._last_attacker in self.entities:
            self.emit(Select(guid=self._last_attacker))
        else:
            self.emit(Toast(text="No attacker is in sight"))

    def _follow(self) -> None:
        wanted = self._target or 0
        if not self._phase.is_playing:
            self._followed = 0
        elif wanted != self._followed:
            self._query(wanted)

    def _query(self, guid: int) -> None:
        self._followed = guid
        self.emit(Send(message=QueryHealth(guid=guid)))
