"""The registry of the features' handlers for client messages and player events."""

from collections.abc import Callable
from typing import Any, TypeVar

from app.sandbox.model.faults import logging_exceptions
from app.sandbox.model.player import Player, Session
from app.sandbox.model.world import World
from protocol.codec import Message, Unreadable

M = TypeVar("M", bound=Message)
SessionHandler = Callable[[World, Session, M], None]
PlayerHandler = Callable[[World, Player, M], None]
Callback = Callable[[World, Player], None]
Guard = Callable[[Player, object], bool]

_GUARDS: list[Guard] = []
_AT_CHARACTER_LIST: dict[type, SessionHandler[Any]] = {}
_IN_WORLD: dict[type, PlayerHandler[Any]] = {}


class EventHook:
    """A player event, such as entering the world. Use it as a decorator to register a callback."""

    def __init__(self) -> None:
        self._callbacks: list[Callback] = []

    def __call__(self, callback: Callback) -> Callback:
        self._callbacks.append(callback)
        return callback

    def fire(self, world: World, player: Player) -> None:
        for callback in self._callbacks:
            callback(world, player)


on_entering = EventHook()
on_moving = EventHook()
on_leaving = EventHook()


def at_character_list(kind: type[M]) -> Callable[[SessionHandler[M]], SessionHandler[M]]:
    return lambda handler: _AT_CHARACTER_LIST.setdefault(kind, handler)


def in_world(kind: type[M]) -> Callable[[PlayerHandler[M]], PlayerHandler[M]]:
    return lambda handler: _IN_WORLD.setdefault(kind, handler)


def guard(check: Guard) -> Guard:
    """Registers a check that sees each of a player's messages first. It returns True if it has refused the message."""
    _GUARDS.append(check)
    return check


def handle(world: World, session: Session, message: Message | Unreadable) -> None:
    """Calls a message's handler. As on ACE, one that is unknown, malformed or sent in the wrong state is ignored."""
    kind = type(message)
    with logging_exceptions(f"handling {kind.__name__}"):
        if session.player is None:
            if kind in _AT_CHARACTER_LIST:
                _AT_CHARACTER_LIST[kind](world, session, message)
        elif kind in _IN_WORLD and not any(check(session.player, message) for check in _GUARDS):
            _IN_WORLD[kind](world, session.player, message)
