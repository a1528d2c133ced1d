"""The sheep, the rat and the skeleton."""

from collections.abc import Callable

import numpy as np

from app.sandbox.village.art import furniture
from app.sandbox.village.art.human_motions import RUN, SIDESTEP, SPIN, WALK, Action
from app.sandbox.village.art.human_rig import ARMS, HUMAN, LEGS, add_humanoid
from app.sandbox.village.art.materials import BONE, SOOT
from app.sandbox.village.ids import Model, Motions, Part
from protocol.enums import Command
from resources.dat.models import MotionTable, SetupDefaults, Sphere
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Material, noise, ramp, relief, shade, smoothstep, texture, voronoi
from resources.modelling.rig import OFFSET, PITCH, TURN, Joint, MotionTableBuilder, Rig, phases

_BODY, _HEAD, _FIRST_LEG = range(3)
_DARK_FACE = Material((66, 56, 54))
_PINK = Material((206, 146, 136))
_EYE = Material((240, 226, 170))
_RED_EYE = Material((255, 70, 40), glow=1.0)
_RAGS = Material((86, 60, 70), two_sided=True)


@texture(1.2)
def _WOOL() -> Array:
    curls = smoothstep(0, 9, voronoi(110, 14, 14).inset)[::2, ::2]
    return shade(ramp(curls, (218, 208, 188), (248, 242, 226)), relief(curls, 0.12))


@texture(0.6)
def _FUR() -> Array:
    return ramp(noise(111, 32, 6, 2, side=64), (70, 58, 52), (134, 114, 96))


def _quadruped(height: float, half_length: float, half_width: float, hip: float) -> Rig:
    legs = [Joint(_BODY, (x, y, hip)) for y in (half_length, -half_length) for x in (-half_width, half_width)]
    return Rig(Joint(None, (0, 0, height)), Joint(_BODY, (0, 1.4 * half_length, 1.1 * height)), *legs)


def _sheep(body: Mesh, head: Mesh, legs: list[Mesh]) -> None:
    fleece = ((-0.56, 0), (-0.5, 0.2), (-0.3, 0.33), (0, 0.32), (0.28, 0.32), (0.48, 0.21), (0.55, 0))
    body.at(z=0.66, pitch=-90).lathe(_WOOL, *fleece)
    body.ball(_WOOL, (0, -0.57, 0.68), (0.06, 0.06, 0.11), 6)
    head.ball(_WOOL, (0, 0.54, 0.84), (0.15, 0.2, 0.19))
    muzzle = head.at(0, 0.6, 0.92, pitch=-115)
    muzzle.lathe(_DARK_FACE, (0, 0.07), (0.1, 0.105), (0.25, 0.062), (0.3, 0), sides=8)
    for side in (-1, 1):
        head.at(side * 0.16, 0.64, 0.92, roll=20 * side).ball(_DARK_FACE, (0, 0, 0), (0.085, 0.025, 0.04), 6)
        head.ball(_EYE, (side * 0.08, 0.745, 0.9), 0.017, 4)
    for leg in legs:
        leg.lathe(_DARK_FACE, (-0.46, 0.042), (-0.38, 0.03), (-0.1, 0.042), sides=6)
        leg.lathe(_WOOL, (-0.2, 0.04), (-0.12, 0.08), (0.1, 0.11), sides=6)


def _rat(body: Mesh, head: Mesh, legs: list[Mesh]) -> None:
    body.at(z=0.32, pitch=-90).lathe(_FUR, (-0.45, 0), (-0.36, 0.16), (-0.15, 0.22), (0.15, 0.17), (0.36, 0.1), sides=8)
    tail = ((0, 0.04), (0.3, 0.028, 0.028, -0.14), (0.6, 0.018, 0.018, -0.2), (0.85, 0, 0, -0.12))
    body.at(0, -0.42, 0.3, pitch=90).lathe(_PINK, *tail, sides=5)
    head.at(0, 0.28, 0.37, pitch=-100).lathe(_FUR, (0, 0.08), (0.1, 0.125), (0.24, 0.07), (0.36, 0.015), sides=8)
    head.ball(_PINK, (0, 0.635, 0.308), 0.022, 4)
    for side in (-1, 1):
        head.ball(_PINK, (side * 0.095, 0.36, 0.48), (0.052, 0.014, 0.06), 6)
        head.ball(_RED_EYE, (side * 0.062, 0.49, 0.39), 0.018, 4)
        head.rod(BONE, (side * 0.012, 0.59, 0.3), (side * 0.012, 0.6, 0.24), 0.011, 0.004, sides=4)
    for leg in legs:
        leg.lathe(_FUR, (-0.22, 0.022), (-0.08, 0.05), (0.06, 0.07), sides=6)
        leg.ball(_PINK, (0, 0.03, -0.22), (0.035, 0.065, 0.02), 5)


def _trot(rig: Rig, seconds: float, stride: float) -> Array:
    movement = rig.hold({}, seconds)
    phase = phases(movement)
    movement[:, _FIRST_LEG:OFFSET, PITCH] = stride * np.sin(phase)[:, None] * (1, -1, -1, 1)
    movement[:, _HEAD, PITCH] = 4 * np.sin(2 * phase)
    return movement


