"""What the Explainer tells of live play, and that the play's capture tells the same."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial

import pytest

import acdream
from actors.messages.actions import ActionsChanged
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.capture.explaining import explain_capture
from app.cli.tour import tour
from app.client import enter_world
from app.connection import Options
from app.desktop.shell import Shell, run_shell
from physics.motion.locomotion import Keys
from protocol.messages.movement import PlayerTeleport
from tests.scenarios.conftest import spot

pytestmark = pytest.mark.usefixtures("no_logged_errors")


class Listener(Bus):
    def __init__(self):
        super().__init__()
        self.rows = {}
        self.tap(ActionsChanged, self._keep)

    def _keep(self, changed):
        self.rows |= {row.key: row for row in changed.rows}
        for key in changed.withdrawn:
            del self.rows[key]

    @property
    def problems(self):
        return [row for row in self.rows.values() if row.problem]


@asynccontextmanager
async def explained(**network):
    bus = Listener()
    async with acdream.Sandbox(lively=False, **network) as world:
        login = Login(world.address, "alice", "secret", "Alice", Creation.IF_MISSING)
        async with enter_world(bus, Address.parse(world.address), login, Options()) as me:
            yield world, me, bus


def saved_rows(me, path):
    me.save_report(path, scrub=False)
    return [row for each in explain_capture(path, lambda _: None) for row in each.rows]


async def test_the_tours_only_problems_are_the_two_that_it_shows_on_purpose():
    bus = Listener()
    await run_shell(bus, partial(Shell.in_sandbox, script=partial(tour, tell=lambda _: None)), once=True)
    assert "Use Door: It opened." in [row.text for row in bus.rows.values()]
    assert [row.rule for row in bus.problems] == ["cancelled-by-moving", "forced-position"]


@pytest.mark.parametrize("network", [{}, {"loss": 0.05, "delay": 0.3, "seed": 1}], ids=["clean", "lossy"])
async def test_clean_play_is_one_row_for_each_request_live_and_in_its_capture(network, tmp_path):
    async with explained(**network) as (world, me, bus):
        world.add_chest("Box", at=(2, -2), holds=["Amber", "Dagger"])
        world.add_monster("Hen", at=(-3, -3), health=8, damage=0)
        world.add_vendor("Grocer", at=(-2, 2), sells=["Apple"])
        await me.loot(await me.find("Box"))
        await me.equip(me.carried("Dagger"))
        await me.examine(me.carried("Amber"))
        await me.open(await me.find("Grocer"))
        await me.sell(me.carried("Amber"))
        (apple,) = await me.buy("Apple")
        await me.use(apple)
        await me.drop(me.carried("Training Wand"))
        await me.attack(await me.find("Hen"))
        await me.say("Hello")
        await me.recall()
        await asyncio.sleep(5)
        rows, saved = list(bus.rows.values()), saved_rows(me, tmp_path / "play.pcapng")
    verbs = "Create Enter Use Pick Pick Close Equip Examine Use Sell Buy Use Drop Change Attack Say Recall Teleport"
    assert [row.title.split()[0] for row in rows] == verbs.split()
    assert {row.status for row in rows} == {"done"}
    assert [row.text for row in saved] == [row.text for row in rows]


async def test_problems_that_are_provoked_are_found(tmp_path):
    async with explained() as (world, me, bus):
        with pytest.raises(acdream.LockedError):
            await me.use(await me.find("Locked Door"))
        world.force_position("Alice", spot(96, 50))
        await asyncio.sleep(2)
        world.add_item("Amber", at=spot(98, 50)._replace(z=me.pose.z + 3))
        with pytest.raises(acdream.ActionFailedError):
            await me.pick_up(await me.find("Amber"))
        world.go_dark(20)
        await asyncio.sleep(30)
        saved = [row for row in saved_rows(me, tmp_path / "play.pcapng") if row.problem]
    assert [row.rule for row in bus.problems] == ["locked", "forced-position", "walk-never-arrived", "silent-server"]
    assert "3.0 m above the ground" in bus.problems[2].text
    assert [row.text for row in saved] == [row.text for row in bus.problems]


async def test_heavy_loss_is_one_row_live_and_in_the_capture(tmp_path):
    async with explained() as (world, me, bus):
        world.set_weather(loss=0.3, delay=0.05)
        async with me.holding(Keys(turn=1)):
            await asyncio.sleep(20)
        world.set_weather(loss=0)
        await asyncio.sleep(5)
        saved = saved_rows(me, tmp_path / "play.pcapng")
    assert [row.rule for row in bus.problems] == [row.rule for row in saved if row.problem] == ["heavy-loss"]


async def test_a_stall_that_only_acknowledgements_follow_is_a_problem_in_a_recording(tmp_path):
    path = tmp_path / "play.pcapng"
    async with (
        acdream.Sandbox(lively=False) as world,
        acdream.connect(world.address, "alice", "secret", character="Alice", record=path),
    ):
        world.send("Alice", PlayerTeleport(teleport_stamp=1))
        await asyncio.sleep(20)
        (killed := tmp_path / "killed.pcapng").write_bytes(path.read_bytes())
    (explained_play,) = explain_capture(killed, pytest.fail)
    assert explained_play.messages.times[-1] < 10
    assert [row.rule for row in explained_play.rows if row.problem] == ["teleport-stalled"]
