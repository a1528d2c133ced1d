"""Trees, bushes, grass and flowers. Their leaves are cut-out textures (clip maps)."""

import math
import random
from functools import partial

import numpy as np

from app.sandbox.village.art.materials import ROCK
from resources.dat.meshes import DegradeMode
from resources.dat.models import Cylinder
from resources.dat.surfaces import SurfaceType
from resources.modelling.mesh import Mesh, Triple
from resources.modelling.paint import (
    Array,
    Canvas,
    Material,
    Rgb,
    cutout,
    noise,
    ramp,
    relief,
    shade,
    texture,
    tint,
)

_UP = (0.0, 0.0, 1.0)
_ROOTS = 1.0
"""How far a trunk extends below its origin, so that it meets a slope on every side."""


@texture(1.4)
def BARK() -> Array:
    furrows = noise(30, 14, 3, side=128)
    return shade(ramp(furrows, (66, 50, 38), (112, 88, 64), (138, 116, 88)), relief(furrows, 1.6))


def _leaf(canvas: Canvas, color: Rgb, x: float, y: float, angle: float, length: float) -> None:
    dx, dy = length * math.cos(angle), length * math.sin(angle)
    outline = ((-1, 0), (-0.4, 0.55), (0.3, 0.5), (1, 0), (0.3, -0.5), (-0.4, -0.55))
    canvas.polygon(color, *((x + along * dx - out * dy, y + along * dy + out * dx) for along, out in outline))


def _foliage(color: Rgb, size: float, count: int, blossom: Rgb | None = None) -> Array:
    """Paints a rounded mass of leaves, in clumps that are lighter toward the top."""
    rng, canvas = random.Random(31), Canvas(tint(color, 0.85))
    for clump in range(14):
        reach, angle = 0.33 * math.sqrt(1 - clump / 14), 2.4 * clump
        for index in range(count):
            out, way = 0.125 * math.sqrt(rng.random()), rng.uniform(0, math.tau)
            x, y = 0.5 + reach * math.cos(angle) + out * math.cos(way), out * math.sin(way)
            light = 0.7 + 0.36 * index / count - 1.5 * y + rng.uniform(-0.07, 0.07)
            red, green, blue = tint(color, light)
            leaf = blossom if blossom and rng.random() < 0.1 else (min(255, int(red * light**0.5)), green, blue)
            _leaf(canvas, leaf, x, 0.5 + reach * math.sin(angle) + y, way + rng.uniform(-0.7, 0.7), size)
    return canvas.pixels


GREEN = cutout(partial(_foliage, (98, 152, 58), 0.026, 60))
DEEP_GREEN = cutout(partial(_foliage, (70, 128, 60), 0.026, 60))
GOLD = cutout(partial(_foliage, (214, 150, 52), 0.026, 60))
BLOSSOM = cutout(partial(_foliage, (236, 176, 190), 0.024, 60, (255, 240, 240)))
ROSES = cutout(partial(_foliage, (76, 132, 60), 0.036, 32, (236, 76, 96)))


@cutout
def NEEDLES() -> Array:
    """A row of pine boughs, to wrap around a cone."""
    rng, canvas = random.Random(32), Canvas((44, 92, 62))
    canvas.polygon((36, 76, 54), (0, 0), (1, 0), (1, 0.62), (0, 0.62))
    for index in range(900):
        bough, down = rng.randrange(12), 0.9 * (1 - index / 900) ** 0.7
        spread = 0.07 * min(1.0, 3 * (0.93 - down))
        x = (bough + 0.5) / 12 + rng.uniform(-spread, spread)
        color = tint((58, 116, 72), 0.62 + 0.6 * down + rng.uniform(-0.12, 0.12))
        down -= 0.08 * (bough % 3 == 0)
        canvas.polygon(color, (x - 0.012, down), (x + 0.012, down), (x + rng.uniform(-0.02, 0.02), down + 0.1))
    return canvas.pixels


def _blades(*petals: Rgb) -> Array:
    rng, canvas = random.Random(33), Canvas((112, 158, 66), 128)
    for _ in range(46):
        x = rng.uniform(0.2, 0.8)
        tip = (x + 0.6 * (x - 0.5) + rng.uniform(-0.08, 0.08), rng.uniform(0.3 if petals else 0.05, 0.7))
        canvas.polygon(tint((122, 170, 70), rng.uniform(0.72, 1.15)), (x - 0.02, 1), (x + 0.02, 1), tip)
    for index in range(9 if petals else 0):
        x, y = 0.14 + 0.09 * index, rng.uniform(0.1, 0.5)
        canvas.line((92, 140, 58), 0.015, (0.25 + x / 2, 1), (x, y))
        for petal in range(5):
            angle = math.tau * petal / 5
            canvas.oval(petals[index % len(petals)], x + 0.036 * math.sin(angle), y + 0.036 * math.cos(angle), 0.026)
        canvas.oval((250, 200, 60), x, y, 0.018)
    return canvas.pixels


