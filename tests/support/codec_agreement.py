"""Compares the codec's generated functions with its interpreter."""

import json
import pickle

from protocol.codec import Message, Struct
from protocol.codec.display import format_fields, format_record, json_fields
from protocol.codec.json_text import json_record
from protocol.codec.layout import layout_of
from protocol.codec.message import identify, interpret
from protocol.codec.reading import READ_FAILURES, reader_of
from protocol.codec.tree import walk


def exactly(value):
    """Unlike ==, this tells subclasses, bucket counts and zeros of either sign apart, and lets NaN equal itself."""
    if isinstance(value, Struct):
        return type(value), exactly(value.__dict__)
    if isinstance(value, dict):
        return getattr(value, "buckets", None), exactly(tuple(value.items()))
    return [*map(exactly, value)] if isinstance(value, tuple) else pickle.dumps(value)


def assert_generated_code_agrees(body, direction):
    """It calls the generated functions directly, since `decode` and `encode` would cover for one that fails."""
    if not (declared := identify(body, direction)[2]):
        return
    expected = interpret(body, direction)
    try:
        message, end = reader_of(declared)(body, 4)
    except READ_FAILURES:
        message = end = None
    assert (end == len(body)) == isinstance(expected, Message)
    if isinstance(expected, Message):
        assert exactly(message) == exactly(expected)
        records = [message, *(node.value for _, node in walk(message) if isinstance(node.value, Struct))]
        for record in {type(each): each for each in records}.values():
            _assert_written_and_shown_alike(record)


def _assert_written_and_shown_alike(record):
    layout, generated, interpreted = layout_of(type(record)), bytearray(), bytearray()
    layout.writer(generated, record)
    layout.write_from(0, interpreted, record)
    assert generated == interpreted
    assert format_record(record) == " ".join(f"{name}={text}" for name, text in format_fields(record))
    assert json_record(record) == json.dumps(json_fields(record))
