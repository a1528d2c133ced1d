"""Materials and procedural textures for the buildings and furniture."""

from functools import partial

import numpy as np

from resources.dat.surfaces import SurfaceType
from resources.modelling.paint import (
    Array,
    Canvas,
    Material,
    Pattern,
    Rgb,
    additive,
    brickwork,
    grid,
    mix,
    noise,
    polar,
    ramp,
    relief,
    shade,
    smoothstep,
    texture,
    tint,
    voronoi,
    with_alpha,
)

IRON = Material((58, 58, 66))
STEEL = Material((196, 204, 216))
BRASS = Material((222, 176, 70))
LEATHER = Material((112, 72, 42))
ROPE = Material((190, 164, 112))
WAX = Material((246, 234, 200), glow=0.3)
SOOT = Material((26, 20, 18))
BONE = Material((226, 216, 186))
LAMPLIGHT = Material((255, 214, 130), glow=1.0)
WARM: Rgb = (255, 196, 120)


def _grain(seed: int, color: Rgb) -> Array:
    lines = 0.55 * noise(seed, 24, 2, side=128) + 0.45 * noise(seed + 1, 64, 6, 2, side=128)
    return ramp(lines, tint(color, 0.62), color, tint(color, 1.28))


def _boards(seed: int, color: Rgb) -> Array:
    boards = Pattern(*(each.T for each in brickwork(seed, 8, 1, uneven=0.8)))
    grain = noise(seed, 48, 3)
    colors = ramp(0.5 * boards.tone + 0.5 * np.roll(grain, 90, 0), tint(color, 0.68), color, tint(color, 1.25))
    return shade(colors, 0.42 + 0.58 * smoothstep(0.2, 2.2, boards.inset))


TIMBER = Material(partial(_grain, 1, (92, 60, 40)), 1.2)
OAK = Material(partial(_grain, 2, (158, 112, 68)), 1.0)
WEATHERED = Material(partial(_grain, 3, (146, 124, 98)), 1.0)
PLANKS = Material(partial(_boards, 4, (166, 116, 70)), 1.6)
FLOORBOARDS = Material(partial(_boards, 5, (170, 126, 82)), 2.4)


def painted_boards(color: Rgb) -> Material:
    return Material(lambda: _boards(6, color)[::2, ::2], 1.2)


def _plaster(color: Rgb) -> Array:
    colors = ramp(noise(7, 4, octaves=5), tint(color, 0.9), color, tint(color, 1.03))
    return shade(colors, relief(noise(8, 24), 0.16))


PLASTER = Material(partial(_plaster, (236, 216, 178)), 2.5)


def panel(color: Rgb) -> Material:
    """Returns the plaster for one panel of a timber frame, stained where it meets the timbers."""

    def paint() -> Array:
        across, down = grid()
        inset = np.minimum(0.5 - abs(across - 0.5), 0.5 - abs(down - 0.5)) + 0.12 * (noise(9, 6) - 0.5)
        return mix(_plaster(color), (150, 120, 84), 0.5 * smoothstep(0.2, -0.02, inset))

    return Material(paint)


def stonework(stones: Pattern, mortar: Rgb, *colors: Rgb, moss: float = 0.0) -> Array:
    rough = noise(10, 16, octaves=4)
    face = shade(ramp(stones.tone, *colors), 0.84 + 0.3 * rough)
    face = shade(face, relief(smoothstep(0, 6, stones.inset) + 0.5 * rough, 0.62))
    face = mix(face, mortar, smoothstep(2.2, 0.8, stones.inset))
    return mix(
        face, (84, 112, 58), moss * smoothstep(0.5, 0.9, noise(11, 4, octaves=5) + 0.2 * smoothstep(5, 0, stones.inset))
    )


_GREYS = ((128, 124, 120), (164, 156, 142), (150, 148, 146), (186, 174, 152))


@texture(2.0)
def FIELDSTONE() -> Array:
    return stonework(voronoi(12, 6, 9), (104, 96, 84), *_GREYS, moss=0.3)


@texture(2.0)
def ASHLAR() -> Array:
    return stonework(brickwork(13, 6, 4, uneven=0.5, wobble=4), (92, 86, 78), *_GREYS, moss=0.2)


@texture(3.0)
def FLAGSTONES() -> Array:
    colors = ((116, 112, 108), (142, 134, 122), (128, 128, 130), (156, 146, 128))
    return stonework(brickwork(14, 4, 4, uneven=0.6, wobble=5), (58, 54, 50), *colors, moss=0.2)


@texture(3.0)
def CRYPT_WALL() -> Array:
    colors = ((84, 92, 106), (116, 118, 120), (96, 106, 116), (130, 128, 122))
    return stonework(brickwork(15, 7, 4, uneven=0.7, wobble=6), (44, 44, 46), *colors, moss=0.45)


@texture(1.5)
def BRICK() -> Array:
    colors = ((138, 78, 56), (170, 104, 72), (150, 96, 76), (184, 128, 90))
    return stonework(brickwork(16, 12, 5, wobble=2), (120, 106, 90), *colors)


@texture(4.0)
def CAVE() -> Array:
    return stonework(voronoi(27, 5, 6), (28, 28, 30), (70, 72, 78), (96, 94, 90), (82, 88, 94), moss=0.35)


@texture(1.5)
def ROCK() -> Array:
    rough = noise(17, 4, octaves=5, side=128)
    return shade(ramp(noise(18, 3, octaves=4, side=128), (138, 136, 130), (172, 166, 154)), relief(rough, 0.9))