GRASS = Material(_blades, blend=SurfaceType.CLIP_MAP)
FLOWERS = tuple(
    Material(partial(_blades, *petals), blend=SurfaceType.CLIP_MAP)
    for petals in (
        ((252, 250, 240), (252, 226, 92)),
        ((232, 66, 62), (244, 130, 150)),
        ((132, 132, 236), (186, 130, 226)),
    )
)


def tuft(mesh: Mesh, material: Material, size: float) -> None:
    """Adds a tuft of crossed quads. Front and back are separate polygons, so that both are lit from above."""
    for turn in (0, 90, 180, 270):
        mesh.at(z=0.41 * size, turn=turn).quad(material, 1.2 * size, 0.84 * size, _UP)


def _crown(mesh: Mesh, leaves: Material, radii: Triple, cards: int, size: float, rng: random.Random) -> None:
    """Adds quads of leaves spread over an ellipsoid, with the ellipsoid's normals."""
    for index in range(cards):
        up, angle = 1 - 1.7 * (index + 0.5) / cards, 2.4 * index
        level = math.sqrt(1 - up * up)
        outward = np.array([level * math.sin(angle), level * math.cos(angle), up])
        x, y, z = outward * radii * rng.uniform(0.7, 1.0)
        turn, pitch = math.degrees(angle) + 180 + rng.uniform(-40, 40), -50 * up + rng.uniform(-25, 25)
        card = Mesh().at(x, y, z, turn, pitch, rng.uniform(-30, 30))
        points = card.place(np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]) * size / 2)
        mesh.add(leaves, points, points / radii + (0, 0, 0.6), ((0, 1), (1, 1), (1, 0), (0, 0)))


def oak(leaves: Material, seed: int) -> Mesh:
    mesh, rng = Mesh(), random.Random(seed)
    mesh.lathe(BARK, (-_ROOTS, 0.7), (0, 0.52), (0.5, 0.36), (2.4, 0.29, 0.29, 0.1), (5.5, 0.1), sides=8)
    for index in range(5):
        bough, height = mesh.at(turn=72 * index + rng.uniform(-20, 20)), rng.uniform(4.3, 5.6)
        bough.rod(BARK, (0, 0, 2.0 + 0.15 * index), (0, 2.1, height), 0.18, 0.06, sides=5)
        _crown(bough.at(0, 2.1, height), leaves, (1.3, 1.3, 1.0), 14, 2.3, rng)
    _crown(mesh.at(z=6.6), leaves, (1.7, 1.7, 1.3), 20, 2.5, rng)
    mesh.cylinders.append(Cylinder((0, 0, 0), 0.4, 4.0))
    return mesh


def distant_oak(leaves: Material) -> Mesh:
    """Returns an oak with few enough polygons to fill a wood with. Far off, it is a billboard."""
    mesh, card = Mesh(), Mesh()
    card.at(z=1.5).quad(BARK, 0.6, 5.0)
    card.at(0, -0.3, 5.4).quad(leaves, 7.4, 7.4, (0, -0.5, 1))
    mesh.levels.append((40.0, card, DegradeMode.UPRIGHT_BILLBOARD))
    mesh.lathe(BARK, (-_ROOTS, 0.45), (5, 0.15), sides=4)
    _crown(mesh.at(z=5.2), leaves, (1.9, 1.9, 1.9), 11, 4.8, random.Random(34))
    mesh.cylinders.append(Cylinder((0, 0, 0), 0.35, 4.0))
    return mesh


def pine(tiers: int, sides: int) -> Mesh:
    mesh = Mesh()
    mesh.lathe(BARK, (-_ROOTS, 0.32), (6, 0.1), sides=4)
    for tier in range(tiers):
        share = tier / tiers
        rings = ((0, 2.7 - 2.1 * share), (4.2 - 1.8 * share, 0))
        mesh.at(z=1.7 + 7.4 * share, turn=37 * tier).lathe(NEEDLES, *rings, sides=sides)
    mesh.cylinders.append(Cylinder((0, 0, 0), 0.3, 4.0))
    return mesh


def bush(mesh: Mesh, leaves: Material, size: float = 1.0) -> Mesh:
    _crown(mesh.at(z=0.4, scale=size), leaves, (0.5, 0.5, 0.4), 12, 1.0, random.Random(35))
    return mesh


def boulder() -> Mesh:
    mesh = Mesh()
    rings = ((-0.6, 0.9, 0.7), (0.2, 1.0, 0.8, 0.05), (0.7, 0.7, 0.55, -0.1), (0.95, 0, 0, 0.1))
    mesh.at(roll=9).lathe(ROCK, *rings, sides=5, faceted=True)
    mesh.cylinders.append(Cylinder((0, 0, 0), 0.8, 0.85))
    return mesh
