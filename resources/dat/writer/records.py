"""Writers for records whose layout is not plain. Flags are written as given, so they must agree with the fields."""

from itertools import pairwise
from typing import Any

from resources.dat.arrays import Ragged
from resources.dat.bsp import LEAF, NO_NODE, PORT, Tree, TreeKind
from resources.dat.catalog import Iteration, Record
from resources.dat.hooks import Hook, PartSwap
from resources.dat.interiors import Building, CellStructure, EnvCell, LandBlockInfo
from resources.dat.land import LandBlock
from resources.dat.meshes import VERTEX_TYPE, GfxObj, Polygons, Shape, Vertices
from resources.dat.models import Animation, Motion, Pose, Setup
from resources.dat.region import HAS_SCENES, HAS_SOUNDS, Region
from resources.dat.sounds import SoundTable, Wave
from resources.dat.surfaces import Palette, RenderSurface, Surface
from resources.dat.writer.record_writer import RecordWriter, writes

_OUTDOORS = 0xFFFF
_RESTRICTION_BUCKETS = 8


def encode(record_id: int, record: Record) -> bytes:
    out = RecordWriter()
    if not isinstance(record, Surface | Iteration):
        out.words(record_id)
    out.write(record)
    return bytes(out)


def _rows(ragged: Ragged[Any]) -> list[bytes]:
    data, size = ragged.values.tobytes(), ragged.values[:1].nbytes
    return [data[start * size : end * size] for start, end in pairwise(ragged.starts.tolist())]


@writes(Iteration)
def _iteration(out: RecordWriter, iteration: Iteration) -> None:
    out.pack("i", iteration.total)
    for run in iteration.runs:
        out.pack("2i", -run.length, run.first)


