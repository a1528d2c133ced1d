"""Layouts that are easy to get wrong.

The hexadecimal bodies are real traffic. The others are put together here, word by word, from what ACE writes or the
original client is known to send.
"""

import struct

import pytest

from protocol.codec import EncodeError
from protocol.codec.display import format_record, json_fields
from protocol.errors import describe_error
from protocol.messages import Unreadable, channels, decode, redact
from protocol.messages.allegiance import Allegiance, Member, Vassal
from protocol.messages.chat import Talk
from protocol.messages.data_files import DDDInterrogationResponse, FileIterations
from protocol.messages.movement import Position
from protocol.messages.options import WindowProperty
from protocol.messages.player import PlayerDescription

ALICE, BOB, CAROL, ITEM = 0x50000001, 0x50000002, 0x50000003, 0x80000001
NOWHERE = struct.pack("<I7f", 0, 0, 0, 0, 1, 0, 0, 0)


def wire(*parts):
    """Integers are 32-bit, floats are doubles, and strings are counted and padded."""
    out = b""
    for part in parts:
        if isinstance(part, str):
            out += struct.pack("<H", len(part)) + part.encode("cp1252") + bytes(-(2 + len(part)) % 4)
        elif isinstance(part, float):
            out += struct.pack("<d", part)
        else:
            out += part if isinstance(part, bytes) else struct.pack("<I", part & 0xFFFFFFFF)
    return out


def shorts(*values):
    return struct.pack(f"<{len(values)}H", *values)


def singles(*values):
    return struct.pack(f"<{len(values)}f", *values)


def wide(text):
    return bytes([len(text)]) + text.encode("utf-16-le")


def read(direction, *parts):
    body = wire(*parts)
    message = decode(body, direction)
    assert not isinstance(message, Unreadable), message
    assert message.encode() == body
    return message


def event(code, *parts):
    return read("s2c", 0xF7B0, ALICE, 1, code, *parts)


def action(code, *parts):
    return read("c2s", 0xF7B1, 1, code, *parts)


def test_the_original_clients_data_files():
    body = """e6f70000 01000000 03000000 00000000 01000000 18080000 e8f7ffff 01000000 01000000 03000000 e2030000
        1efcffff 01000000 01000000 02000000 d6030000 2afcffff 01000000 00000000 00000000"""
    files = read("c2s", bytes.fromhex(body)).files
    assert [(file.total, file.runs) for file in files] == [(2072, (-2072, 1)), (994, (-994, 1)), (982, (-982, 1))]


@pytest.mark.parametrize(("total", "runs"), [(0, ()), (1, (1,)), (8, (-5, 1, 7, -2, 10))])
def test_an_iteration_list_is_as_long_as_its_total_needs(total, runs):
    assert read("c2s", 0xF7E6, 1, 1, 0, 1, total, *runs, 0, 0).files[0].runs == runs


def test_iterations_that_do_not_add_up_are_not_sent():
    with pytest.raises(EncodeError, match="total of 5"):
        DDDInterrogationResponse(files=[FileIterations(type=0, id=1, total=5, runs=(1,))]).encode()


def test_a_download_counts_its_own_size_field():
    assert read("s2c", 0xF7E2, 1, 2, 1, 0xA9B4FFFF, 9, b"\0", 3, 7, b"abc").data == b"abc"


# A new character's options as the original client saved them, with the list of 17 windows cut to 2.
SAVED_OPTIONS = bytes.fromhex(
    "60060000 4aa5c450" + "00000000" * 8 + "ff3f0000 00879402 02000000 0001 8c000010 8c000010 02000000"
    "8b000010 0000 8b000010 0001 8a000010 8a000010 00 00"
)


def test_a_window_layout_comes_back_inside_the_players_description():
    options = action(0x01A1, SAVED_OPTIONS).options
    player = event(0x0013, 0, 10, 0, 1, SAVED_OPTIONS, 1, ITEM, 1, 0)
    (setting,) = options.interface.settings[0].value[1].settings

    assert (setting.id, setting.value) == (WindowProperty.VISIBLE, 0)
    assert player.options == options
    assert [item.guid for item in player.inventory] == [ITEM]


