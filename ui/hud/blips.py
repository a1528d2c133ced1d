"""Computes the radar's blips. In their coordinates, up is the way that the player faces and the rim is at 1."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from actors.messages.entity import Entity, Kind, radar_range
from protocol.enums import DescriptionFlag
from ui.scene.indicator import Color, blip_color
from ui.world_view import WorldView

DIM_BEYOND = 5.0
"""A blip is dimmed from this many metres above or below the player."""
_PK_FLAGS = DescriptionFlag.PLAYER_KILLER.value | DescriptionFlag.PK_LITE.value


class Shape(Enum):
    PLUS = auto()
    ALLEGIANCE = auto()
    LEADER = auto()
    FELLOW = auto()
    FOE = auto()


class Blip(NamedTuple):
    guid: int
    right: float
    up: float
    color: Color
    shape: Shape
    dim: bool


def blips(world: WorldView) -> list[Blip]:
    frame, here = world.frame, world.pose(world.player)
    if frame is None or here is None:
        return []
    me, radius = world.entities.get(frame.player or 0), radar_range(here.cell)
    offsets = frame.positions - here.point
    rows = np.flatnonzero(np.hypot(offsets[:, 0], offsets[:, 1]) <= radius)
    sin, cos = (ratio(math.radians(here.heading)) / radius for ratio in (math.sin, math.cos))
    leader = world.fellowship.leader.guid if world.fellowship and world.fellowship.leader else None
    found = []
    for guid, (east, north, rise) in zip(frame.guids[rows].tolist(), offsets[rows].tolist(), strict=True):
        entity = world.entities.get(guid)
        if entity and entity is not me and entity.on_radar and entity.drawn:
            is_fellow = guid in world.fellows
            shape = (Shape.LEADER if guid == leader else Shape.FELLOW) if is_fellow else _shape(entity, me)
            color = blip_color(entity, fellow=is_fellow)
            found.append(
                Blip(guid, east * cos - north * sin, east * sin + north * cos, color, shape, abs(rise) >= DIM_BEYOND)
            )
    return found


def _shape(entity: Entity, me: Entity | None) -> Shape:
    if entity.kind is not Kind.PLAYER or me is None:
        return Shape.PLUS
    if me.game.monarch and me.game.monarch == entity.game.monarch:
        return Shape.ALLEGIANCE
    return Shape.FOE if entity.flags & me.flags & _PK_FLAGS else Shape.PLUS
