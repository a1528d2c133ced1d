"""Real traffic, against what an independent decoder read from it."""

import hashlib
import io
import json
from operator import attrgetter

import pytest

from app.capture.reading import read_capture
from app.cli.decode import print_capture
from protocol.codec import Message, field_spans
from tests.support.outside_data import data_path, fail_unless_slice

CAPTURES = sorted(data_path("captures").glob("*.pcap"))
each_capture = pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.stem)


def under(prefix, *names, **renamed):
    return {name: f"{prefix}.{name}" for name in names} | {key: f"{prefix}.{name}" for key, name in renamed.items()}


def count(path):
    return lambda message: len(attrgetter(path)(message))


def attributes(message):
    names = ("strength", "endurance", "quickness", "coordination", "focus", "self_")
    values = {name.rstrip("_"): getattr(message.attributes, name) for name in names}
    return {name: [value.starting_value, value.ranks] for name, value in values.items()}


POSITION = under("position", "cell", "rotation", position="origin")
REPORT = POSITION | {
    f"{name}_sequence": f"stamps.{name}" for name in ("instance", "server_control", "teleport", "force_position")
}
APPEARANCE = {
    "palette_count": count("appearance.sub_palettes"),
    "texture_count": count("appearance.textures"),
    "model_count": count("appearance.parts"),
}
OBJECT_STAMPS = ("position", "movement", "state", "vector", "teleport", "server_control", "force_position", "instance")

# Where each of the reference decoder's keys is in our message, if not under the same name.
EVERYWHERE = {f"{name}_sequence": f"{name}_stamp" for name in OBJECT_STAMPS} | {
    "order_sequence": "sequence",
    "sequence": "stamp",
    "slot_index": "placement",
    "slot": "location",
    "defender_name": "name",
    "int_properties": "ints",
    "int64_properties": "int64s",
    "bool_properties": "bools",
    "float_properties": "floats",
    "string_properties": "strings",
    "spell_count": count("spells"),
}
BY_MESSAGE = {
    "AttackerNotification": {"damage_fraction": "fraction", "attack_conditions": "conditions"},
    "AutonomousPosition": REPORT,
    "CharacterCreateResponse": {"response_type": "code"} | under("character", "guid", "name", "seconds_until_deletion"),
    "CharacterList": {
        "num_allowed_characters": "slots",
        "use_turbine_chat": "turbine_chat",
        "has_throneof_destiny": "throne_of_destiny",
        "characters": lambda message: [{"guid": each.guid, "name": each.name} for each in message.characters],
    },
    "CharacterTitle": {"current_title": "current"},
    "CreateObject": APPEARANCE
    | {f"{name}_sequence": f"physics.stamps.{name}" for name in OBJECT_STAMPS}
    | {key: f"physics.{path}" for key, path in POSITION.items()}
    | under("physics", "setup", "motion_table", "scale", physics_flags="flags", physics_state="state")
    | under("physics", parent="parent.guid", visual_desc_sequence="stamps.appearance")
    | under("game", "name", "item_type", "description_flags", "usable", "use_radius", "burden", "value", "wielder")
    | under("game", "stack_size", "max_stack_size", "container", weenie_class="class_id", weenie_flags="flags")
    | under("game", valid_slots="valid_locations", wielded_slot="wielded_location"),
    "DDDInterrogation": {"servers_region": "region", "product_id": "product"},
    "FriendsListUpdate": {"type": "change"},
    "HouseStatus": {"notice_type": "error"},
    "Jump": REPORT,
    "MagicUpdateEnchantment": under("enchantment", "spell", "layer", "duration", "caster", power_level="power")
    | under("enchantment", stat_mod_type="type", stat_mod_key="key", stat_mod_value="value"),
    "MoveToState": REPORT
    | under("motion", "hold_key", motion_flags="flags", style="stance", forward_command="forward", turn_command="turn"),
    "ObjDescEvent": APPEARANCE | {"visual_desc_sequence": "appearance_stamp"},
    "PlayerDescription": {
        "name": lambda message: message.strings[1],
        "attributes": attributes,
        "vitals": lambda message: {
            name: getattr(message.attributes, name).current for name in ("health", "stamina", "mana")
        },
        "skill_count": count("skills"),
        "inventory": lambda message: [item.guid for item in message.inventory],
        "equipped": lambda message: [[item.guid, item.location] for item in message.equipped],
    },
    "QueryItemManaResponse": {"mana": "fraction"},
    "Script": {"script_type": "script"},
    "ServerName": {"connections": "online", "max_connections": "limit", "world_name": "name"},
    "SetState": {"physics_state": "state"},
    "SetTurbineChatChannels": {f"{name}_chat_room_id": name for name in ("general", "trade", "roleplay", "olthoi")}
    | {
        "allegiance_room_id": "allegiance",
        "lfgchat_room_id": "looking_for_group",
        "society_chat_room_id": "society",
        "society_celestial_hand_chat_room_id": "celestial_hand",
        "society_eldrich_web_chat_room_id": "eldrytch_web",
        "society_radiant_blood_chat_room_id": "radiant_blood",
    },
    "Sound": {"sound_type": "sound"},
    "TargetedMeleeAttack": {"guid": "target"},
    "UpdateHealth": {"health": "fraction"},
    "UpdateMotion": {"command_count": count("movement.commands")}
    | under("movement", "stance", "style", "forward_speed", "turn_speed", "cell", "run_rate", "target")
    | under("movement", movement_type="type", option_flags="motion_flags", position="origin")
    | under("movement", forward_command="forward", turn_command="turn", sticky_object="sticky_target")
    | under("movement.parameters", "distance_to_object", "fail_distance", "speed", move_flags="flags")
    | under("movement.parameters", "walk_run_threshold", "desired_heading"),
    "UpdatePosition": POSITION | {"position_flags": "flags"},
    "VectorUpdate": {"omega": "angular_velocity"},
    "ViewContents": {"items": lambda message: [item.guid for item in message.contents]},
}


