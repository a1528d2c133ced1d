"""Every dock and the scene can show whatever a server sends."""

import itertools
import math
from random import Random

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDockWidget

from actors.messages.vendors import Vendor, VendorChanged
from actors.runtime.bus import Bus
from resources.dat.region import Region
from resources.dat.surfaces import RenderSurface
from resources.modelling.dat_builder import IMAGES
from tests.fuzz.damaged_village import damaged_village
from tests.fuzz.odd_play import SEEDS, cyclic_containers, play_with_an_odd_server
from tests.ui.scene.worlds import VillageEditor
from ui.bus import MessageQueue
from ui.docks.items.icons import icon_image
from ui.docks.live import LiveDock
from ui.docks.probes import ProbesDock
from ui.overlays.wireframes import Drawing, cylinders, rings

pytestmark = [pytest.mark.usefixtures("no_logged_errors"), pytest.mark.filterwarnings("error::RuntimeWarning")]


async def play_in_the_window(bench, seed, rounds):
    """Plays against a fuzzing server, and returns how many entities the window knew after each round."""
    known = []
    bus, queue, window = Bus(), MessageQueue(), bench.window
    docks = itertools.cycle(window.findChildren(QDockWidget))
    for kind in bench.bus.subscribed_types:
        bus.tap(kind, queue.put)
    for switch in window.context.dock(ProbesDock).findChildren(QAbstractButton):
        switch.setChecked(True)

    def show():
        bench.deliver(*queue.take())
        known.append(len(window.world.entities))
        while bench.sent:
            bus.publish(bench.sent.pop(0))
        window.context.reveal(dock := next(docks))
        QApplication.sendPostedEvents()
        if isinstance(dock, LiveDock):
            dock.flush()
        dock.grab()
        if len(known) % 15 == 0:
            window.screenshot()

    await play_with_an_odd_server(seed, rounds, bus=bus, between=show, prelude=cyclic_containers)
    return known


@pytest.mark.parametrize("seed", SEEDS)
async def test_odd_messages_in_a_damaged_village_do_not_trouble_the_window(bench, monkeypatch, seed):
    rng, size = Random(seed), bench.window.size()
    library, _ = damaged_village(rng, lambda record: record is not Region and rng.random() < 0.3)
    monkeypatch.setattr("app.game_data.open_library", lambda _: library)
    known = await play_in_the_window(bench, seed, rounds=30)
    assert (len(known), known[0] > 10) == (30, True)
    assert bench.window.size() == size


def test_a_long_currency_does_not_widen_the_window(bench):
    size = bench.window.size()
    vendor = Vendor(guid=5, name="Bob", stock=(), buys_types=0, buy_rate=1, currency="shells " * 500)
    bench.deliver(VendorChanged(vendor=vendor))
    bench.window.screenshot()
    QApplication.processEvents()
    assert bench.window.size() == size


def test_an_icon_that_cannot_be_decoded_is_listed_and_left_out(qapp, tmp_path):
    shop = VillageEditor()
    icon = shop.add(IMAGES, RenderSurface(0, 2, 2, 1, bytes(16), None))
    library = shop.library(tmp_path)
    assert icon_image(library, icon) is None
    assert library.damage == (f"Icon 0x{icon:08X}: its pixel format 1 is unknown",)


def test_an_infinite_radius_is_not_drawn():
    drawing = Drawing()
    drawing.add((1, 1, 1, 1), rings([(0, 0, 0, math.inf)]), cylinders([(0, 0, 0, math.inf, 1)]))
    assert len(drawing.sketch().lines) == 0
