"""Party: several characters in one world, for tests."""

import asyncio
import hashlib
import os
import re
import shlex
import subprocess
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.client import Client
from app.client.connecting import options_for
from app.config.atomic import replace_file
from app.connection import to_server
from app.failures import BadInputError, LoginRefusedError
from app.network_simulator import NetworkConditions
from app.reconnecting import with_backoff
from app.sandbox.net.server import Sandbox

_LOGIN_ATTEMPTS = 4
"""Logins are retried because ACE refuses an account for a few seconds after a logoff, such as the last test's."""
_LONGEST_STEM = 100


def shared_password() -> str:
    """Returns the password. Never keep it in a local variable, which pytest can show for a failing test."""
    return os.environ.get("ACDREAM_PASSWORD") or "testpassword"


def _save_logins(clients: list[Client], path: Path) -> None:
    """Saves the clients' reports as one capture, with all but passwords. pcapng files can be joined end to end."""
    reports = []
    for me in clients:
        me.save_report(path, scrub=False)
        reports.append(path.read_bytes())
    replace_file(path, b"".join(reports))


class Party:
    """Characters on `server`, or else on a sandbox of their own. All log off when the `async with` block ends.

    `loss`, `delay` and `seed` make each character's network bad, both ways. `empty` and `lively` are the sandbox's.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        account: str = "test",
        dat_dir: str | os.PathLike[str] | None = None,
        loss: float = 0.0,
        delay: float = 0.0,
        seed: int = 0,
        empty: bool = False,
        lively: bool = False,
    ) -> None:
        if not (0 <= loss <= 1 and 0 <= delay <= 60):
            raise BadInputError(f"Loss is a share from 0 to 1, and delay 0 to 60 seconds: not {loss} and {delay}.")
        self.sandbox = None if server else Sandbox(seed=seed, empty=empty, lively=lively)
        self.members: dict[str, Client] = {}
        self._server, self._account = server, account
        self._options = options_for(dat_dir)
        self._network = NetworkConditions(loss, delay, seed=seed)
        self._stack = AsyncExitStack()
        self._sessions: dict[str, AsyncExitStack] = {}
        self._logins = 0
        self._clients: dict[str, list[Client]] = {}
        """Each character's client at every login, for its capture."""

    async def __aenter__(self) -> Self:
        if self.sandbox:
            self._server = (await self._stack.enter_async_context(self.sandbox)).address
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stack:
            await asyncio.gather(*(self.leave(name) for name in list(self._sessions)))

    async def join(self, name: str) -> Client:
        """Logs the character in, creating it if need be, on an account of its own."""
        if name in self._sessions:
            raise ValueError(f"{name} is already in the world.")
        session = self._sessions[name] = AsyncExitStack()
        address = Address.parse(self._server or "")
        in_ascii = name.lower().encode("ascii", "backslashreplace").decode()  # A login can hold nothing else.
        account = self._account + "".join(filter(str.isalnum, in_ascii))
        login = Login(str(address), account, shared_password(), name, Creation.IF_MISSING)

        async def attempt(_: object) -> Client:
            self._logins += 1
            network = replace(self._network, seed=self._network.seed * 1000 + self._logins)
            options = self._options._replace(network=network if network.loss or network.delay else None)
            async with AsyncExitStack() as trial:
                connection = await trial.enter_async_context(to_server(Bus(), address, login, options))
                me = self.members[name] = Client(connection)
                self._clients.setdefault(name, []).append(me)
                await me.arrival(timeout=None)
                session.push_async_exit(trial.pop_all())
            return me

        try:
            return await with_backoff(attempt, lambda *_: None, attempts=_LOGIN_ATTEMPTS, at_first=LoginRefusedError)
        except BaseException:
            self._sessions.pop(name, None)
            raise

    async def leave(self, name: str) -> None:
        """Logs the character off. It can join again."""
        await self._sessions.pop(name).aclose()

    def save_reports(self, folder: Path, title: str) -> list[str]:
        """Writes what each character saw in all its logins, and returns for each the command that replays it."""
        stem = re.sub(r"\W+", "-", title).strip("-")[-_LONGEST_STEM:]
        digest = hashlib.sha256(title.encode(errors="replace")).hexdigest()[:6]
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        lines = []
        for number, (name, clients) in enumerate(self._clients.items(), 1):
            path = folder / f"{stem}-{digest}-{number}-{''.join(filter(str.isalnum, name))}.pcapng"
            try:
                folder.mkdir(parents=True, exist_ok=True)
                clients[-1].mark("The test failed")
                _save_logins(clients, path)
            except (OSError, BadInputError) as error:
                lines.append(f"{name}'s capture could not be saved: {error}")
            else:
                lines.append(quote(["acdream", "replay", str(path)]))
        return lines
