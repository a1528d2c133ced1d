"""The command, and the relay's own process."""

import os
import signal
import socket

from app.ports import bind_pair
from protocol.link.handshake import LoginRequest
from protocol.link.packet import Flag, make_packet
from tests.app.cli.test_signals import needs_posix, started


@needs_posix
def test_it_relays_while_the_watcher_is_frozen_and_ends_cleanly_with_its_recording(tmp_path):
    login = make_packet({Flag.LOGIN_REQUEST: LoginRequest("ann", "hunter2").pack()}).encode()
    server, second = bind_pair(0)
    command = f"-m acdream proxy --listen 0 --server 127.0.0.1:{server.getsockname()[1]} --headless --record it.pcapng"
    with (
        server,
        second,
        socket.socket(type=socket.SOCK_DGRAM) as client,
        started(tmp_path, *command.split()) as process,
    ):
        port = int(process.stdout.readline().split(":")[1].split()[0])
        assert f"the port to {port}" in process.stdout.readline()
        process.send_signal(signal.SIGSTOP)
        client.sendto(login, ("127.0.0.1", port))
        server.settimeout(60)
        assert server.recv(1024) == login
        process.terminate()
        process.send_signal(signal.SIGCONT)
        assert (process.wait(timeout=60), process.stderr.read()) == (0, "")
        assert process.stdout.read().endswith("has connected.\n")
    recorded = (tmp_path / "it.pcapng").read_bytes()
    assert (b"ann" in recorded, b"hunter2" in recorded) == (True, False)
    for each in bind_pair(port):
        each.close()


_CRASHING = """
import asyncio, multiprocessing, sys
from actors.messages.proxy import WatchClient
from app.proxy.running import running_proxy
async def main():
    async with running_proxy(WatchClient(listen="0", server=sys.argv[1]), None, lambda _: None, has_window=True) as it:
        print(it.address.port, multiprocessing.active_children()[0].pid, flush=True)
        await asyncio.Event().wait()
asyncio.run(main())
"""


@needs_posix
def test_a_client_is_still_relayed_after_the_windows_process_is_killed(tmp_path):
    server, second = bind_pair(0)
    with (
        server,
        second,
        socket.socket(type=socket.SOCK_DGRAM) as client,
        started(tmp_path, "-c", _CRASHING, f"127.0.0.1:{server.getsockname()[1]}") as process,
    ):
        server.settimeout(60)
        port, relay = map(int, process.stdout.readline().split())
        client.connect(("127.0.0.1", port))
        try:
            for data in (b"before", *[b"after"] * 20):
                client.send(data)
                assert server.recv(1024) == data
                process.kill()
                process.wait()
        finally:
            os.kill(relay, signal.SIGKILL)  # It would wait 10 s for its client.
