"""Walks game data with no server. The usual actors move a body that is described to them here."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel

from actors.messages.movement import Frame
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.messages.world import AbilitiesChanged
from actors.runtime.runner import Runner
from app.failures import BadInputError
from app.game_data import GameDataChoice
from app.wiring import viewer_actors
from physics.coordinates import Pose, heading_of, is_indoors, landblock_origin, to_wire
from physics.locations import Placement
from physics.motion.abilities import Abilities
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages import objects
from resources.dat.models import MotionTable, Setup
from resources.library import Library
from resources.world import Cell, load_cell, load_landblock
from resources.world.cells import cell_at, corner_rows
from resources.world.placements import transformed

if TYPE_CHECKING:
    from app.desktop.shell import Shell

_VIEWER = 0x50000001
_HUMAN, _HUMAN_MOTIONS = 0x02000001, 0x09000001
_ABILITIES = Abilities(run_skill=300, jump_skill=200, load=0.0)
_ABOVE_FEET = 0.5
"""The height in metres of the point that decides which cell a body is in."""


def standing_pose(library: Library, placement: Placement) -> Pose:
    """Returns where to stand: on the ground or the cell's floor, unless a height was given."""
    (cell_id, point, z), rotation = placement
    block, (east, north) = load_landblock(library, cell_id >> 16), landblock_origin(cell_id >> 16)
    if block is None:
        raise BadInputError(f"The files in {library.data.folder} have no landblock {cell_id >> 16:04X}.")
    if block.is_dungeon and not is_indoors(cell_id):
        cell_id, point = block.cell_ids.start, None
    cell = load_cell(library, cell_id) if cell_id in block.cell_ids else None
    if is_indoors(cell_id) and cell is None:
        raise BadInputError(f"The files in {library.data.folder} have no usable cell 0x{cell_id:08X}.")
    x, y = (point[0] - east, point[1] - north) if point else (0.0, 0.0)
    if cell and point is None:
        x, y, z = _middle_of_floor(cell)
    z = block.height_at(x, y) if z is None else z
    if cell is None:
        cell_id = cell_at(library, block.id, (x, y, z + _ABOVE_FEET)) or cell_id
    return Pose(cell_id, east + x, north + y, z, heading_of(rotation) if rotation else 0.0)


def _middle_of_floor(cell: Cell) -> list[float]:
    """Returns the middle of the polygon that faces up the most area, or of the cell's underside if none does."""
    vertices, best, most = cell.structure.vertices, [*np.add(cell.low, cell.high)[:2] / 2, cell.low[2]], 0.0
    for _, rows in corner_rows(vertices, cell.structure.physics.polygons):
        corners = transformed(cell.matrix, vertices.positions[rows])
        if (area := np.cross(corners, np.roll(corners, -1, axis=0))[:, 2].sum()) > most:
            best, most = corners.mean(axis=0), area
    return [float(each) for each in best]


async def view_game_data(shell: "Shell", choice: GameDataChoice, pose: Pose, *, then_stop: bool = False) -> None:
    """Runs until it is cancelled or, with `then_stop`, until the body has been placed."""
    assert choice.library
    bus, is_placed = shell.bus, asyncio.Event()
    bus.publish(WorldReset())
    runner = Runner(bus, viewer_actors(bus, choice))
    with ExitStack() as stack:
        if then_stop:
            stack.callback(bus.route(Frame, lambda _: is_placed.set()))
        else:
            stack.callback(bus.publish, PhaseChanged(phase=Phase.CLOSED))
        for message in _arrival(choice.library, pose):
            bus.publish(message)
        async with asyncio.TaskGroup() as group:
            running = group.create_task(runner.run())
            await is_placed.wait()
            running.cancel()


def _arrival(library: Library, pose: Pose) -> Iterator[BaseModel]:
    """Yields what a server would say. Files that have no human get a placeholder."""
    physics = objects.PhysicsDescription(
        state=PhysicsState.GRAVITY | PhysicsState.EDGE_SLIDE,
        position=to_wire(pose),
        setup=None if library.data.lacks(Setup, _HUMAN) else _HUMAN,
        motion_table=None if library.data.lacks(MotionTable, _HUMAN_MOTIONS) else _HUMAN_MOTIONS,
        stamps=objects.ObjectStamps(),
    )
    game = objects.GameDescription(
        name="Viewer", class_id=1, item_type=ItemType.CREATURE, description_flags=DescriptionFlag.PLAYER
    )
    yield PhaseChanged(phase=Phase.VIEWING)
    yield AbilitiesChanged(abilities=_ABILITIES)
    yield objects.PlayerCreate(guid=_VIEWER)
    yield objects.CreateObject(guid=_VIEWER, appearance=objects.Appearance(), physics=physics, game=game)