@pytest.mark.parametrize(
    ("title", "literal"),
    [(b"\1" + wide("Tells") + b"\1\0\0\0" + b"\0\0", "Tells"), (wire(b"\0", 5, 0x23000001, b"\0\0\0"), None)],
)
def test_a_chat_windows_title(title, literal):
    windows = wire(0x1000008C, 0x1000008C, 1, 0x1000008B, b"\0\1", 0x1000008D, 0x1000008D, title)
    interface = wire(2, b"\0\1", windows)
    options = action(0x01A1, 0x200, 0, 0, interface, bytes(-len(interface) % 4)).options

    assert options.interface.settings[0].value[0].settings[0].value.literal == literal


@pytest.mark.parametrize(("carried", "worn"), [(0, 0), (1, 0), (0, 1), (4, 1), (7, 2), (30, 9)])
def test_an_unknown_window_setting_costs_only_the_layout(carried, worn):
    layout = wire(2, b"\0\1", 0x10000099, 0x10000099, b"\7\0", 0)
    inventory = wire(carried, *(wire(ITEM + number, 0) for number in range(carried)))
    equipped = wire(worn, *(wire(ITEM + 50 + number, 1 << number, 0) for number in range(worn)))
    player = event(0x0013, 0, 10, 0, 1, 0x200, 0, 0, layout, inventory, equipped)

    assert (player.options.interface, len(player.inventory), len(player.equipped)) == (layout, carried, worn)
    assert action(0x01A1, 0x200, 0, 0, layout).options.interface == layout


def test_a_player_with_vitae_and_a_cooldown():
    def enchantment(spell):
        return wire(shorts(spell, 0, 1, 1), 30, -5.0, -1.0, ALICE, singles(0, -666), 0.0, 0x800000, 0, singles(0.5), 0)

    registry = wire(0xC, 1, enchantment(0x8001), enchantment(666))
    enchantments = event(0x0013, 0, 10, 0x200, 1, registry, 0, 0, 0, 0, 0).enchantments

    assert (enchantments.cooldowns[0].spell, enchantments.vitae.spell, enchantments.vitae.value) == (0x8001, 666, 0.5)


def test_a_default_player_has_the_parts_that_ace_always_sends():
    expected = wire(0, 10, 0x3, 1, 0x1FF, bytes(6 * 12 + 3 * 16), shorts(0, 32), 0x460, 0, *[0] * 8, 0x3FFF, 0, 0, 0)
    assert PlayerDescription().encode()[16:] == expected


def test_a_vendors_stock_and_a_purchase():
    taper = wire(0x8, "Taper", shorts(20631, 0x1234), 0x1000, 0x10, 22)
    vendor = event(
        0x0062, BOB, 0x1000, 0, 100_000, 1, singles(0.5, 1.5), 0, 0, "", 2, -1, ITEM, taper, 0xFF000005, 9, taper
    )

    assert [(goods.amount, goods.description.value) for goods in vendor.stock] == [(-1, 22), (5, 22)]
    assert action(0x005F, BOB, 1, 3, ITEM, 0).goods[0].amount == 3
    assert action(0x005F, BOB, 1, 3, ITEM).currency is None
    assert action(0x0060, BOB, 1, 1, ITEM).goods[0].guid == ITEM


def test_accepting_a_trade_lists_both_offers():
    accept = action(0x01FA, BOB, 0.0, 2, 1, 1, 0, 1, ITEM, 0, 0)
    assert ([item.guid for item in accept.offered], accept.partner_offered) == ([ITEM], ())


def test_a_fellowship():
    fellow = wire(0, 0, 12, 50, 60, 70, 45, 55, 65, 0x10, "Bob")
    locks = wire(shorts(1, 32), "quest", 0, 0, 0, 1234, 1)
    fellowship = event(0x02BE, shorts(1, 16), BOB, fellow, "Crew", BOB, 1, 1, 0, 1, shorts(1, 32), CAROL, 99, locks)

    assert fellowship.fellowship.members[BOB] == event(0x02C0, BOB, fellow, 3).fellow
    assert (fellowship.fellowship.members[BOB].mana, fellowship.fellowship.locks["quest"].time) == (65, 1234)
    assert event(0x02BE).fellowship is None


