from .ints import Int64Key, IntKey
from .references import DataIdKey, InstanceIdKey, PositionKey
from .scalars import BoolKey, FloatKey, StringKey
from .values import (
    AmmoType,
    CombatUse,
    Coverage,
    Gender,
    Heritage,
    HookType,
    Material,
    ParentLocation,
    Placement,
    RadarBehavior,
    RadarColor,
    UiEffect,
    Usable,
)

__all__ = [
    "AmmoType", "BoolKey", "CombatUse", "Coverage", "DataIdKey", "FloatKey", "Gender", "Heritage", "HookType",
    "InstanceIdKey", "Int64Key", "IntKey", "Material", "ParentLocation", "Placement", "PositionKey", "RadarBehavior",
    "RadarColor", "StringKey", "UiEffect", "Usable",
]  # fmt: skip
