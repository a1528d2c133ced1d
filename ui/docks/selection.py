"""The selected entity, live."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDockWidget, QFormLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from actors.messages.interaction import ActOnSelection, SelectionChanged, Verb
from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, EntityRemoved
from ui.scene.indicator import blip_color
from ui.switchboard import Switchboard
from ui.theme import Tone, color_of, plain_label
from ui.world_view import FACTS, WorldView


class SelectionDock(QDockWidget):
    def __init__(self, board: Switchboard, world: WorldView) -> None:
        super().__init__("Selection")
        self._world = world
        self.name = _value_label()
        self.facts = {title: _value_label() for title in FACTS}
        self.buttons = {Verb.USE: QPushButton("Use"), Verb.PICK_UP: QPushButton("Pick up")}

        form, buttons = QFormLayout(verticalSpacing=3, horizontalSpacing=12), QHBoxLayout()
        for title, label in self.facts.items():
            form.addRow(plain_label(title, Tone.MUTED), label)
        for verb, button in self.buttons.items():
            button.clicked.connect(lambda _=False, verb=verb: board.send(ActOnSelection(verb=verb)))
            buttons.addWidget(button)
        body = QWidget()
        column = QVBoxLayout(body)
        column.addWidget(self.name)
        column.addLayout(form)
        column.addStretch()
        column.addLayout(buttons)
        self.setWidget(body)

        for kind in (SelectionChanged, EntityChanged, EntityRemoved, Frame):
            board.on(kind, lambda _: self._refresh())
        self._refresh()

    def _refresh(self) -> None:
        entity = self._world.selected
        facts = self._world.facts(entity) if entity else {}
        self.name.setText(entity.name if entity else "Nothing selected")
        color = QColor(*blip_color(entity)) if entity else color_of(Tone.MUTED)
        style = f"font-size: 12pt; font-weight: bold; color: {color.name()}"
        if style != self.name.styleSheet():
            self.name.setStyleSheet(style)
        for title, label in self.facts.items():
            label.setText(facts.get(title, ""))
        self.buttons[Verb.USE].setEnabled(entity is not None)
        self.buttons[Verb.PICK_UP].setEnabled(entity is not None and not entity.is_creature)


def _value_label() -> QLabel:
    label = plain_label()
    label.setWordWrap(True)
    label.setMinimumWidth(1)  # Or a long name would widen the dock.
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
