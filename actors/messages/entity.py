"""An entity as everyone but WorldState sees it: an immutable value, with what follows from its properties."""

from enum import StrEnum
from typing import NamedTuple

from actors.messages.base import ActorMessage
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages.objects import Appearance, GameDescription

_SMALL_ITEM_TYPES = 0xFBEF
_SIGN_TYPES = ItemType.MISC | ItemType.WRITABLE


class Kind(StrEnum):
    PLAYER = "player"
    NPC = "npc"
    MONSTER = "monster"
    DOOR = "door"
    PORTAL = "portal"
    LIFESTONE = "lifestone"
    SIGN = "sign"
    ITEM = "item"
    OTHER = "other"


class KindSize(NamedTuple):
    """In metres, before the entity's own scale."""

    pick_radius: float
    pick_height: float
    """Of the pick sphere's centre."""
    indicator_height: float
    body_radius: float
    """A guess for when there is no game data."""


_CREATURE_SIZE = KindSize(1.0, 0.9, 1.8, 0.48)
SIZES = {
    Kind.PLAYER: _CREATURE_SIZE,
    Kind.NPC: _CREATURE_SIZE,
    Kind.MONSTER: _CREATURE_SIZE,
    Kind.DOOR: KindSize(1.5, 1.2, 2.4, 0.5),
    Kind.PORTAL: KindSize(2.0, 1.2, 2.4, 0.9),
    Kind.LIFESTONE: KindSize(2.0, 1.2, 2.4, 0.7),
    Kind.SIGN: KindSize(1.0, 0.9, 2.5, 0.15),
    Kind.ITEM: KindSize(0.4, 0.1, 0.8, 0.1),
    Kind.OTHER: KindSize(1.0, 0.9, 1.5, 0.3),
}
PICK_REACH = max(size.pick_height + size.pick_radius for size in SIZES.values())
"""No pick sphere reaches farther than this from its entity's origin."""

_KINDS_BY_FLAG = {
    DescriptionFlag.PLAYER: Kind.PLAYER,
    DescriptionFlag.DOOR: Kind.DOOR,
    DescriptionFlag.PORTAL: Kind.PORTAL,
    DescriptionFlag.LIFESTONE: Kind.LIFESTONE,
}


def kind_of(game: GameDescription) -> Kind:
    flags = game.description_flags
    for flag, kind in _KINDS_BY_FLAG.items():
        if flags & flag.value:
            return kind
    if game.item_type & ItemType.CREATURE:
        return Kind.MONSTER if flags & DescriptionFlag.ATTACKABLE and not flags & DescriptionFlag.VENDOR else Kind.NPC
    if flags & DescriptionFlag.STUCK and game.item_type & _SIGN_TYPES:
        return Kind.SIGN  # No flag marks a sign.
    return Kind.ITEM if game.item_type & _SMALL_ITEM_TYPES else Kind.OTHER


class Entity(ActorMessage):
    """It has no position: poses are in the `Frame`."""

    guid: int
    kind: Kind
    game: GameDescription
    appearance: Appearance
    state: int
    """The physics state, as the server sent it."""
    setup: int | None = None
    scale: float = 1.0
    container: int | None = None
    wielder: int | None = None

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def flags(self) -> int:
        return self.game.description_flags

    @property
    def size(self) -> KindSize:
        return SIZES[self.kind]

    @property
    def is_creature(self) -> bool:
        return self.kind in (Kind.PLAYER, Kind.NPC, Kind.MONSTER)

    @property
    def ethereal(self) -> bool:
        return bool(self.state & PhysicsState.ETHEREAL.value)

    @property
    def hidden(self) -> bool:
        return bool(self.state & PhysicsState.HIDDEN.value)

    @property
    def drawn(self) -> bool:
        return not self.state & (PhysicsState.NO_DRAW.value | PhysicsState.HIDDEN.value)

    @property
    def lit(self) -> bool:
        """It gives off light."""
        return bool(self.state & PhysicsState.LIGHTING.value)

    @property
    def carried(self) -> bool:
        return bool(self.container or self.wielder)

    @property
    def loose(self) -> bool:
        """The Use key picks it up rather than using it."""
        is_pack = self.flags & DescriptionFlag.REQUIRES_PACK_SLOT or self.game.item_capacity
        return not (self.is_creature or self.carried or is_pack or self.flags & DescriptionFlag.STUCK)
