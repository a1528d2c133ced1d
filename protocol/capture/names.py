"""The private names in a capture, and masking them wherever they appear in text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from protocol.chat_rooms import ChatRooms, RoomMessage
from protocol.codec import Message
from protocol.messages import allegiance, fellowship, login, social
from protocol.messages.chat import MASK


@dataclass(slots=True)
class PrivateNames:
    """The names that the login's messages and the social lists have given, and which chat rooms are private."""

    accounts: set[str] = field(default_factory=set)
    characters: set[tuple[int, str]] = field(default_factory=set)
    """The guid and name of each of the account's characters. The guid is 0 for one that is yet to be created."""
    contacts: set[str] = field(default_factory=set)
    """Friends, fellows, squelched players, and the allegiance and its members."""
    rooms: ChatRooms = field(default_factory=ChatRooms)

    def copy(self) -> "PrivateNames":
        return PrivateNames(self.accounts.copy(), self.characters.copy(), self.contacts.copy(), self.rooms.copy())

    def learn(self, message: Message) -> None:
        if type(message) not in _GIVE_NAMES:  # Faster than the cases below, which most messages would all fail.
            return
        self.rooms.learn(message)
        if account := message.__dict__.get("account"):
            self.accounts.add(account)
        match message:
            case login.CharacterList():
                self.characters.update((each.guid, each.name) for each in message.characters + message.deleted)
            case login.CharacterCreate():
                self.characters.add((0, message.name))
            case login.CharacterCreateResponse(character=login.Character(guid=guid, name=name)):
                self.characters.add((guid, name))
            case social.FriendsListUpdate():
                self.contacts.update(each.name for each in message.friends)
            case social.SetSquelchDB():
                self.accounts.update(message.accounts)
                self.contacts.update(each.name for each in message.characters.values())
            case fellowship.FellowshipFullUpdate(fellowship=fellowship.Fellowship(members=fellows)):
                self.contacts.update(each.name for each in fellows.values())
            case fellowship.FellowshipUpdateFellow():
                self.contacts.add(message.fellow.name)
            case allegiance.SetAllegianceName():
                self.contacts.add(message.name)
            case allegiance.AllegianceUpdate(allegiance=tree) | allegiance.AllegianceInfoResponse(allegiance=tree):
                members = [tree.monarch, *(each.member for each in tree.vassals or ())]
                self.contacts.update([tree.name, tree.motd, *(each.name for each in members if each)])


_GIVE_NAMES = frozenset({
    login.CharacterList, login.CharacterCreate, login.CharacterCreateResponse, login.CharacterDelete,
    login.CharacterRestore, login.EnterWorld, social.FriendsListUpdate, social.SetSquelchDB,
    fellowship.FellowshipFullUpdate, fellowship.FellowshipUpdateFellow, allegiance.AllegianceUpdate,
    allegiance.AllegianceInfoResponse, allegiance.SetAllegianceName, *get_args(RoomMessage),
})  # fmt: skip


class NameMask:
    """Masks private names where they stand as whole words.

    The names of what was seen in the world are public, and stay as they are spelled there: an account called "door"
    does not rename the Door. Only the account's other characters are masked in those too, as in "Corpse of Name".
    """

    def __init__(self, names: PrivateNames, played: set[int], seen: set[tuple[int, str]]) -> None:
        """`played` has the guids of the characters that entered the world, and `seen` each entity's guid and name."""
        own = _bare(name for guid, name in names.characters | seen if guid in played)
        own_folded = {name.casefold() for name in own}
        others = {name for name in _bare(name for _, name in names.characters) if name.casefold() not in own_folded}
        accounts, contacts = _bare(names.accounts), _bare(names.contacts)
        is_other, is_account = _any_of(others).search, _any_of(accounts).search
        is_private = _any_of(accounts | others, contacts).search
        public = own | {name for name in _bare(name for _, name in seen) if not is_other(name)}
        self._kept = {name for name in public if is_private(name)}
        self._pattern = _any_of(accounts | others, contacts | self._kept)
        self.revealing = sorted(name for name in own if is_account(name))
        """The played characters whose names contain an account's name."""

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[0] if found[0] in self._kept else MASK, text)


def _bare(names: Iterable[str]) -> set[str]:
    """Strips spaces and the + of a privileged character, and drops empty and masked names."""
    return {name.strip().lstrip("+") for name in names} - {"", MASK}


def _any_of(in_any_case: Iterable[str], as_spelled: Iterable[str] = ()) -> re.Pattern[str]:
    """Returns a pattern for the longest of the names that has no letter next to it."""
    choices = [(len(name), f"(?i:{re.escape(name)})") for name in in_any_case]
    choices += [(len(name), re.escape(name)) for name in as_spelled]
    alternatives = "|".join(choice for _, choice in sorted(choices, reverse=True)) or "(?!)"
    return re.compile(rf"(?<![^\W\d_])(?:{alternatives})(?![^\W\d_])")
