"""Explains why an entity cannot be seen or selected."""

from collections.abc import Callable, Iterator

from actors.messages.entity import Entity
from actors.messages.inspector import Absence, AbsenceKind
from physics.coordinates import Pose, is_indoors, landblocks_apart
from physics.rays import PICK_RANGE
from protocol.enums import DescriptionFlag, PhysicsState
from resources.dat import DatError
from resources.dat.meshes import GfxObj
from resources.library import Library
from resources.world import load_cell, parts_of
from ui.world_view import WorldView

Explain = Callable[[int], list[str]]

NO_REASON = "Nothing known keeps it from being seen or selected."

_STATES = {
    PhysicsState.HIDDEN: "It is hidden, as players are in portal space: it is not drawn and cannot be selected.",
    PhysicsState.NO_DRAW: "Its state says not to draw it, so a click passes through it.",
    PhysicsState.CLOAKED: "It is cloaked: servers tell only staff of it.",
}


def reasons_unseen(world: WorldView, guid: int, fog: float) -> list[str]:
    """Returns a sentence for each reason. `fog` is the distance in metres beyond which nothing is drawn."""
    if absence := world.absent.get(guid):
        return [_absence_reason(absence)]
    entity = world.entities.get(guid)
    if entity is None:
        return ["No message that is still remembered names this guid."]
    reasons = [sentence for bit, sentence in _STATES.items() if entity.state & bit]
    if entity.translucency >= 1:
        reasons.append("It is wholly transparent.")
    if entity.flags & DescriptionFlag.UI_HIDDEN:
        reasons.append("It is marked as hidden from the interface, so the original client would not select it.")
    reasons += _location_reasons(world, entity, fog)
    if world.library:
        reasons += _model_reasons(world.library, entity)
    return reasons


def _absence_reason(absence: Absence) -> str:
    if absence.kind is AbsenceKind.REMOVED:
        return f"It was removed at {absence.cause.time:.2f} s: {absence.reason}."
    return f"The server never created it. It was {absence.reason} at {absence.cause.time:.2f} s."


def _location_reasons(world: WorldView, entity: Entity, fog: float) -> Iterator[str]:
    here, there = world.pose(world.player), world.pose(entity.guid)
    if holder := entity.container or entity.wielder:
        who = "you" if holder == world.player else world.label(holder)
        yield f"It is {'carried' if entity.container else 'wielded'} by {who}."
    elif there is None:
        yield "It has no place in the landscape: it is out of sight, was picked up, or has no valid position."
    elif here and entity.guid != world.player:
        distance = world.distance(entity.guid) or 0.0
        if landblocks_apart(here.cell, there.cell) > 1:
            yield f"It is {distance:,.0f} m away, beyond the next landblock, and will soon be forgotten."
        elif distance > fog:
            yield f"It is {distance:,.0f} m away, and the fog closes in at {fog:,.0f} m."
        elif distance > PICK_RANGE:
            yield f"It is {distance:,.0f} m away, and a click reaches {PICK_RANGE:.0f} m from the camera."
        if world.library:
            yield from _cell_reasons(world.library, here, there)


def _cell_reasons(library: Library, here: Pose, there: Pose) -> Iterator[str]:
    ours, theirs = (load_cell(library, pose.cell) if is_indoors(pose.cell) else None for pose in (here, there))
    if is_indoors(there.cell) and theirs is None:
        yield f"Its cell, 0x{there.cell:08X}, is not in the data files."
        return
    open_to_sky = all(cell is None or cell.seen_from_outside for cell in (ours, theirs))
    if not (open_to_sky or here.cell == there.cell or (ours and there.cell in ours.record.visible_cells)):
        where = f"in cell 0x{there.cell:08X}" if theirs else "outdoors"
        yield f"It is {where}, which cannot be seen from your cell, 0x{here.cell:08X}."


def _model_reasons(library: Library, entity: Entity) -> Iterator[str]:
    if not entity.setup:
        yield "The server gave it no model, so it is drawn as a simple shape."
        return
    try:
        parts = parts_of(library, entity.setup)
    except DatError:
        yield f"Its model, 0x{entity.setup:08X}, is missing from the data files or damaged."
        return
    if missing := [part.mesh for part in parts if library.find(GfxObj, part.mesh) is None]:
        yield f"{len(missing)} of its model's parts are missing or damaged, the first being 0x{missing[0]:08X}."