@pytest.mark.parametrize("listed", [0, 1, 3])
def test_an_allegiance_counts_its_monarch_with_the_vassals(listed):
    member = wire(BOB, 0, 0, 0xD, b"\1\2", shorts(1), 20, shorts(5, 6), 0, 0, "Bob")
    members = [member, ALICE, member, ALICE, member][: max(0, 2 * listed - 1)]
    details = wire(shorts(0, 256), 0, 0, 0, 0, 0, "", "", 7, NOWHERE, "Realm", 0, 0, 0)
    allegiance = event(0x0020, 2, 3, 2, shorts(listed, 11), details, *members).allegiance

    bob = Member(guid=BOB, flags=0xD, gender=1, heritage=2, rank=1, level=20, loyalty=5, leadership=6, name="Bob")
    people = {"monarch": bob, "vassals": [Vassal(patron=ALICE, member=bob)] * (listed - 1)} if listed else {}
    nowhere = Position(cell=0, origin=(0, 0, 0))
    assert allegiance == Allegiance(
        total_members=3, total_vassals=2, chat_room=7, hometown=nowhere, name="Realm", **people
    )


def test_houses():
    price = wire(1, 300_000, 0, 273, "Pyreal", "Pyreals")

    assert event(0x021D, ITEM, 7, 0, 1, 20, -1, -1, -1, 0, 1, "", price, 0).price[0].due == 300_000
    assert event(0x0225, 5, 6, 2, 0, 0, price, NOWHERE).rent[0].plural_name == "Pyreals"
    assert event(0x0248, b"\7", ITEM, 0x10000002, 0, 0, shorts(1, 768), BOB, 1).restrictions.guests == {BOB: 1}
    assert event(0x0257, 0x10000002, 0, 0, shorts(1, 64), BOB, 1, "Bob", 1, CAROL).guests[BOB].name == "Bob"


def test_a_book_with_and_without_its_text():
    author = wire(BOB, "Bob", "", 0xFFFF0002)
    book = event(0x00B4, ITEM, 9, 9, 1000, 2, author, 0, 0, author, 1, 0, "Once", "For you", BOB, "Bob")
    assert ([page.text for page in book.pages], book.inscription) == ([None, "Once"], "For you")


def test_an_appraisal_with_every_profile():
    creature = wire(0x9, 40, 50, *range(1, 11), shorts(1, 0))
    weapon = wire(1, 30, 44, 12, 0.5, 1.0, 0.9, 1.0, 1.1, 0)
    profiles = wire(singles(*range(8)), creature, weapon, 1, 2, 3, shorts(1, 1, 2, 2, 3, 3), *range(9))
    appraisal = event(0x00C9, ITEM, 0x5FF0, 1, shorts(1, 8), 8, 0x06001234, 1, 0x80000005, profiles)

    assert (appraisal.data_ids, appraisal.spells) == ({8: 0x06001234}, (0x80000005,))
    assert (appraisal.armor.electric, appraisal.creature.stats.max_mana, appraisal.weapon.offense) == (7, 10, 1.1)
    assert (appraisal.weapon_highlights.changed, appraisal.resistance_highlights.changed) == (2, 3)
    assert (appraisal.hook.ammo_type, appraisal.armor_levels.foot) == (3, 8)


def test_being_hit():
    hit = event(0x01B2, "Rat", 2, 0.25, 5, 8, 1, 4, 0)
    assert (hit.damage, hit.body_part, hit.critical, hit.conditions) == (5, 8, 1, 4)


@pytest.mark.parametrize("excess", [0, 8])
def test_a_room_line_is_read_whether_or_not_its_sizes_are_overstated(excess):
    payload = wire(2, wide("Bob"), wide("héllo"), 12, BOB, 0, 2)
    routing = wire(1, 0xB00B5, 1, 0xB00B5, 0)
    line = read("s2c", 0xF7DE, len(payload) + 32 + excess, 1, 1, routing, len(payload) + excess, payload)

    assert (line.payload.sender_name, line.payload.text, line.payload.speaker.guid) == ("Bob", "héllo", BOB)
    assert line.replace(payload=line.payload).size == len(payload) + 32 + 8


