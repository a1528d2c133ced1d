"""The motion commands that only a server starts, as the low 16 bits of the game's numbers."""

from protocol.enums import AttackHeight

RELOAD = 0x16
EAT = 0x1A
DRINK = 0x1B
AIM = 0x1E
CAST_AT_OTHER = 0x2B
CAST_ON_SELF = 0x2D
ATTUNE = 0x57
HEAL_SELF = 0x10E
HEAL_OTHER = 0x10F
LOG_OUT = 0x11E
LIFESTONE_RECALL = 0x153
MARKETPLACE_RECALL = 0x166
SLASHES: dict[int, int] = {AttackHeight.HIGH: 0x5B, AttackHeight.MEDIUM: 0x5C, AttackHeight.LOW: 0x5D}
UNARMED_ATTACKS: dict[int, int] = {AttackHeight.HIGH: 0x62, AttackHeight.MEDIUM: 0x63, AttackHeight.LOW: 0x64}
