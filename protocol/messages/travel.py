"""Recalls, portal storms and the weather."""

from protocol.codec import F32, U32, ClientText, GameAction, GameEvent, ServerMessage
from protocol.messages.movement import Position


class TeleToLifestone(GameAction, sub_opcode=0x0063):
    pass


class TeleToMarketplace(GameAction, sub_opcode=0x028D):
    pass


class TeleToHouse(GameAction, sub_opcode=0x0262):
    pass


class TeleToMansion(GameAction, sub_opcode=0x0278):
    pass


class RecallAllegianceHometown(GameAction, sub_opcode=0x02AB):
    pass


class TeleToPkArena(GameAction, sub_opcode=0x0027):
    pass


class TeleToPklArena(GameAction, sub_opcode=0x0026):
    pass


class AdvocateTeleport(GameAction, sub_opcode=0x00D6):
    """An administrator clicked on the map."""

    name: ClientText = ""
    position: Position


class PortalStormBrewing(GameEvent, sub_opcode=0x02C9):
    extent: F32


class PortalStormImminent(GameEvent, sub_opcode=0x02CA):
    extent: F32


class PortalStorm(GameEvent, sub_opcode=0x02CB):
    pass


class PortalStormSubsided(GameEvent, sub_opcode=0x02CC):
    pass


class AdminEnvirons(ServerMessage, opcode=0xEA60):
    """A fog or a sound that an administrator has called up."""

    effect: U32
