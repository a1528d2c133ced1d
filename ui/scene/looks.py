"""Which of our own figures stands in for each kind of entity. The rest of the scene knows only a `Look`."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from actors.messages.entity import Entity, Kind
from protocol.enums import DescriptionFlag
from resources import creatures, fixtures
from resources.rigs import Figure
from resources.shapes import Color

_CLOTHES = ((58, 110, 190), (186, 62, 58), (66, 142, 96), (142, 90, 176), (214, 148, 56), (52, 148, 160))
_HIDES = ((160, 108, 70), (132, 134, 146), (120, 140, 80), (176, 92, 68), (196, 168, 116))


class Look(NamedTuple):
    figure: Figure
    dye: Color
    height: float
    """In metres before the entity's scale, as is `shadow`, a radius."""
    shadow: float
    aura: Color
    """Black for none."""
    idle_rate: float
    """Turns of its idle clip each second; 0 if it stands still."""


class _StandIn(NamedTuple):
    build: Callable[[], Figure]
    height: float
    shadow: float = 0.0
    dyes: tuple[Color, ...] = _CLOTHES
    aura: Color = (0, 0, 0)
    idle_rate: float = 0.0


_STAND_INS = {
    Kind.PLAYER: _StandIn(creatures.adventurer, 1.85, 0.6),
    Kind.NPC: _StandIn(creatures.villager, 1.85, 0.6),
    Kind.MONSTER: _StandIn(creatures.beast, 1.3, 0.9, _HIDES),
    Kind.DOOR: _StandIn(fixtures.door, 2.6),
    Kind.PORTAL: _StandIn(fixtures.portal, 2.4, aura=(150, 60, 255), idle_rate=0.12),
    Kind.LIFESTONE: _StandIn(fixtures.lifestone, 2.4, 1.2, aura=(30, 96, 190), idle_rate=0.1),
    Kind.SIGN: _StandIn(fixtures.sign, 2.5, 0.35),
    Kind.ITEM: _StandIn(fixtures.item, 0.4, 0.32),
    Kind.OTHER: _StandIn(fixtures.chest, 0.7, 0.7),
}


def look_of(entity: Entity) -> Look:
    kind = Kind.OTHER if entity.kind is Kind.ITEM and entity.flags & DescriptionFlag.STUCK else entity.kind
    stand_in = _STAND_INS[kind]
    dye = stand_in.dyes[zlib.crc32(entity.name.encode(errors="replace")) % len(stand_in.dyes)]
    return Look(_figure(kind), dye, stand_in.height, stand_in.shadow, stand_in.aura, stand_in.idle_rate)


@cache
def _figure(kind: Kind) -> Figure:
    return _STAND_INS[kind].build()
