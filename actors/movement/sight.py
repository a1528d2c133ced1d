"""Which entities the server has forgotten telling us of. It sends nothing when one passes out of sight."""

from collections.abc import Iterable

FORGOTTEN_AFTER = 25.0
_LOOK_EVERY = 1.0


class Sight:
    def __init__(self) -> None:
        self.deadline: float | None = None
        self._far_since: dict[int, float] = {}
        self._taken: set[int] = set()

    def look_soon(self, now: float) -> None:
        if self.deadline is None:
            self.deadline = now + _LOOK_EVERY

    def seen(self, guid: int) -> None:
        self._far_since.pop(guid, None)
        self._taken.discard(guid)

    def taken(self, guid: int, now: float) -> None:
        """In another's pack, it is as good as far away."""
        self._taken.add(guid)
        self.look_soon(now)

    def look(self, far: Iterable[int], now: float) -> list[int]:
        """Those of the guids that have been out of sight for too long."""
        self._far_since = {guid: self._far_since.get(guid, now) for guid in (*far, *self._taken)}
        self.deadline = now + _LOOK_EVERY if self._far_since else None
        return [guid for guid, since in self._far_since.items() if now - since >= FORGOTTEN_AFTER]
