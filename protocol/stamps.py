"""Decides whether an update about an object is newer than what we have. Nothing else compares stamps.

Each object has nine 16-bit stamps, which wrap. ACE never checks those a client sends, so the rules are all ours.
"""

from enum import Enum, auto
from functools import lru_cache

from protocol.messages.movement import ReportStamps, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import ObjDescEvent, ObjectStamps, ParentEvent, PickupEvent, SetState

UNKNOWN_STAMP = -1
"""Older than every other stamp: for an object that was described before a capture began."""


def is_newer(incoming: int, stored: int) -> bool:
    if UNKNOWN_STAMP in (incoming, stored):
        return incoming > stored
    if abs(incoming - stored) <= 0x7FFF:
        return incoming > stored
    return incoming < stored


def is_older(incoming: int, stored: int) -> bool:
    return is_newer(stored, incoming)


def is_same_instance(incoming: int, stored: int) -> bool:
    return stored in (incoming, UNKNOWN_STAMP)


def wrong_instance_reason(incoming: int, stored: int) -> str:
    return f"it is for instance {incoming}, and this is instance {stored}"


def stale_reason(what: str, incoming: int, stored: int, incoming_instance: int, instance: int) -> str:
    """Explains why an update was rejected as stale."""
    if not is_same_instance(incoming_instance, instance):
        return wrong_instance_reason(incoming_instance, instance)
    return f"its {what} stamp is {incoming}, and {stored} has already been seen"


class KeyStamps:
    """The one-byte stamps of an object's properties, with a separate counter for each property.

    An object's description does not include them, so the first update of each property is always accepted.
    """

    __slots__ = ("_latest",)

    def __init__(self) -> None:
        self._latest: dict[tuple[str, int], int] = {}

    def latest(self, table: str, key: int) -> int:
        return self._latest[table, key]

    def admit(self, table: str, key: int, stamp: int) -> bool:
        if (stamp - self._latest.get((table, key), stamp)) % 0x100 >= 0x80:
            return False
        self._latest[table, key] = stamp
        return True


class Route(Enum):
    STALE = auto()
    FORCED = auto()
    TELEPORT = auto()
    NORMAL = auto()


class PropertyStamps:
    """The stamps of an object's state, appearance and motion. Each `admit_` method stores the stamp that it accepts."""

    __slots__ = ("appearance", "instance", "movement", "server_control", "state")

    def __init__(self, stamps: ObjectStamps) -> None:
        self.instance = stamps.instance
        self.state = stamps.state
        self.appearance = stamps.appearance
        self.movement = stamps.movement
        self.server_control = stamps.server_control

    def admit_description(self, stamps: ObjectStamps) -> bool:
        """Whether to accept a description. The caller then replaces every stamp: a reloaded object restarts them."""
        return not is_older(stamps.instance, self.instance)

    def admit_state(self, update: SetState) -> bool:
        if not is_same_instance(update.instance_stamp, self.instance) or not is_newer(update.state_stamp, self.state):
            return False
        self.state = update.state_stamp
        return True

    def admit_appearance(self, update: ObjDescEvent) -> bool:
        if not is_same_instance(update.instance_stamp, self.instance) or not is_newer(
            update.appearance_stamp, self.appearance
        ):
            return False
        self.appearance = update.appearance_stamp
        return True

    def admit_motion(self, update: UpdateMotion) -> bool:
        if (
            not is_same_instance(update.instance_stamp, self.instance)
            or not is_newer(update.movement_stamp, self.movement)
            or is_older(update.server_control_stamp, self.server_control)
        ):
            return False
        self.movement = update.movement_stamp
        self.server_control = update.server_control_stamp
        return True


@lru_cache(maxsize=256)
def _report_stamps(instance: int, server_control: int, teleport: int, force_position: int) -> ReportStamps:
    """Cached, since a report is made at every step and its stamps seldom change."""
    return ReportStamps(
        instance=instance, server_control=server_control, teleport=teleport, force_position=force_position
    )


class MovementStamps:
    """The stamps of an object's position and velocity. Each `admit_` method stores the stamps that it accepts."""

    __slots__ = ("force_position", "instance", "position", "server_control", "teleport", "vector")

    def __init__(self, stamps: ObjectStamps) -> None:
        self.instance = stamps.instance
        self.position = stamps.position
        self.vector = stamps.vector
        self.teleport = stamps.teleport
        self.server_control = stamps.server_control
        self.force_position = stamps.force_position

    def admit_position(self, update: UpdatePosition, *, ours: bool) -> Route:
        if not is_same_instance(update.instance_stamp, self.instance):
            return Route.STALE
        forced = ours and is_newer(update.force_position_stamp, self.force_position)
        if forced and update.teleport_stamp == self.teleport:
            route = Route.FORCED
        elif not is_newer(update.position_stamp, self.position) or is_older(update.teleport_stamp, self.teleport):
            return Route.STALE
        else:
            route = Route.TELEPORT if is_newer(update.teleport_stamp, self.teleport) else Route.NORMAL
        self.position = update.position_stamp
        self.teleport = update.teleport_stamp
        if forced:  # A teleport that overtook a forced position also carries its stamp.
            self.force_position = update.force_position_stamp
        return route

    def admit_vector(self, update: VectorUpdate) -> bool:
        if not is_same_instance(update.instance_stamp, self.instance) or not is_newer(update.vector_stamp, self.vector):
            return False
        self.vector = update.vector_stamp
        return True

    def admit_removal(self, update: PickupEvent | ParentEvent) -> bool:
        """Whether to accept that the object was picked up or wielded. A ParentEvent has only its holder's instance."""
        if isinstance(update, PickupEvent) and not is_same_instance(update.instance_stamp, self.instance):
            return False
        if not is_newer(update.position_stamp, self.position):
            return False
        self.position = update.position_stamp
        return True

    def admit_teleport_notice(self, teleport_stamp: int) -> bool:
        """Whether a PlayerTeleport is current. It stores nothing, or the next position would not be a teleport."""
        return not is_older(teleport_stamp, self.teleport)

    def has_reached(self, teleport_stamp: int) -> bool:
        return not is_older(self.teleport, teleport_stamp)

    def is_current(self, reported: ReportStamps) -> bool:
        """Whether a client sent its report after it had heard of the latest teleport and forced position."""
        is_behind = is_older(reported.teleport, self.teleport) or is_older(reported.force_position, self.force_position)
        return reported.instance == self.instance and not is_behind

    def for_report(self) -> ReportStamps:
        return _report_stamps(self.instance, self.server_control, self.teleport, self.force_position)
