"""Our fellowship, allegiance, friends, titles and options, and requests about them and about salvaging."""

from typing import NamedTuple

from actors.messages.base import ActorMessage
from actors.messages.character import Vitals
from actors.messages.entity import Entity
from actors.messages.requests import Intent
from protocol.character_options import Option
from protocol.enums import DescriptionFlag


class Fellow(NamedTuple):
    guid: int
    name: str
    level: int
    vitals: Vitals


class Fellowship(NamedTuple):
    name: str = ""
    members: tuple[Fellow, ...] = ()
    """Including ourselves."""
    leader: Fellow | None = None
    """None for a moment after the leader has left, and in a capture that missed the fellowship's description."""
    is_open: bool = False
    """Whether every member may recruit."""
    is_locked: bool = False
    shares_experience: bool = False

    def member(self, guid: int | None) -> Fellow | None:
        return next((each for each in self.members if each.guid == guid), None)

    def is_led_by(self, guid: int | None) -> bool:
        return self.leader is not None and self.leader.guid == guid


class FellowshipChanged(ActorMessage):
    fellowship: Fellowship | None


class CreateFellowship(Intent):
    name: str


class Recruit(Intent):
    guid: int


class Dismiss(Intent):
    guid: int


class PassLead(Intent):
    guid: int


class OpenFellowship(Intent):
    is_open: bool


class LeaveFellowship(Intent):
    disband: bool = False


class AllegianceMember(NamedTuple):
    guid: int
    name: str
    level: int
    rank: int
    is_online: bool
    patron: int | None
    """The guid of the member above it in the part of the tree that we are sent. None for the monarch."""


class Allegiance(NamedTuple):
    """The part of the tree that the server tells us of: the monarch, our patron, ourselves and our vassals."""

    name: str
    size: int
    """How many members the whole allegiance has."""
    followers: int
    """How many are below us."""
    rank: int
    monarch: AllegianceMember
    patron: AllegianceMember | None
    vassals: tuple[AllegianceMember, ...]
    members: tuple[AllegianceMember, ...]
    """All of those and ourselves, from the top down."""

    @property
    def ties(self) -> tuple[AllegianceMember, ...]:
        """The members with whom we can break: our patron and our vassals."""
        return (self.patron, *self.vassals) if self.patron else self.vassals


class AllegianceChanged(ActorMessage):
    allegiance: Allegiance | None


class Swear(Intent):
    guid: int


class BreakOath(Intent):
    guid: int


class RefreshAllegiance(Intent):
    pass


class Friend(NamedTuple):
    guid: int
    name: str
    is_online: bool


class FriendsChanged(ActorMessage):
    friends: tuple[Friend, ...]


class Befriend(Intent):
    name: str


class Unfriend(Intent):
    guid: int


class TitlesChanged(ActorMessage):
    titles: tuple[int, ...] = ()
    shown: int | None = None


class ShowTitle(Intent):
    title: int


class OptionsChanged(ActorMessage):
    options: frozenset[Option]
    """Those that are on."""


class SetOption(Intent):
    option: Option
    on: bool


class Salvage(Intent):
    guids: tuple[int, ...]


def why_not_salvage(item: Entity) -> str:
    """Returns why one of our items cannot be salvaged, or "" if it can."""
    if not (item.game.material and item.game.workmanship):
        return f"The {item.name} has no material to salvage."
    if item.flags & DescriptionFlag.RETAINED:
        return f"The {item.name} is retained."
    return f"Take off the {item.name} first." if item.wielder else ""
