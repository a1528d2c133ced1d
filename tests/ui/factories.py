"""Factories for entities and frames."""

import numpy as np

from actors.messages.entity import Entity, Kind, kind_of
from actors.messages.movement import Frame
from app.sandbox import village
from physics.coordinates import outdoor_pose
from protocol.enums import Command, DescriptionFlag, ItemType
from protocol.messages.objects import Appearance, GameDescription

ME = 0x50000001

_DESCRIPTIONS = {
    Kind.PLAYER: (ItemType.CREATURE, DescriptionFlag.PLAYER),
    Kind.NPC: (ItemType.CREATURE, 0),
    Kind.MONSTER: (ItemType.CREATURE, DescriptionFlag.ATTACKABLE),
    Kind.DOOR: (ItemType.MISC, DescriptionFlag.DOOR),
    Kind.PORTAL: (ItemType.PORTAL, DescriptionFlag.PORTAL),
    Kind.LIFESTONE: (ItemType.LIFESTONE, DescriptionFlag.LIFESTONE),
    Kind.SIGN: (ItemType.MISC, DescriptionFlag.STUCK),
    Kind.ITEM: (ItemType.SPELL_COMPONENT, 0),
    Kind.OTHER: (ItemType.USELESS, 0),
}


def entity(guid, kind, name="Thing", *, flags=0, radar_color=None, state=0, **more):
    item_type, usual = _DESCRIPTIONS[kind]
    game = GameDescription(
        name=name, class_id=7, item_type=item_type, description_flags=usual | flags, radar_color=radar_color
    )
    return Entity(guid=guid, kind=kind_of(game), game=game, appearance=Appearance(), state=state, **more)


def frame(spots, *, player=ME, commands=None, travel=None, heights=None, airborne=()):
    """Returns a frame. `spots` maps each guid to its east, north and heading in the village."""
    commands, travel, heights = commands or {}, travel or {}, heights or {}
    poses = [
        outdoor_pose(village.LANDBLOCK, x, y, village.GROUND + heights.get(guid, 0), heading)
        for guid, (x, y, heading) in spots.items()
    ]
    return Frame(
        step=1 / 30,
        player=player,
        guids=np.array(list(spots), np.uint32),
        cells=np.array([pose.cell for pose in poses], np.uint32),
        positions=np.array([pose[1:4] for pose in poses]).reshape(-1, 3),
        headings=np.array([pose.heading for pose in poses], float),
        travel=np.array([travel.get(guid, (0, 0, 0)) for guid in spots], float).reshape(-1, 3),
        turned=np.zeros(len(spots)),
        commands=np.array([commands.get(guid, Command.READY).short for guid in spots], np.uint16),
        grounded=np.array([guid not in airborne for guid in spots], bool),
        speeds=np.tile([1.0, 0.0, 0.0], (len(spots), 1)),
        stances=np.full(len(spots), Command.NON_COMBAT.short, np.uint16),
        actions={},
    )
