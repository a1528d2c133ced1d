"""The human's meshes. Skin, hair and cloth use indexed textures, so that a server can dye them by palette swaps."""

import math

import numpy as np

from app.sandbox.village.art.human_rig import ARMS, HUMAN, LEGS, add_humanoid
from app.sandbox.village.art.materials import BRASS, LEATHER, ROPE
from app.sandbox.village.ids import BODY_PALETTE, DYE_SHADES, Dye, Dyed, Head, Hips, Model, Part, Torso
from resources.dat.cursor import Cursor
from resources.dat.surfaces import Palette, read_surface
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Material, Rgb, grid, noise, smoothstep, texture

DYES: dict[Dye, Rgb] = {
    Dye.FAIR: (244, 200, 168), Dye.TAN: (218, 164, 120), Dye.BROWN: (160, 108, 74), Dye.BLACK: (52, 44, 46),
    Dye.CHESTNUT: (112, 70, 40), Dye.COPPER: (186, 88, 40), Dye.FLAXEN: (222, 184, 104), Dye.GREY: (188, 186, 184),
    Dye.LINEN: (238, 230, 208), Dye.GREEN: (68, 136, 82), Dye.BLUE: (66, 108, 180), Dye.RED: (176, 50, 48),
    Dye.OCHRE: (220, 158, 56), Dye.PLUM: (128, 70, 130), Dye.TEAL: (48, 138, 146), Dye.SLATE: (84, 90, 110),
    Dye.UMBER: (116, 92, 68),
}  # fmt: skip
_CLOTH = 128
_PLAIN = 0.78
"""The position, from 0 to 1 along a dye's shades, of its unchanged colour."""
_PALETTE_SIZE = 448
_TRIM, _WHITE, _IRIS, _LIP, _PUPIL = 384, 416, Dyed.EYES + 18, 417, 418
_FIXED = {_WHITE: (248, 246, 240), _LIP: (176, 92, 84), _PUPIL: (34, 26, 26)}
_BOOT = Material((84, 54, 34))
_SHOE = Material(lambda: _dyed(Dyed.SKIN, np.full((8, 8), 0.5)), palette=Dye.CHESTNUT)
"""It has a palette of its own, as some of the game's parts do, so the skin's dye must leave it alone."""
_APRON = Material(DYES[Dye.LINEN], two_sided=True)

_SKULL = np.array([
    (1.565, 0.0, 0.0, 0.055), (1.572, 0.036, 0.036, 0.052), (1.605, 0.07, 0.08, 0.022), (1.66, 0.088, 0.1, 0.008),
    (1.72, 0.094, 0.106, 0.0), (1.77, 0.086, 0.098, -0.002), (1.805, 0.056, 0.066, -0.005), (1.82, 0.0, 0.0, -0.006),
])  # fmt: skip
"""The skull's outline, as rings for `Mesh.lathe`."""


def _dyed(start: int, shades: Array) -> Array:
    return np.asarray(start + np.clip(shades * DYE_SHADES, 0, DYE_SHADES - 1).astype(int))


def _shades(color: Rgb) -> Array:
    brightness = 1 + (np.arange(DYE_SHADES) / DYE_SHADES - _PLAIN)[:, None] * (0.8, 0.92, 0.95)
    return np.asarray(np.clip(np.pad(brightness * color, ((0, 0), (0, 1)), constant_values=255), 0, 255), np.uint8)


def _weave(seed: int) -> Array:
    return np.asarray(_PLAIN - 0.2 + 0.26 * noise(seed, 11, 2, 2, _CLOTH) + 0.05 * noise(seed, 64, 64, 1, _CLOTH))


_SKIN = Material(lambda: _dyed(Dyed.SKIN, np.full((8, 8), _PLAIN)))
_HAIR = Material(lambda: _dyed(Dyed.HAIR, 0.5 + 0.45 * noise(100, 28, 2, 2, side=64)), two_sided=True)
_SLEEVE = Material(lambda: _dyed(Dyed.SHIRT, _weave(101)))
_TROUSERS = Material(lambda: _dyed(Dyed.TROUSERS, _weave(102)))


@texture(two_sided=True)
def _HEMMED() -> Array:
    down = grid(_CLOTH)[1]
    return np.where(abs(down - 0.88) < 0.05, _dyed(_TRIM, _weave(103)), _SLEEVE.pixels)


