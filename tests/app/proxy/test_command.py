"""The command, and the relay's own process."""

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
