"""Compact panels that float over the 3D view, such as an open chest. Add one with `WindowContext.add_panel`."""

from enum import Enum

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy, QWidget

from ui.hud.part import HudPart
from ui.theme import close_button, plain_label
from ui.widgets import LayoutItem, hbox, panel, vbox

_MARGIN, _CASCADE = 10, 28
_EFFECTS_HEIGHT = 50
_CLEAR_OF_HUD = QMargins(_MARGIN, 100 + _EFFECTS_HEIGHT, _MARGIN, 64)
"""The margins that a panel opens within if it fits, to leave the vitals, effects and the shortcut bar in sight."""


class Place(Enum):
    """Where a panel opens until the user moves it, as fractions of the free room across and down the view."""

    LEFT = (0.0, 0.0)
    CENTRE = (0.5, 0.3)
    RIGHT = (1.0, 1.0)


class Panel(QFrame):
    """A frame with a title to drag it by. It is as large as its contents ask for, but no larger than the view.

    `open` shows it and `hide` takes it away. Esc and its close button call `dismiss`.
    """

    dismissed = Signal()
    """Emitted when the user closes the panel."""
    toggled = Signal()
    """Emitted when it is shown or hidden, by anyone."""

    def __init__(self, title: str, place: Place = Place.LEFT, *, width: int | None = None) -> None:
        """Give a `width` if the contents wrap to any width, as text does."""
        super().__init__()
        self._place, self._width = place, width
        self._moved_to: QPoint | None = None
        self._grip: QPoint | None = None
        self.title = plain_label(title)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.close_button = close_button()
        self.close_button.clicked.connect(self.dismiss)
        header = panel(hbox((self.title, 1), self.close_button, margins=(10, 5, 6, 5)))
        header.setObjectName("panelHeader")
        self._rows = vbox(header, margins=0, spacing=0)
        self.setLayout(self._rows)
        self.setProperty("floating", True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setAcceptDrops(True)

    def lay_out(self, *items: LayoutItem) -> None:
        """Puts the contents under the title, from top to bottom."""
        self._rows.addLayout(vbox(*items, margins=8, spacing=6), 1)

    def set_title(self, title: str) -> None:
        self.title.setText(" ".join(title.split()))

    def open(self) -> None:
        """Shows the panel in front of the others. The keyboard focus stays where it is."""
        for button in self.findChildren(QAbstractButton):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or Space, the jump key, could press it.
        self.show()
        self.raise_()
        self.fit()

    def dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()

    def fit(self) -> None:
        """Sizes the panel to its contents and keeps it inside the view."""
        if (view := self.parentWidget()) is None or self.isHidden():
            return
        room = view.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        width = min(self._width or self.sizeHint().width(), room.width())
        height = self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height()
        self.resize(QSize(width, min(height, room.height())))
        wanted = self._usual_position(view) if self._moved_to is None else self._moved_to
        self.move(_within(view.rect(), QRect(wanted, self.size())))

    def _usual_position(self, view: QWidget) -> QPoint:
        parts = view.findChildren(HudPart)
        scale = max((part.scale for part in parts), default=1.0)
        room, (across, down) = view.rect() - _CLEAR_OF_HUD * scale, self._place.value
        spare = room.size() - self.size()
        earlier = [each for each in open_panels(view) if each._place is self._place and each._moved_to is None]
        shift = _CASCADE * earlier.index(self) * (-1 if self._place is Place.RIGHT else 1)
        top = round(down * spare.height()) if spare.height() > 0 else max(spare.height(), -_EFFECTS_HEIGHT)
        box = QRect(room.topLeft() + QPoint(round(across * spare.width()) + shift, top + shift), self.size())
        for part in parts:
            if part.moves_panels and not part.isHidden() and part.geometry().intersects(box):
                box.moveRight(part.x() - _MARGIN)
        return box.topLeft()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self.fit()
        elif event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.toggled.emit()
        return handled

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._moved_to = event.position().toPoint(), self.pos()
        self.raise_()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._moved_to = self.mapToParent(event.position().toPoint()) - self._grip
            self.fit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Takes the drag, so that an item let go over the panel does not fall through to the ground behind it."""
        event.accept()


def open_panels(view: QWidget) -> list[Panel]:
    """Returns the panels that are open, from back to front."""
    return [child for child in view.children() if isinstance(child, Panel) and not child.isHidden()]


def _within(room: QRect, box: QRect) -> QPoint:
    left, top = min(box.left(), room.width() - box.width()), min(box.top(), room.height() - box.height())
    return QPoint(max(0, left), max(0, top))
