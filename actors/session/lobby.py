"""What happens at the character list, by itself or as the player chooses."""

from collections.abc import Callable
from typing import Protocol

from pydantic import BaseModel

from actors.messages.interaction import Toast
from actors.messages.lobby import CharactersListed, CreateCharacter, Playing
from actors.messages.session import Phase
from actors.session import refusals
from actors.session.login import Creation, Login, creation_request
from protocol.codec import ClientMessage
from protocol.messages.login import (
    Character,
    CharacterCreateResponse,
    CharacterDelete,
    CharacterList,
    CharacterRestore,
    EnterWorld,
    EnterWorldRequest,
)


class Line(Protocol):
    """What the lobby needs of Session."""

    @property
    def phase(self) -> Phase: ...
    def send(self, message: ClientMessage) -> None: ...
    def enter(self, phase: Phase) -> None: ...
    def give_up(self, reason: str) -> None: ...


class Lobby:
    def __init__(self, line: Line, emit: Callable[[BaseModel], None], login: Login) -> None:
        self.asking = login.ask
        """The player chooses. Otherwise the login does, and any refusal ends the connection."""
        self.character = 0
        self._line, self._emit, self._login = line, emit, login
        self._listed = CharacterList(characters=(), account=login.account)
        self._naming = ""
        """The character being created or restored."""

    def note_list(self, listed: CharacterList) -> None:
        self._listed = listed
        if self._line.phase not in (Phase.CHOOSING, Phase.AT_LIST):
            return
        if self.asking:
            self.offer()
        elif character := self._login.choose(listed):
            self._play(character)
        elif self._login.may_create(listed):
            self._create(CreateCharacter(name=self._login.new_name))
        elif self._login.creation is Creation.BY_THE_PLAYER:
            self.asking = True
            self.offer(f"{self._login.character} is no longer on this account.")
        else:
            self._line.give_up(refusals.no_such_character(listed, self._login))

    def note_creation(self, response: CharacterCreateResponse) -> None:
        """It answers a restoration too. ACE sends no new list after either, and refuses a taken name twice."""
        if self._line.phase is not Phase.CREATING:
            return
        made = response.character
        if made is None:
            reason = refusals.creation_error(response.code, self._naming)
            if self.asking:
                self.offer(reason)
            else:
                self._line.give_up(reason)
            return
        characters = {each.guid: each for each in self._listed.characters} | {made.guid: made}
        self._listed = self._listed.replace(characters=tuple(characters.values()))
        if self.asking:
            self.offer()
        else:
            self._emit(Toast(text=f"Created the character {made.name}"))
            self._play(made)

    def note_ready(self) -> None:
        if self._line.phase is Phase.ENTERING:
            self._line.send(EnterWorld(guid=self.character, account=self._listed.account))

    def offer(self, refusal: str = "") -> None:
        listed = self._listed
        self._line.enter(Phase.AT_LIST)
        self._emit(
            CharactersListed(account=listed.account, characters=listed.characters, slots=listed.slots, refusal=refusal)
        )

    def play(self, guid: int) -> None:
        if character := self._chosen(guid):
            self._play(character)

    def create(self, design: CreateCharacter) -> None:
        if self._line.phase is Phase.AT_LIST:
            self._create(design)

    def delete(self, guid: int) -> None:
        if character := self._chosen(guid):
            slot = self._listed.characters.index(character)
            self._line.send(CharacterDelete(account=self._listed.account, slot=slot))
            self._line.enter(Phase.CHOOSING)

    def restore(self, guid: int) -> None:
        if character := self._chosen(guid):
            self._naming = character.name
            self._line.send(CharacterRestore(guid=guid))
            self._line.enter(Phase.CREATING)

    def _chosen(self, guid: int) -> Character | None:
        """A click that comes while the server is still answering the last one finds none."""
        if self._line.phase is not Phase.AT_LIST:
            return None
        return next((each for each in self._listed.characters if each.guid == guid), None)

    def _create(self, design: CreateCharacter) -> None:
        self._naming = design.name
        self._line.send(creation_request(self._listed, design))
        self._line.enter(Phase.CREATING)

    def _play(self, character: Character) -> None:
        self.character = character.guid
        self._emit(Playing(name=character.name))
        self._line.send(EnterWorldRequest())
        self._line.enter(Phase.ENTERING)
