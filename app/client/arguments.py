"""Checks a script's arguments against the annotations, so that a mistake raises at the call that made it."""

import inspect
import reprlib
from collections.abc import Callable
from enum import Enum
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from actors.messages.entity import Entity

C = TypeVar("C", bound=type)

__tracebackhide__ = True  # Hides this module from pytest's reports: only the caller's line matters.

_ACCEPTED_AS: dict[object, type] = {int: Integral, float: Real, bool: object}
_TYPE_NAMES: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    str: "text",
    type: "a class",
    Callable: "a plain function, such as a lambda",
}


def checking_arguments(cls: C) -> C:
    """Makes each public method raise a `TypeError` for an argument of the wrong type."""
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, _checking(member))
    return cls


def _checking(method: Callable[..., Any]) -> Callable[..., Any]:
    @cache
    def parameters() -> tuple[list[str], str | None, dict[str, tuple[type, ...]]]:
        spec = inspect.getfullargspec(inspect.unwrap(method))
        return spec.args, spec.varargs, {name: _classes(hint) for name, hint in spec.annotations.items()}

    def check(args: tuple[object, ...], kwargs: dict[str, object]) -> None:
        positional, rest, wanted = parameters()
        extra = [(rest, value) for value in args[len(positional) :] if rest]
        for name, value in (*zip(positional, args, strict=False), *extra, *kwargs.items()):
            is_endless = name == "timeout" and value is None
            if name in wanted and not is_endless and not any(_fits(value, each) for each in wanted[name]):
                raise TypeError(_error_message(method.__name__, name, wanted[name], value))

    def call(*args: object, **kwargs: object) -> object:
        check(args, kwargs)
        return method(*args, **kwargs)

    async def call_and_wait(*args: object, **kwargs: object) -> object:
        return await call(*args, **kwargs)  # type: ignore[misc]

    return wraps(method)(call_and_wait if inspect.iscoroutinefunction(method) else call)


def _classes(hint: Any) -> tuple[type, ...]:
    origin = get_origin(hint)
    if origin in (Union, UnionType):
        return tuple(each for member in get_args(hint) for each in _classes(member))
    return (str,) if origin is Literal else (origin or hint,)


def _fits(value: object, wanted: Any) -> bool:
    if wanted is Callable:
        return callable(value) and not inspect.iscoroutinefunction(value)
    if wanted is Entity:
        return hasattr(value, "guid") and hasattr(value, "name")  # A Pack or a Vendor stands for its entity.
    if issubclass(wanted, Enum) and issubclass(wanted, int):
        return isinstance(value, int)
    return isinstance(value, _ACCEPTED_AS.get(wanted, wanted))


def _error_message(method: str, name: str, wanted: tuple[type, ...], value: object) -> str:
    expected = " or ".join(
        _TYPE_NAMES.get(each) or _with_article(each.__name__) for each in wanted if each is not NoneType
    )
    given, advice = reprlib.repr(value), ""
    if inspect.iscoroutine(value):
        given, advice = f"a call to {value.__name__}() that has not run", " Put `await` before that call."
        value.close()  # Or Python would also warn, later and from somewhere else.
    elif isinstance(value, Entity):
        given = repr(value)
    elif Entity in wanted and isinstance(value, str):
        advice = f" `await me.find({value!r})` gives what is nearby, and `me.carried({value!r})` what you have."
    elif Entity in wanted and isinstance(value, int):
        advice = " `me.entity(guid)` gives the entity with a guid."
    elif Entity in wanted and isinstance(value, list | tuple) and value and isinstance(value[0], Entity):
        given, advice = f"a {type(value).__name__} of them", " Take one out, or give several to `sell` as `*items`."
    return f"In {method}(), `{name}` must be {expected}, not {given}.{advice}"


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOU' else 'a'} {noun}"
