"""A switch for each probe, in the dock and in a menu, and what the probes write."""

from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import QCheckBox, QDockWidget, QMenu, QVBoxLayout, QWidget

from actors.messages.probes import ProbeLine, ProbesListed, ProbeState, SwitchProbe
from ui.docks.log import Log
from ui.switchboard import Switchboard

_LINE_COLOR = "#c5cedb"


class ProbesDock(QDockWidget):
    def __init__(self, board: Switchboard, menu: QMenu) -> None:
        super().__init__("Probes")
        self._send = board.send
        self.menu = menu
        self.switches: dict[str, tuple[QCheckBox, QAction]] = {}
        self.log = Log("Probes write here.")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 0.85)
        self.log.setFont(font)

        self._boxes = QVBoxLayout()
        self._boxes.setContentsMargins(10, 6, 10, 0)
        self._boxes.setSpacing(3)
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._boxes)
        column.addWidget(self.log, 1)
        self.setWidget(body)
        board.on(ProbesListed, self._show)
        board.on(ProbeLine, lambda line: self.log.add(line.text, _LINE_COLOR))

    def _show(self, listed: ProbesListed) -> None:
        for probe in listed.probes:
            for switch in self.switches.get(probe.name) or self._add(probe):
                switch.setChecked(probe.on)

    def _add(self, probe: ProbeState) -> tuple[QCheckBox, QAction]:
        box, action = QCheckBox(probe.title), self.menu.addAction(probe.title)
        action.setCheckable(True)
        for switch, used in ((box, box.clicked), (action, action.triggered)):
            switch.setToolTip(f"{probe.description}\n{probe.variable}=1 switches it on at the start.")
            used.connect(lambda on: self._send(SwitchProbe(name=probe.name, on=on)))
        self._boxes.addWidget(box)
        self.switches[probe.name] = box, action
        return box, action
