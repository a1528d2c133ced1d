"""Actions and their key bindings. Keys are named as `keyboard.chord_name` does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from actors.messages.preferences import KeyPreset

Effect = BaseModel | Callable[[], object] | None
"""A message to send to the actors, or a callback to run in the window."""


class Action(NamedTuple):
    name: str
    """The action's id in the settings file, so it must never change."""
    title: str
    keys: tuple[str, ...]
    pressed: Effect = None
    released: Effect = None
    abandoned: Effect = None
    """Runs instead of `released` when the key is still down as the focus changes."""


PRESETS: Mapping[KeyPreset, Mapping[str, Sequence[str]]] = {KeyPreset.DEFAULT: {}, KeyPreset.ORIGINAL: {"stop": ("S",)}}


class Keymap:
    """Maps each key to one action. The player's bindings override the preset's, which override the defaults."""

    def __init__(self) -> None:
        self.headings: dict[str, list[Action]] = {}
        self.preset = KeyPreset.DEFAULT
        self.overrides: dict[str, tuple[str, ...]] = {}
        """The player's own bindings, by action name."""
        self._actions: dict[str, Action] | None = None

    def __iter__(self) -> Iterator[Action]:
        return (action for actions in self.headings.values() for action in actions)

    def add(self, heading: str, action: Action) -> None:
        for other in self:
            if other.name == action.name or set(other.keys) & set(action.keys):
                raise ValueError(f"{action.name} has the name or a key of {other.name}.")
        self.headings.setdefault(heading, []).append(action)
        self._actions = None

    def configure(self, preset: KeyPreset, overrides: Mapping[str, Sequence[str]]) -> None:
        self.preset, self.overrides = preset, {name: tuple(keys) for name, keys in overrides.items()}
        self._actions = None

    def action_for(self, key: str) -> Action | None:
        return self._by_key().get(key)

    def keys_of(self, action: Action) -> tuple[str, ...]:
        return tuple(key for key, bound in self._by_key().items() if bound is action)

    def _by_key(self) -> dict[str, Action]:
        if self._actions is None:
            defaults = {action.name: action.keys for action in self}
            layers: list[Mapping[str, Sequence[str]]] = [
                {name: keys for name, keys in layer.items() if name not in self.overrides}
                for layer in (defaults, PRESETS[self.preset])
            ]
            named = {action.name: action for action in self}
            self._actions = {
                key: named[name]
                for layer in (*layers, self.overrides)
                for name, keys in layer.items()
                if name in named
                for key in keys
            }
        return self._actions
