"""The Probes dock and menu: a toggle for each overlay and probe, and the probes' output."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDockWidget, QMenu, QSplitter

from actors.messages.probes import ProbeLine, ProbesListed, ProbeState, SwitchProbe
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.docks.log import Log
from ui.theme import Tone, fixed_font, plain_label
from ui.widgets import hbox, scrolling, vbox


class ProbesDock(QDockWidget):
    def __init__(self, bus: UiBus, menu: QMenu) -> None:
        super().__init__("Probes")
        self._send = bus.send
        self._menu = menu
        self._divider = menu.addSeparator()
        self.switches: dict[str, tuple[QCheckBox, QAction]] = {}
        self._overrides: dict[str, SwitchProbe] = {}
        """The user's toggles. Each connection starts from the environment variables, so these are sent again."""
        self.log = Log("Probes write here.")
        self.log.setFont(fixed_font())

        self._overlay_boxes = vbox(plain_label("Draw", Tone.MUTED), spacing=0)
        self._probe_boxes = vbox(plain_label("Write", Tone.MUTED), spacing=0)
        for group in (self._overlay_boxes, self._probe_boxes):
            group.setAlignment(Qt.AlignmentFlag.AlignTop)
        split = QSplitter(Qt.Orientation.Vertical)
        split.addWidget(scrolling(hbox(self._overlay_boxes, self._probe_boxes, margins=(8, 4, 8, 4))))
        split.addWidget(self.log)
        split.setSizes([7000, 3000])
        self.setWidget(split)
        bus.on(ProbesListed, self._show)
        bus.on(WorldReset, self._resend_overrides)
        bus.on(ProbeLine, lambda line: self.log.add(line.text))

    def add_overlay(self, title: str, description: str, switch: Callable[[bool], object]) -> None:
        box, action = self._add(title, title, description)
        box.toggled.connect(action.setChecked)
        action.toggled.connect(box.setChecked)
        action.toggled.connect(switch)
        self._menu.insertAction(self._divider, action)
        self._overlay_boxes.addWidget(box)

    def _override(self, switch: SwitchProbe) -> None:
        self._overrides[switch.name] = switch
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
            used.connect(lambda on: self._override(SwitchProbe(name=probe.name, on=on)))
        self._menu.addAction(action)
        self._probe_boxes.addWidget(box)
        return box, action

    def _add(self, name: str, title: str, tip: str) -> tuple[QCheckBox, QAction]:
        self.switches[name] = QCheckBox(title), QAction(title, self._menu, checkable=True)
        for switch in self.switches[name]:
            switch.setToolTip(tip)
        return self.switches[name]
