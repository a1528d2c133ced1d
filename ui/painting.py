"""Runs pending layouts before each paint. A paint composes the whole window, and a late layout would cause another."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QWidget

_NESTING = 3


class LayoutBeforePaint(QObject):
    """An event filter, because overriding `event` would hold the GIL, and so block the actors, for the whole paint."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and isinstance(watched, QWidget) and watched.isVisible():
            for _ in range(_NESTING):  # A request for a layout climbs one widget at a time.
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            # Qt animates every layout of the docks, if only for no time, and repaints when it deletes the animation.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return False
