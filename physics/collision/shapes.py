"""A model's size, and the shapes by which it collides."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.collision.hulls import Hull, Mesh, Solid
from physics.collision.obstacles import CylinderObstacle, SphereObstacle
from physics.coordinates import Vector
from resources.dat.arrays import frozen
from resources.dat.meshes import GfxObj
from resources.dat.models import Cylinder, Setup, Sphere
from resources.library import Library
from resources.world.placements import MAX_COORDINATE, RESTING, Matrix, is_setup, parts_of

CACHED_MODELS = 2048
MAX_MEASURE = 1000.0
"""A Setup with any measure of this many metres or more is treated as damaged."""

_DEFAULT_STEP = 0.4


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """A model's collision shapes, unscaled and in its own space."""

    meshes: tuple[tuple[Mesh, Matrix], ...]
    cylinders: tuple[Cylinder, ...] = ()
    spheres: tuple[Sphere, ...] = ()
    extent: float = 0.0
    """The radius around its origin that contains all of it."""

    def posed(self, matrix: Matrix, guid: int = 0, *, by_meshes: bool = True, is_standable: bool = True) -> list[Solid]:
        """Places the model in the world. Only one kind of shape is used: meshes, else cylinders, else spheres."""
        if self.meshes and by_meshes:
            return [Hull(mesh, matrix @ part, guid) for mesh, part in self.meshes]
        scale = float(np.linalg.norm(matrix[:3, 2]))

        def placed(point: Vector) -> Vector:
            return tuple((matrix[:3] @ (*point, 1.0)).tolist())

        return [
            CylinderObstacle(placed(base), radius * scale, height * scale, guid, is_standable=is_standable)
            for base, radius, height in self.cylinders
        ] or [
            SphereObstacle(placed(centre), radius * scale, guid, is_standable=is_standable)
            for centre, radius in self.spheres
        ]


class Shape(NamedTuple):
    """A body's measures, already scaled. With no model, it is an upright cylinder."""

    radius: float
    height: float
    guessed: bool = False
    """True without game data, when the size comes from the entity's kind."""
    step_up: float = 0.6
    step_down: float = 1.5
    model: Model | None = None
    scale: float = 1.0
    """The scale to apply to `model`."""

    @property
    def spheres(self) -> tuple[tuple[float, float], ...]:
        """The height and radius of each sphere that it moves as. They stay on its axis, so a turn never collides."""
        if self.model is None:
            radius = max(self.radius, 0.1)
            return ((radius, radius), (self.height - radius, radius))[: 1 + (self.height > 2 * radius)]
        own = [(centre[2] * self.scale, radius * self.scale) for centre, radius in self.model.spheres[:2]]
        return tuple(sorted(each for each in own if each[1] > 0.01)) or ((0.1, 0.1),)

    @property
    def extent(self) -> float:
        return self.radius if self.model is None else self.model.extent * self.scale


HUMAN = Shape(0.48, 1.835)


def shape_of(
    library: Library, model_id: int, scale: float = 1.0, placement: int = RESTING, motion_table: int | None = None
) -> Shape | None:
    """The shape of an entity's model at a scale, or None if its record is missing or damaged."""
    model = load_model(library, model_id, placement)
    if model and model.meshes and (table := motion_table_of(library, model_id, motion_table)):
        model = load_model(library, model_id, placement, table)
    if model is None:
        return None
    if not is_setup(model_id):
        return Shape(0.0, 0.0, model=model, scale=scale)
    setup = library.load(Setup, model_id)
    step_up, step_down = (scale * (step if step > 0 else _DEFAULT_STEP) for step in (setup.step_up, setup.step_down))
    return Shape(setup.radius * scale, setup.height * scale, False, step_up, step_down, model, scale)


def motion_table_of(library: Library, model_id: int, given: int | None) -> int:
    """The motion table that the server gave, or else the Setup's own, or 0."""
    setup = library.find(Setup, model_id) if is_setup(model_id) else None
    return given or (setup.defaults.motion_table if setup else 0)


@lru_cache(CACHED_MODELS)
def load_model(library: Library, model_id: int, placement: int = RESTING, motion_table: int = 0) -> Model | None:
    setup = library.find(Setup, model_id) if is_setup(model_id) else None
    if setup is None and (is_setup(model_id) or library.find(GfxObj, model_id) is None):
        return None
    parts = parts_of(library, model_id, placement, motion_table)
    if not (all((np.abs(part.matrix) < MAX_COORDINATE).all() for part in parts) and (setup is None or _is_sane(setup))):
        library.report(f"Model 0x{model_id:08X} has an impossible size.")
        return None
    meshes = tuple((mesh, _evenly_scaled(part.matrix)) for part in parts if (mesh := _load_mesh(library, part.mesh)))
    cylinders, spheres = (setup.cylinders, setup.spheres) if setup else ((), ())
    reaches = [
        *(np.linalg.norm(mesh.corners @ part[:3, :3].T + part[:3, 3], axis=1).max() for mesh, part in meshes),
        *(math.hypot(*base) + radius for base, radius, _ in cylinders),
        *(math.hypot(*centre) + radius for centre, radius in spheres),
    ]
    return Model(meshes, cylinders, spheres, float(max(reaches, default=0.0)))


@lru_cache(CACHED_MODELS)
def _load_mesh(library: Library, mesh_id: int) -> Mesh | None:
    record = library.find(GfxObj, mesh_id)
    mesh = Mesh.of(record.vertices, record.physics) if record and record.physics else None
    if mesh is not None and not mesh.is_whole:
        library.report(f"Model 0x{mesh_id:08X} has physics polygons with no real vertices.")
    return mesh


def _evenly_scaled(matrix: Matrix) -> Matrix:
    """Makes a part's scale uniform. For collision, the server uses the z scale on all three axes."""
    scales = np.linalg.norm(matrix[:3, :3], axis=0)
    return frozen(matrix * (*(scales[2] / np.maximum(scales, 1e-9)), 1.0))


def _is_sane(setup: Setup) -> bool:
    measures = [setup.radius, setup.height, setup.step_up, setup.step_down]
    for place, *sizes in (*setup.cylinders, *setup.spheres):
        measures += np.append(place, sizes).tolist()
    return all(abs(measure) < MAX_MEASURE for measure in measures)
