"""The combat strip: controls shown over the top of the view in every stance but peace. It never takes the focus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFrame, QSlider, QToolButton, QWidget

from actors.messages.character import SheetChanged
from actors.messages.combat import Attack, AttackEnded, AttackStarted, StanceChanged, StopAttacking, ToggleStance
from actors.messages.session import WorldReset
from protocol.enums import AttackHeight, CombatMode
from ui.bus import UiBus
from ui.docks.combat.spell_bar import SLOTS, SpellBar
from ui.docks.combat.view_model import CharacterViewModel
from ui.theme import Tone, plain_label, plain_tip
from ui.widgets import hbox, panel

_POWER_STEPS = 10
_MARGIN, _GAP = 8, 4
_NAME_WIDTH = 150
_CHECKED_STYLE = """QToolButton:checked {
    background: palette(highlight); color: palette(highlighted-text); border: none; border-radius: 3px;
}"""


def _button(text: str, callback: Callable[[], object], *, checkable: bool = False) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setCheckable(checkable)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.clicked.connect(lambda: callback())
    button.setStyleSheet(_CHECKED_STYLE)
    return button


def _group(*widgets: QWidget) -> QWidget:
    return panel(hbox(*widgets, margins=0, spacing=_GAP))


def _width(row: list[QWidget]) -> int:
    return sum(part.width() + _GAP for part in row) - _GAP


def _wrapped(parts: list[QWidget], room: int) -> list[list[QWidget]]:
    rows: list[list[QWidget]] = []
    for part in parts:
        if not rows or _width([*rows[-1], part]) > room:
            rows.append([])
        rows[-1].append(part)
    return rows


class CombatStrip(QFrame):
    def __init__(self, view: QWidget, bus: UiBus, view_model: CharacterViewModel, bar: SpellBar) -> None:
        super().__init__(view, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._view, self._bus, self._view_model, self._bar = view, bus, view_model, bar
        self.stance = plain_label(tone=Tone.ACCENT)
        self.stance.setStyleSheet("font-weight: bold")
        self.heights = {
            height: _button(height.name.title(), partial(self.attack, height), checkable=True)
            for height in reversed(AttackHeight)
        }
        group = QButtonGroup(self)
        for button in self.heights.values():
            group.addButton(button)
        self.heights[AttackHeight.MEDIUM].setChecked(True)
        self.power = QSlider(Qt.Orientation.Horizontal)
        self.power.setMaximum(_POWER_STEPS)
        self.power.setValue(_POWER_STEPS // 2)
        self.power.setPageStep(1)
        self.power.setFixedWidth(90)
        self.power_label = plain_label()
        self.power_label.setFixedWidth(self.fontMetrics().horizontalAdvance(" Accuracy 100%"))
        self.power_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.repeat = QCheckBox("Repeat")
        self.repeat.setChecked(True)
        self.repeat.setToolTip("Go on until the target dies")
        self.attack_button = _button("Attack", self._attack_or_stop)
        self.attack_button.setMinimumWidth(self.attack_button.sizeHint().width())
        self.slots = [_button("", partial(bar.cast_slot, slot), checkable=True) for slot in range(SLOTS)]
        for button in self.slots:
            button.setIconSize(QSize(24, 24))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.spell_name = plain_label()
        self.spell_name.setFixedWidth(_NAME_WIDTH)
        self.peace_button = _button("Peace", lambda: bus.send(ToggleStance()))
        for widget in (self.power, self.repeat):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._weapons = (
            _group(*self.heights.values()),
            _group(self.power_label, self.power),
            _group(self.repeat, self.attack_button),
        )
        self._parts = (self.stance, *self._weapons, *self.slots, self.spell_name, self.peace_button)
        for part in self._parts:
            part.setParent(self)
        self.hide()

        view.installEventFilter(self)
        self.power.valueChanged.connect(self.refresh)
        bar.changed.connect(self.refresh)
        for kind in (WorldReset, StanceChanged, AttackStarted, AttackEnded):
            bus.on(kind, self.refresh)
        self._shown_spells: object = None
        bus.on(SheetChanged, self._on_sheet_changed)

    def attack(self, height: AttackHeight) -> None:
        self.heights[height].setChecked(True)
        target = self._view_model.world.selection or self._view_model.attacked
        power = self.power.value() / _POWER_STEPS
        self._bus.send(Attack(target=target, height=height, power=power, repeat=self.repeat.isChecked()))

    def step_power(self, step: int) -> None:
        self.power.setValue(self.power.value() + step)

    def refresh(self, _: object = None) -> None:
        stance = self._view_model.stance
        is_magic = stance is CombatMode.MAGIC
        bar = "" if self._bar.number is None or not is_magic else f", bar {self._bar.number + 1}"
        self.stance.setText(f"{stance.name.title()}{bar} ")
        for part in self._parts:
            part.setVisible(part not in (self._weapons if is_magic else (*self.slots, self.spell_name)))
        if is_magic:
            self._show_spells()
        noun = "Accuracy" if stance is CombatMode.MISSILE else "Power"
        self.power_label.setText(f"{noun} {self.power.value() / _POWER_STEPS:.0%}")
        self.attack_button.setText("Stop" if self._view_model.attacked else "Attack")
        self.setVisible(stance is not CombatMode.PEACE)
        self._lay_out()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._lay_out()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Swallows the click, which would otherwise select what is behind the strip."""
        event.accept()

    def _on_sheet_changed(self, changed: SheetChanged) -> None:
        if (spells := (changed.sheet.spells, changed.sheet.spell_bars)) != self._shown_spells:
            self._shown_spells = spells
            self.refresh()

    def _attack_or_stop(self) -> None:
        if self._view_model.attacked:
            self._bus.send(StopAttacking())
        else:
            self.attack(next(height for height, button in self.heights.items() if button.isChecked()))

    def _show_spells(self) -> None:
        page, selected = self._bar.page, self._bar.selected
        for slot, button in enumerate(self.slots):
            button.setVisible(slot < len(page))
            if slot < len(page):
                spell = self._view_model.spell(page[slot])
                button.setText(str(slot + 1))
                button.setIcon(self._view_model.icon(spell))
                button.setToolTip(plain_tip(spell.name))
                button.setChecked(spell.id == selected)
        name = "No spells" if selected is None else f" {self._view_model.spell(selected).name}"
        self.spell_name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH))

    def _lay_out(self) -> None:
        """Lays out the visible controls and centres the strip, wrapping into more rows in a narrow view."""
        parts = [part for part in self._parts if part.isVisibleTo(self)]
        for part in parts:
            part.adjustSize()
        rows = _wrapped(parts, self._view.width() - 2 * _MARGIN)
        width, pitch = max(map(_width, rows)) + 2 * _MARGIN, max(part.height() for part in parts) + _GAP
        for number, row in enumerate(rows):
            left = (width - _width(row)) // 2
            for part in row:
                part.move(left, number * pitch + (pitch + _GAP - part.height()) // 2)
                left += part.width() + _GAP
        self.setGeometry((self._view.width() - width) // 2, _MARGIN, width, len(rows) * pitch + _GAP)
