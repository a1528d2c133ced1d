"""Applies materials to triangles: a colour or a texture, with an entity's own palette and texture swaps."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from protocol.messages.objects import Appearance
from resources.dat import DatError
from resources.dat.pixels import Pixels
from resources.dat.surfaces import Palette, PixelFormat, RenderSurface, Surface, SurfaceTexture, SurfaceType
from resources.library import Library
from ui.scene.assets.geometry import VERTEX, Finish, Mesh, RenderPass
from ui.scene.assets.textures import BLANK, Slot, TextureAtlas, opaque
from ui.scene.assets.triangles import UntexturedMesh

ATLAS_FULL = "There is no room for more textures, so some surfaces are drawn grey."
CLIP_LEVEL = 200
"""A clip map has holes where its alpha is below this."""

_GREY, _WHITE = (150, 146, 138), (255, 255, 255)
_ALL_BLOCKS = 256
"""Palettes are swapped in blocks of eight colours. A length of 0 means this many blocks."""
_SEE_THROUGH = SurfaceType.ALPHA | SurfaceType.INVERSE_ALPHA | SurfaceType.TRANSLUCENT
_ALPHA_BITS = _SEE_THROUGH | SurfaceType.CLIP_MAP
_Swaps = Mapping[int, int] | None


class Recolor(NamedTuple):
    """A palette swap: a base palette, and ranges of blocks to take from other palettes."""

    base: int
    ranges: tuple[tuple[int, range], ...]


class _Material(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255
    layer: int = 0
    glow: int = 0
    finish: int = Finish.PLAIN
    clamped_side: int = 0
    render_pass: int = RenderPass.OPAQUE
    page: int = 0


def recolor_of(appearance: Appearance) -> Recolor | None:
    if not appearance.palette:
        return None
    swaps = appearance.sub_palettes
    ranges = ((each.palette, range(each.offset, each.offset + (each.length or _ALL_BLOCKS))) for each in swaps)
    return Recolor(appearance.palette, tuple(ranges))


class MaterialLoader:
    """Loads the materials of one piece of geometry. It calls `pause` between steps, to let a frame be drawn."""

    def __init__(self, library: Library, atlas: TextureAtlas, pause: Callable[[], object] = lambda: None) -> None:
        self.library, self.atlas, self.pause = library, atlas, pause
        self._slots: dict[Hashable, Slot | None] = {}
        self._materials: dict[tuple[int, int | None, Recolor | None, bool], _Material] = {}

    def take_textures(self) -> tuple[Slot, ...]:
        """Returns the textures acquired so far and forgets them. The caller must release them."""
        slots, self._slots, self._materials = self._slots, {}, {}
        return tuple(slot for slot in slots.values() if slot)

    def load(
        self, source: UntexturedMesh, surfaces: Sequence[int], swaps: _Swaps = None, recolor: Recolor | None = None
    ) -> list[_Material]:
        """Returns the materials that a mesh uses. `recolor` applies only if its base is the mesh's own palette."""
        self.pause()
        if recolor and recolor.base != _own_palette(self.library, tuple(surfaces)):
            recolor = None
        return [
            self._material(surfaces[index], swaps or {}, recolor, index in source.repeating)
            if index < len(surfaces)
            else _Material(*_GREY)
            for index in np.bincount(source.surface_indices).nonzero()[0].tolist()
        ]

    def apply(
        self,
        source: UntexturedMesh,
        surfaces: Sequence[int],
        swaps: _Swaps = None,
        recolor: Recolor | None = None,
        *,
        detailed: bool = False,
    ) -> Mesh:
        """Returns the mesh with its materials, and loads any that are new."""
        used = self.load(source, surfaces, swaps, recolor)
        if detailed:
            used = [each if each.render_pass else each._replace(finish=Finish.DETAILED) for each in used]
        materials = np.array(used, np.int64).reshape(-1, len(_Material._fields))
        vertices = source.vertices.view(np.uint8).copy().view(VERTEX)
        counts = np.bincount(source.surface_indices)
        rows = np.arange(len(used)).repeat(counts[counts > 0])
        paints = materials[:, :8].astype(np.uint8).view(np.uint32).take(rows, axis=0)
        vertices["color"].view(np.uint32)[:, 0], vertices["finish"].view(np.uint32)[:, 0] = paints.T
        triangles, rows = source.triangles, rows[source.triangles[:, 0]]
        if not all(each.alpha for each in used):
            is_seen = materials[rows, 3] > 0
            triangles, rows = triangles[is_seen], rows[is_seen]
        return Mesh(vertices, triangles, materials[:, 8][rows], materials[:, 9][rows])

    def _material(self, surface_id: int, swaps: Mapping[int, int], recolor: Recolor | None, repeats: bool) -> _Material:
        surface = self.library.find(Surface, surface_id)
        if surface is None:
            return _Material(*_GREY)
        texture = None if surface.texture is None else swaps.get(surface.texture, surface.texture)
        key = surface_id, texture, recolor, repeats
        if key not in self._materials:
            slot = None if texture is None else self._slot(texture, surface.type & _ALPHA_BITS, recolor, repeats)
            clamped_side = self.atlas.pages[slot.page].side // 4 if slot and not repeats else 0
            self._materials[key] = _material_of(surface, slot)._replace(clamped_side=clamped_side)
        return self._materials[key]

    def _slot(self, texture: int, alpha_bits: int, recolor: Recolor | None, repeats: bool) -> Slot | None:
        try:
            image = _image_of(self.library, texture)
            recolor = recolor and _trimmed(self.library, image, recolor)
            key = image, alpha_bits, recolor, repeats
            if key not in self._slots:
                self.pause()
                decode = partial(_pixels, self.library, image, alpha_bits, recolor)
                self._slots[key] = self.atlas.acquire(key, decode, repeats=repeats)
                if self._slots[key] is None:
                    self.library.report(ATLAS_FULL)
        except DatError as error:
            self.library.report(error)
            return None
        return self._slots[key]


