"""Session: the link, the login phase, and outgoing sequence numbers."""

import itertools
from collections.abc import Callable
from typing import Any

from actors.actor import Actor, earliest, handles
from actors.bus import Bus
from actors.messages.interaction import Toast
from actors.messages.session import (
    ConnectionEnded,
    DatagramReceived,
    Fault,
    Leave,
    LinkMeasured,
    Phase,
    PhaseChanged,
    Send,
    SendDatagram,
    Traffic,
)
from actors.session import refusals
from actors.session.login import Login, plain_character
from protocol.codec import ClientMessage, Direction, GameAction, Message, Unreadable
from protocol.enums import PhysicsState
from protocol.link import ClientLink, Closed, Connected, Delivered
from protocol.messages import decode
from protocol.messages.data_files import DDDEnd, DDDEndReply, DDDInterrogation, DDDInterrogationResponse
from protocol.messages.login import (
    AccountBanned,
    AccountBoot,
    CharacterCreateResponse,
    CharacterError,
    CharacterList,
    EnterWorld,
    EnterWorldRequest,
    LoggedOff,
    LogOff,
    ServerReady,
)
from protocol.messages.movement import PlayerTeleport
from protocol.messages.objects import PlayerCreate, SetState

PATIENCE = 60.0
"""Seconds that the server may take over a step of logging in or off. ACE logs off in 6, or 26 after a PK fight."""

_WAITING_ON_SERVER = (Phase.CHOOSING, Phase.CREATING, Phase.ENTERING, Phase.PORTAL_SPACE, Phase.LOGGING_OFF)
_HAS_BODY = (Phase.PORTAL_SPACE, Phase.IN_WORLD)


