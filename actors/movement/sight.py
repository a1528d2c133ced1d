"""Which entities the server has forgotten telling us of. It sends nothing when one passes out of sight."""

import math
from collections.abc import Iterable

FORGOTTEN_AFTER = 25.0
KEPT_FOR = FORGOTTEN_AFTER + 10.0
"""A return that the server handled in time is heard of later, by as much as it takes to notice an outage."""
_LOOK_EVERY = 1.0


class Sight:
    """To forget what the server thinks we know would hide it for good, so an outage starts the count again."""

    def __init__(self) -> None:
        self.deadline: float | None = None
        self._far_since: dict[int, float] = {}
        self._taken: set[int] = set()
        self._forgotten: set[int] = set()
        self._in_touch_since = -math.inf

    def note_link(self, now: float, *, stalled: bool) -> None:
        self._in_touch_since = math.inf if stalled else now

    def look_soon(self, now: float) -> None:
        if self.deadline is None:
            self.deadline = now + _LOOK_EVERY

    def seen(self, guid: int) -> None:
        self._far_since.pop(guid, None)
        self._taken.discard(guid)
        self._forgotten.discard(guid)

    def described_again(self, guid: int, now: float) -> None:
        """If it was overdue, the server did forget. What it does not now describe has gone."""
        was_overdue = guid not in self._taken and now - self._far_since.get(guid, now) >= FORGOTTEN_AFTER
        if was_overdue and not self._forgotten:
            self._forgotten.update(each for each, since in self._far_since.items() if now - since >= FORGOTTEN_AFTER)

    def taken(self, guid: int, now: float) -> None:
        """In another's pack, it is as good as far away."""
        self._taken.add(guid)
        self.look_soon(now)

    def look(self, far: Iterable[int], now: float) -> list[int]:
        """Those of the guids that have been out of sight for too long."""
        self._far_since = {guid: self._far_since.get(guid, now) for guid in (*far, *self._taken)}
        self.deadline = now + _LOOK_EVERY if self._far_since else None
        gone, self._forgotten = self._forgotten, set()
        for guid, since in self._far_since.items():
            if now - max(since, self._in_touch_since) >= (FORGOTTEN_AFTER if guid in self._taken else KEPT_FOR):
                gone.add(guid)
        return sorted(gone)
