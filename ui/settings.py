"""The window's view of the settings file."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from actors.messages.preferences import Preferences


class Settings(Protocol):
    current: Preferences

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        """`edit` gives the new values, from the present ones."""


class UnsavedSettings:
    """For a window that must look the same every time, as in a screenshot."""

    def __init__(self) -> None:
        self.current = Preferences()

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        self.current = self.current.model_copy(update=edit(self.current))
