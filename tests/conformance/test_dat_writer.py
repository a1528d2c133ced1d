"""Our writer, against the bytes that DatReaderWriter made of the same records."""

import pytest

from resources.dat import CELL, PORTAL, DatFile
from resources.dat.catalog import parse, type_of
from resources.dat.writer import encode
from tests.support.outside_data import data_path


@pytest.mark.parametrize(("name", "count"), [(PORTAL, 287), (CELL, 2057)])
def test_every_record_is_written_back_to_the_same_bytes(name, count):
    with DatFile(data_path("dats") / name) as file:
        entries = list(file.entries(pytest.fail))
        for entry in entries:
            assert encode(entry.id, parse(file, entry, type_of(file, entry.id))) == file.read(entry), hex(entry.id)
    assert len(entries) == count
