import math
from collections.abc import Mapping
from enum import IntEnum, IntFlag
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from protocol.codec import (
    F32,
    F64,
    HEX,
    U8,
    U16,
    U32,
    ClientText,
    Counted,
    DecodeError,
    EncodeError,
    Guid,
    Hashed,
    IfFlag,
    Named,
    Packed,
    ServerMessage,
    SizeOfRest,
    Span,
    Struct,
    Switch,
    Text,
    Vector,
    WideText,
)
from protocol.codec.cursor import Reader
from protocol.codec.display import format_fields, format_record, json_fields
from protocol.codec.layout import kind_of
from protocol.messages import Unreadable, decode, field_spans
from protocol.messages.movement import Interpreted, OneShot, UpdatePosition
from protocol.messages.objects import GameDescription, SetState


def written(annotation, value):
    out = bytearray()
    kind_of(annotation).write(out, value, {})
    return bytes(out)


def read(annotation, data):
    reader = Reader(data)
    value = kind_of(annotation).read(reader, {})
    assert reader.remaining == 0
    return value


@pytest.mark.parametrize(
    ("annotation", "value", "data"),
    [
        (Text, "", "00000000"),
        (Text, "Café", "0400436166e90000"),
        (ClientText, "café olé", "0800636166c3a9206f6cc3a90000"),
        (Packed, 0x7FFF, "ff7f"),
        (Packed, 0x12345678, "34927856"),
        (WideText, "Zoë", "035a006f00eb00"),
        (WideText, "a" * 200, "80c8" + "6100" * 200),
    ],
)
def test_known_bytes(annotation, value, data):
    assert written(annotation, value).hex() == data
    assert read(annotation, bytes.fromhex(data)) == value


@given(st.text(), st.sampled_from([ClientText, WideText]))
def test_any_text_of_ours_survives(text, annotation):
    assert read(annotation, written(annotation, text)) == text


def test_every_byte_of_server_text_survives():
    data = b"\x00\x01" + bytes(range(256)) + b"\0\0"
    assert written(Text, read(Text, data)) == data


def test_the_original_clients_accents_are_written_back_as_they_came():
    data = bytes.fromhex("0800636166e9206f6ce90000")
    assert read(ClientText, data) == "café olé"
    assert written(ClientText, read(ClientText, data)) == data


def test_a_table_keeps_its_senders_buckets_and_refuses_a_repeated_key():
    table = Annotated[Mapping[U8, U8], Hashed(8)]
    assert written(table, {1: 2}).hex() == "010008000102"
    assert written(table, read(table, bytes.fromhex("010040000102"))).hex() == "010040000102"
    with pytest.raises(DecodeError, match="repeats a key"):
        read(table, bytes.fromhex("0200080001020103"))


class Framed(Struct):
    size: Annotated[U8, SizeOfRest(excess=8)] = 0
    count: U8 = 0
    data: Annotated[bytes, Counted("count", excess=4)]
    tag: U8 = 1
    value: Annotated[int | str, Switch("tag", {1: U16, 2: Text})] = 0


def test_sizes_and_counts_follow_from_the_other_fields():
    record = Framed(data=b"ab")
    assert written(Framed, record).hex() == "0e066162010000"
    assert record.replace(data=b"", tag=2, value="hi") == read(Framed, bytes.fromhex("0e040202006869"))


def test_an_unknown_choice_is_named():
    with pytest.raises(DecodeError, match="no known layout for the tag 0x7"):
        read(Framed, bytes.fromhex("000407"))


def test_flags_follow_from_the_other_fields_through_both_words():
    game = GameDescription(name="Pet", class_id=1, item_type=0, value=5, pet_owner=7)
    assert (game.flags, game.description_flags, game.second_flags) == (0x8, 0x4000000, 0x8)
    assert game.replace(pet_owner=None) == GameDescription(name="Pet", class_id=1, item_type=0, value=5)


def test_replace_keeps_the_bits_that_describe_no_changed_field():
    stamps = dict.fromkeys(["instance_stamp", "position_stamp", "teleport_stamp", "force_position_stamp"], 0)
    airborne = UpdatePosition(guid=1, flags=0x70, cell=1, origin=(0, 0, 9), rotation_w=1, **stamps)
    assert airborne.replace(velocity=(0, 0, -1), rotation_z=0.5).flags == 0x31

    waving = Interpreted(forward=7, commands=[OneShot(command=0x87, stamp=1)] * 3)
    assert waving.replace(commands=waving.commands[:1]).flags == 0x82


