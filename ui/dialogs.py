"""Help → Keys and Help → About. Neither blocks, so the game goes on behind them."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ui.input.keymap import Keymap


def show_keys(parent: QWidget, keymap: Keymap) -> None:
    tree = QTreeWidget()
    tree.setRootIsDecorated(False)
    tree.setHeaderLabels(["Action", "Keys"])
    table = {
        heading: [(each.title, " or ".join(keys)) for each in actions if (keys := keymap.keys_of(each))]
        for heading, actions in keymap.headings.items()
    }
    for heading, rows in table.items():
        group = QTreeWidgetItem(tree, [heading])
        font = group.font(0)
        font.setBold(True)
        group.setFont(0, font)
        group.addChildren([QTreeWidgetItem(list(row)) for row in rows])
    tree.expandAll()
    tree.resizeColumnToContents(0)

    dialog = QDialog(parent)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    column.addWidget(tree)
    column.addWidget(buttons)
    dialog.resize(560, 640)
    _show(dialog, "Keys")


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setText(f"acdream {version('acdream')}")
    box.setInformativeText(
        "An Asheron's Call client that you can see into.\n\n"
        "Free software under the MIT licence. It holds no data or art from the game."
    )
    _show(box, "About acdream")


def _show(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setModal(False)
    dialog.show()
