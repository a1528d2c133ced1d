"""`acdream scrub`, checked by searching the bytes that it writes."""

import gzip
import sys
from ipaddress import IPv4Address

import dpkt
import pytest

from app.capture.reading import read_capture
from app.capture.recording import Recording
from app.cli import main as cli
from protocol.capture import read_messages
from protocol.capture.frames import Comment
from protocol.capture.privacy import may_be_private, without_private_parts
from protocol.capture.writer import file_bytes
from protocol.codec import Unreadable, decode
from protocol.enums import Channel, ChatType, RoomType
from protocol.link.packet import Flag, make_packet
from protocol.messages import allegiance, channels, chat, fellowship, housing, login, properties, social, writing
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.movement import Position
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    PlayerCreate,
)
from protocol.messages.options import CharacterOptions
from protocol.messages.player import PlayerDescription
from protocol.properties.scalars import StringKey
from tests.protocol.test_capture import CLIENT, SERVER, carrying, handshake, ip, written
from tests.protocol.test_messages_properties import DECLARED, readable_bodies

ME, ALT, OTHER, NPC = 0x50000001, 0x50000002, 0x50000003, 0x80000001
SECRET = "zébulon"


def found_in(path, *texts):
    """Returns the texts that the file has in any case, in Windows-1252, UTF-8 or UTF-16."""
    data = path.read_bytes().lower()
    codecs = ("cp1252", "utf-8", "utf-16-le")
    return [text for text in texts if any(text.encode(codec).lower() in data for codec in codecs)]


def entity(guid, name):
    physics = PhysicsDescription(state=0, stamps=ObjectStamps())
    game = GameDescription(name=name, class_id=1, item_type=1, description_flags=0)
    return CreateObject(guid=guid, appearance=Appearance(), physics=physics, game=game)


def listing(account, own="Hero"):
    characters = [login.Character(guid=ALT, name="+Müle"), login.Character(guid=ME, name=own)]
    return [login.CharacterList(characters=characters, account=account), PlayerCreate(guid=ME)]


def room_line(room, room_type, text):
    speaker = channels.Speaker(guid=OTHER, room_type=room_type)
    line = channels.RoomLine(room=room, sender_name="Bob", text=text, speaker=speaker)
    return channels.TurbineChat(routing=channels.Routing(), payload=line)


