"""Accounts, characters, and entering and leaving the sandbox's world."""

import asyncio
import logging

import pytest

from actors.messages.shell import SANDBOX_NAME
from app.sandbox.features.login import accept_login
from app.sandbox.model.world import World
from app.sandbox.net.server import Sandbox
from protocol.codec import GameEvent
from protocol.enums import SkillId
from protocol.link import LoginRequest
from protocol.messages import items, login
from protocol.messages.data_files import DDDEnd, DDDInterrogation, DDDInterrogationResponse
from protocol.messages.movement import UpdatePosition
from protocol.messages.objects import CreateObject, DeleteObject, PickupEvent, PlayerCreate, SetState
from protocol.messages.player import PlayerDescription
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import connected, creation, kinds, playing, report

world, alice = bare_client.world, bare_client.alice


async def test_a_new_account_is_greeted_in_lower_case(world):
    async with connected(world, "ALICE") as alice:
        assert (await alice.expect(login.CharacterList)).account == "alice"
        assert (await alice.expect(login.ServerName)).name == SANDBOX_NAME
        await alice.expect(DDDInterrogation)
        assert await alice.replies(DDDInterrogationResponse()) == [DDDEnd()]
        assert await alice.replies(within=101) == [login.PingResponse(recipient=0, sequence=1)]


async def test_a_wrong_password_is_refused_and_spares_the_owner(world, alice, caplog):
    caplog.set_level(logging.DEBUG)
    async with connected(world, "alice", "hunter2") as intruder:
        assert "password" in (await intruder.expect(login.AccountBoot)).reason
    assert kinds(await alice.replies(login.PingRequest(), within=5)) == ["PingResponse"]
    assert "hunter2" not in caplog.text + repr(world.received)


@pytest.mark.parametrize(
    ("changes", "refusal", "with_connect_request"),
    [
        ({"version": "1801"}, "AccountBoot", False),
        ({"auth_type": 1}, "CharacterError", True),
        ({"account": "a" * 51}, "CharacterError", True),
    ],
)
def test_a_bad_login_request_is_refused(changes, refusal, with_connect_request):
    world = World(now=0.0)
    outcome = accept_login(world, LoginRequest(**{"account": "a", "password": "b"} | changes), None, None)
    assert (type(outcome.message).__name__, outcome.with_connect_request) == (refusal, with_connect_request)
    assert not world.accounts


async def test_a_second_login_ends_both_and_a_retry_succeeds(world, alice):
    async with connected(world) as second:
        await second.expect(login.CharacterError, code=1)
    await alice.expect(login.CharacterError, code=1)
    await asyncio.sleep(3)
    async with playing(world) as third:
        assert third.created("Alice")[0].physics.stamps.instance == 2


async def test_after_a_disconnect_the_account_is_held_for_two_seconds(world, alice):
    async with playing(world, "Bob") as bob:
        alice.disconnect()
        async with connected(world) as hasty:
            await hasty.expect(login.CharacterError, code=1)
        await bob.expect(DeleteObject, guid=alice.guid)
        async with playing(world) as again:
            assert again.guid == alice.guid


async def test_a_silent_client_is_logged_off(world, alice):
    alice.transport.close()
    await asyncio.sleep(55)
    assert world.guid_of("Alice") == alice.guid
    await asyncio.sleep(10)
    with pytest.raises(LookupError):
        world.guid_of("Alice")


@pytest.mark.parametrize(
    ("changes", "codes"),
    [
        ({}, [1]),
        ({"name": "ALICE"}, [3, 3]),
        ({"name": "Tirenia"}, [4]),
        ({"name": " "}, [4]),
        ({"strength": 61}, [5]),
        ({"strength": 9}, [5]),
        ({"skills": (1,) * 55}, [5]),
        ({"account": "BOB"}, []),
        ({"heritage": 99}, []),
    ],
    ids=lambda value: str(value)[:24],
)
async def test_creation(world, alice, changes, codes):
    async with connected(world, "bob") as bob:
        await bob.expect(login.ServerName)
        replies = await bob.replies(creation("bob", "Bob").replace(**changes))
        assert [reply.code for reply in replies] == codes