@texture()
def _TUNIC() -> Array:
    across, down = grid(_CLOTH)
    neckline = down + 0.08 + 2.2 * abs(across - 0.5)
    cloth = np.where(neckline < 0.37, _dyed(_TRIM, _weave(103)), _dyed(Dyed.SHIRT, _weave(101) - 0.15 * down**4))
    return np.where(neckline < 0.3, _SKIN.pixels[0, 0], cloth)


@texture()
def _BODICE() -> Array:
    across, down = grid(_CLOTH)
    aside = abs(across - 0.5)
    cloth = np.where(down > 0.42, _dyed(Dyed.TROUSERS, _weave(102) - 0.3), _SLEEVE.pixels)
    cloth = np.where((down > 0.42) & (abs(aside - abs(down * 7 % 1 - 0.5) * 0.1) < 0.012), _TRIM + 26, cloth)
    return np.where(down + 14 * aside**2 < 0.24, _SKIN.pixels[0, 0], cloth)


def _face(opening: float = 1.0) -> Array:
    """Returns a face whose eyes are this wide open."""
    across, down = grid()
    x, z = abs(across - 0.5) * math.tau * 0.095, _SKULL[-1, 0] - down * np.ptp(_SKULL[:, 0])

    def oval(at_x: float, at_z: float, half_width: float, half_height: float) -> Array:
        return np.asarray(np.hypot((x - at_x) / half_width, (z - at_z) / half_height))

    hollows = 0.13 * smoothstep(1, 0.3, oval(0.036, 1.702, 0.032, 0.022)) + 0.2 * smoothstep(
        1, 0, oval(0, 1.645, 0.022, 0.008)
    )
    face = _dyed(Dyed.SKIN, _PLAIN - hollows - 0.07 * smoothstep(1, 0, oval(0.055, 1.655, 0.035, 0.025)))
    face[oval(0.037, 1.7015, 0.0195, 0.0115 * opening) < 1] = _PUPIL
    eye = oval(0.037, 1.699, 0.018, 0.0105 * opening) < 1
    face[eye] = _WHITE
    face[eye & (oval(0.036, 1.7, 0.0095, 0.0105) < 1)] = _IRIS
    face[eye & (oval(0.036, 1.7, 0.005, 0.0055) < 1)] = _PUPIL
    face[(abs(x - 0.039) < 0.023) & (abs(z - 1.728 + 10 * (x - 0.042) ** 2) < 0.0036)] = Dyed.HAIR + 12
    face[np.hypot(x / 0.031, (z - 1.617 - 7 * x * x) / 0.0058) < 1] = _LIP
    return face


_FACE = Material(_face)


def _hair_layer(mesh: Mesh, low: Array, high: Array, around: Array, thickness: float) -> None:
    """Adds hair over the skull, between two heights at each angle from the back."""
    heights = low + (high - low) * np.sin(np.linspace(0, math.pi / 2, 6))[:, None]
    width, depth, forward = (np.interp(heights, _SKULL[:, 0], _SKULL[:, column]) for column in (1, 2, 3))
    lift = thickness * np.array([0.35, 1, 1.1, 1, 0.8, 0.1])[:, None]
    x, y = (width + lift) * np.sin(around), forward - (depth + lift) * np.cos(around)
    z = heights + thickness * (smoothstep(1.74, 1.82, heights) - 2 * smoothstep(1.6, 1.565, heights))
    uvs = np.stack(np.meshgrid(around / math.tau, np.linspace(1, 0, 6)), axis=-1)
    mesh.sheet(_HAIR, np.stack([x, y, z], axis=-1), uvs, closed=np.ptp(around) > 6)


