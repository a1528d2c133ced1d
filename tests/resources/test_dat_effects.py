"""The records of effects and sounds, from bytes spelled out by hand."""

import pytest

from resources.dat import GameData
from resources.dat.catalog import parse, type_of
from resources.dat.effects import ParticleEmitterInfo, PhysicsScript, PhysicsScriptTable, ScriptChoice
from resources.dat.hooks import HookType
from resources.dat.sounds import SoundTable, Wave
from resources.dat.writer import encode
from tests.resources.dat_samples import CELL_RECORDS, PORTAL_RECORDS
from tests.resources.dat_writer import write_folder


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    with GameData(write_folder(tmp_path_factory.mktemp("dats"), PORTAL_RECORDS, CELL_RECORDS)) as opened:
        yield opened


def test_fields_are_read_in_their_order(data):
    info = data.load(ParticleEmitterInfo, 0x32000001)
    assert info[2:12] == (3, 0, 0x01000001, 0.05, 20, 2, 40, 3.0, 1.5, 0.25)
    assert (info.a, info.scale, info.translucency) == (((0, 0, 2), 1, 1.5), (1, 2, 0.5), (0, 1, 0.125))
    hooks = data.load(PhysicsScript, 0x33000001).hooks
    assert [(at, hook.type) for at, hook in hooks] == [(0.5, HookType.CREATE_PARTICLES), (2, HookType.STOP_PARTICLES)]
    assert data.load(PhysicsScriptTable, 0x34000001).choose(0x8A, 1.0) == 0x33000001
    assert data.load(SoundTable, 0x20000001).sounds[0x42].choices[0][2:] == (0.5, 0.25)
    assert tuple(map(len, data.load(Wave, 0x0A000001))) == (18, 4)


@pytest.mark.parametrize("record_id", [0x0A000001, 0x20000001, 0x32000001, 0x33000001, 0x34000001], ids=hex)
def test_the_writer_gives_back_the_same_bytes(data, record_id):
    file = data.files["client_portal.dat"]
    assert encode(record_id, parse(file, file.entry(record_id), type_of(file, record_id))) == PORTAL_RECORDS[record_id]


def test_a_table_gives_the_first_script_that_is_strong_enough():
    table = PhysicsScriptTable({4: (ScriptChoice(0.0, 1), ScriptChoice(0.5, 2), ScriptChoice(1.0, 3))})
    assert [table.choose(4, each) for each in (0, 0.2, 0.5, 1, 1.5, float("nan"))] == [1, 2, 2, 3, None, None]
