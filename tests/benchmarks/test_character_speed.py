"""The sheet under a real flood of enchantments, and a spell table of the real game's size."""

import time

import pytest

from actors.character import Character
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from app.capture.reading import read_capture
from protocol.messages.player import PlayerDescription
from resources.dat.cursor import Cursor
from resources.dat.tables import SPELL_TABLE_ID, SpellRecord, SpellTable, read_spell_table
from resources.dat.writer import encode
from tests.support.outside_data import data_path

pytestmark = pytest.mark.benchmark(timer=time.process_time)


def messages_of(name):
    return [record.message for record in read_capture(data_path(f"captures/{name}.pcap"))]


def test_a_flood_of_enchantments(benchmark):
    described = next(each for each in messages_of("town-login-walk-jump") if isinstance(each, PlayerDescription))
    character = Character(Bus())
    flood = [each for each in messages_of("equip-and-appraise") if type(each) in handlers_of(character)]
    benchmark(lambda: [character.handle(message) for message in (described, *flood)])
    cost = 1e6 * benchmark.stats["median"] / len(flood)
    benchmark.extra_info["figures"] = [{"what": "An update of the sheet", "value": cost, "unit": "µs", "at_most": 500}]


def test_opening_a_large_spell_table(benchmark):
    spell = SpellRecord("Incantation of Something", "x" * 90, effect=1, timing=(1.0, 0.0, 0.0))
    data = encode(SPELL_TABLE_ID, SpellTable(dict.fromkeys(range(6400), spell), {}))[4:]
    assert benchmark(lambda: read_spell_table(Cursor(data))).spells[6399] == spell
    cost = 1e3 * benchmark.stats["median"]
    benchmark.extra_info["figures"] = [{"what": "Indexing 6,400 spells", "value": cost, "unit": "ms", "at_most": 15}]
