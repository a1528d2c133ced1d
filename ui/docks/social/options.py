"""The Options dock: the character options that change what the server does."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDockWidget, QWidget

from actors.messages.session import WorldReset
from actors.messages.social import OptionsChanged, SetOption
from protocol.character_options import Option
from ui.bus import UiBus
from ui.docks.items.parts import heading
from ui.docks.social.parts import on_click
from ui.widgets import scrolling, vbox

_GROUPS = {
    "Other players": {
        Option.IGNORE_TRADE_REQUESTS: "Ignore trade requests",
        Option.IGNORE_ALLEGIANCE_REQUESTS: "Ignore oaths of allegiance",
        Option.ACCEPT_GIFTS: "Accept gifts",
        Option.ACCEPT_LOOT_PERMITS: "Accept permits to loot corpses",
        Option.APPEAR_OFFLINE: "Appear offline to friends",
        Option.DECEIVE_PLAYERS: "Resist being examined",
    },
    "Fellowships": {
        Option.IGNORE_FELLOWSHIP_REQUESTS: "Ignore invitations",
        Option.AUTO_ACCEPT_FELLOWSHIP_REQUESTS: "Join without being asked",
        Option.SHARE_EXPERIENCE: "Share experience in mine",
        Option.SHARE_LOOT: "Share loot in mine",
    },
    "Combat and crafting": {
        Option.REPEAT_ATTACKS: "Repeat attacks",
        Option.CHARGE: "Charge at distant targets",
        Option.LEAD_MISSILE_TARGETS: "Aim ahead of moving targets",
        Option.FAST_MISSILES: "Shoot fast missiles",
        Option.CONFIRM_CRAFTING: "Ask before crafting",
    },
    "Hear": {
        Option.HEAR_GENERAL: "General",
        Option.HEAR_TRADE: "Trade",
        Option.HEAR_LFG: "Looking for group",
        Option.HEAR_ROLEPLAY: "Roleplay",
        Option.HEAR_SOCIETY: "Society",
        Option.HEAR_ALLEGIANCE: "Allegiance",
        Option.HEAR_ALLEGIANCE_LOGINS: "Allegiance logins",
    },
    "Show to others": {
        Option.SHOW_HELM: "Helm",
        Option.SHOW_CLOAK: "Cloak",
        Option.SHOW_BIRTH: "Date of birth",
        Option.SHOW_AGE: "Age",
        Option.SHOW_DEATHS: "Number of deaths",
        Option.SHOW_TITLE_COUNT: "Number of titles",
    },
}


class OptionsDock(QDockWidget):
    def __init__(self, bus: UiBus) -> None:
        super().__init__("Options")
        self._bus = bus
        self._on: frozenset[Option] = frozenset()
        self.boxes: dict[Option, QCheckBox] = {}
        rows: list[QWidget] = []
        for title, options in _GROUPS.items():
            boxes = {
                each: on_click(QCheckBox(text), partial(self._toggle, each), each.name)
                for each, text in options.items()
            }
            self.boxes |= boxes
            rows += (heading(title), *boxes.values())
        self.setWidget(scrolling(vbox(*rows, None, margins=6, spacing=3)))
        bus.on(OptionsChanged, lambda changed: self._show(changed.options))
        bus.on(WorldReset, lambda _: self._show(frozenset()))

    def _show(self, on: frozenset[Option]) -> None:
        self._on = on
        for option, box in self.boxes.items():
            box.setChecked(option in on)

    def _toggle(self, option: Option) -> None:
        self._bus.send(SetOption(option=option, on=option not in self._on))
        self._show(self._on)  # The box changes once the request has been sent, which in a replay it never is.
