"""The card of keys that is shown until a new player has begun to play. It hides while a panel is open."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, QTimer

from actors.messages.session import PhaseChanged, WorldReset
from ui.context import WindowContext
from ui.hud.elements import ACCENT, MUTED, Align, Element, Plate, Text
from ui.hud.panel import open_panels
from ui.hud.part import HudPart

_STAYS_MS = 30_000
"""How long the card stays after the first key."""
_ROWS = (
    (("forward", "turn_left", "back", "turn_right"), "Move"),
    (("jump",), "Jump"),
    ("Click", "Select"),
    (("use", "examine"), "Use, examine"),
    (("toggle_combat",), "Enter combat"),
    (("attack_medium",), "Attack"),
    ("Right drag", "Look around"),
    ("Ctrl+2", "Inspect layout"),
    ("F1", "Every key"),
)


class KeyHints(HudPart):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.view, "Key hints")
        self._context, self._is_playing = context, False
        self.switch = context.add_switch("View", "Key hints", self.set_wanted, on=True)
        self._leaving = QTimer(self, singleShot=True, interval=_STAYS_MS)
        self._leaving.timeout.connect(self._dismiss)
        context.on_panels_changed(lambda: self.refresh_within(0))
        context.controls.watch(self._on_keys_changed)
        context.bus.on(PhaseChanged, lambda changed: self._set_playing(changed.phase.is_playing))
        context.bus.on(WorldReset, lambda _: self._set_playing(False))

    def compose(self) -> Iterator[Element]:
        if not self._is_playing or open_panels(self._context.view):
            return
        yield Plate(QRect(0, 0, 196, 30 + 17 * len(_ROWS)), tip="Click to put this away", clicked=self._dismiss)
        yield Text(QRect(9, 4, 160, 18), "Keys", bold=True)
        yield Text(QRect(170, 4, 17, 18), "\N{MULTIPLICATION SIGN}", MUTED, Align.AlignRight, 14)
        for row, (keys, title) in enumerate(_ROWS):
            names = keys if isinstance(keys, str) else " ".join(map(self._key_name, keys))
            yield Text(QRect(9, 24 + 17 * row, 80, 17), names, ACCENT, size=11, bold=True)
            yield Text(QRect(92, 24 + 17 * row, 98, 17), title, size=11)

    def _key_name(self, action: str) -> str:
        """Prefers S, as in the familiar W A S D, and names the one key whose sign is too small to see."""
        if self._context.controls.keymap.action_for("S") is self._context.action(action):
            return "S"
        return self._context.key_of(action).replace("`", "Backtick")

    def _set_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        self.refresh_within(0)

    def _on_keys_changed(self) -> None:
        controls = self._context.controls
        if self.elements and not self._leaving.isActive() and any(map(controls.is_held, controls.keymap)):
            self._leaving.start()

    def _dismiss(self) -> None:
        self._leaving.stop()
        self.switch.setChecked(False)
