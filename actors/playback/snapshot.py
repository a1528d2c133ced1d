"""Snapshots a graph of live objects, so that any number of working copies can be restored later.

What cannot change is shared with the copies: frozen models and dataclasses, read-only arrays, the game data, and
instances of a class that sets `shared_by_copies`. The rest is pickled, which is quicker and smaller than `deepcopy`.
The bytes never leave the process. An actor in a replay must hold no closure, generator or thread: none can be pickled.
"""

import io
import pickle
import zlib
from enum import Enum
from functools import cache
from typing import Any, Generic, TypeVar, cast

import numpy as np
from pydantic import BaseModel

from resources.library import Library

T = TypeVar("T")

_POINTER_SIZE = 8


class Snapshot(Generic[T]):
    def __init__(self, original: T) -> None:
        file = io.BytesIO()
        pickler = _SnapshotPickler(file)
        pickler.dump(original)
        self._pickle, self._shared = zlib.compress(file.getvalue(), 1), pickler.shared

    @property
    def size(self) -> int:
        """The size in bytes, without the values that it shares."""
        return len(self._pickle) + _POINTER_SIZE * len(self._shared)

    def restore(self) -> T:
        return cast(T, _SnapshotUnpickler(zlib.decompress(self._pickle), self._shared).load())


class _Shared:
    """A placeholder in the pickle for the look-up of a shared value."""


@cache
def _is_shared(kind: type) -> bool:
    if issubclass(kind, BaseModel):
        return bool(kind.model_config.get("frozen"))
    is_frozen_dataclass = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    is_constant = issubclass(kind, type | Enum | Library)
    return bool(is_frozen_dataclass or is_constant or getattr(kind, "shared_by_copies", False))


class _SnapshotPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.shared: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        is_read_only = kind is np.ndarray and not value.flags.writeable
        if (_is_shared(kind) or is_read_only) and value is not _Shared:
            self.shared.append(value)
            return _Shared, (len(self.shared) - 1,)
        return NotImplemented


class _SnapshotUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        is_look_up = (module, name) == (__name__, _Shared.__name__)
        return self._shared.__getitem__ if is_look_up else super().find_class(module, name)
