"""Placeholders for people and beasts."""

import numpy as np

from protocol.enums import PICKUPS, Command
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Material
from resources.modelling.rig import OFFSET, PITCH, ROLL, TURN, Joint, Rig, phases
from ui.scene.assets.placeholders.figure import CLOTH, DARK_CLOTH, Figure

_SKIN, _EYE, _TROUSERS = Material((234, 184, 146)), Material((36, 30, 34)), Material((74, 70, 78))
_LEATHER, _LINEN = Material((92, 62, 42)), Material((238, 230, 210))
_HORN, _HOOF, _BEAST_EYE = Material((236, 224, 196)), Material((54, 44, 40)), Material((255, 214, 90), glow=1)
_WALK_SECONDS, _RUN_SECONDS = 0.77, 0.9
_STEPPING = (Command.TURN_RIGHT, Command.SIDESTEP_RIGHT)
_BENDING = (*PICKUPS, Command.CROUCH)
_LYING = (Command.DEAD, Command.SLEEPING)

_HIPS, _CHEST = _BODY, _HEAD = range(2)
_LIMBS = {-1: range(2, 6), 1: range(6, 10)}
"""By side: the parts of a person's arm, forearm, thigh and shin."""
_PERSON = Rig(
    Joint(None, (0, 0, 0.95)),
    Joint(_HIPS, (0, 0, 1.02)),
    *(
        Joint(parent, (side * x, 0, z))
        for side, (arm, _, thigh, _) in _LIMBS.items()
        for parent, x, z in ((_CHEST, 0.265, 1.42), (arm, 0.265, 1.14), (_HIPS, 0.1, 0.92), (thigh, 0.1, 0.49))
    ),
)


def adventurer() -> Figure:
    """A person in a tunic, with a pack and a bedroll."""
    figure = _person(Material((104, 64, 36)))
    hips, chest, *_ = figure.parts
    hips.lathe(CLOTH, (0.74, 0.24, 0.19), (1.06, 0.163, 0.129), sides=7, capped=True)
    chest.box(Material((146, 102, 60)), (0, -0.2, 1.27), (0.29, 0.16, 0.33))
    chest.box(_LEATHER, (0, -0.21, 1.37), (0.31, 0.18, 0.14))
    chest.box(Material((226, 184, 84)), (0, -0.3, 1.29), (0.05, 0.02, 0.06))
    chest.at(0, -0.2, 1.06, roll=90).lathe(_LINEN, (-0.21, 0.065), (0.21, 0.065), capped=True)
    return figure


def villager() -> Figure:
    """A person in a long smock and an apron."""
    figure = _person(hair := Material((176, 92, 44)))
    hips, chest, *_ = figure.parts
    hips.lathe(CLOTH, (0.3, 0.29, 0.23), (1.06, 0.197, 0.156), sides=7, capped=True)
    hips.at(0, 0.2, 0.76, pitch=7).box(_LINEN, (0, 0, 0), (0.28, 0.04, 0.56))
    chest.at(0, 0.125, 1.24, pitch=-5).box(_LINEN, (0, 0, 0), (0.2, 0.03, 0.28))
    chest.ball(hair, (0, -0.13, 1.78), 0.075)
    return figure


def _person(hair: Material) -> Figure:
    parts = [_PERSON.part_mesh(part) for part in range(len(_PERSON.joints))]
    chest = parts[_CHEST]
    chest.lathe(_LEATHER, (1.035, 0.185, 0.15), (1.105, 0.185, 0.15), capped=True, faceted=True)
    chest.lathe(CLOTH, (1.06, 0.153, 0.102), (1.44, 0.225, 0.15), sides=7)
    chest.ball(DARK_CLOTH, (0, 0, 1.43), (0.29, 0.15, 0.1))
    chest.rod(_SKIN, (0, 0, 1.48), (0, 0, 1.58), 0.065, 0.044)
    chest.ball(_SKIN, (0, 0.01, 1.67), (0.13, 0.135, 0.15))
    chest.ball(hair, (0, -0.03, 1.71), (0.145, 0.145, 0.14))
    chest.rod(_SKIN, (0, 0.135, 1.62), (0, 0.135, 1.68), 0.025, 0, sides=3)
    for side, limbs in _LIMBS.items():
        arm, forearm, thigh, shin = (parts[part].at(_PERSON.joints[part].at[0]) for part in limbs)
        chest.box(_EYE, (side * 0.052, 0.122, 1.685), (0.028, 0.02, 0.036))
        arm.lathe(CLOTH, (1.12, 0.051), (1.44, 0.075), sides=7, capped=True)
        forearm.lathe(_LINEN, (0.9, 0.037), (1.16, 0.055), sides=7, capped=True)
        forearm.lathe(_SKIN, (0.785, 0), (0.84, 0.052), (0.89, 0.042), (0.935, 0), sides=6)
        thigh.lathe(_TROUSERS, (0.45, 0.07), (0.93, 0.102), sides=7, capped=True)
        shin.lathe(_LEATHER, (0.06, 0.06), (0.5, 0.087), sides=7, capped=True)
        shin.box(_LEATHER, (0, 0.045, 0.06), (0.125, 0.26, 0.11))
    cycles = {
        Command.READY: _pose(arms=2, elbows=10),
        Command.WALK_FORWARD: _gait(_WALK_SECONDS, stride=28, knees=42, elbows=18, lean=3, bounce=0.03),
        Command.RUN_FORWARD: _gait(_RUN_SECONDS, stride=46, knees=88, elbows=80, lean=13, bounce=0.07),
        Command.FALLING: _pose(thighs=40, knees=70, arms=25, elbows=35, spread=55, lean=8),
        Command.SITTING: _pose(thighs=105, knees=35, arms=25, elbows=40, lean=6, sink=0.8),
        **dict.fromkeys(_STEPPING, _gait(1.0, stride=9, knees=34, elbows=14, lean=0, bounce=0.01)),
        **dict.fromkeys(_BENDING, _pose(thighs=62, knees=92, arms=72, elbows=10, lean=62, sink=0.29)),
        **dict.fromkeys(_LYING, _PERSON.hold({_HIPS: (90,), OFFSET: (0, 0, -0.78)})),
    }
    return Figure(parts, _PERSON, cycles)


