"""Lobby: chooses, creates, deletes and restores characters, automatically or as the player asks."""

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


class LobbySession(Protocol):
    """What the lobby needs of Session."""

    @property
    def phase(self) -> Phase: ...
    def send(self, message: ClientMessage) -> None: ...
    def enter(self, phase: Phase) -> None: ...
    def give_up(self, reason: str) -> None: ...


class Lobby:
    def __init__(self, session: LobbySession, emit: Callable[[BaseModel], None], login: Login) -> None:
        self.interactive = login.ask
        """Whether the player chooses. Otherwise the `Login` does, and any refusal ends the connection."""
        self.character = 0
        self._session, self._emit, self._login = session, emit, login
        self._listed = CharacterList(characters=(), account=login.account)
        self._pending_name = ""
        """The character being created or restored."""

    def on_list(self, listed: CharacterList) -> None:
        self._listed = listed
        if self._session.phase not in (Phase.CHOOSING, Phase.AT_LIST):
            return
        if self.interactive:
            self.show_list()
        elif character := self._login.choose(listed):
            self._play(character)
        elif self._login.may_create(listed):
            self._create(CreateCharacter(name=self._login.new_name))
        elif self._login.creation is Creation.BY_THE_PLAYER:
            self.interactive = True
            self.show_list(f"{self._login.character} is no longer on this account." if self._login.character else "")
        else:
            self._session.give_up(refusals.no_such_character(listed, self._login))

    def on_created(self, response: CharacterCreateResponse) -> None:
        """Handles the reply to a creation or a restore. ACE sends no new list, and refuses a taken name twice."""
        if self._session.phase is not Phase.CREATING:
            return
        made = response.character
        if made is None:
            reason = refusals.creation_error(response.code, self._pending_name)
            if self.interactive:
                self.show_list(reason)
            else:
                self._session.give_up(reason)
            return
        characters = {each.guid: each for each in self._listed.characters} | {made.guid: made}
        self._listed = self._listed.replace(characters=tuple(characters.values()))
        if self.interactive:
            self.show_list()
        else:
            self._emit(Toast(text=f"Created the character {made.name}"))
            self._play(made)

    def on_server_ready(self) -> None:
        if self._session.phase is Phase.ENTERING:
            self._session.send(EnterWorld(guid=self.character, account=self._listed.account))

    def show_list(self, refusal: str = "") -> None:
        listed = self._listed
        self._session.enter(Phase.AT_LIST)
        self._emit(
            CharactersListed(account=listed.account, characters=listed.characters, slots=listed.slots, refusal=refusal)
        )

    def play(self, guid: int) -> None:
        if character := self._chosen(guid):
            self._play(character)

    def create(self, request: CreateCharacter) -> None:
        if self._session.phase is Phase.AT_LIST:
            self._create(request)

    def delete(self, guid: int) -> None:
        if character := self._chosen(guid):
            slot = self._listed.characters.index(character)
            self._session.send(CharacterDelete(account=self._listed.account, slot=slot))
            self._session.enter(Phase.CHOOSING)

    def restore(self, guid: int) -> None:
        if character := self._chosen(guid):
            self._pending_name = character.name
            self._session.send(CharacterRestore(guid=guid))
            self._session.enter(Phase.CREATING)

    def _chosen(self, guid: int) -> Character | None:
        """Returns the character with this guid, or None while the server is still answering the previous choice."""
        if self._session.phase is not Phase.AT_LIST:
            return None
        return next((each for each in self._listed.characters if each.guid == guid), None)

    def _create(self, request: CreateCharacter) -> None:
        self._pending_name = request.name
        self._session.send(creation_request(self._listed, request))
        self._session.enter(Phase.CREATING)

    def _play(self, character: Character) -> None:
        self.character = character.guid
        self._emit(Playing(name=character.name))
        self._session.send(EnterWorldRequest())
        self._session.enter(Phase.ENTERING)
