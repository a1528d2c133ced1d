"""The Go To box, which flies the camera to a typed location or guid."""

import re
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from actors.messages.interaction import Select
from physics.coordinates import Vector, heading_of, landblock_origin
from physics.locations import MAX_LENGTH, Location, LocationError, parse_placement
from resources.dat.interiors import EnvCell
from resources.library import Library
from resources.world import load_cell, load_landblock
from ui.bus import Send
from ui.theme import Tone, plain_label
from ui.widgets import vbox
from ui.world_view import WorldView

_HINT = "a /loc line, 42.1N 33.6E, or a guid"
_EYE_LEVEL = 1.0


class Destination(NamedTuple):
    point: Vector
    warning: str = ""


class GoToBox(QWidget):
    def __init__(self, send: Send, world: WorldView, fly_to: Callable[[Vector, int, float | None], None]) -> None:
        super().__init__()
        self._send, self._world, self._fly_to = send, world, fly_to
        self.line = QLineEdit(placeholderText=f"Go to {_HINT}", clearButtonEnabled=True, maxLength=MAX_LENGTH + 1)
        self.line.returnPressed.connect(self._go)
        self.line.textChanged.connect(lambda: self._show_warning(""))
        self.warning = plain_label(tone=Tone.WARNING, wrap=True)
        self.warning.hide()
        self.setLayout(vbox(self.warning, self.line, margins=(6, 0, 6, 6), spacing=3))

    def go_to_entity(self, guid: int) -> None:
        """Selects the entity and flies the camera to it, or to whoever carries it."""
        self._send(Select(guid=guid))
        world, holder, visited = self._world, guid, set()
        while holder not in visited and (entity := world.entities.get(holder)) and entity.carried:
            visited.add(holder)
            holder = entity.container or entity.wielder or holder
        pose = world.pose(holder)
        self._show_warning("" if pose else f"{world.label(guid)} is not in the landscape: Selection says why.")
        if pose:
            self._fly_to((pose.x, pose.y, pose.z + _EYE_LEVEL), pose.cell, None)

    def _go(self) -> None:
        text, world = self.line.text().strip(), self._world
        if not text:
            return
        guids = _guids_in(text)
        if (guid := next((each for each in guids if each in world.entities or each in world.absent), None)) is not None:
            self.go_to_entity(guid)
            return
        here = world.pose(world.player)
        try:
            location, rotation = parse_placement(text)
            (x, y, z), warning = destination(location, world.library, here.z if here else 0.0)
        except LocationError as error:
            self._show_warning(f"No message has named the guid {text}. {error}" if guids else str(error))
            return
        self._show_warning(warning)
        self._fly_to((x, y, z + _EYE_LEVEL), location.cell, heading_of(rotation) if rotation else None)

    def _show_warning(self, text: str) -> None:
        self.warning.setText(text)
        self.warning.setVisible(bool(text))


def _guids_in(text: str) -> list[int]:
    """Returns the guids that the text could mean: eight digits can be hexadecimal or decimal."""
    forms = ((r"0x[0-9a-f]{1,8}|[0-9a-f]{8}", 16), (r"\d{8,10}", 10))
    return [int(text, base) for pattern, base in forms if re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)]


def destination(location: Location, library: Library | None, our_height: float) -> Destination:
    landblock = location.cell >> 16
    east, north = landblock_origin(landblock)
    if location.point is None:
        cell = load_cell(library, location.cell) if library and not library.data.lacks(EnvCell, location.cell) else None
        if cell is None:
            raise LocationError(f"No game data says where a cell 0x{location.cell:08X} would be.")
        x, y, _ = ((low + high) / 2 for low, high in zip(cell.low, cell.high, strict=True))
        return Destination((east + x, north + y, cell.low[2]))
    x, y = location.point
    if location.z is not None:
        return Destination((x, y, location.z))
    land = load_landblock(library, landblock) if library else None
    if land is None:
        return Destination((x, y, our_height), "No game data gives the ground there, so this is your own height.")
    return Destination((x, y, land.height_at(x - east, y - north)))
