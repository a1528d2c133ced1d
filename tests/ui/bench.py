"""Helpers that operate the window as a user does: events go to the top-level window, and Qt routes them from there."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from actors.messages.world import EntityChanged
from tests.ui.factories import frame
from ui.bus import UiBus
from ui.scene.indicator import to_pixels
from ui.window import Window

LEFT = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier


def pixels_of(picture):
    image = (picture if isinstance(picture, QImage) else picture.toImage()).convertToFormat(
        QImage.Format.Format_RGBX8888
    )
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def spot_of(grid, name):
    """Returns the centre of the first cell with this name, in the grid's viewport."""
    row = next(row for row, cell in enumerate(grid.cells) if cell.game and cell.game.name == name)
    grid.scrollTo(index := grid.model().index(row))
    return grid.visualRect(index).center()


def field_item(tree, field):
    """Returns the item that shows this field in the Selection dock's tree."""
    return next(shown.item for key, shown in tree._shown.items() if key[1] == field)


class User:
    def __init__(self, window):
        self.window = window
        window.view.canvas.events.draw.ignore_callback_errors = False
        window.activateWindow()

    def press(self, key, modifiers=NO_MODIFIER):
        QTest.keyPress(self.window.windowHandle(), key, modifiers)

    def release(self, key, modifiers=NO_MODIFIER):
        QTest.keyRelease(self.window.windowHandle(), key, modifiers)

    def tap(self, key, modifiers=NO_MODIFIER):
        QTest.keyClick(self.window.windowHandle(), key, modifiers)

    def type(self, widget, text):
        """Replaces the widget's text by typing."""
        widget.setFocus()
        widget.selectAll()
        for letter in text:
            key = Qt.Key.Key_Return if letter == "\n" else Qt.Key(ord(letter.upper())) if letter.isascii() else 0
            QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, NO_MODIFIER, letter))

    def click(self, widget, point=None, *, double=False):
        top = widget.window()
        where = widget.mapTo(top, widget.rect().center() if point is None else point)
        (QTest.mouseDClick if double else QTest.mouseClick)(top.windowHandle(), LEFT, NO_MODIFIER, where)

    def menu(self, title):
        return next(menu for menu in self.window.findChildren(QMenu) if menu.title().replace("&", "") == title)

    def choose(self, menu, item):
        next(action for action in self.menu(menu).actions() if action.text().startswith(item)).trigger()

    def spot(self, guid, height, east=0.0):
        """Returns the pixel at which the view shows a point `height` above an entity's feet."""
        pose, shot = self.window.world.pose(guid), self.window.view.last_frame
        clip = shot.view.world_to_clip @ (pose.x + east, pose.y, pose.z + height, 1)
        return QPoint(*to_pixels(clip[:2] / clip[3], shot.viewport).round().astype(int).tolist())

    def look(self):
        """Returns the view's pixels, once all animations have finished."""
        self.window.view.compose(settled=True)
        return pixels_of(self.window.view.grab())


class Bench(User):
    """A test bench: the real window with no actors. It records what the window sends."""

    def __init__(self, settings=None):
        self.sent, self.leaves = [], []
        self.bus = UiBus(self.sent.append)
        window = Window("test", self.bus, lambda: self.leaves.append(True), settings)
        window.show()
        super().__init__(window)

    def deliver(self, *messages):
        for message in messages:
            self.bus.deliver(message)

    def place(self, *entities_and_spots, **more):
        self.deliver(*(EntityChanged(entity=entity) for entity, _ in entities_and_spots))
        self.deliver(frame({entity.guid: spot for entity, spot in entities_and_spots}, **more))
