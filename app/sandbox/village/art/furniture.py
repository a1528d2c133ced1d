"""Furniture and props for rooms and yards. Each function adds one to a mesh, at the mesh's origin."""

import math
import random

from app.sandbox.village.art.materials import (
    ASHLAR,
    BONE,
    FIELDSTONE,
    FLAME,
    IRON,
    LAMPLIGHT,
    OAK,
    PLANKS,
    ROCK,
    ROPE,
    SHADE,
    SOOT,
    TIMBER,
    WARM,
    WAX,
)
from app.sandbox.village.art.plants import BARK
from resources.modelling.mesh import Mesh, spaced
from resources.modelling.paint import Material

_GLAZES = tuple(map(Material, ((66, 132, 88), (160, 70, 54), (74, 108, 168), (214, 184, 122))))
_PEWTER = Material((160, 162, 168))
_EMBERS = Material((255, 110, 30), glow=1.0)


def shadow(mesh: Mesh, width: float, depth: float) -> None:
    mesh.at(z=0.012).decal(SHADE, width, depth)


def flame(mesh: Mesh, height: float) -> None:
    for turn in (0, 60, 120):
        mesh.at(z=height / 2, turn=turn).quad(FLAME, 0.7 * height, height)


def candle(mesh: Mesh) -> None:
    mesh.drum(WAX, 0, 0.16, 0.025, 5)
    flame(mesh.at(z=0.15), 0.12)


def lantern(mesh: Mesh) -> None:
    mesh.at(turn=45).lathe(LAMPLIGHT, (-0.15, 0.1), (0.15, 0.15), sides=4, faceted=True)
    mesh.at(turn=45).lathe(IRON, (0.13, 0), (0.14, 0.21), (0.3, 0.03), (0.38, 0.02), sides=4, faceted=True)
    mesh.box(IRON, (0, 0, -0.16), (0.18, 0.18, 0.04))
    for turn in (45, 135, 225, 315):
        mesh.at(turn=turn).rod(IRON, (0, 0.1, -0.15), (0, 0.15, 0.15), 0.014, sides=3)


def torch(wall: Mesh) -> None:
    """Adds a torch to the wall ahead of the origin."""
    wall.box(IRON, (0, -0.06, -0.2), (0.1, 0.14, 0.1))
    wall.rod(TIMBER, (0, -0.06, -0.4), (0, -0.26, 0.1), 0.025, 0.05)
    flame(wall.at(0, -0.27, 0.03), 0.55)
    wall.at(0, -0.7, 0.3).light((255, 170, 84), 5.5)


def brazier(mesh: Mesh) -> None:
    mesh.lathe(IRON, (0, 0.32), (0.12, 0.1), (0.7, 0.07), (0.85, 0.34), (1.05, 0.44), sides=8)
    mesh.at(z=1.0).disc(_EMBERS, 0.41, 8)
    flame(mesh.at(z=0.9), 1.0)
    mesh.at(z=1.8).light((255, 160, 72), 7.0)
    mesh.round_obstacle(0.42, 1.05)


def barrel(mesh: Mesh, *, solid: bool = True) -> None:
    mesh.lathe(PLANKS, (0, 0.31), (0.28, 0.385), (0.67, 0.385), (0.95, 0.31))
    mesh.at(z=0.92).disc(PLANKS, 0.32)
    mesh.lathe(IRON, (0.14, 0.357), (0.21, 0.376))
    mesh.lathe(IRON, (0.74, 0.376), (0.81, 0.357))
    if solid:
        mesh.round_obstacle(0.39, 0.95)


def crate(mesh: Mesh, size: float = 0.8) -> None:
    mesh.box(PLANKS, (0, 0, size / 2), (size, size, size), solid=True)
    edge = size / 2 - 0.03
    for turn in (0, 90, 180, 270):
        side = mesh.at(turn=turn)
        side.box(OAK, (edge, edge, size / 2), (0.1, 0.1, size + 0.02))
        side.beam(OAK, (-edge, edge, 0.05), (edge, edge, size - 0.05), 0.09)


def sack(mesh: Mesh) -> None:
    mesh.lathe(ROPE, (0, 0.2), (0.12, 0.3), (0.45, 0.26), (0.62, 0.07), (0.72, 0.13), (0.7, 0), sides=7)


def table(mesh: Mesh) -> None:
    mesh.lathe(TIMBER, (0, 0.34), (0.1, 0.1), (0.45, 0.13), (0.74, 0.08), sides=6)
    mesh.drum(PLANKS, 0.74, 0.81, 0.7, 14)
    mesh.round_obstacle(0.7, 0.81)
    shadow(mesh, 2.6, 2.6)
    candle(mesh.at(z=0.81))
    for turn in (20, 140, 260):
        seat = mesh.at(turn=turn)
        seat.at(0, 1.0).drum(OAK, 0.42, 0.48, 0.21, 8)
        for leg in (0, 120, 240):
            seat.at(0, 1.0, turn=leg).rod(TIMBER, (0, 0.2, 0), (0, 0.1, 0.42), 0.025, sides=4)
        seat.at(0.2, 0.42).drum(_PEWTER, 0.81, 0.95, 0.05, 6)
        seat.at(-0.08, 0.44).drum(_GLAZES[3], 0.81, 0.825, 0.13, 8)


