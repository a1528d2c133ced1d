"""Turns meshes, materials and animations into encoded DAT records, and gives them ids."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from resources.dat.catalog import Record
from resources.dat.cursor import Color
from resources.dat.meshes import (
    HAS_DEGRADES,
    HAS_DRAWING,
    HAS_PHYSICS,
    Degrade,
    DegradeMode,
    GfxObj,
    GfxObjDegradeInfo,
    Shape,
)
from resources.dat.models import Animation, Pose, Setup, SetupDefaults, Sphere
from resources.dat.region import REGION_ID
from resources.dat.surfaces import PixelFormat, RenderSurface, Surface, SurfaceTexture, SurfaceType
from resources.dat.writer import encode
from resources.dat.writer.trees import BoundingSphere, Outline, drawing_tree
from resources.modelling.mesh import NO_ROTATION, Mesh
from resources.modelling.paint import Array, Material
from resources.modelling.rig import Hooks
from resources.modelling.tables import OPENING, tabulate

GFX_OBJS, SETUPS, ANIMATIONS, TEXTURES, IMAGES, SURFACES, ENVIRONMENTS, DEGRADES, SCENES = (
    prefix << 24 for prefix in (0x01, 0x02, 0x03, 0x05, 0x06, 0x08, 0x0D, 0x11, 0x12)
)
WAVES, EMITTERS, SCRIPTS = (prefix << 24 for prefix in (0x0A, 0x32, 0x33))
NO_DEFAULTS = SetupDefaults(0, 0, 0, 0, 0)

_FIRST_AUTOMATIC_ID = 0x8000
"""Automatic ids start here, well clear of the fixed ids and of the game's placeholder part."""
_HAS_PHYSICS_TREE = 8
_TWO_DIMENSIONAL = 2
_ANY_DISTANCE = 3e38


