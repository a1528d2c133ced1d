"""Writers for the CharGen table and clothing tables."""

from collections.abc import Mapping

from resources.dat.creation import GFX_OBJS, PALETTES, TEXTURES, CharGen, ClothingTable, ObjDesc, StartPlace, Template
from resources.dat.writer.record_writer import RecordWriter, writes
from resources.dat.writer.tables import write_hash_table

_OBJ_DESC_VERSION = 0x11
_SIZE_CLASS = 1


@writes(CharGen)
def _char_gen(out: RecordWriter, table: CharGen) -> None:
    _packed(out, table)


def _packed(out: RecordWriter, value: object) -> None:
    """Writes any part of the CharGen table, in which all counts are short."""
    match value:
        case ObjDesc():
            _changes(out, value)
        case StartPlace():
            out.write(value)
        case bool():
            out.append(value)
        case int():
            out.words(value & 0xFFFFFFFF)
        case str():
            out.short_count(len(value))
            out.extend(value.encode("cp1252"))
        case Mapping():
            out.append(_SIZE_CLASS)
            out.short_count(len(value))
            for key, item in value.items():
                out.words(key)
                _packed(out, item)
        case Template():
            for field in (*value[:3], *value.attributes, value.trained, value.specialized):
                _packed(out, field)
        case tuple():
            if type(value) is tuple:  # A list, and not a record's fields.
                out.short_count(len(value))
            for item in value:
                _packed(out, item)


def _changes(out: RecordWriter, changes: ObjDesc) -> None:
    out.align()
    out.pack("4B", _OBJ_DESC_VERSION, *map(len, changes[1:]))
    if changes.palette:
        out.packed_id(changes.palette - PALETTES)
    for palette, offset, length in changes.palettes:
        out.packed_id(palette - PALETTES)
        out.pack("2B", offset, length)
    for part, old, new in changes.textures:
        out.append(part)
        out.packed_id(old - TEXTURES)
        out.packed_id(new - TEXTURES)
    for part, model in changes.parts:
        out.append(part)
        out.packed_id(model - GFX_OBJS)
    out.align()


@writes(ClothingTable)
def _clothing_table(out: RecordWriter, table: ClothingTable) -> None:
    write_hash_table(out, table.fits, out.write)
    write_hash_table(out, table.colors, out.write)
