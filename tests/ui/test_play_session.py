"""A whole play session, from the connect dialog to the dungeon and back, using only the window's own controls.

Nothing here gives the view the focus: each key must work from wherever the last click left it.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from actors.messages.character import Sheet, SheetChanged
from actors.messages.session import Phase, Traffic
from app.desktop.shell import Shell, run_shell
from app.sandbox.features import population
from protocol.enums import SkillId, Training
from protocol.messages.items import UseDone
from tests.support.skipping_loop import SkippingLoop
from tests.ui.bench import spot_of
from tests.ui.scripted import drive, until
from tests.ui.test_creation import tick
from tests.ui.test_items import drop, names
from ui.connecting.dialog import ConnectDialog
from ui.docks.chat import ChatDock
from ui.docks.combat import CharacterDock, SpellsDock
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.items import ContainerPanel, InventoryDock, ToolPanel, VendorPanel
from ui.docks.reading import ReadingPanel
from ui.hud.fighting import PowerBar
from ui.hud.shortcuts import ShortcutBar, slot_rect

Key = Qt.Key
NAME = "Zoë d'Arc"


class PlaySession:
    def __init__(self, user, loop):
        self.user, self.window, self.world = user, user.window, user.window.world
        self.dock = user.window.context.dock
        self.inventory, self.vendor = self.dock(InventoryDock), self.window.findChild(VendorPanel)
        self._loop = loop
        self.sheet = Sheet()
        self.window.context.bus.on(SheetChanged, lambda changed: setattr(self, "sheet", changed.sheet))

    async def fast_forward(self, condition):
        """Fast-forwards the game's clock until the condition holds."""

        def met():
            self._loop.call_soon_threadsafe(lambda: self._loop.skip_to(self._loop.time() + 0.1))
            return condition()

        return await until(met)

    def find(self, name):
        return next((each for each in self.world.entities.values() if each.name == name), None)

    def chat(self):
        return self.dock(ChatDock).log.toPlainText()

    def possessions(self):
        return names(self.inventory.equipment), names(self.inventory.items), self.inventory.coins.text()

    async def arrive(self):
        await until(lambda: self.window.status.connection.text().startswith(Phase.IN_WORLD))
        await until(self.window.isActiveWindow)

    async def select(self, name):
        guid, dock = (await self.fast_forward(lambda: self.find(name))).guid, self.dock(EntitiesDock)
        self.window.context.reveal(dock)
        self.user.type(dock.search, f"0x{guid:08X}")
        await until(lambda: dock.rows.guids == [guid])
        QApplication.processEvents()
        self.user.click(dock.table.viewport(), dock.table.visualRect(dock.rows.index(0, 0)).center())
        await until(lambda: self.world.selection == guid)

    async def use(self, name, done):
        await self.select(name)
        self.user.tap(Key.Key_R)
        await self.fast_forward(done)

    def click_item(self, grid, name, **how):
        QApplication.processEvents()
        self.user.click(grid.viewport(), spot_of(grid, name), **how)

    async def wield(self, name):
        self.window.context.reveal(self.inventory)
        self.click_item(self.inventory.items, name, double=True)
        await self.fast_forward(lambda: names(self.inventory.equipment) == [name])

    async def say(self, line, done):
        self.user.tap(Key.Key_Return)
        self.user.type(self.dock(ChatDock).line, f"{line}\n")
        await self.fast_forward(done)

    async def create_a_character(self):
        self.user.choose("File", "Connect")
        dialog = self.dialog = self.window.findChild(ConnectDialog)
        self.user.type(dialog.servers.account, "zoe\n")
        await until(lambda: dialog.page is dialog.creation)
        page = dialog.creation
        await until(page.preview.isVisible)
        assert page.skills.training[SkillId.COOKING] is Training.UNTRAINED
        tick(self.user, page, SkillId.COOKING, Training.TRAINED)
        chosen = {skill for skill, training in page.skills.training.items() if training >= Training.TRAINED}
        self.user.type(page.name, f"{NAME}\n")
        await self.enter_the_world()
        await until(lambda: self.sheet.skills)
        trained = {skill.key for skill in self.sheet.skills if skill.training >= Training.TRAINED}
        assert trained >= chosen  # The sandbox also trains everyone in what its fights need.
        assert trained & {SkillId.COOKING, SkillId.FLETCHING} == {SkillId.COOKING}

    async def enter_the_world(self):
        characters = self.dialog.characters
        await until(lambda: self.dialog.page is characters and characters.enter.isEnabled())
        assert characters.names.currentItem().text() == NAME
        self.user.click(characters.enter)
        await until(lambda: not self.dialog.isVisible())
        await self.arrive()

    async def read_the_signpost(self):
        panel = self.window.findChild(ReadingPanel)
        await self.use("Signpost", panel.isVisible)
        await self.fast_forward(lambda: panel.page.toPlainText() == population._DIRECTIONS)
        self.user.tap(Key.Key_Escape)
        assert panel.isHidden()

    async def talk_to_tirenia(self):
        await self.use("Door", lambda: self.find("Door").ethereal)
        await self.use("Tirenia", lambda: f'Tirenia tells you, "Welcome, {NAME}.' in self.chat())
        await self.say("/tell , good evening", lambda: 'To Tirenia: "good evening"' in self.chat())
        await self.say("/ls", lambda: self.world.distance(self.find("Door").guid) > 9)
        await self.arrive()

    async def buy_a_dagger_and_a_kit(self):
        await self.use("Shopkeeper", self.vendor.isVisible)
        for name in ("Dagger", "Healing Kit"):
            self.click_item(self.vendor.stock, name)
            self.user.click(self.vendor.amount)
            self.user.click(self.vendor.buy)
            await self.fast_forward(lambda name=name: name in names(self.inventory.items))
        self.user.tap(Key.Key_Escape)
        assert self.vendor.isHidden()
        await self.wield("Dagger")
        kit = self.find("Healing Kit")
        bar = self.window.findChild(ShortcutBar)
        drop(kit, bar, slot_rect(0, 5).center() * bar.scale)
        await self.fast_forward(lambda: self.sheet.shortcuts[0] == kit.guid)

    async def meet(self, rats):
        """Walks into the rats, and lets their first bite choose the target."""
        await self.use("Portal", lambda: self.world.pose(rats[0].guid))
        await self.arrive()
        self.user.press(Key.Key_Up)
        await self.fast_forward(lambda: all(rat.enemy for rat in rats))
        self.user.release(Key.Key_Up)
        await self.fast_forward(lambda: self.world.target in [rat.guid for rat in rats])

    async def heal_from_the_shortcut_bar(self):
        await self.fast_forward(lambda: self.sheet.vitals.health.fraction < 0.9)
        self.user.tap(Key.Key_1)
        await until(self.window.findChild(ToolPanel).isVisible)
        self.user.tap(Key.Key_1)
        await self.fast_forward(lambda: f"{NAME} regains" in self.chat())

    async def kill(self, rats):
        self.user.tap(Key.Key_QuoteLeft)
        await self.fast_forward(self.window.findChild(PowerBar).isVisible)
        for _ in rats:
            target = await self.fast_forward(lambda: self.world.target)
            self.click_item(self.inventory.items, "Healing Kit")
            await until(lambda: self.world.selection == self.find("Healing Kit").guid)
            self.user.tap(Key.Key_End)
            await self.fast_forward(lambda target=target: self.world.target != target)
        assert not any(rat.is_alive for rat in rats)

    async def loot(self):
        container = self.window.findChild(ContainerPanel)
        await self.use("Corpse of Cave Rat", lambda: "Amber" in names(container.items))
        QApplication.processEvents()
        self.user.click(container.take_all)
        await self.fast_forward(lambda: "Amber" in names(self.inventory.items) and container.isHidden())

    async def cast_a_spell(self):
        await self.wield("Training Wand")
        spells, character = self.dock(SpellsDock), self.dock(CharacterDock)
        self.window.context.reveal(spells)
        self.user.type(spells.search, "strength")
        await until(lambda: len(spells.book.rows) == 1)
        QApplication.processEvents()
        self.user.click(spells.book.viewport(), spells.book.visualItemRect(spells.book.topLevelItem(0)).center())
        received = []
        self.window.context.bus.on(Traffic, lambda traffic: received.append(type(traffic.message)))
        self.user.click(spells.cast_button)
        self.window.context.reveal(character)
        character.tabs.setCurrentWidget(character.enchantments)
        await self.fast_forward(lambda: [row.texts[0] for row in character.enchantments.rows] == ["Strength Self I"])
        await self.fast_forward(
            lambda: UseDone in received
        )  # The spell lands before the gesture ends, which keeps us busy.

    async def sell_the_loot(self):
        await self.say("/ls", lambda: self.world.pose(self.world.player).cell >> 16 == 0xA9B4)
        await self.arrive()
        await self.use("Shopkeeper", self.vendor.isVisible)
        coins = self.inventory.coins.text()
        (amber,) = (cell for cell in self.inventory.items.cells if cell.game and cell.game.name == "Amber")
        drop(amber, self.vendor.basket.viewport(), self.vendor.basket.viewport().rect().center())
        QApplication.processEvents()
        self.user.click(self.vendor.sell)
        await self.fast_forward(
            lambda: "Amber" not in names(self.inventory.items) and self.inventory.coins.text() != coins
        )


