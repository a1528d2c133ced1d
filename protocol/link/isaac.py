"""Checksum keys: Bob Jenkins's ISAAC generator as the game seeds it, and the search for a received key."""

from collections.abc import Iterator
from functools import cache

from protocol.link.checksum import U32_MASK

_WORDS = 256
_GOLDEN_RATIO = 0x9E3779B9
# Positive shifts go left and negative ones right.
_MIX_SHIFTS = (11, -2, 8, -16, 10, -4, 8, -9)
_ROUND_SHIFTS = (13, -6, 2, -16)


def key_stream(seed: int) -> Iterator[int]:
    """Yields one direction's checksum keys without end, in order of use."""
    memory = list(_initial_memory())
    accumulator = result = counter = seed
    while True:
        counter += 1
        result += counter
        results = []
        for slot in range(_WORDS):
            old = memory[slot]
            accumulator ^= _shifted(accumulator, _ROUND_SHIFTS[slot % 4])
            accumulator = (accumulator + memory[slot - _WORDS // 2]) & U32_MASK
            new = memory[slot] = (memory[(old >> 2) % _WORDS] + accumulator + result) & U32_MASK
            result = (memory[(new >> 10) % _WORDS] + old) & U32_MASK
            results.append(result)
        yield from reversed(results)


class KeyWindow:
    """Accepts each key of a stream once, in any order, with at most `reach` earlier keys still unused."""

    def __init__(self, seed: int, reach: int) -> None:
        self._stream = key_stream(seed)
        self._reach = reach
        self._unused: dict[int, int] = {}
        """How many uses each drawn key has left. Among thousands of 32-bit keys, two are sometimes equal."""

    def accept(self, key: int) -> bool:
        while key not in self._unused:
            if len(self._unused) > self._reach:
                return False
            if (drawn := next(self._stream)) == key:
                return True
            self._unused[drawn] = self._unused.get(drawn, 0) + 1
        self._unused[key] -= 1
        if not self._unused[key]:
            del self._unused[key]
        return True


def _shifted(word: int, shift: int) -> int:
    return (word << shift) & U32_MASK if shift > 0 else word >> -shift


def _mix(state: list[int]) -> None:
    for lane, shift in enumerate(_MIX_SHIFTS):
        second, third, fourth = (lane + 1) % 8, (lane + 2) % 8, (lane + 3) % 8
        state[lane] ^= _shifted(state[second], shift)
        state[fourth] = (state[fourth] + state[lane]) & U32_MASK
        state[second] = (state[second] + state[third]) & U32_MASK


@cache
def _initial_memory() -> tuple[int, ...]:
    """Runs ISAAC's standard two-pass set-up. The game runs it over zeros, so it is the same for every seed."""
    state = [_GOLDEN_RATIO] * 8
    for _ in range(4):
        _mix(state)
    memory = [0] * _WORDS
    for start in [*range(0, _WORDS, 8)] * 2:
        state = [(lane + word) & U32_MASK for lane, word in zip(state, memory[start : start + 8], strict=True)]
        _mix(state)
        memory[start : start + 8] = state
    return tuple(memory)
