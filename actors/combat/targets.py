"""Targets: whose health we follow, and who attacked us last. The server reports on one creature at a time."""

from collections.abc import Callable, Iterator

from pydantic import BaseModel

from actors.messages.combat import AttackEnded, AttackStarted, HealthMeasured, MeasureHealth, SelectLastAttacker
from actors.messages.entity import Kind, fraction
from actors.messages.interaction import Select, SelectionChanged, Toast
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged, Send
from actors.messages.world import EntityRemoved, PlayerKnown
from actors.requests.sequential import REPLY_TIME
from actors.runtime.actor import WorldReader, earliest, handles
from actors.runtime.bus import Bus
from protocol.messages.combat import QueryHealth, UpdateHealth
from protocol.messages.properties import PrivateUpdatePropertyInstanceId

_CURRENT_ATTACKER = 11


class Targets(WorldReader):
    """Follows the health of the selection, or else of our target. Like the original client, it never queries NPCs."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._phase = Phase.CONNECTING
        self._selected: int | None = None
        self._attacked: int | None = None
        self._last_attacker: int | None = None
        self._followed = 0
        self._latest: HealthMeasured | None = None
        self._pending: list[tuple[MeasureHealth, float]] = []

    @property
    def deadline(self) -> float | None:
        return earliest(*(due for _, due in self._pending))

    def current_state(self) -> Iterator[BaseModel]:
        if self._latest:
            yield self._latest

    def wake(self) -> None:
        self._answer(lambda _, due: due <= self.now, Outcome.TIMED_OUT, "The server did not answer.")

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._phase = changed.phase

    @handles
    def _on_selection_changed(self, changed: SelectionChanged) -> None:
        self._selected = changed.guid
        self._follow()

    @handles
    def _on_attack(self, event: AttackStarted | AttackEnded) -> None:
        self._attacked = event.request.target if isinstance(event, AttackStarted) else None
        self._follow()

    @handles
    def _on_entity_removed(self, removed: EntityRemoved) -> None:
        self._answer(lambda guid, _: guid == removed.guid, Outcome.GONE, "It went away.")

    @handles
    def _measure(self, request: MeasureHealth) -> None:
        entity = self.entities.get(request.guid)
        if entity is None:
            self.emit(RequestFinished(request=request, outcome=Outcome.GONE, reason="It is not there."))
        elif not entity.is_creature or not self._phase.is_playing:
            reason = "Not in world" if entity.is_creature else f"{entity.name} is not a creature."
            self.emit(RequestFinished(request=request, outcome=Outcome.NOT_SENT, reason=reason))
        else:
            self._pending.append((request, self.now + REPLY_TIME))
            self._query(entity.guid)

    @handles
    def _on_update_health(self, update: UpdateHealth) -> None:
        self._latest = HealthMeasured(guid=update.guid, fraction=fraction(update.fraction))
        self.emit(self._latest)
        self._answer(lambda guid, _: guid == update.guid, Outcome.ANSWERED)

    @handles
    def _on_attacker(self, update: PrivateUpdatePropertyInstanceId) -> None:
        if update.key == _CURRENT_ATTACKER and update.value:
            self._last_attacker = update.value

    @handles
    def _on_player_known(self, _: PlayerKnown) -> None:
        self._last_attacker = self._latest = None

    @handles
    def _select_last_attacker(self, _: SelectLastAttacker) -> None:
        if self._last_attacker in self.entities:
            self.emit(Select(guid=self._last_attacker))
        else:
            self.emit(Toast(text="No attacker is in sight"))

    def _answer(self, matches: Callable[[int, float], bool], outcome: Outcome, reason: str = "") -> None:
        for request, due in [(request, due) for request, due in self._pending if matches(request.guid, due)]:
            self._pending.remove((request, due))
            self.emit(RequestFinished(request=request, outcome=outcome, reason=reason))
        self._follow()

    def _follow(self) -> None:
        candidates = (self.entities.get(guid) for guid in (self._selected, self._attacked))
        wanted = next((each.guid for each in candidates if each and each.kind in (Kind.MONSTER, Kind.PLAYER)), 0)
        if not self._phase.is_playing:
            self._followed = 0
        elif wanted != self._followed and not self._pending:
            self._query(wanted)

    def _query(self, guid: int) -> None:
        self._followed = guid
        self.emit(Send(message=QueryHealth(guid=guid)))
