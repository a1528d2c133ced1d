"""The parts along the top of the view: our vitals, the spells on us, and the target."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QDropEvent

from actors.messages.appraisals import Examine
from actors.messages.character import FIRST_COOLDOWN, VITAE_SPELL, Enchantment, SheetChanged
from actors.messages.combat import HealthMeasured
from actors.messages.entity import Entity
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Select, SelectionChanged, TargetChanged
from actors.messages.items import DropOn
from actors.messages.movement import Frame
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from ui.context import WindowContext
from ui.docks.combat.character import CharacterDock, time_left_text
from ui.docks.combat.view_model import CharacterViewModel
from ui.docks.items.grid import dragged_guid
from ui.hud.elements import BAD, HEALTH, MANA, MUTED, STAMINA, TEXT, Align, Element, Meter, Plate, Text, Tile
from ui.hud.glyphs import Glyph, picture_of
from ui.hud.part import HudPart
from ui.scene.indicator import blip_color

_VITALS = (("Health", HEALTH), ("Stamina", STAMINA), ("Mana", MANA))
_EFFECTS_ACROSS, _MAX_EFFECTS = 7, 14
_EXPIRING_SECONDS = 30


class VitalsPart(HudPart):
    """Stands for our character: a click selects it, and an item dropped here is used on it."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view, "Vitals")
        self._send, self._world, self._view_model = context.bus.send, context.world, view_model
        self.refresh_on(context.bus, WorldReset, SheetChanged)
        self.refresh_on(context.bus, Frame, within=0.25)

    def compose(self) -> Iterator[Element]:
        sheet, me = self._view_model.sheet, self._world.entities.get(self._world.player or 0)
        if me is None or not any(any(vital) for vital in sheet.vitals):
            return
        load = max(sheet.burden, 0) / sheet.capacity if sheet.capacity > 0 else 0.0
        yield Plate(
            QRect(0, 0, 228, 86),
            tip=f"Burden {load:.0%}\nClick to select yourself, or drop an item here to use it on yourself.",
            clicked=partial(self._send, Select(guid=me.guid)),
            right_clicked=partial(self._send, Examine(guid=me.guid)),
            dropped=self._use_on_ourselves,
        )
        note, width = (f"Burden {load:.0%}", 84) if load > 1 else (f"Level {sheet.level}" if sheet.level else "", 58)
        yield Text(QRect(9, 4, 206 - width, 18), me.name, bold=True)
        yield Text(QRect(219 - width, 4, width, 18), note, BAD if load > 1 else MUTED, Align.AlignRight, 11)
        for row, ((title, color), vital) in enumerate(zip(_VITALS, sheet.vitals, strict=True)):
            reading = f"{vital.current} / {vital.maximum}" if vital.maximum else str(vital.current or "")
            yield Meter(QRect(7, 24 + 19 * row, 214, 17), color, vital.fraction, title, reading)

    def _use_on_ourselves(self, drop: QDropEvent) -> None:
        if (guid := dragged_guid(drop)) and self._world.player:
            self._send(DropOn(guid=guid, target=self._world.player))


class EffectsPart(HudPart):
    """Vitae, then harmful spells, then the others by how soon they end. The endless spells of gear are left out."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view, "Effects")
        self._view_model = view_model
        character = context.dock(CharacterDock)
        self._show_all = partial(character.reveal_tab, character.enchantments, context.reveal)
        self.refresh_on(context.bus, WorldReset, SheetChanged, GameDataKnown)

    def compose(self) -> Iterator[Element]:
        sheet = self._view_model.sheet
        timed = [
            each
            for each in sheet.in_effect
            if math.isfinite(each.expires_at) and each.spell != VITAE_SPELL and each.spell < FIRST_COOLDOWN
        ]
        timed.sort(key=lambda each: (each.is_beneficial, each.expires_at))
        if has_vitae := sheet.vitae < 1:
            penalty = f"{1 - sheet.vitae:.0%}"
            tip = f"Vitae penalty {penalty}\nDying lowers your skills and vitals, until you earn experience."
            yield Tile(_effect_rect(0), picture_of(Glyph.VITAE, BAD), lit=BAD, tip=tip, clicked=self._show_all)
            yield from _caption(0, penalty, BAD)
        room = _MAX_EFFECTS - has_vitae
        shown = timed if len(timed) <= room else timed[: room - 1]
        for place, enchantment in enumerate(shown, has_vitae):
            yield from self._effect(place, enchantment)
        if more := len(timed) - len(shown):
            yield Tile(_effect_rect(_MAX_EFFECTS - 1), text=f"+{more}", tip="Show all", clicked=self._show_all)
        if timed:
            self.refresh_within(1.0)

    def _effect(self, place: int, enchantment: Enchantment) -> Iterator[Element]:
        spell, left = self._view_model.spell(enchantment.spell), enchantment.seconds_left(self._view_model.now)
        tip = f"{spell.name}, {time_left_text(left)} left\n{spell.description}".strip()
        icon, lit = self._view_model.picture(spell), "" if enchantment.is_beneficial else BAD
        yield Tile(_effect_rect(place), icon, lit=lit, tip=tip, clicked=self._show_all)
        yield from _caption(place, _short_time(left), BAD if left <= _EXPIRING_SECONDS else TEXT)


def _effect_rect(place: int) -> QRect:
    row, column = divmod(place, _EFFECTS_ACROSS)
    return QRect(33 * column, 47 * row, 30, 30)


def _caption(place: int, text: str, color: str) -> Iterator[Element]:
    rect = _effect_rect(place).adjusted(0, 31, 0, 14)
    yield Plate(rect)
    yield Text(rect, text, color, Align.AlignHCenter, 10)


def _short_time(seconds: float) -> str:
    if seconds <= 60:
        return f"{math.ceil(seconds)}s"
    return f"{round(seconds / 60)}m" if seconds < 99 * 60 else f"{round(seconds / 3600)}h"


class TargetPart(HudPart):
    """The combat target with its health, and under it the selection if that is something else."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view, "Target")
        self._send, self._world, self._view_model = context.bus.send, context.world, view_model
        self.refresh_on(context.bus, WorldReset, SelectionChanged, TargetChanged, HealthMeasured)
        self.refresh_on(context.bus, Frame, EntityChanged, EntityRemoved, within=0.25)

    def compose(self) -> Iterator[Element]:
        target, selected, top = self._view_model.target, self._world.selected, 0
        if target:
            health = self._view_model.health_of(target)
            yield from self._name_plate(target, QRect(0, 0, 260, top := 26 if health is None else 48))
            if health is not None:
                yield Meter(QRect(7, 24, 246, 17), HEALTH, health, reading=f"{math.ceil(round(health * 100, 3))}%")
        if selected and selected is not target:
            yield from self._name_plate(selected, QRect(0, top and top + 3, 260, 26))

    def _name_plate(self, entity: Entity, rect: QRect) -> Iterator[Element]:
        guid, distance = entity.guid, self._world.distance(entity.guid)
        select, examine = (partial(self._send, kind(guid=guid)) for kind in (Select, Examine))
        yield Plate(rect, tip=entity.display_name, clicked=select, right_clicked=examine)
        color = QColor(*blip_color(entity, fellow=guid in self._world.fellows)).lighter(115).name()
        yield Text(QRect(9, rect.top() + 4, 198, 18), entity.display_name, color, bold=True)
        away = "" if distance is None or guid == self._world.player else f"{distance:.0f} m"
        yield Text(QRect(207, rect.top() + 4, 44, 18), away, MUTED, Align.AlignRight, 11)
