"""Finds message classes by our names for them, or by ACE's."""

from functools import cache, lru_cache

from protocol.capture.log import Marker
from protocol.codec import GameEvent, Message, declared_messages
from protocol.codec.message import find_declared
from protocol.filter.tokens import fold
from protocol.messages.ace_names import ACE_NAMES

Kinds = tuple[type[Message], ...]


@lru_cache(1024)
def messages_called(folded_name: str) -> Kinds:
    """Returns the classes with this name. One of ACE's names can stand for a request and its reply."""
    # Importing every topic would take longer than a small search.
    own = find_declared(lambda kind: _folded_name(kind) == folded_name) or by_own_name().get(folded_name)
    return (own,) if own else _by_ace_name().get(folded_name, ())


@cache
def _folded_name(kind: type[Message]) -> str:
    return fold(kind.__name__)


def message_names() -> list[str]:
    return [each.__name__ for each in by_own_name().values()]


@cache
def by_own_name() -> dict[str, type[Message]]:
    return {fold(each.__name__): each for each in declared_messages()} | {"marker": Marker}


@cache
def _by_ace_name() -> dict[str, Kinds]:
    listed = {fold(name): tuple(by_own_name()[fold(own)] for own in ours) for name, ours in ACE_NAMES.items()}
    prefixed: dict[str, Kinds] = {}
    for name, kinds in (listed | {fold(each.__name__): (each,) for each in declared_messages()}).items():
        for kind in kinds:
            prefix = "action" if kind.direction == "c2s" else "event" if issubclass(kind, GameEvent) else "message"
            prefixed[f"game{prefix}{name}"] = (*prefixed.get(f"game{prefix}{name}", ()), kind)
    return prefixed | listed
