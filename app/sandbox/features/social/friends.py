"""Friends lists and titles."""

from app.sandbox.features.handlers import in_world, on_entering, on_leaving
from app.sandbox.model.accounts import Character
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.character_options import Option
from protocol.messages.character import CharacterTitle, SetTitle, UpdateTitle
from protocol.messages.social import AddFriend, Friend, FriendsChange, FriendsListUpdate, RemoveFriend
from protocol.players import plain_name


def _update(world: World, change: FriendsChange, *characters: Character) -> FriendsListUpdate:
    shown = {each.guid for each in world.players if not (each.is_logging_off or each.has_option(Option.APPEAR_OFFLINE))}
    friends = tuple(Friend(guid=each.guid, name=each.name, online=each.guid in shown) for each in characters)
    return FriendsListUpdate(friends=friends, change=change)


@on_entering
def _send_lists(world: World, player: Player) -> None:
    character = player.character
    player.send(CharacterTitle(current=character.title, titles=tuple(character.titles)))
    player.send(_update(world, FriendsChange.WHOLE_LIST, *character.friends))


@on_entering
@on_leaving
def tell_friends(world: World, player: Player) -> None:
    """Tells those who list the player whether it is online."""
    for other in world.players:
        if player.character in other.character.friends:
            other.send(_update(world, FriendsChange.STATUS, player.character))


@in_world(AddFriend)
def _add(world: World, player: Player, request: AddFriend) -> None:
    friend = next((each for each in world.characters() if plain_name(each.name) == plain_name(request.name)), None)
    if friend is None:
        player.send_chat("That character does not exist")
    elif friend is player.character or friend in player.character.friends:
        player.send_chat("That character cannot be added to your friends list.")
    else:
        player.character.friends.append(friend)
        player.send(_update(world, FriendsChange.ADDED, friend))


@in_world(RemoveFriend)
def _remove(world: World, player: Player, request: RemoveFriend) -> None:
    if friend := next((each for each in player.character.friends if each.guid == request.guid), None):
        player.character.friends.remove(friend)
        player.send(_update(world, FriendsChange.REMOVED, friend))


@in_world(SetTitle)
def _set_title(world: World, player: Player, request: SetTitle) -> None:
    """As on ACE, this grants a title that was not earned, and is silent if nothing changes."""
    if request.title != player.character.title:
        player.character.title = request.title
        player.character.titles.add(request.title)
        player.send(UpdateTitle(title=request.title, shown=True))
