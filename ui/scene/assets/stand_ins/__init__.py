"""Simple figures, for when there is no game data or a record is damaged. They are drawn as any model is."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from protocol.enums import PICKUPS, Command
from resources.dat import models as records
from ui.scene.assets.geometry import VERTEX, Builder, Coat, Mesh, packed, plain
from ui.scene.assets.models import Model, model_from
from ui.scene.assets.motions import Film, Repertoire
from ui.scene.assets.stand_ins import fixtures
from ui.scene.assets.stand_ins.rigs import FRAMES, Clip, Figure
from ui.scene.assets.stand_ins.shapes import Color

_STANCE = Command.NON_COMBAT
_SWING_RATE = FRAMES / 0.7
_CYCLES = {
    Command.WALK_FORWARD: (Clip.WALK, 1.3),
    Command.RUN_FORWARD: (Clip.RUN, 1.1),
    Command.TURN_RIGHT: (Clip.SHUFFLE, 1.0),
    Command.SIDESTEP_RIGHT: (Clip.SHUFFLE, 1.0),
    Command.FALLING: (Clip.FALL, 0.0),
    Command.SITTING: (Clip.SIT, 0.0),
    **dict.fromkeys((*PICKUPS, Command.CROUCH), (Clip.BEND, 0.0)),
    **dict.fromkeys((Command.DEAD, Command.SLEEPING), (Clip.LIE, 0.0)),
}
"""Each with its turns a second."""


class StandIn(NamedTuple):
    build: Callable[[], Figure]
    dye: Color = (255, 255, 255)
    idle_rate: float = 0.0
    """Turns a second of its idle clip."""


@lru_cache(64)
def model_of_stand_in(stand_in: StandIn) -> Model:
    builder = Builder()
    builder.add(_mesh(_figure(stand_in.build), stand_in.dye), [np.eye(4)], [0], None)
    return model_from(builder.finish(), _repertoire(stand_in.build, stand_in.idle_rate))


@cache
def rubble() -> Mesh:
    return _mesh(fixtures.rubble(), (255, 255, 255))


@cache
def _figure(build: Callable[[], Figure]) -> Figure:
    return build()


def _mesh(figure: Figure, dye: Color) -> Mesh:
    source = figure.mesh.vertices
    vertices = np.zeros(len(source), VERTEX)
    vertices["position"], vertices["normal"][:, :3] = source["position"], packed(source["normal"])
    vertices["color"] = 255
    vertices["color"][:, :3] = source["color"] * np.where(source["varied"][:, None], dye, 255)
    vertices["finish"][:, 1], vertices["owner"][:, 0] = 255 * source["glow"], source["part"]
    return plain(vertices, figure.mesh.indices, Coat.OPAQUE)


@cache
def _repertoire(build: Callable[[], Figure], idle_rate: float) -> Repertoire:
    """From a motion table made up for it, in which each animation's id is its `Clip`."""

    def motion(clip: Clip, first: int, last: int, rate: float) -> records.Motion:
        return records.Motion(0, 0, (records.Clip(clip, first, last, rate),), None, None)

    def key(command: Command) -> int:
        return records.motion_key(_STANCE, command)

    films = [Film(frames.reshape(FRAMES + 1, -1, 3, 4)) for frames in _figure(build).clips]
    loops = _CYCLES | {Command.READY: (Clip.IDLE, idle_rate)}
    cycles = {key(command): motion(clip, 0, FRAMES - 1, rate * FRAMES) for command, (clip, rate) in loops.items()}
    links = {}
    if build is fixtures.door:
        cycles = {key(Command.OFF): motion(Clip.OPEN, 0, 0, 0), key(Command.ON): motion(Clip.OPEN, FRAMES, FRAMES, 0)}
        links[key(Command.OFF)] = {int(Command.ON): motion(Clip.OPEN, 0, FRAMES, _SWING_RATE)}
        links[key(Command.ON)] = {int(Command.OFF): motion(Clip.OPEN, 0, FRAMES, -_SWING_RATE)}
    standing = Command.OFF if links else Command.READY
    table = records.MotionTable(_STANCE, {_STANCE: standing}, cycles, {}, links)
    return Repertoire(table, films[Clip.IDLE], films.__getitem__)
