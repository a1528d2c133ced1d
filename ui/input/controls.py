"""Tracks which actions are held, and runs their effects on press and release."""

from collections.abc import Callable

from pydantic import BaseModel

from ui.bus import Send
from ui.input.keymap import Action, Effect, Keymap


class Controls:
    """Holds the pressed keys by scan code, as a key's name can change while it is down."""

    def __init__(self, send: Send) -> None:
        self.keymap = Keymap()
        self.diverted = False
        """Whether the movement keys steer the camera instead of the character."""
        self.watching = False
        """Whether the character is someone else's, as in a replay. A focused list then keeps its navigation keys."""
        self._send = send
        self._held: dict[int, Action] = {}
        self._watchers: list[Callable[[], None]] = []

    def watch(self, callback: Callable[[], None]) -> None:
        """Calls `callback` whenever the held actions change."""
        self._watchers.append(callback)

    def divert(self, on: bool) -> None:
        if on != self.diverted:
            self.diverted = on
            self._changed()

    def is_held(self, action: Action) -> bool:
        return action in self._held.values()

    def axis(self, positive: Action, negative: Action) -> int:
        return self.is_held(positive) - self.is_held(negative)

    def press(self, code: int, name: str) -> None:
        action = self.keymap.action_for(name)
        if action and code not in self._held:
            self._held[code] = action
            self._changed(action.pressed)

    def release(self, code: int) -> None:
        if action := self._held.pop(code, None):
            self._changed(action.released)

    def release_all(self) -> None:
        held, self._held = self._held, {}
        self._changed(*(action.abandoned for action in held.values()))

    def _changed(self, *effects: Effect) -> None:
        for callback in self._watchers:
            callback()
        for effect in effects:
            if isinstance(effect, BaseModel):
                self._send(effect)
            elif effect:
                effect()