class Session(Actor):
    """Server messages that it acts on itself are handled as they are read, so the phase never lags the wire."""

    def __init__(self, bus: Bus, link: ClientLink, login: Login) -> None:
        super().__init__(bus)
        self._link = link
        self._login = login
        self._phase = Phase.CONNECTING
        self._gives_up_at: float | None = None
        self._round_trip: float | None = None
        self._next_action = 1
        self._numbers = itertools.count()
        self._began = 0.0
        self._account = login.account
        self._character = 0
        self._steps: dict[type, Callable[[Any], None]] = {
            DDDInterrogation: lambda _: self._send(DDDInterrogationResponse()),
            DDDEnd: lambda _: self._send(DDDEndReply()),
            CharacterList: self._choose,
            CharacterCreateResponse: self._created,
            ServerReady: lambda _: self._send(EnterWorld(guid=self._character, account=self._account)),
            PlayerCreate: lambda _: self._advance(Phase.PORTAL_SPACE, only_from=Phase.ENTERING),
            PlayerTeleport: lambda _: self._advance(Phase.PORTAL_SPACE, only_from=Phase.IN_WORLD),
            SetState: self._appear,
            LoggedOff: self._logged_off,
            CharacterError: lambda error: self._refused(refusals.character_error(error.code)),
            AccountBoot: lambda boot: self._refused(refusals.boot(boot, login)),
            AccountBanned: lambda ban: self._refused(refusals.ban(ban)),
        }

    @property
    def deadline(self) -> float | None:
        return earliest(self._link.deadline, self._gives_up_at)

    def start(self) -> None:
        self._began = self.now
        self.emit(PhaseChanged(phase=self._phase))

    def wake(self) -> None:
        if self._gives_up_at is not None and self.now >= self._gives_up_at:
            step = self._phase.value.lower()
            self._end(Fault.CONNECTION, f"The server left us {step} for {PATIENCE:.0f} s: log in again.")
        self._pump()

    def hang_up(self) -> None:
        """Disconnects at once. ACE then logs the character off by itself."""
        self._end()

    @handles
    def _receive(self, datagram: DatagramReceived) -> None:
        self._link.receive(datagram.data, self.now)
        self._pump()

    @handles
    def _send_for_others(self, send: Send) -> None:
        if self._phase is not Phase.CLOSED:
            self._send(send.message)
            self._pump()

    @handles
    def _leave(self, _: Leave) -> None:
        if self._phase in _HAS_BODY:
            self._send(LogOff(guid=self._character))
            self._enter(Phase.LOGGING_OFF)
            self._pump()
        elif self._phase is not Phase.LOGGING_OFF:
            self._end()

    def _pump(self) -> None:
        self._take_events()
        self._transmit()
        self._take_events()
        stats = self._link.stats
        if stats.round_trip is not None and stats.round_trip != self._round_trip:
            self._round_trip = stats.round_trip
            self.emit(LinkMeasured(**{name: getattr(stats, name) for name in LinkMeasured.model_fields}))

    def _transmit(self) -> None:
        for datagram in self._link.poll(self.now):
            self.emit(SendDatagram(data=datagram.data, port_offset=datagram.port_offset))

    def _take_events(self) -> None:
        for event in self._link.take_events():
            match event:
                case _ if self._phase is Phase.CLOSED:
                    return
                case Delivered(body):
                    self._read(body)
                case Connected():
                    self._enter(Phase.CHOOSING)
                case Closed(reason):
                    self._end(Fault.CONNECTION, refusals.link_failure(reason, self._login))

    def _read(self, body: bytes) -> None:
        message = decode(body, "s2c")
        self._report("s2c", body, message)
        self.emit(message)
        if step := self._steps.get(type(message)):
            step(message)

    def _send(self, message: ClientMessage) -> None:
        if isinstance(message, GameAction):
            message = message.model_copy(update={"sequence": self._next_action})
            self._next_action += 1
        body = message.encode()
        self._link.send(body, message.queue)
        self._report("c2s", body, message)

    def _report(self, direction: Direction, body: bytes, message: Message | Unreadable) -> None:
        number, time = next(self._numbers), self.now - self._began
        self.emit(Traffic(number=number, time=time, direction=direction, body=body, message=message))

    def _choose(self, listed: CharacterList) -> None:
        if self._phase is not Phase.CHOOSING:
            return
        self._account = listed.account
        if character := self._login.choose(listed):
            self._ask_to_enter(character.guid)
        elif self._login.may_create(listed):
            self._send(plain_character(listed, self._login.new_name))
            self._enter(Phase.CREATING)
        else:
            self._refused(refusals.no_such_character(listed, self._login))

    def _created(self, response: CharacterCreateResponse) -> None:
        if response.character:
            self.emit(Toast(text=f"Created the character {response.character.name}"))
            self._ask_to_enter(response.character.guid)
        else:
            self._refused(refusals.creation_error(response.code, self._login.new_name))

    def _ask_to_enter(self, character: int) -> None:
        self._character = character
        self._send(EnterWorldRequest())
        self._enter(Phase.ENTERING)

    def _appear(self, update: SetState) -> None:
        if update.guid == self._character and not update.state & PhysicsState.HIDDEN:
            self._advance(Phase.IN_WORLD, only_from=Phase.PORTAL_SPACE)

    def _logged_off(self, _: LoggedOff) -> None:
        if self._phase is Phase.LOGGING_OFF:
            self._end()
        else:
            self._end(Fault.CONNECTION, "The server logged the character off: log in again.")

    def _refused(self, reason: str) -> None:
        self._end(Fault.CONNECTION if self._phase is Phase.IN_WORLD else Fault.REFUSED, reason)

    def _advance(self, phase: Phase, *, only_from: Phase) -> None:
        if self._phase is only_from:
            self._enter(phase)

    def _enter(self, phase: Phase) -> None:
        self._phase = phase
        self._gives_up_at = self.now + PATIENCE if phase in _WAITING_ON_SERVER else None
        self.emit(PhaseChanged(phase=phase))

    def _end(self, fault: Fault | None = None, reason: str = "") -> None:
        if self._phase is Phase.CLOSED:
            return
        self._link.close()
        self._transmit()
        self._enter(Phase.CLOSED)
        self.emit(ConnectionEnded(fault=fault, reason=reason))
