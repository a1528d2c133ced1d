"""What a world is made of besides its entities: ground, solids, and the sizes of its models."""

from collections.abc import Mapping
from dataclasses import dataclass

from resources.shapes import Color, Piece


@dataclass(frozen=True, slots=True)
class Block:
    """An upright box. `x` and `y` are its centre and `z` its underside; `depth` runs along its heading."""

    x: float
    y: float
    z: float
    width: float
    depth: float
    height: float
    color: Color
    heading: float = 0.0


@dataclass(frozen=True, slots=True)
class Column:
    """An upright cylinder standing at `x`, `y`, `z`."""

    x: float
    y: float
    z: float
    radius: float
    height: float
    color: Color


@dataclass(frozen=True, slots=True)
class ModelSize:
    radius: float
    height: float


@dataclass(frozen=True, eq=False)
class Scenery:
    landblock: int
    """Solids are placed in metres from this landblock's south-west corner."""
    heights: Mapping[int, tuple[float, ...]]
    """By landblock: 9 x 9 ground heights, at index 9 * x + y."""
    solids: tuple[Block | Column, ...]
    model_sizes: Mapping[int, ModelSize]
    """By Setup id."""
    decorations: tuple[Piece, ...] = ()
    """Seen but never touched. They are placed as the solids are."""
