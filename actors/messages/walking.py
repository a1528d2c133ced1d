"""Messages for walking a route that the client has planned."""

from pydantic import Field, SkipValidation

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from physics.body import Body
from physics.coordinates import Pose
from physics.locations import Location
from physics.motion.orders import Ending


class WalkTo(Intent):
    """Walks to an entity or a place. Answered within 15 minutes. A new one cancels the last."""

    target: int | Location
    """An entity's guid, or a place."""
    within: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    run: bool = True


class BodiesWanted(ActorMessage):
    target: int | None


class BodiesKnown(ActorMessage):
    """Answers `BodiesWanted` with copies of the bodies, which another thread may use."""

    walker: SkipValidation[Body | None]
    target: SkipValidation[Body | None]
    others: SkipValidation[tuple[Body, ...]]


class FollowPath(ActorMessage):
    """Walks through the corners in order. Answered by one `PathEnded`."""

    corners: tuple[Pose, ...]
    run: bool


class DropPath(ActorMessage):
    pass


class PathEnded(ActorMessage):
    ending: Ending
    obstacle: int | None = None
    """The guid of what blocked the way."""
