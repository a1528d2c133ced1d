from .ints import Int64Key, IntKey
from .references import DataIdKey, InstanceIdKey, PositionKey
from .scalars import BoolKey, FloatKey, StringKey

__all__ = ["BoolKey", "DataIdKey", "FloatKey", "InstanceIdKey", "Int64Key", "IntKey", "PositionKey", "StringKey"]
