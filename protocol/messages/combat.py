"""Stances, attacks and deaths."""

from typing import Annotated

from protocol.codec import U32, GameAction, Named
from protocol.enums import CombatMode


class ChangeCombatMode(GameAction, sub_opcode=0x0053):
    mode: Annotated[U32, Named(CombatMode)]
