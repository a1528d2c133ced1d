"""Icons. An item's is a small picture of its model, and a spell's is a symbol on a coloured tile."""

import math

import numpy as np
from PIL import Image, ImageFilter

from app.sandbox.village.art import fixtures, items
from app.sandbox.village.ids import Icon, Model
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Canvas, Rgb, mix, polar, ramp, tint

_SIDE, _DRAWN_SIDE = 32, 128
_LIGHT = np.array([-0.45, -0.7, 0.55])

Symbol = tuple[tuple[float, float], ...]


def _star(points: int, inner: float, twist: float = 0.0) -> Symbol:
    corners = [(inner, index * math.pi / points + twist) if index % 2 else (0.4, index * math.pi / points)
               for index in range(2 * points)]  # fmt: skip
    return tuple((0.5 + reach * math.sin(angle), 0.5 - reach * math.cos(angle)) for reach, angle in corners)


def _mirrored(*right: tuple[float, float]) -> Symbol:
    return (*((0.5 + x, y) for x, y in right), *((0.5 - x, y) for x, y in reversed(right)))


_SPELLS: dict[Icon, tuple[Rgb, Symbol]] = {
    Icon.HEAL_SPELL: (
        (200, 50, 70),
        _mirrored((0, 0.34), (0.1, 0.22), (0.24, 0.22), (0.33, 0.34), (0.3, 0.5), (0, 0.82)),
    ),
    Icon.FLAME_SPELL: (
        (226, 104, 24),
        _mirrored(
            (0, 0.1), (0.12, 0.46), (0.22, 0.34), (0.28, 0.62), (0.2, 0.8), (0.07, 0.86), (0.08, 0.72), (0, 0.58)
        ),
    ),
    Icon.FROST_SPELL: ((60, 140, 220), _star(6, 0.11)),
    Icon.STRENGTH_SPELL: ((190, 140, 30), _mirrored((0, 0.14), (0.32, 0.5), (0.12, 0.5), (0.12, 0.84))),
    Icon.ARMOR_SPELL: ((70, 130, 110), _mirrored((0, 0.15), (0.28, 0.24), (0.27, 0.55), (0.16, 0.74), (0, 0.86))),
    Icon.RECALL_SPELL: ((140, 60, 210), _star(7, 0.18, 0.9)),
}


def _downsampled(pixels: Array) -> Array:
    return np.asarray(Image.fromarray(pixels.astype(np.uint8)).resize((_SIDE, _SIDE), Image.Resampling.LANCZOS))


def _item_icon(mesh: Mesh) -> Array:
    """Renders a mesh as an icon with a dark outline, painting its polygons from the farthest to the nearest."""
    is_flat = np.ptp(mesh.points[:, 2]) < 0.25 * np.ptp(mesh.points[:, :2], axis=0).max()
    view = Mesh().at(pitch=90).at(turn=45) if is_flat else Mesh().at(pitch=25).at(turn=160)
    seen = view.place(mesh.points)
    middle, size = (seen.min(axis=0) + seen.max(axis=0)) / 2, np.ptp(seen[:, ::2], axis=0).max() / 0.88
    polygons: list[tuple[float, Rgb, Symbol]] = []
    for material, corners in mesh.faces:
        if not material.blend:
            points, normals = (view.place(corners[..., :3]) - middle) / size, corners[..., 3:6].sum(axis=1) @ view.axes
            light = 0.8 + 0.45 * normals @ _LIGHT / np.linalg.norm(normals, axis=1)
            rows, columns = (corners[..., :5:-1].mean(axis=1) % 1 * material.pixels.shape[:2]).astype(int).T
            colors = material.pixels[rows, columns, :3] * light[:, None]
            facing = normals[:, 1] < 0.2 * np.linalg.norm(normals, axis=1)
            flat = 0.5 + points[..., ::2] * (1, -1)
            polygons += zip(
                points[facing, :, 1].max(axis=1), colors[facing].tolist(), flat[facing].tolist(), strict=True
            )
    canvas = Canvas((28, 22, 20), _DRAWN_SIDE)
    for _, color, outline in sorted(polygons, key=lambda polygon: -polygon[0]):
        canvas.polygon(tint(color, 1), *outline)
    canvas.image.putalpha(canvas.image.getchannel("A").filter(ImageFilter.BoxBlur(2)).point(lambda a: 255 * (a > 0)))
    return _downsampled(canvas.pixels)


def _spell_icon(color: Rgb, symbol: Symbol) -> Array:
    canvas = Canvas(color, _DRAWN_SIDE)
    canvas.polygon((255, 255, 255), *symbol)
    ground = ramp(polar(_DRAWN_SIDE)[0] / 1.4, tint(color, 1.2), color, tint(color, 0.35))
    return _downsampled(mix(ground, (255, 250, 232), canvas.pixels[..., 3] / 255))


def add_icons(dat: DatBuilder) -> None:
    rig, chest, lid = fixtures.chest()
    for material, corners in lid.faces:
        chest.at(*rig.joints[1].at).add(material, corners[..., :3], corners[..., 3:6], corners[..., 6:])
    fixed = {Icon.CHEST: chest, Icon.CORPSE: fixtures.remains()}
    for icon in Icon:
        if icon in _SPELLS:
            dat.image(_spell_icon(*_SPELLS[icon]), icon)
        else:
            dat.image(_item_icon(fixed.get(icon) or items.lying(Model[icon.name])), icon)
