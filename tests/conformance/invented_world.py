"""The invented pair of DAT files, and what ACE made of them."""

from resources.library import open_library
from tests.support.outside_data import data_path, load_json

EXPECTED = load_json("dats/expected.json")
LIBRARY = open_library(data_path("dats"))
LANDBLOCK = int(EXPECTED["scene"]["landblock"], 16)


def named(name):
    return int(EXPECTED["names"][name], 16)
