"""Recalls, portal storms and the weather."""

from protocol.codec import F32, U32, ClientText, GameAction, GameEvent, ServerMessage
from protocol.messages.movement import Position


class TeleToLifestone(GameAction, sub_opcode=0x0063):
    """Recalls the player to its lifestone."""


class TeleToMarketplace(GameAction, sub_opcode=0x028D):
    """Recalls the player to the Marketplace."""


class TeleToHouse(GameAction, sub_opcode=0x0262):
    """Recalls the player to its house."""


class TeleToMansion(GameAction, sub_opcode=0x0278):
    """Recalls the player to its allegiance's mansion or villa."""


class RecallAllegianceHometown(GameAction, sub_opcode=0x02AB):
    """Recalls the player to its allegiance's hometown."""


class TeleToPkArena(GameAction, sub_opcode=0x0027):
    """Recalls the player to the PK arena."""


class TeleToPklArena(GameAction, sub_opcode=0x0026):
    """Recalls the player to the PK Lite arena."""


class AdvocateTeleport(GameAction, sub_opcode=0x00D6):
    """Teleports a staff member to the place that they clicked on the map."""

    name: ClientText = ""
    position: Position


class PortalStormBrewing(GameEvent, sub_opcode=0x02C9):
    extent: F32


class PortalStormImminent(GameEvent, sub_opcode=0x02CA):
    extent: F32


class PortalStorm(GameEvent, sub_opcode=0x02CB):
    """A portal storm is teleporting the player away. ACE sends it only at a developer's command."""


class PortalStormSubsided(GameEvent, sub_opcode=0x02CC):
    """The portal storm is over."""


class AdminEnvirons(ServerMessage, opcode=0xEA60):
    """Sets or clears the fog's colour, or plays an ambient sound."""

    effect: U32
