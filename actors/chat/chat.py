"""Chat: publishes incoming chat as lines, and sends what the player types."""

from pydantic import BaseModel

from actors.chat.incoming import Notice, Spoken, to_chat_line
from actors.chat.verbs import Addressee, VerbContext, VerbError, interpret
from actors.messages.chat import ChatLine, LineHandled, Say, TypeLine, WindowAsked
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.session import PhaseChanged, Send
from actors.messages.social import FriendsChanged
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.codec import ClientMessage
from protocol.messages.allegiance import AllegianceUpdate
from protocol.messages.channels import SetTurbineChatChannels
from protocol.messages.chat import HearTell, Talk
from protocol.messages.login import ServerReady
from protocol.messages.social import SetSquelchDB
from protocol.players import PLAYER_GUIDS


class Chat(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._bus = bus
        self._context = VerbContext()
        self._frame: Frame | None = None
        self._selection: int | None = None
        self._can_speak = False

    @handles
    def _say(self, say: Say) -> None:
        self._dispatch(Talk(text=say.text))

    @handles
    def _interpret(self, typed: TypeLine) -> None:
        context = self._context
        context.player = self.player or 0
        context.pose = self._frame.pose(self.player) if self._frame else None
        context.selected = self.entities.get(self._selection)
        try:
            effects, refusal = interpret(context, typed.text), ""
            if not self._can_speak and any(isinstance(each, ClientMessage) for each in effects):
                raise VerbError("That was not sent: no character of yours is in the world.")
            if not self._bus.wanted(WindowAsked) and any(isinstance(each, WindowAsked) for each in effects):
                raise VerbError("That verb needs the window.")
        except VerbError as error:
            effects, refusal = [ChatLine(text=str(error))], str(error)
        for effect in effects:
            self._dispatch(effect)
        was_sent = any(isinstance(each, ClientMessage) for each in effects)
        lines = tuple(each for each in effects if isinstance(each, ChatLine))
        self.emit(LineHandled(typed=typed, was_sent=was_sent, lines=lines, refusal=refusal))

    def _dispatch(self, effect: BaseModel) -> None:
        if isinstance(effect, Talk) and not effect.text.startswith("@"):
            effect = effect.redacted()  # The server would take it for speech, and everyone near would hear a password.
        self.emit(Send(message=effect) if isinstance(effect, ClientMessage) else effect)

    @handles
    def _hear(self, message: Spoken | Notice) -> None:
        me = self.entities.get(self.player)
        self._context.rooms.learn(message)
        if line := to_chat_line(message, me.name if me else "You", self._context.rooms):
            self.emit(line)
        if isinstance(message, HearTell):
            by_name = message.sender in PLAYER_GUIDS
            self._context.last_teller = Addressee(message.sender_name, None if by_name else message.sender)

    @handles
    def _on_server_ready(self, _: ServerReady) -> None:
        self._context = VerbContext(friends=self._context.friends)

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._can_speak = changed.phase.is_playing

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _on_selection_changed(self, changed: SelectionChanged) -> None:
        self._selection = changed.guid

    @handles
    def _learn_rooms(self, message: SetTurbineChatChannels | AllegianceUpdate) -> None:
        self._context.rooms.learn(message)

    @handles
    def _on_friends_changed(self, changed: FriendsChanged) -> None:
        self._context.friends = changed.friends

    @handles
    def _on_set_squelch_db(self, squelches: SetSquelchDB) -> None:
        self._context.squelched = tuple(each.name for each in squelches.characters.values())
