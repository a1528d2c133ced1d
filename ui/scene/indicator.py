"""The target indicator's colour and shape. Sizes are in logical pixels, so they hold at any display scale."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import Entity
from protocol.enums import DescriptionFlag, ItemType

Color = tuple[int, int, int]
Point = tuple[float, float]
Triangle = tuple[Point, Point, Point]

BLUE = (64, 168, 255)
GOLD = (255, 171, 0)
WHITE = (255, 255, 255)
PURPLE = (191, 99, 255)
RED = (255, 64, 99)
PINK = (255, 168, 191)
GREEN = (0, 128, 64)
YELLOW = (255, 255, 128)
CYAN = (0, 255, 255)
BRIGHT_GREEN = (0, 255, 0)

_RADAR_COLORS: dict[int | None, Color] = {
    1: BLUE, 2: GOLD, 3: WHITE, 4: PURPLE, 5: RED, 6: PINK, 7: GREEN, 8: YELLOW, 9: CYAN,
    10: BRIGHT_GREEN, 16: BRIGHT_GREEN,
}  # fmt: skip
_PLAYER_COLORS = {DescriptionFlag.PLAYER_KILLER: RED, DescriptionFlag.PK_LITE: PINK, DescriptionFlag.FREE_PK: GOLD}

SMALLEST_BOX = 16.0
_BEYOND_EDGE = 1.2
"""How far from the view's centre a target still gets corners, in normalised device coordinates."""
_CORNER_SHARE, _SMALLEST_CORNER, _LARGEST_CORNER = 0.16, 6.0, 18.0
_ARROW_MARGIN, _ARROW_LENGTH, _ARROW_HALF_WIDTH = 8.0, 26.0, 11.0


def blip_color(entity: Entity, *, fellow: bool = False) -> Color:
    game = entity.game
    return _RADAR_COLORS.get(game.radar_color) or _usual_color(entity.flags, game.item_type, fellow)


@lru_cache(1024)
def _usual_color(flags: int, item_type: int, fellow: bool) -> Color:
    if flags & DescriptionFlag.PORTAL:
        return PURPLE
    if flags & DescriptionFlag.VENDOR:
        return YELLOW
    if flags & DescriptionFlag.PLAYER:
        return BRIGHT_GREEN if fellow else _player_color(flags)
    if item_type & ItemType.CREATURE:
        return GOLD if flags & DescriptionFlag.ATTACKABLE else YELLOW
    return WHITE


def _player_color(flags: int) -> Color:
    if flags & DescriptionFlag.ADMIN and not flags & DescriptionFlag.HIDDEN_ADMIN:
        return CYAN
    return next((color for flag, color in _PLAYER_COLORS.items() if flags & flag), WHITE)


def indicator(
    entity: Entity, feet: NDArray[np.float64], world_to_clip: NDArray[np.float64], viewport: Point
) -> list[Triangle]:
    """Returns four corners around the entity, or one arrow at the edge of the view when it is out of sight."""
    height = entity.size.indicator_height * entity.scale
    low, high = (world_to_clip @ (feet[0], feet[1], feet[2] + rise, 1.0) for rise in (0.0, height))
    if low[3] > 0 and high[3] > 0:
        low_ndc, high_ndc = low[:2] / low[3], high[:2] / high[3]
        middle = (low_ndc + high_ndc) / 2
        if np.abs(middle).max() <= _BEYOND_EDGE:
            side = math.dist(to_pixels(low_ndc, viewport), to_pixels(high_ndc, viewport))
            x, y = to_pixels(middle, viewport)
            return _corners((x, y), max(side, SMALLEST_BOX))
    right, up, _, ahead = (low + high) / 2
    # What is behind us points down, as on a map.
    return [_arrow((right * viewport[0], -(up if ahead > 0 else ahead) * viewport[1]), viewport)]


def to_pixels(ndc: NDArray[np.float64], viewport: Point) -> NDArray[np.float64]:
    pixels: NDArray[np.float64] = (ndc * (1, -1) + 1) / 2 * viewport
    return pixels


def _corners(centre: Point, side: float) -> list[Triangle]:
    leg = min(max(side * _CORNER_SHARE, _SMALLEST_CORNER), _LARGEST_CORNER)
    return [
        ((x, y), (x - right * leg, y), (x, y - down * leg))
        for down in (-1, 1)
        for right in (-1, 1)
        for x, y in [(centre[0] + right * side / 2, centre[1] + down * side / 2)]
    ]


def _arrow(toward: Point, viewport: Point) -> Triangle:
    length = math.hypot(*toward)
    right, down = (toward[0] / length, toward[1] / length) if length else (0.0, 1.0)
    half_width, half_height = viewport[0] / 2, viewport[1] / 2
    reach = min(
        (half - _ARROW_MARGIN) / abs(share) for half, share in ((half_width, right), (half_height, down)) if share
    )
    x, y = half_width + right * reach, half_height + down * reach
    base_x, base_y = x - right * _ARROW_LENGTH, y - down * _ARROW_LENGTH
    wing_x, wing_y = -down * _ARROW_HALF_WIDTH, right * _ARROW_HALF_WIDTH
    return (x, y), (base_x + wing_x, base_y + wing_y), (base_x - wing_x, base_y - wing_y)
