"""A table of properties that can be read by name."""

import difflib
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache
from typing import TypeVar

V = TypeVar("V")


class PropertyTable(Mapping[int | str, V]):
    """Gives a value by its key's number or name: `ints[28]`, `ints["ArmorLevel"]`, `ints.armor_level`.

    A name that no property has raises `LookupError`, even in `get`, so that a misspelling does not look like absence.
    """

    def __init__(self, values: Mapping[int, V], keys: type[IntEnum]) -> None:
        self._values, self._keys = values, keys

    def __getitem__(self, key: int | str) -> V:
        number = self._number_of(key) if isinstance(key, str) else key
        if number not in self._values:
            raise KeyError(key)
        return self._values[number]

    def __getattr__(self, name: str) -> V:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"The server did not send {name}.") from None
        except LookupError as error:
            raise AttributeError(str(error)) from None

    def __iter__(self) -> Iterator[int]:
        """Yields the keys, as members of their enumeration if they have names."""
        return (_by_number(self._keys).get(number, number) for number in self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr({getattr(key, "name", key): value for key, value in self.items()})

    def _number_of(self, name: str) -> int:
        names = _by_name(self._keys)
        if _folded(name) not in names:
            close = difflib.get_close_matches(_folded(name), names, 1)
            hint = f" Did you mean {names[close[0]].name!r}?" if close else ""
            raise LookupError(f"{self._keys.__name__} has no property called {name!r}.{hint}")
        return names[_folded(name)]


def _folded(name: str) -> str:
    return name.replace("_", "").replace(" ", "").casefold()


@cache
def _by_name(keys: type[IntEnum]) -> dict[str, IntEnum]:
    return {_folded(name): key for name, key in keys.__members__.items()}


@cache
def _by_number(keys: type[IntEnum]) -> dict[int, IntEnum]:
    return {key.value: key for key in keys}