class DatBuilder:
    def __init__(self, palette: int) -> None:
        """`palette` is the id of the palette that indexed images use."""
        self._palette = palette
        self.portal: dict[int, bytes] = {}
        self.cell: dict[int, bytes] = {}
        self._counts = Counter[int]()
        self._surfaces: dict[tuple[Material, bool], int] = {}
        self._animations: dict[bytes, int] = {}

    def add(self, record_id: int, record: Record) -> int:
        """Adds a record to the portal file and returns its id. A type's base id, such as `SETUPS`, picks a free one."""
        record_id = self._id_for(record_id)
        self.portal[record_id] = encode(record_id, record)
        return record_id

    def _id_for(self, record_id: int) -> int:
        if record_id & 0xFFFFFF or record_id == REGION_ID:
            return record_id
        self._counts[record_id] += 1
        return record_id + _FIRST_AUTOMATIC_ID + self._counts[record_id]

    def add_to_cell_file(self, record_id: int, record: Record) -> None:
        self.cell[record_id] = encode(record_id, record)

    def image(self, pixels: Array, record_id: int = IMAGES, *, palette: int = 0, is_land: bool = False) -> int:
        height, width = pixels.shape[:2]
        if pixels.ndim == 2:
            indices, palette = pixels.astype("<u2").tobytes(), palette or self._palette
            return self.add(record_id, RenderSurface(0, width, height, PixelFormat.INDEX16, indices, palette))
        code, order = {
            1: (PixelFormat.LANDSCAPE_ALPHA, [0]),
            3: (PixelFormat.LANDSCAPE_R8G8B8, [0, 1, 2]) if is_land else (PixelFormat.R8G8B8, [2, 1, 0]),
            4: (PixelFormat.A8R8G8B8, [2, 1, 0, 3]),
        }[pixels.shape[2]]
        data = np.clip(pixels, 0, 255).astype(np.uint8)[..., order].tobytes()
        return self.add(record_id, RenderSurface(0, width, height, code, data, None))

    def texture(self, pixels: Array, *, palette: int = 0, is_land: bool = False) -> int:
        image = self.image(pixels, palette=palette, is_land=is_land)
        return self.add(TEXTURES, SurfaceTexture(0, _TWO_DIMENSIONAL, (image,)))

    def surface(self, material: Material, *, textured: bool = False) -> int:
        """Adds a Surface. With `textured`, a colour becomes a texture, which buildings and cells need to show it."""
        key = material, callable(material.source) or (textured and material is not OPENING)
        if key not in self._surfaces:
            bits = material.blend | (SurfaceType.TRANSLUCENT if material.translucency else 0)
            light = material.translucency, material.glow, 1.0
            if key[1]:
                bits |= 0 if bits & SurfaceType.CLIP_MAP else SurfaceType.IMAGE
                surface = Surface(bits, self.texture(material.pixels, palette=material.palette), 0, None, *light)
            else:
                red, green, blue = material.pixels[0, 0].tolist()
                surface = Surface(bits | SurfaceType.SOLID, None, None, Color(red, green, blue, 255), *light)
            self._surfaces[key] = self.add(SURFACES, surface)
        return self._surfaces[key]

    def part(self, mesh: Mesh, record_id: int = GFX_OBJS, openings: Sequence[Outline] = ()) -> int:
        """Adds a mesh as a GfxObj and returns its id. `openings` are a building's doorways."""
        materials, vertices, polygons, physics = tabulate(mesh, openings)
        bounds = bounding_sphere(vertices.positions)
        drawing = Shape(polygons, drawing_tree(len(polygons.keys), bounds, list(enumerate(openings))))
        flags = HAS_DRAWING | (HAS_PHYSICS if mesh.solids else 0) | (HAS_DEGRADES if mesh.levels else 0)
        surfaces = tuple(self.surface(material, textured=bool(openings)) for material in materials)
        record_id = self._id_for(record_id)
        levels = self._levels(mesh, record_id) if mesh.levels else None
        return self.add(
            record_id, GfxObj(flags, surfaces, vertices, physics if mesh.solids else None, bounds[:3], drawing, levels)
        )

    def _levels(self, mesh: Mesh, own_id: int) -> int:
        """Adds a table of levels of detail, which starts with the mesh itself. An empty mesh draws nothing."""
        models = [(self.part(level) if level.faces else 0, mode) for _, level, mode in mesh.levels]
        ends = [*(distance for distance, _, _ in mesh.levels), _ANY_DISTANCE]
        levels = zip([(own_id, DegradeMode.FIXED), *models], ends, strict=True)
        return self.add(DEGRADES, GfxObjDegradeInfo(tuple(Degrade(*level, 0.0, end, end) for level, end in levels)))

    def model(self, *parts: Mesh, record_id: int = SETUPS, pose: Array | None = None, **fields: Any) -> int:
        """Adds a Setup and returns its id. `pose` has the parts' frames, and `fields` override the computed fields."""
        frames = np.array([(0, 0, 0, *NO_ROTATION)] * len(parts) if pose is None else pose, np.float32)
        points = np.concatenate([part.points + frame[:3] for part, frame in zip(parts, frames, strict=True)])
        x, y, z, reach = bounding_sphere(points)
        lights = [
            light._replace(frame=light.frame._replace(origin=tuple(frame[:3] + light.frame.origin)))
            for part, frame in zip(parts, frames, strict=True)
            for light in part.lights
        ]
        setup = Setup(
            flags=_HAS_PHYSICS_TREE if any(part.solids for part in parts) else 0,
            parts=tuple(map(self.part, parts)),
            parents=None,
            scales=None,
            holding={},
            connections={},
            placements={0: Pose(frames, ())},
            cylinders=tuple(cylinder for part in parts for cylinder in part.cylinders),
            spheres=(),
            height=points[:, 2].max(),
            radius=np.hypot(points[:, 0], points[:, 1]).max(),
            step_up=0.3,
            step_down=0.3,
            sorting_sphere=Sphere((x, y, z), reach),
            selection_sphere=Sphere((x, y, z), reach),
            lights=dict(enumerate(lights)),
            defaults=NO_DEFAULTS,
        )
        return self.add(record_id, setup._replace(**fields))

    def animation(self, frames: Array, hooks: Hooks = None) -> int:
        """Adds an Animation and returns its id. Identical animations are stored only once."""
        by_frame = tuple((hooks or {}).get(index, ()) for index in range(len(frames)))
        animation = Animation(0, None, frames.astype(np.float32), by_frame)
        key = animation.frames.tobytes() + repr(by_frame).encode()
        if key not in self._animations:
            self._animations[key] = self.add(ANIMATIONS, animation)
        return self._animations[key]


def bounding_sphere(points: Array) -> BoundingSphere:
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    x, y, z = centre.tolist()
    return x, y, z, float(np.linalg.norm(points - centre, axis=1).max())
