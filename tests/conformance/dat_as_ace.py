"""Our records under ACE's names, with ACE's defaults for what is absent, so that whole readings can be compared."""

import hashlib
from functools import singledispatch

from resources.dat import hooks, interiors, land, meshes, models, region, surfaces
from resources.dat.bsp import LEAF, NO_NODE, PORT, TreeKind
from resources.dat.catalog import Iteration
from resources.dat.cursor import Color, Frame

TYPE_NAMES = {
    "Setup": "SetupModel", "RenderSurface": "Texture", "PalSet": "PaletteSet", "Region": "RegionDesc",
    "LandBlock": "CellLandblock", "LandBlockInfo": "LandblockInfo",
}  # fmt: skip

FIELD_NAMES = {
    meshes.GfxObjDegradeInfo: "Degrades",
    meshes.Degrade: "Id DegradeMode MinDist IdealDist MaxDist",
    surfaces.SurfaceTexture: "Unknown UnknownByte Textures",
    surfaces.PalSet: "PaletteList",
    models.Pose: "Frames Hooks",
    models.Attachment: "PartId Frame",
    models.Cylinder: "Origin Radius Height",
    models.Sphere: "Origin Radius",
    models.Light: "ViewerSpaceLocation Color Intensity Falloff ConeAngle",
    models.SetupDefaults: "DefaultAnimation DefaultScript DefaultMotionTable DefaultSoundTable DefaultScriptTable",
    models.Clip: "AnimId LowFrame HighFrame Framerate",
    models.MotionTable: "DefaultStyle StyleDefaults Cycles Modifiers Links",
    hooks.Empty: "",
    hooks.Sound: "Id",
    hooks.TableSound: "SoundType",
    hooks.TweakedSound: "SoundID Priority Probability Volume",
    hooks.AttackCone: "PartIndex LeftX LeftY RightX RightY Radius Height",
    hooks.PartSwap: "PartIndex PartID",
    hooks.Fade: "Start End Time",
    hooks.PartFade: "Part Start End Time",
    hooks.Scale: "End Time",
    hooks.NewEmitter: "EmitterInfoId PartIndex Offset EmitterId",
    hooks.Emitter: "EmitterId",
    hooks.Part: "PartIndex",
    hooks.ScriptCall: "PES Pause",
    hooks.Spin: "Axis",
    hooks.Scroll: "USpeed VSpeed",
    hooks.PartScroll: "PartIndex USpeed VSpeed",
    land.Scene: "Objects",
    land.SceneObject: "ObjId BaseLoc Freq DisplaceX DisplaceY MinScale MaxScale MaxRotation MinSlope MaxSlope "
    "Align Orient WeenieObj",
    region.Land: "NumBlockLength NumBlockWidth SquareLength LBlockLength VertexPerCell MaxObjHeight SkyHeight "
    "RoadWidth LandHeightTable",
    region.Calendar: "ZeroTimeOfYear ZeroYear DayLength DaysPerYear YearSpec TimesOfDay DaysOfTheWeek Seasons",
    region.TimeOfDay: "Start IsNight Name",
    region.Season: "StartDate Name",
    region.Sky: "TickSize LightTickSize DayGroups",
    region.Weather: "ChanceOfOccur DayName SkyObjects SkyTime",
    region.SkyObject: "BeginTime EndTime BeginAngle EndAngle TexVelocityX TexVelocityY DefaultGFXObjectId "
    "DefaultPESObjectId Properties",
    region.SkyTime: "Begin DirBright DirHeading DirPitch DirColor AmbBright AmbColor MinWorldFog MaxWorldFog "
    "WorldFogColor WorldFog SkyObjReplace",
    region.SkyObjectChange: "ObjectIndex GFXObjId Rotate Transparent Luminosity MaxBright",
    region.Ambience: "STBId AmbientSounds",
    region.AmbientSound: "SType Volume BaseChance MinRate MaxRate",
    region.SceneType: "StbIndex Scenes",
    region.TerrainType: "TerrainName TerrainColor SceneTypes",
    region.Mask: "TCode TexGID",
    region.TerrainTexture: "TerrainType TexGID TexTiling MaxVertBright MinVertBright MaxVertSaturate MinVertSaturate "
    "MaxVertHue MinVertHue DetailTexTiling DetailTexGID",
    region.Extras: "Version GameMapID AutotestMapId AutotestMapSize ClearCellId ClearMonsterId",
    interiors.Placed: "Id Frame",
    interiors.Building: "ModelId Frame NumLeaves Portals",
    interiors.LandBlockInfo: "NumCells Objects PackMask Buildings RestrictionTables",
    interiors.Environment: "Cells",
}
SWITCHES = {hooks.HookType.ETHEREAL: "Ethereal", hooks.HookType.NO_DRAW: "NoDraw", hooks.HookType.LIGHTS: "LightsOn"}
NESTED_HOOKS = {hooks.HookType.ATTACK: "AttackCone", hooks.HookType.REPLACE_PART: "APChange"}


