"""Sound, and its menu."""

import os
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from ui.context import WindowContext
from ui.settings import UnsavedSettings
from ui.sound.mixer import Mixer
from ui.sound.output import Output
from ui.sound.soundscape import Soundscape

_VOLUMES = (10, 25, 50, 75, 100)
_AMBIENT_TICK_MS = 100


def install(context: WindowContext) -> None:
    settings, mixer, composer = context.settings, Mixer(), context.view.composer
    output = Output(mixer)
    soundscape = Soundscape(context.bus, context.world, composer, output.play)
    timer = QTimer(context.window, interval=_AMBIENT_TICK_MS)
    timer.timeout.connect(lambda: soundscape.play_ambient(_AMBIENT_TICK_MS / 1000))

    is_off = os.environ.get("ACDREAM_MUTE") == "1" or isinstance(settings, UnsavedSettings)  # As for a screenshot.

    def apply() -> None:
        mixer.volume = 0.0 if is_off or settings.current.muted else settings.current.volume / 100
        soundscape.is_on = mixer.volume > 0
        if soundscape.is_on:
            timer.start()
        else:
            timer.stop()

    def change(name: str, value: object) -> None:
        settings.change(lambda _: {name: value})
        apply()

    menu = context.menu("View").addMenu("Sound")
    mute = QAction("Mute", menu, checkable=True, checked=settings.current.muted)
    mute.setShortcut(QKeySequence("Ctrl+Shift+M"))
    mute.toggled.connect(partial(change, "muted"))
    menu.addAction(mute)
    menu.addSeparator()
    group = QActionGroup(menu)
    for volume in sorted({*_VOLUMES, settings.current.volume}):
        action = QAction(f"Volume {volume}%", group, checkable=True, checked=volume == settings.current.volume)
        action.triggered.connect(lambda _, chosen=volume: change("volume", chosen))
    menu.addActions(group.actions())
    context.window.destroyed.connect(lambda: output.close())
    apply()
