"""Going places."""

import math

from actors.messages.entity import Entity
from actors.messages.walking import Follow, WalkTo
from app.client.arguments import checking_arguments
from app.client.core import ClientCore
from app.failures import BadInputError
from physics.coordinates import Pose
from physics.locations import Location, LocationError, parse_location
from physics.validation import are_sane

WALK_TIMEOUT = 300.0


@checking_arguments
class WalkingMixin(ClientCore):
    async def walk_to(
        self,
        target: Entity | Pose | str,
        *,
        within: float | None = None,
        run: bool = True,
        timeout: float = WALK_TIMEOUT,
    ) -> None:
        """Goes to an entity, a pose or a written location: round walls, up and down stairs, and opening doors.

        It stops `within` so many metres: by default an entity's use radius, 0.5 of a point, or 3 of a place written
        without a height. It tracks an entity that moves. With no game data it goes straight. Raises `NoRouteError` if
        there is no way, `LockedError` if a locked door bars it, and `ActionCancelledError` if the player takes over.
        """
        _check_distance(within)
        if isinstance(target, str) and self.query(target):
            raise BadInputError(f"{target!r} is a name, not a location. Walk to `await me.find({target!r})`.")
        if isinstance(target, str | Pose):
            request = WalkTo(target=_location_of(target), within=within, run=bool(run))
            name = target if isinstance(target, str) else f"a point in 0x{target.cell:08X}"
        else:
            request, name = WalkTo(target=target.guid, within=within, run=bool(run)), target.name
        await self.perform(request, f"walk to {name}", timeout)

    async def follow(
        self, target: Entity, *, within: float = 2.0, run: bool = True, timeout: float | None = None
    ) -> None:
        """Keeps up with a creature, and stands `within` so many metres whenever it stops.

        It never returns: cancel its task, or start a `walk_to` or an `attack`. It raises `GoneError` when the creature
        leaves or teleports, and otherwise as `walk_to` does.
        """
        _check_distance(within)
        await self.perform(Follow(target=target.guid, within=within, run=bool(run)), f"follow {target.name}", timeout)


def _check_distance(within: float | None) -> None:
    if within is not None and not 0.1 <= within < math.inf:
        raise BadInputError(f"`within` is in metres, from 0.1 up. It cannot be {within!r}.")


def _location_of(target: Pose | str) -> Location:
    if isinstance(target, Pose):
        if not are_sane(*target[1:]):
            raise BadInputError(f"{target} is not a real position.")
        return Location(target.cell, (target.x, target.y), target.z)
    try:
        return parse_location(target)
    except LocationError as error:
        raise BadInputError(str(error)) from None
