"""Loads the theme, key bindings and layout from the settings, and saves them when they change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication

from actors.messages.chat import WindowAsked, WindowVerb
from actors.messages.interaction import Toast
from actors.messages.preferences import KeyPreset, Theme
from ui.dialogs import show_dialog
from ui.input.keyboard import spelled_key
from ui.input.rebinding import KeysDialog
from ui.layout import Preset
from ui.theme import apply_theme, is_dark
from ui.workbench import Workbench

_PRESET_TITLES = {KeyPreset.DEFAULT: "Default (S walks backward)", KeyPreset.ORIGINAL: "Original (S stops)"}


def install(bench: Workbench) -> None:
    """Applies the settings and adds their menu entries. Call it after every feature has added its docks and keys."""
    _keys(bench)
    _layout(bench)
    bench.menu("View").addSeparator()
    _theme(bench, bench.settings.current.theme)
    light = bench.settings.current.theme is Theme.LIGHT
    bench.add_switch("View", "Light theme", partial(_choose_theme, bench), on=light)


def keep_layout(bench: Workbench) -> None:
    bench.settings.change(lambda _: {"layout": bench.layout.packed()})


def _theme(bench: Workbench, theme: Theme) -> None:
    application = QApplication.instance()
    if isinstance(application, QApplication) and is_dark() != (theme is Theme.DARK):
        apply_theme(application, dark=theme is Theme.DARK)


def _choose_theme(bench: Workbench, light: bool) -> None:
    theme = Theme.LIGHT if light else Theme.DARK
    _theme(bench, theme)
    bench.settings.change(lambda _: {"theme": theme})


def _keys(bench: Workbench) -> None:
    keymap, settings, group = bench.controls.keymap, bench.settings, QActionGroup(bench.window)

    def choose(preset: KeyPreset) -> None:
        keymap.choose(preset, keymap.chosen)
        settings.change(lambda _: {"key_preset": preset})

    def show() -> None:
        show_dialog(KeysDialog(bench.window, keymap, settings), "Keys")

    names, written = {action.name for action in keymap}, settings.current.keys
    problems = [f"no action is called {name}" for name in written if name not in names]
    problems += [f"no key is called {key}" for keys in written.values() for key in keys if not spelled_key(key)]
    if problems:
        bench.bus.deliver(Toast(text=f"In the settings file, under [keys], {'; '.join(problems)}."))
    chosen = {name: [spelled_key(key) or key for key in keys] for name, keys in written.items()}
    keymap.choose(settings.current.key_preset, chosen)
    for preset, title in _PRESET_TITLES.items():
        action = group.addAction(bench.add_command("Keys", title, partial(choose, preset)))
        action.setCheckable(True)
        action.setChecked(preset is keymap.preset)
    bench.menu("Keys").addSeparator()
    bench.add_command("Keys", "Change keys…", show)
    bench.add_command("Help", "Keys", show, "F1")


def _layout(bench: Workbench) -> None:
    layout = bench.layout

    def restore() -> None:
        layout.apply(Preset.PLAY)
        layout.unpack(bench.settings.current.layout)

    bench.menu("View").addSeparator()
    for number, preset in enumerate(Preset, 1):
        bench.add_command("View", f"{preset} layout", partial(layout.apply, preset), f"Ctrl+{number}")
    lock = bench.add_switch("View", "Lock the docks", layout.lock)
    verbs: dict[WindowVerb, Callable[[], None]] = {
        WindowVerb.SAVE_LAYOUT: partial(keep_layout, bench),
        WindowVerb.LOAD_LAYOUT: restore,
        WindowVerb.LOCK_LAYOUT: lock.toggle,
        WindowVerb.FRAME_RATE: partial(layout.reveal_titled, "Health"),
    }
    bench.bus.on(WindowAsked, lambda asked: verbs[asked.verb]() if asked.verb in verbs else None)
    restore()
