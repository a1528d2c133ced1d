"""The client's end of a connection."""

from collections import deque

from protocol.link.channel import Channel
from protocol.link.endpoint import NEVER, Endpoint
from protocol.link.events import CloseReason, Connected, Datagram, Delivered
from protocol.link.fragments import MAX_WAITING_FRAGMENTS, check_message, split_message
from protocol.link.handshake import ConnectRequest, LoginRequest
from protocol.link.login_attempt import LoginAttempt
from protocol.link.packet import (
    CLEAR,
    FIRST_SEQUENCE,
    MAX_PAYLOAD,
    U32,
    Flag,
    Fragment,
    Packet,
    make_packet,
    pack_sequences,
    server_time_in,
    unpack_sequences,
)
from protocol.link.recovery import MAX_MISSING, GapTracker, ProbeScheduler
from protocol.link.send_times import SendTimes

SILENCE_TIMEOUT = 45.0
# ACE drops a client that runs 258 packets ahead. Probes may go further than messages, to make it ask for a backlog.
MESSAGE_WINDOW = 128
PROBE_WINDOW = 250
# Nothing confirms a Disconnect. If none arrives, ACE holds the account until it times out, and refuses the next login.
DISCONNECT_COPIES = 3

_PROBE_SIZE = 8
_SEQUENCED = Flag.KEYED | Flag.FRAGMENTS | Flag.REJECT_RETRANSMIT
_COMMON = Flag.ACK | Flag.REQUEST_RETRANSMIT | Flag.DISCONNECT | Flag.NET_ERROR_DISCONNECT


