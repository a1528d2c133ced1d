"""What the proxy adds to a datagram's journey, while its process is as busy as a window can make it."""

import asyncio
import subprocess
import sys
import threading

from actors.messages.proxy import WatchClient
from app.proxy.running import running_proxy

# The client and the server are one process, with one clock. It alternates between the direct way and the proxy's.
_MEASURE = """
import socket, sys, time
from app.ports import bind_pair
from protocol.link.fragments import split_message
from protocol.link.packet import make_packet
server, _ = bind_pair(0)
print(server.getsockname()[1], flush=True)
ways = [server.getsockname(), ("127.0.0.1", int(input()))]
client, times = socket.socket(type=socket.SOCK_DGRAM), ([], [])
for each in (client, server):
    each.settimeout(10)
for number in range(1, 1001):
    data = make_packet(fragments=split_message(number, bytes(400), 3))._replace(sequence=number + 1).encode()
    for way, taken in zip(ways, times):
        time.sleep(0.002)
        began = time.perf_counter()
        client.sendto(data, way)
        _, source = server.recvfrom(1024)
        arrived = time.perf_counter()
        server.sendto(data, source)
        client.recv(1024)
        taken += arrived - began, time.perf_counter() - arrived
direct, relayed = map(sorted, times)
print(*((relayed[len(relayed) * percent // 100] - direct[len(direct) // 2]) * 1000 for percent in (50, 95)))
"""


def _hold_the_gil(done):
    while not done.is_set():
        sum(range(1_000_000))  # One call of many milliseconds, as a paint is.


async def _added_delay(measuring):
    request, done = WatchClient(listen="0", server=f"127.0.0.1:{int(measuring.stdout.readline())}"), threading.Event()
    async with running_proxy(request, None, print, has_window=True) as proxy:
        threading.Thread(target=_hold_the_gil, args=(done,)).start()
        try:
            output, _ = await asyncio.to_thread(measuring.communicate, f"{proxy.address.port}\n")
        finally:
            done.set()
        assert proxy.capture.logs
    return [float(each) for each in output.split()]


def test_relaying_does_not_wait_for_a_busy_watcher(benchmark):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _MEASURE], text=True, **pipes) as measuring:
        median, p95 = benchmark.pedantic(lambda: asyncio.run(_added_delay(measuring)), rounds=1)
    what = "Delay that the proxy adds each way, with its watcher busy, {}, wall time"
    benchmark.extra_info["figures"] = [
        {"what": what.format("median"), "value": median, "unit": "ms"},
        {"what": what.format("p95"), "value": p95, "unit": "ms", "at_most": 1},
    ]
