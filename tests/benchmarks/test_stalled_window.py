"""The UI thread is busy in Python for a second at a time, while the character walks in a circle."""

import asyncio
import subprocess
import sys
import time
from itertools import pairwise

import numpy as np

from actors.messages.movement import HoldKeys
from actors.messages.session import DatagramReceived, Phase, PhaseChanged, SendDatagram, Traffic
from actors.outbound import Heartbeat
from actors.session import Creation, Login
from app.address import Address
from app.desktop.shell import Shell, run_shell
from physics.motion.locomotion import Keys
from protocol.link.packet import Flag, parse_packet
from protocol.messages.movement import AutonomousPosition
from tests.ui.conftest import display, qapp  # noqa: F401 (fixtures)
from tests.ui.scripted import drive, until

STALLS = 6
_SERVE = [sys.executable, "-c", "from app.cli.main import main; main()", "sandbox", "--port", "0"]


def test_the_heartbeat_keeps_time(benchmark, qapp):  # noqa: F811
    phases, beats, stalls, sent, received = [], [], [], [], []

    def record_heartbeat(traffic):
        if isinstance(traffic.message, AutonomousPosition):
            beats.append(time.monotonic())

    async def play(bus):
        bus.tap(PhaseChanged, lambda message: phases.append(message.phase))
        bus.tap(Traffic, record_heartbeat)
        bus.tap(SendDatagram, lambda each: sent.append(each.data))
        bus.tap(DatagramReceived, lambda each: received.append(each.data))
        login = Login(address, "alice", "secret", "Alice", Creation.IF_MISSING)
        await run_shell(bus, lambda shell: Shell.on_server(shell, Address.parse(address), login, None))

    async def script(user):
        await until(lambda: Phase.IN_WORLD in phases)
        user.look()
        user.window.context.bus.send(HoldKeys(keys=Keys(forward=1, turn=1, run=False)))
        await asyncio.sleep(1)
        del sent[:], received[:]  # The login's are not the stalls' doing.
        for _ in range(STALLS):
            await asyncio.sleep(0.5)
            began = time.monotonic()
            while time.monotonic() < began + 1:
                sum(each * each for each in range(100))
            stalls.append((began, time.monotonic()))
        user.window.close()

    # In a process of its own, the server neither waits for the interpreter nor holds it.
    with subprocess.Popen(_SERVE, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split(" on ")[1].split(". ")[0]
            benchmark.pedantic(drive, (qapp, play, script), rounds=1)
        finally:
            server.terminate()

    errors = [
        abs(after - before - Heartbeat().moving)
        for before, after in pairwise(beats)
        if any(before < end and began < after for began, end in stalls)
    ]
    assert len(errors) >= STALLS
    lost = sum(bool(parse_packet(data).flags & Flag.RETRANSMISSION) for data in sent + received)
    error = float(np.percentile(errors, 95)) * 1000
    benchmark.extra_info["figures"] = [
        {"what": "Heartbeat's error while the UI stalls, p95, wall time", "value": error, "unit": "ms", "at_most": 10},
        {"what": "Datagrams sent again from the first stall on", "value": lost, "unit": "datagrams", "at_most": 0},
    ]