class ClientLink(Endpoint):
    """Logs in and keeps the connection alive. Messages sent before `Connected` wait for it.

    It never sends a bare ack, which reuses the latest packet's number. If one arrives early, ACE stores it under that
    number, then uses up the real packet's key and discards that packet, and the connection cannot recover.
    """

    def __init__(self, account: str, password: str, *, now: float, timestamp: int = 0) -> None:
        super().__init__(now)
        self.server_time: float | None = None
        """What the server's clock read at its latest TimeSync."""
        self._attempt: LoginAttempt | None = LoginAttempt(LoginRequest(account, password, timestamp=timestamp), now)
        self._channel: Channel | None = None
        self._gaps = GapTracker()
        self._probes = ProbeScheduler(now)
        self._send_times = SendTimes()
        self._unsent: deque[Fragment] = deque()
        self._next_message = 1
        self._times_out_at = NEVER
        self._is_closing = False

    @property
    def last_sent(self) -> int:
        """The number of the latest message passed to `send`."""
        return self._next_message - 1

    @property
    def next_expected(self) -> int:
        """The number of the first of the server's messages that has not been delivered."""
        return self._channel.inbox.next_number if self._channel else 0

    @property
    def is_holding_back(self) -> bool:
        """Whether complete messages are waiting for an earlier one to arrive."""
        return bool(self._channel and self._channel.inbox.is_holding_back)

    @property
    def is_stalled(self) -> bool:
        """Whether more than eight probes in a row have gone unanswered."""
        return self._probes.is_stalled

    @property
    def round_trip(self) -> float | None:
        return self._probes.round_trip

    def send(self, body: bytes, queue: int) -> None:
        check_message(body, queue)
        if self._is_closed or self._is_closing:
            return
        self._unsent += split_message(self._next_message, body, queue)
        self._next_message += 1
        if len(self._unsent) > MAX_WAITING_FRAGMENTS:
            self._finish(CloseReason.OVERFLOW)

    def close(self) -> None:
        """Starts closing. The next poll sends the waiting messages, once, and then Disconnect."""
        self._is_closing = True

    def receive(self, data: bytes, now: float) -> None:
        """Takes a datagram from either of the server's ports."""
        packet = self._parse(data, now)
        if packet is None:
            return
        if self._channel is not None and packet.flags & _SEQUENCED:
            self._receive_sequenced(packet, self._channel)
        elif not packet.flags & _SEQUENCED and packet.key() == CLEAR:
            self._receive_unsequenced(packet)
        elif self._attempt is not None and not self._attempt.is_refused and _is_version_refusal(packet):
            self._attempt.note_refusal(now)
            self._events.append(Delivered(packet.fragments[0].data, packet.fragments[0].queue, now))
        else:
            self._rejected += 1

    def _receive_sequenced(self, packet: Packet, channel: Channel) -> None:
        if not self._gaps.is_expected(packet.sequence):
            return
        if not channel.verify(packet):
            self._rejected += 1
            return
        self._gaps.note_arrived(packet.sequence, self._now)
        sent_at = self._send_times.estimate(packet, self._now)
        if self._attempt is not None:
            # A refusal is a lone message; an accepted login starts with TimeSync and goes on.
            if packet.flags & Flag.TIME_SYNC or packet.sequence > FIRST_SEQUENCE:
                self._connect()
            elif packet.fragments:
                self._attempt.note_refusal(self._now)
        if packet.headers:
            self._read_sequenced_headers(packet, channel)
        if packet.fragments:
            self._probes.note_messages()
            self._deliver(packet, channel.inbox, sent_at)
        self._read_common_headers(packet, channel)

    def _read_sequenced_headers(self, packet: Packet, channel: Channel) -> None:
        if (server_time := server_time_in(packet)) is not None:
            self.server_time = server_time
        if rejected := packet.headers.get(Flag.REJECT_RETRANSMIT):
            for sequence in unpack_sequences(rejected):
                if sequence < packet.sequence:
                    self._gaps.give_up(sequence)
        if answer := packet.headers.get(Flag.ECHO_RESPONSE):
            self._probes.note_answer(answer, self._now, was_resent=bool(packet.flags & Flag.RETRANSMISSION))
            # ACE sends an echo only between whole batches of messages, so one still absent now is lost for good.
            if self._gaps.has_given_up and self._gaps.is_complete_at(packet.sequence):
                self._events += channel.inbox.skip_missing()

    def _receive_unsequenced(self, packet: Packet) -> None:
        """Handles a ConnectRequest, a bare ack or a resend request. The last two carry the server's latest number."""
        if self._attempt is not None:
            self._receive_during_handshake(packet, self._attempt)
        if self._attempt is None and self._channel is not None:
            self._gaps.note_sent(packet.sequence, self._now)
            self._read_common_headers(packet, self._channel)

    def _receive_during_handshake(self, packet: Packet, attempt: LoginAttempt) -> None:
        attempt.note_server_reply(self._now)
        if body := packet.headers.get(Flag.CONNECT_REQUEST):
            offer = ConnectRequest.unpack(body)
            if attempt.take_offer(offer, self._now):
                self._gaps = GapTracker()
                self._channel = Channel(
                    own_id=offer.client_id,
                    own_seed=offer.client_seed,
                    peer_seed=offer.server_seed,
                    key_reach=MAX_MISSING,
                    first_message=0,
                )
        elif self._channel is not None and self._gaps.is_expected(packet.sequence) and not attempt.is_refused:
            if packet.sequence > FIRST_SEQUENCE:
                self._connect()
            else:
                self._request_resend([FIRST_SEQUENCE], self._channel)

    def _connect(self) -> None:
        self._attempt = None
        self._times_out_at = self._now + SILENCE_TIMEOUT
        self._events.append(Connected())

    def _read_common_headers(self, packet: Packet, channel: Channel) -> None:
        self._times_out_at = self._now + SILENCE_TIMEOUT
        if not packet.flags & _COMMON:
            return
        if ack := packet.headers.get(Flag.ACK):
            handled = min(U32.unpack(ack)[0], channel.last_sequence)
            self._probes.confirm(handled)
            channel.discard_sent(below=handled + 1)
        requested = unpack_sequences(packet.headers.get(Flag.REQUEST_RETRANSMIT, b""))
        if missing := sorted({sequence for sequence in requested if sequence <= channel.last_sequence}):
            self._probes.note_request(missing)
            self._resend(missing, channel)
        if packet.flags & (Flag.DISCONNECT | Flag.NET_ERROR_DISCONNECT):
            self._finish(CloseReason.PEER_LEFT)

    def _next_due(self) -> float:
        if self._is_closing:
            return self._now
        if self._attempt is not None:
            return self._attempt.next_due
        if self._unsent and self._channel is not None and self._can_send_messages(self._channel):
            return self._now
        return min(self._probes.next_due, self._gaps.next_due, self._times_out_at)

    def _run_timers(self) -> None:
        if self._is_closing:
            self._disconnect()
        elif self._attempt is not None:
            if failure := self._attempt.failure(self._now):
                self._finish(failure)
            else:
                self._outgoing += self._attempt.take_due(self._now)
        elif self._now >= self._times_out_at:
            self._finish(CloseReason.TIMED_OUT)
        elif self._channel is not None and self._now >= self._next_due():
            self._request_resend(self._gaps.take_due(self._now, self._probes.retry_timeout), self._channel)
            self._send_messages_and_probe(self._channel)

    def _disconnect(self) -> None:
        if self._channel is not None:
            while self._attempt is None and self._can_send_messages(self._channel):
                self._send_sequenced({}, self._take_fragments(), self._channel)
            for _ in range(DISCONNECT_COPIES):
                self._send_unsequenced(make_packet(flags=Flag.DISCONNECT), 0, self._channel)
        self._finish(CloseReason.CLOSED_HERE)

    def _send_messages_and_probe(self, channel: Channel) -> None:
        if self._can_send_messages(channel):
            self._probes.note_messages()
        probe_is_due = self._now >= self._probes.next_due
        if probe_is_due and self._probes.is_unconfirmed:
            # ACE would ask only at a gap of two, and only once a second.
            self._resend(self._probes.likely_lost(channel.last_sequence), channel)
        while self._can_send_messages(channel):
            fragments = self._take_fragments()
            has_room = sum(fragment.size for fragment in fragments) + _PROBE_SIZE <= MAX_PAYLOAD
            carries_probe = probe_is_due and has_room and not self._unsent
            self._send_sequenced(self._start_probe(channel) if carries_probe else {}, fragments, channel)
            self._probes.note_messages()
            probe_is_due &= not carries_probe
        if probe_is_due and self._in_flight(channel) < PROBE_WINDOW:
            self._send_sequenced(self._start_probe(channel), [], channel)
        elif probe_is_due:
            self._probes.postpone(self._now)

    def _start_probe(self, channel: Channel) -> dict[Flag, bytes]:
        headers = {Flag.ACK: U32.pack(self._gaps.complete_through)}
        if echo := self._probes.start(channel.next_sequence, self._now):
            headers[Flag.ECHO_REQUEST] = echo
        return headers

    def _in_flight(self, channel: Channel) -> int:
        return channel.last_sequence - self._probes.confirmed

    def _can_send_messages(self, channel: Channel) -> bool:
        return bool(self._unsent) and self._in_flight(channel) < MESSAGE_WINDOW

    def _take_fragments(self) -> list[Fragment]:
        fragments = []
        room = MAX_PAYLOAD
        while self._unsent and self._unsent[0].size <= room:
            room -= self._unsent[0].size
            fragments.append(self._unsent.popleft())
        return fragments

    def _request_resend(self, sequences: list[int], channel: Channel) -> None:
        if sequences:
            request = make_packet({Flag.REQUEST_RETRANSMIT: pack_sequences(sequences)})
            self._send_unsequenced(request, max(channel.last_sequence, 1), channel)
            self._resends_asked += len(sequences)

    def _resend(self, sequences: list[int], channel: Channel) -> None:
        for data in filter(None, map(channel.encode_retransmission, sequences)):
            self._outgoing.append(Datagram(data, port_offset=0))
            self._resent += 1

    def _send_sequenced(self, headers: dict[Flag, bytes], fragments: list[Fragment], channel: Channel) -> None:
        packet = make_packet(headers, fragments, Flag.KEYED)
        self._outgoing.append(Datagram(channel.encode_sequenced(packet, self._half_seconds, self._now), port_offset=0))

    def _send_unsequenced(self, packet: Packet, sequence: int, channel: Channel) -> None:
        self._outgoing.append(Datagram(channel.encode_unsequenced(packet, sequence, self._half_seconds), port_offset=0))

    @property
    def _half_seconds(self) -> int:
        return int(2 * (self._now - self._started_at))


def _is_version_refusal(packet: Packet) -> bool:
    """Whether a packet refuses our client version. ACE keys it before sending any seeds, so it cannot be verified."""
    return (
        packet.sequence == 0
        and packet.flags == Flag.KEYED | Flag.FRAGMENTS
        and [(fragment.number, fragment.parts) for fragment in packet.fragments] == [(0, 1)]
    )
