"""Lays out what is shown over the scene: names, the notes of sketches and the target indicator."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import PICK_REACH, Entity
from physics.coordinates import is_indoors
from ui.scene.assets.geometry import Floats
from ui.scene.camera import NEAR, Viewpoint
from ui.scene.entities.bodies import Bodies, Slots
from ui.scene.entities.instances import EntityInstances
from ui.scene.indicator import Color, blip_color, indicator
from ui.scene.render_frame import Label, RenderFrame
from ui.scene.scene_assets import LABEL_RANGE, SceneAssets
from ui.scene.sketch import Sketch
from ui.scene.terrain.occlusion import clearance_of_doors
from ui.world_view import WorldView

_MAX_NAMES, _MAX_NOTES = 20, 200
_DOOR_DEPTH = 1.5
"""Metres before a door's middle within which the line of sight may meet that door itself, or its other leaf."""
_ONES, _UP = np.ones(3), np.array([0.0, 0.0, 1.0])


def mark_selection(frame: RenderFrame, world: WorldView, instances: EntityInstances) -> int | None:
    """Adds the target indicator to the frame. Returns the slot of the marked body, if there is one."""
    entity = world.selected
    if entity is None or entity.carried:
        entity = world.entities.get(world.target or 0)
    slot = instances.slot(entity.guid) if entity and entity.guid != world.player else None
    if entity is None or slot is None:
        return None
    frame.marks = indicator(entity, instances.bodies.position[slot], frame.view.world_to_clip, frame.viewport)
    frame.mark_color = _color_of(entity, world)
    return slot


def names_of(
    frame: RenderFrame, world: WorldView, assets: SceneAssets, slots: Slots, focus: Floats, eye_cell: int
) -> list[Label]:
    """Returns the names of nearby bodies that no wall or shut door hides: the selection's, then the nearest first."""
    bodies = assets.instances.bodies
    distances = np.sqrt(np.square(bodies.position.take(slots, axis=0) - focus) @ _ONES)
    if selected := assets.instances.slot(world.selection):
        distances[slots == selected] = 0
    near = ((distances < LABEL_RANGE) & (bodies.drawn & ~bodies.fixed)[slots]).nonzero()[0]
    near = near[distances[near].argsort()[:_MAX_NAMES]]
    if not len(near):
        return []
    slots, opacities = slots[near], np.minimum(4 - 4 / LABEL_RANGE * distances[near], 1).tolist()
    feet, rises = bodies.position[slots], (bodies.high[slots, 2] * bodies.scale[slots])[:, None] * _UP
    chests, walled = feet + 0.7 * rises, np.zeros(len(slots), bool)
    if assets.landscape:
        walled = assets.landscape.walls.occluded(focus, frame.view.eye, chests, outdoors=not is_indoors(eye_cell))
    walled |= _behind_doors(bodies, slots, frame.view.eye, chests)
    rows = zip(bodies.guid[slots].tolist(), _anchors(frame, feet + rises), opacities, walled.tolist(), strict=True)
    return [
        Label(entity.display_name, anchor, _color_of(entity, world), opacity, guid)
        for guid, anchor, opacity, is_walled in rows
        if anchor and not is_walled and (entity := world.entities.get(guid))
    ]


def _behind_doors(bodies: Bodies, slots: Slots, eye: Floats, points: Floats) -> NDArray[np.bool_]:
    """Returns which bodies' points have another body, a shut door, between them and the eye."""
    hidden = np.zeros(len(slots), bool)
    doors = (bodies.shut_door & bodies.placed).nonzero()[0]
    if not len(doors):
        return hidden
    lines, offsets = points - eye, bodies.position[doors] - eye
    lengths = np.sqrt(np.square(lines) @ _ONES) + 1e-9
    along = lines @ offsets.T / lengths[:, None]
    reaches = bodies.radius[doors] * bodies.scale[doors]
    is_close = (np.square(offsets) @ _ONES - along**2 < reaches**2) & (along < lengths[:, None] + reaches)
    for row in (is_close & (slots[:, None] != doors)).any(axis=1).nonzero()[0]:
        own_depth = _DOOR_DEPTH if bodies.shut_door[slots[row]] else 0.0
        hidden[row] = (1 - clearance_of_doors(bodies, eye, points[row], 0.0)) * lengths[row] > own_depth
    return hidden


def notes_of(frame: RenderFrame, sketches: Iterable[Sketch]) -> list[Label]:
    notes = [note for sketch in sketches for note in sketch.notes]
    anchors = _anchors(frame, np.array([note.point for note in notes])) if notes else []
    labels = [Label(note.text, anchor, note.color, 1.0) for note, anchor in zip(notes, anchors, strict=True) if anchor]
    return labels[:_MAX_NOTES]


def unseen_spheres(world: WorldView, instances: EntityInstances, view: Viewpoint) -> list[tuple[Floats, float]]:
    """Returns the pick spheres that contain the camera although their centres are out of view."""
    bodies, spheres = instances.bodies, []
    near = np.linalg.norm(bodies.position - view.eye, axis=1) < PICK_REACH + NEAR
    for slot in np.flatnonzero(near & bodies.placed & bodies.drawn):
        if entity := world.entities.get(int(bodies.guid[slot])):
            centre = np.add(bodies.position[slot], (0, 0, entity.size.pick_height))
            right, up, _, ahead = view.world_to_clip @ (*centre, 1)
            if math.dist(centre, view.eye) < entity.size.pick_radius + NEAR and max(abs(right), abs(up)) > ahead:
                spheres.append((centre, entity.size.pick_radius))
    return spheres


def _anchors(frame: RenderFrame, points: Floats) -> list[tuple[float, float] | None]:
    """Projects world points to pixels. A point that is well out of view gives None."""
    (width, height), to_clip = frame.viewport, frame.view.world_to_clip
    return [
        ((1 + right / max(ahead, NEAR)) * width / 2, (1 - up / max(ahead, NEAR)) * height / 2)
        if max(abs(right), abs(up)) < 1.2 * ahead
        else None
        for right, up, _, ahead in (points @ to_clip[:, :3].T + to_clip[:, 3]).tolist()
    ]


def _color_of(entity: Entity, world: WorldView) -> Color:
    return blip_color(entity, fellow=entity.guid in world.fellows)
