"""The Selection dock: the last selected entity, why it may be invisible, and its fields with their histories."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QSplitter, QToolButton

from actors.messages.inspector import Inspected
from actors.messages.interaction import ActOnSelection, SelectionChanged, Verb
from actors.messages.items import Examine
from actors.messages.movement import Frame, ShapesKnown
from actors.messages.replay import FilterMessages
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.docks.inspector.field_rows import FieldRows
from ui.docks.inspector.field_tree import FieldTree
from ui.docks.inspector.history_table import HistoryTable
from ui.docks.inspector.visibility import NO_REASON, Explain
from ui.docks.live import LiveDock
from ui.scene.indicator import blip_color
from ui.theme import Tone, color_of, legible, wrapping_label
from ui.widgets import hbox, panel, vbox
from ui.world_view import WorldView

_REFRESH_MS = 250


class SelectionDock(LiveDock):
    def __init__(self, bus: UiBus, world: WorldView, explain: Explain) -> None:
        super().__init__("Selection", _REFRESH_MS)
        self._world, self._explain, self._field_rows = world, explain, FieldRows(world)
        self._guid: int | None = None
        self.name = wrapping_label()
        self.summary, self.why = wrapping_label(tone=Tone.MUTED), wrapping_label(tone=Tone.WARNING)
        font = self.name.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * 1.25)
        self.name.setFont(font)
        self.fields = FieldTree()
        self.history = HistoryTable(bus.deliver, world.label)
        self.buttons = {title: QToolButton() for title in ("Use", "Pick up", "Examine", "Messages")}
        for title, callback in {
            "Use": lambda: bus.send(ActOnSelection(verb=Verb.USE)),
            "Pick up": lambda: bus.send(ActOnSelection(verb=Verb.PICK_UP)),
            "Examine": lambda: bus.send(Examine(guid=self._guid or 0)),
            "Messages": lambda: bus.deliver(FilterMessages(text=f"guid == 0x{self._guid:08X}")),
        }.items():
            self.buttons[title].setText(title)
            self.buttons[title].clicked.connect(callback)
            self.buttons[title].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.buttons["Messages"].setToolTip("Show only the messages that name it")
        self._lay_out()

        self.fields.itemSelectionChanged.connect(self._show_history, Qt.ConnectionType.QueuedConnection)
        self.refresh_on(bus, Frame, SelectionChanged, ShapesKnown, WorldReset)
        bus.on(WorldReset, lambda _: self.history.reset_history())
        bus.on(Inspected, lambda message: self.refresh_soon() if message.guid == self._guid else self.refresh_now())

    def _lay_out(self) -> None:
        buttons = hbox(*self.buttons.values(), None, spacing=4)
        heading = vbox(self.name, self.summary, self.why, buttons, margins=(8, 6, 8, 4), spacing=3)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.fields)
        split.addWidget(self.history)
        split.setSizes([6000, 4000])
        self.history.hide()
        self.setWidget(panel(vbox(heading, (split, 1), margins=0, spacing=0)))

    def refresh(self) -> None:
        inspected = self._world.inspected
        if inspected.guid != self._guid:
            self._guid = inspected.guid
            self.history.reset_history()
        self._show_heading(inspected)
        self.fields.show_rows(inspected, self._field_rows.rows(inspected))
        if not (self.history.changes and self.is_hovered(self.history)):
            self._show_history()
        if self.fields.flashing:
            self.refresh_soon()

    def recolor(self) -> None:
        self.fields.recolor()
        self.history.reset_history()

    def _show_heading(self, inspected: Inspected) -> None:
        world, guid, entity = self._world, inspected.guid, inspected.entity
        last = entity or (inspected.absence and inspected.absence.entity)
        facts = [last.kind.value, f"class {last.class_id}"] if last else []
        if guid is not None and (distance := world.distance(guid)):
            facts.append(f"{distance:,.1f} m")
        reasons = [] if guid is None else self._explain(guid)
        self.name.setText("Nothing selected" if guid is None else last.name if last else "Unknown")
        self.summary.setText("Click something in the view." if guid is None else " · ".join([f"0x{guid:08X}", *facts]))
        self.summary.setToolTip("" if reasons or guid is None else NO_REASON)
        self.why.setText(" ".join(reasons))
        self.why.setVisible(bool(reasons))
        color = color_of(Tone.MUTED)
        if entity:
            color = legible(QColor(*blip_color(entity, fellow=guid in world.fellows)))
        palette = self.name.palette()
        if palette.color(QPalette.ColorRole.WindowText) != color:
            self.name.setStyleSheet(f"color: {color.name()}")
        selected = entity is not None and guid == world.selection
        self.buttons["Use"].setEnabled(selected)
        self.buttons["Pick up"].setEnabled(bool(selected and entity and not entity.is_creature))
        self.buttons["Examine"].setEnabled(entity is not None)
        self.buttons["Messages"].setEnabled(guid is not None)

    def _show_history(self) -> None:
        row = self.fields.current
        history = self._world.inspected.histories.get(row.history or "") if row else None
        self.history.setVisible(bool(history))
        if row and history:
            self.history.show_history(row, history)