def _head(style: Head) -> Mesh:
    mesh = HUMAN.part_mesh(Part.HEAD).at(z=-0.165, scale=1.09)  # a little large, so that faces read from afar
    mesh.lathe(_FACE, *map(tuple, _SKULL), sides=14)
    mesh.lathe(_SKIN, (1.49, 0.052), (1.62, 0.046), sides=8)
    mesh.lathe(_SKIN, (1.648, 0, 0, 0.108), (1.656, 0.016, 0.02, 0.106), (1.71, 0.005, 0.006, 0.102), sides=6)
    is_long = style is Head.BRAIDED
    for side in () if is_long else (-1, 1):
        mesh.ball(_SKIN, (side * 0.093, 0, 1.685), (0.01, 0.016, 0.026), 5)
    around = np.linspace(0, math.tau, 21)
    from_front = abs(around - math.pi) / math.pi
    hairline = (1.775, 1.745, 1.665, 1.63, 1.61) if is_long else (1.755, 1.76, 1.705, 1.65, 1.62)
    low = np.interp(from_front, (0, 0.22, 0.45, 0.65, 1), hairline) + (not is_long) * 0.007 * np.cos(10 * around)
    _hair_layer(mesh, low, 0 * around + 1.82, around, 0.016)
    if is_long:
        for knot in range(6):
            size = 0.042 - 0.004 * knot
            mesh.ball(_HAIR, (0.006 * (-1) ** knot, -0.115 - 0.008 * knot, 1.64 - 0.052 * knot), size, 6)
    elif style is Head.BEARDED:
        jaw = np.linspace(0.5 * math.pi, 1.5 * math.pi, 11)
        _hair_layer(mesh, 0 * jaw + 1.566, 1.603 + 0.095 * np.sin(jaw) ** 2, jaw, 0.016)
        mesh.ball(_HAIR, (0, 0.1, 1.636), (0.036, 0.014, 0.009), 6)
    elif style is Head.HATTED:
        hat = mesh.at(0, -0.005, 1.775, pitch=8)
        hat.lathe(LEATHER, (0, 0.09), (-0.015, 0.19), (0.0, 0.19), (0.015, 0.115), (0.09, 0.09), (0.11, 0), sides=12)
        hat.lathe(_SLEEVE, (0.014, 0.119), (0.045, 0.109), sides=12)
    return mesh


def _torso(style: Torso) -> Mesh:
    mesh = HUMAN.part_mesh(Part.CHEST)
    if style is Torso.BODICE:
        rings = ((1.02, 0.13, 0.095), (1.16, 0.125, 0.092), (1.32, 0.16, 0.128, 0.02), (1.45, 0.195, 0.092))
    else:
        rings = ((1.02, 0.148, 0.105), (1.16, 0.15, 0.108), (1.32, 0.178, 0.122, 0.006), (1.45, 0.205, 0.1))
    mesh.lathe(_BODICE if style is Torso.BODICE else _TUNIC, *rings, (1.49, 0.16, 0.075), (1.53, 0.045), sides=12)
    if style is Torso.TRAVELLER:
        pack = mesh.at(0, -0.17)
        pack.lathe(LEATHER, (1.13, 0), (1.14, 0.11, 0.06), (1.22, 0.135, 0.08), (1.38, 0.125, 0.07), (1.4, 0), sides=8)
        pack.ball(_BOOT, (0, -0.015, 1.36), (0.135, 0.078, 0.075))
        pack.box(BRASS, (0, -0.085, 1.3), (0.03, 0.015, 0.04))
        pack.at(z=1.46, roll=90).lathe(ROPE, (-0.18, 0), (-0.175, 0.05), (0.175, 0.05), (0.18, 0), sides=8)
        for x in (-0.1, 0.1):
            strap = (
                (-0.11, 1.42),
                (-0.05, 1.51),
                (0.05, 1.51),
                (0.098, 1.44),
                (0.116, 1.32),
                (0.09, 1.18),
                (0.08, 1.06),
            )
            points = np.array([[(x + edge, y, z) for edge in (-0.018, 0.018)] for y, z in strap])
            mesh.sheet(LEATHER, points, points[..., :2])
    return mesh


def _hips(style: Hips) -> Mesh:
    mesh = HUMAN.part_mesh(Part.HIPS)
    if style is Hips.SKIRT:
        mesh.lathe(_TROUSERS, (0.14, 0.3, 0.27), (0.6, 0.245, 0.21), (0.94, 0.19, 0.145), (1.09, 0.13, 0.098), sides=14)
        apron = ((0.4, 0.275, 0.245), (0.6, 0.255, 0.22), (0.94, 0.198, 0.154), (1.06, 0.148, 0.114))
    else:
        mesh.lathe(_HEMMED, (0.78, 0.215, 0.165), (0.94, 0.188, 0.132), (1.07, 0.15, 0.108), sides=12)
        mesh.lathe(_BOOT, (1.025, 0.168, 0.122), (1.08, 0.156, 0.114), sides=12)
        mesh.box(BRASS, (0, 0.118, 1.052), (0.05, 0.016, 0.05))
        mesh.ball(LEATHER, (0.15, 0.085, 0.97), (0.042, 0.035, 0.055), 6)
        apron = ((0.56, 0.22, 0.18), (0.78, 0.222, 0.174), (0.94, 0.195, 0.14), (1.03, 0.17, 0.124))
    if style is not Hips.TUNIC:
        angles = np.linspace(0.8, -0.8, 5)
        points = np.array([[(x * math.sin(a), y * math.cos(a), z) for a in angles] for z, x, y in apron])
        mesh.sheet(_APRON, points, points[..., :2])
    return mesh


