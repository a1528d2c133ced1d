"""The bars above the shortcut bar: the power bar with the heights of attack, and the spell bar."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QDropEvent

from actors.messages.character import SPELL_BARS, PinSpell, SheetChanged
from actors.messages.combat import Attack, AttackEnded, AttackStarted, StanceChanged, StopAttacking
from actors.messages.game_data import GameDataKnown
from actors.messages.session import WorldReset
from protocol.enums import AttackHeight, CombatMode
from ui.context import WindowContext
from ui.docks.combat.spell_bar import SLOTS
from ui.docks.combat.spells import SpellsDock
from ui.docks.combat.view_model import CharacterViewModel
from ui.hud.dragging import Dragged
from ui.hud.elements import ACCENT, MUTED, TEXT, Align, Element, Meter, Plate, Text, Tile
from ui.hud.part import HudPart
from ui.hud.shortcuts import BAR_WIDTH, slot_action, slot_rect

_POWER_STEPS = 10
_POWER_COLOR = "#c9661f"
_FILL_STEP = 1 / 30
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")


class PowerBar(HudPart):
    """Holds the height, power and repetition of our attacks. A replay shows those of the recorded attack."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view, "Power bar")
        self._context, self._view_model = context, view_model
        self._height, self._steps, self._repeat = AttackHeight.MEDIUM, _POWER_STEPS // 2, True
        self.refresh_on(context.bus, WorldReset, StanceChanged, AttackStarted, AttackEnded)
        view_model.swing_changed.connect(self.refresh)

    def attack(self, height: AttackHeight) -> None:
        self._height, world = height, self._context.world
        target, power = world.target or world.selection, self._steps / _POWER_STEPS
        self._context.bus.send(Attack(target=target, height=height, power=power, repeat=self._repeat))
        self.refresh()

    def step_power(self, step: int) -> None:
        self._set_power(self._steps + step)

    def compose(self) -> Iterator[Element]:
        view_model, swing, with_key = self._view_model, self._view_model.swing, self._context.with_key
        if view_model.stance in (CombatMode.PEACE, CombatMode.MAGIC) and not swing:
            return
        height, power = int(self._height), self._steps / _POWER_STEPS
        if swing and view_model.is_replay:
            height, power = swing.height, swing.power
        if swing and view_model.charge < swing.power:
            self.refresh_within(_FILL_STEP)
        yield Plate(QRect(0, 0, BAR_WIDTH, 34))
        for column, each in enumerate(reversed(AttackHeight)):
            name = each.name.lower()
            yield Tile(
                QRect(5 + 57 * column, 5, 54, 24),
                text=name.title(),
                lit=ACCENT if each == height else "",
                tip=with_key(f"Attack {name}", f"attack_{name}"),
                clicked=partial(self.attack, each),
            )
        title = "Accuracy" if view_model.stance is CombatMode.MISSILE else "Power"
        tip = f"{with_key('Less', 'less_power')}, {with_key('more', 'more_power')}, or click"
        yield Meter(QRect(180, 7, 154, 20), _POWER_COLOR, view_model.charge, title, f"{power:.0%}", power, tip=tip)
        for steps in range(_POWER_STEPS + 1):
            yield Element(QRect(180 + 14 * steps, 5, 14, 24), clicked=partial(self._set_power, steps))
        yield Tile(
            QRect(341, 5, 52, 24),
            text="Repeat",
            lit=ACCENT if self._repeat else "",
            tip="Go on until the target dies",
            clicked=self._toggle_repeat,
        )
        stop = partial(self._context.bus.send, StopAttacking())
        yield Tile(QRect(396, 5, 41, 24), text="Stop", color=TEXT if view_model.attacked else MUTED, clicked=stop)

    def _set_power(self, steps: int) -> None:
        self._steps = min(max(steps, 0), _POWER_STEPS)
        self.refresh()

    def _toggle_repeat(self) -> None:
        self._repeat = not self._repeat
        self.refresh()


class SpellBarPart(HudPart):
    """Shows in the magic stance, and while the spellbook is open so that spells can be dragged to it."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view, "Spell bar")
        self._context, self._view_model = context, view_model
        self._book = context.dock(SpellsDock)
        self._bar = self._book.bar
        self.refresh_on(context.bus, WorldReset, StanceChanged, SheetChanged, GameDataKnown)
        for signal in (self._bar.changed, self._book.visibilityChanged):
            signal.connect(lambda *_: self.refresh_within(0))

    def remove(self, spell: int) -> None:
        self._context.bus.send(PinSpell(spell=spell, bar=self._bar.number, pinned=False))

    def compose(self) -> Iterator[Element]:
        bar, sheet = self._bar, self._view_model.sheet
        if self._view_model.stance is not CombatMode.MAGIC and not (self._book.on_screen and sheet.spells):
            return
        yield Plate(QRect(0, 0, BAR_WIDTH, 73))
        for number in range(SPELL_BARS):
            yield Tile(
                QRect(5 + 29 * number, 5, 27, 20),
                text=_NUMERALS[number],
                color=TEXT if sheet.spell_bars[number] else MUTED,
                lit=ACCENT if number == bar.number else "",
                tip=f"Spell bar {number + 1}",
                clicked=partial(bar.choose_bar, number),
                dropped=partial(self._pin, number, None),
            )
        name = "Drag spells here" if bar.selected is None else self._view_model.spell(bar.selected).name
        yield Text(QRect(240, 5, 194, 20), name, MUTED if bar.selected is None else TEXT, Align.AlignRight)
        if len(bar.spells) > SLOTS:
            page = f"{bar.first // SLOTS + 1}/{-(-len(bar.spells) // SLOTS)}"
            yield Tile(QRect(5, 28, 40, 40), text=page, tip="Show the next spells", clicked=bar.turn_page)
        else:
            tip = self._context.with_key("Cast the selected spell", "attack_medium")
            yield Tile(QRect(5, 28, 40, 40), text="Cast", tip=tip, clicked=lambda: bar.cast(bar.selected))
        yield from map(self._slot, range(SLOTS))

    def _slot(self, column: int) -> Tile:
        bar, rect = self._bar, slot_rect(column, 28)
        key = self._context.key_of(slot_action(column)) if self._view_model.stance is CombatMode.MAGIC else ""
        pin = partial(self._pin, bar.number, bar.first + column)
        if column >= len(bar.page):
            return Tile(rect, key=key, tip="Drag a spell here from the spellbook.", dropped=pin)
        spell = self._view_model.spell(bar.page[column])
        menu = partial(self.show_menu, {"Remove": partial(self.remove, spell.id)})
        return Tile(
            rect,
            self._view_model.picture(spell),
            key=key,
            lit=ACCENT if spell.id == bar.selected else "",
            tip=f"{spell.name}\n{spell.description}".strip(),
            clicked=partial(bar.cast_slot, column),
            right_clicked=None if bar.shows_spellbook else menu,
            dragged=partial(Dragged.PINNED_SPELL.holding, spell.id),
            dropped=pin,
        )

    def _pin(self, number: int, index: int | None, drop: QDropEvent) -> None:
        if spell := Dragged.SPELL.number_in(drop) or Dragged.PINNED_SPELL.number_in(drop):
            self._context.bus.send(PinSpell(spell=spell, bar=number, index=index))
