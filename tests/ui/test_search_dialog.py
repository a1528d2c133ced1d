"""Search captures in the real window, with the real search behind it."""

from queue import SimpleQueue

import pytest

from actors.messages.search import SearchProgress, StopSearch
from actors.messages.shell import OpenCapture
from actors.runtime.bus import Bus
from app.capture.search.service import SearchService
from protocol.messages.objects import Sound
from tests.protocol.test_archives import zipped
from tests.support.described import capture_of, described
from ui.docks.traffic.search_dialog import SearchDialog

pytestmark = pytest.mark.usefixtures("no_logged_errors")


def test_a_search_lists_hits_and_a_double_click_opens_one(bench, tmp_path):
    cow = capture_of(described(5, "<b>Cow", 14), Sound(guid=6, sound=1), Sound(guid=5, sound=1))
    (tmp_path / "all.zip").write_bytes(zipped(("bad.pcap", b"?"), ("cow.pcap", cow)))
    bus, news = Bus(), SimpleQueue()
    SearchService(bus, news.put)
    bench.choose("File", "Search captures")
    dialog = bench.window.findChild(SearchDialog)

    bench.type(dialog.place, str(tmp_path))
    bench.type(dialog.filter_box, "Sound and wicd == 14\n")
    assert (bench.sent, "Did you mean wcid" in dialog.filter_box.error_label.text()) == ([], True)
    bench.type(dialog.filter_box, "Sound and wcid == 14\n")
    (request,) = bench.sent
    bus.publish(request)
    bench.deliver(SearchProgress(search=request.search - 1, has_ended=True))
    while dialog.stop.isEnabled():
        bench.deliver(news.get(timeout=60))

    assert dialog.rows.cells(0)[1:6] == ("0", "0.500", "← s2c", "Sound", "<b>Cow")
    assert dialog.status.text().startswith("Found: 1. Captures read: 2 of 2. Warnings: 1.")
    assert "bad.pcap is not a pcap" in dialog.problems.toPlainText()
    bench.click(dialog.table.viewport(), dialog.table.visualRect(dialog.rows.index(0, 4)).center(), double=True)
    assert bench.sent[1:] == [OpenCapture(path=tmp_path / "all.zip" / "cow.pcap", connection=0, packet=3, guid=5)]

    bench.click(dialog.start)
    dialog.close()
    assert (dialog.rows.hits, bench.sent[-1]) == ([], StopSearch())
