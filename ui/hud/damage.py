"""Numbers that rise from a creature as damage lands on it."""

import math
import time

import numpy as np
from PySide6.QtCore import QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from actors.messages.character import SheetChanged, Vital
from actors.messages.combat import HealthMeasured
from actors.messages.session import WorldReset
from protocol.enums import CombatMode
from protocol.messages import combat
from ui.context import WindowContext
from ui.docks.combat.view_model import CharacterViewModel
from ui.hud.part import blank_picture
from ui.scene.camera import NEAR
from ui.scene.indicator import to_pixels

_DEALT, _CRITICAL, _TAKEN, _HEALED, _MISSED = "#ffffff", "#ffd23f", "#ff5a4f", "#7fe68f", "#c4cad4"
_SECONDS, _FADING, _RISE = 1.3, 0.4, 46
_STEP_MS = 33
_MAX_NUMBERS = 8
_SMALLEST_HEAL = 0.08
"""The smallest gain that is shown, as a fraction of full health. Less is the steady recovery."""
_MINUS = "\N{MINUS SIGN}"


class DamageNumber(QWidget):
    def __init__(self, view: QWidget, guid: int | None, text: str, color: str, size: int) -> None:
        super().__init__(view, accessibleName=text)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.guid, self.began = guid, time.monotonic()
        self.point: tuple[float, ...] = ()
        """Where in the world it rises from: the last place of a creature that has gone."""
        font, path = QFont(), QPainterPath()
        font.setPixelSize(size)
        font.setBold(True)
        path.addText(3, size + 1, font, text)
        self.resize(QSize(math.ceil(path.boundingRect().right()) + 3, size + 8))
        self._picture = blank_picture(self.size(), view.devicePixelRatioF())
        with QPainter(self._picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(path, QPen(QColor(10, 10, 14, 230), 4, j=Qt.PenJoinStyle.RoundJoin))
            painter.fillPath(path, QColor(color))

    @property
    def age(self) -> float:
        return time.monotonic() - self.began

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(min(1.0, max(0.0, _SECONDS - self.age) / _FADING))
            painter.drawPixmap(0, 0, self._picture)


class DamageNumbers(QObject):
    """The server gives numbers only for weapons. So what we take is read from our health, and a spell's damage is the
    share of the target's health that it lost."""

    def __init__(self, context: WindowContext, view_model: CharacterViewModel) -> None:
        super().__init__(context.view)
        self._view, self._world, self._view_model, bus = context.view, context.world, view_model, context.bus
        self.numbers: list[DamageNumber] = []
        self._is_wanted = True
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._move)
        self._reset()
        bus.on(WorldReset, lambda _: self._reset())
        bus.on(combat.AttackerNotification, self._on_hit)
        bus.on(combat.EvasionAttackerNotification, lambda miss: self._add(self._named(miss.name), "Miss", _MISSED, 15))
        bus.on(combat.EvasionDefenderNotification, lambda _: self._add(self._world.player, "Evaded", _MISSED, 15))
        bus.on(SheetChanged, self._on_sheet_changed)
        bus.on(HealthMeasured, self._on_health_measured)

    def set_wanted(self, wanted: bool) -> None:
        self._is_wanted = wanted

    def _reset(self) -> None:
        self._health = Vital()
        self._measured: HealthMeasured | None = None
        self._keep([])

    def _on_hit(self, hit: combat.AttackerNotification) -> None:
        text, color, size = (f"{hit.damage:,}!", _CRITICAL, 30) if hit.critical else (f"{hit.damage:,}", _DEALT, 22)
        self._add(self._named(hit.name), text, color, size)

    def _on_sheet_changed(self, changed: SheetChanged) -> None:
        before, self._health = self._health, changed.sheet.vitals.health
        gain = self._health.current - before.current
        if not before.current or not self._health.maximum or before.current > self._health.maximum:
            return  # We have just logged in or come back to life, or a spell that raised the maximum has ended.
        if gain < 0:
            self._add(self._world.player, f"{_MINUS}{-gain:,}", _TAKEN, 22)
        elif gain >= _SMALLEST_HEAL * self._health.maximum:
            self._add(self._world.player, f"+{gain:,}", _HEALED, 22)

    def _on_health_measured(self, measured: HealthMeasured) -> None:
        before, self._measured = self._measured, measured
        lost = before.fraction - measured.fraction if before and before.guid == measured.guid else 0.0
        if lost >= 0.005 and self._view_model.stance is CombatMode.MAGIC and measured.guid != self._world.player:
            self._add(measured.guid, f"{lost:.0%}", _DEALT, 22)

    def _named(self, name: str) -> int | None:
        """Returns the creature that a blow's name means: the one we fight, or else the nearest of that name.

        A capture that began late may not know its name, and then it is the one we fight all the same.
        """
        world, foe = self._world, self._view_model.foe
        if foe and foe.name == name:
            return foe.guid
        named = (each.guid for each in world.entities.values() if each.is_creature and each.name == name)
        return min(named, key=lambda guid: world.distance(guid) or math.inf, default=foe.guid if foe else None)

    def _add(self, guid: int | None, text: str, color: str, size: int) -> None:
        if self._is_wanted:
            number = DamageNumber(self._view, guid, text, color, size)
            number.stackUnder(self._view.overlay)
            self._keep([*self.numbers, number][-_MAX_NUMBERS:])
            self._move()

    def _keep(self, numbers: list[DamageNumber]) -> None:
        for number in set(self.numbers) - set(numbers):
            number.hide()
            number.deleteLater()
        self.numbers = numbers
        if not numbers:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _move(self) -> None:
        self._keep([number for number in self.numbers if number.age < _SECONDS])
        frame = self._view.last_frame
        ceilings: dict[int | None, float] = {}
        for number in reversed(self.numbers):  # A new number pushes the older ones of its creature up.
            if (pose := self._world.pose(number.guid)) and (entity := self._world.entities.get(number.guid or 0)):
                is_us = number.guid == self._world.player
                number.point = (pose.x, pose.y, pose.z + (1.8 if is_us else 0.9) * entity.scale, 1)
            clip = frame.view.world_to_clip @ number.point if number.point else np.zeros(4)
            if clip[3] > NEAR:
                x, y = to_pixels(np.clip(clip[:2] / clip[3], -0.9, 0.9), frame.viewport).tolist()
            else:  # Our own in first person, or one for a creature that a capture never described.
                x, y = frame.viewport[0] / 2, frame.viewport[1] * 0.5
            rise = _RISE * math.sqrt(number.age / _SECONDS)
            top = ceilings[number.guid] = min(y - rise, ceilings.get(number.guid, math.inf)) - number.height()
            number.move(QPoint(round(x - number.width() / 2), math.floor(top)))
            number.show()
            number.update()
