from contextlib import ExitStack

import pytest

from app.sandbox.village import village_folder
from protocol.enums import SkillId
from resources.dat import GameData
from resources.dat.region import REGION_ID
from resources.dat.tables import (
    EXPERIENCE_TABLE_ID,
    SKILL_TABLE_ID,
    SPELL_TABLE_ID,
    ExperienceTable,
    Formula,
    SkillRecord,
    SkillTable,
    SpellRecord,
    SpellTable,
)
from resources.dat.writer import encode
from resources.library import Library, open_library
from resources.tables import Aim, SkillRule, Spell, rules_of, spell_of
from resources.tables.advancement import DEFAULT_SKILLS
from tests.resources.dat_writer import write_folder

SPELLS = SpellTable(
    {
        2: SpellRecord(
            "Élan", "Self", 4, 0x06000001, 1, 0xC, 15, effect=1, timing=(1800.0, 0.5, -666.0), target_type=16
        ),
        27: SpellRecord(
            "Bolt I", "", 1, flags=0x103, mana=5, difficulty=50, effect=2, target_type=16, mana_per_target=3
        ),
        157: SpellRecord("Gate", "Opens", 3, effect=7, timing=(60.0,), components=(9, 8, 7, 0, 0, 0, 0, 0)),
    },
    {5: {2: (27,), 4: (2, 27)}},
)
SKILLS = SkillTable(
    {24: SkillRecord("Go", "Run", 0x06000002, 3, 7, 2, True, 2, Formula(0, 1, 1, 4, 3, 1), 9.0, 1.0, 0.5)}
)
EXPERIENCE = ExperienceTable((0, 110), (0, 73, 183), (0, 58), (0,), (0, 0, 2**33), (0, 0, 1))
RECORDS = {SPELL_TABLE_ID: SPELLS, SKILL_TABLE_ID: SKILLS, EXPERIENCE_TABLE_ID: EXPERIENCE}
READ_BY_ACE = {
    SPELL_TABLE_ID: bytes.fromhex(
        "0e00000e030020000200000004009cc616e6000004003556c66600000400000001000006010000000c0000000f000000000000000000"
        "0000000000000000803f010000000000000001000000000000000000000000209c400000003f008026c4000000000000000000000000"
        "000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000"
        "00001b000000060024f6c64702940000000001000000000000000000000003010000050000000000000000000000320000000000803f"
        "010000000000000002000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
        "0000000000000000000000000000000000000000000010000000030000009d00000004007416475600000500f40756e6370003000000"
        "000000000000000000000000000000000000000000000000000000000000803f01000000000000000700000000000000000000000000"
        "4e4009000000080000000700000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
        "0000000000000000000000000000000001002000050000000200200002000000010000001b0000000400000002000000020000001b00"
        "0000"
    ),
    SKILL_TABLE_ID: bytes.fromhex(
        "0400000e01002000180000000200476f030052756e000000020000060300000007000000020000000100000002000000000000000100"
        "0000010000000400000003000000010000000000000000002240000000000000f03f000000000000e03f"
    ),
    EXPERIENCE_TABLE_ID: bytes.fromhex(
        "1800000e0100000002000000010000000000000002000000000000006e0000000000000049000000b7000000000000003a0000000000"
        "0000000000000000000000000000000000000000000002000000000000000000000001000000"
    ),
}
"""ACE's DatLoader read each of these to its last byte, and found the values above."""


@pytest.fixture
def library_with(tmp_path):
    region = encode(REGION_ID, open_library(village_folder()).region)
    with ExitStack() as opened:
        yield lambda records: Library(
            opened.enter_context(GameData(write_folder(tmp_path, {REGION_ID: region, **records}, {})))
        )


def test_the_tables_are_read_and_written_as_ace_reads_them(library_with):
    library = library_with(READ_BY_ACE)
    for record_id, record in RECORDS.items():
        assert library.load(type(record), record_id) == record
        assert encode(record_id, record) == READ_BY_ACE[record_id]


def test_what_the_client_makes_of_them(library_with):
    library = library_with(READ_BY_ACE)
    assert spell_of(library, 2) == Spell(2, "Élan", "Self", "Creature", 15, 0, 0x06000001, Aim.SELF)
    assert [spell_of(library, spell).target(caster=1, chosen=9) for spell in (2, 27, 157, 999)] == [1, 9, None, 9]
    assert spell_of(library, 999).target(caster=1, chosen=None) == 1
    rules = rules_of(library)
    assert rules.skills == {**DEFAULT_SKILLS, SkillId.RUN: SkillRule((3, 1), 4, 2, 3)}
    assert rules.experience == EXPERIENCE


def test_missing_tables_are_no_damage(library_with):
    library = library_with({})
    assert spell_of(library, 27) == spell_of(None, 27) == Spell(27, "Spell 27")
    assert (rules_of(library), library.damage) == (rules_of(None), ())


@pytest.mark.parametrize("kept", [6, 9, 30, 150, -1])
def test_a_table_that_is_cut_short_is_listed_and_left_out(library_with, kept):
    library = library_with({SPELL_TABLE_ID: READ_BY_ACE[SPELL_TABLE_ID][:kept]})
    assert spell_of(library, 2).name == "Spell 2"
    assert ["0x0E00000E" in message for message in library.damage] == [True]