@writes(Vertices)
def _vertices(out: RecordWriter, vertices: Vertices) -> None:
    out.words(VERTEX_TYPE, len(vertices.keys))
    columns = vertices.keys.tolist(), vertices.positions.tolist(), vertices.normals.tolist(), _rows(vertices.uvs)
    for key, position, normal, uvs in zip(*columns, strict=True):
        out.pack("2H6f", key, len(uvs) // 8, *position, *normal)
        out.extend(uvs)


@writes(Polygons)
def _polygons(out: RecordWriter, polygons: Polygons) -> None:
    heads = zip(*(column.tolist() for column in polygons[:5]), strict=True)
    rows = _rows(polygons.corners), _rows(polygons.front_uvs), _rows(polygons.back_uvs)
    for (key, *rest), corners, front, back in zip(heads, *rows, strict=True):
        out.pack("H2Bi2h", key, len(corners) // 2, *rest)
        out.extend(corners + front + back)


def _tree(out: RecordWriter, tree: Tree, kind: TreeKind) -> None:
    polygons, portals = _rows(tree.polygons), _rows(tree.portals)
    steps = [(0, True)]
    while steps:
        row, is_opening = steps.pop()
        tag = bytes(tree.tags[row])
        if tag == LEAF:
            out.extend(tag[::-1])
            out.pack("i", tree.leaf_numbers[row])
            if kind is TreeKind.PHYSICS:
                out.pack("I4fI", bool(tree.solid[row]), *tree.spheres[row], len(polygons[row]) // 2)
                out.extend(polygons[row])
        elif is_opening:
            out.extend(tag[::-1] + tree.planes[row].tobytes())
            steps += [(row, False), *((child, True) for child in tree.children[row, ::-1] if child != NO_NODE)]
        elif kind is not TreeKind.CELL:
            out.extend(tree.spheres[row].tobytes())
            if kind is TreeKind.DRAWING:
                out.words(len(polygons[row]) // 2, *([len(portals[row]) // 4] if tag == PORT else []))
                out.extend(polygons[row] + portals[row])


def _counted_shape(out: RecordWriter, shape: Shape | None, kind: TreeKind) -> None:
    if shape:
        out.short_count(len(shape.polygons.keys))
        out.write(shape.polygons)
        _tree(out, shape.tree, kind)


@writes(GfxObj)
def _gfx_obj(out: RecordWriter, mesh: GfxObj) -> None:
    out.words(mesh.flags)
    out.short_count(len(mesh.surfaces))
    out.words(*mesh.surfaces)
    out.write(mesh.vertices)
    _counted_shape(out, mesh.physics, TreeKind.PHYSICS)
    out.pack("3f", *mesh.sort_centre)
    _counted_shape(out, mesh.drawing, TreeKind.DRAWING)
    if mesh.degrade_info is not None:
        out.words(mesh.degrade_info)


@writes(Surface)
def _surface(out: RecordWriter, surface: Surface) -> None:
    out.words(surface.type)
    if surface.color:
        out.write(surface.color)
    else:
        out.words(surface.texture or 0, surface.palette or 0)
    out.pack("3f", surface.translucency, surface.luminosity, surface.diffuse)


@writes(RenderSurface)
def _render_surface(out: RecordWriter, image: RenderSurface) -> None:
    out.words(image.category, image.width, image.height, image.format, len(image.data))
    out.extend(image.data)
    if image.palette is not None:
        out.words(image.palette)


@writes(Palette)
def _palette(out: RecordWriter, palette: Palette) -> None:
    out.words(len(palette.colors))
    out.extend(palette.colors[:, [2, 1, 0, 3]].tobytes())


@writes(Wave)
def _wave(out: RecordWriter, wave: Wave) -> None:
    out.words(len(wave.header), len(wave.data))
    out.extend(wave.header + wave.data)


@writes(SoundTable)
def _sound_table(out: RecordWriter, table: SoundTable) -> None:
    out.words(table.unused)
    out.counted(table.unused_choices)
    out.table(table.sounds)


@writes(PartSwap)
def _part_swap(out: RecordWriter, swap: PartSwap) -> None:
    out.append(swap.part)
    out.packed_id(swap.model - 0x01000000)


@writes(Hook)
def _hook(out: RecordWriter, hook: Hook) -> None:
    out.pack("Ii", hook.type, hook.direction)
    out.write(hook.body)
    out.align()


@writes(Pose)
def _pose(out: RecordWriter, pose: Pose) -> None:
    out.extend(pose.frames.tobytes())
    out.counted(pose.hooks)


@writes(Setup)
def _setup(out: RecordWriter, setup: Setup) -> None:
    out.words(setup.flags, len(setup.parts), *setup.parts)
    for column in (setup.parents, setup.scales):
        if column is not None:
            out.extend(column.tobytes())
    for table in (setup.holding, setup.connections, setup.placements):
        out.table(table)
    out.counted(setup.cylinders)
    out.counted(setup.spheres)
    out.pack("4f", setup.height, setup.radius, setup.step_up, setup.step_down)
    out.write(setup.sorting_sphere, setup.selection_sphere)
    out.table(setup.lights)
    out.write(setup.defaults)


@writes(Animation)
def _animation(out: RecordWriter, animation: Animation) -> None:
    out.words(animation.flags, animation.frames.shape[1], len(animation.frames))
    if animation.root_motion is not None:
        out.extend(animation.root_motion.tobytes())
    out.write(*map(Pose, animation.frames, animation.hooks))


@writes(Motion)
def _motion(out: RecordWriter, motion: Motion) -> None:
    out.pack("3B", len(motion.clips), motion.bits, motion.flags)
    out.align()
    out.write(*motion.clips)
    for vector in (motion.velocity, motion.spin):
        if vector:
            out.pack("3f", *vector)


@writes(LandBlock)
def _land_block(out: RecordWriter, block: LandBlock) -> None:
    out.words(block.has_info)
    out.extend(block.terrain.tobytes() + block.height_indices.tobytes())
    out.align()


@writes(Region)
def _region(out: RecordWriter, region: Region) -> None:
    out.words(region.number, region.version)
    out.text(region.name)
    out.write(region.land, region.calendar)
    out.words(region.flags)
    if region.sky:
        out.write(region.sky)
    for flag, listed in ((HAS_SOUNDS, region.ambiences), (HAS_SCENES, region.scene_types)):
        if region.flags & flag:
            out.counted(listed)
    out.write(region.terrain)
    if region.extras:
        out.write(region.extras)


@writes(Building)
def _building(out: RecordWriter, building: Building) -> None:
    out.words(building.model)
    out.write(building.frame)
    out.words(building.leaves, len(building.portals))
    for flags, cell, other_portal, visible in building.portals:
        out.shorts((flags, cell or _OUTDOORS, other_portal, len(visible), *visible.tolist()))
        out.align()


@writes(LandBlockInfo)
def _land_block_info(out: RecordWriter, info: LandBlockInfo) -> None:
    out.words(info.cell_count)
    out.counted(info.objects)
    out.shorts((len(info.buildings), info.flags))
    out.write(*info.buildings)
    if info.flags & 1:
        out.shorts((len(info.restrictions), _RESTRICTION_BUCKETS))
        for pair in info.restrictions.items():
            out.words(*pair)


@writes(EnvCell)
def _env_cell(out: RecordWriter, cell: EnvCell) -> None:
    own_id = int.from_bytes(out[:4], "little")
    out.pack("2I2BH", cell.flags, own_id, len(cell.surfaces), len(cell.portals), len(cell.visible_cells))
    out.shorts((*cell.surfaces, cell.environment, cell.structure))
    out.write(cell.frame)
    for portal in cell.portals:
        out.shorts((portal.flags, portal.polygon, portal.cell or _OUTDOORS, portal.other_portal))
    out.shorts(cell.visible_cells.tolist())
    if cell.flags & 2:
        out.counted(cell.objects)
    if cell.restriction is not None:
        out.words(cell.restriction)


@writes(CellStructure)
def _cell_structure(out: RecordWriter, structure: CellStructure) -> None:
    out.words(len(structure.polygons.keys), len(structure.physics.polygons.keys), len(structure.portal_polygons))
    out.write(structure.vertices, structure.polygons)
    out.extend(structure.portal_polygons.tobytes())
    out.align()
    _tree(out, structure.cell_tree, TreeKind.CELL)
    out.write(structure.physics.polygons)
    _tree(out, structure.physics.tree, TreeKind.PHYSICS)
    out.words(structure.drawing_tree is not None)
    if structure.drawing_tree:
        _tree(out, structure.drawing_tree, TreeKind.DRAWING)
    out.align()
