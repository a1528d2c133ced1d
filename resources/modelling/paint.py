"""Materials, and the noise and patterns that their textures are painted with. Every pattern repeats seamlessly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from resources.dat.surfaces import SurfaceType

Array = NDArray[Any]
Rgb = tuple[int, int, int]
TextureFunction = Callable[[], Array]
"""Returns a texture: rows of RGB or RGBA from 0 to 255, or rows of palette indices."""

SIDE = 256


@dataclass(frozen=True, eq=False)
class Material:
    source: Rgb | TextureFunction
    tile_size: float = 0.0
    """The metres after which the texture repeats. At 0 it is stretched to fit."""
    blend: int = 0
    """`SurfaceType` bits."""
    glow: float = 0.0
    translucency: float = 0.0
    two_sided: bool = False
    palette: int = 0
    """The palette of a texture of indices, if it is not the usual one."""

    @cached_property
    def pixels(self) -> Array:
        return self.source() if callable(self.source) else np.array([[self.source]])


def texture(tile_size: float = 0.0, **options: Any) -> Callable[[TextureFunction], Material]:
    """Returns a decorator that turns a function that paints a texture into a Material."""
    return lambda paint: Material(paint, tile_size, **options)


def cutout(paint: TextureFunction) -> Material:
    return Material(paint, blend=SurfaceType.CLIP_MAP, two_sided=True)


def additive(paint: TextureFunction) -> Material:
    return Material(paint, blend=SurfaceType.ADDITIVE | SurfaceType.ALPHA, glow=1.0, two_sided=True)


def grid(side: int = SIDE) -> tuple[Array, Array]:
    """Returns each pixel's horizontal and vertical position, from 0 to 1."""
    steps = (np.arange(side, dtype=np.float32) + 0.5) / side
    across, down = np.meshgrid(steps, steps)
    return across, down


def polar(side: int = SIDE) -> tuple[Array, Array]:
    """Returns each pixel's distance from the middle, which is 1 at the edge, and its angle."""
    across, down = grid(side)
    return 2 * np.hypot(across - 0.5, down - 0.5), np.arctan2(across - 0.5, 0.5 - down)


def smoothstep(start: float, end: float, values: Array) -> Array:
    share: Array = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def noise(seed: int, across: int, down: int = 0, octaves: int = 3, side: int = SIDE) -> Array:
    """Returns value noise from 0 to 1, with about `across` by `down` blotches."""
    rng, total = np.random.default_rng(seed), np.zeros((side, side), np.float32)
    for octave in range(octaves):
        layer: Array = rng.random((min((down or across) << octave, side), min(across << octave, side)), np.float32)
        for _ in range(2):
            places = np.arange(side, dtype=np.float32) * len(layer) / side
            rows, share = places.astype(int), smoothstep(0, 1, places % 1)[:, None]
            layer = (layer[rows] * (1 - share) + layer[(rows + 1) % len(layer)] * share).T
        total += layer * 0.6**octave
    total -= total.min()
    total /= total.max()
    return total


def ramp(values: Array, *colors: Rgb) -> Array:
    """Maps values from 0 to 1 onto a gradient through the colours."""
    stops = np.linspace(0, 255, len(colors))
    table = np.stack([np.interp(np.arange(256), stops, channel) for channel in zip(*colors, strict=True)], axis=-1)
    return np.asarray(table.astype(np.float32).take(np.clip(values * 255, 0, 255).astype(np.uint8), axis=0))


def mix(under: Array, over: Array | Rgb, share: Array) -> Array:
    return np.asarray(under + (np.asarray(over, np.float32) - under) * share[..., None])


def shade(colors: Array, brightness: Array) -> Array:
    return np.asarray(colors * brightness[..., None])


def relief(heights: Array, depth: float) -> Array:
    """Returns the brightness of a height map that is lit from the top left."""
    return np.asarray(np.clip(1 + depth * (np.roll(heights, (-1, -1), (0, 1)) - np.roll(heights, 1, 0)), 0.55, 1.35))


