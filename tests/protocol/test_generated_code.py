"""The functions that are generated from a declaration agree with its interpreter."""

import inspect
import random
import traceback
from typing import Annotated

import pytest

from protocol.codec import U8, Counted, Struct, declared_messages, decode
from protocol.codec.display import format_record
from protocol.codec.layout import layout_of
from protocol.codec.reading import MAX_COMPILED_SIZE, READ_FAILURES, reader_of
from protocol.codec.repeats import MAX_LISTS
from protocol.messages.chat import SystemChat
from protocol.messages.objects import Appearance, ObjDescEvent, PartSwap, Sound
from tests.protocol.test_messages_properties import readable_bodies
from tests.support.codec_agreement import assert_generated_code_agrees


def damaged(body, rng):
    yield body + b"\0"
    yield body[:-1]
    yield body[: rng.randrange(len(body))]
    for _ in range(4):
        changed = bytearray(body)
        changed[rng.randrange(len(body))] = rng.choice([0, 1, 0x80, 0xFF, rng.randrange(256)])
        yield bytes(changed)


def test_on_sound_and_damaged_messages_of_every_type():
    rng = random.Random(1)
    for declared in declared_messages():
        for body in readable_bodies(declared, wanted=2):
            for each in (body, *damaged(body, rng)):
                assert_generated_code_agrees(each, declared.direction)


def test_the_generated_code_can_be_read_and_shows_in_tracebacks():
    line = "values['guid'], values['sound'], values['volume'] = unpack_IIf(data, at)"
    assert line in inspect.getsource(reader_of(Sound))
    assert "pack_IIf(values['guid']" in inspect.getsource(layout_of(Sound).writer)
    with pytest.raises(READ_FAILURES) as failure:
        reader_of(Sound)(b"", 0)
    assert line in "".join(traceback.format_exception(failure.value))


def test_fields_may_have_the_names_that_generated_code_uses():
    class Clashing(Struct):
        at: U8
        data: Annotated[tuple[Annotated[tuple[U8, ...], Counted(U8)], ...], Counted("at")]
        values: U8

    record, end = reader_of(Clashing)(bytes([2, 1, 7, 2, 8, 9, 5]), 0)
    assert (record, end) == (Clashing(at=2, data=((7,), (8, 9)), values=5), 7)


def test_a_list_that_comes_again_is_shared_and_one_that_only_starts_alike_is_not():
    def parts(*models):
        swaps = [PartSwap(part=0, model=0x01000000 + each) for each in models]
        sent = ObjDescEvent(guid=1, appearance=Appearance(parts=swaps), instance_stamp=0, appearance_stamp=0)
        received = decode(sent.encode(), "s2c")
        assert received == sent
        assert f"model=0x{swaps[-1].model:08X}}}]" in format_record(received)
        return received.appearance.parts

    assert parts(0x10000, 0x10001) is parts(0x10000, 0x10001)
    assert parts(0x10000, 0x10001) != parts(0x10000, 0x10002)  # They differ only after their first six bytes.
    first = parts(1)
    for model in range(2, 2 * MAX_LISTS):
        parts(model)
    assert parts(1) is not first


def test_a_message_too_long_for_generated_code_is_still_read():
    sent = SystemChat(text="a" * MAX_COMPILED_SIZE)
    assert decode(sent.encode(), "s2c") == sent