def record_as_ace(record, record_id):
    name = type(record).__name__
    own_id = {} if isinstance(record, surfaces.Surface | Iteration) else {"Id": record_id}
    return {"type": TYPE_NAMES.get(name, name), **as_ace(record), **own_id}


def named(names, values):
    return dict(zip(names.split(), map(as_ace, values), strict=True))


def unsigned(number):
    return number & 0xFFFFFFFF


def short_cell(cell):
    return 0xFFFF if cell is None else cell & 0xFFFF


@singledispatch
def as_ace(value):
    if type(value) in FIELD_NAMES:
        return named(FIELD_NAMES[type(value)], value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return {key: as_ace(item) for key, item in value.items()}
    return [as_ace(item) for item in value] if isinstance(value, tuple | list) else value


@as_ace.register
def _(frame: Frame):
    return [*frame.origin, *frame.rotation]


@as_ace.register
def _(color: Color):
    return color.alpha << 24 | color.red << 16 | color.green << 8 | color.blue


@as_ace.register
def _(iteration: Iteration):
    return {"TotalIterations": iteration.total, "Ints": {run.first: -run.length for run in iteration.runs}}


@as_ace.register
def _(vertices: meshes.Vertices):
    rows = {key: named("Origin Normal UVs", row) for key, *row in zip(*vertices, strict=True)}
    return {"VertexType": meshes.VERTEX_TYPE, "Vertices": rows}


@as_ace.register
def _(polygons: meshes.Polygons):
    rows = {}
    for key, stippling, sides, front, back, corners, front_uvs, back_uvs in zip(*polygons, strict=True):
        if sides == meshes.Sides.BOTH:
            back, back_uvs = front, front_uvs
        rows[key] = named(
            "NumPts Stippling SidesType PosSurface NegSurface VertexIds PosUVIndices NegUVIndices",
            (len(corners), stippling, sides, front, back, corners, front_uvs, back_uvs),
        )
    return rows


def tree_as_ace(tree, kind):
    return {"RootNode": node_as_ace(tree, kind, 0)}


def node_as_ace(tree, kind, row):
    tag, plane, sphere = tree.tags[row], tree.planes[row], tree.spheres[row]
    node = {"Type": tag.decode()}
    if tag == LEAF:
        node |= named("LeafIndex Solid", (tree.leaf_numbers[row], int(tree.solid[row])))
    else:
        node["SplittingPlane"] = named("N D", (plane[:3], plane[3]))
    for side, child in zip(("PosNode", "NegNode"), tree.children[row], strict=True):
        if child != NO_NODE:
            node[side] = node_as_ace(tree, kind, child)
    if kind is TreeKind.PHYSICS or (kind is TreeKind.DRAWING and tag != LEAF):
        node["Sphere"] = named("Origin Radius", (sphere[:3], sphere[3]))
    if kind is (TreeKind.PHYSICS if tag == LEAF else TreeKind.DRAWING):
        node["InPolys"] = as_ace(tree.polygons[row])
    if tag == PORT:  # ACE swaps the two names
        node["InPortals"] = [named("PortalIndex PolygonId", pair) for pair in tree.portals[row]]
    return node


@as_ace.register
def _(mesh: meshes.GfxObj):
    reading = named(
        "Flags Surfaces VertexArray SortCenter DIDDegrade",
        (mesh.flags, mesh.surfaces, mesh.vertices, mesh.sort_centre, mesh.degrade_info or 0),
    )
    for table, tree, shape, kind in (
        ("PhysicsPolygons", "PhysicsBSP", mesh.physics, TreeKind.PHYSICS),
        ("Polygons", "DrawingBSP", mesh.drawing, TreeKind.DRAWING),
    ):
        reading[table] = as_ace(shape.polygons) if shape else {}
        reading[tree] = tree_as_ace(shape.tree, kind) if shape else {"RootNode": {}}
    return reading


@as_ace.register
def _(surface: surfaces.Surface):
    return named(
        "Type OrigTextureId OrigPaletteId ColorValue Translucency Luminosity Diffuse", [each or 0 for each in surface]
    )


@as_ace.register
def _(image: surfaces.RenderSurface):
    data = {"Length": len(image.data), "SourceData": {"sha256": hashlib.sha256(image.data).hexdigest()}}
    palette = {} if image.palette is None else {"DefaultPaletteId": image.palette}
    return named("Unknown Width Height Format", image[:4]) | data | palette


@as_ace.register
def _(palette: surfaces.Palette):
    return {"Colors": [as_ace(Color(*color)) for color in palette.colors.tolist()]}


@as_ace.register
def _(hook: hooks.Hook):
    body = {SWITCHES[hook.type]: int(hook.body.on)} if hook.type in SWITCHES else as_ace(hook.body)
    if hook.type in NESTED_HOOKS:
        body = {NESTED_HOOKS[hook.type]: body}
    return {"HookType": hook.type, "Direction": hook.direction, **body}


@as_ace.register
def _(setup: models.Setup):
    parents = [] if setup.parents is None else [unsigned(parent) for parent in setup.parents.tolist()]
    scales = [] if setup.scales is None else setup.scales
    placements = {key: {"AnimFrame": pose} for key, pose in setup.placements.items()}
    return {
        **named(
            "Flags Parts ParentIndex DefaultScale HoldingLocations ConnectionPoints PlacementFrames CylSpheres Spheres "
            "Height Radius StepUpHeight StepDownHeight SortingSphere SelectionSphere Lights",
            setup._replace(parents=parents, scales=scales, placements=placements)[:-1],
        ),
        **as_ace(setup.defaults),
        "AllowFreeHeading": bool(setup.flags & 4),
        "HasPhysicsBSP": bool(setup.flags & 8),
    }


@as_ace.register
def _(animation: models.Animation):
    frames, parts, _ = animation.frames.shape
    root_motion = [] if animation.root_motion is None else animation.root_motion
    poses = [models.Pose(*pose) for pose in zip(animation.frames, animation.hooks, strict=True)]
    return named("Flags NumParts NumFrames PosFrames PartFrames", (animation.flags, parts, frames, root_motion, poses))


@as_ace.register
def _(motion: models.Motion):
    still = (0.0, 0.0, 0.0)
    return named("Bitfield Flags Anims Velocity Omega", (*motion[:3], motion.velocity or still, motion.spin or still))


@as_ace.register
def _(block: land.LandBlock):
    return named("HasObjects Terrain Height", (block.has_info, block.terrain.ravel(), block.height_indices.ravel()))


@as_ace.register
def _(sky_object: region.SkyObject):
    return named(FIELD_NAMES[region.SkyObject], sky_object) | {"TexVelocityZ": 0}


@as_ace.register
def _(texture: region.TerrainTexture):
    fields = named(FIELD_NAMES[region.TerrainTexture], texture)
    return {"TerrainType": fields.pop("TerrainType"), "TerrainTex": fields}


@as_ace.register
def _(terrain: region.Terrain):
    roads = [named("RCode RoadTexGID", mask) for mask in terrain.road_masks]
    merge = named(
        "BaseTexSize CornerTerrainMaps SideTerrainMaps RoadMaps TerrainDesc", terrain._replace(road_masks=roads)[2:]
    )
    return {"TerrainTypes": as_ace(terrain.types), "LandSurfaces": {"Type": terrain.kind, "TexMerge": merge}}


@as_ace.register
def _(world: region.Region):
    scene_types = [each._replace(ambience=unsigned(each.ambience)) for each in world.scene_types]
    return named(
        "RegionNumber Version RegionName LandDefs GameTime PartsMask SkyInfo SoundInfo SceneInfo TerrainInfo "
        "RegionMisc",
        world._replace(ambiences={"STBDesc": world.ambiences}, scene_types={"SceneTypes": scene_types}),
    )


@as_ace.register
def _(portal: interiors.BuildingPortal):
    short = portal._replace(cell=short_cell(portal.cell), visible_cells=portal.visible_cells & 0xFFFF)
    return named("Flags OtherCellId OtherPortalId StabList", short)


@as_ace.register
def _(portal: interiors.CellPortal):
    return named("Flags PolygonId OtherCellId OtherPortalId", portal._replace(cell=short_cell(portal.cell)))


@as_ace.register
def _(cell: interiors.EnvCell):
    return named(
        "Flags Surfaces EnvironmentId CellStructure Position CellPortals VisibleCells StaticObjects RestrictionObj",
        cell._replace(visible_cells=cell.visible_cells & 0xFFFF, restriction=cell.restriction or 0),
    )


@as_ace.register
def _(structure: interiors.CellStructure):
    reading = named("VertexArray Polygons Portals PhysicsPolygons", (*structure[:3], structure.physics.polygons))
    reading["CellBSP"] = tree_as_ace(structure.cell_tree, TreeKind.CELL)
    reading["PhysicsBSP"] = tree_as_ace(structure.physics.tree, TreeKind.PHYSICS)
    if structure.drawing_tree:
        reading["DrawingBSP"] = tree_as_ace(structure.drawing_tree, TreeKind.DRAWING)
    return reading