def test_values_that_contradict_their_flags_are_refused():
    with pytest.raises(EncodeError, match=r"Interpreted\.forward: is missing"):
        written(Interpreted, Interpreted(flags=0x2))
    with pytest.raises(EncodeError, match=r"Interpreted\.forward: has a value"):
        written(Interpreted, Interpreted(flags=0, forward=7))


def test_a_number_out_of_range_is_refused_when_the_message_is_built():
    with pytest.raises(ValidationError, match="state_stamp"):
        SetState(guid=1, state=0, instance_stamp=0, state_stamp=0x10000)


def test_two_messages_cannot_share_a_code():
    with pytest.raises(TypeError, match="same code as SetState"):

        class Twin(ServerMessage, opcode=SetState.opcode):
            pass


SET_STATE = bytes.fromhex("4bf70000 07060080 0c000100 7d17 da96")


def test_spans():
    assert field_spans(SET_STATE, "s2c") == [
        Span(("guid",), 4, 8),
        Span(("state",), 8, 12),
        Span(("instance_stamp",), 12, 14),
        Span(("state_stamp",), 14, 16),
    ]
    assert field_spans(SET_STATE[:13], "s2c") == field_spans(SET_STATE, "s2c")[:2]


@pytest.mark.parametrize(
    ("body", "declared_as", "error"),
    [
        (b"\x4b", None, "too short for an opcode"),
        (b"\xb0\xf7\0\0", None, "too short for its envelope"),
        (b"\x34\x12\0\0", None, "unknown message type"),
        (SET_STATE[:13], "SetState", "instance_stamp needs 2 bytes at offset 12, but 1 remain"),
        (SET_STATE + b"ab", "SetState", "2 bytes left after the last field, at offset 16"),
        (
            bytes.fromhex("58f60000 00000000 01000000 01000050 0900"),
            "CharacterList",
            "characters.0.name needs 9 bytes at offset 18, but 0 remain",
        ),
        (
            bytes.fromhex("58f60000 00000000 ffffffff"),
            "CharacterList",
            "characters claims 4294967295 entries at offset 12, but 0 bytes remain",
        ),
    ],
)
def test_an_unreadable_message_keeps_its_bytes_and_says_why(body, declared_as, error):
    message = decode(body, "s2c")
    assert isinstance(message, Unreadable)
    assert (message.encode(), message.declared_as, message.error) == (body, declared_as, error)


class Fruit(IntEnum):
    APPLE = 0x41000003


class Taste(IntFlag):
    SWEET = 1
    SOUR = 2


class Shown(Struct):
    flags: Annotated[U8, HEX] = 0
    absent: Annotated[U32, IfFlag(0x1)] = 0
    fruits: Annotated[tuple[Annotated[U16, HEX, Named(Fruit, mask=0xFFFF)], ...], Counted(U8)] = (3, 4)
    taste: Annotated[U32, Named(Taste)] = 0x13
    owners: Annotated[Mapping[Guid, Text], Hashed(8)] = {0x50000001: "\x1b[2J\x9b\u202e\né"}
    where: Vector = (0.6000000238418579, 3.4028234663852886e38, 132.80084228515625)
    single: F32 = math.nan
    double: F64 = 1763490304.0


def test_values_are_spelled_out_for_people():
    assert dict(format_fields(Shown())) == {
        "flags": "0x00",
        "fruits": "[APPLE, 0x0004]",
        "taste": "SWEET|SOUR|0x10",
        "owners": r"{0x50000001: '\x1b[2J\x9b\u202e\né'}",
        "where": "(0.6, 3.4028235e+38, 132.80084)",
        "single": "nan",
        "double": "1763490304.0",
    }
    assert format_record(Framed(data=b"ab", tag=2, value="hi")) == "size=16 count=6 data=6162 tag=2 value='hi'"


def test_json_keeps_numbers_and_spells_out_only_what_it_cannot_hold():
    fields = json_fields(Shown(double=-math.inf))
    assert (fields["taste"], fields["fruits"], list(fields["owners"])) == (0x13, [3, 4], ["1342177281"])
    assert (fields["single"], fields["double"]) == ("NaN", "-Infinity")