def test_a_play_session(qapp, no_logged_errors, monkeypatch):
    loop, rats, spawn = SkippingLoop(), [], population.spawn

    def spawn_rats_in_pairs(world, template, home):
        monster = spawn(world, template, home, respawns=False)
        if template is population.RAT:
            rats.extend([monster, spawn(world, template, home._replace(x=home.x + 1.2), respawns=False)])

    monkeypatch.setattr(population, "spawn", spawn_rats_in_pairs)

    async def script(user):
        session = PlaySession(user, loop)
        user.window.resize(1000, 700)
        await session.arrive()
        await session.create_a_character()
        await session.read_the_signpost()
        await session.talk_to_tirenia()
        await session.buy_a_dagger_and_a_kit()
        await session.meet(rats)
        await session.heal_from_the_shortcut_bar()
        await session.kill(rats)
        await session.loot()
        await session.cast_a_spell()
        await session.sell_the_loot()

        await session.say("Good night", lambda: "Good night" in session.chat())  # Behind every message of the sale.
        before = session.possessions()
        assert (before[0], sorted(set(before[1]))) == (["Training Wand"], ["Dagger", "Healing Kit", "Pyreal"])
        user.choose("File", "Log off to the character list")
        await until(lambda: session.dialog.page is session.dialog.characters)
        await until(lambda: session.possessions() == ([], [], "") and not session.world.entities)
        await session.enter_the_world()
        await until(lambda: session.possessions() == before and session.sheet.shortcuts[0])
        user.window.close()

    drive(qapp, lambda bus: run_shell(bus, Shell.in_sandbox), script, loop_factory=lambda: loop)
