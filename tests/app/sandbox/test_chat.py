"""The sandbox's tells, channels, recalls and questions."""

import asyncio

import pytest

import acdream
from app.sandbox import village
from app.sandbox.model.places import pose_at
from protocol.enums import Channel, ChatType, RoomType
from protocol.messages import channels, character, chat, combat, items, login, social, travel
from protocol.messages.movement import PlayerTeleport
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import connected, kinds, playing, report

world, alice = bare_client.world, bare_client.alice


def in_room(room, text):
    speaker = channels.Speaker(guid=1, room_type=room)
    payload = channels.RoomRequest(context=7, room=room, text=text, speaker=speaker)
    return channels.TurbineChatRequest(routing=channels.Routing(), payload=payload)


async def test_tells_emotes_and_being_away(world, alice):
    async with playing(world, "Bob") as bob:
        await bob.replies(social.SetAfkMessage(text="Tea."), social.SetAfkMode(on=1))
        echo, away_notice = await alice.replies(chat.Tell(text="hi", name=" bob "))
        assert (echo.text, echo.chat_type) == ('To Bob: "hi"', ChatType.OUTGOING_TELL)
        assert (away_notice.error, away_notice.text) == (0x55E, "Bob has stepped away and left word: Tea.")
        await alice.replies(
            chat.TalkDirect(text="you", target=bob.guid), chat.Emote(text="a"), chat.SoulEmote(text="b")
        )
        assert [(tell.sender, tell.text) for tell in bob.all(chat.HearTell)] == [
            (alice.guid, "hi"),
            (alice.guid, "you"),
        ]
        assert kinds(bob.received[-2:]) == ["EmoteText", "SoulEmoteText"]


async def test_an_npc_can_be_told_only_by_guid(world, alice):
    await alice.ask(chat.Tell(text="hi", name="Tirenia"), chat.WeenieError, error=0x52B)
    assert kinds(await alice.replies(chat.TalkDirect(text="hi", target=world.guid_of("Tirenia")))) == ["SystemChat"]


@pytest.mark.parametrize(
    ("channel", "error"), [(Channel.FELLOWSHIP, 0x50F), (Channel.PATRON, 0x414), (Channel.ADMIN, 0x423)]
)
async def test_the_old_channels_refuse(alice, channel, error):
    await alice.ask(channels.ChatChannel(channel=channel, text="hi"), chat.WeenieError, error=error)


async def test_a_room_is_heard_by_those_who_have_joined_it(alice):
    assert [notice.text for notice in alice.all(chat.WeenieErrorWithString, error=0x51B)] == ["General", "Trade", "LFG"]
    line, receipt = await alice.replies(in_room(RoomType.TRADE, "café"))
    assert (line.payload.room, line.payload.sender_name, line.payload.text) == (3, "Alice", "café")
    assert receipt.payload.context == 7
    assert len(await alice.replies(in_room(RoomType.ROLEPLAY, "hail"))) == 1
    joined = await alice.replies(character.SetSingleCharacterOption(option=0x26, value=1))
    assert kinds(joined) == ["WeenieErrorWithString", "SetTurbineChatChannels"]
    assert len(await alice.replies(in_room(RoomType.ROLEPLAY, "hail"))) == 2


async def test_age_and_birth(alice):
    await asyncio.sleep(61)
    age, birth = await alice.replies(character.QueryAge(), character.QueryBirth())
    assert age.age == "1m 1s"
    assert birth.text.startswith("This character was created on ")


@pytest.mark.parametrize("request_", [travel.TeleToLifestone(), combat.Suicide()], ids=["recall", "death"])
async def test_the_way_back_leads_to_where_the_lifestone_was_used(world, alice, request_):
    spawn, beside = world.pose_of("Alice"), pose_at((village.LIFESTONE[0] - 2, village.LIFESTONE[1], 90))
    await alice.replies(report(beside))
    await alice.ask(items.UseItem(guid=world.guid_of("Life Stone")), items.UseDone)
    await alice.replies(report(spawn))
    await alice.ask(request_, PlayerTeleport)
    assert world.pose_of("Alice")[1:3] == beside[1:3]


async def test_a_recall_fails_for_a_player_who_walks_off(world, alice):
    here = world.pose_of("Alice")
    await alice.replies(travel.TeleToMarketplace(), report(here._replace(y=here.y - 9)))
    await alice.ask(travel.TeleToLifestone(), chat.WeenieError, error=0x1D)
    await alice.expect(chat.WeenieError, error=0x498)
    assert not alice.all(PlayerTeleport)


async def test_a_question_waits_for_its_own_answer_even_after_its_time_is_up(world, alice):
    there, use = world.pose_of("Altar"), items.UseItem(guid=world.guid_of("Altar"))
    await alice.replies(report(there._replace(y=there.y + 2)))
    asked = await alice.ask(use, character.ConfirmationRequest)
    await alice.expect(character.ConfirmationDone, context=asked.context)
    answer = character.ConfirmationResponse(type=asked.type, context=asked.context, accepted=1)
    await alice.replies(use, answer.replace(context=99), within=1)
    assert not alice.all(character.ConfirmationRequest | chat.SystemChat)
    await alice.ask(answer, chat.SystemChat, text="You rise refreshed.")


async def test_the_password_can_be_changed(world, alice):
    assert "wrong" in (await alice.say("@passwd wrong other"))[0].text
    assert "changed" in (await alice.say("@passwd secret other"))[0].text
    alice.disconnect()
    await asyncio.sleep(3)
    async with connected(world, password="other") as again:
        await again.expect(login.CharacterList)


async def test_the_stroller_can_be_told():
    async with acdream.Party(lively=True) as party:
        me = await party.join("Ann")
        await me.tell("wendel", "hi")
        assert me.chat[-1].text == 'To Wendel: "hi"'