def packets_of(*messages):
    """Bytes stand for a message from the server."""
    packets = []
    for number, message in enumerate(messages):
        ends = (CLIENT, SERVER) if getattr(message, "direction", "s2c") == "c2s" else (SERVER, CLIENT)
        body = message if isinstance(message, bytes) else message.encode()
        packets += [ip(*ends, carrying(number, body, part)) for part in range(-(-len(body) // 448))]
    return packets


@pytest.fixture
def acdream(monkeypatch, capsys):
    """Runs the command line, and returns its exit code and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["acdream", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return ending.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def source(tmp_path):
    return tmp_path / "in.pcap"


@pytest.fixture
def target(tmp_path):
    return tmp_path / "out.pcapng"


@pytest.fixture
def scrub(acdream, source, target):
    """Scrubs these packets, and returns the messages that are left."""

    def run(packets):
        source.write_bytes(written(packets))
        code, run.said = acdream("scrub", source, target)
        assert code == 0
        return [record.message for record in read_capture(target, pytest.fail)]

    return run


FELLOW = fellowship.Fellow(name=SECRET, level=1, max_health=1, max_stamina=1, max_mana=1, health=1, stamina=1, mana=1)
TREE = allegiance.Allegiance(
    hometown=Position(cell=0, origin=(0, 0, 0)),
    listed=1,
    monarch=allegiance.Member(guid=OTHER, gender=1, heritage=1, rank=1, name=SECRET),
    vassals=(),
)
LISTS = [
    social.FriendsListUpdate(friends=[social.Friend(guid=OTHER, name=SECRET)]),
    social.SetSquelchDB(accounts={SECRET: OTHER}, everyone=social.Squelch()),
    social.SetSquelchDB(characters={OTHER: social.Squelch(name=SECRET)}, everyone=social.Squelch()),
    fellowship.FellowshipFullUpdate(fellowship=fellowship.Fellowship(members={OTHER: FELLOW}, name="x", leader=OTHER)),
    fellowship.FellowshipUpdateFellow(guid=OTHER, fellow=FELLOW),
    allegiance.AllegianceUpdate(allegiance=TREE),
    allegiance.SetAllegianceName(name=SECRET),
    allegiance.AllegianceInfoResponse(guid=OTHER, allegiance=TREE),
    login.CharacterList(characters=[], account=SECRET),
    login.CharacterList(characters=[login.Character(guid=ALT, name=SECRET)], account="x"),
    login.CharacterList(characters=[], deleted=[login.Character(guid=ALT, name=SECRET)], account="x"),
    login.CharacterCreateResponse(code=1, character=login.Character(guid=ALT, name=SECRET)),
    login.EnterWorld(guid=ME, account=SECRET),
    login.CharacterDelete(account=SECRET, slot=0),
]
NOTICES = [
    "{} has come online.",
    "{} has gone offline.",
    "Your fellow {} has died!",
    "{} is now level 12!",
    "{} has given you permission to loot his or her kills.",
    "{} has sworn Allegiance to you.",
    "{}'s account has been squelched.",
    '"{}\nand more" -- Bob',
    "Login name: {}      Character: Bob\n",
    "Account '{}' is not banned.\n",
    "Banned account {} for 1 days, 0 hours and 0 minutes.",
    'There was no active character named "{}" found in the database.\n',
    "Could not find {} in PlayerManager!",
]
COMMANDS = ["@passwd a", "@finger -a", "@ban", "@accountget", "@sudo set-accountaccess", "/tell Bob,", "@f", "/afk msg"]
PRIVATE = [
    chat.Tell(text=SECRET, name="Bob"),
    chat.Tell(text="hi", name=SECRET),
    chat.TalkDirect(text=SECRET, target=OTHER),
    chat.HearTell(text=SECRET, sender_name="Bob", sender=OTHER, target=ME),
    chat.SystemChat(text=f'You tell Bob, "{SECRET}"', chat_type=ChatType.OUTGOING_TELL),
    chat.SystemChat(text=f"{SECRET} declines your invite", chat_type=ChatType.FELLOWSHIP),
    *(chat.SystemChat(text=text.format(SECRET)) for text in NOTICES),
    *(chat.Talk(text=f"{command} {SECRET}") for command in COMMANDS),
    *(chat.HearSpeech(text=f"{command} {SECRET}", sender_name="Hero", sender=ME) for command in COMMANDS),
    *(chat.WeenieErrorWithString(error=code, text=SECRET) for code in (0x055E, 0x051F, 0x050B, 0x0562)),
    social.SetAfkMessage(text=SECRET),
    social.AddFriend(name=SECRET),
    fellowship.FellowshipCreate(name=SECRET),
    allegiance.SetMotd(text=SECRET),
    channels.ChatChannel(channel=Channel.FELLOWSHIP, text=SECRET),
    *(channels.ChannelBroadcast(channel=each, sender_name="", text=SECRET) for each in (Channel.PATRON, Channel.AUDIT)),
    room_line(12514, RoomType.ALLEGIANCE, SECRET),
    room_line(0x80000123, 0, SECRET),
    channels.TurbineChatRequest(
        routing=channels.Routing(),
        payload=channels.RoomRequest(context=1, room=0, text=SECRET, speaker=channels.Speaker(guid=ME, room_type=1)),
    ),
    housing.UpdateGuestList(guests={ALT: housing.Guest(name=SECRET)}),
    login.CharacterRestore(guid=ALT, name=SECRET, account=SECRET),
    writing.InscriptionResponse(guid=NPC, text="", reader=ME, scribe_name="Bob", scribe_account=SECRET),
    writing.BookPageDataResponse(book=NPC, index=0, page=writing.Page(author=1, author_name="", author_account=SECRET)),
    IdentifyObjectResponse(guid=NPC, strings={StringKey.SCRIBE_ACCOUNT: SECRET, StringKey.USE: "Read it."}),
    IdentifyObjectResponse(guid=OTHER, strings={StringKey.FELLOWSHIP: SECRET}),
    PlayerDescription(strings={StringKey.ALLEGIANCE_NAME: SECRET}),
    PlayerDescription(options=CharacterOptions(interface=f"\xff{SECRET}...".encode())),
    properties.PrivateUpdatePropertyString(key=StringKey.AFK, value=SECRET),
]


def class_name(message):
    return type(message).__name__


@pytest.mark.parametrize("message", PRIVATE, ids=class_name)
def test_a_private_message_leaves_no_trace_even_in_a_capture_that_lacks_the_login(message, scrub, source, target):
    after = chat.SystemChat(text="Public")
    assert scrub(packets_of(message, after))[-1] == after
    assert (found_in(source, SECRET), found_in(target, SECRET)) == ([SECRET], [])


@pytest.mark.parametrize("message", LISTS, ids=class_name)
def test_a_name_from_a_list_is_masked_in_other_text_before_and_after_it(message, scrub, target):
    mention = room_line(2, RoomType.GENERAL, f"Seen {SECRET}'s pack?")
    left = scrub(packets_of(mention, message, mention))
    assert left[0].payload.text == left[-1].payload.text == "Seen ********'s pack?"
    assert found_in(target, SECRET) == []


def test_the_game_and_public_chat_stay_as_they_are(scrub):
    public = [
        entity(OTHER, "Bob"),
        chat.HearTell(text="Take this, good fellow, on account.", sender_name="Giver", sender=NPC, target=ME),
        chat.HearSpeech(text="hello", sender_name="Bob", sender=OTHER),
        chat.Talk(text="@create drudge"),
        chat.SystemChat(text="Giver gives you Amber."),
        chat.WeenieErrorWithString(error=0x051B, text="General"),
        room_line(12506, RoomType.GENERAL, "hello all"),
        social.FriendsListUpdate(),
        fellowship.FellowshipQuit(),
    ]
    assert scrub(packets_of(*public)) == public


def test_only_the_character_that_was_played_is_left(scrub, target):
    left = scrub(handshake(1) + packets_of(*listing("alice"), entity(NPC, "Corpse of Müle"), chat.Talk(text="ALICE")))
    assert [each.name for each in left[0].characters] == ["Hero"]
    assert (left[2].game.name, left[3].text) == ("Corpse of ********", "********")
    assert found_in(target, "alice", "hunter2", "Müle") == []
    assert "gives away" not in scrub.said


def test_an_account_that_is_a_word_of_the_game_renames_nothing(scrub):
    notice = chat.SystemChat(text="The Door leads indoors, door.")
    left = scrub(packets_of(*listing("door", own="Door Man"), entity(NPC, "Door"), notice))
    assert (left[2].game.name, left[3].text) == ("Door", "The Door leads indoors, ********.")
    assert "The character's name, Door Man, gives away the account's name." in scrub.said


def test_fragments_are_scrubbed_when_split_resent_out_of_order_or_incomplete(scrub, target):
    long_tell = chat.HearTell(text=f"{SECRET} " * 200, sender_name="Bob", sender=OTHER, target=ME)
    across_the_cut = chat.SystemChat(text="." * 440 + "alice" + "." * 440 + "alice")
    packets = packets_of(long_tell, across_the_cut, long_tell.replace(sequence=1))[:-1]
    left = scrub(handshake(1) + packets[::-1] + packets)
    assert [each.text for each in left] == [across_the_cut.text.replace("alice", "********")]
    assert found_in(target, SECRET, "alice") == []


def test_what_cannot_be_read_is_not_passed_through(scrub, target):
    secret = SECRET.encode()
    tell = chat.HearTell(text=SECRET, sender_name="Bob", sender=NPC, target=ME).encode()
    bodies = [b"\x99\x99\0\0" + secret, tell + b"more", login.LoggedOff().encode() + secret]
    headers = [{Flag.LOGIN_REQUEST: secret}, {Flag.NET_ERROR_DISCONNECT: bytes(8) + secret}]
    others = [ip(CLIENT, SERVER, data) for data in (secret * 9, *(make_packet(each).encode() for each in headers))]
    left = scrub(packets_of(*bodies) + others)
    assert [(type(each), len(each.body)) for each in left] == [(Unreadable, 4), (Unreadable, 16)]
    assert found_in(target, SECRET) == []
    assert "leaves out the contents of 3 unreadable messages" in scrub.said


def test_addresses_are_made_up_and_connections_stay_apart(scrub, target):
    clients, server = [("203.0.113.7", 50000), ("2001:db8::7", 50000)], [("203.0.113.9", 9000), ("2001:db8::9", 9000)]
    scrub([ip(*ends, carrying(1, chat.Talk(text="hi").encode())) for ends in zip(clients, server, strict=True)])
    assert [(each.connection, each.direction) for each in read_messages(target)] == [(0, "c2s"), (1, "c2s")]
    assert IPv4Address("203.0.113.7").packed not in target.read_bytes()


def test_comments_are_kept_with_names_and_passwords_masked(acdream, source, target):
    source.write_bytes(written(handshake(1) + packets_of(chat.Talk(text="hi")), writer=dpkt.pcapng.Writer))
    with source.open("ab") as file:
        file.write(file_bytes([Comment(5, "Alice is stuck\n@passwd one two")]))
    acdream("scrub", source, target)
    comments = []
    list(read_messages(target, pytest.fail, lambda _, text: comments.append(text)))
    assert comments == ["******** is stuck\n@passwd ********"]


@pytest.mark.parametrize(
    "declared", [each for each in DECLARED if may_be_private(each)], ids=lambda each: each.__name__
)
def test_any_message_can_have_all_its_text_replaced(declared):
    for body in readable_bodies(declared):
        public = without_private_parts(decode(body, declared.direction), set(), lambda _: "masked")
        assert public is None or type(decode(public.encode(), declared.direction)) is declared


def test_the_input_and_other_files_are_never_overwritten(acdream, source, target, tmp_path):
    capture, script, link = gzip.compress(written(handshake(1))), tmp_path / "bot.py", tmp_path / "link.pcap"
    source.write_bytes(capture)
    script.write_text("print()")
    link.hardlink_to(source)
    for same in (source, link):
        assert acdream("scrub", source, same) == (
            3,
            f"acdream: Cannot write {same}: it is the capture to be scrubbed.\n",
        )
    assert acdream("scrub", source, script) == (3, f"acdream: Cannot write {script}: it exists and is not a capture.\n")
    assert acdream("scrub", script, target) == (3, f"acdream: {script} is not a pcap or pcapng capture.\n")
    assert (source.read_bytes(), script.read_text(), target.exists()) == (capture, "print()", False)
    with Recording(target):
        assert "another client is writing to it" in acdream("scrub", source, target)[1]


def test_a_capture_that_is_cut_short_gives_a_warning_and_a_whole_copy(acdream, source, target):
    source.write_bytes(written(packets_of(chat.Talk(text="one"), chat.Talk(text="two")))[:-5])
    code, said = acdream("scrub", source, target)
    assert (code, "is cut short" in said) == (0, True)
    assert [each.message.text for each in read_capture(target, pytest.fail)] == ["one"]
