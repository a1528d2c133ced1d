"""The scripting guide's examples run as they are written, and the reference leaves nothing out."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

import acdream
from hatch_build import NESTED
from scripts import message_catalogue
from tests.support.virtual_clock import VirtualLoop

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLES = re.findall(r"```python\n(.*?)```", (DOCS / "scripting.md").read_text(encoding="utf-8"), re.DOTALL)
FIRST, GREETER, LOOT_RUN, DOOR_TEST, SCENE_TEST, MANY, ARMOR = EXAMPLES


def defined(example, name):
    names = {}
    exec(example, names)
    return names[name]


@pytest.mark.parametrize(("example", "printed"), [(FIRST, "'Prismatic Taper'"), (MANY, "['Ann', 'Bea']")])
def test_whole_programs(example, printed, monkeypatch, capsys):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        monkeypatch.setattr(asyncio, "run", runner.run)
        exec(example, {})
    assert printed in capsys.readouterr().out


async def test_asking_a_capture(tmp_path, capsys):
    path = tmp_path / "a.pcapng"
    async with acdream.Sandbox() as world, acdream.connect(world.address, "al", "x", create=True, record=path) as me:
        await me.use(await me.find("Shopkeeper"))
        armor = next(ware for ware in me.vendor.stock if ware.game.item_type & acdream.ItemType.ARMOR)
        level = (await me.examine((await me.buy(armor))[0])).ints.armor_level
        me.mark()
    defined(ARMOR, "print_armor")(path, acdream.open_capture(path).markers[0].time)
    assert capsys.readouterr().out.endswith(f"{armor.name} {armor.game.class_id} {level}\n")


async def test_the_greeter():
    async with acdream.Party() as party:
        greeter = asyncio.create_task(defined(GREETER, "main")(await party.join("Greeter")))
        bob = await party.join("Bob")
        await bob.say("Hello there")
        await bob.wait_until(lambda: str(bob.chat[-1]) == 'Greeter tells you, "Well met, Bob!"')
        await party.leave("Greeter")
        assert await greeter is None


@pytest.mark.parametrize("network", [{}, {"delay": 0.3, "loss": 0.05}], ids=["clean", "lossy"])
async def test_the_loot_run(network, capsys, no_logged_errors):
    async with acdream.Party(**network) as party:
        await defined(LOOT_RUN, "main")(await party.join("Alice"))
    assert re.fullmatch(r"Took \[.*'Amber'.*\]\nSold the amber for [1-9]\d* pyreals\n", capsys.readouterr().out)


async def test_the_door_test_with_300_ms_of_delay(no_logged_errors):
    async with acdream.Party(delay=0.3) as party:
        await defined(DOOR_TEST, "test_a_door_opens_for_everyone")(party)
        bob = party.members["Bob"]
        assert (await bob.find("Door")).ethereal


def test_the_tests_pass_under_the_plugin(tmp_path):
    for number, example in enumerate((DOOR_TEST, SCENE_TEST)):
        (tmp_path / f"test_{number}.py").write_text(example)
    plugins = ["--disable-plugin-autoload", "-p", "pytest_asyncio.plugin", "-p", "acdream.pytest_plugin"]
    ran = subprocess.run([sys.executable, "-m", "pytest", *plugins], cwd=tmp_path, capture_output=True, text=True)
    assert " 2 passed in " in ran.stdout, ran.stdout


def test_the_reference_has_every_public_name():
    written = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]+`", (DOCS / "api.md").read_text(encoding="utf-8")))))
    internal = {"post", "watching", "perform"}
    members = {name for name in dir(acdream.Client) if not name.startswith("_")}
    assert (set(acdream.__all__) | members) - internal - written == set()


def test_the_message_catalogue_is_current():
    written = message_catalogue.PAGE.read_text(encoding="utf-8")
    assert written == message_catalogue.catalogue(), "run: python -m scripts.message_catalogue"


def test_examples_import_only_what_a_wheel_has():
    pages = [page for page in (*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")) if page.name != "architecture.md"]
    blocks = re.findall(r"```python\n(.*?)```", "".join(page.read_text(encoding="utf-8") for page in pages), re.DOTALL)
    imports = re.findall(r"^(?:from|import) .*", "".join(blocks), re.MULTILINE)
    assert [line for line in imports if re.match(rf"\w+ ({'|'.join(NESTED)})\b", line)] == []
    exec("\n".join(line for line in imports if "locust" not in line), {})  # gevent would patch this process.


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}

    broken = [
        f"{page.name}: {file}#{anchor}"
        for page in [*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")]
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for target in [page.parent / file if file else page]
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
