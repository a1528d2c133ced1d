"""The Character dock: attributes, skills and enchantments, and spending experience on them."""

import math
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDockWidget, QPushButton, QSpinBox, QTabWidget, QWidget

from actors.messages.character import Raise, Sheet, SheetChanged, Stat, Train
from actors.messages.game_data import GameDataKnown
from actors.messages.session import WorldReset
from protocol.enums import Training
from ui.bus import UiBus
from ui.docks.combat.keyed_list import KeyedList, Row
from ui.docks.combat.view_model import CharacterViewModel
from ui.docks.live import LiveDock
from ui.theme import Tone, plain_label
from ui.widgets import hbox, panel, vbox

_INTERVAL_MS, _TICK_MS = 250, 1000
_MAX_AMOUNT = 2**31 - 1


def time_left_text(seconds: float) -> str:
    if math.isinf(seconds):
        return ""
    minutes, seconds = divmod(math.ceil(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _stat_row(stat: Stat) -> Row:
    is_untrained = stat.credits is not None
    tone = Tone.GOOD if stat.value > stat.base else Tone.BAD if stat.value < stat.base else None
    cost = f"{stat.credits} cr" if is_untrained else f"{stat.cost():,}" if stat.cost() else ""
    name = f"{stat.name} ★" if stat.training is Training.SPECIALIZED else stat.name
    tip = f"{stat.training.name.title() + '. ' if stat.training else ''}Base {stat.base}, {stat.ranks} ranks"
    return Row(stat.name, (name, str(stat.value), cost), Tone.MUTED if is_untrained else tone, tip)


def _summary(sheet: Sheet) -> str:
    if not sheet.attributes:
        return "No character has been described."
    to_next = "" if sheet.experience_to_next_level is None else f", {sheet.experience_to_next_level:,} xp to the next"
    vitae = f"\nVitae penalty {1 - sheet.vitae:.0%}" if sheet.vitae < 1 else ""
    spendable = f"To spend: {sheet.unassigned_experience:,} xp, {sheet.skill_credits} skill credits"
    return f"Level {sheet.level}{to_next}\n{spendable}{vitae}"


class CharacterDock(LiveDock):
    def __init__(self, bus: UiBus, view_model: CharacterViewModel) -> None:
        super().__init__("Character", _INTERVAL_MS)
        self._bus, self._view_model = bus, view_model
        self.summary = plain_label(wrap=True)
        self.attributes, self.skills = KeyedList("Attribute", "Value", "Next"), KeyedList("Skill", "Value", "Next")
        self.enchantments = KeyedList("Spell", "Left", icon_of=lambda key: view_model.icon(view_model.spell(key[0])))
        self.tabs = QTabWidget(documentMode=True)
        for view, title in (
            (self.attributes, "Attributes"),
            (self.skills, "Skills"),
            (self.enchantments, "Effects"),
        ):
            self.tabs.addTab(view, title)
            view.itemSelectionChanged.connect(self._update_buttons)
        self.amount = QSpinBox(minimum=1, maximum=_MAX_AMOUNT, value=100, suffix=" xp")
        self.amount.setToolTip("Without the game's data, the cost of a rank is not known")
        self.raise_button, self.raise_ten_button = QPushButton("Raise"), QPushButton("Raise 10")
        self._spend_controls = panel(hbox(self.amount, self.raise_button, self.raise_ten_button, margins=0))
        self.setWidget(panel(vbox(self.summary, self.tabs, self._spend_controls, margins=6)))

        self._tick = QTimer(self, singleShot=True, interval=_TICK_MS)
        self._tick.timeout.connect(self.refresh_soon)
        self.tabs.currentChanged.connect(self.refresh_now)
        self.raise_button.clicked.connect(lambda: self._spend(1))
        self.raise_ten_button.clicked.connect(lambda: self._spend(10))
        self.refresh_on(bus, WorldReset, SheetChanged, GameDataKnown)

    def reveal_tab(self, tab: QWidget, reveal: Callable[[QDockWidget], None]) -> None:
        self.tabs.setCurrentWidget(tab)
        reveal(self)

    def refresh(self) -> None:
        sheet, shown = self._view_model.sheet, self.tabs.currentWidget()
        self.summary.setText(_summary(sheet))
        if shown is self.attributes:
            self.attributes.show_rows([_stat_row(stat) for stat in (*sheet.attributes, *sheet.maxima)])
        elif shown is self.skills:
            ranked = sorted(sheet.skills, key=lambda skill: (-max(skill.training or 0, Training.UNTRAINED), skill.name))
            self.skills.show_rows([_stat_row(skill) for skill in ranked])
        else:
            self._show_enchantments(sheet)
        self._update_buttons()

    def recolor(self) -> None:
        for view in (self.attributes, self.skills, self.enchantments):
            view.recolor()

    def _show_enchantments(self, sheet: Sheet) -> None:
        in_effect, now, rows = set(sheet.in_effect), self._view_model.now, []
        for each in sorted(sheet.enchantments, key=lambda each: (each.expires_at, each.spell, each.layer)):
            spell = self._view_model.spell(each.spell)
            tone = Tone.MUTED if each not in in_effect else None if each.is_beneficial else Tone.BAD
            tip = spell.description if each in in_effect else "A stronger spell of its kind is in effect."
            rows.append(Row((each.spell, each.layer), (spell.name, time_left_text(each.seconds_left(now))), tone, tip))
        self.enchantments.show_rows(rows)
        if any(row.texts[1] for row in rows):
            self._tick.start()

    @property
    def _selected_stat(self) -> Stat | None:
        view, sheet = self.tabs.currentWidget(), self._view_model.sheet
        name = view.selected if isinstance(view, KeyedList) else None
        return next((stat for stat in (*sheet.attributes, *sheet.maxima, *sheet.skills) if stat.name == name), None)

    def _update_buttons(self) -> None:
        stat, sheet = self._selected_stat, self._view_model.sheet
        self._spend_controls.setVisible(self.tabs.currentWidget() is not self.enchantments)
        by_amount = stat is not None and stat.can_be_raised and not stat.curve
        self.amount.setVisible(by_amount)
        self.raise_ten_button.setVisible(not by_amount)
        self.raise_button.setText("Train" if stat and stat.credits is not None else "Raise")
        for button, ranks in ((self.raise_button, 1), (self.raise_ten_button, 10)):
            cost = stat.cost(ranks) if stat else None
            button.setEnabled(by_amount or (cost is not None and cost <= sheet.unassigned_experience))
            button.setToolTip(f"{cost:,} experience" if cost else "")
        if stat and stat.credits is not None:
            self.raise_button.setEnabled(stat.credits <= sheet.skill_credits)

    def _spend(self, ranks: int) -> None:
        stat = self._selected_stat
        if stat and stat.credits is not None:
            self._bus.send(Train(name=stat.name))
        elif stat:
            self._bus.send(Raise(name=stat.name, ranks=ranks, experience=None if stat.curve else self.amount.value()))