def texture_pixels(library: Library, texture: int) -> Pixels | None:
    """Returns a SurfaceTexture's best image, or None if it is damaged or empty."""
    try:
        pixels = library.data.pixels(_image_of(library, texture))
    except DatError as error:
        library.report(error)
        return None
    return pixels if pixels.size else None


def _image_of(library: Library, texture: int) -> int:
    return library.data.best_image(library.load(SurfaceTexture, texture))


def _material_of(surface: Surface, slot: Slot | None) -> _Material:
    red, green, blue = surface.color[:3] if surface.color else _WHITE if slot else _GREY
    alpha, additive = 255 - _byte(surface.translucency), bool(surface.type & SurfaceType.ADDITIVE)
    if surface.color:  # The game fades both the colour and the vertices that it is painted on.
        alpha = round(alpha * alpha / 255)
    if additive or alpha < 255:
        render_pass = RenderPass.BLENDED
    elif _is_cut(surface.type):
        render_pass = RenderPass.CUT_OUT
    else:
        render_pass = RenderPass.BLENDED if surface.type & _SEE_THROUGH else RenderPass.OPAQUE
    (page, layer), finish = slot or BLANK, Finish.ADDITIVE if additive else Finish.PLAIN
    return _Material(red, green, blue, alpha, layer, _byte(surface.luminosity), finish, 0, render_pass, page)


def _is_cut(bits: int) -> bool:
    """Returns whether a surface is cut at `CLIP_LEVEL`. A translucent clip map is blended instead."""
    return bits & (SurfaceType.CLIP_MAP | SurfaceType.TRANSLUCENT) == SurfaceType.CLIP_MAP


def _byte(share: float) -> int:
    return round(255 * min(share, 1)) if share > 0 else 0


@lru_cache(4096)
def _own_palette(library: Library, surfaces: tuple[int, ...]) -> int | None:
    """Returns the palette of the first of a mesh's textures that has one, before any texture swap."""
    for surface_id in surfaces:
        with suppress(DatError):
            texture = library.load(Surface, surface_id).texture
            if texture and (palette := library.load(RenderSurface, _image_of(library, texture)).palette):
                return palette
    return None


def _trimmed(library: Library, image: int, recolor: Recolor) -> Recolor | None:
    """Drops the ranges that an image never uses, so that people who differ only in hair share a boot texture."""
    used = _blocks_used(library, image)
    if used is None:
        return None
    return recolor._replace(ranges=tuple(each for each in recolor.ranges if not used.isdisjoint(each[1])))


@lru_cache(4096)
def _blocks_used(library: Library, image_id: int) -> frozenset[int] | None:
    image = library.load(RenderSurface, image_id)
    if image.palette is None:
        return None
    width = 1 if image.format == PixelFormat.P8 else 2
    indices = np.frombuffer(image.data, f"<u{width}", len(image.data) // width)
    return frozenset(np.flatnonzero(np.bincount(indices >> 3)).tolist())


def _pixels(library: Library, image: int, alpha_bits: int, recolor: Recolor | None) -> Pixels:
    colors = _colors(library, recolor) if recolor else None
    pixels = library.data.pixels(image, colors, clip_map=bool(alpha_bits & SurfaceType.CLIP_MAP))
    if not pixels.size:
        return np.full((1, 1, 4), (*_GREY, 255), np.uint8)
    if _is_cut(alpha_bits):  # Cut before mipmaps are made, or distant leaves would all fall below the level.
        return np.asarray(opaque(pixels) * (pixels[..., 3:] >= CLIP_LEVEL))
    if alpha_bits & SurfaceType.INVERSE_ALPHA:
        return pixels ^ np.array((0, 0, 0, 255), np.uint8)
    return pixels if alpha_bits else opaque(pixels)


def _colors(library: Library, recolor: Recolor) -> Pixels | None:
    """Returns the palette with its ranges swapped. ACE sends 0 for a range that it has no palette for."""
    base = library.find(Palette, recolor.base)
    if base is None:
        return None
    colors = base.colors.copy()
    for palette_id, blocks in recolor.ranges:
        if palette_id and (palette := library.find(Palette, palette_id)):
            span = slice(8 * blocks.start, min(8 * blocks.stop, len(colors), len(palette.colors)))
            colors[span] = palette.colors[span]
    return colors
