"""Setups' default scripts, and the places on a model at which their particles start."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.effects import PhysicsScript
from resources.dat.models import Setup
from resources.library import Library
from ui.scene.assets.geometry import Floats

WHOLE = -1
"""The part number that stands for the whole object."""


class Mount(NamedTuple):
    """A transform relative to a part of a body. For static scenery, it is relative to the world."""

    part: int
    matrix: Floats


Mounts = tuple[Mount, ...]
"""The mount of each of a Setup's parts, followed by that of the whole."""


class HeldScript(NamedTuple):
    """The default script of an item that a body holds, such as a weapon's flames."""

    location: int
    setup: int
    script: int
    mounts: Mounts


@cache
def own_mounts(parts: int) -> Mounts:
    return tuple(Mount(part, np.eye(4)) for part in (*range(parts), WHOLE))


def rigid_mounts(carrier: int, matrix: Floats, poses: Iterable[NDArray[np.floating]]) -> Mounts:
    """Returns the mounts of a Setup that is not animated, given its parts' 3 x 4 transforms."""
    parts = (matrix @ np.vstack([pose, (0, 0, 0, 1)]) for pose in poses)
    return tuple(Mount(carrier, each) for each in (*parts, matrix))


def default_script_of(library: Library, setup: Setup | None) -> int:
    """Returns the id of a Setup's default script, or 0 if it has none that can be read."""
    script = setup.defaults.script if setup else 0
    return script if script and library.find(PhysicsScript, script) else 0