def our_value(message, key):
    """A key that leads nowhere raises, so none goes unchecked."""
    way = BY_MESSAGE.get(type(message).__name__, {}).get(key) or EVERYWHERE.get(key, key)
    return json.loads(json.dumps(way(message) if callable(way) else attrgetter(way)(message)))


def expected_lines(capture):
    return [json.loads(line) for line in capture.with_suffix(".expected.jsonl").read_text("utf-8").splitlines()]


@each_capture
def test_every_message_decodes_agrees_and_encodes_back(capture):
    for record, expected in zip(read_capture(capture, fail_unless_slice), expected_lines(capture), strict=True):
        message = record.message
        assert isinstance(message, Message), message
        listed = expected.get("fields", {}) | expected.get("layout_fields", {})

        assert {key: our_value(message, key) for key in listed} == listed, record
        assert (message.opcode, message.sub_opcode) == (expected["opcode"], expected.get("sub_opcode"))
        assert message.queue == expected["queue"]
        assert message.encode() == record.body


@each_capture
def test_what_was_read_passes_validation(capture):
    for record in read_capture(capture, fail_unless_slice):
        assert record.message.replace() == record.message


@each_capture
def test_spans_account_for_every_byte_but_codes_and_padding(capture):
    for record in read_capture(capture, fail_unless_slice):
        rest = bytearray(record.body)
        for span in field_spans(record.body, record.direction):
            rest[span.start : span.end] = bytes(span.end - span.start)
        codes = record.message.opcode.to_bytes(4, "little") + (record.message.sub_opcode or 0).to_bytes(4, "little")

        assert rest.replace(b"\0", b"") == codes.replace(b"\0", b""), record


@each_capture
def test_json_output_matches_the_listing(capture):
    out = io.StringIO()
    print_capture(capture, as_json=True, out=out, warn=fail_unless_slice)

    for text, expected in zip(out.getvalue().splitlines(), expected_lines(capture), strict=True):
        line = json.loads(text)
        for key in ("packet", "direction", "opcode", "sub_opcode"):
            assert line[key] == expected.get(key)
        assert line["time"] == pytest.approx(expected["time"], abs=1e-6)
        assert hashlib.sha1(bytes.fromhex(line["hex"])).hexdigest() == expected["sha1"]
        assert line["error"] is None


@each_capture
def test_plain_output_has_one_printable_line_for_each_message(capture):
    out = io.StringIO()
    print_capture(capture, as_json=False, out=out, warn=fail_unless_slice)
    lines = out.getvalue().splitlines()

    assert len(lines) == len(expected_lines(capture))
    assert all(line.isprintable() for line in lines)
