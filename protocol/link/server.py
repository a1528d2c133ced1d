"""One connection as ACE serves it, with its strictness and its quirks."""

from protocol.link.bundling import bundle
from protocol.link.channel import ECHO_REQUEST, ECHO_RESPONSE, Channel
from protocol.link.endpoint import NEVER, Endpoint
from protocol.link.events import CloseReason, Connected, Datagram
from protocol.link.fragments import check_message, split_message
from protocol.link.handshake import COOKIE, ConnectRequest
from protocol.link.packet import (
    FIRST_SEQUENCE,
    MAX_LISTED_SEQUENCES,
    SERVER_ID,
    TIME_SYNC,
    U32,
    Flag,
    Packet,
    make_packet,
    pack_sequences,
    unpack_sequences,
)

MAX_DATAGRAM = 1024
KEY_REACH = 256
FATAL_SEQUENCE_JUMP = 258
LOGIN_TIMEOUT = 15.0
SILENCE_TIMEOUT = 60.0
ACK_INTERVAL = 2.0
TIME_SYNC_INTERVAL = 20.0
ASK_INTERVAL = 1.0
KEEP_PACKETS_FOR = 120.0
LINGER = 2.0

# ACE leaves these out of a client's checksum, so a packet that has one fails it.
_UNREAD_HEADERS = (
    Flag.LOGON_SERVER_ADDRESS,
    Flag.REFERRAL,
    Flag.CONNECT_REQUEST,
    Flag.NET_ERROR,
    Flag.NET_ERROR_DISCONNECT,
    Flag.ECHO_RESPONSE,
)


