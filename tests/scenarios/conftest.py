import asyncio
import os

import pytest

from actors.messages.session import Phase
from app.sandbox.net.server import Sandbox
from app.sandbox.village import GROUND, LANDBLOCK
from physics.coordinates import outdoor_pose
from tests.support.player import playing

SEEDS = int(os.environ.get("ACDREAM_SCENARIO_SEEDS", "5"))
NETWORKS = {
    "clean": {},
    **{f"lossy-{seed}": {"delay": 0.3, "loss": 0.05, "seed": seed} for seed in range(1, SEEDS + 1)},
}
SETTLE = 5.0
"""Long enough on the worst network for anything still under way to arrive."""


@pytest.fixture(params=NETWORKS)
async def world(request, no_logged_errors):
    async with Sandbox(lively=False, **NETWORKS[request.param]) as sandbox:
        yield sandbox


@pytest.fixture
async def alice(world):
    async with playing(world.address) as player:
        player.forget()
        yield player


def spot(east, north, heading=0.0):
    return outdoor_pose(LANDBLOCK, east, north, GROUND, heading)


async def stand(world, player, east, north, heading=0.0):
    pose = spot(east, north, heading)
    world.teleport(player.me.entity(player.me.guid).name, pose)
    await player.until(lambda: player.me.phase is Phase.PORTAL_SPACE)
    await player.until(
        lambda: player.me.phase is Phase.IN_WORLD and player.me.pose[1:3] == pytest.approx(pose[1:3], abs=0.01)
    )
    await asyncio.sleep(1)
    player.forget()


def gained(player):
    """Returns the names of what the player carries, except what every character starts with."""
    return [item.name for item in player.me.inventory if item.name not in ("Pyreal", "Training Wand")]


def heard(player):
    """Returns the player's chat, except the notices about channels that come with every login."""
    return [line.text for line in player.me.chat if "channel" not in line.text]
