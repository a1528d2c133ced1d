"""Reading the game's data files: `GameData.load` takes one of these record types and an id."""

import acdream._checkout_guard  # noqa: F401
from resources.dat import DamagedRecordError, DatError, DatFileError, GameData, MissingRecordError
from resources.dat.catalog import Iteration
from resources.dat.creation import CharGen, ClothingTable
from resources.dat.effects import ParticleEmitterInfo, PhysicsScript, PhysicsScriptTable
from resources.dat.interiors import EnvCell, Environment, LandBlockInfo
from resources.dat.land import LandBlock, Scene
from resources.dat.meshes import GfxObj, GfxObjDegradeInfo
from resources.dat.models import Animation, MotionTable, Setup
from resources.dat.region import Region
from resources.dat.sounds import SoundTable, Wave
from resources.dat.surfaces import Palette, PalSet, RenderSurface, Surface, SurfaceTexture
from resources.dat.tables import ExperienceTable, SkillTable, SpellTable
from resources.library import open_library

__all__ = [
    "Animation", "CharGen", "ClothingTable", "DamagedRecordError", "DatError", "DatFileError", "EnvCell", "Environment",
    "ExperienceTable", "GameData", "GfxObj", "GfxObjDegradeInfo", "Iteration", "LandBlock", "LandBlockInfo",
    "MissingRecordError", "MotionTable", "PalSet", "Palette", "ParticleEmitterInfo", "PhysicsScript",
    "PhysicsScriptTable", "Region", "RenderSurface", "Scene", "Setup", "SkillTable", "SoundTable", "SpellTable",
    "Surface", "SurfaceTexture", "Wave", "open_library",
]  # fmt: skip
