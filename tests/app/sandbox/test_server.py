"""The sandbox as a server: its ports, its network, and a whole visit."""

import asyncio
import socket
from random import Random

import pytest

from app.failures import BadInputError
from app.network_simulator import NetworkConditions, SimulatedPath
from app.sandbox.net.server import Sandbox
from protocol.codec import Unreadable
from protocol.link import Datagram
from protocol.messages import items, login
from protocol.messages.chat import HearSpeech, Talk
from protocol.messages.objects import CreateObject, PickupEvent, SetState
from tests.app.sandbox.bare_client import connected, playing, report


@pytest.mark.parametrize(("loss", "delay", "seed"), [(0, 0, 0), (0.05, 0.3, 1), (0.2, 0.05, 2)])
async def test_a_whole_visit(loss, delay, seed, caplog):
    async with Sandbox(loss=loss, delay=delay, seed=seed) as world, playing(world) as alice:
        door, taper = world.guid_of("Door"), world.guid_of("Prismatic Taper")
        at_door, at_taper = world.pose_of(door), world.pose_of(taper)
        alice.send(items.UseItem(guid=door), report(at_door._replace(y=at_door.y - 2)))
        assert (await alice.expect(SetState, guid=door)).state == 0x1000C
        alice.send(items.PutItemInContainer(guid=taper, container=alice.guid), report(at_taper))
        await alice.expect(PickupEvent, guid=taper)
        alice.send(login.LogOff())
        await alice.expect(login.LoggedOff)
        assert not alice.all(Unreadable)
    assert not caplog.records


@pytest.mark.real_clock
async def test_it_serves_on_the_real_clock_and_frees_its_ports():
    async with Sandbox() as world, playing(world) as alice:
        alice.send(Talk(text="hello"))
        assert (await alice.expect(HearSpeech)).text == "hello"
    async with Sandbox(port=alice.port) as again:
        assert again.address == world.address


@pytest.mark.parametrize("offset", [0, 1])
async def test_a_taken_port_is_named(offset):
    async with Sandbox() as first:
        port = int(first.address.split(":")[1]) + offset
        with pytest.raises(BadInputError, match=f"cannot listen on UDP ports {port} and {port + 1}"):
            await Sandbox(port=port).__aenter__()


@pytest.mark.parametrize(
    "setting", [{"port": -1}, {"port": 65535}, {"loss": 5}, {"loss": float("nan")}, {"delay": -0.1}], ids=str
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(BadInputError, match=next(iter(setting))):
        Sandbox(**setting)


async def test_delay_is_added_each_way_and_messages_are_recorded():
    async with Sandbox(delay=0.25) as world, playing(world) as alice:
        sent_at = alice.loop.time()
        alice.send(Talk(text="hello"))
        await alice.expect(HearSpeech)
        assert alice.loop.time() - sent_at == pytest.approx(0.5)
        assert world.received[-1] == (pytest.approx(sent_at + 0.25), "alice", Talk(text="hello"))


def carried(**faults):
    """The numbers from 0 to 999, as they come out of a simulated path."""
    path = SimulatedPath(NetworkConditions(delay=1.0, **faults), "inbound")
    for number in range(1000):
        path.put(Datagram(number.to_bytes(4), 0), ("127.0.0.1", 1), now=number / 10_000)
    assert not list(path.arrivals(0.99))
    return [int.from_bytes(datagram.data) for datagram, _ in path.arrivals(2.0)]


def test_a_path_loses_its_share_and_keeps_the_order():
    arrived = carried(loss=0.3)
    assert arrived == sorted(arrived)
    assert 650 < len(arrived) < 750


def test_a_path_reorders_duplicates_and_corrupts():
    shuffled = carried(jitter=0.5)
    assert shuffled != sorted(shuffled) == list(range(1000))
    assert carried(jitter=0.5) == shuffled
    assert carried(duplication=1.0) == sorted(2 * list(range(1000)))
    assert {(sent ^ got).bit_count() for sent, got in enumerate(carried(corruption=0.5))} == {0, 1}


async def test_speech_survives_every_network_fault_and_an_outage(caplog):
    async with Sandbox(empty=True) as world, playing(world) as alice:
        world.set_weather(loss=0.1, jitter=0.2, duplication=0.1, corruption=0.1)
        world.go_dark(10)
        assert await alice.replies(Talk(text="0"), within=9.9) == []
        for number in range(1, 30):
            alice.send(Talk(text=str(number)))
            await asyncio.sleep(0.1)
        await alice.expect(HearSpeech, text="29")
        assert [speech.text for speech in alice.all(HearSpeech)] == [str(number) for number in range(30)]
        with pytest.raises(BadInputError, match="jitter"):
            world.set_weather(jitter=-1)
    assert not caplog.records


async def test_with_total_loss_nothing_answers():
    async with Sandbox(loss=1.0) as world, connected(world) as alice:
        await asyncio.sleep(60)
        assert alice.closed.name == "UNREACHABLE"


async def test_garbage_gets_no_reply_and_does_no_harm(caplog):
    random = Random(0)
    async with Sandbox(lively=False) as world, playing(world) as alice:
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            for size in range(1, 100):
                for sender in (stranger, alice.transport):
                    sender.sendto(random.randbytes(size), (alice.host, alice.port + size % 2))
                await asyncio.sleep(0.01)
        bodies = [b"\xb1\xf7\0\0", b"\xff" * 4, items.UseItem(guid=1).encode()[:-1]]
        assert await alice.replies(*(Unreadable(body=body, opcode=None, reason="") for body in bodies)) == []
        assert await alice.replies(login.EnterWorldRequest()) == []
        assert [speech.text for speech in await alice.say("still here")] == ["still here"]
    assert not caplog.records


async def test_a_failing_handler_is_logged_and_the_server_goes_on(caplog):
    async with Sandbox(lively=False) as world, playing(world) as alice:
        # The reply that quotes this command is too long to encode.
        assert await alice.replies(Talk(text="@" + "x" * 65_530), within=10) == []
        assert "handling Talk" in caplog.text
        assert [speech.text for speech in await alice.say("still here")] == ["still here"]


async def test_controls_name_what_they_cannot_find():
    async with Sandbox() as world, playing(world) as alice:
        with pytest.raises(LookupError, match="Bob"):
            world.teleport("Bob", world.pose_of("Alice"))
        with pytest.raises(LookupError, match="0x123"):
            world.remove(0x123)
        with pytest.raises(ValueError, match="logging off"):
            world.remove(alice.guid)
        assert alice.all(CreateObject, guid=world.guid_of("Alice"))
