"""Bytes that ACE wrote or judged.

Each message is built from the listed values, with its flags and counts left to the codec, and must equal both the
bytes and their decoding. A listed key that no field takes is a validation error.
"""

import pytest

from protocol.codec import U32, ClientText, Message, Packed, PackedId, Text, declared_messages
from protocol.codec.cursor import Reader
from protocol.codec.layout import kind_of
from protocol.link.fragments import Reassembler
from protocol.link.packet import parse_packet
from protocol.messages import decode, movement, objects
from tests.support.outside_data import load_json

CLASSES = {declared.__name__: declared for declared in declared_messages()}


def each(vectors, *kinds):
    cases = [case for case in load_json(f"vectors/{vectors}.json")["cases"] if not kinds or case["kind"] in kinds]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.get("name") or case["kind"])


def renamed(fields, **names):
    return {names.get(key) or key.replace("_seq", "_stamp"): value for key, value in fields.items()}


def take(fields, *names):
    return {name: fields.pop(name) for name in names if name in fields}


def take_stamps(fields):
    return {key.removesuffix("_seq"): fields.pop(key) for key in list(fields) if key.endswith("_seq")}


def positional(model, values):
    return model(**dict(zip(model.model_fields, values, strict=True)))


def position(fields):
    return movement.Position(**renamed(fields, rotation_wxyz="rotation"))


def one_shot(command, seq, autonomous, speed):
    return movement.OneShot(command=command, stamp=seq | autonomous << 15, speed=speed)


def movement_data(fields):
    fields = renamed(
        fields, target_guid="target", sticky_guid="sticky_target", target_heading="heading", params_flags="flags"
    )
    if fields["type"] == 0:
        return movement.Interpreted(**fields | {"commands": [one_shot(**each) for each in fields.get("commands", ())]})
    model = {6: movement.MoveToObject, 7: movement.MoveToPosition, 8: movement.TurnToObject, 9: movement.TurnToHeading}
    parameters = take(fields, *movement.MoveParameters.model_fields)
    return model[fields["type"]](parameters=parameters, **fields)


def assert_is(case, message):
    body = bytes.fromhex(case["hex"])
    assert decode(body, "s2c") == message
    assert message.encode() == body
    assert (message.opcode, message.queue) == (case["opcode"], case["queue"])


@each("primitives")
def test_primitives(case):
    kind = {"string16": kind_of(Text), "packed_dword": kind_of(Packed), "packed_id": PackedId(case.get("type_base"))}[
        case["kind"]
    ]
    data, out = bytes.fromhex(case["hex"]), bytearray()
    reader = Reader(data)
    value = kind.read(reader, {})
    kind.write(out, value, {})

    # What Windows-1252 lacks, ACE replaces with a look-alike or a question mark.
    assert value == {"Łódź": "Lódz", "日本": "??"}.get(case["value"], case["value"])
    assert (reader.remaining, out) == (0, data)


@each("update_position")
def test_update_position(case):
    fields = renamed(case["fields"])
    rotation = {f"rotation_{axis}": part for axis, part in zip("wxyz", fields.pop("rotation_wxyz"), strict=True)}
    assert_is(case, movement.UpdatePosition(**fields, **rotation))


@each("update_motion")
def test_update_motion(case):
    fields = renamed(case["fields"])
    assert_is(case, movement.UpdateMotion(**fields | {"movement": movement_data(fields["movement"])}))


@each("create_object")
def test_create_object(case):
    fields = renamed(case["fields"], model="appearance", weenie="game")
    lists = {"sub_palettes": objects.SubPalette, "textures": objects.TextureSwap, "parts": objects.PartSwap}
    appearance = {
        key: [positional(lists[key], entry) for entry in value] if key in lists else value
        for key, value in fields["appearance"].items()
    }
    if not appearance["sub_palettes"]:
        assert appearance.pop("palette") == 0  # listed, though it is not on the wire
    physics = dict(fields["physics"])
    stamps = renamed(take_stamps(physics), visual_desc="appearance")
    parts = {
        "movement": movement_data,
        "position": position,
        "parent": lambda parent: positional(objects.Attachment, parent),
        "children": lambda children: [positional(objects.Attachment, child) for child in children],
    }
    physics = {key: parts[key](value) if key in parts else value for key, value in physics.items()}
    physics = renamed(physics, omega="angular_velocity") | {"stamps": stamps}
    model = {0xF745: objects.CreateObject, 0xF7DB: objects.UpdateObject}[case["opcode"]]

    assert_is(case, model(**fields | {"appearance": appearance, "physics": physics}))