def _leg(side: int) -> list[Mesh]:
    thigh, shin, foot, toes = (HUMAN.part_mesh(LEGS[side] + part).at(side * 0.092) for part in range(4))
    thigh.lathe(_TROUSERS, (0.47, 0.03), (0.52, 0.064), (0.75, 0.082, 0.088), (0.96, 0.08, 0.09), sides=8)
    shin.lathe(_TROUSERS, (0.38, 0.058), (0.52, 0.063), (0.57, 0.03), sides=8)
    shin.lathe(_BOOT, (0.07, 0.05), (0.16, 0.047), (0.34, 0.064, 0.068, -0.006), sides=8)
    shin.lathe(LEATHER, (0.33, 0.06), (0.335, 0.072), (0.41, 0.076), (0.41, 0.055), sides=8)
    foot.lathe(_SHOE, (0, 0, 0, 0.03), (0.002, 0.054, 0.1, 0.03), (0.055, 0.053, 0.096, 0.03), (0.13, 0.044), sides=8)
    toes.lathe(
        _SHOE, (0, 0, 0, 0.12), (0.002, 0.05, 0.07, 0.12), (0.04, 0.046, 0.064, 0.12), (0.07, 0, 0, 0.09), sides=8
    )
    return [thigh, shin, foot, toes]


def _arm(side: int) -> list[Mesh]:
    arm, forearm, hand = (HUMAN.part_mesh(ARMS[side] + part).at(side * 0.205) for part in range(3))
    arm.lathe(_SLEEVE, (1.12, 0.025), (1.16, 0.05), (1.32, 0.058), (1.42, 0.064), (1.462, 0.046), (1.475, 0), sides=8)
    forearm.lathe(_HEMMED, (1.0, 0.046), (1.1, 0.051), (1.16, 0.049), (1.2, 0.02), sides=8)
    forearm.lathe(_SKIN, (0.91, 0.025, 0.029), (1.03, 0.039), sides=8)
    hand.lathe(_SKIN, (0.83, 0.016, 0.04), (0.87, 0.021, 0.043), (0.93, 0.023, 0.028), sides=6)
    for y in (-0.029, -0.01, 0.01, 0.029):
        finger = hand.along((0, y, 0.845), (-side * 0.03, y, 0.785))
        finger.lathe(_SKIN, (0, 0.013), (0.055, 0.011), (0.068, 0), sides=4)
    hand.along((0, 0.02, 0.9), (-side * 0.022, 0.06, 0.84)).lathe(_SKIN, (0, 0.017), (0.06, 0.012), (0.075, 0), sides=4)
    return [arm, forearm, hand]


def add_faces(dat: DatBuilder) -> list[int]:
    """Returns the ids of the textures of plain skin, of the usual face, and of the faces that can replace it."""
    usual = [read_surface(Cursor(dat.portal[dat.surface(each)])).texture or 0 for each in (_SKIN, _FACE)]
    return usual + [dat.texture(_face(opening)) for opening in (0.65, 1.3)]


def add_human(dat: DatBuilder) -> None:
    palette = np.full((_PALETTE_SIZE, 4), 255, np.uint8)
    runs: dict[int, Dye] = {
        Dyed.SKIN: Dye.TAN,
        Dyed.HAIR: Dye.CHESTNUT,
        Dyed.EYES: Dye.TEAL,
        Dyed.SHIRT: Dye.GREEN,
        Dyed.TROUSERS: Dye.SLATE,
    }
    for start, dye in {**runs, _TRIM: Dye.FLAXEN}.items():
        palette[start : start + DYE_SHADES] = _shades(DYES[dye])
    palette[list(_FIXED), :3] = list(_FIXED.values())
    dat.add(BODY_PALETTE, Palette(palette))
    for dye, color in DYES.items():
        dat.add(dye, Palette(np.tile(_shades(color), (len(palette) // DYE_SHADES, 1))))

    swaps: dict[int, Mesh] = {each: _head(each) for each in Head}
    swaps |= {each: _torso(each) for each in Torso}
    swaps |= {each: _hips(each) for each in Hips}
    for record_id, mesh in swaps.items():
        dat.part(mesh, record_id)
    parts = [swaps[Hips.TUNIC], *_leg(-1), *_leg(1), swaps[Torso.TUNIC], *_arm(-1), *_arm(1), swaps[Head.CROPPED]]
    add_humanoid(dat, Model.HUMAN, parts)
