"""What the social docks share."""

from collections.abc import Callable
from typing import Generic, TypeVar

from pydantic import BaseModel
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QPushButton

from actors.messages.entity import Entity, Kind
from actors.messages.interaction import SelectionChanged
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.docks.combat.keyed_list import KeyedList
from ui.docks.live import LiveDock
from ui.widgets import LayoutItem, panel, vbox
from ui.world_view import WorldView

S = TypeVar("S", bound=BaseModel)
B = TypeVar("B", bound=QAbstractButton)

_INTERVAL_MS = 100


def on_click(button: B, clicked: Callable[[], object], tip: str = "") -> B:
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Or after a click Space, the jump key, would press it again.
    button.clicked.connect(lambda: clicked())
    return button


class ListDock(LiveDock, Generic[S]):
    """Shows the latest message of one type in a list, with buttons that are enabled while they have a request."""

    def __init__(self, title: str, bus: UiBus, world: WorldView, empty: S, *columns: str) -> None:
        super().__init__(title, _INTERVAL_MS)
        self._bus, self._world = bus, world
        self.state = empty
        self.list = KeyedList(*columns)
        self._requests: dict[QPushButton, Callable[[], BaseModel | None]] = {}
        self.list.itemSelectionChanged.connect(self.refresh_soon)
        bus.on(type(empty), self._set_state)
        bus.on(WorldReset, lambda _: self._set_state(empty))
        self.refresh_on(bus, SelectionChanged)

    @property
    def selected_player(self) -> Entity | None:
        """The other player who is selected in the world."""
        selected = self._world.selected
        return selected if selected and selected.kind is Kind.PLAYER and selected.guid != self._world.player else None

    def lay_out(self, *items: LayoutItem) -> None:
        self.setWidget(panel(vbox(*items, margins=6, spacing=4)))

    def button(self, title: str, tip: str, request: Callable[[], BaseModel | None]) -> QPushButton:
        button = on_click(QPushButton(title), lambda: (message := request()) and self._bus.send(message), tip)
        self._requests[button] = request
        return button

    def show_state(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self.show_state()
        for button, request in self._requests.items():
            button.setEnabled(request() is not None)

    def recolor(self) -> None:
        self.list.recolor()

    def _set_state(self, state: S) -> None:
        self.state = state
        self.refresh_soon()
