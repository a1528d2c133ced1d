"""The Selection dock: the last selected entity in words, why it may be invisible, and its fields and histories."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QSplitter, QToolButton

from actors.messages.appraisals import Examine
from actors.messages.character import SheetChanged, Vital
from actors.messages.combat import HealthMeasured
from actors.messages.entity import Entity, Kind
from actors.messages.inspector import Inspected
from actors.messages.interaction import ActOnSelection, SelectionChanged, Verb
from actors.messages.items import is_usable
from actors.messages.movement import Frame, ShapesKnown
from actors.messages.replay import FilterMessages
from actors.messages.session import PhaseChanged, WorldReset
from protocol.enums import DescriptionFlag
from ui.bus import UiBus
from ui.docks.inspector.facts import facts_of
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
        self._reset()
        self.name, self.facts = wrapping_label(), wrapping_label()
        self.summary, self.why = wrapping_label(tone=Tone.MUTED), wrapping_label(tone=Tone.WARNING)
        font = self.name.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * 1.25)
        self.name.setFont(font)
        self.facts.setStyleSheet(f"font-size: {self.facts.font().pointSizeF() * 1.1}pt")
        self.fields = FieldTree()
        self.history = HistoryTable(bus.deliver, world.label)
        self.buttons = {title: QToolButton() for title in ("Use", "Pick up", "Examine", "Messages")}
        for title, callback in {
            "Use": lambda: bus.send(ActOnSelection(verb=Verb.INTERACT if self._is_ours() else Verb.USE)),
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
        bus.on(WorldReset, lambda _: self._reset())
        for kind in (PhaseChanged, HealthMeasured, SheetChanged):
            bus.on(kind, self._on_message)
        self.refresh_on(bus, Frame, SelectionChanged, ShapesKnown, WorldReset)
        bus.on(WorldReset, lambda _: self.history.reset_history())
        bus.on(Inspected, lambda message: self.refresh_soon() if message.guid == self._guid else self.refresh_now())

    def _reset(self) -> None:
        self._is_playing = False
        self._measured: HealthMeasured | None = None
        self._own_health = Vital()

    def _on_message(self, message: object) -> None:
        match message:
            case PhaseChanged():
                self._is_playing = message.phase.is_playing
            case HealthMeasured():
                self._measured = message
            case SheetChanged():
                self._own_health = message.sheet.vitals.health
        self.refresh_soon()

    def _lay_out(self) -> None:
        buttons = hbox(*self.buttons.values(), None, spacing=4)
        heading = vbox(self.name, self.facts, self.why, buttons, self.summary, margins=(8, 6, 8, 4), spacing=3)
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
        kind = [last.kind.value, f"class {last.class_id}"] if last else []
        reasons = [] if guid is None else self._explain(guid)
        self.name.setText("Nothing selected" if guid is None else last.display_name if last else "Unknown")
        self.facts.setText(
            "Click something in the view." if guid is None else facts_of(world, inspected, self._health())
        )
        self.summary.setText("" if guid is None else " · ".join([f"0x{guid:08X}", *kind]))
        self.summary.setToolTip("" if reasons or guid is None else NO_REASON)
        self.why.setText(" ".join(reasons))
        self.why.setVisible(bool(reasons))
        color = color_of(Tone.MUTED)
        if entity:
            color = legible(QColor(*blip_color(entity, fellow=guid in world.fellows)))
        palette = self.name.palette()
        if palette.color(QPalette.ColorRole.WindowText) != color:
            self.name.setStyleSheet(f"color: {color.name()}")
        self._enable_actions(entity if self._is_playing else None)
        self.buttons["Messages"].setEnabled(guid is not None)

    def _health(self) -> str:
        if self._guid == self._world.player and self._own_health.maximum:
            return f"{self._own_health.current:,} of {self._own_health.maximum:,}"
        return f"{self._measured.fraction:.0%}" if self._measured and self._measured.guid == self._guid else ""

    def _enable_actions(self, entity: Entity | None) -> None:
        selected = entity if entity and entity.guid == self._world.selection != self._world.player else None
        can_use = can_take = False
        if selected and self._is_ours():
            can_use = is_usable(selected) or bool(selected.game.valid_locations)
        elif selected:
            is_at_hand = is_usable(selected) and not selected.carried and selected.kind is not Kind.MONSTER
            can_use = is_at_hand or selected.kind in (Kind.PLAYER, Kind.SIGN)
            is_fixed = selected.flags & DescriptionFlag.STUCK or selected.kind not in (Kind.ITEM, Kind.OTHER)
            can_take = not (is_fixed or selected.wielder)
        self.buttons["Use"].setText("Trade" if selected and selected.kind is Kind.PLAYER else "Use")
        self.buttons["Use"].setEnabled(can_use)
        self.buttons["Pick up"].setEnabled(can_take)
        self.buttons["Examine"].setEnabled(entity is not None)

    def _is_ours(self) -> bool:
        """Returns whether we wear or carry the entity, perhaps in a side pack."""
        entity = self._world.inspected.entity
        holder = entity and (entity.container or entity.wielder)
        pack = self._world.entities.get(holder or 0)
        return bool(holder) and self._world.player in (holder, (pack and pack.container) or 0)

    def _show_history(self) -> None:
        row = self.fields.current
        history = self._world.inspected.histories.get(row.history or "") if row else None
        self.history.setVisible(bool(history))
        if row and history:
            self.history.show_history(row, history)
