"""Friends: the list that the server keeps for us."""

from collections.abc import Iterator

from actors.messages.social import Befriend, Friend, FriendsChanged, Unfriend
from actors.requests.policy import Steps, request_steps
from actors.requests.sources import StateSource
from actors.requests.task import RequestTask, not_sent
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from actors.social.steps import SOCIAL, confirm
from protocol.messages.login import LoggedOff, ServerReady
from protocol.messages.social import AddFriend, FriendsChange, FriendsListUpdate, RemoveFriend
from protocol.players import plain_name


class Friends(StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._friends: dict[int, Friend] = {}

    def current_state(self) -> Iterator[FriendsChanged]:
        yield FriendsChanged(friends=tuple(self._friends.values()))

    @handles
    def _update(self, update: FriendsListUpdate) -> None:
        named = {each.guid: Friend(each.guid, each.name, bool(each.online)) for each in update.friends}
        if update.change == FriendsChange.REMOVED:
            self._set({guid: friend for guid, friend in self._friends.items() if guid not in named})
        else:
            self._set(named if update.change == FriendsChange.WHOLE_LIST else self._friends | named)

    @handles
    def _forget(self, _: ServerReady | LoggedOff) -> None:
        self._set({})

    def _set(self, friends: dict[int, Friend]) -> None:
        if friends != self._friends:
            self._friends = friends
            self.emit(FriendsChanged(friends=tuple(friends.values())))


@request_steps(SOCIAL)
def _befriend(request: Befriend, task: RequestTask) -> Steps[Friend | None]:
    name = plain_name(request.name)

    def friend() -> Friend | None:
        return next((each for each in task.world.friends if plain_name(each.name) == name), None)

    if not name:
        raise not_sent("That needs a name.")
    if not friend():
        yield from confirm(task, AddFriend(name=request.name.strip()), friend)
    return friend()


@request_steps(SOCIAL)
def _unfriend(request: Unfriend, task: RequestTask) -> Steps[None]:
    def is_friend() -> bool:
        return any(each.guid == request.guid for each in task.world.friends)

    if not is_friend():
        raise not_sent("That is not among your friends.")
    yield from confirm(task, RemoveFriend(guid=request.guid), lambda: not is_friend())
