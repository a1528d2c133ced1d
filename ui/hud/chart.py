"""Draws the map's picture from the game data: the land from above, or the floor plan of a building or dungeon."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from physics.coordinates import LANDBLOCK_SIZE, LAST_LANDBLOCK, landblock_origin
from resources.dat.land import WATER_TYPES
from resources.dat.meshes import GfxObj
from resources.library import Library
from resources.world.cells import Cell, corner_rows, load_cell
from resources.world.landblocks import land_of, load_landblock
from resources.world.placements import is_setup, matrix_of, transformed
from resources.world.terrain import CELL_SIZE
from ui.scene.assets.materials import texture_pixels

SIDE = 480
"""The picture's width and height in pixels."""
BACKGROUND = QColor("#161b23")

_MAX_BLOCKS = 40
"""The most landblocks that are read along each side. A wider map reads every second one, or fewer."""
_DETAIL_WIDTH, _ROADS_WIDTH = 800.0, 3000.0
_WATER, _UNKNOWN_GROUND, _PAPER = (74, 128, 176), (110, 135, 85), (226, 212, 170)
_ROAD, _TREE, _ROOF, _INK = QColor("#e3d3a6"), QColor(34, 74, 40, 150), QColor("#a5553c"), QColor("#3a2a20")
_FLOOR, _OTHER_FLOOR, _WALL = QColor("#8b8574"), QColor("#2a303a"), QColor("#f0e4c0")
_CONTOUR_METRES = 4.0


class Area(NamedTuple):
    """A square of the world, with north up. Lengths are in metres."""

    x: float
    y: float
    width: float
    room: int | None = None
    """For a floor plan, the cell whose storey is shown."""

    def to_picture(self, side: float) -> QTransform:
        scale = side / self.width
        return QTransform(scale, 0, 0, -scale, side / 2 - self.x * scale, side / 2 + self.y * scale)

    def blocks(self, centre: float, stride: int = 1) -> range:
        """Returns the indices of the landblocks that it covers along one axis, and of the next."""
        first, last = (math.floor((centre + side * self.width / 2) / LANDBLOCK_SIZE) for side in (-1, 1))
        return range(first, last + 1 + stride, stride)


def draw_chart(library: Library, area: Area, image: QImage) -> Iterator[None]:
    """Draws an area on the image. It yields after each record, so that the caller can spread the work over time."""
    if area.room is not None:
        yield from _draw_floor_plan(library, area, area.room, image)
        return
    yield from _draw_ground(library, area, image)
    if area.width <= _ROADS_WIDTH:
        blocks = [x << 8 | y for x, y in product(area.blocks(area.x), area.blocks(area.y)) if _exists(x, y)]
        for draw in (_draw_roads, _draw_objects) if area.width <= _DETAIL_WIDTH else (_draw_roads,):
            for landblock in blocks:
                with _painter(image, area, landblock) as painter:
                    draw(painter, library, landblock, area.width / SIDE)
                yield


def _exists(x: int, y: int) -> bool:
    return 0 <= x <= LAST_LANDBLOCK and 0 <= y <= LAST_LANDBLOCK


def _painter(image: QImage, area: Area, landblock: int) -> QPainter:
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setTransform(area.to_picture(SIDE))
    painter.translate(*landblock_origin(landblock))
    return painter


@lru_cache(128)
def _ground_color(library: Library, terrain_type: int) -> NDArray[np.float64]:
    entry = next((each for each in library.region.terrain.textures if each.terrain_type == terrain_type), None)
    pixels = texture_pixels(library, entry.texture) if entry else None
    average = np.array(_UNKNOWN_GROUND) if pixels is None else pixels[::4, ::4, :3].mean(axis=(0, 1))
    return np.asarray(0.7 * average + np.multiply(0.3, _PAPER))


