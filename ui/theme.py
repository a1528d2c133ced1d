"""The light and dark themes, and plain-text labels. Look a colour up when painting, as the theme can change."""

import html
from enum import StrEnum
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from resources.icon import ICON_SVG


class Tone(StrEnum):
    MUTED = "muted"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"
    LINK = "link"
    ACCENT = "accent"


class _Theme(NamedTuple):
    window: str
    base: str
    stripe: str
    button: str
    title: str
    line: str
    text: str
    highlight: str
    tones: tuple[str, ...]


_DARK = _Theme(
    *("#23272f", "#181b21", "#1e222a", "#323843", "#2d323c", "#6b7482", "#e4e7ec", "#8a6428"),
    tones=("#97a0ae", "#7fd68f", "#f0c070", "#ff8078", "#7db8f5", "#e0a84a"),
)
_LIGHT = _Theme(
    *("#f0f1f4", "#ffffff", "#f5f6f8", "#e8eaee", "#dfe2e8", "#9aa2ae", "#1d2129", "#a06c1c"),
    tones=("#5f6877", "#1d7a36", "#935e00", "#bf2620", "#1560b8", "#a06c1c"),
)
_STYLE = """
QDockWidget {{ font-weight: bold; }}
QDockWidget::title {{ background: {0.title}; padding: 4px 8px; }}
QFrame[floating="true"] {{ background: {0.window}; border: 1px solid {0.line}; border-radius: 6px; }}
#panelHeader {{ background: {0.title}; border-top-left-radius: 5px; border-top-right-radius: 5px; }}
#panelHeader QLabel {{ font-weight: bold; }}
#close {{ border: none; border-radius: 3px; padding: 0; color: {0.tones[0]}; font-size: 15px; }}
#close:hover {{ background: {0.highlight}; color: white; }}
QStatusBar::item {{ border: none; }}
QStatusBar QLabel {{ padding: 1px 8px; }}
QMenu {{ background: {0.title}; border: 1px solid {0.line}; }}
QMenu::item:selected {{ background: {0.highlight}; color: white; }}
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
    border: 1px solid {0.line}; border-radius: 2px; background: {0.base};
}}
"""
_Role = QPalette.ColorRole
_MAX_GREY_SATURATION = 0.2


def apply_theme(application: QApplication, *, dark: bool = True) -> None:
    theme = _DARK if dark else _LIGHT
    tones = dict(zip(Tone, theme.tones, strict=True))
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    texts = (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)
    for color, *roles in (
        (theme.base, _Role.Base, _Role.ToolTipBase),
        (theme.stripe, _Role.AlternateBase),
        (theme.text, *texts),
        (theme.highlight, _Role.Highlight),
        ("#ffffff", _Role.HighlightedText),
        (tones[Tone.MUTED], _Role.PlaceholderText),
        (tones[Tone.LINK], _Role.Link),
    ):
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.line))
    application.setStyle("Fusion")
    application.setPalette(palette)
    toned = "".join(f'QLabel[tone="{tone}"] {{ color: {color}; }}\n' for tone, color in tones.items())
    application.setStyleSheet(_STYLE.format(theme) + toned)
    icon = QPixmap()
    icon.loadFromData(ICON_SVG)
    application.setWindowIcon(QIcon(icon))


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightnessF() < 0.5


def color_of(tone: Tone) -> QColor:
    return QColor((_DARK if is_dark() else _LIGHT).tones[list(Tone).index(tone)])


def legible(color: QColor | str) -> QColor:
    """Returns a game colour, made for a dark background, darkened with the same hue if the theme is light."""
    color = QColor(color)
    if is_dark():
        return color
    if color.hslSaturationF() <= _MAX_GREY_SATURATION:
        return QColor.fromHslF(0, 0, min(color.lightnessF(), 1 - color.lightnessF()))
    brightness = 0.2126 * color.redF() + 0.7152 * color.greenF() + 0.0722 * color.blueF()
    lightness = min(color.lightnessF(), 0.42 - 0.2 * brightness)  # Yellow needs more darkening than blue.
    return QColor.fromHslF(color.hslHueF(), color.hslSaturationF(), lightness)


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QGuiApplication.font().pointSizeF() * 0.9)
    return font


def plain_label(text: str = "", tone: Tone | None = None, *, wrap: bool = False) -> QLabel:
    """Returns a label that never interprets its text, which may be a server's, as markup."""
    label = QLabel(text, wordWrap=wrap)
    label.setTextFormat(Qt.TextFormat.PlainText)
    if tone:
        label.setProperty("tone", tone.value)
    return label


def wrapping_label(text: str = "", tone: Tone | None = None) -> QLabel:
    """Returns a plain label that wraps, and whose text can be selected."""
    label = plain_label(text, tone, wrap=True)
    label.setMinimumWidth(1)  # Or one long word would widen its window.
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def close_button() -> QToolButton:
    button = QToolButton()
    button.setText("\N{MULTIPLICATION SIGN}")
    button.setObjectName("close")
    button.setAccessibleName("Close")
    button.setFixedSize(16, 16)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def plain_tip(text: str) -> str:
    """Escapes text for a tooltip. Qt guesses whether a tooltip is markup, so all outside text must go through this."""
    return f'<p style="white-space: pre-wrap">{html.escape(text, quote=False)}</p>' if text else ""
