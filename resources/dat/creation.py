"""What a new character can be: the CharGen table, and the clothing tables that dress a body."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, NamedTuple, TypeVar

from resources.dat.cursor import Cursor, Frame, Id, Reader, Signed, reader_of
from resources.dat.tables import read_hash_table

T = TypeVar("T")

CHAR_GEN_ID = 0x0E000002
GFX_OBJS, PALETTES, TEXTURES = 0x01000000, 0x04000000, 0x05000000


def _short_list(item: type[T]) -> Reader[tuple[T, ...]]:
    return lambda cursor: cursor.repeat(reader_of(item), cursor.short_count())


def _short_table(item: type[T]) -> Reader[Mapping[int, T]]:
    def read(cursor: Cursor) -> Mapping[int, T]:
        cursor.u8()  # The size class of the original's hash table.
        return MappingProxyType({cursor.u32(): cursor.read(item) for _ in cursor.checked_range(cursor.short_count())})

    return read


Name = Annotated[str, lambda cursor: cursor.take(cursor.short_count()).decode("cp1252", "replace")]
Numbers = Annotated[tuple[int, ...], _short_list(int)]
Ids = Annotated[tuple[Id, ...], _short_list(int)]


class PaletteChange(NamedTuple):
    palette: Id
    offset: int
    """In blocks of eight colours, as `length` is."""
    length: int


class TextureChange(NamedTuple):
    part: int
    old: Id
    new: Id


class PartChange(NamedTuple):
    part: int
    model: Id


class ObjDesc(NamedTuple):
    """Changes to a model's look, in the layout in which a server sends them."""

    palette: Id | None = None
    palettes: tuple[PaletteChange, ...] = ()
    textures: tuple[TextureChange, ...] = ()
    parts: tuple[PartChange, ...] = ()


def _read_changes(cursor: Cursor) -> ObjDesc:
    cursor.align()
    _, palettes, textures, parts = cursor.take(4)
    changes = ObjDesc(
        cursor.packed_id(PALETTES) if palettes else None,
        cursor.repeat(lambda at: PaletteChange(at.packed_id(PALETTES), at.u8(), at.u8()), palettes),
        cursor.repeat(lambda at: TextureChange(at.u8(), at.packed_id(TEXTURES), at.packed_id(TEXTURES)), textures),
        cursor.repeat(lambda at: PartChange(at.u8(), at.packed_id(GFX_OBJS)), parts),
    )
    cursor.align()
    return changes


Changes = Annotated[ObjDesc, _read_changes]


class HairStyle(NamedTuple):
    """A head of hair. For some heritages it is a whole body."""

    icon: Id
    is_bald: Annotated[bool, lambda cursor: cursor.u8() == 1]
    setup: Id
    """Replaces the body's Setup, unless it is 0."""
    changes: Changes


class Eyes(NamedTuple):
    icon: Id
    bald_icon: Id
    changes: Changes
    bald_changes: Changes


class Feature(NamedTuple):
    """A nose or a mouth."""

    icon: Id
    changes: Changes


class Garment(NamedTuple):
    name: Name
    clothing_table: Id
    class_id: int


Features = Annotated[tuple[Feature, ...], _short_list(Feature)]
Garments = Annotated[tuple[Garment, ...], _short_list(Garment)]


class Body(NamedTuple):
    """One gender of a heritage, and the looks that it can have."""

    name: Name
    scale: int = 100
    """In percent."""
    setup: Id = 0
    sound_table: Id = 0
    icon: Id = 0
    palette: Id = 0
    skin_colors: Id = 0
    """A PalSet."""
    effect_table: Id = 0
    motion_table: Id = 0
    combat_table: Id = 0
    changes: Changes = ObjDesc()
    hair_colors: Ids = ()
    """PalSets."""
    hair_styles: Annotated[tuple[HairStyle, ...], _short_list(HairStyle)] = ()
    eye_colors: Ids = ()
    """Palettes."""
    eyes: Annotated[tuple[Eyes, ...], _short_list(Eyes)] = ()
    noses: Features = ()
    mouths: Features = ()
    headgear: Garments = ()
    shirts: Garments = ()
    trousers: Garments = ()
    footwear: Garments = ()
    clothing_colors: Numbers = ()
    """Keys of a `ClothingTable`'s `colors`."""


class SkillCost(NamedTuple):
    skill: int
    to_train: Signed
    to_specialize: Signed
    """The credits on top of `to_train`."""


class Template(NamedTuple):
    """A profession: attributes and skills to start choosing from."""

    name: Name
    icon: Id
    title: int
    attributes: Annotated[tuple[int, ...], lambda cursor: cursor.repeat(Cursor.u32, 6)]
    """Strength, endurance, coordination, quickness, focus and self."""
    trained: Numbers
    specialized: Numbers


class HeritageGroup(NamedTuple):
    name: Name
    icon: Id
    setup: Id
    backdrop: Id
    attribute_credits: int
    skill_credits: int
    home_areas: Numbers
    """Indexes into `CharGen.start_areas`, as `other_areas` are."""
    other_areas: Numbers
    skill_costs: Annotated[tuple[SkillCost, ...], _short_list(SkillCost)]
    """Where they differ from the skill table's."""
    templates: Annotated[tuple[Template, ...], _short_list(Template)]
    bodies: Annotated[Mapping[int, Body], _short_table(Body)]
    """By gender."""


class StartPlace(NamedTuple):
    cell: Id
    frame: Frame


class StartArea(NamedTuple):
    name: Name
    places: Annotated[tuple[StartPlace, ...], _short_list(StartPlace)]


class CharGen(NamedTuple):
    unknown: Id
    start_areas: Annotated[tuple[StartArea, ...], _short_list(StartArea)]
    heritages: Annotated[Mapping[int, HeritageGroup], _short_table(HeritageGroup)]


class ClothTexture(NamedTuple):
    old: Id
    new: Id


class ClothPart(NamedTuple):
    part: int
    model: Id
    textures: tuple[ClothTexture, ...]


class ClothFit(NamedTuple):
    parts: tuple[ClothPart, ...]


class ColorRange(NamedTuple):
    first: int
    length: int


class ClothDye(NamedTuple):
    ranges: tuple[ColorRange, ...]
    shades: Id
    """A PalSet."""


class ClothColor(NamedTuple):
    icon: Id
    dyes: tuple[ClothDye, ...]


class ClothingTable(NamedTuple):
    fits: Annotated[Mapping[int, ClothFit], lambda cursor: read_hash_table(cursor, reader_of(ClothFit))]
    """By the wearer's Setup."""
    colors: Annotated[Mapping[int, ClothColor], lambda cursor: read_hash_table(cursor, reader_of(ClothColor))]
