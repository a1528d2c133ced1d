"""What is written over the scene: names, the notes of sketches and the target indicator."""

import math
from collections.abc import Iterable

import numpy as np

from actors.messages.entity import PICK_REACH, Entity
from physics.coordinates import is_indoors
from resources.drawing.geometry import Floats
from ui.scene.camera import NEAR, Viewpoint
from ui.scene.crowd import Crowd, Slots
from ui.scene.indicator import Color, blip_color, indicator, to_pixels
from ui.scene.shot import Label, Shot
from ui.scene.sketch import Sketch
from ui.scene.theatre import LABEL_RANGE, Theatre
from ui.world_view import WorldView

_MOST_NAMES, _MOST_NOTES = 20, 200


def mark_selection(shot: Shot, world: WorldView, crowd: Crowd) -> int | None:
    """Returns the guid of what it marked."""
    entity = world.selected
    slot = crowd.slot(entity.guid) if entity and entity.guid != world.player else None
    if entity is None or slot is None:
        return None
    shot.marks = indicator(entity, crowd.bodies["position"][slot], shot.view.world_to_clip, shot.viewport)
    shot.mark_color = _color_of(entity, world)
    return entity.guid


def names_of(shot: Shot, world: WorldView, theatre: Theatre, slots: Slots, focus: Floats, eye_cell: int) -> list[Label]:
    """The selection's first, and then the nearest."""
    everyone = theatre.crowd.bodies
    offsets = everyone["position"][slots] - focus
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    distances[everyone["guid"][slots] == world.selection] = 0
    near = np.flatnonzero((distances < LABEL_RANGE) & everyone["drawn"][slots] & ~everyone["fixed"][slots])
    near = near[np.argsort(distances[near])[:_MOST_NAMES]]
    bodies = everyone.take(slots[near])
    rises = np.outer(bodies["high"][:, 2] * bodies["scale"], (0, 0, 1))
    hidden = np.zeros(len(near), bool)
    if theatre.landscape and len(near):
        chests = bodies["position"] + rises * 0.7
        hidden = theatre.landscape.walls.hide(focus, shot.view.eye, chests, outdoors=not is_indoors(eye_cell))
    anchors, opacities = (
        _anchors(shot, bodies["position"] + rises),
        np.minimum(4 - 4 * distances[near] / LABEL_RANGE, 1),
    )
    return [
        Label(entity.name, anchor, _color_of(entity, world), opacity)
        for guid, anchor, opacity, walled in zip(
            bodies["guid"].tolist(), anchors, opacities.tolist(), hidden, strict=True
        )
        if anchor and not walled and (entity := world.entities.get(guid))
    ]


def notes_of(shot: Shot, sketches: Iterable[Sketch]) -> list[Label]:
    notes = [note for sketch in sketches for note in sketch.notes]
    anchors = _anchors(shot, np.array([note.point for note in notes])) if notes else []
    labels = [Label(note.text, anchor, note.color, 1.0) for note, anchor in zip(notes, anchors, strict=True) if anchor]
    return labels[:_MOST_NOTES]


def unseen_spheres(world: WorldView, crowd: Crowd, view: Viewpoint) -> list[tuple[Floats, float]]:
    bodies, spheres = crowd.bodies, []
    offsets = bodies["position"] - view.eye
    near = np.einsum("ij,ij->i", offsets, offsets) < (PICK_REACH + NEAR) ** 2
    for body in bodies.take(np.flatnonzero(near & bodies["placed"] & bodies["drawn"])):
        if entity := world.entities.get(int(body["guid"])):
            centre = np.add(body["position"], (0, 0, entity.size.pick_height))
            right, up, _, ahead = view.world_to_clip @ (*centre, 1)
            if math.dist(centre, view.eye) < entity.size.pick_radius + NEAR and max(abs(right), abs(up)) > ahead:
                spheres.append((centre, entity.size.pick_radius))
    return spheres


def _anchors(shot: Shot, points: Floats) -> list[tuple[float, float] | None]:
    """None for a point that is well out of view."""
    clip = points @ shot.view.world_to_clip[:, :3].T + shot.view.world_to_clip[:, 3]
    seen = np.abs(clip[:, :2]).max(axis=1) < 1.2 * clip[:, 3]
    pixels = to_pixels(clip[:, :2] / np.maximum(clip[:, 3:], NEAR), shot.viewport).tolist()
    return [(x, y) if shown else None for (x, y), shown in zip(pixels, seen.tolist(), strict=True)]


def _color_of(entity: Entity, world: WorldView) -> Color:
    return blip_color(entity, fellow=entity.guid in world.fellows)
