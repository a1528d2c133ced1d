import pytest

from actors.messages.chat import ChatLine, LineHandled, Say, TypeLine, WindowAsked, WindowVerb
from actors.messages.interaction import Select
from actors.messages.session import Phase, PhaseChanged
from physics.locations import parse_location
from protocol.enums import Channel, ChatType, RoomType
from protocol.messages import channels, character, combat, social, travel
from protocol.messages.chat import Emote, EmoteText, HearTell, Talk, TalkDirect, Tell
from protocol.messages.movement import AutonomousPosition
from tests.actors.rig import ME, creature

NPC, BOB = 0x70000001, 0x50000002


async def typed(rig, *lines):
    await rig.tell(*(TypeLine(text=line) for line in lines))
    return [each for each in rig.sent if not isinstance(each, AutonomousPosition)]


def shown(rig):
    return [str(line) for line in rig.seen[ChatLine]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (" héllo ", Talk(text="héllo")),
        (":)", Talk(text=":)")),
        ("/S /ls", Talk(text="/ls")),
        ("/t Zoë d'Arc , well, well", Tell(name="Zoë d'Arc", text="well, well")),
        (":bows", Emote(text="bows")),
        ("@ME bows", Emote(text="bows")),
        ("/g go", channels.ChatChannel(channel=Channel.FELLOWSHIP, text="go")),
        ("/join Roleplay", character.SetSingleCharacterOption(option=0x26, value=1)),
        ("/leave cg", character.SetSingleCharacterOption(option=0x23, value=0)),
        ("/ls", travel.TeleToLifestone()),
        ("@house Recall", travel.TeleToHouse()),
        ("/die yes", combat.Suicide()),
        ("/afk", social.SetAfkMode(on=1)),
        ("/afk msg at tea", social.SetAfkMessage(text="at tea")),
        ("/friends add Bob", social.AddFriend(name="Bob")),
        ("/permit add Bob", social.AddPlayerPermission(name="Bob")),
        ("/Teleloc 0xA9B40019 1 2 3", Talk(text="@Teleloc 0xA9B40019 1 2 3")),
    ],
)
async def test_what_a_line_sends(rig, line, message):
    assert await typed(rig, line) == [message]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("/tell Bob hello", "Put a comma"),
        ("/tell , hello", "Select someone"),
        ("/r hello", "Nobody has told you"),
        ("/say", "needs something to say"),
        ("/a hello", "has not opened the Allegiance channel"),
        ("/join nowhere", "Name one of General"),
        ("/die", "type /die yes"),
        ("/friends remove Bob", "Bob is not among your friends"),
    ],
)
async def test_a_line_that_cannot_be_sent_says_why(rig, line, words):
    assert await typed(rig, line) == []
    assert [words in text for text in shown(rig)] == [True]
    assert [words in each.refusal for each in rig.seen[LineHandled]] == [True]


async def test_a_password_command_that_would_be_said_aloud_is_masked(rig):
    await rig.tell(Say(text="/passwd a b"), Say(text=" @passwd a b"), TypeLine(text="/passwd a b"))
    assert [each.text for each in rig.sent] == ["/passwd ********", " @passwd ********", "@passwd a b"]


async def test_tells_go_by_guid_to_the_selection_and_to_npcs_and_by_name_to_players(rig):
    await rig.tell(creature(NPC, 52, 50, flags=0, name="Tirenia"))
    await rig.tell(Select(guid=NPC))
    await typed(rig, "/tell , one", "/w tirenia, two", "/rt three")
    await rig.tell(HearTell(text="?", sender_name="Bob", sender=BOB, target=ME), TypeLine(text="/r four"))
    await rig.tell(HearTell(text="?", sender_name="Tirenia", sender=NPC, target=ME))
    direct = [TalkDirect(text=text, target=NPC) for text in ("one", "two", "three", "five")]
    assert await typed(rig, "/r five") == [*direct[:3], Tell(name="Bob", text="four"), direct[3]]


async def test_turbine_chat_uses_the_room_that_the_server_gave(rig):
    await rig.tell(channels.SetTurbineChatChannels(allegiance=0x50000009))
    (request,) = await typed(rig, "/a 你好")
    said = request.payload
    assert (said.room, said.text, said.speaker.guid, said.speaker.room_type) == (0x50000009, "你好", ME, 1)


async def test_a_room_is_named_by_the_server_rather_than_by_the_speaker(rig):
    speaker = channels.Speaker(guid=BOB, room_type=RoomType.ALLEGIANCE)
    line = channels.RoomLine(room=12506, sender_name="Bob", text="hi", speaker=speaker)
    heard = channels.TurbineChat(routing=channels.Routing(), payload=line)
    await rig.tell(heard, channels.SetTurbineChatChannels(general=12506), heard)
    assert [each.channel for each in rig.seen[ChatLine]] == ["Room 12506", "General"]


async def test_lines_are_named_by_their_channel(rig):
    speaker = channels.Speaker(guid=BOB, room_type=RoomType.TRADE)
    await rig.tell(
        channels.TurbineChat(
            routing=channels.Routing(),
            payload=channels.RoomLine(room=3, sender_name="Bob", text="wts", speaker=speaker),
        ),
        channels.ChannelBroadcast(channel=Channel.FELLOWSHIP, sender_name="", text="go"),
        channels.ChannelBroadcast(channel=Channel.AUDIT, sender_name="Bob", text="hm"),
        EmoteText(sender=BOB, sender_name="Bob", text="bows."),
    )
    assert shown(rig) == [
        '[Trade] Bob says, "wts"',
        '[Fellowship] You say, "go"',
        '[Audit] Bob says, "hm"',
        "Bob bows.",
    ]
    assert [line.chat_type for line in rig.seen[ChatLine]] == [0x1C, 0x13, ChatType.CHANNEL, ChatType.EMOTE]


async def test_local_verbs_work_in_a_replay_and_nothing_else_is_sent(rig):
    await rig.tell(PhaseChanged(phase=Phase.REPLAYING))
    assert await typed(rig, "/loc", "/log my chat.txt", "hello", "/help") == []
    location, refusal, verbs = shown(rig)
    assert (
        location == "Your location is: 0xA9B40013 [50.000000 50.000000 94.000000] 1.000000 0.000000 0.000000 0.000000"
    )
    assert parse_location(location).cell == 0xA9B40013
    assert refusal.startswith("That was not sent")
    assert "/lifestone /ls  recall to your lifestone" in verbs
    assert rig.seen[WindowAsked] == [WindowAsked(verb=WindowVerb.LOG, argument="my chat.txt")]


async def test_the_friends_list_follows_the_server(rig):
    def update(change, online=0):
        return social.FriendsListUpdate(friends=(social.Friend(guid=BOB, name="+Bob", online=online),), change=change)

    await rig.tell(update(0), update(4, online=1))
    assert await typed(rig, "/friends", "/friends remove bob") == [social.RemoveFriend(guid=BOB)]
    await rig.tell(update(2))
    await rig.tell(TypeLine(text="/friends"))
    assert shown(rig) == ["Your friends: +Bob (online).", "Your friends: none yet."]
