"""The shortcut bar. As on ACE, an edit gets no reply, and the bar is sent at the next login."""

from app.sandbox.features.handlers import in_world
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.messages.character import AddShortcut, RemoveShortcut
from protocol.messages.options import Shortcut

_SLOTS = 18


@in_world(AddShortcut)
def _add_shortcut(world: World, player: Player, request: AddShortcut) -> None:
    if request.shortcut.index < _SLOTS:
        _fill(player, request.shortcut.index, request.shortcut)


@in_world(RemoveShortcut)
def _remove_shortcut(world: World, player: Player, request: RemoveShortcut) -> None:
    _fill(player, request.index)


def _fill(player: Player, index: int, *shortcut: Shortcut) -> None:
    options = player.character.options
    others = (each for each in options.shortcuts if each.index != index)
    player.character.options = options.replace(shortcuts=(*others, *shortcut))
