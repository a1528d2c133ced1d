"""Follows a door to the bytes that opened it, in the real window on a real capture."""

from functools import partial

from actors.messages.replay import Seek, SetPlaying
from app.desktop.shell import Shell, run_shell
from protocol.enums import PhysicsState
from tests.support.outside_data import data_path
from tests.ui.bench import field_item
from tests.ui.scripted import drive, until
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.selection import SelectionDock
from ui.docks.traffic.dock import MessagesDock

DOOR = 0x77F03033
BODY = "4bf700003330f0771c00010000000100"


def test_from_the_door_to_the_bytes_that_opened_it_and_back_in_time(qapp):
    path = data_path("captures/academy-door-pickup-teleport.pcap")

    async def script(user):
        bench, world = user.window.context, user.window.world
        entities, selection, messages = map(bench.dock, (EntitiesDock, SelectionDock, MessagesDock))
        user.choose("View", "Inspect layout")

        def click_row(table, row):
            user.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

        await until(lambda: DOOR in world.entities and world.entities[DOOR].ethereal)
        bench.bus.send(SetPlaying(playing=False))
        user.type(entities.search, "door ethereal")
        await until(lambda: entities.rows.guids == [DOOR])
        click_row(entities.table, 0)
        await until(lambda: selection.name.text() == "Door" and world.selection == DOOR)

        state = field_item(selection.fields, "state")
        user.click(selection.fields.viewport(), selection.fields.visualItemRect(state).center())
        await until(lambda: selection.history.isVisible() and selection.history.height() > 60)
        opened, created = history = list(selection.history.changes)
        assert (created.cause.name, opened.new ^ opened.old) == ("CreateObject", PhysicsState.ETHEREAL)
        assert selection.history.item(0, 1).text().endswith("+ ethereal")

        click_row(selection.history, 0)
        await until(lambda: messages.current)
        assert (messages.current.name, messages.current.packet) == ("SetState", 160)
        assert messages.current.body.hex() == BODY
        assert messages.detail.highlighted == bytes.fromhex(BODY)[8:12] == opened.new.to_bytes(4, "little")

        bench.bus.send(Seek(time=opened.cause.time - 1))
        await until(lambda: selection.history.changes == [created])
        bench.bus.send(Seek(time=opened.cause.time + 1))
        await until(lambda: selection.history.changes == history)
        user.window.close()

    drive(qapp, partial(run_shell, first=partial(Shell.in_capture, path=path, warn=print, at=50.0)), script)
