"""The character list, chat and two characters at once. These use accounts named after the test account."""

import asyncio
import random
import string
from functools import partial

import pytest
from pydantic import SecretStr

import acdream
from actors.messages import lobby, shell
from actors.messages.session import Phase
from tests.live.conftest import on_ace
from tests.live.test_items import unused
from tests.support.headless_shell import running_shell
from tests.test_docs import DOOR_TEST, defined

pytestmark = pytest.mark.real_clock


def fresh_name():
    return "Zoë d'" + "".join(random.choices(string.ascii_lowercase, k=8)).capitalize()


@pytest.fixture
async def party(login, no_logged_errors):
    async with acdream.Party(login["address"], account=login["account"]) as players:
        yield players


async def test_every_profession_is_accepted_and_characters_come_and_go_on_one_connection(login, no_logged_errors):
    account = login["account"] + fresh_name()[-8:]
    async with running_shell() as window:
        listing = partial(window.ask, answer=lobby.CharactersListed)
        await listing(shell.Connect(address=login["address"], account=account, password=SecretStr(login["password"])))
        for heritage, profession in zip(lobby.Heritage, lobby.PROFESSIONS.values(), strict=True):
            name = fresh_name()
            listed = await listing(lobby.CreateCharacter(name=name, heritage=heritage, profession=profession))
            assert (listed.refusal, listed.characters[-1].name.lstrip("+")) == ("", name)
        assert "is taken" in (await listing(lobby.CreateCharacter(name=name))).refusal

        for character in listed.characters[:2]:
            await window.ask(lobby.EnterAs(guid=character.guid), Phase.IN_WORLD)
            assert character.name.lstrip("+") in (await window.run_code("await me.say('hi'); me.name")).text
            listed = await listing(lobby.LogOffToList())

        doomed = listed.characters[2]
        listed = await listing(lobby.DeleteCharacter(guid=doomed.guid))
        assert [each.guid for each in listed.characters if each.seconds_until_deletion] == [doomed.guid]
        listed = await listing(lobby.RestoreCharacter(guid=doomed.guid))
        assert not any(each.seconds_until_deletion for each in listed.characters)


async def test_one_opens_a_door_and_the_other_sees_it(party):
    await defined(DOOR_TEST, "test_a_door_opens_for_everyone")(party)
    assert (await party.members["Bob"].find("Door")).ethereal


async def test_every_way_of_talking(party):
    alice, bob = await asyncio.gather(party.join("Alice"), party.join("Bob"))
    heard = bob.events(acdream.ChatLine, lambda line: line.sender, timeout=10)
    await alice.say("ça va?")
    await alice.tell("Bob", "très bien")
    await alice.tell(await alice.find("Bob"), "again")
    await alice.emote("bows.")
    lines = [await anext(heard) for _ in range(4)]
    await alice.say_in("trade", "买 a taper")  # ACE sends channels on another queue, which could overtake the rest.
    lines.append(await anext(heard))
    assert [str(line).replace("+", "") for line in lines] == [
        'Alice says, "ça va?"',
        'Alice tells you, "très bien"',
        'Alice tells you, "again"',
        "Alice bows.",
        '[Trade] Alice says, "买 a taper"',
    ]
    await bob.command("/r yes")
    await alice.wait_until(lambda: alice.chat[-1].text == "yes")
    with pytest.raises(acdream.GoneError):
        await alice.tell("Nobody At All", "psst")
    with pytest.raises(acdream.RefusedError, match="Fellowship"):
        await alice.say_in("fellowship", "go")
    with pytest.raises(acdream.RefusedError, match="Unknown command"):
        await alice.command("dance")


async def test_becoming_a_player_killer_lite_and_dying_by_verb(login, no_logged_errors):
    async with on_ace(**unused(login)) as player:
        me = player.me
        await me.command("/pklite")
        await me.wait_until(lambda: any(line.text == "You are now a lite player killer." for line in me.chat))
        await me.command("/die yes")
        await me.wait_until(lambda: me.is_dead, timeout=60)
        await me.revived()


async def test_the_server_answers_each_verb(party):
    alice, _ = await asyncio.gather(party.join("Alice"), party.join("Bob"))
    for line, words in (
        ("/join roleplay", "Roleplay"),
        ("/leave roleplay", "Roleplay"),
        ("/age", "played for"),
        ("/birth", "born"),
        ("/friends add Bob", "Bob"),
        ("/friends", "Bob"),
        ("/friends remove Bob", "Bob"),
        ("/squelch Bob", "squelched"),
        ("/squelch", "Bob"),
        ("/unsquelch Bob", "unsquelched"),
        ("/permit add Bob", "Bob"),
        ("/permit remove Bob", "Bob"),
        ("/consent who", "permission"),
        ("/consent remove Bob", "permission"),
        ("/consent clear", "permission"),
        ("/hr", "house"),
        ("/house mansion_recall", "allegiance"),
        ("/allegiance hometown", "allegiance"),
    ):
        answer = " ".join(each.text for each in await alice.command(line))
        assert words.lower() in answer.lower(), (line, answer)

    await alice.command("/afk msg at tea")
    await alice.command("/afk on")
    assert "at tea" in " ".join(each.text for each in await party.members["Bob"].command("/tell Alice, there?"))
    await alice.command("/afk off")
