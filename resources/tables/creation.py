"""The rules for a new character: what its skills cost, and the appearance that its chosen looks give."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydantic import ValidationError

from protocol.enums import Training
from protocol.messages.login import SKILL_SLOTS, Looks
from protocol.messages.objects import Appearance, PartSwap, SubPalette, TextureSwap
from resources.dat.creation import (
    CHAR_GEN_ID,
    Body,
    CharGen,
    ClothingTable,
    Garment,
    HeritageGroup,
    ObjDesc,
    PaletteChange,
    PartChange,
    SkillCost,
    TextureChange,
)
from resources.dat.surfaces import PalSet
from resources.dat.tables import SKILL_TABLE_ID, SkillTable
from resources.library import Library

SKIN, HAIR, EYES = range(24), range(24, 32), range(32, 40)
"""The blocks of eight colours that each takes in a body's palette."""


class SkillOffer(NamedTuple):
    name: str
    description: str
    cost: SkillCost

    def credits(self, training: int) -> int:
        """Returns the skill credits that this much training takes in all."""
        steps = ((Training.TRAINED, self.cost.to_train), (Training.SPECIALIZED, self.cost.to_specialize))
        return sum(cost for step, cost in steps if training >= step)


class Portrait(NamedTuple):
    setup: int
    appearance: Appearance


def char_gen_of(library: Library | None) -> CharGen | None:
    """Returns the heritages that can be created, or None if the game data lacks a table for it."""
    if library is None or not library.optional(SkillTable, SKILL_TABLE_ID):
        return None
    table = library.optional(CharGen, CHAR_GEN_ID)
    whole = {key: each for key, each in table.heritages.items() if each.bodies and each.templates} if table else {}
    return table._replace(heritages=whole) if table and whole and table.start_areas else None


def skill_offers(library: Library, heritage: HeritageGroup) -> Mapping[int, SkillOffer]:
    costs = {each.skill: each for each in reversed(heritage.skill_costs)}
    offers = {}
    for key, skill in library.load(SkillTable, SKILL_TABLE_ID).skills.items():
        usual = SkillCost(key, skill.credits_to_train, skill.credits_to_specialize - skill.credits_to_train)
        if key < SKILL_SLOTS:
            offers[key] = SkillOffer(skill.name, skill.description, costs.get(key, usual))
    return offers


def start_areas(table: CharGen, heritage: HeritageGroup) -> list[int]:
    """Returns the indexes of the areas in which a heritage can start, its home first."""
    every = range(len(table.start_areas))
    return [each for each in dict.fromkeys(heritage.home_areas + heritage.other_areas) if each in every] or [*every]


def shade_of(library: Library, pal_set: int, shade: float) -> int | None:
    """Returns the palette that lies `shade`, from 0 to 1, along a PalSet."""
    found = library.find(PalSet, pal_set)
    if not (found and found.palettes and 0 <= shade <= 1):
        return None
    return found.palettes[min(int(len(found.palettes) * shade), len(found.palettes) - 1)]


def portrait_of(library: Library, body: Body, looks: Looks) -> Portrait:
    """Returns the appearance that a server gives these looks. A choice that the body does not offer is left out."""
    hair = body.hair_styles[looks.hair_style :][:1]
    setup = next((each.setup for each in hair if each.setup), body.setup)
    is_bald = any(each.is_bald for each in hair)
    face = (*body.noses[looks.nose :][:1], *body.mouths[looks.mouth :][:1])
    layers = [
        body.changes,
        *(each.changes for each in hair),
        *(each.changes for each in face),
        *(each.bald_changes if is_bald else each.changes for each in body.eyes[looks.eyes :][:1]),
        ObjDesc(palettes=tuple(_coloring(library, body, looks))),
    ]
    for garments, color, shade in (
        (body.trousers[looks.trousers_style :], looks.trousers_color, looks.trousers_shade),
        (body.shirts[looks.shirt_style :], looks.shirt_color, looks.shirt_shade),
        (body.footwear[looks.footwear_style :], looks.footwear_color, looks.footwear_shade),
        (body.headgear[looks.headgear_style :], looks.headgear_color, looks.headgear_shade),
    ):
        layers += [_worn(library, each, (setup, body.setup), color, shade) for each in garments[:1]]
    dyes = [each for layer in layers for each in layer.palettes]
    try:
        appearance = Appearance(
            palette=body.palette if dyes else None,
            sub_palettes=tuple(SubPalette(**each._asdict()) for each in dyes),
            textures=tuple(TextureSwap(**each._asdict()) for layer in layers for each in layer.textures),
            parts=tuple(PartSwap(**each._asdict()) for layer in layers for each in layer.parts),
        )
    except ValidationError:
        library.report(f"The looks of Setup 0x{setup:08X} name parts or records that cannot exist.")
        appearance = Appearance()
    return Portrait(setup, appearance)


def _coloring(library: Library, body: Body, looks: Looks) -> Iterator[PaletteChange]:
    chosen = [
        (shade_of(library, body.skin_colors, looks.skin_shade), SKIN),
        *((shade_of(library, each, looks.hair_shade), HAIR) for each in body.hair_colors[looks.hair_color :][:1]),
        *((each, EYES) for each in body.eye_colors[looks.eye_color :][:1]),
    ]
    return (PaletteChange(palette, blocks.start, len(blocks)) for palette, blocks in chosen if palette)


def _worn(library: Library, garment: Garment, setups: tuple[int, ...], color: int, shade: float) -> ObjDesc:
    table = library.find(ClothingTable, garment.clothing_table)
    fit = next((table.fits[each] for each in setups if each in table.fits), None) if table else None
    if table is None or fit is None:
        return ObjDesc()
    colors = table.colors.get(color) or next(iter(table.colors.values()), None)
    return ObjDesc(
        palettes=tuple(
            PaletteChange(palette, first // 8, length // 8 & 0xFF)
            for dye in (colors.dyes if colors else ())
            if (palette := shade_of(library, dye.shades, shade))
            for first, length in dye.ranges
        ),
        textures=tuple(TextureChange(each.part, *swap) for each in fit.parts for swap in each.textures),
        parts=tuple(PartChange(each.part, each.model) for each in fit.parts),
    )
