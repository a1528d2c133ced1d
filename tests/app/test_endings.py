"""However a script ends and arranges its tasks, it ends with the right error and its character logs off."""

import asyncio
import re
import sys
import textwrap
from functools import partial
from pathlib import Path

import pytest

import acdream
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.cli.scripts import load_script
from app.connection import Options
from app.desktop.shell import Shell, run_shell
from app.failures import ScriptError
from tests.support.virtual_clock import VirtualLoop

pytestmark = pytest.mark.usefixtures("no_logged_errors")

PRELUDE = """import asyncio
log = []
async def fail(after=1):
    await asyncio.sleep(after)
    1 / 0
async def tidy(me):
    try:
        await asyncio.Event().wait()
    finally:
        await me.say("Goodbye")
async def main(me):
    log.append(me.name)
"""


@pytest.fixture
async def world():
    async with acdream.Sandbox(lively=False) as sandbox:
        yield sandbox


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def run(world, tmp_path, monkeypatch, warnings):
    """Runs the body of a `main` as `acdream run` does, and returns the script's `log`."""
    for name in ("path", "argv"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))
    monkeypatch.setitem(sys.modules, "__script__", None)

    async def run(body, **options):
        (tmp_path / "bot.py").write_text(PRELUDE + textwrap.indent(body, "    "))
        script = load_script(tmp_path / "bot.py", [], warnings.append)
        sys.modules["__script__"].world = world
        login = Login("it", "ann", "secret", "Ann", Creation.IF_MISSING)
        source = partial(
            Shell.on_server, address=Address.parse(world.address), login=login, dat_dir=None, script=script
        )
        async with asyncio.timeout(600):
            await run_shell(Bus(), source, Options(**options), once=True)
        return sys.modules["__script__"].log

    return run


def received(world, *names):
    return [name for each in world.received if (name := type(each.message).__name__) in names]


def now():
    return asyncio.get_running_loop().time()


def stay(world, main, name="ann"):
    return acdream.stay_connected(main, world.address, name, "secret", create=True)


async def idle(me):
    await me.wait_until(lambda: False, timeout=None)


async def crash(me):
    await asyncio.sleep(5)
    raise ZeroDivisionError


def run_program(main):
    """Runs a program as `asyncio.run` does, which cancels every task at the end. It fails rather than hang."""
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        loop = runner.get_loop()
        loop.call_later(600, loop.stop)
        with pytest.raises(ZeroDivisionError):
            runner.run(main())
    return loop.time()


def test_one_bot_raising_ends_the_program_and_the_others_log_off():
    world = acdream.Sandbox(lively=False)

    async def main():
        await world.__aenter__()  # Like a real server, it outlives the program.
        await asyncio.gather(stay(world, idle, "ann"), stay(world, crash, "bea"), stay(world, idle, "cy"))

    assert run_program(main) < 30
    assert received(world, "LogOff") == ["LogOff"] * 3


def test_it_does_so_too_when_the_server_has_gone_first():
    async def main():
        async with acdream.Sandbox(lively=False) as world:
            await asyncio.gather(stay(world, idle, "ann"), stay(world, crash, "bea"))

    assert run_program(main) < 30


async def test_retrying_on_a_dead_connection_lets_other_tasks_run(world):
    async with acdream.connect(world.address, "ann", "secret", create=True) as me:
        pass
    other = asyncio.create_task(asyncio.sleep(0))
    for _ in range(3):
        with pytest.raises(acdream.DisconnectedError):
            await me.find("Nobody")
    assert other.done()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("task = asyncio.create_task(fail())\ntask.cancel()\nawait task", ["await task", "CancelledError"]),
        ("asyncio.current_task().cancel()\nawait me.find('Nobody')", ["me.find", "CancelledError"]),
        ("asyncio.create_task(fail())\nawait asyncio.Event().wait()", ["1 / 0", "ZeroDivisionError"]),
        ("log.append(asyncio.create_task(fail()))\nawait asyncio.sleep(2)", ["1 / 0", "ZeroDivisionError"]),
        ("asyncio.get_running_loop().call_soon(lambda: 1 / 0)\nawait asyncio.Event().wait()", ["ZeroDivisionError"]),
        ("raise BaseException('Odd')", ["BaseException: Odd"]),
        ("await asyncio.gather(fail(), me.find('Nobody'))", ["1 / 0", "ZeroDivisionError"]),
        ("async with asyncio.TaskGroup() as g:\n    g.create_task(me.find('Nobody', timeout=1))", ["'Nobody' was"]),
        ("try:\n    await me.find('Nobody')\nfinally:\n    1 / 0", ["TimeoutError", "ZeroDivisionError"]),
    ],
)
async def test_an_uncaught_error_is_reported_with_only_the_script_s_frames(run, world, body, words):
    with pytest.raises(ScriptError) as failure:
        await run(body)
    text = str(failure.value)
    assert [each for each in words if each not in text] == []
    files = {Path(file).name for file in re.findall('File "(.*)"', text)}
    assert files - {"taskgroups.py"} == {"bot.py"}
    assert (failure.value.exit_code, received(world, "LogOff")) == (1, ["LogOff"])


