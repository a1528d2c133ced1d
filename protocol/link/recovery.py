"""How a client notices loss: gaps in what the server sent, and probes for what the server has handled."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from protocol.link.channel import ECHO_REQUEST
from protocol.link.endpoint import NEVER
from protocol.link.packet import FIRST_SEQUENCE, MAX_LISTED_SEQUENCES

MAX_MISSING = 4096
"""The most packets awaited at once. Later ones are dropped, and requested again as the gaps fill."""
_IMPLAUSIBLE_JUMP = 1 << 24

BUSY_PROBE_INTERVAL = 0.25
IDLE_PROBE_INTERVAL = 1.0
_MIN_RETRY_TIMEOUT, _MAX_RETRY_TIMEOUT = 0.2, 2.0
_MAX_UNREQUESTED_RESENDS = 64
_MAX_UNANSWERED_ECHOES = 8
"""Echoes stop after this many. If a path delayed ten and then released them, ACE would see a drifting clock."""


class GapTracker:
    """Tracks which of the server's sequenced packets are missing, and when to request each."""

    def __init__(self) -> None:
        self._newest = FIRST_SEQUENCE - 1
        self._ask_at: dict[int, float] = {}
        self.has_given_up = False

    @property
    def complete_through(self) -> int:
        return next(iter(self._ask_at), self._newest + 1) - 1

    @property
    def next_due(self) -> float:
        return min(islice(self._ask_at.values(), MAX_LISTED_SEQUENCES)) if self._ask_at else NEVER

    def is_complete_at(self, sequence: int) -> bool:
        return not self._ask_at and sequence == self._newest

    def is_expected(self, sequence: int) -> bool:
        return sequence in self._ask_at or 0 < sequence - self._newest <= MAX_MISSING - len(self._ask_at)

    def note_sent(self, sequence: int, now: float) -> None:
        """Records that the server has used every sequence number up to `sequence`."""
        # Before its first packet, ACE's acks carry the number 0xFFFFFFFF.
        if 0 < sequence - self._newest < _IMPLAUSIBLE_JUMP:
            newest = min(sequence, self._newest + MAX_MISSING - len(self._ask_at))
            self._ask_at.update(dict.fromkeys(range(self._newest + 1, newest + 1), now))
            self._newest = newest

    def note_arrived(self, sequence: int, now: float) -> None:
        if sequence == self._newest + 1:
            self._newest = sequence
        else:
            self.note_sent(sequence, now)
            del self._ask_at[sequence]

    def give_up(self, sequence: int) -> None:
        if self._ask_at.pop(sequence, None) is not None:
            self.has_given_up = True

    def take_due(self, now: float, retry_timeout: float) -> list[int]:
        """Returns the numbers to request now. Only the oldest gaps count, which limits the burst of resends."""
        if not self._ask_at:
            return []
        due = [sequence for sequence, at in islice(self._ask_at.items(), MAX_LISTED_SEQUENCES) if at <= now]
        self._ask_at.update(dict.fromkeys(due, now + retry_timeout))
        return due


class _Echo(NamedTuple):
    request: bytes
    sequence: int
    sent_at: float


class ProbeScheduler:
    """Schedules probes: numbered packets that carry an ack and an EchoRequest.

    ACE acks only every two seconds, but it answers an echo at once and in order. So an answer confirms every packet
    up to the probe, and its own number shows whether the server's latest packets were lost.
    """

    def __init__(self, now: float) -> None:
        self.confirmed = FIRST_SEQUENCE - 1
        self._last_sequence = 0
        self._last_sent_at = -NEVER
        self._started_at = now
        self._is_busy = False
        self._unanswered = 0
        self._held_by_server: set[int] = set()
        self._echoes: deque[_Echo] = deque(maxlen=16)
        self._round_trips: deque[float] = deque(maxlen=5)
        self.round_trip: float | None = None
        """The median of the latest few."""
        self.retry_timeout = IDLE_PROBE_INTERVAL
        """Seconds to wait for an answer before a probe or a resend request counts as lost."""

    @property
    def is_unconfirmed(self) -> bool:
        return self.confirmed < self._last_sequence

    @property
    def is_stalled(self) -> bool:
        return self._unanswered > _MAX_UNANSWERED_ECHOES

    @property
    def next_due(self) -> float:
        if self.confirmed >= self._last_sequence:
            interval = BUSY_PROBE_INTERVAL if self._is_busy else IDLE_PROBE_INTERVAL
        elif self._unanswered < _MAX_UNANSWERED_ECHOES:
            interval = self.retry_timeout
        else:
            interval = max(self.retry_timeout, IDLE_PROBE_INTERVAL)
        return self._last_sent_at + interval

    def note_messages(self) -> None:
        """Records traffic in either direction. The next probe goes sooner, since more may have been lost."""
        self._is_busy = True

    def confirm(self, sequence: int) -> None:
        if sequence > self.confirmed:
            self.confirmed, self._unanswered = sequence, 0

    def note_request(self, missing: list[int]) -> None:
        """Records a resend request. ACE lists every gap in order, so the request also shows which packets arrived."""
        self.confirm(missing[0] - 1)
        self._unanswered = 0
        self._held_by_server = set(range(self.confirmed + 1, missing[-1])).difference(missing)

    def likely_lost(self, last_sequence: int) -> list[int]:
        """The packets to resend when a probe goes unanswered. Only one, once the server seems unreachable."""
        unconfirmed = range(self.confirmed + 1, last_sequence + 1)
        limit = _MAX_UNREQUESTED_RESENDS if self._unanswered < _MAX_UNANSWERED_ECHOES else 1
        return [sequence for sequence in unconfirmed if sequence not in self._held_by_server][:limit]

    def start(self, sequence: int, now: float) -> bytes | None:
        """Records that packet `sequence` is a probe, and returns its EchoRequest if it should have one."""
        self._last_sequence, self._last_sent_at, self._is_busy = sequence, now, False
        self._unanswered += 1
        if self.is_stalled:
            return None
        self._echoes.append(_Echo(ECHO_REQUEST.pack(now - self._started_at), sequence, now))
        return self._echoes[-1].request

    def postpone(self, now: float) -> None:
        self._last_sent_at = now

    def note_answer(self, response: bytes, now: float, *, was_resent: bool) -> None:
        echo = next((echo for echo in self._echoes if response.startswith(echo.request)), None)
        if echo is None:
            return
        self.confirm(echo.sequence)
        if not was_resent:
            self._round_trips.append(now - echo.sent_at)
            self.round_trip = sorted(self._round_trips)[(len(self._round_trips) - 1) // 2]
            # The shortest, since an echo that waited behind a lost packet measures the wait and not the path.
            self.retry_timeout = min(max(1.25 * min(self._round_trips) + 0.1, _MIN_RETRY_TIMEOUT), _MAX_RETRY_TIMEOUT)