async def test_the_wrong_number_of_skills_is_booted(world):
    async with connected(world) as alice:
        alice.send(creation("alice", "Alice", skills=(0,) * 54))
        await alice.expect(login.AccountBoot)
        await asyncio.sleep(60)
        assert alice.closed


async def test_entering_needs_ones_own_character_and_the_listed_spelling(world, alice):
    async with connected(world, "bob") as bob:
        bob.send(creation("bob", "Bob"))
        guid = (await bob.expect(login.CharacterCreateResponse)).character.guid
        for wrong in (login.EnterWorld(guid=alice.guid, account="bob"), login.EnterWorld(guid=guid, account="Bob")):
            assert await bob.replies(wrong) == [login.CharacterError(code=0x0F)]


async def test_a_deleted_character_can_be_restored_for_an_hour(world):
    async with connected(world) as alice:
        alice.send(creation("alice", "Alice"))
        guid = (await alice.expect(login.CharacterCreateResponse)).character.guid
        delete, restore = login.CharacterDelete(account="alice", slot=0), login.CharacterRestore(guid=guid)
        _, listed = await alice.replies(delete)
        assert listed.characters[0].seconds_until_deletion
        assert await alice.replies(delete) == [login.CharacterError(code=6)]
        assert await alice.replies(login.EnterWorld(guid=guid, account="alice")) == [login.CharacterError(code=0x0F)]
        assert [reply.code for reply in await alice.replies(restore)] == [1]
        await alice.replies(delete, within=3601)
        assert await alice.replies(restore) == []


async def test_a_player_is_hidden_and_unheard_until_login_complete(world):
    async with connected(world) as alice:
        await alice.enter("Alice", complete=False)
        entry = [message for message in alice.received if message.queue == PlayerCreate.queue]
        assert entry[0] == PlayerCreate(guid=alice.guid)
        assert (entry[1].guid, entry[1].physics.state) == (alice.guid, 0x404410)
        assert await alice.replies(report(world.pose_of("Door"))) == []
        assert await alice.replies(login.LoginComplete()) == [
            SetState(guid=alice.guid, state=0x400408, instance_stamp=1, state_stamp=1)
        ]


async def test_five_minutes_without_login_complete_log_a_player_off(world):
    async with connected(world) as alice:
        await alice.enter("Alice", complete=False)
        assert await alice.replies(within=299) == []
        await alice.expect(login.LoggedOff)


async def test_run_works_out_at_200_and_jump_at_100(alice):
    described = await alice.expect(PlayerDescription)
    attributes, run, jump = described.attributes, described.skills[SkillId.RUN], described.skills[SkillId.JUMP]
    assert attributes.quickness.starting_value + run.ranks + run.starting_value == 200
    athletics = attributes.strength.starting_value + attributes.coordination.starting_value
    assert athletics / 2 + jump.ranks + jump.starting_value == 100
    assert attributes.stamina.current == attributes.endurance.starting_value == 70


async def test_a_character_keeps_its_place_and_pack(world, alice):
    taper, there = world.guid_of("Prismatic Taper"), world.pose_of("Prismatic Taper")
    alice.send(report(there), items.PutItemInContainer(guid=taper, container=alice.guid))
    await alice.expect(PickupEvent)
    farewell = await alice.replies(login.LogOff(), within=0.6)
    assert kinds(farewell) == ["UpdateMotion", "LoggedOff", "CharacterList", "ServerName"]

    await alice.enter("Alice")
    described = await alice.expect(PlayerDescription)
    assert (described.inventory[0].guid, len(described.inventory), described.ints[5]) == (taper, 3, 50 + 6)
    assert alice.all(GameEvent)[0].sequence == 1
    carried = await alice.expect(CreateObject, guid=taper)
    assert (carried.game.container, carried.physics.position) == (alice.guid, None)
    assert world.pose_of("Alice") == there


async def test_players_see_each_other_come_move_and_go():
    async with Sandbox(lively=False) as world, playing(world) as alice, playing(world, "Bob") as bob:
        assert (await alice.expect(CreateObject, guid=bob.guid)).game.name == "Bob"
        assert len(bob.created("Alice")) == 1
        bob.send(report(world.pose_of("Inn Sign")))
        await alice.expect(UpdatePosition, guid=bob.guid)
        bob.send(login.LogOff())
        await alice.expect(DeleteObject, guid=bob.guid, instance_stamp=1)
