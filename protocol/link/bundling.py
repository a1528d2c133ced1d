"""Packs one queue's messages into packets as ACE does, so that a client sees them arrive in the same order."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from protocol.link.packet import FRAGMENT_HEADER, MAX_FRAGMENT_DATA, MAX_PAYLOAD, Fragment

_INTERFACE_QUEUE = 9


def bundle(messages: Sequence[list[Fragment]], queue: int) -> Iterator[list[Fragment]]:
    """Yields the fragments of each packet, given the fragments of each message."""
    whole = [fragments[0] for fragments in messages if len(fragments) == 1]
    if 0 < len(whole) == len(messages) and sum([fragment.size for fragment in whole]) <= MAX_PAYLOAD:
        yield whole
        return
    unsent = deque(deque(fragments) for fragments in messages)
    while unsent:
        if _fills_a_packet(unsent[0]):
            yield [unsent[0].popleft()]
        else:
            yield _fill_packet(unsent, may_overtake=queue != _INTERFACE_QUEUE)
        while unsent and not unsent[0]:
            unsent.popleft()


def _fills_a_packet(message: deque[Fragment]) -> bool:
    return len(message) > 2 or sum(len(fragment.data) for fragment in message) >= MAX_PAYLOAD


def _fill_packet(unsent: Iterable[deque[Fragment]], *, may_overtake: bool) -> list[Fragment]:
    """Takes at most one fragment of each message, preferring its last."""
    taken = []
    room = MAX_PAYLOAD
    for message in filter(None, unsent):
        if _last_fragment_seems_to_fit(message[-1], room):
            taken.append(message.pop())
        elif message[0].size <= room:
            taken.append(message.popleft())
        elif may_overtake:
            continue
        else:
            break
        room -= taken[-1].size
        if room < FRAGMENT_HEADER.size:
            break
    return taken


def _last_fragment_seems_to_fit(fragment: Fragment, room: int) -> bool:
    """ACE's size test. It counts a full last fragment as empty, which is why ACE sends oversize datagrams."""
    is_last_of_several = 0 < fragment.part == fragment.parts - 1
    return is_last_of_several and FRAGMENT_HEADER.size + len(fragment.data) % MAX_FRAGMENT_DATA <= room
