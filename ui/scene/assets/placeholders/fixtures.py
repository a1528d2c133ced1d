"""Placeholders for what does not walk: doors, portals, lifestones, signs and items."""

import numpy as np

from protocol.enums import Command
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Material
from resources.modelling.rig import ROLL, TURN, Joint, Rig, phases
from ui.scene.assets.placeholders.figure import BRIGHT_CLOTH, Figure

_TIMBER, _PLANK, _STONE = Material((92, 62, 42)), Material((158, 114, 70)), Material((150, 146, 138))
_IRON, _GOLD, _GREEN = Material((52, 52, 58)), Material((240, 196, 84)), Material((44, 92, 78))
_ROOT = Joint(None, (0, 0, 0))


def door() -> Figure:
    rig = Rig(_ROOT, Joint(None, (-0.71, 0, 0)))
    frame, leaf = Mesh(), rig.part_mesh(1)
    frame.box(_TIMBER, (0, 0, 2.53), (2.06, 0.6, 0.22))
    leaf.box(_TIMBER, (0, 0, 1.225), (1.46, 0.04, 2.39))
    for board in range(-2, 3):
        leaf.box(Material((168, 99, 54) if board % 2 else (150, 88, 48)), (0.3 * board, 0, 1.225), (0.29, 0.08, 2.41))
    for side in (-1, 1):
        frame.box(_TIMBER, (side * 0.82, 0, 1.225), (0.2, 0.56, 2.45))
        leaf.box(_IRON, (-0.1, 0, 1.225 + side * 0.725), (1.26, 0.11, 0.1))
        leaf.ball(_GOLD, (0.53, side * 0.08, 1.15), 0.06)
    return Figure([frame, leaf], rig, opening=rig.keyframes({}, (0.7, {1: (0, 0, 100)})))


def portal() -> Figure:
    """Two rings of shards that spin in opposite directions around a bright core."""
    rig, rim, whirl = Rig(*[Joint(None, (0, 0, 1.25))] * 2), Mesh(), Mesh()
    rim.ball(Material((84, 30, 158), glow=1), (0, 0, 0), (0.85, 0.05, 0.85))
    rim.ball(Material((250, 232, 255), glow=1), (0, 0, 0), 0.21)
    for angle in range(0, 360, 30):
        _gem(rim.at(roll=angle).at(z=0.96, roll=68), Material((179, 99, 242), glow=0.8), 0.13, 0.72)
    for angle in range(0, 360, 60):
        _gem(whirl.at(roll=angle).at(z=0.52, roll=68), Material((244, 135, 255), glow=0.8), 0.12, 0.62)
    spin = rig.hold({}, 1.0)
    spin[:, :2, ROLL] = np.degrees(phases(spin))[:, None] * (1, -1)
    return Figure([rim, whirl], rig, {Command.READY: spin})


def lifestone() -> Figure:
    # A joint can only rotate, so the crystal bobs on the end of a long, invisible lever.
    rig, base, crystal = Rig(_ROOT, Joint(None, (5, 0, 1.5)), Joint(1, (0, 0, 1.5))), Mesh(), Mesh()
    base.lathe(_STONE, (0, 0.8), (0.28, 0.544), sides=7, capped=True, faceted=True)
    for turn in range(45, 360, 90):
        base.at(turn=turn).at(0, 0.5, 0.65, pitch=-12).lathe(_STONE, (-0.525, 0.18), (0.525, 0), sides=7, faceted=True)
    _gem(crystal, Material((72, 164, 255), glow=0.45), 0.425, 1.75)
    spin = rig.hold({}, 1.0)
    spin[:, 1, ROLL], spin[:, 2, TURN] = 0.57 * np.sin(phases(spin)), np.degrees(phases(spin))
    return Figure([base, Mesh(), crystal], rig, {Command.READY: spin})


def sign() -> Figure:
    """A board with a tankard painted on it."""
    mesh = Mesh()
    mesh.box(_TIMBER, (0, 0, 0.8), (0.13, 0.13, 1.6))
    mesh.box(_TIMBER, (0, 0, 1.92), (1.1, 0.1, 0.8))
    mesh.box(_GREEN, (0, 0, 1.92), (0.96, 0.12, 0.66))
    gable = ((-0.15, 0.785, 0.12), (0.15, 0.785, 0.12))
    mesh.at(z=2.38, pitch=-90).lathe(_PLANK, *gable, sides=3, capped=True, faceted=True)
    mesh.box(_GOLD, (0.04, 0, 1.87), (0.26, 0.15, 0.34))
    mesh.box(_GOLD, (-0.15, 0, 1.87), (0.14, 0.14, 0.2))
    mesh.box(_GREEN, (-0.135, 0, 1.87), (0.07, 0.145, 0.11))
    mesh.ball(Material((250, 246, 236)), (0.04, 0, 2.06), (0.17, 0.1, 0.07))
    return Figure([mesh])


def item() -> Figure:
    """A drawstring bag."""
    mesh = Mesh()
    mesh.ball(BRIGHT_CLOTH, (0, 0, 0.14), (0.17, 0.17, 0.15), 7, faceted=True)
    mesh.lathe(BRIGHT_CLOTH, (0.275, 0.058), (0.365, 0.085), sides=7, capped=True, faceted=True)
    mesh.drum(Material(_GOLD.source, glow=0.4), 0.25, 0.29, 0.065)
    return Figure([mesh])


def chest() -> Figure:
    mesh, lid = Mesh(), ((-0.395, 0.2, 0.26), (0.395, 0.2, 0.26))
    mesh.box(_PLANK, (0, 0, 0.24), (0.8, 0.52, 0.48))
    mesh.at(z=0.48, roll=90).lathe(Material((134, 97, 60)), *lid, capped=True)
    for x in (-0.26, 0.26):
        mesh.box(_IRON, (x, 0, 0.24), (0.07, 0.55, 0.5))
    mesh.box(_GOLD, (0, 0.27, 0.42), (0.1, 0.04, 0.14))
    return Figure([mesh])


def rubble() -> Figure:
    """A grey stone, drawn for scenery whose record is damaged."""
    mesh = Mesh()
    _gem(mesh.at(z=0.5), _STONE, 0.4, 1.0)
    return Figure([mesh])


def _gem(mesh: Mesh, material: Material, radius: float, height: float) -> None:
    rings = (-0.5 * height, 0), (-0.15 * height, radius), (0.2 * height, 0.8 * radius), (0.5 * height, 0)
    mesh.lathe(material, *rings, sides=6, faceted=True)