def _pose(
    *, arms: float, elbows: float, thighs: float = 0, knees: float = 0, spread: float = 5, lean: float = 0,
    sink: float = 0,
) -> Array:  # fmt: skip
    posture = {OFFSET: (0, 0, -sink), _CHEST: (-lean,)}
    for side, (arm, forearm, thigh, shin) in _LIMBS.items():
        posture |= {arm: (arms, -side * spread), forearm: (elbows,), thigh: (thighs,), shin: (-knees,)}
    return _PERSON.hold(posture)


def _gait(seconds: float, *, stride: float, knees: float, elbows: float, lean: float, bounce: float) -> Array:
    movement = _PERSON.hold({_CHEST: (-lean,)}, seconds)
    swing, passing = stride * np.sin(phases(movement)), np.cos(phases(movement))
    movement[:, OFFSET, 2], movement[:, _CHEST, TURN] = bounce * (abs(passing) - 1), swing / 5
    for side, (arm, forearm, thigh, shin) in _LIMBS.items():
        movement[:, thigh, PITCH] = side * swing + knees / 6
        movement[:, shin, PITCH] = -knees * np.maximum(0.12, side * passing)
        movement[:, arm, PITCH], movement[:, arm, ROLL], movement[:, forearm, PITCH] = -side * swing, -side * 6, elbows
    return movement


def beast() -> Figure:
    """Something between a boar and a ram."""
    hips = [Joint(_BODY, (x, y, 0.55)) for y in (0.28, -0.38) for x in (-0.2, 0.2)]
    rig = Rig(Joint(None, (0, 0, 0.6)), Joint(_BODY, (0, 0.4, 0.8)), *hips)
    body, head, leg = rig.part_mesh(_BODY), rig.part_mesh(_HEAD), Mesh()
    body.ball(CLOTH, (0, -0.12, 0.66), (0.33, 0.525, 0.3), 7, faceted=True)
    body.ball(DARK_CLOTH, (0, 0.2, 0.76), (0.39, 0.36, 0.39), 7, faceted=True)
    body.rod(DARK_CLOTH, (0, -0.56, 0.68), (0, -0.84, 0.88), 0.06, 0, sides=3)
    for y in (-0.3, -0.1, 0.1):
        body.at(0, y, 1.14 + y * 0.45, pitch=25).lathe(_HOOF, (-0.12, 0.05, 0.1), (0.12, 0), sides=3, faceted=True)
    head.ball(CLOTH, (0, 0.62, 0.78), (0.23, 0.28, 0.23), 7, faceted=True)
    head.ball(Material((206, 150, 134)), (0, 0.88, 0.68), (0.12, 0.1, 0.095))
    for side in (-1, 1):
        head.rod(_HORN, (side * 0.125, 0.56, 0.92), (side * 0.315, 0.64, 1.24), 0.06, 0, sides=7)
        head.rod(_HORN, (side * 0.106, 0.88, 0.626), (side * 0.174, 0.88, 0.814), 0.035, 0, sides=3)
        head.ball(_BEAST_EYE, (side * 0.13, 0.79, 0.86), 0.038, 4)
    leg.lathe(DARK_CLOTH, (-0.47, 0.068, 0.075), (0.05, 0.1, 0.11), sides=7, capped=True)
    leg.box(_HOOF, (0, 0.01, -0.5), (0.14, 0.16, 0.1))

    def trot(seconds: float, stride: float) -> Array:
        movement = rig.hold({}, seconds)
        swing = stride * np.sin(phases(movement))
        movement[:, _HEAD + 1 : OFFSET, PITCH] = swing[:, None] * (-1, 1, 1, -1)
        movement[:, _HEAD, PITCH], movement[:, _BODY, ROLL] = -abs(swing) / 5, swing / 12
        return movement

    cycles = {
        Command.WALK_FORWARD: trot(_WALK_SECONDS, 26),
        Command.RUN_FORWARD: trot(_RUN_SECONDS, 44),
        Command.FALLING: rig.hold(dict(enumerate([(45,), (45,), (-45,), (-45,)], _HEAD + 1))),
        **dict.fromkeys(_STEPPING, trot(1.0, 12)),
        **dict.fromkeys(_BENDING, rig.hold({_HEAD: (-45,)})),
        **dict.fromkeys(_LYING, rig.hold({_BODY: (0, 90), OFFSET: (0, 0, -0.28)})),
    }
    return Figure([body, head, *[leg] * 4], rig, cycles)
