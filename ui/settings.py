"""The interface through which the window reads and changes settings."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from actors.messages.preferences import Preferences


class Settings(Protocol):
    current: Preferences
    """The settings as this window has them. Changes are measured from these, and assigning saves nothing."""

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        """Updates the settings. `edit` takes the current preferences and returns the fields to change."""


class UnsavedSettings:
    """Default settings kept in memory, for a window that must look the same every time, as in a screenshot."""

    def __init__(self) -> None:
        self.current = Preferences(view={"key_hints": False})

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        self.current = self.current.model_copy(update=edit(self.current))