async def test_a_failed_task_can_still_be_awaited_later(run, warnings):
    body = (
        "task = asyncio.create_task(fail())\nawait asyncio.sleep(9)\ntry:\n    await task\nexcept Exception:\n    pass"
    )
    assert await run(body) == ["Ann"]
    assert warnings == [
        "A task of the script has failed, and nothing has awaited it yet: ZeroDivisionError: division by zero"
    ]


async def test_tasks_left_running_clean_up_before_the_logoff(run, world):
    await run("asyncio.create_task(tidy(me))\nawait asyncio.sleep(1)")
    assert received(world, "Talk", "LogOff") == ["Talk", "LogOff"]
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_stopping_during_the_logoff_keeps_the_script_s_error(run, world):
    running = asyncio.create_task(run("1 / 0"))
    while not received(world, "LogOff"):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    running.cancel()
    with pytest.raises(ScriptError, match="ZeroDivisionError"):
        await running


CALLS = [
    "await me.use(door)",
    "await me.find('Nobody', timeout=0.5)",
    "async with asyncio.timeout(5):\n    await me.say('Hello?')",
    "async with asyncio.TaskGroup() as group:\n    group.create_task(me.say('Hello?'))",
    "async with asyncio.TaskGroup() as group:\n    group.create_task(me.find('Nobody', timeout=99))",
    "task = asyncio.create_task(me.find('Nobody', timeout=99))\nawait asyncio.Event().wait()",
]


def losing_the_link(call):
    return "door = await me.find('Door')\nif len(log) > 1:\n    return\nworld.go_dark(70)\n" + call


@pytest.mark.parametrize("call", CALLS)
async def test_a_script_is_run_again_if_a_call_was_under_way_when_the_link_went(run, call):
    assert await run(losing_the_link(call), reconnect=True) == ["Ann", "Ann"]


@pytest.mark.parametrize("call", CALLS)
async def test_without_reconnecting_it_ends_as_a_lost_link(run, call):
    with pytest.raises(acdream.DisconnectedError, match="stopped answering"):
        await run(losing_the_link(call))


@pytest.mark.parametrize(("outage", "timeout"), [(35, 30), (70, 30), (70, 1), (70, 99)])
@pytest.mark.parametrize("in_group", [False, True])
async def test_a_bot_stays_connected_if_a_call_was_under_way(world, outage, timeout, in_group):
    visits = []

    async def main(me):
        visits.append(me.name)
        if len(visits) == 1:
            world.go_dark(outage)
            if not in_group:
                await me.say("Hello?", timeout=timeout)
            async with asyncio.TaskGroup() as group:
                group.create_task(me.say("Hello?", timeout=timeout))

    await stay(world, main)
    assert visits == ["Ann", "Ann"]


@pytest.mark.parametrize("outage", [0, 10])
async def test_a_timeout_is_a_timeout_while_the_link_lives(world, outage):
    waited = []

    async def main(me):
        world.go_dark(outage)
        began = now()
        try:
            await me.find("Nobody", timeout=2)
        finally:
            waited.append(now() - began)

    with pytest.raises(TimeoutError, match="Nobody"):
        await stay(world, main)
    assert (waited, received(world, "LogOff")) == ([pytest.approx(2)], ["LogOff"])


async def test_a_party_s_capture_keeps_what_came_before_a_relog(tmp_path):
    async with acdream.Party(empty=True) as party:
        await (await party.join("Alice")).tell("Alice", "before")
        await party.leave("Alice")
        await (await party.join("Alice")).say("after")
        party.save_reports(tmp_path, "test")
    (capture,) = tmp_path.iterdir()
    sent = [each for each in acdream.read_capture(capture, pytest.fail) if each.direction == "c2s"]
    assert [each.message.text for each in sent if hasattr(each.message, "text")] == ["before", "after"]