def with_alpha(colors: Array | Rgb, opacity: Array) -> Array:
    return np.dstack([np.broadcast_to(colors, (*opacity.shape, 3)), 255 * opacity])


class Pattern(NamedTuple):
    """A pattern of stones, tiles or boards, as arrays with a value per pixel."""

    tone: Array
    """A random value from 0 to 1 that is the same across one piece."""
    inset: Array
    """The distance from the piece's edge, in pixels."""
    across: Array
    down: Array


def brickwork(seed: int, rows: int, columns: int, *, uneven: float = 0.0, wobble: float = 0.0) -> Pattern:
    """Returns a pattern of staggered rows, like bricks."""
    rng = np.random.default_rng(seed)
    u, v = grid()
    if wobble:
        u, v = (each + wobble / SIDE * (noise(seed + axis, 12, octaves=2) - 0.5) for axis, each in enumerate((u, v)))
    row = np.floor(v * rows).astype(int) % rows
    phase = rng.random(rows, np.float32)[row]
    along = (
        u * columns + (row % 2).astype(np.float32) / 2 + uneven * (phase + 0.3 * np.sin(2 * np.pi * (2 * u + phase)))
    )
    across, down = along - np.floor(along), v * rows - np.floor(v * rows)
    sideways, upward = (0.5 - abs(across - 0.5)) * SIDE / columns, (0.5 - abs(down - 0.5)) * SIDE / rows
    tone = rng.random((rows, columns), np.float32)[row, np.floor(along).astype(int) % columns]
    return Pattern(tone, sideways * upward / (np.hypot(sideways, upward) + 1e-6), across, down)


def voronoi(seed: int, across: int, down: int) -> Pattern:
    """Returns a pattern of irregular stones that fit together."""
    points = np.random.default_rng(seed).random((down, across, 3), np.float32)
    u, v = grid()
    u, v = u * across, v * down
    rows, columns = v[:, 0].astype(int), u[0].astype(int)
    nearest, second, tone = np.full_like(u, 9), np.full_like(u, 9), np.zeros_like(u)
    for row in (rows - 1, rows, rows + 1):
        for column in (columns - 1, columns, columns + 1):
            point = points[row % down][:, column % across]
            east, south = column.astype(np.float32) - u, row.astype(np.float32)[:, None] - v
            distance = np.sqrt((east + 0.15 + 0.7 * point[..., 0]) ** 2 + (south + 0.15 + 0.7 * point[..., 1]) ** 2)
            tone = np.where(distance < nearest, point[..., 2], tone)
            nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    return Pattern(tone, (second - nearest) * SIDE / across / 2, u % 1, v % 1)


class Canvas:
    """Draws shapes at coordinates from 0 to 1. Transparent pixels keep the `ground` colour, so edges filter cleanly."""

    def __init__(self, ground: Rgb, side: int = SIDE, *, opaque: bool = False) -> None:
        self.image = Image.new("RGBA", (side, side), (*ground, 255 * opaque))
        self._pen, self._side = ImageDraw.Draw(self.image), side

    def polygon(self, color: Rgb, *points: tuple[float, float]) -> None:
        self._pen.polygon([(x * self._side, y * self._side) for x, y in points], color)

    def line(self, color: Rgb, width: float, *points: tuple[float, float]) -> None:
        self._pen.line([(x * self._side, y * self._side) for x, y in points], color, round(width * self._side), "curve")

    def oval(self, color: Rgb, x: float, y: float, half_width: float, half_height: float = 0.0) -> None:
        rise = half_height or half_width
        self._pen.ellipse([each * self._side for each in (x - half_width, y - rise, x + half_width, y + rise)], color)

    @property
    def pixels(self) -> Array:
        return np.asarray(self.image, np.float32)


def tint(color: Rgb, brightness: float) -> Rgb:
    red, green, blue = (min(255, int(channel * brightness)) for channel in color)
    return red, green, blue
