"""The About box, and a helper that shows a dialog without blocking the game."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setText(f"acdream {version('acdream')}")
    box.setInformativeText(
        "An Asheron's Call client that you can see into.\n\n"
        "Free software under the MIT licence. It holds no data or art from the game."
    )
    show_dialog(box, "About acdream")


def show_dialog(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setModal(False)
    dialog.show()
