"""Runs the real window with real actors, while a script operates it."""

import asyncio
import os

from PySide6.QtCore import QTimer

from app.desktop.windowed import run_window
from tests.ui.bench import User
from ui.window import Window


async def until(condition):
    async with asyncio.timeout(60):
        while not (value := condition()):  # noqa: ASYNC110 (widgets and the other thread have no event to await)
            await asyncio.sleep(0.01)
    return value


def drive(qapp, play, script, **options):
    """Runs `script(user)` on the window's own loop. It must end by making the window close."""
    tasks = []

    async def act():
        (window,) = [each for each in qapp.topLevelWidgets() if isinstance(each, Window) and each.isVisible()]
        try:
            user = User(window)
            await until(window.view.hasFocus)
            await script(user)
        except BaseException:
            if path := os.environ.get("ACDREAM_FAILURE_SCREENSHOT"):
                window.screenshot().save(path)
            window.close()
            raise

    QTimer.singleShot(0, lambda: tasks.append(asyncio.create_task(act())))
    run_window(play, title="test", **options)
    tasks[0].result()
