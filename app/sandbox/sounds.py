"""The game's numbers for the sounds that the sandbox plays."""

LIFESTONE_ON = 0x51
PICK_UP_ITEM = 0x8F
DROP_ITEM = 0x90
LOCKED = 0x94
