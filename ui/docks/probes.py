"""The Probes dock and menu, with a toggle for each overlay and probe, and the dock for the probes' output."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDockWidget, QLineEdit, QMenu, QPushButton

from actors.messages.probes import ProbeLine, ProbesListed, ProbeState, SwitchProbe
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.docks.log import MAX_LINES, Log
from ui.theme import Tone, fixed_font, plain_label
from ui.widgets import hbox, panel, scrolling, vbox

_KEPT_LINES = 10 * MAX_LINES
"""More than the log shows, so that a filter still finds a rare line in a flood."""


class ProbeOutputDock(QDockWidget):
    def __init__(self, bus: UiBus) -> None:
        super().__init__("Probe output")
        self._lines: deque[tuple[str, Tone | None]] = deque(maxlen=_KEPT_LINES)
        self._words: list[str] = []
        self.log = Log("Probes write here. Switch one on in the Probes menu.")
        self.log.setFont(fixed_font())
        self.filter = QLineEdit(placeholderText="Filter: setstate 7a9b4, or -motion to hide", clearButtonEnabled=True)
        self.clear_button = QPushButton("Clear")
        controls = hbox((self.filter, 1), self.clear_button, margins=(2, 2, 2, 0))
        self.setWidget(panel(vbox(controls, (self.log, 1), margins=0, spacing=3)))

        self.filter.textChanged.connect(self._apply_filter)
        self.clear_button.clicked.connect(self._clear)
        bus.on(ProbeLine, lambda line: self.add(line.text))

    def add(self, text: str, tone: Tone | None = None) -> None:
        self._lines.append((text, tone))
        if self._matches(text):
            self.log.add(text, tone)

    def _matches(self, text: str) -> bool:
        text = text.casefold()
        return all(word[1:] not in text if word[0] == "-" else word in text for word in self._words)

    def _apply_filter(self) -> None:
        self._words = [word for word in self.filter.text().casefold().split() if word != "-"]
        self.log.clear_lines()
        for line in [line for line in self._lines if self._matches(line[0])][-MAX_LINES:]:
            self.log.add(*line)

    def _clear(self) -> None:
        self._lines.clear()
        self.log.clear_lines()


class ProbesDock(QDockWidget):
    probe_ticked = Signal()

    def __init__(self, bus: UiBus, menu: QMenu, output: ProbeOutputDock) -> None:
        super().__init__("Probes")
        self._send = bus.send
        self._menu = menu
        self._divider = menu.addSeparator()
        self.switches: dict[str, tuple[QCheckBox, QAction]] = {}
        self._overrides: dict[str, SwitchProbe] = {}
        """The user's toggles. Each connection starts from the environment variables, so these are sent again."""
        self._output, self.log = output, output.log

        self._overlay_boxes = vbox(plain_label("Draw", Tone.MUTED), spacing=0)
        self._probe_boxes = vbox(plain_label("Write", Tone.MUTED), spacing=0)
        for group in (self._overlay_boxes, self._probe_boxes):
            group.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(scrolling(hbox(self._overlay_boxes, self._probe_boxes, margins=(8, 4, 8, 4))))
        bus.on(ProbesListed, self._show)
        bus.on(WorldReset, self._resend_overrides)

    def add_overlay(self, title: str, description: str, switch: Callable[[bool], object]) -> None:
        box, action = self._add(title, title, description)
        box.toggled.connect(action.setChecked)
        action.toggled.connect(box.setChecked)
        action.toggled.connect(switch)
        self._menu.insertAction(self._divider, action)
        self._overlay_boxes.addWidget(box)

    def _override(self, probe: ProbeState, on: bool) -> None:
        self._overrides[probe.name] = switch = SwitchProbe(name=probe.name, on=on)
        if on:
            self._output.add(f"Switched on: {probe.title}. {probe.description}", Tone.MUTED)
            self.probe_ticked.emit()
        self._send(switch)

    def _resend_overrides(self, _: WorldReset) -> None:
        for switch in self._overrides.values():
            self._send(switch)

    def _show(self, listed: ProbesListed) -> None:
        for probe in listed.probes:
            for switch in self.switches.get(probe.name) or self._add_probe(probe):
                switch.setChecked(probe.on)

    def _add_probe(self, probe: ProbeState) -> tuple[QCheckBox, QAction]:
        tip = f"{probe.description}\n{probe.variable}=1 switches it on at the start."
        box, action = self._add(probe.name, probe.title, tip)
        for used in (box.clicked, action.triggered):
            used.connect(lambda on: self._override(probe, on))
        self._menu.addAction(action)
        self._probe_boxes.addWidget(box)
        return box, action

    def _add(self, name: str, title: str, tip: str) -> tuple[QCheckBox, QAction]:
        self.switches[name] = QCheckBox(title), QAction(title, self._menu, checkable=True)
        for switch in self.switches[name]:
            switch.setToolTip(tip)
        return self.switches[name]
