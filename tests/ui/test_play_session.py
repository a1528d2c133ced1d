"""A whole play session, from the connect dialog to the dungeon and back, using only the window's own controls."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from actors.messages.session import Phase, Traffic
from app.desktop.shell import Shell, run_shell
from protocol.messages.items import UseDone
from tests.support.skipping_loop import SkippingLoop
from tests.ui.bench import spot_of
from tests.ui.scripted import drive, until
from tests.ui.test_items import drop, names
from ui.connecting.dialog import ConnectDialog
from ui.docks.chat import ChatDock
from ui.docks.combat import CharacterDock, SpellsDock
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.items import ContainerPanel, InventoryDock, VendorPanel
from ui.hud.fighting import PowerBar

Key = Qt.Key
NAME = "Zoë d'Arc"


class PlaySession:
    def __init__(self, user, loop):
        self.user, self.window, self.world = user, user.window, user.window.world
        self.dock = user.window.context.dock
        self.inventory, self.vendor = self.dock(InventoryDock), self.window.findChild(VendorPanel)
        self._loop = loop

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
        dock.hide()
        self.window.view.setFocus()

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
        self.user.type(dialog.creation.name, f"{NAME}\n")
        await self.enter_the_world()

    async def enter_the_world(self):
        characters = self.dialog.characters
        await until(lambda: self.dialog.page is characters and characters.enter.isEnabled())
        assert characters.names.currentItem().text() == NAME
        self.user.click(characters.enter)
        await until(lambda: not self.dialog.isVisible())
        await self.arrive()

    async def talk_to_tirenia(self):
        await self.use("Door", lambda: self.find("Door").ethereal)
        await self.use("Tirenia", lambda: f'Tirenia tells you, "Welcome, {NAME}.' in self.chat())
        await self.say("/tell , good evening", lambda: 'To Tirenia: "good evening"' in self.chat())
        await self.say("/ls", lambda: self.world.distance(self.find("Door").guid) > 9)
        await self.arrive()

    async def buy_and_wield_a_dagger(self):
        await self.use("Shopkeeper", self.vendor.isVisible)
        self.click_item(self.vendor.stock, "Dagger")
        self.user.click(self.vendor.buy)
        await self.fast_forward(lambda: "Dagger" in names(self.inventory.items))
        await self.wield("Dagger")

    async def kill_and_loot_the_rat(self):
        await self.use("Portal", lambda: self.world.pose(getattr(self.find("Cave Rat"), "guid", None)))
        await self.arrive()
        await self.select("Cave Rat")
        self.user.tap(Key.Key_QuoteLeft)
        await self.fast_forward(self.window.findChild(PowerBar).isVisible)
        self.user.tap(Key.Key_End)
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
        self.window.view.setFocus()

    async def sell_the_loot(self):
        await self.say("/ls", lambda: self.world.pose(self.world.player).cell >> 16 == 0xA9B4)
        await self.arrive()
        await self.use("Shopkeeper", self.vendor.isVisible)
        coins = self.inventory.coins.text()
        drop(self.find("Amber"), self.vendor.basket.viewport(), self.vendor.basket.viewport().rect().center())
        QApplication.processEvents()
        self.user.click(self.vendor.sell)
        await self.fast_forward(
            lambda: "Amber" not in names(self.inventory.items) and self.inventory.coins.text() != coins
        )


def test_a_play_session(qapp, no_logged_errors):
    loop = SkippingLoop()

    async def script(user):
        session = PlaySession(user, loop)
        user.window.resize(1000, 700)
        await session.arrive()
        await session.create_a_character()
        await session.talk_to_tirenia()
        await session.buy_and_wield_a_dagger()
        await session.kill_and_loot_the_rat()
        await session.cast_a_spell()
        await session.sell_the_loot()

        await session.say("Good night", lambda: "Good night" in session.chat())  # Behind every message of the sale.
        before = session.possessions()
        assert (before[0], sorted(set(before[1]))) == (["Training Wand"], ["Dagger", "Pyreal"])
        user.choose("File", "Log off to the character list")
        await until(lambda: session.dialog.page is session.dialog.characters)
        await until(lambda: session.possessions() == ([], [], "") and not session.world.entities)
        await session.enter_the_world()
        await until(lambda: session.possessions() == before)
        user.window.close()

    drive(qapp, lambda bus: run_shell(bus, Shell.in_sandbox), script, loop_factory=lambda: loop)
