"""The docks for the character, combat, magic and the radar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from actors.messages.combat import SelectLastAttacker, ToggleStance
from protocol.enums import AttackHeight, CombatMode
from ui.context import WindowContext
from ui.docks.combat.character import CharacterDock
from ui.docks.combat.radar import RadarDock
from ui.docks.combat.spell_bar import SLOTS, SpellBar
from ui.docks.combat.spells import SpellsDock
from ui.docks.combat.strip import CombatStrip
from ui.docks.combat.view_model import CharacterViewModel
from ui.input.keymap import Action
from ui.layout import Preset, Slot

Callback = Callable[[], object]


def install(context: WindowContext) -> None:
    bus = context.bus
    view_model = CharacterViewModel(bus, context.world)
    bar = SpellBar(context.window, bus, view_model)
    context.add_dock(RadarDock(bus, view_model), Slot.RIGHT_TOP, (Preset.PLAY,))
    character = context.add_dock(CharacterDock(bus, view_model), Slot.RIGHT)
    context.add_dock(SpellsDock(bus, view_model, bar), Slot.RIGHT, key="F5")

    def show(tab: QWidget) -> None:
        if character.tabs.currentWidget() is tab:
            context.layout.toggle(character)
        else:
            character.tabs.setCurrentWidget(tab)
            context.reveal(character)

    context.bind(
        "Panels",
        Action("show_attributes", "Attributes", ("F8",), partial(show, character.attributes)),
        Action("show_skills", "Skills", ("F9",), partial(show, character.skills)),
    )
    context.bind("Selecting", Action("last_attacker", "The last attacker", ("Home",), SelectLastAttacker()))
    _bind_combat_keys(context, view_model, CombatStrip(context.view, bus, view_model, bar), bar)


def _bind_combat_keys(
    context: WindowContext, view_model: CharacterViewModel, strip: CombatStrip, bar: SpellBar
) -> None:
    def by_stance(name: str, title: str, key: str, with_weapon: Callback | None, with_magic: Callback) -> Action:
        def callback() -> None:
            if view_model.stance is CombatMode.MAGIC:
                with_magic()
            elif view_model.stance is not CombatMode.PEACE and with_weapon:
                with_weapon()

        return Action(name, title, (key,), callback)

    low, medium, high = (partial(strip.attack, height) for height in reversed(AttackHeight))
    weaker, stronger = (partial(strip.step_power, step) for step in (-1, 1))
    context.bind(
        "Fighting",
        Action("toggle_combat", "Enter or leave combat", ("`",), ToggleStance()),
        by_stance("attack_low", "Attack low; with magic, previous spell", "Del", low, partial(bar.step_spell, -1)),
        by_stance("attack_medium", "Attack medium; with magic, cast", "End", medium, lambda: bar.cast(bar.selected)),
        by_stance("attack_high", "Attack high; with magic, next spell", "PgDown", high, partial(bar.step_spell, 1)),
        by_stance("less_power", "Less power; with magic, previous bar", "Ins", weaker, partial(bar.step_bar, -1)),
        by_stance("more_power", "More power; with magic, next bar", "PgUp", stronger, partial(bar.step_bar, 1)),
        *(
            by_stance(f"spell_{slot + 1}", f"Cast spell {slot + 1}", str(slot + 1), None, partial(bar.cast_slot, slot))
            for slot in range(SLOTS)
        ),
    )