OUR_NAMES = {
    "PublicUpdateInstanceID": "PublicUpdateInstanceId",
    "ServerMessage": "SystemChat",
    "DDD_Interrogation": "DDDInterrogation",
    "Tell": "HearTell",
}
OUR_KEYS = {
    "seq": "stamp", "property": "key", "vital": "key", "current": "value", "stack_size": "size", "max": "limit",
    "omega": "angular_velocity", "parent_guid": "parent", "sender": "sender_name", "sender_guid": "sender",
    "target_guid": "target", "trailing": "secret_flags", "defender": "name", "player_guid": "recipient",
    "event_seq": "sequence", "seconds_disabled": "seconds_until_deletion",
}  # fmt: skip


@each("messages")
def test_messages(case):
    name = case["name"].removeprefix("GameEvent ").split()[0]
    model, fields = CLASSES[OUR_NAMES.get(name, name)], renamed(case["fields"], **OUR_KEYS)
    if name == "CharacterError":
        fields = renamed(fields, error="code")
    elif name == "CharacterList":
        fields["characters"] = [renamed(character, **OUR_KEYS) for character in fields["characters"]]
    elif name == "CharacterCreateResponse":
        fields["character"] = take(fields, "guid", "name", "seconds_until_deletion") or None

    assert model.sub_opcode == fields.pop("event_type", None)
    assert_is(case, model(**fields))


def read_as_ace_did(case):
    body = bytes.fromhex(case["hex"])
    message = decode(body, "c2s")
    assert type(message).__name__ == case["kind"]
    assert message.encode() == body
    return message, dict(case["ace_read"])


@each("client_messages", "MoveToState")
def test_move_to_state(case):
    message, read = read_as_ace_did(case)
    commands = [one_shot(**command) for command in read.pop("commands")]

    assert message.position == position(read.pop("position"))
    assert message.stamps == movement.ReportStamps(**take_stamps(read))
    assert message.contact == read.pop("contact") | read.pop("standing_long_jump") << 1
    assert message.motion.flags & 0x7FF == read.pop("flags")
    # ACE reports an absent value as 0.
    assert message.motion == movement.RawMotion(commands=commands, **{key: read[key] or None for key in read})
    assert len(message.encode()) == case["bytes_consumed"]


@each("client_messages", "AutonomousPosition")
def test_autonomous_position(case):
    message, read = read_as_ace_did(case)

    assert read | {"position": position(read["position"])} == {"position": message.position, "contact": message.contact}
    assert len(message.encode()) == case["bytes_consumed"]


@each("client_messages", "Jump")
def test_jump(case):
    message, read = read_as_ace_did(case)

    assert read == {"extent": message.extent, "velocity": list(message.velocity)}


@each("client_messages", "string16")
def test_text_is_written_in_a_form_that_ace_reads(case):
    data, out = bytes.fromhex(case["hex"]), bytearray()
    reader = Reader(data)
    text = kind_of(ClientText).read(reader, {})
    kind_of(ClientText).write(out, str(text), {})

    assert kind_of(U32).read(reader, {}) == 0x11223344
    if "ace_error" in case:
        assert text == "café olé"
        assert out != data[:-4]
    else:
        assert case["ace_read"] == {"text": text, "next_u32": 0x11223344}
        assert (out, reader.offset) == (data[:-4], case["bytes_consumed"])


@each("live_transcripts")
def test_every_message_of_a_live_server(case):
    reassemblers, opcodes = {"s2c": Reassembler(), "c2s": Reassembler()}, []
    for datagram in case["datagrams"]:
        direction = "s2c" if datagram["sender"] == "ace" else "c2s"
        for fragment in parse_packet(bytes.fromhex(datagram["hex"])).fragments:
            if body := reassemblers[direction].add(fragment):
                message = decode(body, direction)
                assert isinstance(message, Message), message
                assert message.encode() == body
                if direction == "s2c":
                    assert message.queue == fragment.queue
                    opcodes.append(message.opcode)

    assert opcodes == case["server_message_opcodes"]