@pytest.mark.parametrize("length", [128, 255, 256, 300, 1024])
def test_a_long_room_line_is_read_though_ace_writes_only_the_low_byte_of_its_length(length):
    text = "é" * length
    payload = wire(2, wide("Bob"), bytes([0x80, length & 0xFF]), text.encode("utf-16-le"), 12, BOB, 0, 2)
    line = read("s2c", 0xF7DE, len(payload) + 40, 1, 1, 1, 0xB00B5, 1, 0xB00B5, 0, len(payload) + 8, payload).payload

    assert (line.text, line.speaker.guid) == (text, BOB)


def test_a_room_request_and_its_receipt():
    payload = wire(7, 2, 2, 2, wide("hi"), 12, ALICE, 0, 2)
    request = channels.RoomRequest(context=7, room=2, text="hi", speaker=channels.Speaker(guid=ALICE, room_type=2))
    built = channels.TurbineChatRequest(routing=channels.Routing(), payload=request)

    assert built == read("c2s", 0xF7DE, len(payload) + 32, 3, 2, 1, 0, 0, 0, 0, len(payload), payload)
    assert read("s2c", 0xF7DE, 56, 5, 1, 1, 0xB00B5, 1, 0xB00B5, 0, 24, 7, 2, 2, 0).payload.context == 7


def test_the_entries_of_all_a_messages_lists_count_towards_one_limit(monkeypatch):
    monkeypatch.setattr("protocol.codec.cursor.MAX_ENTRIES", 5)
    assert event(0x0149, 2, "a", "b", 1, "c").lists == (("a", "b"), ("c",))
    refused = decode(wire(0xF7B0, ALICE, 1, 0x0149, 2, "a", "b", 2, "c", "d"), "s2c")
    assert refused.error == "lists.1 takes the message over its limit of 5 entries at offset 36"


def test_a_channel_index_has_a_list_for_each_role():
    assert event(0x0149).lists == ()
    assert event(0x0149, 2, "Abuse", "Admin", 1, "Help").lists == (("Abuse", "Admin"), ("Help",))


@pytest.mark.parametrize(
    "text",
    [
        "@passwd hunter2 hunter3",
        " /PASSWD  hunter2",
        "@ @passwd hunter2 é",
        "@accountcreate bob hunter2",
        *(f"@{verb} hunter2 hunter3" for verb in ("paswd", "apsswd", "passwrod", "pass", "pwd", "changepassword")),
        "@acountcreate bob hunter2",
        "@sudo set-accountpassword bob hunter2",
    ],
)
def test_a_password_is_sent_but_never_shown(text):
    talk = Talk(text=text)
    body = talk.encode()
    cut = decode(body[:-4], "c2s")
    shown = [
        repr(talk),
        str(talk),
        format_record(talk),
        json_fields(talk),
        redact(body, talk),
        cut,
        redact(cut.body, cut),
    ]

    assert b"hunter2" in body
    assert "hunt" not in repr(shown)
    assert decode(redact(body, talk), "c2s").text.endswith(" ********")


@pytest.mark.parametrize(
    "text", ["hello", "@passwd", "@acehelp passwd", "try @passwd old new", "@set-accountaccess bob 5"]
)
def test_other_talk_is_shown_as_it_is(text):
    talk = Talk(text=text)
    assert redact(talk.encode(), talk) == talk.encode()
    assert text in repr(talk)


@pytest.mark.parametrize(
    ("code", "text", "sentence"),
    [
        (0x003C, None, "You have been teleported."),
        (0x0036, None, "The action was cancelled."),
        (0x051B, "{General}", "You joined the {General} channel."),
        (0x046A, None, "That gift is not wanted."),
        (0x046A, "Tirenia", "Tirenia has no use for that."),
        (0x7777, None, "The server answered with code 0x7777."),
        (0x7777, "Bob", "The server answered with code 0x7777. (Bob)"),
    ],
)
def test_error_codes_become_sentences(code, text, sentence):
    assert describe_error(code, text) == sentence
