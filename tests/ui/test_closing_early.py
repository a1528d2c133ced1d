"""The window is closed in mid-login."""

import asyncio
from functools import partial

import pytest

import acdream
from actors.messages.session import Phase, PhaseChanged, SendDatagram
from actors.session import Creation, Login
from app.address import Address
from app.config.settings_file import SettingsFile
from app.connection import Options, recording_to
from app.desktop.shell import Shell, run_shell
from protocol.link.packet import Flag, parse_packet
from tests.ui.scripted import drive, until

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.mark.parametrize("phase", [Phase.CONNECTING, Phase.CREATING, Phase.PORTAL_SPACE])
def test_the_server_is_told_and_the_layout_and_the_recording_are_kept(qapp, settings_path, tmp_path, phase):
    phases, sent, path = [], [], tmp_path / "login.pcapng"

    async def play(bus):
        async with acdream.Sandbox(lively=False, empty=True) as world:
            login = Login(world.address, "alice", "secret", "Alice", Creation.IF_MISSING)
            source = partial(Shell.on_server, address=Address.parse(world.address), login=login, dat_dir=None)
            bus.tap(PhaseChanged, lambda message: phases.append(message.phase))
            bus.tap(SendDatagram, lambda datagram: sent.append(parse_packet(datagram.data)))
            # From that phase on the server is not heard, until the window has been closed.
            bus.tap(PhaseChanged, lambda message: message.phase is phase and world.set_weather(loss=1.0))
            with recording_to(path, Options()) as options:
                shell = asyncio.create_task(run_shell(bus, source, options))
                try:
                    await asyncio.Event().wait()
                finally:
                    world.set_weather(loss=0.0)
                    shell.cancel()
                    await asyncio.wait([shell])
                    assert shell.cancelled()

    async def script(user):
        await until(lambda: phase in phases)
        user.window.resize(900, 640)  # a layout is saved only if it has changed
        user.window.close()

    drive(qapp, play, script)
    assert (phases[-1], Phase.IN_WORLD in phases) == (Phase.CLOSED, False)
    assert (Phase.LOGGING_OFF in phases) == (phase is Phase.PORTAL_SPACE)
    assert bool(sent[-1].flags & Flag.DISCONNECT) == (phase is not Phase.CONNECTING)
    assert SettingsFile(settings_path, pytest.fail).current.layout
    assert bool(list(acdream.read_capture(path, str))) == (phase is not Phase.CONNECTING)
