"""Freezes a graph of live objects, so that any number of working copies can be made of it later.

What cannot change is shared with the copies: frozen models and dataclasses, read-only arrays, the game data, and
instances of a class that sets `shared_by_copies`. The rest is pickled, which is quicker and smaller than `deepcopy`.
The bytes never leave the process.
"""

import io
import pickle
import zlib
from enum import Enum
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, Generic, TypeVar, cast

import numpy as np
from pydantic import BaseModel

from resources.library import Library

T = TypeVar("T")

_POINTER_SIZE = 8


class Frozen(Generic[T]):
    def __init__(self, original: T) -> None:
        file = io.BytesIO()
        freezer = _Freezer(file)
        freezer.dump(original)
        self._pickle, self._shared = zlib.compress(file.getvalue(), 1), freezer.shared

    @property
    def size(self) -> int:
        """In bytes, without the values that it shares."""
        return len(self._pickle) + _POINTER_SIZE * len(self._shared)

    def thaw(self) -> T:
        return cast(T, _Thawer(zlib.decompress(self._pickle), self._shared).load())


class _Shared:
    """Stands in a pickle for the look-up of a shared value."""


@cache
def _is_shared(kind: type) -> bool:
    if issubclass(kind, BaseModel):
        return bool(kind.model_config.get("frozen"))
    is_frozen_dataclass = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    is_constant = issubclass(kind, type | Enum | CodeType | ModuleType | Library)
    return bool(is_frozen_dataclass or is_constant or getattr(kind, "shared_by_copies", False))


class _Freezer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.shared: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        if kind is FunctionType and "<locals>" in value.__qualname__:
            # A closure has to refer to the copies of what it captured.
            return _make_function, (value.__code__, _Globals(value), value.__defaults__, value.__closure__)
        if kind is CellType:
            return _make_cell, (), (value.cell_contents,), None, None, _fill_cell
        is_read_only = kind is np.ndarray and not value.flags.writeable
        if (_is_shared(kind) or kind is FunctionType or is_read_only) and value is not _Shared:
            self.shared.append(value)
            return _Shared, (len(self.shared) - 1,)
        return NotImplemented


class _Thawer(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        is_look_up = (module, name) == (__name__, _Shared.__name__)
        return self._shared.__getitem__ if is_look_up else super().find_class(module, name)


class _Globals:
    shared_by_copies = True

    def __init__(self, function: FunctionType) -> None:
        self.names = function.__globals__


def _make_function(code: CodeType, scope: _Globals, defaults: Any, closure: Any) -> FunctionType:
    return FunctionType(code, scope.names, None, defaults, closure)


def _make_cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, contents: tuple[Any]) -> None:
    (cell.cell_contents,) = contents