def _tiles(seed: int, rounding: float, *colors: Rgb) -> Array:
    tiles = brickwork(seed, 8, 10, wobble=2)
    edge = 1 - rounding * (2 * abs(tiles.across - 0.5)) ** 3
    face = shade(ramp(0.8 * tiles.tone + 0.2 * noise(seed, 3), *colors), 0.9 + 0.2 * noise(seed, 32))
    light = (0.56 + 0.5 * smoothstep(0, 0.55, tiles.down)) * (
        0.62 + 0.38 * smoothstep(0.5, 0.42, abs(tiles.across - 0.5))
    )
    face = shade(face, np.where(tiles.down > edge, 0.48, light))
    return mix(face, (124, 128, 70), 0.4 * smoothstep(0.68, 0.95, noise(seed + 1, 5, octaves=5)))


CLAY_TILES = Material(partial(_tiles, 19, 0.4, (160, 66, 46), (196, 92, 58), (214, 124, 78)), 2.8)
SLATES = Material(partial(_tiles, 20, 0.08, (78, 92, 118), (102, 120, 146), (128, 140, 158)), 2.6)


@texture(2.4)
def THATCH() -> Array:
    straws, (_, down) = noise(21, 96, 6, 2), grid()
    layer = (4 * down + 0.3 * noise(22, 64, 2, 2)) % 1
    colors = ramp(0.65 * straws + 0.35 * noise(23, 4), (136, 100, 52), (200, 164, 92), (236, 208, 136))
    return shade(colors, 0.76 + 0.28 * smoothstep(0, 0.5, layer))


def _leaded(top: Rgb, bottom: Rgb) -> Array:
    across, down = grid(128)
    rising, falling = 3 * across + 3 * down, 3 * across - 3 * down
    quarries = np.sin(12.9 * np.floor(rising) + 78.2 * np.floor(falling))
    glass = ramp(0.15 + 0.7 * down + 0.16 * quarries, top, bottom)
    return mix(glass, (66, 52, 44), smoothstep(0.42, 0.47, np.maximum(abs(rising % 1 - 0.5), abs(falling % 1 - 0.5))))


LIT_WINDOW = Material(partial(_leaded, (214, 140, 62), (255, 228, 146)), glow=0.8)
DAYLIT_WINDOW = Material(partial(_leaded, (156, 200, 246), (232, 244, 232)), glow=1.0)


def stripes(one: Rgb, other: Rgb) -> Material:
    def paint() -> Array:
        across, _ = grid(64)
        return shade(ramp(smoothstep(0.23, 0.27, abs(across - 0.5)), one, other), 0.92 + 0.1 * noise(24, 16, side=64))

    return Material(paint, 0.7, two_sided=True)


@texture()
def RUG() -> Array:
    across, down = grid()
    inset = np.minimum(0.5 - abs(across - 0.5), 1.6 * (0.5 - abs(down - 0.5)))
    diamonds = abs(2 * across - 1) + abs(3 * down % 1 - 0.5) * 1.3
    colors = ramp(smoothstep(0.4, 0.6, np.cos(diamonds * 19)), (140, 40, 40), (196, 140, 70))
    colors = mix(colors, (44, 62, 92), smoothstep(0.2, 0.18, diamonds) + smoothstep(0.15, 0.14, inset))
    beads = (abs(inset - 0.085) < 0.025) & (np.sin(across * 100) * np.sin(down * 160) > 0)
    colors = mix(colors, (214, 178, 104), 1.0 * (beads | (abs(abs(inset - 0.085) - 0.055) < 0.008)))
    return shade(colors, 0.85 + 0.25 * noise(25, 64, octaves=2))


@texture(two_sided=True, blend=SurfaceType.CLIP_MAP)
def BANNER() -> Array:
    cloth = Canvas((150, 40, 44), 128)
    cloth.polygon((222, 176, 70), (0, 0), (1, 0), (1, 0.84), (0.5, 1), (0, 0.84))
    cloth.polygon((150, 40, 44), (0.08, 0.04), (0.92, 0.04), (0.92, 0.82), (0.5, 0.95), (0.08, 0.82))
    cloth.oval((222, 176, 70), 0.5, 0.42, 0.3, 0.15)
    cloth.oval((150, 40, 44), 0.62, 0.39, 0.25, 0.125)
    folds = 0.88 + 0.14 * np.sin(grid(128)[0] * 19)
    opacity = 0.7 + 0.3 * cloth.pixels[..., 3] / 255  # The game's clip maps have holes of such an alpha too.
    return with_alpha(shade(cloth.pixels[..., :3], folds), opacity)


@additive
def FLAME() -> Array:
    across, down = grid(64)
    width = 0.44 * np.sin(np.pi * down**2.2) + 1e-3
    heat = smoothstep(1, 0, abs(across - 0.5 + 0.2 * (1 - down) * (noise(26, 4, side=64) - 0.5)) / width)
    return with_alpha(
        ramp(heat * (0.3 + down), (220, 60, 10), (255, 150, 40), (255, 236, 170)), smoothstep(0, 0.5, heat)
    )


@texture(translucency=0.5)
def SHADE() -> Array:
    """A soft shadow to lay under furniture."""
    return with_alpha((16, 10, 6), smoothstep(1, 0.35, polar(32)[0]))
