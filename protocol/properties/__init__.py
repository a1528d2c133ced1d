"""The keys of each table of properties, named as ACE names them: its `EncumbranceVal` is `IntKey.ENCUMBRANCE_VAL`.

There are nearly a thousand, so each module is imported when one of its enumerations is first asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from protocol.properties.ints import Int64Key, IntKey
    from protocol.properties.references import DataIdKey, InstanceIdKey, PositionKey
    from protocol.properties.scalars import BoolKey, FloatKey, StringKey
else:
    _HOMES = {
        "ints": ("IntKey", "Int64Key"),
        "scalars": ("BoolKey", "FloatKey", "StringKey"),
        "references": ("DataIdKey", "InstanceIdKey", "PositionKey"),
    }

    def __getattr__(name: str) -> type:
        for module, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"{__name__}.{module}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["BoolKey", "DataIdKey", "FloatKey", "InstanceIdKey", "Int64Key", "IntKey", "PositionKey", "StringKey"]
