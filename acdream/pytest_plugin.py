"""Fixtures for testing a server. pytest loads this in every run, so the rest of acdream is imported only on use."""

from collections.abc import AsyncIterator, Generator
from pathlib import Path
from typing import Any

import pytest

import acdream

try:
    from pytest_asyncio import fixture as async_fixture
except ImportError:

    def async_fixture(function: Any) -> Any:  # type: ignore[no-redef]
        def unusable() -> None:
            pytest.fail("acdream's fixtures need pytest-asyncio: install it.", pytrace=False)

        return pytest.fixture(name=function.__name__)(unusable)


_PARTY = pytest.StashKey["acdream.Party"]()
_NETWORK_OPTIONS = ("loss", "delay", "seed")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("acdream").addoption
    add("--ac-server", metavar="HOST[:PORT]", help="Test this server, rather than a fresh sandbox.")
    add("--ac-account", default="test", metavar="PREFIX", help="Each character's account is this and its name.")
    add("--ac-dat-dir", type=Path, metavar="DIR", help="The server's game data.")
    add("--ac-loss", type=float, default=0.0, metavar="SHARE", help="The share of datagrams lost each way.")
    add("--ac-delay", type=float, default=0.0, metavar="SECONDS", help="The delay added each way.")
    add("--ac-seed", type=int, default=0, metavar="N", help="Decides which datagrams are lost.")
    add("--ac-captures", type=Path, default=Path("ac-captures"), metavar="DIR", help="For failing tests' captures.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "ac(loss=, delay=, seed=, empty=, lively=): this test's network and sandbox")


@async_fixture
async def ac(request: pytest.FixtureRequest) -> AsyncIterator["acdream.Party"]:
    """A `Party`: `await ac.join("Alice")` logs a character in. They all log off after the test."""
    option = request.config.option
    choices = {name: getattr(option, f"ac_{name}") for name in _NETWORK_OPTIONS}
    for marker in reversed(list(request.node.iter_markers("ac"))):
        choices |= marker.kwargs
    party = acdream.Party(option.ac_server, account=option.ac_account, dat_dir=option.ac_dat_dir, **choices)
    request.node.stash[_PARTY] = party
    async with party:
        yield party


@async_fixture
async def ac_sandbox(ac: "acdream.Party") -> "acdream.Sandbox":
    """The `Sandbox`, for building a scene. On a real server, the test is skipped."""
    if ac.sandbox is None:
        pytest.skip("it builds a sandbox scene, and --ac-server was given")
    return ac.sandbox


@async_fixture
async def ac_me(ac: "acdream.Party") -> "acdream.Client":
    """One character, Alice, standing in the world."""
    return await ac.join("Alice")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    party = item.stash.get(_PARTY, None)
    if party and report.failed and report.when != "teardown":
        folder = item.config.invocation_params.dir / item.config.option.ac_captures
        commands = party.save_reports(folder, item.nodeid)
        if problems := _problems_in(folder, commands):
            _add_section(report, "acdream problems", problems)
        _add_section(report, "acdream captures", commands)
    return report


def _problems_in(folder: Path, commands: list[str]) -> list[str]:
    """Returns a line for each problem in the captures that the commands replay."""
    from app.capture.explaining import problem_lines

    saved = [path for command in commands for path in folder.glob("*.pcapng") if path.name in command]
    return [line for path in saved for line in problem_lines(path)]


def _add_section(report: pytest.TestReport, title: str, lines: list[str]) -> None:
    # Unlike the report's own sections, these are shown whatever --show-capture says.
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section(title, "\n".join(lines))
    else:
        report.sections.append((title, "\n".join(lines)))
