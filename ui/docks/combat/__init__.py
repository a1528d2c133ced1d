"""The Character and Spells docks."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ui.context import WindowContext
from ui.docks.combat.character import CharacterDock
from ui.docks.combat.spell_bar import SpellBar
from ui.docks.combat.spells import SpellsDock
from ui.docks.combat.view_model import CharacterViewModel
from ui.input.keymap import Action
from ui.layout import Slot


def install(context: WindowContext) -> None:
    bus = context.bus
    view_model = CharacterViewModel(context.window, bus, context.world)
    bar = SpellBar(context.window, bus, view_model)
    character = context.add_dock(CharacterDock(bus, view_model), Slot.RIGHT)
    context.add_dock(SpellsDock(bus, view_model, bar), Slot.RIGHT, key="F5")

    def show(tab: QWidget) -> None:
        if character.tabs.currentWidget() is tab:
            context.layout.toggle(character)
        else:
            character.reveal_tab(tab, context.reveal)

    for title, tab, key in (("Attributes", character.attributes, "F8"), ("Skills", character.skills, "F9")):
        context.add_command("Panels", title, partial(show, tab))
        context.bind("Panels", Action(f"show_{title.lower()}", title, (key,), partial(show, tab)))
