"""The description of a placeholder: its meshes, rig and movements, made with `resources.modelling`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from protocol.enums import Command
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Array, Material
from resources.modelling.rig import Joint, Rig

CLOTH, DARK_CLOTH, BRIGHT_CLOTH = DYED = (
    Material((255, 255, 255)), Material((176, 176, 176)), Material((255, 255, 255), glow=0.2),
)  # fmt: skip
"""The materials whose colour is multiplied by each entity's dye."""


class Figure(NamedTuple):
    parts: Sequence[Mesh]
    """A mesh for each joint. Only plain colours are drawn, not textures."""
    rig: Rig = Rig(Joint(None, (0, 0, 0)))
    cycles: Mapping[Command, Array] = {}
    """The looping movement for each command. Any other command shows READY's, or else the rest pose."""
    opening: Array | None = None
    """A door's movement from closed to open."""
