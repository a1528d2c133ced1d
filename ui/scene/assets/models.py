"""An entity's model: its parts as the server has dressed them, and what it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.messages.objects import Appearance
from resources.dat import DamagedRecordError, DatError
from resources.dat.models import Setup
from resources.world.placements import FARTHEST, is_setup, is_sound, matrix_of
from ui.scene.assets.geometry import Builder, Floats, Geometry, Mesh
from ui.scene.assets.lamps import NO_LAMPS, lamps_of
from ui.scene.assets.motions import Repertoire, repertoire_of, resting_pose
from ui.scene.assets.painter import Painter, dye_of
from ui.scene.assets.triangles import outline_of_mesh

MOST_PARTS = 255


class Look(NamedTuple):
    """All that decides a model. Entities that look alike share one."""

    setup: int
    """Or a bare GfxObj."""
    appearance: Appearance = Appearance()
    motion_table: int | None = None
    placement: int | None = None
    held: tuple["Held", ...] = ()


class Held(NamedTuple):
    location: int
    look: Look
    scale: float
    """Relative to its holder's."""


@dataclass(frozen=True, eq=False, slots=True)
class Model:
    geometry: Geometry
    """Each vertex is in its part's space."""
    repertoire: Repertoire
    low: Floats
    high: Floats
    """The corners of the box around it, at rest."""
    lamps: Floats


def model_from(geometry: Geometry, repertoire: Repertoire, lamps: Floats = NO_LAMPS) -> Model:
    vertices, standing = geometry.vertices, repertoire.route(None, repertoire.nearest(0, 0))[-1]
    matrices = standing.film.matrices[standing.first][vertices["owner"][:, 0]]
    points = np.einsum("nij,nj->ni", matrices[..., :3], vertices["position"]) + matrices[..., 3]
    return Model(geometry, repertoire, points.min(axis=0, initial=0), points.max(axis=0, initial=0), lamps)


def model_of(painter: Painter, look: Look) -> Model | None:
    """None if it is damaged. A damaged item that it holds is left out."""
    library, builder = painter.library, Builder()
    try:
        setup = _setup(painter, look)
        for part, (mesh, stretch) in enumerate(_parts(painter, look, setup)):
            builder.add(mesh, [stretch], [0], (part, 0))
    except DatError as error:
        library.report(error)
        painter.shelf.release(painter.hand_over())
        return None
    for held in look.held:
        try:
            _add_held(painter, builder, setup, held)
        except DatError as error:
            library.report(error)
    repertoire = repertoire_of(library, setup and look.setup, look.motion_table, look.placement)
    return model_from(builder.finish(painter.hand_over()), repertoire, lamps_of(setup, np.eye(4)))


def _setup(painter: Painter, look: Look) -> Setup | None:
    setup = painter.library.load(Setup, look.setup) if is_setup(look.setup) else None
    if setup and (len(setup.parts) > MOST_PARTS or (setup.scales is not None and not _is_real(setup.scales))):
        raise DamagedRecordError(f"Setup 0x{look.setup:08X} has too many parts, or one of no real size.")
    return setup


def _is_real(numbers: NDArray[np.float32]) -> bool:
    return bool((np.abs(numbers) < FARTHEST).all())


def _parts(painter: Painter, look: Look, setup: Setup | None) -> Iterator[tuple[Mesh, Floats]]:
    swapped, dye = {swap.part: swap.model for swap in look.appearance.parts}, dye_of(look.appearance)
    for part, mesh_id in enumerate(setup.parts if setup else (look.setup,)):
        outline, surfaces = outline_of_mesh(painter.library, swapped.get(part, mesh_id), False)
        swaps = {swap.old: swap.new for swap in look.appearance.textures if swap.part == part}
        scale = setup.scales[part] if setup and setup.scales is not None else (1.0, 1.0, 1.0)
        yield painter.painted(outline, surfaces, swaps, dye), np.diag([*scale, 1.0])


def _add_held(painter: Painter, builder: Builder, holder: Setup | None, held: Held) -> None:
    """It becomes more of the part that holds it."""
    grip = holder.holding.get(held.location) if holder else None
    if holder is None or grip is None or not 0 <= grip.part < len(holder.parts) or not is_sound(grip.frame):
        return
    setup = _setup(painter, held.look)
    in_hand, poses = matrix_of(grip.frame, held.scale), resting_pose(setup, held.look.placement).matrices[0]
    for (mesh, stretch), pose in zip(list(_parts(painter, held.look, setup)), poses, strict=True):
        builder.add(mesh, [in_hand @ np.vstack([pose, (0, 0, 0, 1)]) @ stretch], [0], (grip.part, 0))
