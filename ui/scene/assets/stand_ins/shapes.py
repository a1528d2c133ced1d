"""The few shapes from which the stand-ins are put together."""

from enum import Enum, auto
from typing import NamedTuple

Color = tuple[int, int, int]
Triple = tuple[float, float, float]


class Form(Enum):
    """Each fills a unit cube around the origin, standing upright."""

    BOX = auto()
    GABLE = auto()
    """A roof's prism, with its ridge running forward."""
    CYLINDER = auto()
    TAPER = auto()
    """A cylinder that narrows toward its top."""
    CONE = auto()
    SPIKE = auto()
    """Three faces: the cheapest form."""
    BALL = auto()
    LUMP = auto()
    """A ball with facets."""
    GEM = auto()


class Piece(NamedTuple):
    """A form, stretched, turned and coloured. Axes are right, forward and up; angles are degrees."""

    form: Form
    centre: Triple
    size: Triple
    color: Color
    heading: float = 0.0
    pitch: float = 0.0
    """Raises its front."""
    roll: float = 0.0
    """Lowers its right side."""
    glow: float = 0.0
    """At 1 it shows its own colour whatever the light."""


def shade(color: Color, brightness: float) -> Color:
    red, green, blue = (min(255, round(channel * brightness)) for channel in color)
    return red, green, blue