def shelves(wall: Mesh, length: float, *levels: float) -> None:
    rng = random.Random(60)
    for level in levels:
        wall.beam(OAK, (-length / 2, -0.15, level), (length / 2, -0.15, level), 0.3, 0.05)
        for x in spaced(length - 0.2, 0.4):
            tall, wide = rng.uniform(0.22, 0.4), rng.uniform(0.055, 0.1)
            rings = ((0, 0.8 * wide), (0.5 * tall, wide), (0.72 * tall, 0.03), (tall, 0.025))
            wall.at(x + rng.uniform(-0.06, 0.06), -0.16, level).lathe(rng.choice(_GLAZES), *rings, sides=5)


def hearth(wall: Mesh, height: float) -> None:
    for side in (-1, 1):
        wall.box(FIELDSTONE, (side * 1.0, -0.38, 0.7), (0.5, 0.76, 1.4))
        wall.rod(BARK, (side * 0.5, -0.6, 0.14), (-side * 0.35, -0.3, 0.3), 0.08)
        candle(wall.at(side * 1.1, -0.72, 1.62))
    wall.box(ASHLAR, (0, -0.3, (height + 1.4) / 2), (2.1, 0.6, height - 1.4))
    wall.beam(TIMBER, (-1.4, -0.42, 1.5), (1.4, -0.42, 1.5), 0.86, 0.24)
    wall.box(ROCK, (0, -0.55, 0.04), (2.7, 1.1, 0.08))
    wall.at(0, -0.12, 0.7).quad(SOOT, 1.6, 1.4)
    wall.at(0, -0.42, 0.09).disc(_EMBERS, 0.32, 7)
    for x, tall in ((-0.3, 0.65), (0.0, 1.0), (0.3, 0.7)):
        flame(wall.at(x, -0.42, 0.08), tall)
    wall.at(0, -1.2, 0.8).light((255, 150, 64), 6.5)
    wall.obstacle((0, -0.4, height / 2), (2.5, 0.8, height))


def chandelier(ceiling: Mesh) -> None:
    wheel = ceiling.at(z=-0.85)
    wheel.lathe(TIMBER, (0.04, 0.5), (-0.04, 0.5), (-0.04, 0.6), (0.04, 0.6), (0.04, 0.5), faceted=True)
    for turn in range(0, 360, 60):
        candle(wheel.at(turn=turn).at(0, 0.54, 0.04))
        if turn % 120:
            wheel.at(turn=turn).rod(IRON, (0, 0.5, 0), (0, 0, 0.85), 0.01, sides=3)
    wheel.at(z=-0.15).light(WARM, 7.0)


def bed(mesh: Mesh, blanket: Material) -> None:
    mesh.box(OAK, (0, 0, 0.2), (1.1, 2.1, 0.4))
    mesh.box(blanket, (0, -0.2, 0.45), (1.14, 1.6, 0.24))
    mesh.ball(WAX, (0, 0.8, 0.5), (0.4, 0.2, 0.12))
    mesh.box(PLANKS, (0, 1.07, 0.5), (1.2, 0.07, 1.0))
    mesh.obstacle((0, 0, 0.35), (1.1, 2.1, 0.7))


def skull(mesh: Mesh) -> None:
    mesh.ball(BONE, (0, 0, 0.03), (0.092, 0.11, 0.1))
    mesh.lathe(BONE, (-0.13, 0, 0, 0.05), (-0.125, 0.045, 0.045, 0.05), (-0.02, 0.075, 0.07, 0.035), sides=8)
    mesh.box(SOOT, (0, 0.075, -0.085), (0.085, 0.05, 0.012))
    mesh.ball(SOOT, (0, 0.1, -0.03), (0.013, 0.012, 0.02), 4)
    for side in (-1, 1):
        mesh.ball(SOOT, (side * 0.04, 0.085, 0.015), (0.028, 0.02, 0.026), 6)


def bones(mesh: Mesh) -> None:
    skull(mesh.at(z=0.11, turn=150, pitch=25))
    for index in range(6):
        bone = mesh.at(0.4 * math.sin(index * 2.4), 0.4 * math.cos(index * 2.4), 0.03, 67 * index, pitch=90)
        bone.lathe(BONE, (-0.22, 0), (-0.2, 0.04), (-0.15, 0.018), (0.15, 0.018), (0.2, 0.04), (0.22, 0), sides=4)
