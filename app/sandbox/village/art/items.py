"""Models of items. A wielded one has its grip at the origin and points forward; the rest stand upright."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from app.sandbox.village.art import furniture
from app.sandbox.village.art.materials import BRASS, IRON, LEATHER, OAK, PLANKS, ROPE, STEEL, TIMBER, painted_boards
from app.sandbox.village.art.people import DYES
from app.sandbox.village.ids import EFFECT_TABLE, SOUND_TABLE, Dye, Effect, Model
from resources.dat.models import Pose, SetupDefaults, Sphere
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Material, additive, grid, polar, ramp, smoothstep, texture, with_alpha
from resources.modelling.rig import quaternions

_HELD = (0, 1, 2, 3, 6, 52)
"""The placements in which a server puts things in hands, on a shield arm and in flight."""
_RESTING = 101
_RED = Material(DYES[Dye.RED])
_LINEN = Material(DYES[Dye.LINEN])
_SHIELD_PAINT = painted_boards(DYES[Dye.BLUE]), painted_boards(DYES[Dye.LINEN])
_AMETHYST = Material((176, 96, 240), glow=0.5)


@texture(glow=0.35)
def _RAINBOW() -> Array:
    across, down = grid(32)
    colors = ((240, 70, 70), (250, 210, 70), (90, 210, 110), (80, 150, 250), (200, 100, 240), (240, 70, 70))
    return ramp((1.5 * down + across) % 1, *colors)


@additive
def _FIREBALL() -> Array:
    heat = smoothstep(1, 0, polar(32)[0])
    return with_alpha(ramp(heat, (230, 60, 10), (255, 160, 50), (255, 246, 200)), heat)


def _blade(mesh: Mesh, length: float) -> None:
    upright = mesh.at(pitch=-90)
    upright.lathe(LEATHER, (-0.07, 0.016), (0.07, 0.018), sides=6)
    upright.ball(BRASS, (0, 0, -0.085), 0.028, 6)
    upright.box(BRASS, (0, 0, 0.075), (0.03, 0.1 + length / 7, 0.025))
    upright.lathe(STEEL, (0.08, 0.008, 0.036), (length - 0.1, 0.007, 0.03), (length, 0), sides=4, faceted=True)


def _bow(mesh: Mesh) -> None:
    limb = [(0.0, y, 0.2 * abs(y / 0.68) ** 1.7) for y in np.linspace(-0.68, 0.68, 9).tolist()]
    for start, end in pairwise(limb):
        mesh.rod(OAK, start, end, *(0.022 - 0.018 * abs(y) for _, y, _ in (start, end)), sides=5)
    mesh.rod(LEATHER, (0, -0.07, 0.005), (0, 0.07, 0.005), 0.026)
    mesh.rod(_LINEN, limb[0], limb[-1], 0.004, sides=3)


def _arrow(mesh: Mesh) -> None:
    upright = mesh.at(pitch=-90)
    upright.lathe(OAK, (-0.35, 0.008), (0.32, 0.008), sides=4)
    upright.lathe(STEEL, (0.29, 0), (0.31, 0.026), (0.41, 0), sides=4, faceted=True)
    upright.lathe(_RED, (-0.33, 0), (-0.35, 0.035), (-0.2, 0.008), sides=3, faceted=True)


def _wand(mesh: Mesh) -> None:
    upright = mesh.at(pitch=-90)
    upright.lathe(TIMBER, (-0.1, 0), (-0.09, 0.018), (0.34, 0.012), sides=6)
    upright.lathe(BRASS, (0.3, 0.013), (0.36, 0.034), sides=6)
    upright.lathe(_AMETHYST, (0.33, 0), (0.39, 0.042), (0.48, 0), sides=5, faceted=True)


def _shield(mesh: Mesh) -> None:
    face = mesh.at(pitch=-90)
    arc = [(0.3 * math.cos(step * math.pi / 8), 0.3 * math.sin(step * math.pi / 8), 0.025) for step in range(5)]
    for quarter in range(4):
        face.at(turn=90 * quarter).face(_SHIELD_PAINT[quarter % 2], (0, 0, 0.025), *arc)
    face.at(pitch=180).disc(PLANKS, 0.3, 16)
    face.lathe(IRON, (0, 0.29), (0, 0.33), (0.03, 0.33), (0.03, 0.29), sides=16, faceted=True)
    face.lathe(STEEL, (0.025, 0.08), (0.06, 0.055), (0.075, 0), sides=8)


def _tunic(mesh: Mesh) -> None:
    mesh.box(_RED, (0, 0, 0.025), (0.34, 0.5, 0.05))
    mesh.box(LEATHER, (0, -0.08, 0.028), (0.35, 0.04, 0.056))
    mesh.at(0, 0.2, 0.052).disc(_LINEN, 0.055, 6)
    for side in (-1, 1):
        mesh.at(side * 0.22, 0.15, turn=side * 35).box(_RED, (0, 0, 0.02), (0.24, 0.13, 0.04))


def _pack(mesh: Mesh) -> None:
    mesh.lathe(LEATHER, (0, 0.14, 0.09), (0.1, 0.18, 0.12), (0.32, 0.16, 0.1), (0.38, 0), sides=8)
    mesh.ball(TIMBER, (0, 0.02, 0.31), (0.175, 0.115, 0.09))
    mesh.box(BRASS, (0, 0.125, 0.24), (0.05, 0.02, 0.06))


def _coins(mesh: Mesh) -> None:
    for x, y, count in ((0, -0.04, 5), (0.08, 0.03, 3), (-0.07, 0.04, 2), (0.01, 0.11, 1)):
        for coin in range(count):
            mesh.at(x + 0.006 * (-1) ** coin, y).drum(BRASS, 0.018 * coin, 0.018 * coin + 0.015, 0.048, 8)


def _potion(mesh: Mesh) -> None:
    mesh.lathe(Material((224, 44, 60), glow=0.3), (0, 0.04), (0.04, 0.078), (0.1, 0.074), (0.15, 0.025), sides=8)
    mesh.lathe(Material((200, 222, 232)), (0.15, 0.025), (0.2, 0.022), (0.21, 0.032), sides=8)
    mesh.drum(ROPE, 0.2, 0.24, 0.019, 6)


def _key(mesh: Mesh) -> None:
    mesh.at(0, -0.1).lathe(BRASS, (0, 0.055), (0.024, 0.043), (0, 0.028), sides=8)
    mesh.box(BRASS, (0, 0.045, 0.01), (0.02, 0.2, 0.02))
    for y in (0.09, 0.135):
        mesh.box(BRASS, (0.03, y, 0.01), (0.045, 0.022, 0.018))


def _book(mesh: Mesh) -> None:
    cover = Material((128, 44, 48))
    mesh.box(Material((238, 230, 208)), (0.005, 0, 0.035), (0.21, 0.28, 0.046))
    mesh.box(cover, (-0.11, 0, 0.035), (0.014, 0.3, 0.07))
    for height in (0.006, 0.064):
        mesh.box(cover, (0, 0, height), (0.23, 0.3, 0.012))


def _gem(mesh: Mesh) -> None:
    amber = Material((236, 156, 40), glow=0.3)
    mesh.lathe(amber, (0, 0), (0.09, 0.085), (0.13, 0.05), (0.13, 0), sides=7, faceted=True)


def _apple(mesh: Mesh) -> None:
    mesh.ball(_RED, (0, 0, 0.06), (0.066, 0.066, 0.06))
    mesh.rod(TIMBER, (0, 0, 0.11), (0.008, 0, 0.15), 0.005, sides=3)
    mesh.ball(Material(DYES[Dye.GREEN]), (0.03, 0, 0.135), (0.026, 0.014, 0.008), 4)


def _taper(mesh: Mesh) -> None:
    mesh.lathe(BRASS, (0, 0.085), (0.02, 0.08), (0.03, 0.035), (0.05, 0.04), sides=8)
    mesh.lathe(_RAINBOW, (0.03, 0.032), (0.15, 0.029), (0.3, 0.022), (0.31, 0), sides=8)
    furniture.flame(mesh.at(z=0.3), 0.1)


def _healing_kit(mesh: Mesh) -> None:
    mesh.box(_LINEN, (0, 0, 0.06), (0.28, 0.2, 0.12))
    mesh.at(z=0.125, turn=50).ball(Material(DYES[Dye.GREEN]), (0, 0, 0), (0.045, 0.09, 0.01), 6)
    for x in (-0.11, 0.11):
        mesh.box(LEATHER, (x, 0, 0.062), (0.025, 0.21, 0.124))


def _bolt(mesh: Mesh) -> None:
    for index in range(4):
        for turn, pitch in ((0, 0), (90, 0), (0, 90)):
            mesh.at(0, -0.22 * index, 0, turn, pitch).quad(_FIREBALL, 0.7 - 0.15 * index, 0.7 - 0.15 * index)
    mesh.light((255, 150, 60), 5.0)


_SHAPES: dict[Model, Callable[[Mesh], None]] = {
    Model.ITEM: lambda mesh: furniture.sack(mesh.at(scale=0.35)),
    Model.DAGGER: lambda mesh: _blade(mesh, 0.36),
    Model.SWORD: lambda mesh: _blade(mesh, 0.85),
    Model.ARROW: _arrow,
    Model.WAND: _wand,
    Model.TUNIC: _tunic,
    Model.PACK: _pack,
    Model.COINS: _coins,
    Model.POTION: _potion,
    Model.KEY: _key,
    Model.GEM: _gem,
    Model.BOOK: _book,
    Model.APPLE: _apple,
    Model.TAPER: _taper,
    Model.HEALING_KIT: _healing_kit,
    Model.BOLT: _bolt,
    Model.BOW: _bow,
    Model.SHIELD: _shield,
}
_LYING_ANGLES = {Model.DAGGER: (0, 90), Model.SWORD: (0, 90), Model.BOW: (0, 90), Model.SHIELD: (90, 0)}
"""The pitch and roll that lay each model flat on the ground."""


def lying(model: Model) -> Mesh:
    pitch, roll = _LYING_ANGLES.get(model, (0, 0))
    _SHAPES[model](mesh := Mesh().at(pitch=pitch, roll=roll))
    return mesh


def add_items(dat: DatBuilder) -> None:
    for model, shape in _SHAPES.items():
        shape(mesh := Mesh())
        points = lying(model).points
        lift = 0.0 if model is Model.BOLT else 0.035 - points[:, 2].min()  # clear of the paving
        angles = (*_LYING_ANGLES.get(model, (0, 0)), 0)
        held, resting = (0, 0, 0, 1, 0, 0, 0), (0, 0, lift, *quaternions(np.array(angles)))
        placements = {**dict.fromkeys(_HELD, held), _RESTING: resting}
        dat.model(
            mesh,
            record_id=model,
            placements={key: Pose(np.array([frame], np.float32), ()) for key, frame in placements.items()},
            spheres=(Sphere((0, 0, 0.1), 0.1),),
            defaults=SetupDefaults(0, Effect.BOLT if model is Model.BOLT else 0, 0, SOUND_TABLE, EFFECT_TABLE),
            radius=0.1,
            height=max(0.2, math.ceil(10 * np.ptp(points[:, 2])) / 10),
        )
