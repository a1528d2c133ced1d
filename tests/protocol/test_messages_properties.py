"""What holds for every declared message, whatever its bytes."""

import json
import pkgutil
import random
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

import acdream.messages
import protocol.messages
from protocol.codec import GameAction, GameEvent, Message, Named, Struct, Switch, declared_messages
from protocol.codec.cursor import Reader
from protocol.codec.display import format_record, json_fields
from protocol.codec.layout import layout_of
from protocol.codec.marks import NamedOnDemand
from protocol.messages import Unreadable, decode, field_spans

DECLARED = declared_messages()


def envelope(declared):
    counters = 8 if issubclass(declared, GameEvent) else 4 if issubclass(declared, GameAction) else 0
    sub_opcode = b"" if declared.sub_opcode is None else declared.sub_opcode.to_bytes(4, "little")
    return declared.opcode.to_bytes(4, "little") + bytes(counters) + sub_opcode


def readable_bodies(declared, wanted=4):
    """Mostly zeros and small numbers, so that counts stay small, cut where the declaration ends."""
    rng = random.Random(declared.__name__)
    for _ in range(500):
        zeros = rng.choice([0.3, 0.3, 0.7, 0.7, 0.9, 0.99])
        choices = [1, 1, 2, 5, 5 << 8, rng.getrandbits(32)]
        words = (0 if rng.random() < zeros else rng.choice(choices) for _ in range(120))
        body = envelope(declared) + b"".join(word.to_bytes(4, "little") for word in words)
        message = decode(body, declared.direction)
        if isinstance(message, Unreadable) and message.field is None:
            body = body[: int(message.reason.split()[-1])]
            message = decode(body, declared.direction)
        if isinstance(message, Message):
            # Encoding once zeroes the padding.
            yield message.encode()
            wanted -= 1
            if not wanted:
                return
    pytest.fail(f"no bytes were found that {declared.__name__} accepts")


def assert_spans_nest(spans, length):
    """Each lies within its parent, and after its elder sibling."""
    bounds = {span.path: span for span in spans}
    ends = {}
    for path, start, end in spans:
        parent = bounds.get(path[:-1])
        assert ends.get(path[:-1], 4) <= start <= end <= length
        assert parent is None or parent.start <= start <= end <= parent.end
        ends[path[:-1]] = end


@pytest.mark.parametrize("topic", sorted({declared.__module__ for declared in DECLARED}))
def test_every_message_reads_writes_validates_and_shows(topic):
    for declared in (declared for declared in DECLARED if declared.__module__ == topic):
        for body in readable_bodies(declared):
            message = decode(body, declared.direction)

            assert type(message) is declared
            assert message.encode() == body
            assert json_fields(message.replace()) == json_fields(message)
            assert format_record(message).isprintable()
            assert list(json.loads(json.dumps(json_fields(message), allow_nan=False))) == list(declared.model_fields)
            assert_each_span_holds_its_field(message, body)


def assert_each_span_holds_its_field(message, body):
    spans = field_spans(body, message.direction)
    assert_spans_nest(spans, len(body))
    kinds = {(field.name,): field.kind for field in layout_of(type(message)).fields}
    for path, start, end in (span for span in spans if span.path in kinds):
        reader = Reader(body[:end], start)
        assert repr(kinds[path].read(reader, message.__dict__)) == repr(getattr(message, path[0]))
        assert reader.remaining == 0


def test_damaged_messages_never_raise():
    rng = random.Random(1)
    for declared in DECLARED:
        for body in readable_bodies(declared, wanted=2):
            for _ in range(6):
                damaged = bytearray(body[: rng.choice([None, rng.randrange(len(body))])])
                for _ in range(rng.randrange(4) if damaged else 0):
                    damaged[rng.randrange(len(damaged))] = rng.choice([0x80, 0xFF, rng.randrange(256)])
                assert_decodes_somehow(bytes(damaged), declared.direction)


@given(st.sampled_from(DECLARED), st.booleans(), st.binary(max_size=200))
def test_any_bytes_give_a_message_or_an_unreadable(declared, enveloped, data):
    assert_decodes_somehow(envelope(declared) + data if enveloped else data, declared.direction)


def assert_decodes_somehow(body, direction):
    message = decode(body, direction)
    if isinstance(message, Unreadable):
        assert message.encode() == body
        assert message.error
    else:
        assert type(decode(message.encode(), direction)) is type(message)
        assert format_record(message).isprintable()
        assert_spans_nest(field_spans(body, direction), len(body))


def test_message_names_are_unique():
    assert len({declared.__name__ for declared in DECLARED}) == len(DECLARED)


def types_within(annotation):
    """Yields every struct and enumeration that an annotation holds, at any depth."""
    if isinstance(annotation, Named):
        yield annotation.names
    elif isinstance(annotation, NamedOnDemand):
        yield annotation.load()
    elif isinstance(annotation, type) and issubclass(annotation, Struct):
        yield annotation
        for field in annotation.model_fields.values():
            for part in (field.annotation, *field.metadata):
                yield from types_within(part)
    for part in annotation.choices.values() if isinstance(annotation, Switch) else get_args(annotation):
        yield from types_within(part)


def test_every_message_is_public_with_the_structs_and_enumerations_in_it():
    needed = {each for declared in DECLARED for each in types_within(declared)}
    assert needed > {*DECLARED, acdream.messages.Position, acdream.messages.PhysicsState, acdream.messages.IntKey}
    assert [each for each in needed if getattr(acdream.messages, each.__name__, None) is not each] == []


def test_every_topic_is_known_to_decode_and_rare_ones_load_on_first_need():
    for topic in pkgutil.iter_modules(protocol.messages.__path__):
        import_module(f"protocol.messages.{topic.name}")
    script = """
import sys
from protocol.codec import declared_messages
from protocol.messages import decode
print("protocol.messages.trade" in sys.modules)
print(type(decode(bytes.fromhex("b1f70000 01000000 fb010000"), "c2s")).__name__, len(declared_messages()))
"""
    root = Path(protocol.__file__).parents[1]
    result = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)

    assert result.stdout.split() == ["False", "DeclineTrade", str(len(declared_messages()))]
