"""Standing at a chest or a vendor, until we walk away."""

from actors.messages.movement import Frame, OwnBodyChanged
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus

_BODIES = 2.5
"""Metres between origins that two bodies and a step aside account for, beyond the use radius."""


class Visitor(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._frame: Frame | None = None
        self._host: int | None = None
        self._reach = 0.0

    def _walk_away(self, host: int) -> None:
        raise NotImplementedError

    def _visit(self, host: int | None) -> None:
        self._host = host
        if host in self.entities:
            self._reach = max(self.entities[host].game.use_radius or 0.0, self._distance() or 0.0) + _BODIES

    @handles
    def _see(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _check_reach(self, changed: OwnBodyChanged) -> None:
        host = self._host
        if host is not None and (changed.report is None or (self._distance() or 0.0) > self._reach):
            self._host = None
            self._walk_away(host)

    def _distance(self) -> float | None:
        return self._frame.distance(self.player, self._host) if self._frame else None
