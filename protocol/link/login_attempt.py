"""The client's side of the handshake: what to repeat and when, and when to give up."""

from protocol.link.endpoint import NEVER
from protocol.link.events import CloseReason, Datagram
from protocol.link.handshake import COOKIE, ConnectRequest, LoginRequest
from protocol.link.packet import Flag, make_packet

UNREACHABLE_AFTER = 20.0
"""Seconds of silence until a login fails. At 30% loss, 8 s would fail about one login in a hundred."""
STALLED_AFTER = 28.0
"""Seconds from the server's first reply, or its latest offer, until a handshake fails: within a call's usual 30 s."""
MAX_OFFERS = 5
"""After this many offers lead to no link, the second port is taken to be closed. That is 20 s on a good line."""
FIRST_LOGIN_WAIT = 2.0
"""Seconds before the first repeat. ACE refuses a login that is repeated while it is still looking up the account."""
LOGIN_INTERVAL = 0.5
RESTART_INTERVAL = 1.0
"""Seconds between LoginRequests after an offer expires. Longer, since on a slow path a repeat cancels the offer."""
RESPONSE_INTERVAL = 0.25
OFFER_LIFETIME = 3.0
REFUSAL_WAIT = 3.0


class LoginAttempt:
    """Repeats the LoginRequest until a ConnectRequest (the offer) comes, then the ConnectResponse.

    ACE never resends an offer. A repeated LoginRequest silently cancels the pending one, and the next gets a new one.
    So an offer may be cancelled before it arrives, and when port P+1 stays silent the LoginRequests start again. That
    is safe: a server that did accept the ConnectResponse ignores them.
    """

    def __init__(self, login: LoginRequest, now: float) -> None:
        self.offer: ConnectRequest | None = None
        self._login = Datagram(make_packet({Flag.LOGIN_REQUEST: login.pack()}).encode(), port_offset=0)
        self._login_at = now
        self._login_wait = FIRST_LOGIN_WAIT
        self._respond_at = NEVER
        self._offers = 0
        self._fails_at = now + UNREACHABLE_AFTER
        self._failure = CloseReason.UNREACHABLE

    @property
    def next_due(self) -> float:
        return min(self._login_at, self._respond_at, self._fails_at)

    @property
    def is_refused(self) -> bool:
        return self._failure is CloseReason.REFUSED

    def failure(self, now: float) -> CloseReason | None:
        return self._failure if now >= self._fails_at else None

    def note_server_reply(self, now: float) -> None:
        if self._failure is CloseReason.UNREACHABLE:
            self._failure, self._fails_at = CloseReason.HANDSHAKE_STALLED, now + STALLED_AFTER

    def note_refusal(self, now: float) -> None:
        self._failure, self._fails_at = CloseReason.REFUSED, now + REFUSAL_WAIT
        self._login_at = self._respond_at = NEVER

    def take_offer(self, offer: ConnectRequest, now: float) -> bool:
        """Accepts a ConnectRequest. Returns False for a duplicate of the current one, or for an older one."""
        is_stale = self.offer is not None and (offer == self.offer or offer.server_time < self.offer.server_time)
        if is_stale or self.is_refused or offer.client_id > 0xFFFF:
            return False
        self.offer, self._offers = offer, self._offers + 1
        if self._offers <= MAX_OFFERS:
            self._fails_at = now + (STALLED_AFTER if self._offers < MAX_OFFERS else OFFER_LIFETIME + RESTART_INTERVAL)
        self._respond_at, self._login_at = now, now + OFFER_LIFETIME
        self._login_wait = RESTART_INTERVAL
        return True

    def take_due(self, now: float) -> list[Datagram]:
        due = []
        if self.offer is not None and now >= self._respond_at:
            response = make_packet({Flag.CONNECT_RESPONSE: COOKIE.pack(self.offer.cookie)})
            due.append(Datagram(response.encode(), port_offset=1))
            self._respond_at = now + RESPONSE_INTERVAL
        if now >= self._login_at:
            due.append(self._login)
            self._login_at = now + self._login_wait
            self._login_wait = LOGIN_INTERVAL if self.offer is None else RESTART_INTERVAL
        return due
