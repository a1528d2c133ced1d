"""Random traffic over bad paths: every message arrives once and in order. ACDREAM_LINK_SEEDS=1000 runs more."""

import os
import random

import pytest

from tests.protocol.link_simulation import NetworkConditions, Simulation

SEEDS = range(int(os.environ.get("ACDREAM_LINK_SEEDS", "4")))
CONDITIONS = {
    "lossy": NetworkConditions(loss=0.2),
    "slow and lossy": NetworkConditions(loss=0.2, delay=0.3),
    "everything": NetworkConditions(loss=0.2, duplication=0.05, corruption=0.02, delay=0.1, jitter=0.15),
}
SIZES = (4, 56, 57, 300, 448, 452, 896, 2000)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("conditions", CONDITIONS)
def test_play_across_an_outage(conditions, seed):
    simulation = Simulation(seed, CONDITIONS[conditions])
    simulation.on_connected = lambda server: server.send(b"character list", 9)
    simulation.connect()
    rng = random.Random(seed)
    to_server, to_client = [], [b"character list"]

    def play(seconds, sizes):
        for _ in range(10 * seconds):
            to_server.append(rng.randbytes(rng.choice(sizes)))
            simulation.client.send(to_server[-1], 3)
            for _ in range(rng.randrange(4)):
                to_client.append(rng.randbytes(rng.choice(sizes)))
                simulation.server.send(to_client[-1], 10)
            simulation.run_for(0.1)

    play(5, SIZES)
    simulation.drop = lambda direction, packet: True
    play(30, SIZES[:4])
    simulation.drop = lambda direction, packet: False
    play(5, SIZES)
    simulation.run_until(lambda: simulation.server_got == to_server and simulation.client_got == to_client, within=60)
    simulation.run_for(3)

    assert simulation.client_closed is None
    assert simulation.server_got == to_server
    assert simulation.client_got == to_client
