"""Chat: what is said to us, as lines, and what we say."""

from pydantic import BaseModel

from actors.chat.hearing import Notice, Spoken, line_of
from actors.chat.verbs import Addressee, Situation, VerbError, interpret
from actors.messages.chat import ChatLine, Say, TypeLine, VerbRefused
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.session import PhaseChanged, Send
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.codec import ClientMessage
from protocol.enums import RoomType
from protocol.messages.channels import SetTurbineChatChannels
from protocol.messages.chat import HearTell, Talk
from protocol.messages.login import ServerReady
from protocol.messages.social import FriendsListUpdate, SetSquelchDB
from protocol.players import PLAYER_GUIDS

_WHOLE_LIST, _FRIEND_REMOVED = 0, 2


class Chat(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._situation = Situation()
        self._frame: Frame | None = None
        self._selection: int | None = None
        self._can_speak = False

    @handles
    def _say(self, say: Say) -> None:
        self._pass_on(Talk(text=say.text))

    @handles
    def _interpret(self, typed: TypeLine) -> None:
        situation = self._situation
        situation.player = self.player or 0
        situation.pose = self._frame.pose(self.player) if self._frame else None
        situation.selected = self.entities.get(self._selection)
        try:
            effects = interpret(situation, typed.text)
            if not self._can_speak and any(isinstance(each, ClientMessage) for each in effects):
                raise VerbError("That was not sent: no character of yours is in the world.")
        except VerbError as error:
            effects = [ChatLine(text=str(error)), VerbRefused(reason=str(error))]
        for effect in effects:
            self._pass_on(effect)

    def _pass_on(self, effect: BaseModel) -> None:
        if isinstance(effect, Talk) and not effect.text.startswith("@"):
            effect = effect.redacted()  # The server would take it for speech, and everyone near would hear a password.
        self.emit(Send(message=effect) if isinstance(effect, ClientMessage) else effect)

    @handles
    def _hear(self, message: Spoken | Notice) -> None:
        me = self.entities.get(self.player)
        if line := line_of(message, me.name if me else "You"):
            self.emit(line)
        if isinstance(message, HearTell):
            by_name = message.sender in PLAYER_GUIDS
            self._situation.last_teller = Addressee(message.sender_name, None if by_name else message.sender)

    @handles
    def _start_afresh(self, _: ServerReady) -> None:
        self._situation = Situation()

    @handles
    def _note_phase(self, changed: PhaseChanged) -> None:
        self._can_speak = changed.phase.is_playing

    @handles
    def _note_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _note_selection(self, changed: SelectionChanged) -> None:
        self._selection = changed.guid

    @handles
    def _note_rooms(self, rooms: SetTurbineChatChannels) -> None:
        self._situation.rooms = {kind: getattr(rooms, kind.name.lower()) for kind in RoomType}

    @handles
    def _note_friends(self, update: FriendsListUpdate) -> None:
        named = {friend.guid: friend for friend in update.friends}
        kept = {} if update.change == _WHOLE_LIST else self._situation.friends
        others = {guid: friend for guid, friend in kept.items() if guid not in named}
        self._situation.friends = others if update.change == _FRIEND_REMOVED else others | named

    @handles
    def _note_squelches(self, squelches: SetSquelchDB) -> None:
        self._situation.squelched = tuple(each.name for each in squelches.characters.values())