class ServerLink(Endpoint):
    """The server's end of a connection. Make one for each LoginRequest from an address that has none.

    Its first poll sends the ConnectRequest. The owner routes datagrams to it: those on port P by their address, those
    on P+1 by `read_cookie`. `server_time` is the game clock at `now`, and equals `now` unless given.
    """

    def __init__(
        self,
        *,
        client_id: int,
        cookie: int,
        server_seed: int,
        client_seed: int,
        now: float,
        server_time: float | None = None,
    ) -> None:
        super().__init__(now)
        self._offer = ConnectRequest(
            now if server_time is None else server_time, cookie, client_id, server_seed, client_seed
        )
        self._channel = Channel(
            own_id=SERVER_ID, own_seed=server_seed, peer_seed=client_seed, key_reach=KEY_REACH, first_message=1
        )
        self._is_connected = False
        self._queues: dict[int, list[bytes]] = {}
        self._next_message = 0
        self._handled = FIRST_SEQUENCE - 1
        self._early: dict[int, Packet] = {}
        self._echo_to_answer: float | None = None
        self._clock_check = _ClockCheck()
        self._ack_at = now + ACK_INTERVAL
        self._time_sync_at = NEVER
        self._may_ask_at = now
        self._ends_at = now + LOGIN_TIMEOUT
        self._close_reason: CloseReason | None = None
        self._send_unsequenced(make_packet({Flag.CONNECT_REQUEST: self._offer.pack()}))

    def send(self, body: bytes, queue: int) -> None:
        check_message(body, queue)
        if not self._is_closed:
            self._queues.setdefault(queue, []).append(body)

    def close(self) -> None:
        """Sends the waiting messages, serves two seconds more and then goes silent. It sends no Disconnect."""
        self._linger(CloseReason.CLOSED_HERE)

    def refuse(self, body: bytes, queue: int, *, with_connect_request: bool = True) -> None:
        """Refuses the login with one message from port P, and accepts no ConnectResponse. Call before the first poll.

        ACE leaves out the ConnectRequest when the client's version is wrong.
        """
        if with_connect_request:
            self.send(body, queue)
        else:
            self._outgoing.clear()
            self._send_unsequenced(make_packet(fragments=split_message(0, body, queue), flags=Flag.KEYED))
        self._linger(CloseReason.REFUSED)

    def receive(self, data: bytes, now: float, port_offset: int) -> None:
        packet = self._parse(data[:MAX_DATAGRAM], now)
        if packet is None:
            return
        if port_offset:
            self._receive_connect_response(packet)
        elif packet.flags & Flag.LOGIN_REQUEST:
            if self._awaits_connect_response:
                self._finish(CloseReason.LOGIN_REPEATED)
        elif not self._is_acceptable(packet):
            self._rejected += 1
        elif packet.flags & (Flag.REQUEST_RETRANSMIT | Flag.KEYED) == Flag.REQUEST_RETRANSMIT:
            self._resend(unpack_sequences(packet.headers[Flag.REQUEST_RETRANSMIT]))
        elif packet.flags & (Flag.DISCONNECT | Flag.NET_ERROR_DISCONNECT):
            self._finish(self._close_reason or CloseReason.PEER_LEFT)
        else:
            if self._close_reason is None:
                self._ends_at = now + SILENCE_TIMEOUT
            self._put_in_order(packet)

    @property
    def _awaits_connect_response(self) -> bool:
        return not self._is_connected and self._close_reason is None

    @property
    def _server_time(self) -> float:
        return self._offer.server_time + (self._now - self._started_at)

    def _receive_connect_response(self, packet: Packet) -> None:
        has_cookie = packet.headers.get(Flag.CONNECT_RESPONSE) == COOKIE.pack(self._offer.cookie)
        if has_cookie and self._awaits_connect_response:
            self._is_connected = True
            self._time_sync_at = self._now
            self._events.append(Connected())

    def _is_acceptable(self, packet: Packet) -> bool:
        return (
            packet.id == self._offer.client_id
            and not any(map(packet.headers.get, _UNREAD_HEADERS))
            and self._channel.verify(packet)
        )

    def _put_in_order(self, packet: Packet) -> None:
        ahead = packet.sequence - (self._handled + 1)
        if ahead >= FATAL_SEQUENCE_JUMP:
            self._linger(CloseReason.SEQUENCE_JUMP)
        elif ahead > 0:
            # As on ACE, an early bare ack takes the place of the packet whose number it carries.
            self._early.setdefault(packet.sequence, packet)
            if ahead >= 2 and self._now >= self._may_ask_at:
                self._request_missing(packet.sequence)
        elif ahead == 0 or packet.sequence == 0 or (ahead == -1 and packet.flags == Flag.ACK):
            self._handle(packet)
            while self._handled + 1 in self._early and not self._is_closed:
                self._handle(self._early.pop(self._handled + 1))

    def _handle(self, packet: Packet) -> None:
        if echo := packet.headers.get(Flag.ECHO_REQUEST):
            (client_time,) = ECHO_REQUEST.unpack(echo)
            self._echo_to_answer = client_time
            if self._clock_check.fails(client_time, self._now):
                self._linger(CloseReason.CLOCK_DRIFT)
        if ack := packet.headers.get(Flag.ACK):
            self._channel.discard_sent(below=U32.unpack(ack)[0])
        if packet.sequence and packet.flags != Flag.ACK:
            self._handled = packet.sequence
        self._deliver(packet, self._channel.inbox, self._now)

    def _request_missing(self, newest: int) -> None:
        missing = [sequence for sequence in range(self._handled + 1, newest) if sequence not in self._early]
        del missing[MAX_LISTED_SEQUENCES:]
        self._send_unsequenced(make_packet({Flag.REQUEST_RETRANSMIT: pack_sequences(missing)}))
        self._resends_asked += len(missing)
        self._may_ask_at = self._now + ASK_INTERVAL

    def _resend(self, sequences: list[int]) -> None:
        forgotten = []
        for sequence in sequences:
            if data := self._channel.encode_retransmission(sequence):
                self._transmit(data)
                self._resent += 1
            else:
                forgotten.append(sequence)
        if forgotten:
            self._send_sequenced(make_packet({Flag.REJECT_RETRANSMIT: pack_sequences(forgotten)}))

    def _linger(self, reason: CloseReason) -> None:
        if self._close_reason is None:
            self._close_reason, self._ends_at = reason, self._now + LINGER

    def _next_due(self) -> float:
        if self._queues or self._echo_to_answer is not None:
            return self._now
        return min(self._ack_at, self._time_sync_at, self._ends_at)

    def _run_timers(self) -> None:
        self._channel.discard_sent(sent_before=self._now - KEEP_PACKETS_FOR)
        if self._echo_to_answer is not None or self._now >= self._ack_at or self._now >= self._time_sync_at:
            self._send_headers()
        self._send_queues()
        if self._now >= self._ends_at:
            self._finish(self._close_reason or CloseReason.TIMED_OUT)

    def _send_headers(self) -> None:
        headers = {}
        if self._now >= self._ack_at:
            headers[Flag.ACK] = U32.pack(self._handled)
            self._ack_at = self._now + ACK_INTERVAL
        if self._now >= self._time_sync_at:
            headers[Flag.TIME_SYNC] = TIME_SYNC.pack(self._server_time)
            self._time_sync_at = self._now + TIME_SYNC_INTERVAL
        if self._echo_to_answer is not None:
            (coarse_time,) = ECHO_REQUEST.unpack(ECHO_REQUEST.pack(self._server_time))
            headers[Flag.ECHO_RESPONSE] = ECHO_RESPONSE.pack(self._echo_to_answer, coarse_time - self._echo_to_answer)
            self._echo_to_answer = None
        if headers.keys() == {Flag.ACK}:
            self._send_unsequenced(make_packet(headers))
        elif headers:
            self._send_sequenced(make_packet(headers, flags=Flag.KEYED))

    def _send_queues(self) -> None:
        """Numbers and sends the queued messages, lowest queue first, so a lower queue overtakes a higher one."""
        for queue, bodies in sorted(self._queues.items()):
            messages = [split_message(number, body, queue) for number, body in enumerate(bodies, self._next_message)]
            self._next_message += len(messages)
            for fragments in bundle(messages, queue):
                self._send_sequenced(make_packet(fragments=fragments, flags=Flag.KEYED))
        self._queues.clear()

    def _send_sequenced(self, packet: Packet) -> None:
        self._transmit(self._channel.encode_sequenced(packet, int(self._server_time), self._now))

    def _send_unsequenced(self, packet: Packet) -> None:
        self._transmit(self._channel.encode_unsequenced(packet, self._channel.last_sequence, int(self._server_time)))

    def _transmit(self, data: bytes) -> None:
        self._outgoing.append(Datagram(data, port_offset=int(self._is_connected)))


class _ClockCheck:
    """ACE's test for speed hacks: a client clock over two seconds off, and getting worse on ten echoes in a row."""

    TOLERANCE = 2.0
    WORSE_BY = 0.01
    STRIKES = 10

    def __init__(self) -> None:
        self._first_offset: float | None = None
        self._worst = 0.0
        self._strikes = 0

    def fails(self, client_time: float, now: float) -> bool:
        if self._first_offset is None:
            self._first_offset = now - client_time
        drift = abs(now - client_time - self._first_offset)
        if drift > max(self.TOLERANCE, self._worst + self.WORSE_BY):
            self._worst, self._strikes = drift, self._strikes + 1
        else:
            self._worst, self._strikes = 0.0, 0
        return self._strikes >= self.STRIKES
