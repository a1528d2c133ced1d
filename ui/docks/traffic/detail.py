"""The detail pane for one message: a tree of its fields, linked to a hex view of its bytes."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from actors.messages.interaction import Select
from protocol.capture.log import LoggedMessage
from protocol.codec.cursor import FieldPath
from ui.bus import Send
from ui.docks.traffic.hex_view import HexView
from ui.docks.traffic.outline import Line, outline
from ui.docks.traffic.rows import problem_of
from ui.theme import Tone, color_of, plain_label, plain_tip
from ui.widgets import vbox
from ui.world_view import WorldView

_VALUE = 1
_MAX_EXPANDED_LINES = 40


class MessageDetail(QWidget):
    def __init__(self, send: Send, world: WorldView, set_filter: Callable[[str], None]) -> None:
        super().__init__()
        self._send, self._world, self._set_filter = send, world, set_filter
        self._lines: dict[QTreeWidgetItem, Line] = {}
        self.title = plain_label(wrap=True)
        self.title.setContentsMargins(6, 2, 6, 2)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setAutoScroll(False)  # Or a click on a long value would slide its name out of sight.
        self.tree.setMouseTracking(True)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.bytes = HexView()

        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.bytes)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([200, 90])
        self.setLayout(vbox(self.title, (splitter, 1), margins=0, spacing=0))

        self.tree.currentItemChanged.connect(self._highlight_bytes)
        self.tree.itemClicked.connect(self._follow_link)
        self.tree.itemActivated.connect(lambda item: self._follow_link(item, _VALUE))
        self.tree.itemEntered.connect(self._update_cursor)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.bytes.picked.connect(self._find_field)
        self.show_placeholder("")

    @property
    def highlighted(self) -> bytes:
        return self.bytes.highlighted

    def show_placeholder(self, text: str) -> None:
        """Clears the pane and shows this text in place of a message."""
        self._lines = {}
        self.tree.clear()
        self.bytes.show_bytes(b"")
        self._set_title(text or "Choose a message to see its fields and bytes.", Tone.MUTED)

    def show_message(self, logged: LoggedMessage) -> None:
        self.show_placeholder("")
        packet = f", packet {logged.packet}" if logged.packet else ""
        title = f"{logged.name}: no. {logged.number}{packet}, {len(logged.body):,} bytes"
        problem = problem_of(logged)
        self._set_title(f"{title}\n{problem.text}" if problem else title, problem.tone if problem else None)
        self.bytes.show_bytes(logged.body)
        items: dict[FieldPath, QTreeWidgetItem] = {(): self.tree.invisibleRootItem()}
        for line in outline(logged):
            items[line.path] = self._add(items[line.path[:-1]], line)
        if len(items) <= _MAX_EXPANDED_LINES:
            self.tree.expandAll()

    def show_field(self, path: FieldPath) -> None:
        """Selects the field, or the nearest enclosing record if the message lacks it."""
        items = {line.path: item for item, line in self._lines.items()}
        if item := next((items[path[:end]] for end in range(len(path), 0, -1) if path[:end] in items), None):
            self.tree.setCurrentItem(item)
            self.tree.scrollToItem(item, QTreeWidget.ScrollHint.PositionAtCenter)

    def _set_title(self, text: str, tone: Tone | None) -> None:
        self.title.setText(text)
        self.title.setProperty("tone", tone.value if tone else "")
        self.title.style().polish(self.title)

    def _add(self, parent: QTreeWidgetItem, line: Line) -> QTreeWidgetItem:
        entity = self._world.entities.get(line.guid or 0)
        item = QTreeWidgetItem(parent, [line.label, f"{line.value}  {entity.name}" if entity else line.value])
        item.setToolTip(_VALUE, plain_tip(item.text(_VALUE)))
        if line.guid:
            font = item.font(_VALUE)
            font.setUnderline(True)
            item.setFont(_VALUE, font)
            item.setForeground(_VALUE, color_of(Tone.LINK))
        self._lines[item] = line
        return item

    def _highlight_bytes(self, item: QTreeWidgetItem | None) -> None:
        self.bytes.highlight(self._lines[item].span if item in self._lines else range(0))
        if item:
            scroll_x = self.tree.horizontalScrollBar().value()
            self.tree.scrollToItem(item)
            self.tree.horizontalScrollBar().setValue(scroll_x)

    def _find_field(self, offset: int) -> None:
        around = [item for item, line in self._lines.items() if offset in line.span]
        if around:
            self.tree.setCurrentItem(min(around, key=lambda item: len(self._lines[item].span)))

    def _link_at(self, item: QTreeWidgetItem, column: int) -> int | None:
        return self._lines[item].guid if column == _VALUE and item in self._lines else None

    def _follow_link(self, item: QTreeWidgetItem, column: int) -> None:
        if guid := self._link_at(item, column):
            self._send(Select(guid=guid))

    def _update_cursor(self, item: QTreeWidgetItem, column: int) -> None:
        is_link = self._link_at(item, column)
        self.tree.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def _show_menu(self, point: QPoint) -> None:
        item = self.tree.itemAt(point)
        if item is None:
            return
        line, menu, clipboard = self._lines[item], QMenu(self), QGuiApplication.clipboard()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy the value", lambda: clipboard.setText(line.value))
        menu.addAction("Copy its bytes", lambda: clipboard.setText(self.highlighted.hex(" ")))
        if condition := line.condition:
            menu.addAction("Show messages with this value", lambda: self._set_filter(condition))
        menu.popup(self.tree.viewport().mapToGlobal(point))
