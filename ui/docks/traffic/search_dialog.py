"""The Search captures window: a filter run over files, folders and archives, with each hit a way into its replay."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from actors.messages.search import MAX_HITS, Hit, SearchCaptures, SearchProgress, StopSearch
from actors.messages.shell import OpenCapture
from ui.bus import Send
from ui.docks.traffic.filter_box import FilterBox
from ui.docks.traffic.rows import DIRECTIONS
from ui.docks.traffic.table import style_message_table
from ui.theme import Tone, plain_label, plain_tip
from ui.widgets import Index, add_action, hbox, vbox

_COLUMNS = ("File", "Conn.", "Time", "Way", "Message", "Entity", "Fields")
_WIDEST = ("2017/pkt_2017-1-30_0000.pcap", "Conn.", "0000.000", "→ c2s", "IdentifyObjectResponse", "Academy Blacksmith")
_NUMERIC = ("Conn.", "Time")
_TOP = QModelIndex()
_Role = Qt.ItemDataRole
_MAX_PROBLEMS = 1_000


class HitRows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []
        self._root = Path()

    def restart(self, root: Path) -> None:
        self.beginResetModel()
        self.hits, self._root = [], root
        self.endResetModel()

    def extend(self, hits: tuple[Hit, ...]) -> None:
        if hits:
            self.beginInsertRows(_TOP, len(self.hits), len(self.hits) + len(hits) - 1)
            self.hits += hits
            self.endInsertRows()

    def cells(self, row: int) -> tuple[str, ...]:
        hit = self.hits[row]
        file = Path(hit.file).name if Path(hit.file) == self._root else str(Path(hit.file).relative_to(self._root))
        connection, way = "" if hit.direction is None else str(hit.connection), DIRECTIONS.get(hit.direction or "", "")
        return file, connection, f"{hit.time:.3f}", way, hit.name, hit.entity, hit.summary

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.hits)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _COLUMNS[section] if role == _Role.DisplayRole and orientation is Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole and _COLUMNS[index.column()] in _NUMERIC:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.cells(index.row())[index.column()]
        return text if role == _Role.DisplayRole else plain_tip(text)


class _FileDelegate(QStyledItemDelegate):
    """Shortens a path at its start, so that the file's name shows."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class SearchDialog(QDialog):
    """It is not modal, and keeps its results while it is closed."""

    def __init__(self, parent: QWidget, send: Send) -> None:
        super().__init__(parent)
        self._send = send
        self._search = self._problem_count = 0
        self.rows = HitRows()
        self.place = QLineEdit(placeholderText="A capture, a folder or a zip archive")
        self.filter_box = FilterBox(knows_stale=False)
        self.start = QPushButton("Search", default=True)
        self.stop = QPushButton("Stop", autoDefault=False)
        self.table = QTableView(wordWrap=False)
        self.status = plain_label(tone=Tone.MUTED)
        self.bar = QProgressBar(textVisible=False)
        self.problems = QPlainTextEdit(readOnly=True)
        self._lay_out()

        self.start.clicked.connect(self._start)
        self.stop.clicked.connect(self._stop)
        self.finished.connect(self._stop)
        self.table.doubleClicked.connect(self._open)
        add_action(self.table, "Open", lambda: self._open(self.table.currentIndex()), "Return")
        add_action(self.table, "Copy", self._copy, "Ctrl+C")

    def _lay_out(self) -> None:
        self.setWindowTitle("Search captures")
        self.resize(1100, 460)
        self.table.setModel(self.rows)
        self.table.setItemDelegateForColumn(0, _FileDelegate(self))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        style_message_table(self.table, _WIDEST)
        self.problems.setFixedHeight(5 * self.fontMetrics().height())
        self.problems.hide()
        self.bar.setFixedSize(160, 10)
        self.bar.hide()
        self.stop.setEnabled(False)
        folder, file = (QPushButton(title, autoDefault=False) for title in ("Folder…", "File…"))
        folder.clicked.connect(lambda: self._choose(QFileDialog.FileMode.Directory))
        file.clicked.connect(lambda: self._choose(QFileDialog.FileMode.ExistingFile))
        form = QFormLayout()
        form.addRow("Look in", hbox(self.place, folder, file))
        form.addRow("Filter", hbox(self.filter_box, self.start, self.stop))
        bottom = hbox(self.status, None, self.bar)
        self.setLayout(vbox(form, self.filter_box.error_label, (self.table, 1), self.problems, bottom))
        self.setTabOrder(self.place, self.filter_box)

    def reveal(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        (self.filter_box if self.place.text() else self.place).setFocus()

    def show_progress(self, progress: SearchProgress) -> None:
        if progress.search != self._search:
            return
        self.rows.extend(progress.hits)
        for text in progress.problems[: max(_MAX_PROBLEMS - self._problem_count, 0)]:
            self.problems.appendPlainText(text)
            self.problems.show()
        self._problem_count += len(progress.problems)
        self.bar.setRange(0, progress.total if progress.done else 0)
        self.bar.setValue(progress.done)
        self.bar.setVisible(not progress.has_ended)
        self.stop.setEnabled(not progress.has_ended)
        found = len(self.rows.hits)
        text = f"Found: {found:,}. Captures read: {progress.done:,} of {progress.total:,}."
        if self._problem_count:
            text += f" Warnings: {self._problem_count:,}."
        if found == MAX_HITS:
            text += " It stopped at this many results: narrow the filter, or use acdream decode."
        elif progress.has_ended and found:
            text += " Double-click a result to replay its file from that moment."
        self.status.setText(text)

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        dialog = QFileDialog(self, "Look in", self.place.text(), fileMode=mode)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.place.setText)
        dialog.fileSelected.connect(lambda: self.filter_box.setFocus())
        dialog.open()

    def _start(self) -> None:
        place = self.place.text().strip().strip('"')  # Windows copies a path with quotes around it.
        if not place:
            self.status.setText("Choose a capture, a folder or a zip archive to look in.")
            self.place.setFocus()
        elif self.filter_box.apply():
            # Path.expanduser would raise for an unknown ~name.
            root = Path(os.path.expanduser(place)).absolute()  # noqa: PTH111
            self._search, self._problem_count = self._search + 1, 0
            self.rows.restart(root)
            self.problems.clear()
            self.problems.hide()
            self.show_progress(SearchProgress(search=self._search))
            self._send(SearchCaptures(search=self._search, paths=(root,), filter_text=self.filter_box.text()))

    def _stop(self) -> None:
        if self.stop.isEnabled():
            self._send(StopSearch())

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            hit = self.rows.hits[index.row()]
            self._send(OpenCapture(path=Path(hit.file), connection=hit.connection, packet=hit.packet, guid=hit.guid))

    def _copy(self) -> None:
        rows = sorted(each.row() for each in self.table.selectionModel().selectedRows())
        QGuiApplication.clipboard().setText("\n".join("  ".join(self.rows.cells(row)) for row in rows))
