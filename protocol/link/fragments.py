"""Cuts messages into fragments, and puts fragments back together."""

from protocol.link.events import Delivered
from protocol.link.packet import MAX_FRAGMENT_DATA, Fragment

MIN_MESSAGE_SIZE = 4
"""The size of an opcode. A shorter message blocks all later ones on ACE."""
MAX_MESSAGE_SIZE = 0xFFFF * MAX_FRAGMENT_DATA
MAX_WAITING_FRAGMENTS = 0x10000
"""The limit of each fragment buffer: about 29 MB, enough for the largest message."""


def check_message(body: bytes, queue: int) -> None:
    if not MIN_MESSAGE_SIZE <= len(body) <= MAX_MESSAGE_SIZE:
        raise ValueError(f"A message must have {MIN_MESSAGE_SIZE} to {MAX_MESSAGE_SIZE} bytes, not {len(body)}.")
    if not 0 <= queue <= 0xFFFF:
        raise ValueError(f"A queue number must be 0 to 65535, not {queue}.")


def split_message(number: int, body: bytes, queue: int) -> list[Fragment]:
    if 0 < len(body) <= MAX_FRAGMENT_DATA:
        return [Fragment(number, 1, 0, queue, body)]
    starts = range(0, len(body), MAX_FRAGMENT_DATA)
    return [
        Fragment(number, len(starts), part, queue, body[start : start + MAX_FRAGMENT_DATA])
        for part, start in enumerate(starts)
    ]


class Reassembler:
    """Joins fragments that arrive in any order. The caller must drop fragments of messages that are finished."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[int, int, int], dict[int, bytes]] = {}
        self.waiting_fragments = 0

    @property
    def waiting_messages(self) -> int:
        return len(self._unfinished)

    def add(self, fragment: Fragment) -> bytes | None:
        """Adds a fragment, and returns the whole message if that completes it."""
        if fragment.parts == 1:
            return fragment.data
        # Fragments that disagree on the count or the id belong to different messages.
        message = fragment.number, fragment.parts, fragment.id
        parts = self._unfinished.setdefault(message, {})
        if fragment.part not in parts:
            parts[fragment.part] = fragment.data
            self.waiting_fragments += 1
        if len(parts) < fragment.parts:
            return None
        del self._unfinished[message]
        self.waiting_fragments -= len(parts)
        return b"".join(parts[part] for part in range(len(parts)))

    def drop_oldest(self) -> None:
        self.waiting_fragments -= len(self._unfinished.pop(next(iter(self._unfinished))))


class Inbox:
    """Turns fragments into whole messages, each once and in the order of their numbers."""

    def __init__(self, first_number: int) -> None:
        self.next_number = first_number
        self._reassembler = Reassembler()
        self._early: dict[int, tuple[Delivered, int]] = {}
        self._early_fragments = 0

    @property
    def is_holding_back(self) -> bool:
        return bool(self._early)

    @property
    def is_overfull(self) -> bool:
        return self._reassembler.waiting_fragments + self._early_fragments > MAX_WAITING_FRAGMENTS

    def add(self, fragment: Fragment, sent_at: float = 0.0) -> list[Delivered]:
        if fragment.number < self.next_number or fragment.number in self._early:
            return []
        body = self._reassembler.add(fragment)
        if body is None or len(body) < MIN_MESSAGE_SIZE:
            return []
        message = Delivered(body, fragment.queue, sent_at)
        if fragment.number == self.next_number and not self._early:
            self.next_number += 1
            return [message]
        self._early[fragment.number] = message, fragment.parts
        self._early_fragments += fragment.parts
        ready = []
        while self.next_number in self._early:
            ready.append(self._release(self.next_number))
        return ready

    def skip_missing(self) -> list[Delivered]:
        """Gives up on unfinished and absent messages, and returns those that waited behind them."""
        self._reassembler = Reassembler()
        return [self._release(number) for number in sorted(self._early)]

    def _release(self, number: int) -> Delivered:
        message, parts = self._early.pop(number)
        self._early_fragments -= parts
        self.next_number = number + 1
        return message
