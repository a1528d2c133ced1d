"""Puts the HUD's parts over the view, and binds the keys that fight and use shortcuts."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent

from actors.messages.combat import AttackEnded, AttackStarted, SelectLastAttacker, StanceChanged, ToggleStance
from actors.messages.interaction import TargetChanged
from actors.messages.movement import Frame
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from protocol.enums import AttackHeight, CombatMode
from ui.context import WindowContext
from ui.docks.combat.spell_bar import SLOTS
from ui.docks.combat.spells import SpellsDock
from ui.docks.combat.view_model import CharacterViewModel
from ui.hud.damage import DamageNumbers
from ui.hud.dragging import Dragged
from ui.hud.elements import Callback
from ui.hud.fighting import PowerBar, SpellBarPart
from ui.hud.hint import KeyHints
from ui.hud.map import MapPanel
from ui.hud.panel import open_panels
from ui.hud.part import HudPart
from ui.hud.radar import Radar
from ui.hud.shortcuts import PanelButtons, ShortcutBar, shortcut_action, slot_action
from ui.hud.status import EffectsPart, TargetPart, VitalsPart
from ui.input.keymap import Action

_MARGIN, _GAP = 10, 4
_FULL_SIZE_FROM = (860, 460)
"""In a smaller view the HUD shrinks, so that its parts never overlap."""
_GROWS_FROM, _LARGEST_SCALE = 720, 1.5
"""In a taller view it grows."""


class Hud(QObject):
    def __init__(self, context: WindowContext, view_model: CharacterViewModel, show_map: Callback) -> None:
        super().__init__(context.view)
        self._view = context.view
        self.vitals, self.effects = VitalsPart(context, view_model), EffectsPart(context, view_model)
        self.target, self.radar = TargetPart(context, view_model), Radar(context, show_map)
        self.shortcuts, self.buttons = ShortcutBar(context, view_model), PanelButtons(context)
        self.power, self.spells = PowerBar(context, view_model), SpellBarPart(context, view_model)
        self.damage = DamageNumbers(context, view_model)
        self._always = (self.vitals, self.effects, self.target, self.shortcuts, self.buttons, self.power, self.spells)
        context.menu("View").addSeparator()
        context.add_switch("View", "Vitals, target and bars", self._set_wanted, on=True)
        radar = context.add_switch("View", "Radar", self.radar.set_wanted, on=True)
        context.bind("Panels", Action("show_radar", "Radar", (), radar.toggle))
        context.add_switch("View", "Damage numbers", self.damage.set_wanted, on=True)
        self.hints = KeyHints(context)
        self.parts: tuple[HudPart, ...] = (*self._always, self.radar, self.hints)
        for part in self.parts:
            part.reshaped.connect(self._arrange)
        self._view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            width, height = self._view.width(), self._view.height()
            largest = min(max(height / _GROWS_FROM, 1.0), _LARGEST_SCALE)
            for part in self.parts:
                part.set_scale(min(width / _FULL_SIZE_FROM[0], height / _FULL_SIZE_FROM[1], largest))
            self._arrange()
        return isinstance(event, QDropEvent) and self._take_off_its_bar(event)

    def _take_off_its_bar(self, event: QDropEvent) -> bool:
        """Removes a shortcut or a spell that is dragged from its bar to the scene. Returns whether it is one."""
        for kind, bar in ((Dragged.SHORTCUT, self.shortcuts), (Dragged.PINNED_SPELL, self.spells)):
            if (number := kind.number_in(event)) is not None:
                event.accept()
                if event.type() == QEvent.Type.Drop:
                    bar.remove(number)
                return True
        return False

    def _set_wanted(self, wanted: bool) -> None:
        for part in self._always:
            part.set_wanted(wanted)

    def _arrange(self) -> None:
        self._stack(0.0, self.vitals, self.effects)
        self._stack(0.5, self.target)
        self._stack(1.0, self.radar)
        self._stack(0.0, self.hints, upwards=True)
        self._stack(1.0, self.buttons, upwards=True)
        covered = self._stack(0.5, self.shortcuts, self.power, self.spells, upwards=True)
        side = self.hints.x() + self.hints.width() + _GAP if self.hints.elements else 0
        self._view.overlay.setContentsMargins(side, 0, side, covered)  # On both sides, so that notices stay centred.
        for panel in open_panels(self._view):
            panel.fit()

    def _stack(self, across: float, *parts: HudPart, upwards: bool = False) -> int:
        """Stacks the parts that show from the top or the bottom of the view. Returns the height that they take."""
        margin = used = round(_MARGIN * parts[0].scale)
        for part in parts:
            if part.elements:
                left = margin + round(across * (self._view.width() - 2 * margin - part.width()))
                part.move(left, self._view.height() - used - part.height() if upwards else used)
                used += part.height() + round(_GAP * part.scale)
        return used


def install(context: WindowContext) -> None:
    (view_model,) = context.window.findChildren(CharacterViewModel)
    map_panel = context.add_panel(MapPanel(context.bus, context.world))
    context.add_command("Panels", "Map", map_panel.toggle)
    context.bind("Panels", Action("show_map", "Map", ("F7",), map_panel.toggle))
    _bind_keys(context, view_model, Hud(context, view_model, map_panel.toggle))
    _show_the_camera_our_foe(context, view_model)


def _show_the_camera_our_foe(context: WindowContext, view_model: CharacterViewModel) -> None:
    camera = context.view.composer.camera

    def update(_: object = None) -> None:
        foe = view_model.foe
        pose = context.world.pose(foe.guid) if foe else None
        if (pose is None) != (camera.foe is None):
            context.view.refresh()
        camera.foe = np.array(pose.point) if pose else None

    for kind in (
        Frame,
        StanceChanged,
        TargetChanged,
        AttackStarted,
        AttackEnded,
        EntityChanged,
        EntityRemoved,
        WorldReset,
    ):
        context.bus.on(kind, update)
    view_model.swing_changed.connect(update)


def _bind_keys(context: WindowContext, view_model: CharacterViewModel, hud: Hud) -> None:
    def by_stance(name: str, title: str, key: str, with_weapon: Callback, with_magic: Callback) -> Action:
        def callback() -> None:
            if view_model.stance is not CombatMode.PEACE:
                (with_magic if view_model.stance is CombatMode.MAGIC else with_weapon)()

        return Action(name, title, (key,), callback)

    def use_slot(slot: int) -> None:
        (bar.cast_slot if view_model.stance is CombatMode.MAGIC else hud.shortcuts.use)(slot)

    bar = context.dock(SpellsDock).bar
    low, medium, high = (partial(hud.power.attack, height) for height in reversed(AttackHeight))
    weaker, stronger = (partial(hud.power.step_power, step) for step in (-1, 1))
    context.bind("Selecting", Action("last_attacker", "The last attacker", ("Home",), SelectLastAttacker()))
    context.bind(
        "Fighting",
        Action("toggle_combat", "Enter or leave combat", ("`",), ToggleStance()),
        by_stance("attack_low", "Attack low; with magic, previous spell", "Del", low, partial(bar.step_spell, -1)),
        by_stance("attack_medium", "Attack medium; with magic, cast", "End", medium, lambda: bar.cast(bar.selected)),
        by_stance("attack_high", "Attack high; with magic, next spell", "PgDown", high, partial(bar.step_spell, 1)),
        by_stance("less_power", "Less power; with magic, previous bar", "Ins", weaker, partial(bar.step_bar, -1)),
        by_stance("more_power", "More power; with magic, next bar", "PgUp", stronger, partial(bar.step_bar, 1)),
    )
    for slot in range(SLOTS):
        title = f"Shortcut {slot + 1}; with magic, spell {slot + 1}"
        context.bind("Shortcuts", Action(slot_action(slot), title, (str(slot + 1),), partial(use_slot, slot)))
    for slot in range(SLOTS):
        title, use = f"Shortcut {slot + 1}, in any stance", partial(hud.shortcuts.use, slot)
        context.bind("Shortcuts", Action(shortcut_action(slot), title, (f"Alt+{slot + 1}",), use))
    context.bind(
        "Shortcuts", Action("add_shortcut", "Make the selection a shortcut", ("0",), hud.shortcuts.add_selection)
    )