def _draw_ground(library: Library, area: Area, image: QImage) -> Iterator[None]:
    stride = math.ceil(area.width / LANDBLOCK_SIZE / _MAX_BLOCKS)
    xs, ys, across = area.blocks(area.x, stride), area.blocks(area.y, stride), 8 if stride == 1 else 1
    types = np.full((len(xs) * across, len(ys) * across), -1)
    heights = np.zeros(types.shape)
    for (column, x), (row, y) in product(enumerate(xs), enumerate(ys)):
        if _exists(x, y) and (land := land_of(library, x << 8 | y)):
            part = np.s_[column * across : (column + 1) * across, row * across : (row + 1) * across]
            types[part] = land.terrain_types[:across, :across]
            heights[part] = library.region.land.heights[land.height_indices[:across, :across]]
        yield
    colors = np.zeros((*types.shape, 3)) + _UNKNOWN_GROUND
    for terrain_type in set(np.unique(types).tolist()) - {-1, *WATER_TYPES}:
        colors[types == terrain_type] = _ground_color(library, terrain_type)
        yield
    spacing = LANDBLOCK_SIZE * stride / across
    pixels = ((np.arange(SIDE) + 0.5) / SIDE - 0.5) * area.width
    east = _weights((area.x + pixels - xs[0] * LANDBLOCK_SIZE) / spacing, types.shape[0])
    north = _weights((area.y - pixels - ys[0] * LANDBLOCK_SIZE) / spacing, types.shape[1])

    def spread(field: NDArray[np.generic]) -> NDArray[np.float32]:
        return np.asarray(north @ field.T.astype(np.float32) @ east.T)

    slope_east, slope_north = np.gradient(np.nan_to_num(heights), spacing)
    colors *= np.clip(1 + 0.6 * math.sqrt(spacing / CELL_SIZE) * (slope_east - slope_north), 0.6, 1.25)[..., None]
    picture = np.dstack([spread(colors[..., channel]) for channel in range(3)])
    yield
    if area.width <= _DETAIL_WIDTH:
        levels = (spread(heights) + 0.5) // _CONTOUR_METRES
        picture[1:, 1:][(levels[1:, 1:] != levels[:-1, 1:]) | (levels[1:, 1:] != levels[1:, :-1])] *= 0.88
    picture[spread(np.isin(types, WATER_TYPES)) > 0.45] = _WATER
    picture[spread(types >= 0) < 0.99] = BACKGROUND.red(), BACKGROUND.green(), BACKGROUND.blue()
    data = picture.clip(0, 255).astype(np.uint8).tobytes()
    with QPainter(image) as painter:
        painter.drawImage(0, 0, QImage(data, SIDE, SIDE, 3 * SIDE, QImage.Format.Format_RGB888))


def _weights(places: NDArray[np.float64], count: int) -> NDArray[np.float32]:
    """Returns the matrix that interpolates `count` samples at these fractional indices."""
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(count)), 0), np.float32)


def _draw_roads(painter: QPainter, library: Library, landblock: int, pixel: float) -> None:
    land = land_of(library, landblock)
    roads = set(map(tuple, np.argwhere(land.terrain & 3).tolist())) if land else set()
    painter.setPen(QPen(_ROAD, max(7.0, 1.5 * pixel), c=Qt.PenCapStyle.RoundCap))
    for (x, y), (east, north) in product(roads, ((1, 0), (0, 1), (1, 1), (1, -1))):
        cuts_corner = east and north and {(x + east, y), (x, y + north)} & roads
        if (x + east, y + north) in roads and not cuts_corner:
            painter.drawLine(QPointF(x, y) * CELL_SIZE, QPointF(x + east, y + north) * CELL_SIZE)


def _draw_objects(painter: QPainter, library: Library, landblock: int, pixel: float) -> None:
    if (block := load_landblock(library, landblock)) is None:
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_TREE)
    for each in block.scenery:
        painter.drawEllipse(QPointF(*each.frame.origin[:2]), 1.8, 1.8)
    painter.setPen(QPen(_INK, pixel))
    painter.setBrush(_ROOF)
    for building in block.buildings:
        model = None if is_setup(building.model) else library.find(GfxObj, building.model)
        if model and len(points := model.vertices.positions):
            (west, south, _), (east, north, _) = points.min(axis=0), points.max(axis=0)
            corners = np.array([(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)])
            painter.drawPolygon([QPointF(x, y) for x, y, _ in transformed(matrix_of(building.frame), corners).tolist()])


def _draw_floor_plan(library: Library, area: Area, room: int, image: QImage) -> Iterator[None]:
    block, here = load_landblock(library, room >> 16), load_cell(library, room)
    if block is None or here is None:
        return
    cells: list[Cell] = []
    for cell_id in block.cell_ids:
        cells += filter(None, [load_cell(library, cell_id)])
        yield
    level = here.low[2] + 1
    storey = [cell for cell in cells if cell.low[2] <= level + 1 and level <= cell.high[2]]
    shown = QRectF(area.x - area.width / 2, area.y - area.width / 2, area.width, area.width)
    shown.translate(-QPointF(*landblock_origin(block.id)))
    for layer, color, pen in (
        (cells, _OTHER_FLOOR, QPen(_OTHER_FLOOR, 0)),
        (storey, _WALL, QPen(_WALL, 4 * area.width / SIDE)),  # The floors then cover all of it but the outer edge.
        (storey, _FLOOR, QPen(_FLOOR, area.width / SIDE)),
    ):
        for cell in layer:
            if shown.intersects(QRectF(QPointF(*cell.low[:2]), QPointF(*cell.high[:2]))):
                with _painter(image, area, block.id) as painter:
                    painter.setPen(pen)
                    painter.setBrush(color)
                    _draw_cell(painter, cell)
                yield


def _draw_cell(painter: QPainter, cell: Cell) -> None:
    structure = cell.structure
    points = [QPointF(x, y) for x, y, _ in transformed(cell.matrix, structure.vertices.positions).tolist()]
    for _, rows in corner_rows(structure.vertices, structure.polygons):
        painter.drawPolygon([points[row] for row in rows])
