"""The retail academy's signs, books and pop-ups, in a replay."""

import acdream
from tests.support.outside_data import data_path


def test_the_academy_can_be_read():
    capture = acdream.open_capture(data_path("retail") / "retail-academy.pcap")
    assert capture.at(449.0).readings[-1].pages == (None,), "the original asked for a page after the book"
    readings = capture.at(460.0).readings
    assert [each.title for each in readings] == [*[""] * 4, "VIEW CONTROLS", "", "Restoring the Training Academies"]
    assert [len(each.pages) for each in readings] == [1, 1, 1, 1, 1, 1, 3]
    assert all(page.startswith("lorem") for each in readings for page in each.pages)
