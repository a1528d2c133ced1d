"""Any input gives a value or our own error."""

from random import Random

import pytest

from tests.fuzz.targets import TARGETS

pytestmark = pytest.mark.filterwarnings("error")

TRIES = 200
_WORDS = (bytes(4), b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0\0\xc0\x7f", b"\0\0\x80\x7f", b"\0\0\x10\0")
_PIECES = (b"9" * 5000, b"[" * 600, b"(" * 600, b" " * 2000, b"*a" * 200, b"1e999", b"\\u0000", "²٣İ\u2028".encode())


def damaged(dice, data):
    for _ in range(dice.choice([1, 1, 2, 4])):
        at, elsewhere = dice.randint(0, len(data)), dice.randint(0, len(data))
        put, replaced = dice.choice(
            [
                (dice.randbytes(1), 1),
                (dice.choice(_WORDS), 4),
                (dice.choice(_PIECES), 0),
                (data[elsewhere : elsewhere + dice.randrange(60)], 0),
                (b"", dice.choice([1, 4, len(data)])),
            ]
        )
        data = data[:at] + put + data[at + replaced :]
    return data


@pytest.mark.parametrize("name", TARGETS)
def test_sound_and_damaged_input(name):
    dice, (parse, samples) = Random(name), TARGETS[name]
    sound = samples()
    for data in (*sound, *(damaged(dice, dice.choice(sound)) for _ in range(TRIES))):
        parse(data)