def _quadruped_motions(dat: DatBuilder, rig: Rig, grazing: float) -> MotionTable:
    builder = MotionTableBuilder(rig, dat.animation)
    down = {_HEAD: (-grazing,)}
    idle = rig.keyframes({}, (0.8, {_HEAD: (4, 0, 20)}), (0.8, {}), (0.7, down), (2.4, down), (0.7, {}))
    idle[:, _HEAD, TURN] += 3 * np.sin(9 * phases(idle))
    fallen = {_BODY: (0, 88), _HEAD: (-20,), OFFSET: (0, 0, -0.5 * rig.joints[_BODY].at[2])}
    rearing, lunging = {_BODY: (22,), OFFSET: (0, -0.1, 0.1)}, {_BODY: (-6,), _HEAD: (-15,), OFFSET: (0, 0.35)}
    for style in (Command.NON_COMBAT, Command.HAND_COMBAT):
        builder.cycle(style, Command.READY, builder.clip(idle))
        builder.cycle(style, Command.WALK_FORWARD, builder.clip(_trot(rig, 0.45, 30)), WALK)
        builder.cycle(style, Command.RUN_FORWARD, builder.clip(_trot(rig, 0.4, 42)), RUN)
        shuffle = builder.clip(_trot(rig, 0.6, 12))
        builder.modifier(style, Command.TURN_RIGHT, shuffle, None, SPIN)
        builder.modifier(style, Command.SIDESTEP_RIGHT, shuffle, SIDESTEP, None)
        builder.state(style, Command.DEAD, builder.clip(rig.keyframes({}, (0.6, fallen))))
        bite = builder.clip(rig.keyframes({}, (0.3, rearing), (0.15, lunging), (0.4, {})))
        for action in (Action.ATTACK_HIGH, Action.ATTACK_MEDIUM, Action.ATTACK_LOW):
            builder.link(style, Command.READY, action, bite)
    return builder.table()


def _add_quadruped(
    dat: DatBuilder,
    model: Model,
    rig: Rig,
    shape: Callable[[Mesh, Mesh, list[Mesh]], None],
    height: float,
    grazing: float,
) -> None:
    body, head, legs = rig.part_mesh(_BODY), rig.part_mesh(_HEAD), [Mesh() for _ in range(4)]
    shape(body, head, legs)
    motions = dat.add(Motions[model.name], _quadruped_motions(dat, rig, grazing))
    dat.model(
        body, head, *legs, record_id=model, pose=rig.pose({}), spheres=(Sphere((0, 0, 0.4), 0.4),), radius=0.4,
        height=height, step_up=0.5, step_down=1.0, defaults=SetupDefaults(0, 0, motions, 0, 0),
    )  # fmt: skip


def _long_bone(length: float, girth: float) -> Mesh:
    mesh = Mesh()
    rings = ((-length, 0), (0.03 - length, 1.9), (0.09 - length, 1), (-0.08, 1), (-0.01, 1.9), (0.03, 0))
    mesh.lathe(BONE, *((z, girth * share) for z, share in rings), sides=6)
    return mesh


def _digits(pitch: float, length: float) -> Mesh:
    mesh = Mesh()
    for spread in (-16, 0, 16):
        mesh.at(pitch=pitch, roll=spread).rod(BONE, (0, 0, 0), (0, 0, -length), 0.018, 0.008, sides=4)
    return mesh


def _skeleton() -> list[Mesh]:
    parts = {part: HUMAN.part_mesh(part) for part in (Part.HIPS, Part.CHEST, Part.HEAD)}
    hips, chest, head = parts.values()
    hips.lathe(BONE, (0.9, 0.05), (0.96, 0.125, 0.07), (1.05, 0.145, 0.085), (1.0, 0), sides=8)
    for turn in range(0, 360, 60):
        hips.at(turn=turn).face(_RAGS, (0.07, 0.115, 1.0), (-0.07, 0.115, 1.0), (0, 0.17, 0.62 + turn % 120 / 500))
    chest.rod(BONE, (0, -0.04, 1.0), (0, -0.03, 1.58), 0.024)
    chest.rod(BONE, (-0.2, 0, 1.45), (0.2, 0, 1.45), 0.018)
    chest.rod(BONE, (0, 0.115, 1.25), (0, 0.07, 1.46), 0.016)
    for z, girth in ((1.2, 0.115), (1.26, 0.14), (1.32, 0.15), (1.38, 0.14), (1.43, 0.11)):
        rib = [(z + up, girth + out, 0.62 * girth + out, 0.025) for up, out in ((-0.014, 0), (0, 0.012), (0.014, 0))]
        chest.lathe(BONE, *rib, rib[0])
    chest.ball(SOOT, (0, 0.02, 1.32), (0.1, 0.06, 0.13), 6)
    furniture.skull(head.at(0, 0.01, 1.7, scale=1.1))
    for side in (-1, 1):
        head.ball(_RED_EYE, (side * 0.044, 0.12, 1.716), 0.012, 4)
        leg = _long_bone(0.42, 0.022), _long_bone(0.42, 0.018), _digits(55, 0.13), _digits(85, 0.08)
        arm = _long_bone(0.28, 0.017), _long_bone(0.24, 0.015), _digits(0, 0.15)
        parts |= {Part(LEGS[side] + index): mesh for index, mesh in enumerate(leg)}
        parts |= {Part(ARMS[side] + index): mesh for index, mesh in enumerate(arm)}
    return [parts[part] for part in Part]


def add_creatures(dat: DatBuilder) -> None:
    _add_quadruped(dat, Model.BEAST, _quadruped(0.66, 0.3, 0.15, 0.46), _sheep, 1.05, 75)
    _add_quadruped(dat, Model.RAT, _quadruped(0.32, 0.21, 0.13, 0.24), _rat, 0.8, 25)
    add_humanoid(dat, Model.MONSTER, _skeleton(), Motions.MONSTER)
