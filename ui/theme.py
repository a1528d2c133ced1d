"""How the widgets look."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel

from resources.icon import ICON_SVG

MUTED = "#97a0ae"
WARNING = "#f0c070"

_Role = QPalette.ColorRole
_COLORS = {
    "#23272f": (_Role.Window,),
    "#181b21": (_Role.Base, _Role.ToolTipBase),
    "#323843": (_Role.Button, _Role.AlternateBase),
    "#e4e7ec": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "#b8863b": (_Role.Highlight,),
    "#ffffff": (_Role.HighlightedText,),
    MUTED: (_Role.PlaceholderText,),
}
_STYLE = """
QDockWidget { font-weight: bold; }
QDockWidget::title { background: #2d323c; padding: 5px 8px; }
QStatusBar::item { border: none; }
QStatusBar QLabel { padding: 1px 8px; }
QCheckBox::indicator:unchecked { border: 1px solid #6b7482; border-radius: 2px; background: #181b21; }
"""


def apply_theme(application: QApplication) -> None:
    palette = QPalette(QColor("#323843"), QColor("#23272f"))
    for color, roles in _COLORS.items():
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#6b7482"))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)
    icon = QPixmap()
    icon.loadFromData(ICON_SVG)
    application.setWindowIcon(QIcon(icon))


def plain_label(text: str = "", color: str | None = None) -> QLabel:
    """A label that never takes a server's text for markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    if color:
        label.setStyleSheet(f"color: {color}")
    return label
